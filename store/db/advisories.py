"""The advisories that were read from files and feeds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sqlite_utils import Database as Tables

from store.db.database import Database
from store.db.rows import Row, optional_time
from store.model.advisories import Advisory, FeedState

EVERYTHING = "advisories"  # what to `forget` for all of them
EVERY_PRODUCT = ""  # a mirrored folder is read once for all of them


class AdvisoryCopy(NamedTuple):
    advisory: Advisory
    origin: str
    name: str = ""  # of the file; empty for a feed


class Advisories:
    def __init__(self, database: Database) -> None:
        self._database = database

    def generation(self) -> int:
        with self._database.reading() as db:
            return int(db.execute("SELECT generation FROM advisory_generation").fetchone()[0])

    def by_product(self) -> dict[str, list[Advisory]]:
        """Every copy, the most recently loaded last."""
        copies = defaultdict(list)
        with self._database.reading() as db:
            query = "SELECT product, record, first_loaded FROM advisories ORDER BY loaded_at, id"
            for row in db.query(query):
                advisory = Advisory.from_json(row["record"])
                first_loaded = datetime.fromisoformat(row["first_loaded"])
                copies[row["product"]].append(replace(advisory, first_loaded=first_loaded))
        return dict(copies)

    def add(self, copies: Iterable[AdvisoryCopy], now: datetime) -> int:
        """Keep these in place of earlier ones from the same origins.

        Returns how many were new or revised.
        """
        changed = 0
        with self._database.writing() as db:
            rows = db.query("SELECT product, origin, id, record, first_loaded FROM advisories")
            stored = {(row["product"], row["origin"], row["id"]): row for row in rows}
            for advisory, origin, name in copies:
                record = advisory.as_json()
                earlier = stored.get((advisory.product, origin, advisory.id), {})
                changed += earlier.get("record") != record
                row = {
                    "product": advisory.product,
                    "origin": origin,
                    "id": advisory.id,
                    "name": name,
                    "record": record,
                    "first_loaded": earlier.get("first_loaded", now.isoformat()),
                    "loaded_at": now.isoformat(),
                }
                db.table("advisories").insert(row, replace=True)
            if changed:
                _announce_change(db)
        return changed

    def files(self) -> dict[str, str]:
        """The name of each file that an advisory came from, by its origin."""
        with self._database.reading() as db:
            rows = db.query("SELECT DISTINCT origin, name FROM advisories WHERE name != ''")
            return {row["origin"]: row["name"] for row in rows}

    def drop_files(self, origins: Collection[str]) -> int:
        with self._database.writing() as db:
            return sum(_delete(db, "origin = ?", [origin]) for origin in origins)

    def drop_product(self, product: str) -> int:
        with self._database.writing() as db:
            db.table("advisory_feeds").delete_where("product IN (?, ?)", [product, EVERY_PRODUCT])
            return _delete(db, "product = ?", [product])

    def drop_all(self) -> int:
        with self._database.writing() as db:
            db.table("advisory_feeds").delete_where()
            return _delete(db, "1", [])

    def last_ingested(self, product: str) -> datetime | None:
        with self._database.reading() as db:
            query = "SELECT max(loaded_at) FROM advisories WHERE product = ? AND name != ''"
            return optional_time(db.execute(query, [product]).fetchone()[0])

    def feed_states(self, product: str) -> dict[str, FeedState]:
        with self._database.reading() as db:
            rows = db.table("advisory_feeds").rows_where(
                "product IN (?, ?)", [product, EVERY_PRODUCT]
            )
            return {row["feed"]: _feed_state(row) for row in rows}

    def latest_try(self, feed: str) -> FeedState | None:
        """For whichever product it was."""
        with self._database.reading() as db:
            rows = db.table("advisory_feeds").rows_where(
                "feed = ? AND tried_at NOT NULL", [feed], "tried_at DESC"
            )
            for row in rows:
                return _feed_state(row)
        return None

    def set_feed_state(self, product: str, state: FeedState) -> None:
        row = {
            "product": product,
            "feed": state.feed,
            "synced_at": state.synced_at and state.synced_at.isoformat(),
            "tried_at": state.tried_at and state.tried_at.isoformat(),
            "error": state.error,
            "fingerprint": state.fingerprint,
        }
        with self._database.writing() as db:
            db.table("advisory_feeds").insert(row, replace=True)

    def recent_requests(self, feed: str) -> list[float]:
        with self._database.reading() as db:
            rows = db.table("advisory_requests").rows_where("feed = ?", [feed], order_by="at")
            return [row["at"] for row in rows]

    def set_recent_requests(self, feed: str, times: Sequence[float]) -> None:
        with self._database.writing() as db:
            db.table("advisory_requests").delete_where("feed = ?", [feed])
            db.table("advisory_requests").insert_all({"feed": feed, "at": at} for at in times)


def _delete(db: Tables, where: str, values: Sequence[str]) -> int:
    deleted = db.execute(f"DELETE FROM advisories WHERE {where}", values).rowcount
    if deleted:
        _announce_change(db)
    return deleted


def _announce_change(db: Tables) -> None:
    db.execute("UPDATE advisory_generation SET generation = generation + 1")


def _feed_state(row: Row) -> FeedState:
    return FeedState(
        feed=row["feed"],
        synced_at=optional_time(row["synced_at"]),
        tried_at=optional_time(row["tried_at"]),
        error=row["error"],
        fingerprint=row["fingerprint"],
    )
