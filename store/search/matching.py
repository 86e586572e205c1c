"""Which of a question's words each change has, and how near its other words come."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from store.search.arrays import Bools, Floats, Ints, known_places
from store.search.corpus import Corpus
from store.search.postings import Postings
from store.search.vectors import vector_of
from store.search.vocabulary import Term

_NEAR_WORD_WORTH = 0.8
# Cosines between two words' vectors.
_UNRELATED = 0.25
_SAME = 0.75


class Occurrences:
    """Where the whole corpus has each term of a question, and how much each term counts."""

    def __init__(self, corpus: Corpus, terms: Sequence[Term], postings: Sequence[Postings]) -> None:
        self._size = len(corpus)
        self.postings = postings
        self.is_number = np.array([term.is_number for term in terms])
        self.vectors = np.array([vector_of(term.word) for term in terms])

        weights = []
        for term, found in zip(terms, postings, strict=True):
            importance = term.worth * found.formality
            exact, alike = importance * found.exact_rarity, importance * found.alike_rarity
            weights.append((importance, exact, alike))
        self.importance, self.exact_weights, self.alike_weights = np.array(weights, np.float32).T
        # The postings of all terms, one after another.
        self._rows = np.concatenate([found.rows for found in postings], dtype=np.intp)
        self._marks = np.concatenate([found.marks for found in postings])
        self._ends = np.array(list(accumulate(len(found.rows) for found in postings)))

    def rough_scores(self) -> Floats:
        """For every row: good enough to choose the candidates by."""
        scores = [
            (found.rough_scores * importance).take(found.marks)
            for found, importance in zip(self.postings, self.importance.tolist(), strict=True)
        ]
        return np.bincount(self._rows, np.concatenate(scores), self._size).astype(np.float32)

    def marks(self, rows: Ints) -> Ints:
        """By term and by each of these rows, which are in order."""
        is_wanted = np.zeros(self._size, bool)
        is_wanted[rows] = True
        wanted = is_wanted.take(self._rows).nonzero()[0]
        terms = self._ends.searchsorted(wanted, side="right")
        marks = np.zeros((len(self.postings), len(rows)), np.intp)
        marks[terms, rows.searchsorted(self._rows[wanted])] = self._marks[wanted]
        return marks


@dataclass(frozen=True, slots=True)
class Closeness:
    """How near the candidates' texts are to the question in meaning."""

    by_term: Floats  # by term and candidate, from 0 to 1: the nearest word that the text has
    explained: Floats  # the share of the text that the question accounts for
    whole: Floats  # about the cosine between the question and the text


def closeness(corpus: Corpus, found: Occurrences, rows: Ints) -> Closeness:
    places, starts = corpus.text_places(rows)
    tokens = corpus.tokens.take(places).astype(np.intp)
    rarities = corpus.rarities.take(tokens)

    def sum_by_row(amounts: Floats) -> Floats:
        return np.add.reduceat(amounts, starts)

    # Each distinct word is compared once.
    words, word_at = _distinct(tokens, len(corpus.vectors))
    cosines = corpus.vectors.of(words) @ found.vectors.T  # by word and term
    # Taking a text's words as orthogonal gives its vector's length without adding the vectors up.
    question = found.exact_weights @ found.vectors
    along_question = cosines @ found.exact_weights / (math.sqrt(question @ question) + 1e-9)
    lengths = np.sqrt(sum_by_row(rarities**2) + 0.01)
    whole = sum_by_row(rarities * along_question.take(word_at)) / lengths

    by_term = cosines.T.copy()
    by_term[found.is_number] = 0
    near_worth = _nearness(by_term.max(axis=0)) * _NEAR_WORD_WORTH
    is_asked_word = _are_asked_words(corpus, found.postings, places, tokens)
    matched = np.maximum(is_asked_word, near_worth.take(word_at))
    explained = sum_by_row(rarities * matched) / (sum_by_row(rarities) + 0.6)
    nearest = np.maximum.reduceat(by_term.take(word_at, axis=1), starts, axis=1)
    return Closeness(_nearness(nearest), explained, whole)


def _distinct(tokens: Ints, below: int) -> tuple[Ints, Ints]:
    """What `np.unique` gives with `return_inverse`, but without sorting."""
    is_used = np.zeros(below, bool)
    is_used[tokens] = True
    distinct = is_used.nonzero()[0]
    numbers = np.empty(below, np.intp)
    numbers[distinct] = np.arange(len(distinct))
    return distinct, numbers.take(tokens)


def _nearness(cosines: Floats) -> Floats:
    nearness: Floats = np.minimum(np.maximum(cosines - _UNRELATED, 0) / (_SAME - _UNRELATED), 1)
    return nearness


def _are_asked_words(
    corpus: Corpus, postings: Sequence[Postings], places: Ints, tokens: Ints
) -> Bools:
    """For each of the places, which are in order: whether it is part of a term or its synonym."""
    is_asked_token = np.zeros(corpus.number_of_stems, bool)
    is_asked_token[list(chain.from_iterable(found.tokens for found in postings))] = True
    is_asked = is_asked_token.take(tokens)
    if of_phrases := [phrase_places for found in postings for phrase_places in found.places]:
        is_asked[known_places(places, np.concatenate(of_phrases))] = True
    return is_asked
