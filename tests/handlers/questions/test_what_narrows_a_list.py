"""A list is narrowed by the words and dates that are meant to, and says which it passed over."""

import datetime

import pytest

from handlers.model import query as q
from handlers.text.plain import as_text
from tests.asking import ask, load, news, said

RANGE = "what changed between 31.05.0 and 31.05.2"


@pytest.fixture
def notes(store):
    releases = {
        "31.05.2": [
            "Fix regression in 31.05.1 that made backfill skip every other job.",
            "Fix regression in 31.05.1 that left sview blank.",
            "Avoid a segfault when a partition is deleted.",
        ],
        "31.05.1": ["Count each GPU once.", "Fix a crash on startup."],
        "31.05.0": ["Fix a typo."],
    }
    load(store, news(releases))
    return store


@pytest.mark.parametrize(
    "question",
    [
        f"we got the machine in April 2022, {RANGE}",
        f"{RANGE}? the cluster was racked in 2021",
        f"last month the auditors asked {RANGE}",
    ],
)
def test_a_date_in_the_background_hides_nothing_and_is_named(notes, question):
    answer = ask(notes, question)
    assert answer.headline.endswith("5 changes")
    assert "I did not narrow this by" in as_text(answer)


@pytest.mark.parametrize(
    "question",
    [
        "upgrade 31.05.0 to 31.05.2 before March 2027, what breaks?",
        "changes between 31.05.0 and 31.05.2 in June 2028",
    ],
)
def test_a_date_to_come_is_no_filter(notes, question):
    (query,) = ask(notes, question).queries
    assert (query.filter.since, query.filter.until) == (None, None)


def test_the_wanted_period_is_told_from_the_background(notes):
    (query,) = ask(notes, "we went live in 2021. list the security fixes in 2025").queries
    year = (datetime.date(2025, 1, 1), datetime.date(2025, 12, 31))
    assert (query.filter.since, query.filter.until) == year


def test_a_date_in_the_background_hides_no_hole(sample_store):
    question = "the last scan ran in May 2024. which CVEs are open on 23.02.5"
    (query,) = ask(sample_store, question).queries
    assert query.holes == q.HoleFilter()


def test_regressions_can_be_narrowed_and_the_rest_are_counted(notes):
    answer = ask(notes, "any regressions in 31.05.1 that involve backfill")
    assert answer.headline == "Slurm 31.05.1 has 1 known regression about backfill"
    assert "leaves out 1 other known regression" in as_text(answer)


@pytest.mark.parametrize(
    ("topic", "found"), [("crashes", "2 changes"), ("segfaults", "2 changes"), ("GPUs", "1 change")]
)
def test_a_topic_is_found_in_other_words(notes, topic, found):
    assert f"{found} about {topic}" in ask(notes, f"{RANGE}, only {topic}").headline


def test_a_name_that_was_not_taken_for_a_filter_is_named(notes):
    text = said(notes, f"my colleague is busy with sreport today. {RANGE}")
    assert "about sreport" in text or 'I did not narrow this by "sreport"' in text


@pytest.mark.parametrize("words", ["drop the filter", "show all of them"])
def test_a_filter_can_be_lifted(notes, words):
    narrow = ask(notes, f"{RANGE}, only backfill")
    assert ask(notes, words, subject=narrow.subject).headline.endswith("5 changes")


def test_a_clusters_holes_can_be_narrowed_to_its_main_product(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.5")
    ask(sample_store, "cluster set prod munge 0.5.13")
    everything = ask(sample_store, "which CVEs are open on prod")
    narrow = ask(sample_store, "only the slurm ones", subject=everything.subject)
    assert {finding.product for finding in everything.findings} == {"slurm", "munge"}
    assert {finding.product for finding in narrow.findings} == {"slurm"}


def test_the_releases_of_a_period_are_listed(sample_store):
    answer = ask(sample_store, "which slurm releases came out in 2023")
    assert "On 2023-12-31 the newest was 23.11.1 (2023-12-13)" in answer.headline
    assert "23.02.7 (2023-12-13)" in as_text(answer)
    assert "24.05" not in as_text(answer)


def test_when_a_fix_came_out_is_not_when_the_clusters_release_did(notes):
    ask(notes, "cluster set prod slurm 31.05.0")
    fix = ask(notes, "does prod have the fix for the segfault when a partition is deleted")
    answer = ask(notes, "when did that come out", subject=fix.subject)
    assert answer.headline == "Fixed in Slurm 31.05.2"


def test_the_file_of_a_typed_setting_is_no_topic(sample_store):
    question = "from 23.02.5 to 24.05.8 with SelectType=select/cons_res in slurm.conf, what breaks?"
    (query,) = ask(sample_store, question).queries
    assert query.settings
    assert not query.filter.only


def test_a_follow_up_asks_for_another_period(sample_store):
    first = ask(sample_store, "which slurm releases came out in 2023")
    assert " in 2024. " in ask(sample_store, "and in 2024?", subject=first.subject).headline


def test_a_topic_may_end_in_related(notes):
    assert "1 change about backfill" in ask(notes, "anything backfill-related in 31.05.2").headline


def test_a_narrowed_list_of_losses_does_not_pass_for_no_loss(sample_store):
    whole = ask(sample_store, "what do we lose going from 23.02.7 to 23.11.0")
    narrow = ask(sample_store, "what do we lose going from 23.02.7 to 23.11.0, only sview")
    assert "about sview" in narrow.headline
    assert narrow.headline.endswith("apart from that it loses 1 security fix")
    assert narrow.findings == whole.findings
