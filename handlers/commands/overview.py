"""`status`: which notes are loaded, and how fresh they are."""

from handlers.model.answer import Answer, Block, Line, Listing, Span, Strong, Table, note, say
from handlers.model.question import Context
from handlers.text.advisories import freshness
from handlers.text.caveats import gaps, idle_since, is_sync_overdue
from handlers.text.help import how_to_start
from handlers.text.wording import dated
from store.model.documents import Follow
from store.model.text import count
from store.rules.notes import ProductNotes

_COLUMNS = ("Product", "Entries", "Up to", "Last synced", "Stale because")


def nothing_loaded(context: Context) -> Answer:
    headline = "No release notes are loaded yet"
    return Answer("empty", headline, how_to_start(context), confidence="none")


def status(_: str, context: Context) -> Answer:
    follows = context.store.follows.all()
    products = _products(context)
    if not products:
        return nothing_loaded(context)
    rows = [_row(notes, follows.get(notes.product.name), context) for notes in products]
    failures = _failures(context)
    blocks: list[Block] = [Table("", _COLUMNS, rows, shown=25).without_empty_columns(), *failures]
    blocks += [caveat for notes in context.library for caveat in gaps(notes)]
    blocks.append(note(freshness(context.store, context.library.with_security_data(), context.now)))
    files = context.store.documents.ingested()
    # Paths on the bot's host are the operator's business.
    if files and _is_operator(context):
        lines = [(f"{info.origin} ({info.product}, {info.loaded_at:%Y-%m-%d})",) for info in files]
        blocks.append(Listing("Ingested documents", lines))

    entries = count(sum(len(notes.entries) for notes in context.library), "entry", "entries")
    headline = f"I have {entries} of {count(len(context.library), 'product')}"
    if not context.library:
        headline = "I have not yet read any notes of the products that I follow"
    if failures:
        headline += f"; {count(len(failures), 'source is', 'sources are')} failing"
    return Answer("status", headline, tuple(blocks))


def products_in_brief(context: Context) -> list[Block]:
    """For App Home: a short line for each product, and then whatever is wrong."""
    follows = context.store.follows.all()
    lines = [_line(notes, follows.get(notes.product.name), context) for notes in _products(context)]
    if not lines:
        return []
    return [Listing("Release notes", lines, len(lines)), *_failures(context)]


def _products(context: Context) -> list[ProductNotes]:
    """Also those that are followed and not yet read."""
    names = {*context.library.products, *context.store.follows.all()}
    return [context.library.notes_for(name) for name in sorted(names)]


def _row(notes: ProductNotes, follow: Follow | None, context: Context) -> tuple[Span, ...]:
    synced = "not followed"
    if follow and follow.synced_at:
        synced = f"{follow.synced_at:%Y-%m-%d %H:%M} UTC"
    elif follow:
        synced = "never"
    entries = f"{len(notes.entries):,}"
    return Strong(notes.product.title), entries, _newest(notes), synced, _why_stale(follow, context)


def _line(notes: ProductNotes, follow: Follow | None, context: Context) -> Line:
    facts = ["nothing read yet"]
    if newest := _newest(notes):
        facts = [f"up to {newest}"]
    elif notes.entries:
        facts = ["no release yet"]
    if follow is None:
        facts.append("not followed")
    elif why := _why_stale(follow, context):
        facts.append(f"stale: {why}")
    elif follow.synced_at:
        facts.append(f"synced {follow.synced_at:%Y-%m-%d}")
    return Strong(notes.product.title), f": {' · '.join(facts)}"


def _newest(notes: ProductNotes) -> str:
    releases = [release for release in notes.noted if release.released]
    if not releases:
        return ""
    return dated(notes, releases[-1])


def _why_stale(follow: Follow | None, context: Context) -> str:
    if follow is None:
        return ""
    if is_sync_overdue(follow, context.now):
        return f"not synced since {follow.synced_at:%Y-%m-%d}"
    if day := idle_since(follow):
        return f"mirror idle since {day}"
    return ""


def _failures(context: Context) -> list[Block]:
    blocks: list[Block] = []
    for name, follow in context.store.follows.all().items():
        if not follow.failing_since:
            continue
        title = context.store.product(name).title
        failing = f" has been failing since {follow.failing_since:%Y-%m-%d %H:%M} UTC"
        if _is_operator(context):
            failing += f": {follow.error}"
        blocks.append(say(Strong(f"Syncing {title}"), f"{failing.rstrip('.')}."))
    return blocks


def _is_operator(context: Context) -> bool:
    return context.question.asker.admin and context.question.place.private
