"""Tables for notes."""

from sqlite_utils import Database


def create(db: Database) -> None:
    pass
