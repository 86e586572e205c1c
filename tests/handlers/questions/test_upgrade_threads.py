"""The settings that come with a plan's question, and what its follow-ups make of them."""

from datetime import UTC, datetime

import pytest

from handlers.stored_queries import dump_subject
from handlers.text.plain import as_text
from store.held_settings import HELD_FOR, HeldSettings
from store.model.configuration import ConfigFile
from store.model.documents import Upload
from tests.asking import ask, stored_subject

CONF = Upload("slurm.conf", b"ClusterName=prod\nSlurmctldHost=head\nSelectType=select/cons_res\n")
OWN = "1 of your settings would stop a daemon"


def follow(store, answer, text):
    """By way of the stored subject, as in Slack."""
    return ask(store, text, subject=stored_subject(store, answer))


@pytest.fixture
def plan(sample_store):
    return ask(sample_store, "upgrade 23.02.8 to 23.11.11", uploads=(CONF,))


@pytest.mark.parametrize("text", ["what about 24.05 instead", "make a change ticket"])
def test_a_follow_up_judges_the_file_that_was_attached(sample_store, plan, text):
    assert OWN in follow(sample_store, plan, text).headline


def test_the_change_ticket_is_the_plans_own_file_even_after_other_questions(sample_store, plan):
    answer = plan
    for text in ("just the fatal ones", "write the maintenance announcement"):
        answer = follow(sample_store, answer, text)
    ticket = follow(sample_store, answer, "make a change ticket")
    assert (ticket.file.name, ticket.file.make()) == (plan.file.name, plan.file.make())


def test_typed_settings_reach_the_change_ticket(sample_store):
    plan = ask(sample_store, "upgrade 23.02.8 to 23.11.11 with SelectType=select/cons_res")
    assert OWN in follow(sample_store, plan, "make a change ticket").headline


@pytest.mark.parametrize("text", ["upgrade 22.05.11 to 23.11.11", "and for teach?"])
def test_another_installation_is_not_judged_by_the_file(sample_store, plan, text):
    ask(sample_store, "cluster set teach slurm 23.02.5")
    answer = follow(sample_store, plan, text)
    assert answer.intent == "upgrade"
    assert OWN not in answer.headline


def test_after_a_restart_it_says_that_the_file_is_gone(sample_store, plan):
    sample_store.held_settings = HeldSettings()
    ticket = follow(sample_store, plan, "make a change ticket")
    assert OWN not in ticket.headline
    assert "I no longer have the files" in as_text(ticket)
    assert b"I no longer have the files" in ticket.file.make()


def test_nothing_of_the_file_is_stored_with_the_question(sample_store, plan):
    assert "cons_res" not in str(dump_subject(plan.subject, sample_store)["query"])


def test_settings_are_held_for_a_day_and_only_so_many():
    held, now = HeldSettings(), datetime(2030, 1, 1, tzinfo=UTC)
    files = [ConfigFile("slurm.conf", "slurm.conf", ())]
    oldest, *_, newest = (held.hold(files, now) for _ in range(100))
    assert (held.get(oldest, now), held.get(newest, now)) == ((), files)
    assert held.get(newest, now + HELD_FOR) == ()
