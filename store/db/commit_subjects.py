"""The subjects of the commits that have no entry in the notes, by their words."""

from collections.abc import Sequence
from itertools import combinations

from sqlite_utils import Database as Tables

from store.db.rows import fts_string

_MAX_SUBJECTS = 40


def index_subjects(db: Tables, product: str) -> None:
    """One row for a commit and its cherry-picks.

    Merges, tests and documentation mend nothing for users.
    """
    db.table("commit_subjects").delete_where("product = ?", [product])
    db.execute(
        """INSERT INTO commit_subjects (subject, product, sha)
        SELECT subject, product, min(sha) FROM commits
        WHERE product = ?
        GROUP BY family
        HAVING count(notes) = 0 AND has_code
            AND subject NOT LIKE 'merge %'
            AND subject NOT LIKE 'test%'
            AND subject NOT LIKE 'docs%'""",
        [product],
    )
    # As one segment, the index is read in half the time.
    db.execute("INSERT INTO commit_subjects (commit_subjects) VALUES ('optimize')")


def subjects_with(db: Tables, product: str, keywords: Sequence[str]) -> dict[str, str]:
    """By commit id: subjects with at least two of the keywords, or with the only one."""
    words = list(map(fts_string, keywords))
    if not words:
        return {}
    pairs = [f"({first} AND {second})" for first, second in combinations(words, 2)]
    rows = db.query(
        """SELECT sha, subject FROM commit_subjects
        WHERE commit_subjects MATCH :match AND product = :product
        ORDER BY rank LIMIT :most""",
        {"match": " OR ".join(pairs or words), "product": product, "most": _MAX_SUBJECTS},
    )
    return {row["sha"]: row["subject"] for row in rows}
