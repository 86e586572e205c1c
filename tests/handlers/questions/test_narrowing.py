"""Filters on lists of holes, one hop of a plan, and what "we" means in the next question."""

import datetime

import pytest

from handlers.model.finding import State
from handlers.model.query import HoleFilter
from handlers.parsing.hole_filters import hole_filter_of
from handlers.questions.security.filtering import filter_remarks, passes
from handlers.text.plain import as_text
from store.model.advisories import Severity
from store.rules.security.vulnerabilities import Vulnerability
from tests.asking import NOW, ask, said, state, stored_subject

OPEN = "which CVEs are open on 23.02.5"
HOLE = "CVE-2023-49933"


def thread(store, *messages):
    """The last answer. The subject is stored between messages, as it is in Slack."""
    subject = None
    for message in messages:
        answer = ask(store, message, subject=subject)
        subject = stored_subject(store, answer)
    return answer


@pytest.fixture
def site(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.5")
    ask(sample_store, "cluster set web munge 0.5.13")
    return sample_store


@pytest.mark.parametrize(
    ("words", "ratings"),
    [
        ("only the critical ones", "critical"),
        ("high or worse", "critical high"),
        ("of high severity", "critical high"),
        ("at least medium", "critical high medium"),
        ("medium+", "critical high medium"),
        ("ignore low, medium+ only", "critical high medium"),
        ("worse than medium", "critical high"),
        ("below high", "medium low"),
        ("except low and medium", "critical high"),
        ("non-critical", "high medium low"),
        ("we have not patched, any critical ones?", "critical"),
        ("what is open", ""),
    ],
)
def test_ratings_are_read(words, ratings):
    assert hole_filter_of(words, NOW.date()).severities == tuple(ratings.split())


def test_a_filter_counts_what_it_hides_and_keeps_the_unrated():
    holes = [Vulnerability("slurm", "", severity=severity) for severity in Severity]
    wanted = HoleFilter(severities=(Severity.HIGH,), since=datetime.date(2025, 1, 1))
    assert [hole.severity for hole in holes if passes(hole, wanted)] == ["high", "unrated"]
    remark = str(filter_remarks(holes, wanted))
    assert "hides 3 of 5 (1 critical, 1 medium, 1 low)" in remark
    assert "1 with no rating" in remark


def test_bundled_holes_can_be_left_out():
    wanted = hole_filter_of("except the bundled ones", NOW.date())
    assert passes(Vulnerability("slurm", ""), wanted)
    assert not passes(Vulnerability("slurm", "", bundled=True), wanted)


@pytest.mark.parametrize(
    "messages",
    [
        ["which CVEs from 2019 are open on 23.02.5"],
        [OPEN, "from 2019"],
        [OPEN, "from 2019", "high or worse"],
        ["security report prod from 2019"],
        ["security report", "only those from 2019"],
    ],
)
def test_a_filter_that_hides_everything_does_not_reassure(site, messages):
    answer = thread(site, *messages)
    assert "lacks" in answer.headline
    assert state(answer) is State.LACKS
    assert "published in 2019. That hides" in as_text(answer)
    assert HOLE not in as_text(answer)


@pytest.mark.parametrize(
    "messages", [[f"{OPEN} in slurmdbd"], [OPEN, "in slurmdbd"], ["security report in slurmdbd"]]
)
def test_a_filter_that_cannot_be_applied_is_named(site, messages):
    text = as_text(thread(site, *messages))
    assert 'I did not filter by "slurmdbd"' in text
    assert HOLE in text


def test_a_plain_question_has_no_remark_on_filters(site):
    assert "filter" not in said(site, OPEN)
    assert "Listing only" not in said(site, OPEN)


@pytest.mark.parametrize("question", ["what is new", "is it still supported"])
def test_a_cluster_without_the_product_drops_out_of_the_next_question(site, question):
    answer = thread(site, f"are we exposed to {HOLE}", question)
    assert "prod (23.02.5)" in answer.headline


@pytest.mark.parametrize("words", ["just the second hop", "hop 2", "and the last hop?"])
def test_a_hop_is_not_an_item(sample_store, words):
    answer = thread(sample_store, "upgrade 21.08.8 to 24.05", words)
    assert answer.headline.startswith("Slurm 23.02.8 to 24.05")
    assert "only hop 2 of 2 on the way from Slurm 21.08.8" in as_text(answer)


def test_a_hop_that_the_way_lacks_is_refused(sample_store):
    assert "only 2 hops" in thread(sample_store, "upgrade 21.08.8 to 24.05", "hop 5").headline


def test_a_list_of_changes_says_that_it_has_no_severities(sample_store):
    remark = "did not filter this list by severity"
    assert remark in said(sample_store, "critical security fixes since 23.02.5")
    assert remark not in said(sample_store, "security fixes since 23.02.5")


@pytest.mark.parametrize("words", ["all of them", "show everything", "and the rest?"])
def test_a_filter_can_be_lifted(sample_store, words):
    assert HOLE in as_text(thread(sample_store, OPEN, "from 2019", words))
