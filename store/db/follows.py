"""The products that are followed upstream, and how their last sync went."""

from datetime import date, datetime

from store.db.database import Database
from store.db.mirror_logins import MirrorLogins
from store.db.rows import Row, optional_time
from store.model.credentials import public_address
from store.model.documents import Follow


class Follows:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._logins = MirrorLogins(database.path)

    def all(self) -> dict[str, Follow]:
        with self._database.reading() as db:
            return {row["product"]: _follow(row) for row in db.query("SELECT * FROM follows")}

    def mirror_with_login(self, product: str) -> str | None:
        """The product's mirror as it was given, to connect to. Never show or store it."""
        follow = self.all().get(product)
        if not follow or not follow.mirror:
            return None
        return self._logins.whole_url(product, follow.mirror)

    def add(self, product: str) -> None:
        with self._database.writing() as db:
            db.table("follows").insert({"product": product}, ignore=True)

    def remove(self, product: str) -> None:
        """Stop syncing. The notes that were read stay."""
        with self._database.writing() as db:
            db.table("follows").delete_where("product = ?", [product])
            self._logins.keep(product, None)

    def succeeded(self, product: str, mirror: str | None, at: datetime, **news: str | None) -> None:
        row = {
            "product": product,
            "mirror": mirror and public_address(mirror),
            "synced_at": at.isoformat(),
            "failing_since": None,
            "error": None,
        }
        with self._database.writing() as db:
            db.table("follows").upsert(row | news, pk="product")
            self._logins.keep(product, mirror)

    def failed(self, product: str, error: str, at: datetime) -> None:
        with self._database.writing() as db:
            db.execute(
                "UPDATE follows SET error = ?, failing_since = coalesce(failing_since, ?) "
                "WHERE product = ?",
                [error, at.isoformat(), product],
            )


def _follow(row: Row) -> Follow:
    newest_commit = None
    if row["newest_commit"]:
        newest_commit = date.fromisoformat(row["newest_commit"])
    return Follow(
        product=row["product"],
        mirror=row["mirror"],
        fingerprint=row["fingerprint"] or "",
        newest_commit=newest_commit,
        synced_at=optional_time(row["synced_at"]),
        failing_since=optional_time(row["failing_since"]),
        error=row["error"],
    )
