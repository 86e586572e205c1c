"""What words mean, as a small table of vectors.

deploy/word_vectors.py makes it; see word_vectors/README.md.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from store.search.arrays import Floats, Ints

FOLDER = Path(__file__).with_name("word_vectors")
CONTINUATION = "##"  # marks a piece that cannot begin a word
_LONGEST_WORD = 40
_NO_PIECE = (0, 0)

# The table lists words from the commonest down, and a commoner word says less.
_TYPICAL_RANK = 5000
_RANK_OFFSET = 300
_RANK_EXPONENT = 0.12
_UNLISTED_SPECIFICITY = 1.25


class Vectors:
    """The vectors of a list of words. Each is worked out when it is first needed."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._rows = np.zeros((len(words), _table().shape[1]), np.float32)
        self._is_filled = np.zeros(len(words), bool)
        self._is_complete = False

    def __len__(self) -> int:
        return len(self.words)

    def of(self, numbers: Ints) -> Floats:
        if not self._is_complete:
            self._fill(numbers[~self._is_filled.take(numbers)])
        return self._rows.take(numbers, axis=0)

    def complete(self) -> None:
        self._fill(np.flatnonzero(~self._is_filled))
        self._is_complete = True

    def _fill(self, numbers: Ints) -> None:
        # Threads that race here write the same values, and a row is marked only once it is whole.
        if len(numbers):
            self._rows[numbers] = embed([self.words[number] for number in numbers.tolist()])
            self._is_filled[numbers] = True


@lru_cache(maxsize=4096)
def vector_of(word: str) -> Floats:
    vector: Floats = embed([word])[0]
    return vector


def embed(words: Sequence[str]) -> Floats:
    """A row of length 1 for each word, or of zeros if the table has none of its letters."""
    # A word that the table lacks is the sum of its pieces, the longer ones counting for more.
    starts, pieces = [], list[tuple[int, int]]()
    for word in words:
        starts.append(len(pieces))
        pieces += list(_pieces(word[:_LONGEST_WORD])) or [_NO_PIECE]
    rows, letters = zip(*pieces, strict=True)
    weighted = _table().take(rows, axis=0) * np.array(letters, np.float32)[:, None]
    return unit(np.add.reduceat(weighted, starts))


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.vecdot(vectors, vectors))[:, None]
    scaled: Floats = vectors / (lengths + np.float32(1e-9))
    return scaled


def specificity(word: str) -> float:
    """How much a word says in ordinary English: about 1, and less for the commonest words."""
    rank = _ranks().get(word)
    if rank is None:
        return _UNLISTED_SPECIFICITY
    return float(((rank + _RANK_OFFSET) / _TYPICAL_RANK) ** _RANK_EXPONENT)


def is_english(word: str) -> bool:
    """Whether a word is common enough for the table to list it whole."""
    return word in _ranks()


def _pieces(word: str) -> Iterator[tuple[int, int]]:
    """The row and the length of each piece, always taking the longest that the table has."""
    ranks = _ranks()
    prefix = ""
    while word:
        length = len(word)
        while length and prefix + word[:length] not in ranks:
            length -= 1
        if length:
            yield ranks[prefix + word[:length]], length
        word = word[max(length, 1) :]
        prefix = CONTINUATION


@cache
def _ranks() -> dict[str, int]:
    words = (FOLDER / "words.txt").read_text("utf-8").split()
    return dict(zip(words, range(len(words)), strict=True))


@cache
def _table() -> Ints:
    # Mapped rather than read: one question needs a few hundred rows.
    return np.asarray(np.load(FOLDER / "vectors.npy", mmap_mode="r"))
