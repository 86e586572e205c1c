"""Replacing a product's notes: all the slow work first, then one short transaction."""

import datetime
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version as installed_version

from store.db import commits, documents, products
from store.db import notes as stored_notes
from store.db.late_entries import LateEntries
from store.db.reported import Reported
from store.ingest import formats
from store.ingest.formats.document import Document
from store.ingest.publish.assemble import assemble
from store.ingest.publish.copies import ReadDocument, merge_copies
from store.ingest.publish.corrections import Correction, Sent, corrections_among
from store.model.catalog_table import stable_text
from store.model.changes import Change, Source
from store.model.commits import Commit
from store.model.digests import LateEntry
from store.model.documents import DocumentInfo, Progress, RawDocument, fingerprint
from store.model.errors import NotNotesError
from store.model.product import Product
from store.model.versions import Version
from store.rules.late_entries import late_entries, long_past
from store.rules.notes import ProductNotes
from store.store import Store


@dataclass(frozen=True, slots=True)
class Arrival:
    raw: RawDocument
    document: Document


@dataclass(frozen=True, slots=True)
class History:
    """What a sync learnt from git."""

    tags: Mapping[str, datetime.date]
    commits: Sequence[Commit]


@dataclass(frozen=True, slots=True)
class Published:
    notes: ProductNotes | None  # None: no document of the product is left
    corrections: Sequence[Correction]


@dataclass(frozen=True, slots=True)
class _Held:
    """One of the product's documents, stored or arriving."""

    origin: str
    loaded_at: datetime.datetime
    read: ReadDocument


def reader_of(product: Product) -> str:
    """Changes when the same documents could be read differently."""
    return fingerprint(installed_version("relbot"), stable_text(product))


def publish(
    store: Store,
    product: Product,
    arrivals: Sequence[Arrival] = (),
    dropped: Collection[str] = (),
    history: History | None = None,
) -> Published:
    """Merge the arrivals with the stored documents whose origins are not `dropped`.

    A sync passes its `history`.
    """
    name = product.name
    synced = history is not None
    stored = [info for info in store.documents.all() if info.product == name]
    now = _now_after(stored)
    held = [_held(arrival, now, synced) for arrival in arrivals]
    gone = {*dropped, *(document.origin for document in held)}
    held += _read_stored(store, stored, gone)
    corrections = _corrections(product, held)
    replaced = [correction.older.origin for correction in corrections if correction.is_whole]
    current = _as_corrected(held, corrections)

    if not any(read.synced for read in current):
        history = History({}, [])
    notes = _assemble(product, current, history or _stored_history(store, product))
    late = []
    if notes and arrivals and Reported(store.database).has_subscriptions():
        late = _late_entries(store, notes, stored, held, corrections)

    document_rows = [
        documents.row_for(name, arrival.raw, now, synced=synced) for arrival in arrivals
    ]
    changes: Sequence[Change] = ()
    note_rows = {}
    if notes:
        changes = notes.changes
        note_rows = stored_notes.rows_for(notes, reader_of(product))
    commit_rows = None
    if history:
        commit_rows = commits.rows_for(product, history.commits, changes)
    with store.database.writing() as db:
        documents.write(db, name, document_rows, [*dropped, *replaced])
        if history and commit_rows:
            commits.write(db, name, commit_rows)
            products.write_tags(db, name, history.tags)
        stored_notes.write(db, name, note_rows)
        LateEntries(store.database).add(late)
    return Published(notes, corrections)


def drop_documents(store: Store, unwanted: Sequence[DocumentInfo]) -> None:
    for name in dict.fromkeys(info.product for info in unwanted):
        origins = [info.origin for info in unwanted if info.product == name]
        publish(store, store.product(name), dropped=origins)


def reread_outdated(store: Store, progress: Progress) -> None:
    """Read the kept documents again, after an upgrade of relbot or an edit of a product file."""
    for name, loaded in store.products.all().items():
        product = store.product(name)
        if loaded.reader != reader_of(product):
            progress(f"Reading the notes of {product.title} again")
            publish(store, product)


