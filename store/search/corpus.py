"""Every loaded product's index as one, so that a word weighs the same in all of them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np

from store.rules.notes import ProductNotes
from store.search.arrays import Floats, Ints, starts_of
from store.search.concordance import Concordance
from store.search.index import GAP, Field, ProductIndex, build_index
from store.search.vectors import Vectors
from store.search.words import Phrase

# A few dozen entries say little about which words are rare, so they are counted among this many
# more that lack the word.
_UNSEEN_ROWS = 1000
_RAREST_SHARE = 1 / 4000


class Corpus:
    """A row is a change. Tokens and places are as in the concordance."""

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
        self.concordance = Concordance(self.tokens, field_sizes, self._tokens_by_stem)
        self.rarities = self._rarities_in_texts()  # by token

    def __len__(self) -> int:
        return len(self.changes)

    def rarity(self, rows: int) -> float:
        """The inverse document frequency of what this many rows have, from 0 to 1."""
        share = rows / (len(self.changes) + _UNSEEN_ROWS)
        return math.log(min(max(share, _RAREST_SHARE), 1), _RAREST_SHARE)

    def has_entry_with(self, stem: str) -> bool:
        """Whether an entry has it, and not only a commit message."""
        token = self._tokens_by_stem.get(stem)
        return token is not None and token < len(self.vectors)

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

    def _rarities_in_texts(self) -> Floats:
        places, _ = self.text_places(np.arange(len(self)))
        uses = np.bincount(self.tokens.take(places), minlength=len(self.vectors)).tolist()
        by_uses = {count: self.rarity(count) for count in set(uses)}
        rarities = np.array([by_uses[count] for count in uses], np.float32)
        rarities[GAP] = 0
        return rarities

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
