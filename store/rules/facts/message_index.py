"""Which formats have each pair of neighbouring words. Thousands share a word, but few a pair."""

import math
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import chain
from zlib import crc32

from store.model.printf import format_words

# An item is a pair's checksum, and below it the number of a format that has the pair.
_NUMBER_BITS = 32
_NUMBER_MASK = (1 << _NUMBER_BITS) - 1


def word_pairs(words: Sequence[str], apart: int = 1) -> set[str]:
    return set(map(" ".join, zip(words, words[apart:], strict=False)))


def build_message_index(formats: Sequence[str]) -> bytes:
    """Of formats that have the same pairs of a text, the earlier will count as the better."""
    items = []
    for number, format in enumerate(formats):
        words = [word.text for word in format_words(format)]
        items += [_first_item(pair) | number for pair in word_pairs(words)]
    return array("Q", sorted(items)).tobytes()


class MessageIndex:
    """Every question is looked up here, so it is one sorted array that loads at once."""

    def __init__(self, stored: bytes) -> None:
        self._items = array("Q", stored)

    def best(self, pairs: Iterable[str], *, least: int, limit: int) -> list[int]:
        """The numbers of the formats with at least so many of the pairs. Rare pairs count more."""
        by_pair = [found for pair in sorted(pairs) if (found := self._formats_with(pair))]
        if len(by_pair) < least:
            return []
        counts = Counter(chain.from_iterable(by_pair))
        scores = {number: 0.0 for number, count in counts.items() if count >= least}
        if not scores:
            return []
        for found in by_pair:
            rarity = math.log(len(self._items) / len(found))
            for number in scores.keys() & found:
                scores[number] += rarity
        return nlargest(limit, scores, key=lambda number: (scores[number], -number))

    def _formats_with(self, pair: str) -> list[int]:
        first = _first_item(pair)
        start = bisect_left(self._items, first)
        if start == len(self._items) or self._items[start] > first + _NUMBER_MASK:
            return []
        end = bisect_left(self._items, first + _NUMBER_MASK, start)
        return [item & _NUMBER_MASK for item in self._items[start:end]]


def _first_item(pair: str) -> int:
    return crc32(pair.encode()) << _NUMBER_BITS
