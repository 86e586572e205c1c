"""Lines of a log that are pasted with few words of the asker's own, or none."""

import pytest

from handlers.text.plain import as_text
from store.model.facts import FactKind
from store.rules.facts.messages import best_message
from tests.asking import ask, load, news
from tests.source_repo import synced_store

NO_ROOM = "No node has room for this request"
TURNED_AWAY = f"sbatch: error: Job was turned away: {NO_ROOM}"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = synced_store(tmp_path_factory.mktemp("source"))
    entry = f'Stop logging "{NO_ROOM}" when the wattage sensors of a node are missing.'
    load(store, news({"30.05.1": [entry]}))
    return store


def test_a_short_format_is_recognised_by_its_signs():
    formats = [(FactKind.MESSAGE, "cannot stat '%s': %m")]
    assert best_message("fatal: auth/x: cannot stat '/etc/key': No such file", formats)
    assert not best_message("help: we cannot stat it", formats)


def test_a_short_format_is_not_found_at_the_end_of_another_line():
    formats = [(FactKind.MESSAGE, "%pI does not exist")]
    assert best_message("error: JobId=7 does not exist", formats)
    assert not best_message("error: query failed: 1305 FUNCTION db.TRIM does not exist", formats)


def test_a_match_on_a_standard_error_alone_is_not_sure(store):
    answer = ask(store, f"students on the teaching queue keep getting {NO_ROOM} before exams")
    assert answer.confidence != "sure"
    assert "standard error text" in answer.headline


def test_lines_that_were_not_explained_are_owned_up_to(store):
    answer = ask(store, f"sbatch: error: the badge reader is asleep\n{TURNED_AWAY}")
    assert answer.intent == "message"
    assert "only one of your lines" in as_text(answer)


def test_a_version_beside_a_standard_error_is_judged(store):
    answer = ask(store, f"{TURNED_AWAY} (23.02.0)")
    assert "23.02.0 can print it" in as_text(answer)
    assert not answer.findings


def test_a_refused_name_that_the_release_has_is_no_good_news(store):
    answer = ask(store, "on 23.02.0: sbatch: unrecognized option '--spread-out'")
    assert answer.headline.endswith("so the version does not explain this error")


def test_a_daemons_line_is_its_own_whatever_product_it_names(store):
    load(store, "munge-0.5.13 (2017-09-26)\n\n- Fixed a typo.\n", "munge-NEWS", "munge")
    answer = ask(
        store, "slurmctld: error: munge: JobId=7 lost the thread of the queue after 2 steps"
    )
    assert answer.intent == "message"
