"""The digests that are set up, when each is due, and how it last went."""

from dataclasses import asdict
from datetime import datetime

import msgspec

from store.db.database import Database
from store.db.reported import Reported
from store.model.digests import Digest, DigestRun


class Digests:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Digest]:
        with self._database.reading() as db:
            rows = list(db.table("digests").rows_where(order_by="id"))
        # Not strict, because SQLite keeps a bool as a number.
        return msgspec.convert(rows, list[Digest], strict=False)

    def in_channel(self, channel: str) -> list[Digest]:
        return [digest for digest in self.all() if digest.channel == channel]

    def add(self, digest: Digest) -> int:
        row = asdict(digest) | {"id": None, "ledger": digest.subscription}
        with self._database.writing() as db:
            return int(db.table("digests").insert(row).last_rowid or 0)

    def remove(self, digest_id: int) -> None:
        with self._database.writing() as db:
            db.table("digests").delete_where("id = ?", [digest_id])
            Reported(self._database).prune()

    def update(self, digest_id: int, **changes: str | bool | datetime) -> None:
        """Does nothing if the digest was removed meanwhile."""
        with self._database.writing() as db:
            if db.table("digests").count_where("id = ?", [digest_id]):
                db.table("digests").update(digest_id, changes)

    def record(self, run: DigestRun, at: datetime) -> None:
        changes: dict[str, str | bool | datetime] = {"outcome": run.outcome, "outcome_at": at}
        if run.next_run:
            changes["next_run"] = run.next_run
        if run.introduced:
            changes["introduced"] = True
        if run.warned:
            changes["warned_at"] = at
        self.update(run.digest, **changes)

    def delay(self, channel: str, reason: str) -> None:
        self._update_channel(channel, delayed=reason)

    def pause(self, channel: str, reason: str) -> None:
        self._update_channel(channel, paused=reason, delayed="")

    def resume(self, channel: str) -> None:
        """End a channel's delay or pause."""
        self._update_channel(channel, paused="", delayed="", maker_told=False)

    def _update_channel(self, channel: str, **changes: str | bool) -> None:
        with self._database.writing():
            for digest in self.in_channel(channel):
                self.update(digest.id, **changes)
