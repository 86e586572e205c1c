"""Commands and settings as people type them, with chat around the question."""

import pytest

from handlers.model.finding import State
from handlers.text.plain import as_text
from store.ingest import loading
from store.store import Store
from tests.asking import ask, state
from tests.repos import Repo
from tests.source_repo import RELEASES, commit_release


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    repo = Repo(folder / "upstream")
    for release in RELEASES:
        # Commits with one subject would be linked as backports of each other.
        commit_release(repo, release, f"Finish {release}")
    store = Store(folder / "relbot.db")
    loading.sync(store, "slurm", str(repo.path))
    return store


@pytest.mark.parametrize(
    "question",
    [
        pytest.param(
            "does 22.05.1 support sbatch --spread-out=select/best_fit?",
            id="a flag that is newer than its value",
        ),
        pytest.param(
            "does 22.05.1 support QuietHours=select/best_fit?",
            id="a key that is newer than its value",
        ),
        pytest.param(
            "does 22.05.1 support SelectType, queue_depth, sbatch --job-name and --spread-out?",
            id="the last of many names",
        ),
        pytest.param(
            "does 22.05.1 support sbatch -N2 --spread-out ./run", id="a command's operands"
        ),
    ],
)
def test_a_version_lacks_a_usage_if_it_lacks_any_part(store, question):
    assert state(ask(store, question)) is State.LACKS


@pytest.mark.parametrize(
    ("question", "name"),
    [
        pytest.param(
            "does 23.02.1 have QuietHours, the neighbours complain about fans",
            "QuietHours",
            id="chat after the question",
        ),
        pytest.param(
            "auditors visit on monday. is SelectType still a valid key in 23.11.0?",
            "SelectType",
            id="a name that was always there",
        ),
    ],
)
def test_background_in_a_clause_of_its_own_does_not_hide_the_answer(store, question, name):
    answer = ask(store, question)
    assert state(answer) is State.HAS
    assert name in answer.headline
    assert answer.confidence == "possible"


def test_more_than_the_name_is_asked_so_only_its_dates_are_given(store):
    answer = ask(store, "does 23.02.1 have QuietHours for federated burst partitions?")
    assert state(answer) is State.UNKNOWN
    assert "QuietHours in slurm.conf came in Slurm 23.02.0" in answer.headline
    assert "only about the name" in as_text(answer)


def test_an_error_beside_a_name_does_not_make_having_the_name_a_fix(store):
    question = 'does 23.02.0 have the fix for "undefined symbol: rack_of" when QuietHours is set'
    assert state(ask(store, question)) is not State.HAS


def test_a_line_that_was_seen_on_a_version_is_no_good_news(store):
    question = (
        '"JobId=7 lost the thread of the queue after 3 steps" message appearing for idle nodes '
        "during reconfigure, 23.02.0"
    )
    assert "can print it" not in ask(store, question).headline


def test_a_plain_value_is_not_taken_for_another_keys_option(store):
    names = store.facts.names_in(store.product("slurm"), "the option SLURM_LAZY_START=greedy")
    assert [name.name for name in names] == ["SLURM_LAZY_START"]


def test_having_a_name_comes_with_the_fixes_to_it_that_are_lacked(store):
    answer = ask(store, "does 23.02.0 support sbatch --spread-out?")
    assert state(answer) is State.HAS
    assert "lacks 1 later fix naming it" in answer.headline
    assert "--spread-out is given twice" in as_text(answer)


def test_a_fix_that_the_version_has_is_not_held_against_it(store):
    assert "lacks" not in ask(store, "does 23.02.1 support sbatch --spread-out?").headline


@pytest.mark.parametrize(
    "question",
    [
        "does 23.02.0 have sbatch --spread-out, our wrapper repeats itself",
        "sbatch: unrecognized option '--spread-out' on 23.02.0",
    ],
)
def test_a_lacked_fix_may_be_what_the_background_is_about(store, question):
    answer = ask(store, question)
    assert state(answer) is State.UNKNOWN
    assert "does not explain" not in answer.headline


def test_a_quoted_line_is_dated_whatever_the_tense_of_the_question(store):
    line = "JobId=7 lost the thread of the queue after 3 steps"
    answer = ask(store, f'our alert watches for idle "{line}", which release stopped printing it')
    assert answer.intent == "message"
    assert "22.05.1" in answer.headline


def test_all_within_the_quotation_marks_belongs_to_the_line(store):
    answer = ask(
        store, 'can 22.05.0 log "worker seven: lost the thread of the queue after 3 steps so far"'
    )
    assert state(answer) is State.LACKS


@pytest.mark.parametrize("fields", ["jobid,waited", "waited,jobid"])
def test_a_field_in_a_typed_list_needs_no_capitals(store, fields):
    assert state(ask(store, f"does 23.02.1 support sacct -o {fields}")) is State.LACKS
