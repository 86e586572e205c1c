from store.search.query import Results, SearchQuery
from store.store import Store
from tests.asking import load, news


def test_a_phrase_that_only_another_product_has_finds_nothing(tmp_path):
    store = Store(tmp_path / "relbot.db")
    load(store, news({"23.02.1": ["Fix a seg fault, and a core dump of the backup."]}))
    load(store, "* Changes in MUNGE 0.5.16\n=====\n -- Rewrite the seed file.\n", "MUNGE", "munge")
    query = SearchQuery("segfault", products=frozenset(["munge"]))
    assert store.library().searcher.search(query) == Results()
