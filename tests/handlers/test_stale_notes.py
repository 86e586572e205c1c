"""Old notes are mentioned where newer ones could matter, and otherwise once in a conversation."""

from datetime import timedelta

import pytest

from handlers.model.answer import StaleNote
from tests.asking import NOW, ask, load, news, stored_subject


@pytest.fixture
def stale(sample_store):
    sample_store.follows.succeeded("slurm", None, NOW - timedelta(days=9))
    return sample_store


def warnings(answer):
    return sum(isinstance(block, StaleNote) for block in answer.blocks)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("when did 23.02.5 come out", 0),
        ("when was the SIGPIPE bug fixed", 0),
        ("what changed between 23.02.5 and 23.02.7", 0),
        ("latest slurm", 1),
        ("which CVEs are open on 24.05.8", 1),
        ("when was the frobnicator bug fixed", 1),
        pytest.param("is the scrontab month fix in 23.02.5", 0, id="its update is a series' last"),
        pytest.param("is the scrontab month fix in 23.02.7", 0, id="it has the fix"),
        pytest.param("does 23.02.5 have the fix for CVE-2023-49933", 1, id="a security fix"),
    ],
)
def test_a_lone_question_hears_of_stale_notes_only_if_they_matter(stale, question, expected):
    assert warnings(ask(stale, question)) == expected


def test_an_update_on_a_series_that_lives_may_be_outdated(store):
    load(store, news({"30.05.1": ["Fix a leak in the widget cache."], "30.05.0": ["Begin."]}))
    store.follows.succeeded("slurm", None, NOW - timedelta(days=9))
    assert warnings(ask(store, "does 30.05.0 have the widget cache leak fix")) == 1
    assert warnings(ask(store, "does 30.05.1 have the widget cache leak fix")) == 0


@pytest.mark.parametrize(
    ("first", "expected"),
    [("when did 23.02.5 come out", [0, 1, 0, 0]), ("latest slurm", [1, 0, 0, 0])],
)
def test_a_conversation_hears_of_stale_notes_once(stale, first, expected):
    subject, heard = None, []
    for question in (
        first,
        "when did 23.02.6 come out",
        "what is in 23.02.7",
        "when did 23.11.1 come out",
    ):
        answer = ask(stale, question, subject=subject)
        subject = stored_subject(stale, answer)
        heard.append(warnings(answer))
    assert heard == expected
