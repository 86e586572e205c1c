"""What a format-1 database held wrongly is mended before the first answer."""

import gzip
import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from store.opening import open_store

FORMAT_1 = Path(__file__).parent / "db/databases/format-1.db.gz"
DEBIAN = """munge (0.5.15-2+deb12u1) bookworm-security; urgency=high

  * Fix a buffer overflow when unpacking (CVE-2030-1234).

 -- A Packager <packager@example.org>  Mon, 04 Feb 2030 10:00:00 +0000
"""
COMMENTED = """# Change history
# 1.2 2030-02-01
# - Fixed the storage port
# 1.1 2030-01-01
# - Added accounting
#StoragePass=hunter2
"""
RECEIPT = {
    **dict.fromkeys(("at", "outcome", "next_run", "introduced", "warned")),
    **{name: [] for name in ("marks", "digests", "pauses_told", "watch_hits")},
}


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    return path


def execute(path, sql, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("PRAGMA secure_delete = OFF")
        connection.execute(sql, values)


def add_document(path, product, origin, text, day=1, url=None):
    row = (product, origin, "CHANGELOG.md", url, "", 0, "", f"2026-01-0{day}T00:00:00+00:00")
    execute(
        path,
        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *row,
        zlib.compress(text.encode(), 0),
    )


def changelog(version):
    return (
        f"# Changelog\n\n## {version} - 2030-02-01\n\n- Fix CVE-2030-1234.\n\n"
        "## 1.0.0 - 2030-01-01\n\n- Add it.\n"
    )


def on_disk(path):
    return b"".join(file.read_bytes() for file in (path, Path(f"{path}-wal")) if file.exists())


def test_logins_and_query_strings_leave_the_file_and_the_mirror_still_works(old):
    mirror, link = (
        "https://me:hunter2@git.example.org/slurm.git",
        "https://example.org/NEWS?jwt=sesame&a=1",
    )
    execute(
        old,
        "REPLACE INTO follows (product, mirror) VALUES ('gone', ?)",
        f"https://me:{'earlier' * 2000}@host/x",
    )
    execute(old, "DELETE FROM follows WHERE product = 'gone'")
    execute(
        old,
        "REPLACE INTO follows (product, mirror, error) VALUES ('slurm', ?, ?)",
        mirror,
        f"No {link}.",
    )
    add_document(old, "portal", link, changelog("1.1.0"), url=link)
    execute(old, "UPDATE sources SET url = ?", link)
    post = {"text": f"<{link.replace('&', '&amp;')}|source>", "receipt": RECEIPT}
    execute(old, "INSERT INTO outbox VALUES ('C0OPS', ?)", json.dumps(post))
    assert b"earlier" * 10 in on_disk(old)

    store = open_store(old, print)
    assert [
        secret for secret in (b"hunter2", b"sesame", b"earlier" * 10) if secret in on_disk(old)
    ] == []
    assert store.follows.all()["slurm"].mirror == "https://git.example.org/slurm.git"
    assert store.follows.mirror_with_login("slurm") == mirror
    assert {entry.source.url for entry in store.library().products["slurm"].entries} == {
        "https://example.org/NEWS"
    }


def test_stored_commits_can_be_searched_without_a_sync(old):
    """The migration shares this step with a sync, so it must go on working on format 1's table."""
    execute(
        old,
        "INSERT INTO commits VALUES ('slurm', 'abc123', '2030-01-01', ?, '', 'abc', '', '', ?, 1)",
        "Fix a bad read in the credential",
        None,
    )
    store = open_store(old, print)
    found = store.commits.subjects_with(store.product("slurm"), ["credential", "read"])
    assert found == {"abc123": "Fix a bad read in the credential"}


def test_a_stored_correction_replaces_the_copy_before_it_once(old):
    add_document(old, "portal", "slack:b/CHANGELOG.md", changelog("1.1.1"), day=1)
    add_document(old, "portal", "slack:a/CHANGELOG.md", changelog("1.2.0"), day=2)
    said = []
    notes = open_store(old, said.append).library().products["portal"]
    open_store(old, said.append)
    assert [release.version.label for release in notes.releases] == ["1.0.0", "1.2.0"]
    assert said == [
        "CHANGELOG.md was a correction. It replaced CHANGELOG.md of 2026-01-01 00:00 UTC."
    ]


def test_a_stored_package_changelog_is_taken_out_of_upstreams_notes(old):
    add_document(old, "munge", "stdin:a", DEBIAN)
    said = []
    assert list(open_store(old, said.append).library().products) == [
        "loadleveler",
        "munge-debian",
        "slurm",
    ]
    assert "ask about munge-debian" in said[0]


def test_a_stored_configuration_is_erased(old):
    add_document(old, "portal", "stdin:a", COMMENTED)
    said = []
    open_store(old, said.append)
    assert b"hunter2" not in on_disk(old)
    assert "configuration file" in said[0]
