"""A product's stored commits, so that neither answering nor re-reading the notes needs git."""

import datetime
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from sqlite_utils import Database as Tables

from store.db import commit_subjects
from store.db.database import Database
from store.db.rows import Row, fts_string, insert_rows
from store.model.ancestry import Ancestry
from store.model.changes import Change
from store.model.commits import Commit
from store.model.product import Product
from store.rules.references import commit_tickets


@dataclass(frozen=True, slots=True)
class CommitRows:
    """Made before the write lock is taken."""

    commits: list[Row]
    tickets: list[Row]


def rows_for(product: Product, commits: Sequence[Commit], changes: Iterable[Change]) -> CommitRows:
    """Bodies are large, so only those are kept that reading the notes again will need."""
    needs_body = _linkable_families(commits, changes)
    rows = CommitRows([], [])
    for commit in sorted(commits, key=lambda commit: commit.sha):
        rows.commits.append(_row(product, commit, keep_body=commit.family in needs_body))
        for ticket in commit_tickets(commit.body, product):
            rows.tickets.append({"product": product.name, "ticket": ticket, "sha": commit.sha})
    return rows


def write(db: Tables, product: str, rows: CommitRows) -> None:
    for table, new_rows in (("commits", rows.commits), ("tickets", rows.tickets)):
        db.table(table).delete_where("product = ?", [product])
        insert_rows(db, table, new_rows)
    commit_subjects.index_subjects(db, product)


def _linkable_families(commits: Sequence[Commit], changes: Iterable[Change]) -> set[str]:
    linked = {sha for change in changes for sha in change.commits}
    linked |= {sha for commit in commits for sha in commit.describes}
    return {commit.family for commit in commits if commit.notes or commit.sha in linked}


def _row(product: Product, commit: Commit, *, keep_body: bool) -> Row:
    row = {
        "product": product.name,
        "sha": commit.sha,
        "date": commit.date.isoformat(),
        "subject": commit.subject,
        "body": "",
        "family": commit.family,
        "ancestry": str(commit.ancestry),
        "reverts": commit.reverts,
        "notes": None,
        "has_code": commit.has_code,
        "describes": " ".join(commit.describes),
    }
    if keep_body:
        row["body"] = commit.body
    if commit.notes:
        row["notes"] = json.dumps(commit.notes)
    return row


class Commits:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, product: Product) -> list[Commit]:
        return self._select(product, "1")

    def starting_with(self, product: Product, prefix: str) -> list[Commit]:
        """The commits with this abbreviated id, and their cherry-picks."""
        return self._families(product, "sha >= :prefix AND sha < :prefix || 'g'", prefix=prefix)

    def naming(self, product: Product, name: str) -> list[Commit]:
        """The commits without an entry whose subject has a name, and their cherry-picks."""
        named = """sha IN (
            SELECT sha FROM commit_subjects
            WHERE commit_subjects MATCH :phrase AND product = :product
        )"""
        return self._families(product, named, phrase=fts_string(name))

    def citing(self, product: Product, ticket: str) -> list[Commit]:
        """The commits that cite this number in any of the trackers, and their cherry-picks."""
        spellings = [ticket, *(f"{tracker}:{ticket}" for tracker in product.private_trackers)]
        cited = """sha IN (
            SELECT sha FROM tickets
            WHERE product = :product AND ticket IN (SELECT value FROM json_each(:tickets))
        )"""
        return self._families(product, cited, tickets=json.dumps(spellings))

    def subjects_with(self, product: Product, keywords: Sequence[str]) -> dict[str, str]:
        """By commit id, of the commits that have no entry in the notes."""
        with self._database.reading() as db:
            return commit_subjects.subjects_with(db, product.name, keywords)

    def _families(self, product: Product, where: str, **values: str) -> list[Commit]:
        families = f"SELECT family FROM commits WHERE product = :product AND {where}"
        return self._select(product, f"family IN ({families})", **values)

    def _select(self, product: Product, where: str, **values: str) -> list[Commit]:
        parse_ancestry = cache(lambda text: Ancestry.parse(text, product))
        with self._database.reading() as db:
            rows = db.query(
                f"SELECT * FROM commits WHERE product = :product AND {where}",
                {"product": product.name, **values},
            )
            commits = [_commit(row, parse_ancestry(row["ancestry"])) for row in rows]
        return sorted(commits, key=lambda commit: commit.date)


def _commit(row: Row, ancestry: Ancestry) -> Commit:
    return Commit(
        sha=row["sha"],
        date=datetime.date.fromisoformat(row["date"]),
        subject=row["subject"],
        body=row["body"],
        family=row["family"],
        ancestry=ancestry,
        reverts=row["reverts"],
        notes=tuple(json.loads(row["notes"] or "[]")),
        has_code=bool(row["has_code"]),
        describes=tuple((row["describes"] or "").split()),
    )
