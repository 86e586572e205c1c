"""Commits that have no entry in the notes."""

import pytest

from handlers.text.plain import as_text
from store.ingest import loading
from store.store import Store
from tests.asking import ask, news, state
from tests.repos import Repo

FIRST = {"30.05.0": ["Add a first feature.", "Fix a segfault when copying a job's environment."]}
SECOND = {"30.05.1": ["Fix sinfo hanging when a partition has no nodes."], **FIRST}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commits")
    repo = Repo(folder / "slurm")
    repo.commit({"NEWS": news(FIRST), "src/a.c": "1"}, "Begin", date="2030-05-01")
    repo.tag("slurm-30-05-0-1", date="2030-05-02")
    repo.commit({"src/b.c": "1"}, "Fix a bad read in shelf_cred_copy", date="2030-06-01")
    repo.commit({"src/c.c": "1"}, "Move shelf_node_pack to its own file")
    repo.commit({"tests/t": "1"}, "Testsuite - Fix the check of shelf_step_free")
    repo.commit({"NEWS": news(SECOND), "src/d.c": "1"}, "Stop sinfo waiting for ever")
    repo.tag("slurm-30-05-1-1", date="2030-06-02")
    store = Store(folder / "data" / "relbot.db")
    loading.sync(store, "slurm", str(repo.path))
    return store


def test_a_commit_answers_where_no_entry_does_and_is_called_a_commit(store):
    answer = ask(store, "shelf_cred_copy segfaults, has it been fixed?")
    assert (
        answer.headline
        == "Probably fixed in Slurm 30.05.1, by a commit that has no entry in the notes"
    )
    assert answer.confidence == "possible"
    assert "> Fix a bad read in shelf_cred_copy" in as_text(answer)


@pytest.mark.parametrize(("version", "expected"), [("30.05.0", "lacks"), ("30.05.1", "unknown")])
def test_a_subject_can_warn_but_not_reassure(store, version, expected):
    assert (
        state(ask(store, f"does {version} have the fix for the segfault in shelf_cred_copy"))
        == expected
    )


@pytest.mark.parametrize(
    "name", ["shelf_node_pack", "shelf_step_free"], ids=["it mends nothing", "a test"]
)
def test_a_commit_that_cannot_be_the_fix_is_passed_over(store, name):
    assert (
        "commit that has no entry"
        not in ask(store, f"{name} segfaults, has it been fixed?").headline
    )


def test_the_words_of_a_question_are_never_operators(store):
    product = store.product("slurm")
    assert store.commits.subjects_with(product, ['"', "NOT", "cred*"]) == {}
    assert list(store.commits.subjects_with(product, ["cred", "copying"]).values()) == [
        "Fix a bad read in shelf_cred_copy"
    ]
