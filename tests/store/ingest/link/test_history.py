"""Syncing a small repository that has the traps of Slurm's real one."""

from datetime import UTC, datetime, timedelta

import pytest

from store.ingest import loading
from store.model.outcome import Result
from store.rules.presence import Basis
from store.store import Store
from tests.asking import ask, change_saying, load, news, release, said
from tests.repos import Repo

MERGED = "Fix monthly cron entries skipping a month."
LATE = "Fix a crash when accounting is filtered by quality of service."
PICKED = "Fix a deadlock when the controller reloads its reservations."
UNDONE = "Kill the whole process group when a script ends."
REVERT = "Revert killing the process group of a script."
NEXT_ONLY = "Remove the old selection plugin."


class Upstream(Repo):
    """Each branch keeps its own NEWS."""

    def note(self, version, entry, message="Change the code", date=None):
        path = self.path / "NEWS"
        text, heading = path.read_text() if path.exists() else "", news({version: []})
        text = text if heading in text else f"{heading}\n{text}"
        files = {
            "NEWS": text.replace(heading, f"{heading} -- {entry}\n"),
            f"src/{len(entry)}.c": entry,
        }
        return self.commit(files, message, date)

    def release(self, version, date):
        self.commit({"META": version}, f"Update META for {version}", date)
        self.tag(f"slurm-{version.replace('.', '-')}-1", date=date)


@pytest.fixture(scope="module")
def upstream(tmp_path_factory):
    repo = Upstream(tmp_path_factory.mktemp("upstream") / "slurm")
    repo.note("30.05.0", "Add a first feature.", date="2030-05-01")
    repo.release("30.05.0", "2030-05-02")
    repo.branch("slurm-30.05")
    repo.switch("master")
    repo.note("30.11.0", NEXT_ONLY, date="2030-05-10")

    repo.switch("slurm-30.05")
    kept = repo.note("30.05.1", UNDONE, date="2030-06-01")
    repo.git("merge", "--no-ff", "--no-commit", "--strategy=ours", "master")
    mistake = repo.commit(message="Merge branch 'master'")
    repo.commit(
        message=(
            f"Revert the merge\n\nThis reverts commit {mistake}, reversing\nchanges made to {kept}."
        )
    )
    repo.release("30.05.1", "2030-06-02")
    repo.note("30.05.1", LATE, date="2030-06-03")
    repo.note("30.05.2", REVERT, f"Revert the kill\n\nThis reverts commit {kept}.", "2030-10-01")
    repo.merged = repo.note("30.05.2", MERGED, "Keep the month\n\nBug 18075.", "2030-10-02")
    repo.unlisted = repo.commit({"doc": "text"}, "Reword the manual\n\nTicket: 20001", "2030-10-03")

    repo.switch("master")
    repo.merge("slurm-30.05", {"NEWS": news({"30.11.0": [NEXT_ONLY]})}, "2030-10-04")
    repo.release("30.11.0", "2030-11-01")
    trailer = (
        "Take the locks in order\n\nChangelog: Fix a deadlock when the controller\n"
        " reloads its reservations.\n"
    )
    original = repo.commit({"src/locks.c": "1"}, trailer, "2030-11-20")
    repo.commit(
        {"CHANGELOG/slurm-30.11.md": f"## Changes in 30.11.1\n\n* {PICKED}\n"},
        "Write the changelog",
    )
    repo.release("30.11.1", "2030-12-01")

    repo.switch("slurm-30.05")
    repo.commit({"src/locks.c": "1"}, f"{trailer}Cherry-picked: {original[:10]}", "2030-11-21")
    repo.release("30.05.2", "2030-12-01")
    repo.note("30.05.3", "Fix something that never came out.", date="2030-12-05")
    repo.switch("master")
    return repo


@pytest.fixture(scope="module")
def synced(upstream, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("synced") / "relbot.db")
    assert loading.sync(store, "slurm", str(upstream.path)).result is Result.READ
    return store


@pytest.mark.parametrize(
    ("entry", "version", "has"),
    [
        pytest.param(MERGED, "30.11.0", True, id="merged forward before it was released"),
        pytest.param(LATE, "30.05.1", False, id="its code missed the tag that lists it"),
        pytest.param(LATE, "30.05.2", True, id="and came out with the next"),
        pytest.param(PICKED, "30.05.2", True, id="a cherry-pick with no entry of its own"),
        pytest.param(PICKED, "30.11.0", False, id="a higher number without it"),
        pytest.param(
            NEXT_ONLY, "30.05.2", False, id="an ancestor only through a merge that was reverted"
        ),
        pytest.param(NEXT_ONLY, "30.11.0", True, id="which its own series still has"),
    ],
)
def test_git_history_decides(synced, entry, version, has):
    notes = synced.library().products["slurm"]
    presence = notes.judge.presence(change_saying(notes, entry), release(notes, version))
    assert (presence.has, presence.basis) == (has, Basis.GIT)


