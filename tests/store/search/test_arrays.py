import numpy as np
import pytest

from store.search.arrays import known_places


@pytest.mark.parametrize(
    ("known", "places"),
    [
        pytest.param([2, 5, 7], [1, 0], id="some are known"),
        pytest.param([], [], id="nothing is known"),
    ],
)
def test_only_known_numbers_have_places(known, places):
    assert known_places(np.array(known, int), np.array([5, 9, 2, 3])).tolist() == places
