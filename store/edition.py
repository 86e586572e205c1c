"""A product's merged notes, written to the database in one piece and read back in one piece."""

import datetime
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from sqlite_utils import Database as Tables

from store.ancestry import Ancestry
from store.catalog.product import Product
from store.model import ApiChange, Change, Entry, Genre, Kind, Release, Source
from store.notes import ProductNotes
from store.versions import Version

_TABLES = ("products", "releases", "sources", "entries", "changes")
# A dictionary is several times faster than calling the enum, and there is a call for each entry.
_KINDS = {kind.value: kind for kind in Kind}
_GENRES = {genre.value: genre for genre in Genre}


def insert_rows(db: Tables, table: str, rows: Iterable[Sequence[Any]]) -> None:
    """Rows in the table's column order. Publishing holds the write lock, and `insert_all` is ten times slower."""
    db.conn.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(db.table(table).columns))})", rows)


def erase(db: Tables, product: str) -> None:
    for table in _TABLES:
        db.table(table).delete_where("product = ?", [product])


def write(db: Tables, notes: ProductNotes, reader: str) -> None:
    name = notes.product.name
    releases = {release: number for number, release in enumerate(notes.releases)}
    sources = {source: number for number, source in enumerate(dict.fromkeys(e.source for e in notes.entries))}
    owners = {id(entry): number for number, change in enumerate(notes.changes) for entry in change.entries}
    erase(db, name)
    insert_rows(db, "products", [(name, notes.product.title, uuid.uuid4().hex, reader, notes.search_index)])
    insert_rows(db, "releases", ((name, number, *_release_row(release)) for release, number in releases.items()))
    insert_rows(db, "sources", ((name, number, source.name, source.url) for source, number in sources.items()))
    insert_rows(db, "changes", ((name, number, *_change_row(change)) for number, change in enumerate(notes.changes)))
    insert_rows(
        db,
        "entries",
        (
            (name, number, owners.get(id(entry)), releases[entry.release], sources[entry.source], *_entry_row(entry))
            for number, entry in enumerate(notes.entries)
        ),
    )


def read(db: Tables, product: Product) -> ProductNotes:
    def rows(table: str) -> list[Any]:
        return db.execute(f"SELECT * FROM {table} WHERE product = ? ORDER BY id", [product.name]).fetchall()

    @cache
    def versions(labels: str) -> tuple[Version, ...]:
        return tuple(filter(None, map(product.version, labels.split("\n")))) if labels else ()

    @cache
    def ancestry(text: str | None) -> Ancestry | None:
        return None if text is None else Ancestry.parse(text, product)

    releases = [
        Release(product.name, versions(label)[0], platform, day and datetime.date.fromisoformat(day), *map(bool, flags))
        for _, _, label, platform, day, *flags in rows("releases")
    ]
    sources = [Source(name, url) for _, _, name, url in rows("sources")]
    entries, owned = [], defaultdict(list)
    for _, _, owner, release, source, genre, kind, text, line, scope, heading, doubtful, action, path, to in rows(
        "entries"
    ):
        api = action and ApiChange(scope, _KINDS[action], path, to, generated=owner is None)
        entry = Entry(
            releases[release],
            _GENRES[genre],
            _KINDS[kind],
            text,
            sources[source],
            line,
            scope,
            heading,
            bool(doubtful),
            api,
        )
        entries.append(entry)
        owned[owner].append(entry)
    changes = []
    for _, number, key, kind, breaks, component, *lists, introduced, shipped, reverted, reverted_by in rows("changes"):
        cves, tickets, commits = (tuple(each.split()) for each in lists)
        history = (versions(introduced), ancestry(shipped), ancestry(reverted), reverted_by)
        described = (_KINDS[kind], bool(breaks), component, cves, tickets, commits)
        changes.append(Change(key, tuple(owned[number]), *described, *history))
    (index,) = db.execute("SELECT search_index FROM products WHERE product = ?", [product.name]).fetchone()
    return ProductNotes(product, releases, changes, entries, index)


def _release_row(release: Release) -> tuple[Any, ...]:
    day = release.date and release.date.isoformat()
    return release.version.label, release.platform, day, release.released, release.listed, release.tagged


def _entry_row(entry: Entry) -> tuple[Any, ...]:
    api = (entry.api.action.value, entry.api.path, entry.api.new_path) if entry.api else (None, None, None)
    return entry.genre.value, entry.kind.value, entry.text, entry.line, entry.scope, entry.heading, entry.doubtful, *api


def _change_row(change: Change) -> tuple[Any, ...]:
    return (
        change.key,
        change.kind.value,
        change.breaks,
        change.component,
        " ".join(change.cves),
        " ".join(change.tickets),
        " ".join(change.commits),
        "\n".join(map(str, change.introduced)),
        change.shipped and str(change.shipped),
        change.reverted and str(change.reverted),
        change.reverted_by,
    )
