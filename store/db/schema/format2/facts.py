"""Tables for what the source says at each release. All of them can be rebuilt by a sync."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.table("fact_readings").create(
        {"product": str, "readers": str, "upstream": str}, pk="product"
    )
    db.table("fact_releases").create(
        {"product": str, "position": int, "version": str, "tag": str, "commit_id": str},
        pk=("product", "position"),
    )
    # A row for each unbroken run of releases that have a fact.
    # `first` and `last` are positions in fact_releases.
    db.table("facts").create(
        {
            "product": str,
            "kind": str,
            "scope": str,
            "name": str,
            "detail": str,
            "first": int,
            "last": int,
            "path": str,
            "line": int,
            "within": str,
        }
    )
    db.execute("CREATE INDEX facts_by_name ON facts (product, name COLLATE NOCASE)")
    db.execute("CREATE INDEX facts_by_kind ON facts (product, kind, first, last)")
    # The distinct messages and error texts, and an index that knows them by number.
    db.table("message_formats").create(
        {"product": str, "number": int, "kind": str, "format": str}, pk=("product", "number")
    )
    db.table("message_indexes").create({"product": str, "pairs": bytes}, pk="product")
