"""`status`: which notes are loaded, and how fresh they are."""

from handlers.model.answer import Answer, Block, Line, Listing, Strong, note
from handlers.model.question import Context
from handlers.text.advisories import freshness
from handlers.text.caveats import gaps, how_stale
from handlers.text.help import how_to_start
from handlers.text.wording import dated
from store.model.documents import Follow
from store.model.text import count
from store.rules.notes import ProductNotes


def nothing_loaded(context: Context) -> Answer:
    return Answer(
        "empty", "No release notes are loaded yet", how_to_start(context), confidence="none"
    )


def status(_: str, context: Context) -> Answer:
    follows = context.store.follows.all()
    if not (context.library or follows):
        return nothing_loaded(context)
    entries = sum(len(notes.entries) for notes in context.library)
    blocks: list[Block] = [Listing("", product_lines(context), shown=25)]
    blocks += [caveat for notes in context.library for caveat in gaps(notes)]
    blocks.append(note(freshness(context.store, context.library.with_security_data(), context.now)))
    files = context.store.documents.ingested()
    # Paths on the bot's host are the operator's business.
    if files and _is_operator(context):
        lines = [(f"{info.origin} ({info.product}, {info.loaded_at:%Y-%m-%d})",) for info in files]
        blocks.append(Listing("Ingested documents", lines))
    failing = sum(bool(follow.error) for follow in follows.values())
    headline = (
        f"I have {count(entries, 'entry', 'entries')} of {count(len(context.library), 'product')}"
    )
    if failing:
        headline += f"; {count(failing, 'source is', 'sources are')} failing"
    return Answer("status", headline, tuple(blocks))


def _is_operator(context: Context) -> bool:
    return context.question.asker.admin and context.question.place.private


def product_lines(context: Context) -> list[Line]:
    follows, products = context.store.follows.all(), context.library.products
    lines: list[Line] = []
    for name in sorted({*products, *follows}):
        notes = products.get(name)
        facts = f": {_holdings(notes)}; {_freshness(follows.get(name), _is_operator(context))}"
        if notes and (how := how_stale(context, notes)):
            facts = f"{facts.rstrip('.')}. These notes {how}."
        lines.append((Strong(context.store.product(name).title), facts))
    return lines


def _holdings(notes: ProductNotes | None) -> str:
    if notes is None:
        return "nothing read yet"
    releases = [release for release in notes.noted if release.released]
    held = f"{count(len(notes.entries), 'entry', 'entries')} in {count(len(releases), 'release')}"
    if not releases:
        return held
    return f"{held}, up to {dated(notes, releases[-1])}"


def _freshness(follow: Follow | None, in_detail: bool) -> str:
    if follow is None:
        return "not followed."
    synced = "never synced."
    if follow.synced_at:
        synced = f"synced {follow.synced_at:%Y-%m-%d %H:%M} UTC."
    if not follow.failing_since:
        return synced
    failing = f"{synced} Failing since {follow.failing_since:%Y-%m-%d %H:%M} UTC"
    if in_detail:
        return f"{failing}: {follow.error}"
    return f"{failing}."
