"""What relbot can do and what it holds: help and status."""

from handlers.answer import Answer, Block, Code, Line, Listing, Strong, say
from handlers.caveats import gaps, staleness
from handlers.question import Context
from handlers.wording import dated
from store.follows import Follow
from store.notes import ProductNotes
from store.text import count

QUESTIONS = (
    "when was the SIGPIPE bug fixed",
    "is the scrontab month fix in 23.11.0",
    "which CVEs are open on 23.02.5",
    "what changed between 23.02.5 and 24.05.3 in slurmrestd",
    "can we go straight from 20.11.9 to 25.05.8",
    "what happened to standard_out",
)
_COMMANDS = (
    (
        "cluster set NAME PRODUCT VERSION",
        "its name then stands for its version; also cluster list, config, log, remove",
    ),
    ("upgrade NAME [to VERSION]", "hops, what breaks, and a checklist"),
    ("digest add weekdays at 9:00 [for NAME]", "post what is new here; also digest list, preview, remove"),
    ("watch WORDS", "a DM when a matching entry appears; also unwatch"),
    ("follow PRODUCT", "keep its notes up to date; also unfollow, and ingest with files"),
    ("team here", "let this channel see your clusters; also team off"),
    ("timeline", "releases and support, as a picture"),
    ("status", "what is loaded, and how fresh it is"),
)


def help_answer(_: str, context: Context) -> Answer:
    commands = [(Code(command), f": {purpose}") for command, purpose in _COMMANDS]
    blocks = (_questions(), Listing("Commands", commands, shown=len(commands)), *how_to_start(context))
    return Answer("help", "Ask me about release notes in plain words, or paste a log line", blocks)


def nothing_loaded(context: Context) -> Answer:
    return Answer("empty", "No release notes are loaded yet", how_to_start(context), confidence="none")


def status(_: str, context: Context) -> Answer:
    follows = context.store.follows.all()
    if not (context.library or follows):
        return nothing_loaded(context)
    entries = sum(len(notes.entries) for notes in context.library)
    blocks: list[Block] = [Listing("", product_lines(context), shown=25)]
    blocks += [caveat for notes in context.library for caveat in (*gaps(notes), *staleness(context, notes))]
    # Paths on the bot's host are the operator's business.
    if _is_operator(context) and (files := [info for info in context.store.documents.all() if not info.synced]):
        lines = [(f"{info.origin} ({info.product}, {info.loaded_at:%Y-%m-%d})",) for info in files]
        blocks.append(Listing("Ingested documents", lines))
    failing = sum(bool(follow.error) for follow in follows.values())
    headline = f"{count(entries, 'entry', 'entries')} of {count(len(context.library), 'product')} are loaded"
    return Answer(
        "status",
        headline + (f"; {count(failing, 'source is', 'sources are')} failing" if failing else ""),
        tuple(blocks),
    )


def _questions() -> Listing:
    return Listing("Questions to try", [(Code(question),) for question in QUESTIONS], shown=len(QUESTIONS))


def how_to_start(context: Context) -> tuple[Block, ...]:
    if context.library:
        return ()
    in_slack = ("In Slack, an admin can type ", Code("follow slurm"), ", or send ", Code("ingest"), " with files.")
    return say("Load some with ", Code("relbot sync slurm"), " or ", Code("relbot ingest FILE"), "."), say(*in_slack)


def _is_operator(context: Context) -> bool:
    return context.question.asker.admin and context.question.place.private


def product_lines(context: Context) -> list[Line]:
    follows, products = context.store.follows.all(), context.library.products
    return [
        (
            Strong(context.store.product(name).title),
            f": {_holdings(products.get(name))}; {_freshness(follows.get(name), _is_operator(context))}",
        )
        for name in sorted({*products, *follows})
    ]


def _holdings(notes: ProductNotes | None) -> str:
    if notes is None:
        return "nothing read yet"
    releases = [each for each in notes.noted if each.released]
    held = f"{count(len(notes.entries), 'entry', 'entries')} in {count(len(releases), 'release')}"
    return f"{held}, up to {dated(notes, releases[-1])}" if releases else held


def _freshness(follow: Follow | None, in_detail: bool) -> str:
    if follow is None:
        return "not followed."
    synced = f"synced {follow.synced_at:%Y-%m-%d %H:%M} UTC." if follow.synced_at else "never synced."
    if not follow.failing_since:
        return synced
    return f"{synced} Failing since {follow.failing_since:%Y-%m-%d %H:%M} UTC" + (
        f": {follow.error}" if in_detail else "."
    )
