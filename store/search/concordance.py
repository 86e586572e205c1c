"""Where each stem, and each phrase, stands in the corpus.

A token is a stem's number, and a place is a position among the tokens. A cell is one field of one
change.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from store.search.arrays import Ints, starts_of
from store.search.caching import cached_method
from store.search.index import GAP, Field
from store.search.words import Phrase

CELLS_PER_ROW = 8  # more than there are fields, so that a change's cells pack into one byte
_REMEMBERED_PHRASES = 2048


class Concordance:
    def __init__(self, tokens: Ints, field_sizes: Ints, tokens_by_stem: Mapping[str, int]) -> None:
        self._tokens = tokens
        self._tokens_by_stem = tokens_by_stem
        rows = np.arange(len(field_sizes) // len(Field), dtype=np.int32)
        cells = np.add.outer(rows * CELLS_PER_ROW, np.arange(len(Field), dtype=np.int32))
        self._cells = cells.ravel().repeat(field_sizes)  # by place

        uses = np.bincount(tokens, minlength=len(tokens_by_stem))
        self._uses: list[int] = uses.tolist()
        self._first_use: list[int] = starts_of(uses).tolist()
        # These three are sorted by token.
        self._places_by_token = tokens.argsort(kind="stable").astype(np.int32)
        self._cells_by_token = self._cells.take(self._places_by_token)
        self._next_by_token = np.roll(tokens, -1).take(self._places_by_token)
        # The glossary's phrases come up in question after question.
        self.places = cached_method(self._places, _REMEMBERED_PHRASES)

    def token(self, stem: str) -> int:
        """The gap's, for a stem that no change has."""
        return self._tokens_by_stem.get(stem, GAP)

    def uses(self, stem: str) -> int:
        token = self._tokens_by_stem.get(stem)
        if token is None:
            return 0
        return self._uses[token]

    def has_phrase(self, phrase: Phrase) -> bool:
        return len(self.places(phrase)) > 0

    def in_entry(self, phrase: Phrase) -> bool:
        """Whether some entry's own text has it."""
        return bool((self.cells_with([phrase]) % CELLS_PER_ROW == Field.TEXT).any())

    def cells_with(self, phrases: Iterable[Phrase]) -> Ints:
        """The cells in which the phrases occur, with repeats. Those of one phrase are in order."""
        cells = [self._cells[:0]]
        for phrase in phrases:
            if len(phrase) > 2:
                cells.append(self._cells.take(self.places(phrase)))
            else:
                cells.append(self._beginning_with(phrase, self._cells_by_token))
        return np.concatenate(cells, dtype=np.intp)

    def _places(self, phrase: Phrase) -> Ints:
        """Every place that is part of an occurrence of these stems, one after another."""
        tokens = list(map(self.token, phrase))
        if not tokens or GAP in tokens:
            return self._places_by_token[:0]
        starts = self._beginning_with(phrase[:2], self._places_by_token)
        for offset, token in enumerate(tokens[2:], start=2):
            starts = starts[self._tokens.take(starts + offset) == token]
        return np.add.outer(starts, np.arange(len(tokens))).ravel()

    def _beginning_with(self, one_or_two: Phrase, by_token: Ints) -> Ints:
        """Of an array that is sorted by token, the items at which these stems begin."""
        first, last = self.token(one_or_two[0]), self.token(one_or_two[-1])
        if first == GAP or last == GAP:
            return by_token[:0]
        start = self._first_use[first]
        uses = slice(start, start + self._uses[first])
        if len(one_or_two) == 1:
            return by_token[uses]
        return by_token[uses].compress(self._next_by_token[uses] == last)
