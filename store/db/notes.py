"""A product's merged notes, written to the database in one piece and read back in one piece."""

import datetime
import json
import uuid
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from sqlite_utils import Database as Tables

from store.db.rows import Columns, Row, as_columns, insert_rows, read_columns
from store.model.ancestry import Ancestry
from store.model.changes import ApiChange, Change, DocumentKind, Entry, Kind, Source
from store.model.product import Product
from store.model.releases import Release
from store.model.versions import Version
from store.rules.notes import ProductNotes

_TABLES = ("products", "releases", "sources", "entries", "changes")
# The arrays in `products.generated` are stored in this order.
_ENTRY_COLUMNS = (
    "release", "source", "genre", "kind", "text", "line", "scope", "heading", "doubtful",
    "api_action", "api_path", "api_new_path",
)  # fmt: skip
_CHANGE_COLUMNS = (
    "key", "kind", "breaks", "component", "cves", "tickets", "commits", "introduced",
    "shipped", "reverted", "reverted_by",
)  # fmt: skip
# A dictionary is several times faster than calling the enum, and there is a call for each entry.
_KINDS = {kind.value: kind for kind in Kind}
_DOCUMENT_KINDS = {kind.value: kind for kind in DocumentKind}


def rows_for(notes: ProductNotes, reader: str) -> dict[str, list[Row]]:
    """By table. They are made before the write lock is taken."""
    name = notes.product.name
    release_ids = {release: number for number, release in enumerate(notes.releases)}
    sources = dict.fromkeys(entry.source for entry in notes.entries)
    source_ids = {source: number for number, source in enumerate(sources)}
    entry_row = partial(_entry_row, release_ids, source_ids)

    def numbered(rows: Sequence[Row]) -> list[Row]:
        return [{"product": name, "id": number, **row} for number, row in enumerate(rows)]

    entries = [
        {"change": change_id, **entry_row(entry)}
        for change_id, change in enumerate(notes.changes)
        for entry in change.entries
    ]
    generated = [
        [row[column] for column in _ENTRY_COLUMNS] for row in map(entry_row, notes.generated)
    ]
    product = {
        "product": name,
        "title": notes.product.title,
        "generation": uuid.uuid4().hex,
        "reader": reader,
        "search_index": notes.search_index,
        "generated": json.dumps(generated),
    }
    return {
        "products": [product],
        "releases": numbered([_release_row(release) for release in release_ids]),
        "sources": numbered([{"name": source.name, "url": source.url} for source in sources]),
        "changes": numbered([_change_row(change) for change in notes.changes]),
        "entries": numbered(entries),
    }


def write(db: Tables, product: str, rows: Mapping[str, Sequence[Row]]) -> None:
    for table in _TABLES:
        db.table(table).delete_where("product = ?", [product])
        insert_rows(db, table, rows.get(table, ()))


def read(db: Tables, product: Product) -> ProductNotes:
    def rows(table: str, select: str = "*", order_by: str = "id") -> Iterator[Row]:
        return db.table(table).rows_where("product = ?", [product.name], order_by, select)

    releases = [_release(product, row) for row in rows("releases")]
    sources = [Source(row["name"], row["url"]) for row in rows("sources")]
    entry_columns = read_columns(db, "entries", product.name, ("change", *_ENTRY_COLUMNS))
    change_columns = read_columns(db, "changes", product.name, _CHANGE_COLUMNS)

    entries_by_change: list[list[Entry]] = [[] for _ in change_columns["key"]]
    entries = _entries(entry_columns, releases, sources, generated=False)
    for change_id, entry in zip(entry_columns["change"], entries, strict=True):
        entries_by_change[change_id].append(entry)
    changes = _changes(product, change_columns, entries_by_change)

    stored = next(rows("products", "search_index, generated", order_by="product"))

    def read_generated() -> list[Entry]:
        columns = as_columns(_ENTRY_COLUMNS, json.loads(stored["generated"]))
        return _entries(columns, releases, sources, generated=True)

    return ProductNotes(product, releases, changes, read_generated, stored["search_index"])


def _release_row(release: Release) -> Row:
    return {
        "version": release.version.label,
        "platform": release.platform,
        "date": release.date and release.date.isoformat(),
        "released": release.released,
        "listed": release.listed,
        "tagged": release.tagged,
    }


def _release(product: Product, row: Row) -> Release:
    return Release(
        product.name,
        _versions(product, row["version"])[0],
        row["platform"],
        date=row["date"] and datetime.date.fromisoformat(row["date"]),
        released=bool(row["released"]),
        listed=bool(row["listed"]),
        tagged=bool(row["tagged"]),
    )


def _entry_row(
    release_ids: Mapping[Release, int], source_ids: Mapping[Source, int], entry: Entry
) -> Row:
    return {
        "release": release_ids[entry.release],
        "source": source_ids[entry.source],
        "genre": entry.document_kind,
        "kind": entry.kind,
        "text": entry.text,
        "line": entry.line,
        "scope": entry.scope,
        "heading": entry.heading,
        "doubtful": entry.doubtful,
        "api_action": entry.api and entry.api.action,
        "api_path": entry.api and entry.api.path,
        "api_new_path": entry.api and entry.api.new_path,
    }


def _entries(
    columns: Columns, releases: Sequence[Release], sources: Sequence[Source], *, generated: bool
) -> list[Entry]:
    """Made a column at a time, which keeps the loop over the rows out of Python."""
    api_columns = (columns[name] for name in ("scope", "api_action", "api_path", "api_new_path"))
    api_changes = [
        action and ApiChange(plugin, _KINDS[action], path, new_path, generated)
        for plugin, action, path, new_path in zip(*api_columns, strict=True)
    ]
    entries = map(
        Entry,
        map(releases.__getitem__, columns["release"]),
        map(_DOCUMENT_KINDS.__getitem__, columns["genre"]),
        map(_KINDS.__getitem__, columns["kind"]),
        columns["text"],
        map(sources.__getitem__, columns["source"]),
        columns["line"],
        columns["scope"],
        columns["heading"],
        map(bool, columns["doubtful"]),
        api_changes,
    )
    return list(entries)


def _change_row(change: Change) -> Row:
    return {
        "key": change.key,
        "kind": change.kind,
        "breaks": change.breaks,
        "component": change.component,
        "cves": " ".join(change.cves),
        "tickets": " ".join(change.tickets),
        "commits": " ".join(change.commits),
        "introduced": "\n".join(map(str, change.introduced)),
        "shipped": change.shipped and str(change.shipped),
        "reverted": change.reverted and str(change.reverted),
        "reverted_by": change.reverted_by,
    }


def _changes(
    product: Product, columns: Columns, entries: Sequence[Sequence[Entry]]
) -> list[Change]:
    def words(column: str) -> Iterator[tuple[str, ...]]:
        return map(tuple, map(str.split, columns[column]))

    @cache
    def ancestry(text: str | None) -> Ancestry | None:
        if text is None:
            return None
        return Ancestry.parse(text, product)

    changes = map(
        Change,
        columns["key"],
        map(tuple, entries),
        map(_KINDS.__getitem__, columns["kind"]),
        map(bool, columns["breaks"]),
        columns["component"],
        words("cves"),
        words("tickets"),
        words("commits"),
        map(cache(partial(_versions, product)), columns["introduced"]),
        map(ancestry, columns["shipped"]),
        map(ancestry, columns["reverted"]),
        columns["reverted_by"],
    )
    return list(changes)


def _versions(product: Product, labels: str) -> tuple[Version, ...]:
    return tuple(filter(None, map(product.version, labels.splitlines())))
