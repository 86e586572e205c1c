"""From an entry to its code, in a repository whose two series are kept up by cherry-picks."""

import pytest

from store.db.schema.format2.commits import migrate
from store.ingest import loading
from store.model.outcome import Result
from store.rules.presence import Basis
from store.store import Store
from tests.asking import change_saying, load, news, release, said, verdict
from tests.repos import Repo

COUNTED = "Enforce the memory limit when several options are combined."
HALF_PORTED = "Keep the energy readings when a node is restarted."
TICKETED = "Fix jobs that stay pending after their reservation is deleted."
RESPELT = "Fix a leak when an unknown request is received by the controller."
SAME_PATCH = "Fix the wrong exit code of a cancelled step."
SAME_TRAILER = "Mark the oldest version of the interface as deprecated."
SAME_TICKET = "Prevent an abort when a group id is parsed, which affects every endpoint."
OTHER_PLUGIN = "parser/v41 - Prevent memory leaks when freeing parsed lists."
BRANCH_ONLY = "Fix a deadlock when reservations are loaded from the state file."
BY_SUBJECT = "Fix sorting of job arrays in the queue listing."
PUSHED_ALONG = "Prevent forged messages from being accepted. CVE-2030-1001."
PENDING = "Fix a hang when the database is slow to answer."
LISTED = [
    *(COUNTED, HALF_PORTED, TICKETED, RESPELT, SAME_PATCH, SAME_TRAILER),
    *(SAME_TICKET, OTHER_PLUGIN, BRANCH_ONLY, BY_SUBJECT, PUSHED_ALONG),
]


class Upstream(Repo):
    def code(self, name, message, date=None):
        return self.commit({f"src/{name}.c": f"{message}\n"}, message, date)

    def pick(self, name, original):
        return self.code(name, f"Port {name}\n\nCherry-picked: {original[:10]}")

    def release(self, version, date, notes):
        self.commit({"META": version, "NEWS": news(notes)}, f"Update NEWS for {version}", date)
        self.tag(f"slurm-{version.replace('.', '-')}-1", date=date)


@pytest.fixture(scope="module")
def upstream(tmp_path_factory):
    repo = Upstream(tmp_path_factory.mktemp("upstream") / "slurm")
    first = {"30.05.0": ["Add a first feature."]}
    repo.release("30.05.0", "2030-05-01", first)
    repo.branch("slurm-30.05")

    repo.switch("master")
    names = ("limit", "options", "energy", "pending", "leak", "sort", "tidy")
    originals = {name: repo.code(name, f"Work on {name}", "2030-06-01") for name in names}
    repo.commit({"src/exit.c": "mended"}, "Tidy the exit path")
    repo.code("new_api", f"Honour old parsers\n\nChangelog: {SAME_TRAILER}")
    repo.code(
        "new_group",
        f"Parse groups\n\nTicket: 300\nChangelog: {SAME_TICKET.replace('every', 'each')}",
    )
    repo.code("v45", f"Free lists\n\nTicket: 400\nChangelog: {OTHER_PLUGIN.replace('41', '45')}")

    repo.switch("slurm-30.05")
    repo.counted = [
        repo.pick("limit", originals["limit"]),
        repo.pick("options", originals["options"]),
    ]
    repo.write_up = repo.commit(
        message=f"Changelog for the previous two commits\n\nChangelog: {COUNTED}", date="2030-06-05"
    )
    repo.pick("energy", originals["energy"])
    repo.code("restart", "Read the sensors again")
    repo.commit(message=f"Changelog for the last 2 commits\n\nChangelog: {HALF_PORTED}")
    repo.code("pending", f"Wake the jobs\n\nTicket: 200\nCherry-picked: {originals['pending']}")
    repo.commit(message=f"Add changelog\n\nTicket: 200\nChangelog: {TICKETED}")
    misspelt = RESPELT.replace("received", "recieved")
    repo.code(
        "leak", f"Free the message\n\nChangelog: {misspelt}\nCherry-picked: {originals['leak']}"
    )
    repo.commit({"src/exit.c": "mended"}, f"Return the right code\n\nChangelog: {SAME_PATCH}")
    repo.code("api", f"Mark the old parser\n\nChangelog: {SAME_TRAILER}")
    repo.code("group", f"Report a bad group\n\nTicket: 300\nChangelog: {SAME_TICKET}")
    repo.code("v41", f"Free old lists\n\nTicket: 400\nChangelog: {OTHER_PLUGIN}")
    repo.code("locks", f"Take the locks in order\n\nChangelog: {BRANCH_ONLY}")
    repo.code("sort", f"squeue - {BY_SUBJECT}\n\nCherry-picked: {originals['sort']}")
    repo.pick("tidy", originals["tidy"])
    repo.commit(message=f"Add a forgotten entry\n\nChangelog: {PUSHED_ALONG}")
    second = {"30.05.1": LISTED, **first}
    repo.release("30.05.1", "2030-07-01", second)

    repo.switch("master")
    repo.release("30.11.0", "2030-11-01", {"30.11.0": ["Add a second feature."], **second})
    repo.switch("slurm-30.05")
    repo.code("slow", f"Wait for the database\n\nChangelog: {PENDING}", "2030-11-20")
    repo.release("30.05.2", "2030-12-01", {"30.05.2": [PENDING], **second})
    repo.switch("master")
    return repo


