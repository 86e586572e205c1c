"""When the entry with the most words of a question is still not surely the one."""

import pytest

from handlers.text.plain import as_text
from store.search.logs import logged_lines
from store.search.topic import read_topic
from tests.asking import ask, load, news, state

OLD = "Fix sreport leaving the wattage column blank for idle nodes."
NEW = "Fix regression that left wattage blank in sreport."
IN_NEXT_SERIES = (
    "Remove a race between the janitor thread and tenant adoption, which caused a segfault in "
    "the warden when a tenant was adopted at shutdown."
)
IN_SERIES = "Fix a segfault in the warden when a tenant is added at shutdown."
NOTES = {
    "24.11.0": [IN_NEXT_SERIES, "Fix the ordering of sprio's columns."],
    "24.05.4": [NEW, IN_SERIES, "auth/badge - fatal when the badge key file is writable by other."],
    "24.05.3": ["Fix a typo."],
    "20.11.5": [OLD],
}
SYMPTOM = "sreport leaves the wattage column blank for idle nodes"


@pytest.fixture
def notes(store):
    load(store, news(NOTES))
    return store


def test_a_fault_that_began_lately_is_not_put_down_to_an_old_fix(notes):
    assert ask(notes, f"{SYMPTOM}. which release fixes it?").confidence == "sure"
    answer = ask(notes, f"since last week's update {SYMPTOM}. which release fixes it?")
    assert answer.confidence == "possible"
    assert "20.11.5" not in answer.headline or "Nothing matches" in answer.headline
    assert "this began lately" in as_text(answer)
    assert OLD in as_text(answer)


@pytest.mark.parametrize(
    ("text", "is_recent"),
    [
        ("it started a few days ago", True),
        ("we just upgraded and squeue hangs", True),
        ("was the hang fixed recently?", False),
        ("it has hung since 2019. is there a recent fix?", False),
    ],
)
def test_a_recent_fault_is_told_from_a_recent_fix(text, is_recent):
    assert read_topic(text).is_recent is is_recent


def test_a_fix_in_the_own_series_is_not_hidden_by_one_in_the_next(notes):
    symptom = "the warden segfaults at shutdown while the janitor adopts a tenant"
    answer = ask(notes, f"on 24.05.3 {symptom}. which release has the fix?")
    assert answer.confidence == "possible"
    assert answer.headline.startswith("Slurm 24.05.3 may lack 2 fixes like this")
    assert "24.05.4" in answer.headline
    assert "24.11.0" in answer.headline


def test_a_log_line_is_not_explained_by_an_entry_that_shares_only_its_setting(notes):
    line = "slurmctld: fatal: auth/badge: cannot stat '/etc/badge.key': No such file or directory"
    assert ask(notes, line).headline.startswith("Nothing matches exactly")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("slurmd: error: it fell over", 1),
        ("Feb  3 21:40:05 head2 slurmctld[517]: fatal: it fell over", 1),
        ("what is this\n[2024-04-09T06:15:11.204] error: one\n[2024-04-09T06:15:12] error: two", 2),
        ("slurmd: error: it fell over -- only with arrays", 0),
        ("slurmd: error: it fell over. Which release fixes it?", 0),
        ("slurmd: error: it fell over only when I restart it", 0),
        ("array jobs die with error: it fell over", 0),
    ],
)
def test_a_bare_log_is_told_from_a_report(text, lines):
    assert logged_lines(text) == lines


def test_a_fix_known_only_by_its_release_gets_that_releases_fixes(notes):
    answer = ask(notes, "does 24.05.3 have the fix from 24.05.4")
    assert answer.headline.startswith("Slurm 24.05.4 lists ")
    assert state(answer) == "lacks"
    opened = ask(notes, "the first one", subject=answer.subject)
    assert opened.headline == "Slurm 24.05.3 lacks this fix; it is in 24.05.4"


def test_a_fault_on_a_cluster_is_looked_for_in_all_that_it_runs(notes):
    changelog = (
        "# Changelog\n\n## v1.3.1 - [2024-04-24]\n\n"
        "- Fix a crash when building an image from a definition file with a dangling symlink.\n\n"
        "## v1.3.0 - [2024-03-12]\n\n- Add a banner.\n"
    )
    load(notes, changelog, "CHANGELOG.md", "apptainer")
    ask(notes, "cluster set prod slurm 24.05.3")
    ask(notes, "cluster set prod apptainer 1.3.0")
    answer = ask(notes, "on prod, building an image crashes if there is a dangling symlink")
    assert [(found.product, found.state) for found in answer.findings] == [("apptainer", "lacks")]
    answer = ask(notes, "on prod with apptainer, sreport leaves wattage blank")
    assert [(found.product, found.state) for found in answer.findings] == [("slurm", "lacks")]


def test_the_fix_for_a_crash_does_not_reassure_about_a_hang(store):
    fix = "Fix case where submitting a braided job would cause the warden to crash."
    load(store, news({"24.05.4": [fix, "Fix a typo."], "24.05.3": ["Add a banner."]}))
    crash = "on 24.05.4 the warden crashes when a braided job is submitted"
    assert state(ask(store, crash)) == "has"
    hang = "on 24.05.4 the warden does not crash but hangs when a braided job is submitted"
    assert state(ask(store, hang)) == "unknown"


def test_a_bare_symptom_that_many_fixes_share_is_not_surely_one_of_them(store):
    def leak(cause):
        return f"slurmctld - Fix memory leak when {cause}."

    older = map(leak, ["a reservation ends", "a license is returned", "a node is added"])
    releases = {"24.05.4": [leak("a badge is set")], "24.05.3": ["Fix a typo."], "24.05.2": older}
    load(store, news(releases))
    answer = ask(store, "slurmctld leaks memory on 24.05.3")
    assert (answer.confidence, state(answer)) == ("possible", "lacks")


def test_another_loaded_product_is_still_a_word_of_the_question(store):
    meant = "Stop the warden from flooding the munge log."
    entries = [meant, "Stop the warden from flooding the log with node limits."]
    load(store, news(NOTES | {"24.05.4": entries}))
    load(store, "munge-0.5.13 (2017-09-26)\n\n- Fixed a typo.\n", "munge-NEWS", "munge")
    answer = ask(store, "is the warden flooding the munge log fixed in 24.05.3")
    assert answer.matches[0].text == meant
    assert answer.confidence == "sure"


def test_a_feature_that_a_release_has_comes_with_the_fixes_to_it_that_it_lacks(store):
    mend = "Fix sbcast support for the private scratch of a job that has been requeued twice."
    feature = "Add support for sbcast into the private scratch of a job."
    load(store, news(NOTES | {"24.05.4": [mend], "24.05.3": [feature]}))
    answer = ask(store, "does 24.05.3 support sbcast into the private scratch of a job")
    assert (answer.matches[0].text, state(answer)) == (feature, "has")
    assert f"Lacks until 24.05.4: {mend}" in as_text(answer)
