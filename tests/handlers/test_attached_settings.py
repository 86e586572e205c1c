import pytest

from store.held_settings import HELD_FOR
from store.model.documents import Upload
from tests.asking import NOW, ask, stored_subject

CONF = Upload("slurm.conf", b"ClusterName=prod\nSlurmctldHost=head\nSelectType=select/cons_res\n")


@pytest.mark.parametrize(
    "question", ["is this ok for 23.11?", "good for 23.11?", "we're going to 23.11, see attached"]
)
def test_a_configuration_beside_a_version_is_checked_against_it(sample_store, question):
    assert "would stop a daemon" in ask(sample_store, question, uploads=(CONF,)).headline


def test_a_clear_question_is_answered_as_well(sample_store):
    headline = ask(sample_store, "is 23.11 still supported", uploads=(CONF,)).headline
    assert "would stop a daemon" in headline
    assert "Support for Slurm 23.11 ended" in headline


def test_another_kind_of_file_asks_for_no_check(sample_store):
    notes = Upload("notes.txt", b"Remember to buy milk.\n")
    assert ask(sample_store, "is 23.11 still supported", uploads=(notes,)).intent == "support"


@pytest.mark.parametrize("question", ["is this ok for 23.02?", "check against 23.02"])
def test_a_follow_up_checks_the_same_files_against_another_version(sample_store, question):
    first = ask(sample_store, question, uploads=(CONF,))
    stored = stored_subject(sample_store, first)
    assert "would stop a daemon" not in first.headline
    assert "would stop a daemon" in ask(sample_store, "and 23.11?", subject=stored).headline


def test_files_that_are_no_longer_held_are_asked_for_again(sample_store):
    first = ask(sample_store, "is this ok for 23.02?", uploads=(CONF,))
    later = ask(sample_store, "and 23.11?", subject=first.subject, now=NOW + 2 * HELD_FOR)
    assert later.headline.startswith("I no longer have the files")
