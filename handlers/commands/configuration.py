"""`cluster config NAME`: keep what matters of the attached files, and say what was kept."""

from collections.abc import Iterator

from handlers.model.answer import Answer, Block, Code, Line, Listing, Suggestion, note, say
from handlers.model.question import Context
from handlers.text.config_files import read_files
from handlers.text.plain import line_text
from handlers.text.wording import listed
from store.model.clusters import Cluster
from store.model.errors import RelbotError
from store.model.product import Product
from store.model.text import count
from store.rules.configuration.assembly import Assembly
from store.rules.configuration.includes import Includes, short_name


def configure(cluster: Cluster, product: Product, context: Context) -> Answer:
    question = context.question
    if not question.uploads:
        return _ask_for_files(cluster, product, in_slack=bool(question.place.channel))

    read = read_files(
        question.uploads, context.store.config_references.of(product), cluster.configs
    )
    assembly = read.assembly
    if not assembly.accepted:
        raise RelbotError(" ".join(map(line_text, read.refusals)))
    _keep(cluster, assembly, context)

    how_many = count(len(assembly.accepted), "file")
    if read.refusals:
        how_many = f"{len(assembly.accepted)} of {len(question.uploads)} files"
    includes = Includes(assembly.files, product.config)
    blocks = (
        Listing("", [*_accepted_lines(assembly, includes), *read.refusals], shown=10),
        *_loose_ends(assembly, includes),
        note(
            "I keep the keys, and the values that are plugin names, flags or numbers. "
            "The files are not kept."
        ),
    )
    suggestions = (
        Suggestion("Check it", f"check {cluster.name}"),
        Suggestion("Plan the upgrade", f"upgrade {cluster.name}"),
    )
    headline = f"Read {how_many} of {cluster.name}'s configuration."
    return Answer(
        "cluster", headline, blocks, suggestions=suggestions, about_site=True, repeatable=False
    )


def _keep(cluster: Cluster, assembly: Assembly, context: Context) -> None:
    names_before = {file.name for file in cluster.configs}
    newly_named = [file for file in assembly.files if file.name not in names_before]
    renamed = [file for file in newly_named if file not in assembly.accepted]
    gone = names_before - {file.name for file in assembly.files}
    files = [*assembly.accepted, *renamed]
    who = context.question.asker.id
    context.store.site.configure(cluster.name, files, who, context.now, sorted(gone))


def _accepted_lines(assembly: Assembly, includes: Includes) -> Iterator[Line]:
    for file in assembly.accepted:
        yield (Code(short_name(file.name, includes.paths)), f": {count(len(file.keys), 'key')}")


def _loose_ends(assembly: Assembly, includes: Includes) -> Iterator[Block]:
    if missing := includes.missing():
        yield say(f"Included but not attached, so not checked: {', '.join(missing)}.")
    if assembly.dropped:
        names = [file.name for file in assembly.dropped]
        forgotten = listed(short_name(name, names) for name in names)
        yield say(f"No longer included, so forgotten: {forgotten}.")
    for file in assembly.accepted:
        if file.is_part and not includes.includer_of(file):
            yield say(
                f"No file that I have includes {file.name}. I took it for a part of {file.kind}."
            )


def _ask_for_files(cluster: Cluster, product: Product, *, in_slack: bool) -> Answer:
    config = product.config
    readable = f"I read {', '.join(config.files)} and what they include"
    if config.listings:
        readable += f", or the output of {listed(config.listings, 'or')}"

    blocks: list[Block] = []
    if in_slack:
        command = Code(f"cluster config {cluster.name}")
        blocks.append(say("Send me a direct message that says ", command, ", with them attached."))
        on_host = _terminal_command(cluster, "FILE")
        warning = "Slack keeps what you upload. For a file with a password, run "
        blocks.append(note(warning, on_host, " on my host."))
    else:
        command = _terminal_command(cluster, config.files[0])
        blocks.append(say("Run ", command, ", with --attach for each file."))
    blocks.append(note(f"{readable}."))
    headline = f"I need {cluster.name}'s configuration files."
    return Answer("cluster", headline, tuple(blocks), about_site=True, repeatable=False)


def _terminal_command(cluster: Cluster, file: str) -> Code:
    return Code(f'relbot ask "cluster config {cluster.name}" --attach {file}')
