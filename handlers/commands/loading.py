"""Loading notes from Slack, and saying what came of any load."""

from collections.abc import Sequence

from handlers.model.answer import (
    Answer,
    Code,
    ForgetJob,
    IngestJob,
    Line,
    Listing,
    SyncJob,
    note,
    say,
)
from handlers.model.question import Context
from handlers.text.advisories import ingested_sentences, synced_sentences
from handlers.text.plain import line_text
from store.db.advisories import EVERYTHING
from store.model.advisories import AdvisoryTally
from store.model.errors import RelbotError
from store.model.outcome import Outcome, Result
from store.model.product import Product
from store.model.text import count
from store.rules.documents import SeveralDocumentsError, documents_named


def follow(words: str, context: Context) -> Answer:
    product = _followable(words, context)
    context.store.follows.add(product.name)
    return Answer(
        "follow",
        f"Following {product.title}.",
        (say("I am reading its notes now, and will keep them up to date."),),
        job=SyncJob(product.name),
    )


def unfollow(words: str, context: Context) -> Answer:
    product = _followable(words, context)
    if product.name not in context.store.follows.all():
        raise RelbotError(f"{product.title} is not being followed.")
    context.store.follows.remove(product.name)
    kept = note("The notes that were read stay. ", Code(f"forget {product.name}"), " drops them.")
    return Answer("unfollow", f"No longer following {product.title}.", (kept,))


def ingest(words: str, context: Context) -> Answer:
    uploads = context.question.uploads
    name = words.removeprefix("--product").strip(" =")
    if "/" in name or not uploads:
        how = say(
            "Send me a direct message that says ",
            Code("ingest"),
            " or ",
            Code("ingest PRODUCT"),
            ", with them attached.",
        )
        why = note("From Slack I never open a URL or a path.")
        return Answer("ingest", "I need the files themselves.", (how, why))
    product = None
    if name:
        product = context.store.catalog.product(name).title
    return Answer("ingest", f"Reading {count(len(uploads), 'file')}.", job=IngestJob(product))


def forget(words: str, context: Context) -> Answer:
    """Drop a product's notes, or one document.

    A folder is not taken, since Slack has no current one.
    """
    if not words:
        raise RelbotError('Name a product or a document to forget. "status" lists them.')
    if product := context.store.loaded_product(words):
        headline = f"Forgetting the notes of {product.title}."
        return Answer("forget", headline, job=ForgetJob(product.name))
    if advisories := _advisories_named(words, context):
        return Answer("forget", "Forgetting those advisories.", job=ForgetJob(advisories))
    try:
        document = documents_named(words, context.store.documents.ingested(), folders=False)[0]
    except SeveralDocumentsError:
        if context.question.place.private:
            raise
        raise RelbotError(
            f'Several documents are called "{words}". Ask me in a direct message.'
        ) from None
    return Answer("forget", f"Forgetting {document.name}.", job=ForgetJob(document.origin))


def _advisories_named(words: str, context: Context) -> str | None:
    """All advisories, those of a product that has no notes, or those of one file."""
    if words.lower() == EVERYTHING:
        return EVERYTHING
    product = context.store.catalog.find(words)
    if product and context.library.notes_for(product.name).advisories:
        return product.name
    files = context.store.advisories.files()
    if words in files or words in files.values():
        return words
    return None


def report(outcomes: Sequence[Outcome]) -> Answer:
    failures = [outcome for outcome in outcomes if outcome.result is Result.FAILED]
    successes = [outcome for outcome in outcomes if outcome.result is not Result.FAILED]
    lines = [outcome_line(outcome) for outcome in (*failures, *successes)]
    if len(lines) == 1:
        return Answer("load", line_text(lines[0]), repeatable=False)
    headline = f"Read {len(successes)} of {count(len(outcomes), 'file')}."
    return Answer("load", headline, (Listing("", lines, shown=20),), repeatable=False)


def outcome_line(outcome: Outcome) -> Line:
    advisories = outcome.advisories or AdvisoryTally()
    match outcome.result:
        case Result.FAILED:
            said = f"not read: {outcome.problem.rstrip('.')}."
        case Result.UNCHANGED:
            said = "nothing new."
        case Result.FORGOTTEN:
            said = "forgotten."
        case Result.READ:
            said = _what_was_read(outcome)
        case Result.ADVISORIES:
            return (f"{outcome.name}: {ingested_sentences(advisories)}",)
    return (" ".join([f"{outcome.name}: {said}", *outcome.remarks, *synced_sentences(advisories)]),)


def _what_was_read(outcome: Outcome) -> str:
    said = f"{count(outcome.entries, 'entry', 'entries')} in {count(outcome.releases, 'release')}"
    if outcome.name != outcome.product:
        said = f"{outcome.product}, {said}"
    if outcome.span:
        said += f" ({outcome.span})"
    if outcome.problem:
        return f"{said}. Passed over {outcome.problem}"
    return f"{said}."


def _followable(words: str, context: Context) -> Product:
    product = context.store.catalog.find(words)
    if product and product.upstream:
        return product
    if product:
        raise RelbotError(
            f'{product.title} publishes no notes that I can follow. Send them to me with "ingest".'
        )
    names = ", ".join(other.name for other in context.store.catalog if other.upstream)
    raise RelbotError(f"Name a product that I can follow. They are {names}.")