@pytest.fixture(scope="module")
def synced(upstream, tmp_path_factory):
    """Through a URL, so that the clone has no blobs but those of the notes."""
    store = Store(tmp_path_factory.mktemp("synced") / "relbot.db")
    assert loading.sync(store, "slurm", upstream.url).result is Result.READ
    return store


@pytest.fixture(scope="module")
def notes(synced):
    return synced.library().products["slurm"]


@pytest.mark.parametrize(
    "entry",
    [
        pytest.param(COUNTED, id="an empty write-up that counts its commits"),
        pytest.param(TICKETED, id="an empty write-up with the ticket of the commit before it"),
        pytest.param(RESPELT, id="a release commit that respells a trailer"),
        pytest.param(BY_SUBJECT, id="a release commit that repeats a subject"),
        pytest.param(SAME_PATCH, id="the same patch under another subject"),
        pytest.param(SAME_TRAILER, id="other code under the same trailer"),
        pytest.param(SAME_TICKET, id="a like trailer for the same ticket"),
    ],
)
def test_the_code_is_found_on_the_newer_series(notes, entry):
    assert verdict(notes, entry, "30.11.0") == (True, Basis.GIT)
    assert verdict(notes, entry, "30.05.0") == (False, Basis.GIT)


@pytest.mark.parametrize(
    "entry",
    [
        pytest.param(BRANCH_ONLY, id="never ported"),
        pytest.param(HALF_PORTED, id="one of its two commits was ported"),
        pytest.param(OTHER_PLUGIN, id="the same ticket for another version of the plugin"),
        pytest.param(PUSHED_ALONG, id="a write-up that only happens to follow a ported commit"),
    ],
)
def test_a_commit_that_the_newer_series_could_have_taken_is_not_found_there(notes, entry):
    assert verdict(notes, entry, "30.11.0") == (None, Basis.NOT_FOUND)


def test_only_what_the_target_had_no_chance_to_take_is_lost(notes):
    move = notes.move(release(notes, "30.05.2"), release(notes, "30.11.0"))
    assert [change.text for change in move.lost] == [PENDING]
    assert {change.text for change in move.not_found} == {
        BRANCH_ONLY,
        HALF_PORTED,
        OTHER_PLUGIN,
        PUSHED_ALONG,
    }
    assert move.maybe_lost == []


def test_the_answer_says_that_it_was_not_found(synced):
    assert "was not found in the 30.11 series" in said(synced, f'does 30.11.0 have "{BRANCH_ONLY}"')


