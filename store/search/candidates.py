"""The changes that are worth ranking for one question, and how they match it."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from store.model.changes import Change
from store.search.arrays import Bools, Floats, Ints
from store.search.attributes import Attributes
from store.search.corpus import Corpus
from store.search.index import Field
from store.search.matching import Occurrences, closeness
from store.search.postings import ALIKE, EXACT, Postings
from store.search.query import SearchQuery
from store.search.topic import Topic
from store.search.vocabulary import Phrasing, Term
from store.search.words import Phrase, stems

_MOST = 100
_MOST_LATER = 30  # of those that came after a release that is asked about
_BARE_TERMS = 4
_CONTEXT_WORTH = 0.7
_INDIRECT_WORTH = 0.7  # of a word that is only near one of the entry's, or only in a commit message
_QUOTATION_EXPLAINS = 0.5  # at least this share of its entry
_PIECE_OF_VERSION = re.compile(r"\d|(?:rc|pre)\d")
# By mark.
_EXACT_IN_ENTRY, _ALIKE_IN_ENTRY = (
    np.maximum(has[Field.TEXT], has[Field.CONTEXT] * np.float32(_CONTEXT_WORTH))
    for has in (EXACT, ALIKE)
)


class Candidates:
    """Tables here are by term and candidate, and other arrays are by candidate."""

    def __init__(
        self,
        corpus: Corpus,
        attributes: Attributes,
        query: SearchQuery,
        topic: Topic,
        phrasing: Phrasing,
        postings_of: Callable[[Term], Postings],
    ) -> None:
        self.corpus = corpus
        self.attributes = attributes
        self.query = query
        self.topic = topic
        self.phrasing = phrasing
        terms = phrasing.terms
        self.found = Occurrences(corpus, terms, list(map(postings_of, terms)))
        self.rows = self._choose_rows()
        self.row_list: list[int] = self.rows.tolist()
        self.changes: list[Change] = list(map(corpus.changes.__getitem__, self.row_list))
        self.texts: list[str] = list(map(corpus.texts.__getitem__, self.row_list))  # in lower case

        marks = self.found.marks(self.rows)
        self.exact = _EXACT_IN_ENTRY.take(marks)
        self.alike = _ALIKE_IN_ENTRY.take(marks)
        self.exact_in_texts = EXACT[Field.TEXT].take(marks)
        self.exact_in_commits = EXACT[Field.COMMITS].take(marks)
        self.alike_in_commits = ALIKE[Field.COMMITS].take(marks)
        self.is_content = np.array([not term.is_filler for term in terms])  # by term
        self.content_terms = sum(not term.is_filler for term in terms)
        self.closeness = closeness(corpus, self.found, self.rows)

    @property
    def is_bare(self) -> bool:
        """Whether the question is hardly more than a name, as "sacct TotalCPU is wrong" is."""
        return self.content_terms <= _BARE_TERMS

    @cached_property
    def has_every_word(self) -> Bools:
        complete: Bools = self.exact[self.is_content].min(axis=0) > 0
        return complete

    @cached_property
    def matched(self) -> Floats:
        """How well each candidate has each term in any way at all, from 0 to 1."""
        indirect = np.maximum(self.closeness.by_term, self.alike_in_commits)
        matched: Floats = np.maximum(self.alike, _INDIRECT_WORTH * indirect)
        return matched

    @cached_property
    def weight_found(self) -> Floats:
        """How much of the question each candidate has."""
        weights: Floats = (self.found.alike_weights * self.is_content) @ self.matched
        return weights

    @cached_property
    def is_quoted(self) -> Bools:
        quoted = np.zeros(len(self.rows), bool)
        for number in (self.closeness.explained > _QUOTATION_EXPLAINS).nonzero()[0].tolist():
            quoted[number] = self._quotes(self.corpus.stems_of(self.row_list[number]))
        return quoted

    @cached_property
    def series_gap(self) -> Floats:
        """By row: how many series after the question's version a change came. NaN without one."""
        gaps = np.full(self.attributes.size, np.nan, np.float32)
        for name, rows in self.attributes.rows_of.items():
            if version := self.query.versions.get(name):
                asked_series = self.attributes.timelines[name].series_number(version)
                gaps[rows] = self.attributes.series[rows] - asked_series
        return gaps

    def _quotes(self, entry: Phrase) -> bool:
        """The entry's versions and product names may have been blanked in the quotation."""
        for quotation in filter(set(entry).issuperset, self.topic.quotations):
            blanked = set(filter(_PIECE_OF_VERSION.match, entry))
            blanked.update(*map(stems, self.query.titled))
            kept = tuple(stem for stem in entry if stem in quotation or stem not in blanked)
            if kept == quotation:
                return True
        return False

    def _choose_rows(self) -> Ints:
        words = self.found.rough_scores()
        for name, rows_of_product in self.attributes.rows_of.items():
            if self.query.products and name not in self.query.products:
                words[rows_of_product] = 0
        # The longer the question, the more entries share words with it by chance.
        prior_weight = self.found.exact_weights.sum() / 6
        scores = words - 0.4 * self.corpus.verbosity + prior_weight * self._prior()
        matching = words > 0
        rows = _best_rows(scores, matching, _MOST)
        if self.query.running:
            # However many old fixes read alike, those that a release may lack must be weighed too.
            later_rows = _best_rows(scores, matching & self._listed_later(), _MOST_LATER)
            rows = np.array(sorted({*rows.tolist(), *later_rows.tolist()}), np.intp)
        return rows

    def _prior(self) -> Floats:
        prior: Floats = self.attributes.prominence.copy()
        for name in self.query.named.intersection(self.attributes.rows_of):
            prior[self.attributes.rows_of[name]] += 0.5
        if self.query.versions:
            prior += self.series_gap == 0
            prior += (self.series_gap == 1) * np.float32(0.4)
        return prior

    def _listed_later(self) -> Bools:
        later = np.zeros(self.attributes.size, bool)
        for name, rows in self.attributes.rows_of.items():
            if releases := self.query.running.get(name):
                newest = max(release.version for release in releases)
                later[rows] = self.attributes.timelines[name].listed_after(newest)
        return later


def _best_rows(scores: Floats, eligible: Bools, count: int) -> Ints:
    rows = eligible.nonzero()[0]
    if len(rows) <= count:
        return rows
    best = rows.take(scores.take(rows).argpartition(-count)[-count:])
    best.sort()
    return best
