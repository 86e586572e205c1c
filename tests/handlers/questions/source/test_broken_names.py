from handlers.model.query import as_search
from tests.asking import ask, load, news, state
from tests.source_repo import synced_store


def test_having_a_name_does_not_outweigh_lacking_the_fix_that_makes_it_work(tmp_path):
    store = synced_store(tmp_path)
    fix = "Fix QuietHours not working with sinfo."
    load(store, news({"23.02.1": [fix]}), "NEWS-23.02")
    assert state(ask(store, "does 23.02.0 have QuietHours")) == "has"
    (query,) = ask(store, "does sinfo work with QuietHours on 23.02.0").queries
    answer = ask(store, "", queries=(as_search(query),))
    assert (state(answer), answer.matches[0].text) == ("lacks", fix)
