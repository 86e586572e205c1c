"""The facts of each release, as rows.

They stay here: a question reads only the few that it needs.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sqlite_utils

from store.db.database import Database
from store.db.rows import Row, insert_rows
from store.model.facts import BareFact, Fact, FactKind, Lifetime, Place, bits, runs
from store.model.versions import Version, parse_version
from store.rules.facts.message_index import MessageIndex, build_message_index

_TABLES = ("fact_readings", "fact_releases", "facts", "message_formats", "message_indexes")
_COLUMNS = "kind, scope, name, detail, first, last, path, line, within"
_PRINTED_KINDS = (FactKind.MESSAGE, FactKind.ERROR_TEXT)


@dataclass(frozen=True, slots=True)
class TaggedRelease:
    version: Version
    tag: str
    commit: str


@dataclass(frozen=True, slots=True)
class Reading:
    """What the stored facts were made with, and from."""

    readers: str  # changes with the readers' code and the catalog's rules
    upstream: str  # the fingerprint of the repository


class _Releases(NamedTuple):
    reading: Reading | None
    tagged: tuple[TaggedRelease, ...]
    versions: tuple[Version, ...]


class FactRows:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._releases: dict[str, _Releases] = {}

    def reading(self, product: str) -> Reading | None:
        query = "SELECT readers, upstream FROM fact_readings WHERE product = ?"
        with self._database.reading() as db:
            row = db.execute(query, [product]).fetchone()
        if row is None:
            return None
        return Reading(*row)

    def releases(self, product: str) -> tuple[TaggedRelease, ...]:
        """The releases that were read, in version order."""
        return self._releases_of(product).tagged

    def all(self, product: str) -> list[Fact]:
        return self._select(product, "TRUE", {})

    def of_kind(self, product: str, kind: str) -> list[Fact]:
        return self._select(product, "kind = :kind", {"kind": kind})

    def bare(
        self, product: str, kind: str, *, details_like: str = "", detail: str | None = None
    ) -> list[BareFact]:
        """The facts of a kind, or those of them with one detail. The newest come last.

        A detail is left out unless it fits `details_like`, in which % stands for anything.
        """
        query = """
            SELECT scope, name, CASE WHEN detail LIKE :like THEN detail ELSE '' END, first, last
            FROM facts INDEXED BY facts_by_kind
            WHERE product = :product AND kind = :kind AND (:detail IS NULL OR detail = :detail)
            ORDER BY last
        """
        values = {"product": product, "kind": kind, "like": details_like, "detail": detail}
        with self._database.reading() as db:
            rows = db.execute(query, values).fetchall()
        return [
            BareFact(kind, scope, name, kept, bits(first, last))
            for scope, name, kept, first, last in rows
        ]

    def named(self, product: str, *names: str, kinds: Sequence[str] = ()) -> list[Fact]:
        """The facts with any of these names, whatever their case."""
        condition = "name COLLATE NOCASE IN (SELECT value FROM json_each(:names))"
        if kinds:
            condition += " AND kind IN (SELECT value FROM json_each(:kinds))"
        values = {"names": json.dumps(names), "kinds": json.dumps(kinds)}
        return self._select(product, condition, values, index="facts_by_name")

    def scopes(self, product: str, kind: str) -> set[str]:
        query = (
            "SELECT DISTINCT scope FROM facts INDEXED BY facts_by_kind "
            "WHERE product = ? AND kind = ?"
        )
        with self._database.reading() as db:
            return {scope for (scope,) in db.execute(query, [product, kind])}

    def names_by_run(self, product: str, kind: str) -> list[tuple[int, list[str]]]:
        """Each run of releases, as in a Lifetime, with its facts' names in lower case."""
        query = """
            SELECT first, last, json_group_array(lower(name)) FROM facts INDEXED BY facts_by_kind
            WHERE product = ? AND kind = ? GROUP BY first, last
        """
        with self._database.reading() as db:
            rows = db.execute(query, [product, kind]).fetchall()
        return [(bits(first, last), json.loads(names)) for first, last, names in rows]

    def message_index(self, product: str) -> MessageIndex:
        query = "SELECT pairs FROM message_indexes WHERE product = ?"
        with self._database.reading() as db:
            row = next(db.query(query, [product]), None)
        if row is None:
            return MessageIndex(b"")
        return MessageIndex(row["pairs"])

    def formats(self, product: str, numbers: Sequence[int]) -> list[tuple[str, str]]:
        """The kind and text of the messages that the index knows by these numbers."""
        if not numbers:
            return []
        query = """
            SELECT kind, format FROM message_formats
            WHERE product = ? AND number IN (SELECT value FROM json_each(?)) ORDER BY number
        """
        with self._database.reading() as db:
            return list(db.execute(query, [product, json.dumps(numbers)]))

    def replace(
        self,
        product: str,
        reading: Reading,
        releases: Sequence[TaggedRelease],
        facts: Sequence[Fact],
    ) -> None:
        release_rows = [
            _release_row(product, position, release) for position, release in enumerate(releases)
        ]
        fact_rows = [
            _fact_row(product, fact, *run) for fact in facts for run in runs(fact.lifetime.present)
        ]
        printed = sorted({(fact.kind, fact.name) for fact in facts if fact.kind in _PRINTED_KINDS})
        # A short format must not be crowded out by the longer ones that have its words.
        printed.sort(key=lambda message: len(message[1]))
        format_rows = [
            {"product": product, "number": number, "kind": kind, "format": format}
            for number, (kind, format) in enumerate(printed)
        ]
        index = build_message_index([format for _, format in printed])
        with self._database.writing() as db:
            self.remove(product)
            self.note_reading(product, reading)
            insert_rows(db, "fact_releases", release_rows)
            insert_rows(db, "facts", fact_rows)
            insert_rows(db, "message_formats", format_rows)
            db.table("message_indexes").insert({"product": product, "pairs": index})

    def note_reading(self, product: str, reading: Reading) -> None:
        row = {"product": product, "readers": reading.readers, "upstream": reading.upstream}
        with self._database.writing() as db:
            db.table("fact_readings").insert(row, replace=True)

    def remove(self, product: str) -> None:
        self._releases.pop(product, None)
        with self._database.writing() as db:
            for table in _TABLES:
                db.execute(f"DELETE FROM {table} WHERE product = ?", [product])

    def _releases_of(self, product: str) -> _Releases:
        """Every look-up needs them, and they change only along with the reading."""
        with self._database.reading() as db:
            reading = self.reading(product)
            releases = self._releases.get(product)
            if releases is None or releases.reading != reading:
                tagged = _read_releases(db, product)
                versions = tuple(release.version for release in tagged)
                releases = self._releases[product] = _Releases(reading, tagged, versions)
        return releases

    def _select(
        self, product: str, condition: str, values: Mapping[str, str], index: str = "facts_by_kind"
    ) -> list[Fact]:
        query = (
            f"SELECT {_COLUMNS} FROM facts INDEXED BY {index} "
            f"WHERE product = :product AND {condition}"
        )
        with self._database.reading() as db:
            rows = db.execute(query, {"product": product, **values}).fetchall()
            if not rows:
                return []
            _, releases, versions = self._releases_of(product)
        present: dict[tuple[str, str, str, str], int] = {}
        places: dict[tuple[str, str, str, str], tuple[str, int, str]] = {}
        for kind, scope, name, detail, first, last, path, line, within in rows:
            identity = (kind, scope, name, detail)
            present[identity] = present.get(identity, 0) | bits(first, last)
            places[identity] = (path, line, within)
        facts = []
        for identity, positions in present.items():
            newest = releases[positions.bit_length() - 1]
            place = Place(newest.tag, *places[identity])
            facts.append(Fact(*identity, Lifetime(versions, positions), place))
        return facts


def _release_row(product: str, position: int, release: TaggedRelease) -> Row:
    return {
        "product": product,
        "position": position,
        "version": release.version.label,
        "tag": release.tag,
        "commit_id": release.commit,
    }


def _fact_row(product: str, fact: Fact, first: int, last: int) -> Row:
    return {
        "product": product,
        "kind": fact.kind,
        "scope": fact.scope,
        "name": fact.name,
        "detail": fact.detail,
        "first": first,
        "last": last,
        "path": fact.place.path,
        "line": fact.place.line,
        "within": fact.place.within,
    }


def _read_releases(db: sqlite_utils.Database, product: str) -> tuple[TaggedRelease, ...]:
    releases = []
    for row in db.table("fact_releases").rows_where("product = ?", [product], "position"):
        version = parse_version(row["version"])
        assert version is not None
        releases.append(TaggedRelease(version, row["tag"], row["commit_id"]))
    return tuple(releases)
