from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec import structs

from store.model.advisories import Advisory
from store.rules.notes import ProductNotes
from store.search.index import build_index
from store.search.query import Certainty, Results, SearchQuery
from store.search.searcher import Searcher


def first(results):
    return results.hits[0].change.text


def versions(results, count):
    return {str(hit.change.entries[0].release.version) for hit in results.hits[:count]}


def change_with(notes, words):
    return next(change for change in notes.changes if words in change.text)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        pytest.param("controller crashes when array tasks get requeued", "segfault", id="synonyms"),
        pytest.param(
            "when was queue slice limit added", "Add QueueSliceLimit", id="identifier as words"
        ),
        pytest.param(
            "when was queueslicelimit added", "Add QueueSliceLimit", id="identifier run together"
        ),
        pytest.param(
            "when was queue_slice_limit added", "Add QueueSliceLimit", id="other separators"
        ),
        pytest.param("when was --shelf-width added", "--shelf-width", id="option"),
        pytest.param("which release removed LazyPurge?", "Remove the LazyPurge", id="removal"),
        pytest.param("when was LazyPurge introduced?", "Add the LazyPurge", id="addition"),
        pytest.param("is the LazyPurge bug fixed?", "Fix LazyPurge", id="fix"),
        pytest.param("are we affected by the sview deadlock", "sview", id="asking words"),
        pytest.param("when was the sview hang fixed", "sview", id="a name and a synonym"),
        pytest.param(
            "does Slurm have the fix for sreport rounding",
            "sreport",
            id="filler and the product's name",
        ),
        pytest.param(
            "[2024-01-09T22:15:03.870] error: agent queue drained twice on cn204",
            "agent",
            id="log line",
        ),
    ],
)
def test_a_plain_question_is_answered_surely_from_a_few_entries(search, question, words):
    results = search(question)
    assert words in first(results)
    assert results.certainty is Certainty.SURE


@pytest.mark.parametrize(("version", "words"), [("23.11.0", "regression"), ("23.02.1", "backup")])
def test_a_version_says_where_to_look(search, version, words):
    assert words in first(search(f"stale lock file after reconfigure since we moved to {version}"))


def test_a_version_is_no_filter(search):
    assert "sreport" in first(search("sreport rounds usage down on 23.02.0"))


@pytest.mark.parametrize(
    ("question", "repair"),
    [
        ("sreprot rounding usage", ("sreprot", "sreport")),
        ("QueueSliceLimt ignored", ("QueueSliceLimt", "QueueSliceLimit")),
        ("segfualt in a job array, wich version", ("segfualt", "segfault")),
    ],
)
def test_a_typo_is_repaired_and_reported(search, question, repair):
    assert search(question).repairs == (repair,)


@pytest.mark.parametrize("word", ["slurmdbd", "state", "23.02.7", "shell", "QueueSliceLimit2"])
def test_a_real_word_or_a_number_is_not_repaired(search, word):
    results = search(f"stale lock file {word}")
    assert results.hits
    assert not results.repairs


@pytest.mark.parametrize(
    "question",
    [
        pytest.param("when was the deadlock fixed", id="many match"),
        pytest.param("sreport crashes on leap days", id="only the command matches"),
        pytest.param("when was QueueDepthLimit added", id="a similar setting"),
        pytest.param("is the --shelf-width bug in sbatch fixed", id="added, not fixed"),
        pytest.param("when was SIGURG exiting introduced", id="fixed, not added"),
        pytest.param("Fix srun exiting on SIGURG with glibc2", id="a number that the entry lacks"),
        pytest.param("sinfo header printed twice", id="another command"),
        pytest.param(
            "HTCondor stale lock file after a reconfigure of the backup", id="other software"
        ),
        pytest.param(
            "which Zorblax release fixed the deadlock when a reservation ends",
            id="unheard-of software",
        ),
    ],
)
def test_a_doubtful_match_is_not_sure(search, question):
    assert search(question).certainty < Certainty.SURE


@pytest.mark.parametrize(
    "question", ["", "when was it fixed?", "slurm", "what is for lunch", "日本語", "a" * 50_000]
)
def test_nothing_is_found_for_nothing(search, question):
    assert search(question) == Results()


def test_the_same_wording_in_two_releases_answers_equally(search):
    results = search("build on OpenBSD")
    assert (results.certainty, results.equals, versions(results, 2)) == (
        Certainty.SURE,
        2,
        {"23.02.0", "23.11.2"},
    )


