"""Getting notes in and out: ingest, sync and forget.

One of them runs at a time, across processes.
"""

import datetime
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from store.ingest.advisories.files import AdvisoryFiles, forget_advisories
from store.ingest.advisories.sync import AdvisorySync
from store.ingest.batch import Batch
from store.ingest.facts.update import update_facts
from store.ingest.publish.publisher import (
    drop_documents,
    reread_outdated,
)
from store.ingest.review import review_documents
from store.ingest.syncing import clone_folder, sync_notes
from store.model.advisories import NO_FEEDS, Feeds
from store.model.chores import Chore
from store.model.documents import Progress, RawDocument, Unreadable, no_progress
from store.model.errors import DatabaseError, RelbotError, SourceError
from store.model.outcome import Outcome, Result
from store.rules.documents import documents_named
from store.store import Store


def ingest(
    store: Store,
    found: Iterable[RawDocument | Unreadable],
    product: str | None = None,
    progress: Progress = no_progress,
) -> list[Outcome]:
    """Read documents. One that is refused does not stop the others."""
    named = None
    if product:
        named = store.catalog.product(product)
    with _loading_lock(store, progress):
        advisories = AdvisoryFiles(store, named)
        batch = Batch(store, named)
        for raw in advisories.take_from(found, progress):
            progress(f"Reading {raw.name}")
            batch.add(raw)
        outcomes = batch.publish(progress) + advisories.save(datetime.datetime.now(datetime.UTC))
        reread_outdated(store, progress)
    return outcomes


def sync(
    store: Store,
    name: str,
    mirror: str | None = None,
    progress: Progress = no_progress,
    feeds: Feeds = NO_FEEDS,
) -> Outcome:
    """Bring a product up to date, and follow it from now on.

    A failure leaves the last good notes.
    """
    now = datetime.datetime.now(datetime.UTC)
    product = store.catalog.find(name)
    if product is None:
        known = ", ".join(other.name for other in store.catalog if other.upstream)
        problem = f'There is no product "{name}" to follow. There are: {known}.'
        store.follows.failed(name, problem, now)
        return Outcome(name, Result.FAILED, problem=problem)
    try:
        with _loading_lock(store, progress):
            advisories = AdvisorySync(store, product, feeds, now)
            advisories.start(mirror)
            try:
                outcome = sync_notes(store, product, mirror, now, progress)
            except SourceError:
                advisories.finish(progress)  # they are news even when the notes are out of reach
                raise
            outcome = replace(outcome, advisories=advisories.finish(progress))
            # The notes are published by now, and can be asked about while the source is read.
            if problem := update_facts(store, product, clone_folder(store, product), progress):
                return replace(outcome, remarks=(problem, *outcome.remarks))
            return outcome
    except DatabaseError:
        raise
    except RelbotError as error:
        store.follows.failed(product.name, str(error), now)
        return Outcome(product.title, Result.FAILED, problem=str(error))


def forget(store: Store, what: str, progress: Progress = no_progress) -> list[Outcome]:
    """Drop a document, named by its path or its name, or all of a product's notes."""
    with _loading_lock(store, progress):
        had_advisories = forget_advisories(store, what) > 0
        if product := store.loaded_product(what):
            store.follows.remove(product.name)
            store.facts.rows.remove(product.name)
            shutil.rmtree(clone_folder(store, product), ignore_errors=True)
            drop_documents(
                store, [info for info in store.documents.all() if info.product == product.name]
            )
            return [Outcome(what, Result.FORGOTTEN)]
        try:
            chosen = documents_named(what, store.documents.ingested())
        except RelbotError:
            if not had_advisories:
                raise
            return [Outcome(what, Result.FORGOTTEN)]
        drop_documents(store, chosen)
        return [Outcome(info.name, Result.FORGOTTEN) for info in chosen]


def finish_upgrade(store: Store) -> list[str]:
    """Mend what an older relbot stored wrongly. Returns a sentence for each thing that was done."""
    with _loading_lock(store, no_progress):
        if not store.database.is_pending(Chore.REVIEW_DOCUMENTS):
            return []
        done = review_documents(store)
        store.database.mark_done(Chore.REVIEW_DOCUMENTS)
        return done


@contextmanager
def _loading_lock(store: Store, progress: Progress) -> Iterator[None]:
    def say_waiting() -> None:
        progress("Waiting for another sync or ingest to finish")

    with store.database.loading(on_wait=say_waiting):
        store.reload_catalog()
        yield
