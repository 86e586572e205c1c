import pytest

from handlers.parsing.marks import Tag, mark
from handlers.parsing.refusals import is_refused
from store.model.facts import FactKind, Name
from tests.source_repo import synced_store


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return synced_store(tmp_path_factory.mktemp("marks")).library()


@pytest.mark.parametrize(
    ("text", "means_a_version"),
    [
        ("is it fixed in latest.", True),
        ("crash without memory.swap.current", False),
        ("pulling rocky:latest hangs", False),
        ("the link current/bin is lost", False),
    ],
)
def test_latest_is_no_version_inside_a_name(library, text, means_a_version):
    assert bool(mark(text, library, ()).values(Tag.LATEST)) is means_a_version


def test_a_comma_in_a_list_of_values_ends_no_clause(library):
    clauses = mark("we set Flags=a,b today. is it ok?", library, ()).clauses()
    assert [clause[-1].value for clause in clauses] == [".", "?"]


def test_a_name_does_not_turn_itself_down():
    name = Name(FactKind.STATE, "INVALID", "node")
    assert not is_refused(name, "it logs INVALID for the address", asks_for_fix=False)
    assert is_refused(name, "unknown state INVALID", asks_for_fix=False)
