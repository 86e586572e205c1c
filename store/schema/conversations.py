"""Tables for conversations."""

from sqlite_utils import Database


def create(db: Database) -> None:
    pass
