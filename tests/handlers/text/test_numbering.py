import pytest

from handlers.model.answer import Answer, Listing
from handlers.model.query import FindChange
from handlers.text.numbering import numbered
from handlers.text.plain import as_markdown, as_text


def listing(letter, length, shown, openable=15):
    keys = [f"{letter}{position}" for position in range(1, length + 1)]
    opens = [FindChange(product="slurm", topic="", change=key) for key in keys[:openable]]
    return Listing("", [(key,) for key in keys], shown, opens)


def test_numbers_run_on_past_a_list_that_is_cut_short():
    blocks, _ = numbered([listing("a", 4, shown=2), listing("b", 3, shown=2)])
    lines = as_text(Answer("x", "h", blocks)).splitlines()[1:]
    assert lines == ["1. a1", "2. a2", "3. b1", "4. b2", "5. a3", "6. a4", "7. b3"]


@pytest.mark.parametrize("openable", [1, 2, 3, 15])
def test_a_number_never_opens_another_item(openable):
    blocks, opens = numbered([listing("a", 5, 2, openable), listing("b", 5, 2, openable)])
    by_number = {
        number: key
        for block in blocks
        for number, (key,) in zip(block.numbers, block.items, strict=True)
    }
    assert opens
    assert [query.change for query in opens] == [by_number[n + 1] for n in range(len(opens))]


def test_a_list_that_nothing_opens_keeps_its_bullets():
    blocks, _ = numbered([listing("a", 1, 1), Listing("", [("x",)]), listing("b", 1, 1)])
    assert as_text(Answer("x", "h", blocks)).splitlines()[1:] == ["1. a1", "- x", "2. b1"]


@pytest.mark.parametrize(("first_shown", "mark"), [(3, "3. a3"), (2, "- a3")])
def test_whole_lists_keep_their_numbers_only_if_those_are_in_order(first_shown, mark):
    blocks, _ = numbered([listing("a", 3, first_shown), listing("b", 3, 2)])
    assert mark in as_markdown(Answer("x", "h", blocks))
