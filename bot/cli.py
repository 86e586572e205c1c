"""The `relbot` command.

Each command imports what it needs, so that `--help` and `ask` start quickly.
"""

import gc
import io
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from store.model.errors import RelbotError

if TYPE_CHECKING:
    from store.model.documents import RawDocument
    from store.model.outcome import Outcome
    from store.store import Store

app = typer.Typer(
    help=(
        "Ask release notes when something was fixed, whether you have the fix, "
        "and what an upgrade breaks."
    ),
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def main() -> None:
    # By default the cycle collector runs hundreds of times before the first answer, to no purpose.
    gc.set_threshold(1_000_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # under cron or LANG=C, it may be ASCII
    try:
        app()
    except RelbotError as error:
        from handlers.text.plain import printable

        sys.exit(printable(f"relbot: {error}"))
    finally:
        gc.freeze()  # or Python would search every object for cycles on its way out


@app.command()
def demo(
    notes: Annotated[
        list[str] | None, Argument(help="Real notes to use instead of the sample.")
    ] = None,
) -> None:
    """Show a few answers and a digest, from a throw-away database."""
    from bot.demo import run_demo

    run_demo(notes or [])


@app.command()
def ingest(
    locations: Annotated[
        list[str], Argument(metavar="PATH_OR_URL...", help="Files, folders, URLs, or - for stdin.")
    ],
    product: Annotated[
        str | None, Option(help="The product, where the notes do not name it.")
    ] = None,
) -> None:
    """Read release notes, and advisories in the formats of OSV and NVD."""
    from bot.terminal.progress import progress
    from store.ingest import loading
    from store.ingest.sources.files import read_location

    store = _store()
    documents = (document for location in locations for document in read_location(location))
    with progress() as show:
        outcomes = loading.ingest(store, documents, product, show)
    _report(outcomes, store)


@app.command()
def sync(
    products: Annotated[
        list[str] | None, Argument(metavar="[PRODUCT]...", help="Default: all that are followed.")
    ] = None,
    repo: Annotated[
        str | None, Option(metavar="URL_OR_PATH", help="A mirror to use from now on.")
    ] = None,
) -> None:
    """Follow products upstream, and bring their notes up to date."""
    from bot.settings import load_settings
    from bot.terminal.progress import progress
    from store.ingest import loading

    if repo and len(products or ()) != 1:
        raise RelbotError(
            "--repo is the mirror of one product. Name it: relbot sync slurm --repo ..."
        )
    store = _store()
    names = products or list(store.follows.all())
    if not names:
        known = ", ".join(product.name for product in store.catalog if product.upstream)
        raise RelbotError(f"Nothing is followed yet. Name a product: {known}.")
    feeds = load_settings().advisory_feeds
    with progress() as show:
        outcomes = [loading.sync(store, name, repo, show, feeds) for name in names]
    _report(outcomes, store)


@app.command()
def forget(what: Annotated[str, Argument(metavar="DOCUMENT_OR_PRODUCT")]) -> None:
    """Undo an ingest or a sync. Clusters and digests stay."""
    from bot.terminal.output import warn
    from store.ingest import loading

    store = _store()
    _report(loading.forget(store, what, progress=warn), store)


@app.command(context_settings={"ignore_unknown_options": True})
def ask(
    words: Annotated[
        list[str], Argument(metavar="TEXT", help="With -, a question a line from standard input.")
    ],
    as_json: Annotated[
        bool, Option("--json", help="Print one JSON object for each question.")
    ] = False,
    attach: Annotated[
        list[str] | None, Option(metavar="FILE", help="A file to send with the question.")
    ] = None,
    whole: Annotated[bool, Option("--all", help="Show every item of long lists.")] = False,
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Write the full report, plan or picture.")
    ] = None,
) -> None:
    """Ask anything that can be typed in Slack."""
    from bot.terminal.output import warn
    from bot.terminal.session import Session

    attached = _attachments(attach or [])
    session = Session(_store())
    is_batch = words == ["-"]
    questions: Iterable[str] = [" ".join(words)]
    if is_batch:
        questions = filter(str.strip, _standard_input())
    failed = False
    for text in questions:
        answer = session.ask(text, attached)
        failed = answer.intent == "error" and not is_batch
        if as_json:
            session.show_json(answer)
        else:
            session.show(answer, whole=whole, more="--all")
        if save and not failed:
            session.save(answer, save)
            warn(f"Wrote {save}.")
        elif answer.file and not as_json:
            warn(f"Add --save {answer.file.name} to write it to a file.")
    raise typer.Exit(int(failed))


@app.command()
def check(
    files: Annotated[
        list[str],
        Argument(metavar="FILE...", help="Configuration files or templates, or their folder."),
    ],
    version: Annotated[
        str, Option(metavar="V", help="The release, or series, that is to read them.")
    ],
    current: Annotated[
        str | None, Option("--from", metavar="V", help="Leave out older changes of defaults.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    partial: Annotated[
        bool, Option("--partial", help="Pass even if an Include or a line was not checked.")
    ] = False,
) -> None:
    """Say what a release does with each setting.

    Exits with 1 if a daemon would not start, 2 if it cannot check.
    """
    from bot.check import run_check

    raise typer.Exit(run_check(files, version, current, as_json=as_json, allow_partial=partial))


@app.command()
def chat() -> None:
    """Ask as a conversation, with follow-up questions."""
    from bot.terminal.session import Session

    Session(_store()).chat()


@app.command()
def export(product: Annotated[str | None, Option(help="Only this product.")] = None) -> None:
    """Print every entry as JSON Lines."""
    from bot.terminal.records import entry_record

    store = _store()
    chosen = list(store.library())
    if product:
        chosen = [notes for notes in chosen if notes.product.name == store.product(product).name]
        if not chosen:
            raise RelbotError(f'No notes of "{product}" are loaded.')
    for notes in chosen:
        sys.stdout.writelines(json.dumps(entry_record(entry)) + "\n" for entry in notes.entries)


@app.command()
def serve() -> None:
    """Run the Slack bot, its digests and its syncing."""
    from bot import serve as server
    from bot.settings import load_settings

    server.serve(load_settings())


@app.command()
def manifest(
    http_url: Annotated[
        str | None, Option(metavar="URL", help="Where Slack reaches the bot, in HTTP mode.")
    ] = None,
) -> None:
    """Print the Slack app's manifest, and a link that creates the app from it."""
    from bot.slack.manifest import create_link
    from bot.slack.manifest import manifest as app_manifest

    described = app_manifest(http_url)
    print(json.dumps(described, indent=2))
    print(f"\nCreate the app from it: {create_link(described)}", file=sys.stderr)


@app.command()
def doctor() -> None:
    """Check the set-up, and say how to mend each fault."""
    from bot.doctor import diagnose
    from bot.settings import load_settings
    from bot.terminal.output import say

    healthy = True
    for check in diagnose(load_settings()):
        if check.ok:
            say(f"ok    {check.what}")
        else:
            say(f"FAULT {check.what}\n      {check.remedy}")
            healthy = False
    raise typer.Exit(int(not healthy))


@app.command()
def backup(file: Path) -> None:
    """Write a checked copy of the database, even while the bot runs."""
    from datetime import UTC, datetime

    from bot.settings import load_settings
    from bot.terminal.output import say
    from handlers.released_conversations import convert_conversations

    path = load_settings().relbot_db
    if not path.exists():
        raise RelbotError(f"There is no database at {path} to back up. Check RELBOT_DB.")
    store = _store()
    convert_conversations(store, datetime.now(UTC))  # or the copy would hold old questions as typed
    store.database.backup(file)
    say(f"Wrote {file}. To restore it, stop the bot and put it in place of {path}.")


def _store() -> "Store":
    from bot.settings import load_settings
    from bot.terminal.output import warn
    from store.opening import open_store

    return open_store(load_settings().relbot_db, say=warn)


def _attachments(locations: Sequence[str]) -> list["RawDocument"]:
    if not locations:
        return []
    from store.ingest.sources.files import read_location
    from store.model.documents import Unreadable

    documents = []
    for location in locations:
        for found in read_location(location):
            if isinstance(found, Unreadable):
                raise RelbotError(f"{found.name} cannot be attached: {found.reason}.")
            documents.append(found)
    return documents


def _standard_input() -> Iterator[str]:
    return (line.decode(errors="replace") for line in sys.stdin.buffer)


def _report(outcomes: Sequence["Outcome"], store: "Store") -> None:
    from bot.terminal.output import say, warn
    from handlers.commands.loading import outcome_line
    from handlers.text.plain import line_text, one_line
    from store.model.outcome import Result

    for outcome in outcomes:
        line = one_line(line_text(outcome_line(outcome)))
        if outcome.result is Result.FAILED:
            warn(line)
        else:
            say(line)
    say(f"Database: {store.database.path}")
    has_failure = any(outcome.result is Result.FAILED for outcome in outcomes)
    raise typer.Exit(int(has_failure))
