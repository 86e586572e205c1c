"""Posts on their way to Slack.

Each recipient has one at most, so nothing is composed twice or overtakes.
"""

import msgspec

from store.db.database import Database
from store.db.digests import Digests
from store.db.reported import Reported
from store.db.watches import Watches
from store.model.digests import Post, Receipt


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Post]:
        with self._database.reading() as db:
            return [msgspec.json.decode(row["post"], type=Post) for row in db.table("outbox").rows]

    def get(self, recipient: str) -> Post | None:
        with self._database.reading() as db:
            rows = list(db.table("outbox").rows_where("recipient = ?", [recipient]))
        if not rows:
            return None
        return msgspec.json.decode(rows[0]["post"], type=Post)

    def put(self, post: Post) -> None:
        row = {"recipient": post.recipient, "post": msgspec.json.encode(post).decode()}
        with self._database.writing() as db:
            db.table("outbox").insert(row, replace=True)

    def discard(self, recipient: str) -> None:
        with self._database.writing() as db:
            db.table("outbox").delete_where("recipient = ?", [recipient])

    def arrived(self, post: Post, rest: Post) -> None:
        """Record that the first of a post's messages has arrived, and keep the rest."""
        with self._database.writing():
            if not post.thread:
                self.redeem(post.recipient, post.receipt)
            if rest.messages:
                self.put(rest)
            else:
                self.discard(post.recipient)

    def redeem(self, recipient: str, receipt: Receipt) -> None:
        digests = Digests(self._database)
        reported = Reported(self._database)
        with self._database.writing():
            for subscription, releases in receipt.releases.items():
                reported.add_releases(subscription, releases)
            for owner, items in receipt.items.items():
                reported.add_items(owner, items)
            for run in receipt.runs:
                digests.record(run, receipt.at)
            for digest_id in receipt.pauses_told:
                digests.update(digest_id, maker_told=True)
            Watches(self._database).add_hits(recipient, receipt.watch_hits)