def stored_corrections(store: Store, product: Product) -> list[Correction]:
    """How the product's ingested documents correct each other."""
    ingested = [info for info in store.documents.ingested() if info.product == product.name]
    if len(ingested) < 2:
        return []
    return _corrections(product, list(_read_stored(store, ingested, gone=())))


def _now_after(stored: Sequence[DocumentInfo]) -> datetime.datetime:
    """The order of arrival says which document corrects which, even if the clock was set back."""
    times = [
        info.loaded_at + datetime.timedelta(microseconds=1) for info in stored if not info.synced
    ]
    return max([datetime.datetime.now(datetime.UTC), *times])


def _held(arrival: Arrival, loaded_at: datetime.datetime, synced: bool) -> _Held:
    source = Source(arrival.raw.name, arrival.raw.url)
    return _Held(arrival.raw.origin, loaded_at, ReadDocument(arrival.document, source, synced))


def _read_stored(
    store: Store, stored: Sequence[DocumentInfo], gone: Collection[str]
) -> Iterator[_Held]:
    for info in stored:
        if info.origin in gone:
            continue
        raw = store.documents.content(info)
        try:
            document = formats.read(raw.data, raw.name, store.catalog, is_stored=True)
        except NotNotesError as error:
            to_forget = info.origin
            if info.synced:
                to_forget = info.product
            raise NotNotesError(
                f"{info.name}, which was loaded earlier, can no longer be read: {error}. "
                f"`relbot forget {to_forget}` drops it."
            ) from error
        yield _held(Arrival(raw, document), info.loaded_at, info.synced)


def _corrections(product: Product, held: Sequence[_Held]) -> list[Correction]:
    sent = [
        Sent(document.origin, document.read.source.name, document.loaded_at, document.read.document)
        for document in held
        if not document.read.synced
    ]
    return corrections_among(product, sent)


def _as_corrected(held: Sequence[_Held], corrections: Sequence[Correction]) -> list[ReadDocument]:
    current = {document.origin: document.read for document in held}
    for correction in corrections:
        origin = correction.older.origin
        current[origin] = replace(current[origin], document=correction.remainder)
    remaining = [read for read in current.values() if read.document.sections]
    return sorted(remaining, key=lambda read: read.source.name)


def _assemble(
    product: Product, current: Sequence[ReadDocument], history: History
) -> ProductNotes | None:
    if not current:
        return None
    return assemble(product, current, _by_version(product, history.tags), history.commits)


def _late_entries(
    store: Store,
    notes: ProductNotes,
    stored: Sequence[DocumentInfo],
    held: Sequence[_Held],
    corrections: Sequence[Correction],
) -> list[LateEntry]:
    """The stored documents are read afresh, so that a change of reader adds no entries."""
    product = notes.product
    before: list[_Held] = []
    for info in stored:
        with suppress(NotNotesError):  # it is being replaced, or the merge would have failed
            before += _read_stored(store, [info], gone=())
    earlier = _as_corrected(before, _corrections(product, before))
    old_tags = _by_version(product, store.products.tag_dates(product.name))
    releases_before, entries_before = merge_copies(product, earlier, old_tags)

    # What a document that is new here says of old releases is history, not an addition by upstream.
    familiar = {info.origin for info in stored}
    familiar |= {correction.newer.origin for correction in corrections}
    familiar_sources = {document.read.source for document in held if document.origin in familiar}
    old_releases = long_past(notes.releases)
    entries = [
        entry
        for entry in notes.entries
        if entry.source in familiar_sources or entry.release not in old_releases
    ]
    return late_entries(releases_before, entries_before, entries)


def _by_version(
    product: Product, tags: Mapping[str, datetime.date]
) -> dict[Version, datetime.date]:
    return {version: date for label, date in tags.items() if (version := product.version(label))}


def _stored_history(store: Store, product: Product) -> History:
    return History(store.products.tag_dates(product.name), store.commits.all(product))
