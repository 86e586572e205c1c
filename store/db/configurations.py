"""What is kept of each cluster's configuration files, as rows."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import sqlite_utils

from store.model.configuration import ConfigFile, Problem, Setting, UnreadLine, Value

_TABLE = "cluster_configs"


def read_files(db: sqlite_utils.Database) -> dict[str, list[ConfigFile]]:
    """The files of each cluster that has any."""
    files = defaultdict(list)
    for row in db.query(f"SELECT * FROM {_TABLE} ORDER BY file"):
        files[row["cluster"]].append(
            _file(row["file"], row["kind"], row["settings"], row["includes"], row["unread"])
        )
    return files


def write_file(db: sqlite_utils.Database, cluster: str, file: ConfigFile) -> None:
    row = {
        "cluster": cluster,
        "file": file.name,
        "kind": file.kind,
        "settings": [asdict(setting) for setting in file.settings],
        "includes": file.includes,
        "unread": [asdict(line) for line in file.unread],
    }
    db.table(_TABLE).upsert(row, pk=("cluster", "file"))


def delete_files(db: sqlite_utils.Database, cluster: str, names: Iterable[str]) -> None:
    for name in names:
        db.table(_TABLE).delete_where("cluster = ? AND file = ?", [cluster, name])


def delete_files_of_removed_clusters(db: sqlite_utils.Database) -> None:
    db.table(_TABLE).delete_where("cluster NOT IN (SELECT cluster FROM installations)")


@lru_cache(maxsize=512)
def _file(name: str, kind: str, settings: str, includes: str, unread: str) -> ConfigFile:
    """Every question reads every cluster, and their files seldom change."""
    return ConfigFile(
        name=name,
        kind=kind,
        settings=tuple(map(_setting, json.loads(settings))),
        includes=tuple(json.loads(includes)),
        unread=tuple(map(_unread_line, json.loads(unread))),
    )


def _setting(fields: Mapping[str, Any]) -> Setting:
    return Setting(
        key=fields["key"],
        words=tuple(fields["words"]),
        line=fields["line"],
        section=fields["section"],
        value=Value(fields["value"]),
        conditional=fields["conditional"],
    )


def _unread_line(fields: Mapping[str, Any]) -> UnreadLine:
    return UnreadLine(fields["line"], Problem(fields["problem"]), fields["key"])
