import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from store.search.concordance import CELLS_PER_ROW, Concordance
from store.search.index import GAP, Field

TOKENS = {"": GAP, "job": 1, "step": 2, "hang": 3}
fields = st.lists(st.sampled_from(["job", "step", "hang"]), max_size=6)
changes = st.lists(st.tuples(*[fields] * len(Field)), min_size=1, max_size=5)
phrases = st.lists(st.sampled_from(["job", "step", "hang", "unknown"]), min_size=1, max_size=4)


@given(changes, phrases)
def test_a_phrase_is_found_in_just_the_fields_that_have_it(changes, phrase):
    all_fields = [[*field, ""] for change in changes for field in change]
    tokens = np.array([TOKENS[stem] for field in all_fields for stem in field])
    concordance = Concordance(tokens, np.array(list(map(len, all_fields))), TOKENS)

    expected = {
        row * CELLS_PER_ROW + number
        for row, change in enumerate(changes)
        for number, field in enumerate(change)
        if any(field[start : start + len(phrase)] == phrase for start in range(len(field)))
    }
    assert set(concordance.cells_with([tuple(phrase)]).tolist()) == expected
    assert concordance.has_phrase(tuple(phrase)) == bool(expected)
