"""Every loaded product's index as one, so that a word weighs the same in all of them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from store.rules.notes import ProductNotes
from store.search.arrays import Floats, Ints, starts_of
from store.search.index import GAP, Field, ProductIndex, build_index
from store.search.vectors import Vectors
from store.search.words import Phrase

CELLS_PER_ROW = 8  # more than there are fields, so that a row's cells pack into one byte
# A few dozen entries say little about which words are rare, so they are counted among this many
# more that lack the word.
_UNSEEN_ROWS = 1000
_RAREST_SHARE = 1 / 4000


class Corpus:
    """A row is a change, and a cell one field of a row.

    A token is a stem's number, and a place is a position among the tokens.
    """

    def __init__(self, library: Sequence[ProductNotes]) -> None:
        indexes = [_index_of(notes) for notes in library]
        self.changes = [change for notes in library for change in notes.changes]
        self.texts = [change.text.lower() for change in self.changes]
        self.words = list(dict.fromkeys(chain.from_iterable(index.words for index in indexes)))

        # The stems that entries have come first, and only they have a written form and a vector.
        forms: dict[str, str] = {}
        for index in indexes:
            forms.update(zip(index.stems, index.forms, strict=False))
        self.vectors = Vectors(list(forms.values()))
        self._stems = list(dict.fromkeys(chain(forms, *(index.stems for index in indexes))))
        self._tokens_by_stem = dict(zip(self._stems, range(len(self._stems)), strict=True))
        self.number_of_stems = len(self._stems)
        self.tokens: Ints = np.concatenate([self._renumbered(index) for index in indexes])

        field_sizes = np.diff(np.flatnonzero(self.tokens == GAP), prepend=-1)
        self.lengths = field_sizes.reshape(-1, len(Field)).T.copy() - 1  # by field and row
        self.verbosity = np.log(self.lengths[Field.TEXT] + 3, dtype=np.float32)
        self._row_starts = starts_of(field_sizes)[:: len(Field)].copy()
        first_cells = np.arange(len(self), dtype=np.int32) * CELLS_PER_ROW
        cells = np.add.outer(first_cells, np.arange(len(Field), dtype=np.int32))
        self._cells = np.repeat(cells.ravel(), field_sizes)  # by place

        uses = np.bincount(self.tokens, minlength=len(self._stems))
        self._uses: list[int] = uses.tolist()
        self._first_use: list[int] = starts_of(uses).tolist()
        # These three are sorted by token.
        self._places_by_token = np.argsort(self.tokens, kind="stable").astype(np.int32)
        self._cells_by_token = self._cells.take(self._places_by_token)
        self._next_by_token = np.roll(self.tokens, -1).take(self._places_by_token)
        # The glossary's phrases come up in question after question.
        self.places = lru_cache(maxsize=2048)(self._places)

        tokens_of_texts = self.tokens[self._cells % CELLS_PER_ROW == Field.TEXT]
        in_texts = np.bincount(tokens_of_texts, minlength=len(self.vectors)).tolist()
        by_count = {count: self.rarity(count) for count in set(in_texts)}
        self.rarities: Floats = np.array([by_count[count] for count in in_texts], np.float32)
        self.rarities[GAP] = 0

    def __len__(self) -> int:
        return len(self.changes)

    def rarity(self, rows: int) -> float:
        """The inverse document frequency of what this many rows have, from 0 to 1."""
        share = rows / (len(self.changes) + _UNSEEN_ROWS)
        return math.log(min(max(share, _RAREST_SHARE), 1), _RAREST_SHARE)

    def token(self, stem: str) -> int:
        """The gap's, for a stem that no change has."""
        return self._tokens_by_stem.get(stem, GAP)

    def uses(self, stem: str) -> int:
        token = self._tokens_by_stem.get(stem)
        if token is None:
            return 0
        return self._uses[token]

    def has_entry_with(self, stem: str) -> bool:
        """Whether an entry has it, and not only a commit message."""
        token = self._tokens_by_stem.get(stem)
        return token is not None and token < len(self.vectors)

    def has_phrase(self, phrase: Phrase) -> bool:
        return len(self.places(phrase)) > 0

    def in_entry(self, phrase: Phrase) -> bool:
        """Whether some entry's own text has it."""
        return bool((self.cells_with([phrase]) % CELLS_PER_ROW == Field.TEXT).any())

    def cells_with(self, phrases: Iterable[Phrase]) -> Ints:
        """The cell of each occurrence of each phrase. Those of one phrase are in order."""
        cells = [self._cells[:0]]
        for phrase in phrases:
            if len(phrase) > 2:
                cells.append(self._cells.take(self.places(phrase)))
            else:
                cells.append(self._beginning_with(phrase, self._cells_by_token))
        return np.concatenate(cells, dtype=np.intp)

    def stems_of(self, row: int) -> Phrase:
        """Those of the row's text."""
        start = self._row_starts[row]
        tokens = self.tokens[start : start + self.lengths[Field.TEXT, row]]
        return tuple(map(self._stems.__getitem__, tokens.tolist()))

    def text_places(self, rows: Ints) -> tuple[Ints, Ints]:
        """The places of these rows' texts and gaps, and where each row starts among them."""
        sizes = self.lengths[Field.TEXT].take(rows) + 1
        starts = starts_of(sizes)
        places = (self._row_starts.take(rows) - starts).repeat(sizes)
        return places + np.arange(len(places)), starts

    def _places(self, phrase: Phrase) -> Ints:
        """Every place that is part of an occurrence of these stems, one after another."""
        tokens = list(map(self.token, phrase))
        if not tokens or GAP in tokens:
            return self._places_by_token[:0]
        starts = self._beginning_with(phrase[:2], self._places_by_token)
        for offset, token in enumerate(tokens[2:], start=2):
            starts = starts[self.tokens.take(starts + offset) == token]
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

    def _renumbered(self, index: ProductIndex) -> Ints:
        # The narrowest type that fits: numpy sorts 16-bit numbers several times faster.
        token_type = np.min_scalar_type(len(self._tokens_by_stem))
        tokens = np.array([self._tokens_by_stem[stem] for stem in index.stems], token_type)
        return tokens.take(index.tokens)


def _index_of(notes: ProductNotes) -> ProductIndex:
    stored = notes.search_index or build_index(notes.changes, {})
    index = ProductIndex.from_bytes(stored)
    if notes.advisories:
        return index.with_commit_text(_advisory_summaries(notes))
    return index


def _advisory_summaries(notes: ProductNotes) -> dict[int, str]:
    """By the number of a security fix. Unlike most entries, an advisory says what a hole allows."""
    summaries: dict[str, list[str]] = defaultdict(list)
    for advisory in notes.advisories:
        if len(advisory.covers) <= 1:
            for name in {advisory.id, *advisory.aliases, *advisory.covers}:
                summaries[name].append(advisory.summary)
    texts = {}
    for number, change in enumerate(notes.changes):
        if change.cves:
            texts[number] = " ".join(summary for cve in change.cves for summary in summaries[cve])
    return texts