def test_an_entry_that_is_quoted_whole_is_the_answer(search):
    results = search('the reservation deadlock, or rather the entry "fix a deadlock in sview"')
    assert (first(results), results.certainty) == ("Fix a deadlock in sview.", Certainty.SURE)


def test_a_bare_name_is_each_of_the_few_fixes_that_have_it(search):
    results = search("when was the SIGURG bug fixed")
    assert (results.certainty, results.equals, versions(results, 2)) == (
        Certainty.SURE,
        2,
        {"23.02.0", "23.02.4"},
    )


def test_a_commit_message_can_hold_the_symptom(library):
    notes = library.products["slurm"]
    change = change_with(notes, "two triggers")
    index = build_index(notes.changes, {change.key: "Logs showed: mutex owner vanished\nBug 12"})
    searcher = Searcher(
        [ProductNotes(notes.product, notes.releases, notes.changes, search_index=index)]
    )
    assert searcher.search(SearchQuery("mutex owner vanished")).hits[0].change is change


def test_a_reverted_change_is_followed_by_its_revert(library):
    notes = library.products["slurm"]
    revert, original = change_with(notes, "sview"), change_with(notes, "Retry")
    changes = [
        structs.replace(each, reverted_by=revert.key) if each is original else each
        for each in notes.changes
    ]
    results = Searcher([ProductNotes(notes.product, notes.releases, changes)]).search(
        SearchQuery("munge busy retry")
    )
    assert [hit.change.key for hit in results.hits[:2]] == [original.key, revert.key]


@pytest.mark.parametrize("product", ["slurm", "munge"])
def test_products_narrow_the_search(library, product):
    results = library.searcher.search(
        SearchQuery("build on OpenBSD", products=frozenset({product}))
    )
    assert {hit.change.product for hit in results.hits} == {product}


@pytest.mark.parametrize("product", ["slurm", "munge"])
def test_a_product_that_is_named_or_run_comes_first(library, product):
    for query in (
        SearchQuery("build on OpenBSD", titled=frozenset({product}), named=frozenset({product})),
        SearchQuery("build on OpenBSD", preferred=frozenset({product})),
    ):
        assert library.searcher.search(query).hits[0].change.product == product


def test_a_products_name_is_also_a_word_in_anothers_notes(library):
    assert "Retry" in first(
        library.searcher.search(SearchQuery("too busy to encode", titled=frozenset({"munge"})))
    )


def test_nothing_is_found_in_notes_that_are_not_loaded(library):
    assert (
        library.searcher.search(SearchQuery("build on OpenBSD", products=frozenset({"lustre"})))
        == Results()
    )
    assert Searcher([]).search(SearchQuery("build on OpenBSD")) == Results()


def test_threads_that_race_to_load_get_the_same_results(library):
    searcher = Searcher(list(library))
    with ThreadPoolExecutor(4) as pool:
        results = set(pool.map(searcher.search, [SearchQuery("controller segfault")] * 8))
    assert results == {library.searcher.search(SearchQuery("controller segfault"))}


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        pytest.param(
            "sreprot rounding for alice in /scratch/x9q",
            "sreport rounding for in",
            id="private words",
        ),
        pytest.param(
            "when was --shelf-width added?", "when was --shelf-width added", id="an option"
        ),
        pytest.param(
            'has "Fix the build on OpenBSD." landed',
            'has "Fix the build on OpenBSD." landed',
            id="quoted",
        ),
        pytest.param("QueueSliceLimit=hunter2 ignored", "QueueSliceLimit= ignored", id="a value"),
        pytest.param(
            "[2024-01-09T22:15:03.870] agent queue on cn204", "agent queue on", id="a log line"
        ),
    ],
)
def test_only_known_words_are_recognised_and_they_find_the_same(library, search, typed, kept):
    assert library.searcher.recognised(typed) == kept
    assert first(search(kept)) == first(search(typed))


def test_an_advisory_says_what_a_fix_is_for(library):
    notes = library.products["slurm"]
    fix = structs.replace(change_with(notes, "two triggers"), cves=("CVE-2030-2222",))
    others = [change for change in notes.changes if change.key != fix.key]
    advised = ProductNotes(notes.product, notes.releases, [*others[:3], fix, *others[3:]])
    advised.advisories = (
        Advisory("CVE-2030-2222", "slurm", summary="A lodger can read any mailbox."),
    )
    results = Searcher([advised]).search(SearchQuery("lodger reads a mailbox"))
    assert results.changes[0] is fix