def test_a_reverted_change_is_gone_from_later_releases(synced):
    notes = synced.library().products["slurm"]
    change = change_saying(notes, UNDONE)
    assert [
        notes.judge.presence(change, release(notes, v)).has for v in ("30.05.1", "30.05.2")
    ] == [True, False]
    assert notes.change(change.reverted_by).text == REVERT
    assert "but reverted in 30.05.2" in ask(synced, f"commit {change.commits[0][:9]}").headline


def test_tags_give_dates_and_say_what_was_released(synced):
    notes = synced.library().products["slurm"]
    assert release(notes, "30.05.2").date.isoformat() == "2030-12-01"
    assert not release(notes, "30.05.3").released


def test_a_ticket_leads_to_every_branchs_first_release(synced, upstream):
    assert said(synced, "which release has ticket 18075").splitlines()[:3] == [
        "Fixed in Slurm 30.05.2",
        f"> {MERGED}",
        (
            "30.05.2 (2030-12-01) · also in 30.11.0 · ticket 18075 · commit "
            f"{upstream.merged[:10]} · source"
        ),
    ]


def test_a_commit_with_no_entry_is_still_placed(synced, upstream):
    assert ask(synced, f"is commit {upstream.unlisted[:8]} in 30.05.1").findings[0].state == "lacks"
    assert (
        ask(synced, "ticket 20001").headline
        == "Changed in Slurm 30.05.2, by a commit that has no entry in the notes"
    )


def test_a_sync_with_nothing_new_reads_nothing(synced):
    generations = synced.library().generations
    assert loading.sync(synced, "slurm").result is Result.UNCHANGED
    assert synced.library().generations == generations


def test_a_failed_sync_leaves_the_last_good_notes_and_shows_in_status(store, upstream, tmp_path):
    mirror = upstream.clone(tmp_path / "mirror", "--mirror")
    loading.sync(store, "slurm", str(mirror))
    entries = len(store.library().products["slurm"].entries)
    mirror.rename(tmp_path / "moved")
    assert loading.sync(store, "slurm").result is Result.FAILED
    assert len(store.library().products["slurm"].entries) == entries
    assert "1 source is failing" in ask(store, "status").headline


def test_history_still_decides_after_a_file_is_ingested_beside_it(store, upstream):
    loading.sync(store, "slurm", str(upstream.path))
    load(store, news({"2.4.1": ["Fix lost state."]}))
    notes = store.library().products["slurm"]
    assert (
        notes.judge.presence(change_saying(notes, MERGED), release(notes, "30.11.0")).basis
        is Basis.GIT
    )


def test_old_data_is_called_stale(synced):
    later = datetime.now(UTC) + timedelta(days=3)
    assert "stale" in said(synced, "latest slurm", now=later)
    assert "stale" not in said(synced, "latest slurm", now=datetime.now(UTC))


def test_a_release_with_no_tag_yet_starts_from_the_last_tag_of_its_series(store, upstream):
    loading.sync(store, "slurm", str(upstream.path))
    load(store, news({"30.11.2": ["Fix lost state."]}))
    notes = store.library().products["slurm"]
    newest = release(notes, "30.11.2")
    assert [
        notes.judge.presence(change_saying(notes, each), newest).has for each in (MERGED, UNDONE)
    ] == [True, False]
    assert "is in 30.11.1, which 30.11.2 descends from" in said(
        store, f"does 30.11.2 have the fix for {MERGED}"
    )


@pytest.fixture
def two_releases(tmp_path):
    repo = Upstream(tmp_path / "slurm")
    repo.note("30.05.0", "Add a first feature.", date="2030-05-01")
    repo.release("30.05.0", "2030-05-02")
    repo.killing = repo.note("30.05.1", UNDONE, date="2030-06-01")
    repo.release("30.05.1", "2030-06-02")
    return repo


def test_a_revert_that_the_notes_do_not_announce_leaves_it_unknown(store, two_releases):
    message = f"Revert the kill\n\nThis reverts commit {two_releases.killing}."
    two_releases.commit({"src/scripts.c": "2"}, message, "2030-07-01")
    two_releases.note("30.05.2", MERGED)
    two_releases.release("30.05.2", "2030-07-02")
    loading.sync(store, "slurm", str(two_releases.path))

    notes = store.library().products["slurm"]
    presence = notes.judge.presence(change_saying(notes, UNDONE), release(notes, "30.05.2"))
    assert (presence.has, presence.basis) == (None, Basis.REVERTED)
    assert "with no entry in the notes" in said(store, f'does 30.05.2 have "{UNDONE}"')


def test_a_regression_that_blames_a_commit_came_in_with_that_commits_release(store, two_releases):
    fix = f"Fix scripts that hang, a regression from {two_releases.killing[:12]}."
    two_releases.note("30.05.2", fix, date="2030-07-01")
    two_releases.release("30.05.2", "2030-07-02")
    loading.sync(store, "slurm", str(two_releases.path))

    change = change_saying(store.library().products["slurm"], "scripts that hang")
    assert [version.label for version in change.introduced] == ["30.05.1"]
