"""Filters, mixed versions, clusters and other kinds of question, from chat to answer."""

import pytest

from handlers.text.plain import as_text
from store.model.documents import Upload
from tests.asking import ask, load, news, said, state

RELEASES = {
    "23.02.7": [
        "sacct - Close a hole that showed other users' jobs. CVE-2023-1001.",
        "sacct - Fix the width of a column.",
        "slurmdbd - Fix a slow rollup.",
        "Added a flag to srun.",
        "Close a hole in sbcast. CVE-2023-1002.",
    ],
    "23.02.6": ["mpi/pmix - Fix a hang at exit.", "Fix power saving skipping a node."],
    "23.02.5": ["Fix a typo."],
}


@pytest.fixture
def site(store):
    load(store, news(RELEASES))
    ask(store, "cluster set gpu slurm 23.02.5")
    return store


@pytest.mark.parametrize(
    ("question", "shown", "left_out"),
    [
        ("what is in 23.02.7 except sacct", "slow rollup", "width of a column"),
        ("non-security fixes in 23.02.7", "slow rollup", "CVE-2023-1002"),
        ("security fixes for sacct", "CVE-2023-1001", "CVE-2023-1002"),
        ("new features in 23.02.7", "flag to srun", "slow rollup"),
        ("dbd fixes in 23.02.7", "slow rollup", "width of a column"),
        ("fixes in December 2023", "slow rollup", "hang at exit"),
        ("any pmix fixes we are missing on gpu", "hang at exit", "slow rollup"),
        ("what would patching gpu fix", "slow rollup", "a typo"),
    ],
)
def test_a_filter_keeps_what_is_asked_for_and_nothing_else(site, question, shown, left_out):
    text = said(site, question)
    assert shown in text
    assert left_out not in text


@pytest.mark.parametrize(
    ("question", "expected", "fact"),
    [
        ("can slurmd 22.05 talk to slurmctld 24.05", "refused", "slurmd 22.05 is too old"),
        ("can slurmd 23.02.8 talk to slurmctld 24.11.6", "allowed", "can run together"),
        (
            "slurmd 24.05.2 with slurmctld 23.11.6, allowed?",
            "refused",
            "slurmctld must be upgraded first",
        ),
        ("can slurmd 24.05.8 talk to slurmctld 24.05.2", "allowed", "can run together"),
        (
            "slurmctld to 25.05 while slurmdbd stays 24.11, ok?",
            "refused",
            "slurmdbd must be upgraded first",
        ),
        (
            "24.05 on the dbd, 24.11 on the controller: fine?",
            "refused",
            "slurmdbd must be upgraded first",
        ),
        (
            "slurmd on 22.05 and 23.11, slurmctld 24.11. supported mix?",
            "refused",
            "slurmd 22.05 is too old",
        ),
        ("24.11 slurmdbd with 24.05 slurmctld and 23.11 slurmd", "allowed", "can run together"),
        ("can I upgrade slurmctld and leave slurmdbd on 24.05", None, "23.02, 23.11 or 24.05"),
        ("how far can we get from 24.05.4 in one step", None, "as far as 25.11"),
        ("can we roll back", None, "within a series"),
        ("can we roll back from 24.05.8 to 24.05.4", "allowed", "CVE-2025-43904"),
        ("can we roll back from 24.05.8 to 23.11.11", "refused", "backup"),
        ("has support for 22.05 ended", "unsupported", "ended"),
        ("is there anything newer than 26.05.3", "released", "nothing newer"),
        ("what came after 25.05.3", "released", "came 25.05.4"),
        ("was 23.02.9 ever released", "unreleased", "23.02.8"),
        ("what is in LoadLeveler PTF 12", None, "llstatus"),
        ("which PTF has APAR IV99999", None, "I found no"),
    ],
)
def test_a_question_about_versions_gets_its_fact(sample_store, question, expected, fact):
    answer = ask(sample_store, question)
    assert state(answer) == expected
    assert fact in as_text(answer)


def test_two_questions_get_two_answers(sample_store):
    answer = ask(sample_store, "when was the SIGPIPE bug fixed? also what is the latest 23.11")
    assert "0.2.17" in answer.headline
    assert "23.11.11" in answer.headline


def test_a_list_of_cves_is_one_question(site):
    answer = ask(site, "is gpu exposed to CVE-2023-1001, CVE-2023-49933 and CVE-2023-1002")
    assert [len(query.ids) for query in answer.queries] == [3]


def test_what_is_missing_counts_the_fixes_that_only_later_series_have(store):
    load(store, news({"23.11.0": ["mpi/pmix - Fix a leak."], **RELEASES}))
    assert "later series have 1 more" in ask(store, "which pmix fixes came since 23.02.6").headline


def test_an_upgrade_that_is_reported_is_recorded_only_on_a_click(site):
    answer = ask(site, "we upgraded gpu to 23.02.7")
    assert "23.02.5" in said(site, "cluster show gpu")
    ask(site, answer.suggestions[0].question)
    assert "23.02.7" in ask(site, "cluster show gpu").headline


@pytest.mark.parametrize(
    "question", ["is zebra vulnerable", "upgrade zebra to 24.05", "which CVEs are open on zebra"]
)
def test_an_unknown_cluster_is_said_to_be_unknown(site, question):
    assert 'no cluster called "zebra"' in ask(site, question).headline


@pytest.mark.parametrize("question", ["upgrade test", "is staging exposed to CVE-2023-1001"])
def test_so_is_one_whose_name_is_an_everyday_word(site, question):
    assert "I know no cluster called" in ask(site, question).headline