def test_a_list_of_losses_keeps_apart_what_was_only_not_found(synced):
    lost, not_found = said(synced, "what do we lose going from 30.05.2 to 30.11.0").split(
        "Not found in 30.11 (4)"
    )
    assert PENDING in lost
    assert BRANCH_ONLY in not_found


def test_a_change_cites_its_code_and_not_its_write_up(notes, upstream):
    commits = change_saying(notes, COUNTED).commits
    assert set(upstream.counted) <= set(commits)
    assert upstream.write_up not in commits
    assert change_saying(notes, PUSHED_ALONG).commits == ()


def test_an_entry_that_a_merges_revert_puts_back_keeps_its_own_commit(store, tmp_path):
    feature = "Add a manager for steps, which takes load off the controller."
    repo = Upstream(tmp_path / "slurm")
    original = repo.commit(
        {"NEWS": news({"30.05.0": [feature]}), "src/steps.c": "1"}, "Manage steps", "2030-01-01"
    )
    repo.tag("slurm-30-05-0-1", date="2030-05-01")
    mistake = repo.commit(
        {"NEWS": news({"30.11.0": ["Add something else."]})}, "Merge by mistake", "2030-05-02"
    )
    message = (
        f"Revert the merge\n\nThis reverts commit {mistake}, reversing\nchanges made to {original}."
    )
    repo.commit({"NEWS": news({"30.05.0": [feature]}), "src/other.c": "1"}, message)
    repo.tag("slurm-30-05-1-1", date="2030-06-01")
    loading.sync(store, "slurm", str(repo.path))
    notes = store.library().products["slurm"]
    assert change_saying(notes, feature).commits == (original,)
    assert verdict(notes, feature, "30.05.0")[0]


def test_when_git_and_the_notes_disagree_the_link_is_dropped(store, tmp_path):
    words = "Fix the build on BSD."
    repo = Upstream(tmp_path / "slurm")
    filler = [f"Tidy part {number}." for number in range(9)]
    repo.release("30.05.0", "2030-05-01", {"30.05.0": [words, *filler]})
    repo.code("bsd", f"Mend a header\n\nChangelog: {words}", "2033-04-01")
    repo.release("33.05.0", "2033-05-01", {"33.05.0": ["Add a flag."], "30.05.0": [words, *filler]})
    loading.sync(store, "slurm", str(repo.path))
    notes = store.library().products["slurm"]
    assert verdict(notes, words, "30.05.0") == (True, Basis.LISTED)
    assert change_saying(notes, words).commits == ()


def test_a_commit_that_was_found_by_its_subject_keeps_its_ticket_after_an_ingest(store, tmp_path):
    repo = Upstream(tmp_path / "slurm")
    repo.code("sort", f"{BY_SUBJECT}\n\nTicket: 4711", "2030-04-01")
    filler = [f"Tidy part {number}." for number in range(9)]
    repo.release("30.05.0", "2030-05-01", {"30.05.0": [BY_SUBJECT, *filler]})
    loading.sync(store, "slurm", str(repo.path))
    load(store, news({"2.4.1": ["Fix lost state."]}))
    assert change_saying(store.library().products["slurm"], BY_SUBJECT).tickets == ("4711",)


def test_commits_stored_before_write_ups_were_followed_serve_until_the_next_sync(store, upstream):
    loading.sync(store, "slurm", str(upstream.path))
    with store.database.writing() as db:
        db.execute("UPDATE commits SET describes = NULL, has_code = 1")
        db.table("commits").transform(drop=["describes"])
        migrate(db)
    load(store, news({"2.4.1": ["Fix lost state."]}))
    notes = store.library().products["slurm"]
    assert verdict(notes, RESPELT, "30.11.0") == (True, Basis.GIT)
    assert verdict(notes, COUNTED, "30.11.0") == (None, Basis.NOT_FOUND)

    assert loading.sync(store, "slurm").result is Result.READ
    assert verdict(store.library().products["slurm"], COUNTED, "30.11.0") == (True, Basis.GIT)
