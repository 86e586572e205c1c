"""How a plan, its runbook and the notice for users read."""

import pytest
from msgspec import structs

from handlers.model.answer import Code, Listing, Table, first_view
from handlers.questions.upgrade.lines import concern_line
from handlers.questions.upgrade.user_wording import concern_for_users, note_for_users
from handlers.text.plain import line_text
from handlers.text.wording import change_line
from store.model.ancestry import Ancestry
from store.model.facts import FactKind, Name
from store.model.versions import parse_version
from store.rules.upgrade.concerns import Concern, Consequence, RemovedNames
from tests.asking import ask, load, news

FLAG = Name(FactKind.FLAG, "--frob", "srun")


def change_of(store, text):
    load(store, news({"31.05.0": [text]}))
    (change,) = store.library().products["slurm"].changes
    return change


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        (
            "srun/salloc - Modify --frob to need a size.",
            "srun and salloc: Modified --frob to need a size.",
        ),
        ("select/frob - add support for '--frob'.", "Added support for --frob."),
        ("Reject --frob with --wrap.", "Now rejects --frob with --wrap."),
        ("srun --frob now waits - and then ends.", "srun --frob now waits - and then ends."),
    ],
)
def test_a_note_is_reported_to_users_and_not_given_as_an_order(store, note, expected):
    line = note_for_users(change_of(store, note), store.product("slurm"))
    assert line_text(line) == expected
    assert Code("--frob") in line


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        pytest.param("srun - Remove --frob.", "srun no longer takes --frob.", id="just that"),
        pytest.param(
            "Remove --frob in favor of --nudge.",
            "Removed --frob in favor of --nudge.",
            id="a replacement",
        ),
    ],
)
def test_a_proven_removal_is_put_plainly_unless_its_note_says_more(store, note, expected):
    removed = RemovedNames((FLAG,), parse_version("31.05.0"))
    concern = Concern(Consequence.USERS_NOTICE, 5, removed, change_of(store, note))
    assert line_text(concern_for_users(concern, store.product("slurm"))) == expected


def test_a_backport_that_only_a_later_series_lists_is_labelled_with_its_own_release(store):
    backport, target = parse_version("30.11.4"), parse_version("30.11.9")
    shipped = Ancestry((backport,), parse_version("31.05.0"))
    change = structs.replace(change_of(store, "Remove a knob."), shipped=shipped)
    concern = Concern(Consequence.NEEDS_ACTION, 5, None, change)
    assert line_text(concern_line(concern, target)) == "Remove a knob. (30.11.4)"
    assert line_text(change_line(change, target)) == "Remove a knob. (30.11.4)"
    assert line_text(change_line(change, parse_version("31.05.2"))) == "Remove a knob. (31.05.0)"


def test_a_plan_ends_with_at_most_two_lines_after_its_lists(sample_store):
    load(sample_store, news({"31.05.1": ["Close a hole. CVE-2031-1001."], "31.05.0": ["Tidy."]}))
    blocks = first_view(ask(sample_store, "upgrade 31.05.0 to 31.05").blocks)
    lists = [place for place, block in enumerate(blocks) if isinstance(block, Listing | Table)]
    assert len(blocks[lists[-1] + 1 :]) <= 2


def test_a_list_too_long_for_a_ticket_is_counted_and_says_where_the_rest_is(store):
    removals = [f"Remove the --mode{number} option of tool{number}." for number in range(400)]
    load(store, news({"31.05.1": removals, "31.05.0": ["Fix a leak."]}))
    runbook = ask(store, "upgrade 31.05.0 to 31.05.1").file.make().decode()
    left_out = 400 - runbook.count("Remove the --mode")
    assert f"The other {left_out} are among the changes that `what changed between" in runbook
    assert "\n1. [ ] Before you change anything" in runbook