def test_another_product_in_a_follow_up_narrows_a_list(site):
    first = ask(site, "what changed between 23.02.5 and 23.02.7")
    text = said(site, "anything about pmix?", subject=first.subject)
    assert "hang at exit" in text
    assert "slow rollup" not in text


def test_a_search_says_that_it_passed_over_an_unknown_cluster(site):
    assert 'If "zebra" is a cluster' in said(site, "is the slow rollup fixed on zebra")


def test_a_question_with_no_topic_stays_with_the_symptom_before_it(site):
    answer = ask(
        site,
        (
            "power saving skips a node. We're on 23.02.5 and would rather stay. "
            "Is it not fixed in ours?"
        ),
    )
    assert (len(answer.queries), state(answer)) == (1, "lacks")


@pytest.mark.parametrize("name", ["rocky", "ubuntu"])
def test_a_cluster_may_be_named_after_a_distribution(site, name):
    ask(site, f"cluster set {name} slurm 23.02.6")
    assert ask(site, f"upgrade {name} to 23.02.7").headline.startswith(
        f"{name} (23.02.6) to 23.02.7"
    )


def test_a_named_product_is_never_swapped_for_another(site):
    answer = ask(site, "is prrte 3.2.5 exposed to CVE-2023-1001")
    assert {finding.product for finding in answer.findings} <= {"prrte"}
    assert state(answer) in (None, "unknown")


def test_what_is_of_no_known_kind_lists_no_entries(sample_store):
    answer = ask(sample_store, "can you reset my password please")
    assert (answer.intent, answer.matches) == ("unknown", ())


def test_thanks_gets_a_word(sample_store):
    assert said(sample_store, "thanks!") == "You are welcome."


def test_an_attached_log_is_part_of_the_question(sample_store):
    log = Upload("srun.log", b"starting\nsrun: error: task 0 is dying of SIGPIPE\nstopping\n")
    text = said(sample_store, "is this a known bug?", uploads=(log,))
    assert "0.2.17" in text
    assert "srun.log" in text


def test_a_file_that_is_of_no_use_is_said_to_be_unused(sample_store):
    assert "I did not use a.txt" in said(
        sample_store, "what is the latest 23.11", uploads=(Upload("a.txt", b"hi"),)
    )


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Is CgroupAutomount still valid in 24.05?", "lacks"),
        ("does 23.02.7 have CgroupAutomount", "unknown"),
        ("does 23.11.4 have select/cons_tres", "unknown"),
        ("does 23.11.4 have BcastParameters", "has"),
        ("does 23.11.4 have SbcastParameters", "lacks"),
        ("does 23.02.6 have rl_enable", "has"),
    ],
)
def test_without_the_source_a_finding_is_of_the_option_and_not_of_its_entry(
    sample_store, question, expected
):
    assert state(ask(sample_store, question)) == expected


def test_an_option_from_long_ago_is_not_vouched_for(store):
    load(store, news({"15.08.0": ["Add the PowerPlugin option."]}))
    assert [
        state(ask(store, f"does {v} support PowerPlugin?")) for v in ("16.05.1", "24.05.8")
    ] == ["has", "unknown"]


def test_a_version_that_the_notes_lack_is_not_called_the_newest(site):
    assert ask(site, "what is new since 99.05.1").headline == "The notes have no Slurm 99.05.1"


def test_a_cluster_whose_product_has_no_notes_is_told_how_to_load_them(site):
    ask(site, "cluster set portal ondemand 4.0.8")
    answer = ask(site, "upgrade portal")
    assert answer.headline == "I have no notes of Open OnDemand"
    assert "relbot sync ondemand" in as_text(answer)


@pytest.mark.parametrize("joint", ["? ", " and ", "? also, "])
def test_two_faults_in_everyday_words_are_both_answered(sample_store, joint):
    text = f"when was the SIGPIPE bug fixed{joint}when was the scrontab month bug fixed?"
    first, second = ask(sample_store, text).queries
    assert "SIGPIPE" in first.topic
    assert "scrontab" in second.topic


def test_a_second_sentence_about_the_same_fault_is_no_second_question(sample_store):
    answer = ask(sample_store, "when was the SIGPIPE bug fixed? and is that fix in 23.02.5?")
    assert len(answer.queries) == 1


@pytest.mark.parametrize(
    "text",
    [
        "is the SIGPIPE fix in 22.05.9, 23.02.5, 23.11.0 and 24.05.0",
        "when did 22.05.9, 23.02.5, 23.11.0 and 24.05.0 come out",
    ],
)
def test_every_version_of_a_list_is_asked_about(sample_store, text):
    (query,) = ask(sample_store, text).queries
    assert [version.label for version in query.asked] == [
        "22.05.9",
        "23.02.5",
        "23.11.0",
        "24.05.0",
    ]


def test_a_headline_that_reassures_names_the_like_fixes_that_are_lacked(store):
    releases = {
        "24.11.1": ["Fix sbcast into a job_container/tmpfs directory failing after a reconfigure."],
        "24.11.0": ["Update the manual."],
        "24.05.0": ["Add support for sbcast into a job_container/tmpfs directory."],
    }
    load(store, news(releases))
    answer = ask(store, "does 24.11.0 support sbcast into a job_container/tmpfs directory")
    assert answer.headline.endswith("It lacks 1 other fix like this")
    assert "failing after a reconfigure" in as_text(answer)
