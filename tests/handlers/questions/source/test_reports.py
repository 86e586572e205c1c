"""Questions that tell a story, as bug reports do."""

import pytest

from handlers.model.finding import State
from handlers.text.plain import as_text
from tests.asking import ask, state
from tests.source_repo import synced_store


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return synced_store(tmp_path_factory.mktemp("source"))


@pytest.mark.parametrize(
    ("question", "words"),
    [
        pytest.param(
            (
                "our launcher gives sbatch --spread-out and a partner's cluster balks. "
                "What must they upgrade to?"
            ),
            "sbatch --spread-out came in Slurm 23.02.0",
            id="a story around a flag",
        ),
        pytest.param(
            (
                "our SelectType line and QuietHours come from a template. "
                "Which release do the other sites need?"
            ),
            "QuietHours in slurm.conf came in Slurm 23.02.0",
            id="the name that something happened to",
        ),
        pytest.param(
            (
                "the portal sets QuietHours and select/old_fit for every site. "
                "Which release removed one of them?"
            ),
            "select/old_fit was removed in Slurm 23.11.0",
            id="the name whose event is asked about",
        ),
        pytest.param(
            (
                "our OpenPortal recipe from GitHub writes QuietHours for each customer. "
                "Which release knows it?"
            ),
            "QuietHours in slurm.conf came in Slurm 23.02.0",
            id="the names of other software",
        ),
        pytest.param(
            "we would like to run snapd on the login nodes. Which release introduced that daemon?",
            "snapd came in Slurm 23.02.0",
            id="a daemon",
        ),
        pytest.param(
            "our dashboard chokes on nodes that are NAPPING. Which version started that?",
            "NAPPING came in Slurm 23.02.0",
            id="a state that is not called one",
        ),
        pytest.param(
            (
                "MPICH 4.1.2 will not build: q.c:29:16: error: "
                "variable has incomplete type 'queue_t'. Which Slurm did it?"
            ),
            "queue_t changed its declaration in Slurm 23.11.0",
            id="any compiler error, of another product",
        ),
        pytest.param(
            "x.c:1:2: error: too few arguments to function 'slurm_wake'",
            "slurm_wake changed its declaration in Slurm 23.02.0 and 23.11.0",
            id="every change of a signature",
        ),
        pytest.param(
            "our Go bindings cannot resolve C.slurm_peek_queue. Which release has it?",
            "slurm_peek_queue came in Slurm 23.02.0",
            id="a name in bindings",
        ),
        pytest.param(
            "which release added the header slurm/slurm_naps.h?",
            "slurm_naps.h came in Slurm 23.11.0",
            id="a header",
        ),
        pytest.param(
            (
                "sinfo: option '--wide' doesn't allow an argument. Our portal is broken, "
                "since which release?"
            ),
            "sinfo --wide has taken no argument since Slurm 23.11.0",
            id="a flag's argument",
        ),
        pytest.param(
            "our scripts run sinfo --json=v0.0.7 and get nothing. Which release dropped it?",
            "23.11.0",
            id="an API version as a flag's value",
        ),
        pytest.param(
            (
                "we never set queue_depth, and it looks at 500 jobs rather than 100. "
                "When did the default change?"
            ),
            "went from 100 to 500 in Slurm 23.02.0",
            id="a default",
        ),
        pytest.param(
            "can job_submit.lua read nap_time, and since which release?",
            "nap_time field of job_submit.lua came in Slurm 23.02.0",
            id="a field that a script is given",
        ),
        pytest.param(
            "we turned on lazy_start, and on 22.05.1 it has no effect. Is that a known bug?",
            "it came in 23.02.0",
            id="a bug that is only a missing option",
        ),
        pytest.param(
            "which version first understands sbatch --job-name=RANDOM?",
            "RANDOM is documented for sbatch --job-name since Slurm 23.11.0",
            id="a value that the manual gained",
        ),
        pytest.param(
            "our portal gets sinfo: unrecognized option '--long'. How new does Slurm have to be?",
            "sinfo --long is in every Slurm release",
            id="a name that was always there",
        ),
        pytest.param(
            "sinfo: unrecognized option '--long'",
            "sinfo --long is in every Slurm release",
            id="only the error, of a name that was always there",
        ),
        pytest.param(
            "history of slurm_peek_queue", "slurm_peek_queue came in Slurm 23.02.0", id="a history"
        ),
    ],
)
def test_the_headline_names_the_release(store, question, words):
    assert words in ask(store, question).headline


def test_a_name_picked_out_of_a_story_is_only_a_guess(store):
    answer = ask(
        store,
        (
            "our launcher gives sbatch --spread-out and a partner's cluster balks. "
            "Which release, then?"
        ),
    )
    assert answer.confidence == "possible"


def test_an_entry_that_tells_the_rest_of_the_story_wins(store):
    answer = ask(store, "since which release does sbatch --spread-out alternate between racks?")
    assert "23.11.0" in answer.headline


def test_a_daemon_named_in_passing_is_not_the_subject(store):
    assert (
        "snapd came"
        not in ask(store, "snapd wakes too often. Which release added a timer for that?").headline
    )


def test_a_story_never_reassures_by_a_name_alone(store):
    answer = ask(store, "with --spread-out our tasks pile up on one socket. Is 23.11.0 any better?")
    assert state(answer) is not State.HAS


def test_a_version_that_turns_down_an_old_use_is_not_said_to_have_it(store):
    answer = ask(
        store,
        (
            "on 23.11.0 we get sinfo: option '--wide' doesn't allow an argument. "
            "Since when is that so?"
        ),
    )
    assert answer.headline.endswith("has taken no argument since Slurm 23.11.0")
    assert answer.findings == ()


def test_a_symptom_that_asks_for_no_release_is_left_to_the_notes(store):
    assert (
        "came in"
        not in ask(store, "QuietHours is counted an hour short as the clocks go back").headline
    )


def test_no_update_is_advised_that_the_source_does_not_bear_out(store):
    # By the dates alone, a later 22.05 release would seem to have the entry.
    assert "first to have it" not in as_text(ask(store, "does 22.05.1 have sbatch --spread-out?"))


def test_a_value_is_not_taken_for_the_macro_of_that_name_nor_passed_over(store):
    assert state(ask(store, "does 23.11.0 have sbatch --job-name=QUEUE_MAX?")) is not State.HAS


def test_a_history_keeps_its_entries_under_the_life_of_the_name(store):
    answer = ask(store, "history of --spread-out")
    assert answer.headline == "sbatch --spread-out came in Slurm 23.02.0"
    assert "alternate between racks" in as_text(answer)
