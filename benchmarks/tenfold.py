"""A database ten times the size of a real one: the same releases, with ten of everything."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from store.db import notes as stored_notes
from store.ingest.publish.publisher import reader_of
from store.model.changes import Change, Entry
from store.model.facts import Fact, FactKind
from store.rules.notes import ProductNotes
from store.search.index import build_index
from store.store import Store

TIMES = 10
_COPIES = range(1, TIMES)


def write_tenfold(source: Store, target: Path) -> None:
    source.database.backup(target)
    store = Store(target)
    for notes in source.library():
        rng = random.Random(1)
        words = [
            word for change in notes.changes for word in change.text.split() if word.isidentifier()
        ]
        _multiply_notes(store, notes, words, rng)
        _multiply_facts(store, notes.product.name, words, rng)


def _multiply_notes(
    store: Store, notes: ProductNotes, words: Sequence[str], rng: random.Random
) -> None:
    product = notes.product
    changes = list(notes.changes)
    generated = list(notes.generated)
    for copy in _COPIES:
        for change in notes.changes:
            changes.append(_similar_change(change, copy, _reworded(change.text, words, rng)))
        generated += [_similar_api_row(entry, copy) for entry in notes.generated]
    commit_messages = {change.key: change.text for change in changes if change.commits}
    index = build_index(changes, commit_messages)
    larger = ProductNotes(product, notes.releases, changes, lambda: generated, index)
    with store.database.writing() as db:
        stored_notes.write(db, product.name, stored_notes.rows_for(larger, reader_of(product)))


def _similar_change(change: Change, copy: int, text: str) -> Change:
    """Of the same kind and in the same releases, but with words and ids of its own."""
    return structs.replace(
        change,
        key=f"{change.key}-{copy}",
        entries=tuple(structs.replace(entry, text=text, api=None) for entry in change.entries),
        cves=tuple(f"{cve}{copy}" for cve in change.cves),
        tickets=tuple(f"{ticket}{copy}" for ticket in change.tickets),
    )


def _similar_api_row(entry: Entry, copy: int) -> Entry:
    assert entry.api
    return structs.replace(entry, api=replace(entry.api, path=f"{entry.api.path}_{copy}"))


def _multiply_facts(store: Store, product: str, words: Sequence[str], rng: random.Random) -> None:
    rows = store.facts.rows
    reading = rows.reading(product)
    if reading is None:
        return
    facts = rows.all(product)
    copies = [_similar_fact(fact, copy, words, rng) for copy in _COPIES for fact in facts]
    rows.replace(product, reading, rows.releases(product), facts + copies)


def _similar_fact(fact: Fact, copy: int, words: Sequence[str], rng: random.Random) -> Fact:
    if fact.kind in (FactKind.MESSAGE, FactKind.ERROR_TEXT):
        return replace(fact, name=_reworded(fact.name, words, rng))
    return replace(fact, name=f"{fact.name}{copy}")


def _reworded(text: str, words: Sequence[str], rng: random.Random) -> str:
    """About half of the words are drawn anew."""
    reworded = []
    for word in text.split():
        if rng.random() < 0.5 or "CVE" in word:
            word = rng.choice(words)
        reworded.append(word)
    return " ".join(reworded)
