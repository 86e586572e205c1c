"""What the site runs, and which channels may be told."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from datetime import datetime
from typing import Any

from sqlite_utils import Database as Tables

from store.db import configurations
from store.db.database import Database
from store.model.clusters import Cluster, Installation, LogLine
from store.model.configuration import ConfigFile

_KEY = ("cluster", "product", "version", "build", "part", "listing")
_HAS_KEY = " AND ".join(f"{column} = :{column}" for column in _KEY)


class Site:
    def __init__(self, database: Database) -> None:
        self._database = database

    def clusters(self) -> tuple[Cluster, ...]:
        with self._database.reading() as db:
            query = "SELECT * FROM installations ORDER BY cluster, product, part, rowid"
            rows = list(db.query(query))
            if not rows:
                return ()
            configs = configurations.read_files(db)
        by_cluster: dict[str, list[Installation]] = defaultdict(list)
        for row in rows:
            by_cluster[row["cluster"]].append(_installation(row))
        return tuple(
            Cluster(name, tuple(found), tuple(configs.get(name, ())))
            for name, found in by_cluster.items()
        )

    def replace_installations(
        self, old: Sequence[Installation], new: Sequence[Installation], who: str, at: datetime
    ) -> None:
        """What is in both stays as it is, so that a daily listing logs only what changed."""
        unchanged = set(map(_identity, old)) & set(map(_identity, new))
        removed = [installation for installation in old if _identity(installation) not in unchanged]
        added = [installation for installation in new if _identity(installation) not in unchanged]
        replaced_products = {installation.product for installation in added}
        with self._database.writing() as db:
            table = db.table("installations")
            for installation in removed:
                table.delete_where(_HAS_KEY, _row(installation))
                if installation.product not in replaced_products:
                    action = f"remove {installation.product} {installation.label}"
                    _log(db, installation.cluster, action, who, at)
            for installation in added:
                table.insert(_row(installation), replace=True)
                action = f"set {installation.product} {installation.label}"
                if installation.platform:
                    action += f" {installation.platform}"
                _log(db, installation.cluster, action, who, at)

    def configure(
        self,
        cluster: str,
        files: Iterable[ConfigFile],
        who: str,
        at: datetime,
        forget: Iterable[str] = (),
    ) -> None:
        """Keep these files' settings, in place of those of the same names and of `forget`."""
        with self._database.writing() as db:
            configurations.delete_files(db, cluster, forget)
            for file in files:
                configurations.write_file(db, cluster, file)
                _log(db, cluster, f"config {file.name}", who, at)

    def remove(self, cluster: str, product: str | None, who: str, at: datetime) -> None:
        """Remove one product from a cluster, or all. Its configuration goes with the last."""
        with self._database.writing() as db:
            db.table("installations").delete_where(
                "cluster = ? AND product = coalesce(?, product)", [cluster, product]
            )
            configurations.delete_files_of_removed_clusters(db)
            _log(db, cluster, f"remove {product or ''}".strip(), who, at)

    def log(self, cluster: str) -> list[LogLine]:
        """Who changed what, newest first."""
        with self._database.reading() as db:
            rows = db.table("cluster_log").rows_where("cluster = ?", [cluster], order_by="id DESC")
            return [
                LogLine(row["action"], row["who"], datetime.fromisoformat(row["at"]))
                for row in rows
            ]

    def team_channels(self) -> frozenset[str]:
        with self._database.reading() as db:
            return frozenset(
                row["channel"] for row in db.query("SELECT channel FROM team_channels")
            )

    def mark_team(self, channel: str, who: str, at: datetime) -> None:
        with self._database.writing() as db:
            row = {"channel": channel, "marked_by": who, "marked_at": at.isoformat()}
            db.table("team_channels").upsert(row, pk="channel")

    def unmark_team(self, channel: str) -> None:
        with self._database.writing() as db:
            db.table("team_channels").delete_where("channel = ?", [channel])


def _installation(row: Mapping[str, Any]) -> Installation:
    values = {field.name: row[field.name] for field in fields(Installation)}
    values["changed_at"] = datetime.fromisoformat(row["changed_at"])
    return Installation(**values)


def _row(installation: Installation) -> dict[str, Any]:
    return asdict(installation) | {"changed_at": installation.changed_at.isoformat()}


def _identity(installation: Installation) -> tuple[object, ...]:
    return tuple(getattr(installation, column) for column in (*_KEY, "platform"))


def _log(db: Tables, cluster: str, action: str, who: str, at: datetime) -> None:
    db.table("cluster_log").insert(
        {"cluster": cluster, "action": action, "who": who, "at": at.isoformat()}
    )
