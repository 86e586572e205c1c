"""The kinds of array that search works with, and two things to do with them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]


def starts_of(sizes: Ints) -> Ints:
    """Where each of several runs begins, when they are laid end to end."""
    starts: Ints = sizes.cumsum() - sizes
    return starts


def known_places(known: Ints, numbers: Ints) -> Ints:
    """The place in `known`, which is sorted, of each of the numbers that it has."""
    if not len(known):
        return np.empty(0, np.intp)
    places = known.searchsorted(numbers)
    found: Ints = places[known.take(places, mode="clip") == numbers]
    return found
