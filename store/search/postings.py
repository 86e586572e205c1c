"""Which changes have one term of a question. Terms recur, so this is worked out once for each."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from store.search.arrays import Floats, Ints
from store.search.attributes import Attributes
from store.search.concordance import CELLS_PER_ROW
from store.search.corpus import Corpus
from store.search.index import Field
from store.search.words import Phrase

# A row's mark has a bit for each field that has the term, and then one for each with a synonym.
_MARK_BITS = 2 * len(Field)
_MARKS = range(2**_MARK_BITS)
_BITS = np.array([[mark >> bit & 1 for mark in _MARKS] for bit in range(_MARK_BITS)], bool)
# By field and mark: whether the field has the term itself, and whether it has that or a synonym.
EXACT = _BITS[: len(Field)]
ALIKE = EXACT | _BITS[len(Field) :]

_FIELD_WORTH = np.array([1, 0.7, 0.5])[:, None]
_WORTH_IF_EXACT = (EXACT * _FIELD_WORTH).max(axis=0)
_WORTH_IF_ALIKE = (ALIKE * _FIELD_WORTH).max(axis=0)
_COUNTED = np.array([EXACT[Field.TEXT], ALIKE[Field.TEXT], EXACT[Field.COMMITS]], int)


class Postings:
    def __init__(
        self,
        corpus: Corpus,
        attributes: Attributes,
        spellings: Collection[Phrase],
        synonyms: Collection[Phrase],
        product: str,
    ) -> None:
        """Every change of `product` has the term, since the term is its name."""
        self._attributes = attributes
        concordance = corpus.concordance
        cells = np.zeros(len(corpus) * CELLS_PER_ROW, bool)
        cells[concordance.cells_with(spellings)] = True
        if synonyms:
            cells[concordance.cells_with(synonyms) + len(Field)] = True
        marks = np.packbits(cells, bitorder="little")
        if product:
            marks[attributes.rows_of[product]] |= 1 << Field.TEXT
        self.rows = (marks != 0).nonzero()[0].astype(np.int32)
        self.marks = marks.take(self.rows)

        rows_by_mark = np.bincount(self.marks, minlength=len(_MARKS))
        in_texts, alike_in_texts, in_commits = (_COUNTED @ rows_by_mark).tolist()
        # A word that commit messages use and entries do not is conversation, and names nothing.
        self.formality: float = min((in_texts + 2) / (in_commits + 2), 1) ** 0.3
        self.exact_rarity = corpus.rarity(in_texts)
        self.alike_rarity = corpus.rarity(alike_in_texts)
        # By mark: good enough to choose the candidates by.
        self.rough_scores: Floats = (
            self.alike_rarity * _WORTH_IF_ALIKE + self.exact_rarity / 3 * _WORTH_IF_EXACT
        )

        # Its single words are known by their tokens, and its longer phrases by their places.
        phrases = [*spellings, *synonyms]
        self.tokens = [concordance.token(phrase[0]) for phrase in phrases if len(phrase) == 1]
        self.places = [concordance.places(phrase) for phrase in phrases if len(phrase) > 1]

    @cached_property
    def first_series(self) -> Ints:
        """By product: the number of the first series in which an entry has it."""
        return self._attributes.first_series(self.rows[EXACT[Field.TEXT].take(self.marks)])
