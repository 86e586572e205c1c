"""What a running bot holds in memory, while notes are published beside it."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

from handlers.digests.due import DuePosts
from handlers.warm_up import warm_up
from store.catalog import products_folder
from store.search.query import SearchQuery
from store.store import Store
from tests.asking import NOW, load, news, said
from tests.source_repo import synced_store

OLD = {"23.02.1": ["Fix a seg fault when a job array is requeued."]}
NEW = {"23.02.2": ["Fix a deadlock in sview."], **OLD}


def test_a_question_that_began_before_a_sync_does_not_bring_back_the_old_notes(store, monkeypatch):
    load(store, news(OLD))
    library = store.library

    def publish():
        load(store, news(NEW))
        return library()

    def library_after_a_sync():
        monkeypatch.undo()
        with ThreadPoolExecutor() as other_thread:
            published.append(other_thread.submit(publish).result())
        return library()

    published = []
    monkeypatch.setattr(store, "library", library_after_a_sync)
    answer = said(store, "when was the sview deadlock fixed")

    assert store.library() is published[0]
    assert "Fixed in Slurm 23.02.2" in answer


def test_a_snapshot_is_of_the_same_moment_as_its_library(store):
    load(store, news(OLD))
    with store.snapshot() as library, ThreadPoolExecutor() as other_thread:
        other_thread.submit(load, store, news(NEW)).result()
        assert store.products.all()["slurm"].generation == library.generations["slurm"]
    assert store.library().generations != library.generations


def test_the_search_tables_of_replaced_notes_are_freed(store):
    load(store, news(OLD))
    warm_up(store)
    corpus = store.library().searcher.candidates(SearchQuery("seg fault")).corpus
    tables = weakref.WeakSet([corpus, corpus.concordance])
    del corpus

    load(store, news(NEW))
    warm_up(store)
    gc.collect()

    assert not tables


def test_looking_for_due_posts_does_not_keep_replaced_notes(store):
    load(store, news(OLD))
    due_posts = DuePosts(store)
    due_posts.channels_and_people(NOW)
    old_library = weakref.ref(store.library())

    load(store, news(NEW))
    store.library()

    assert old_library() is None


def test_an_edited_product_file_reaches_what_is_held_of_the_source(tmp_path):
    store = synced_store(tmp_path)

    def api_versions_with_a_plugin():
        slurm = store.library().products["slurm"].product
        history = store.facts.source_history(slurm)
        return history.names_in_any(store.facts.releases(slurm), {"old"})

    assert api_versions_with_a_plugin() == set()

    folder = products_folder(store.database.path)
    folder.mkdir()
    (folder / "slurm.toml").write_text('title = "Slurm"\n[api]\nversions = "select/(old)_fit"\n')
    store.reload_catalog()
    load(store, news(NEW))

    assert api_versions_with_a_plugin() == {"old"}


def test_the_first_product_of_a_running_bot_comes_with_its_new_file(store):
    assert not store.library()

    folder = products_folder(store.database.path)
    folder.mkdir()
    (folder / "tool.toml").write_text('title = "Tool"\nlinear = true\n')
    notes = "# Changelog\n\n## 1.1 (2024-01-02)\n\n- Fix a hang.\n"
    load(Store(store.database.path), notes, "CHANGELOG.md", "tool")

    assert store.library().products["tool"].product.linear
