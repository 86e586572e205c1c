"""Answering one query from the changes of every loaded product."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from store.model.changes import Kind
from store.rules.notes import ProductNotes
from store.search.attributes import Attributes
from store.search.candidates import Candidates
from store.search.confidence import evidence
from store.search.corpus import Corpus
from store.search.postings import Postings
from store.search.query import Certainty, Results, SearchQuery
from store.search.ranking import Ranking
from store.search.similar import lookalikes, near
from store.search.subjects import SubjectSearch
from store.search.topic import read_topic
from store.search.vectors import vector_of
from store.search.vocabulary import Term, Vocabulary
from store.search.weights import Weights
from store.search.words import FILLER

_REMEMBERED_TERMS = 2048
_COMMON_WORDS = 1000


class _Tables:
    def __init__(self, library: Sequence[ProductNotes], weights: Weights) -> None:
        self.corpus = Corpus(library)
        self.attributes = Attributes(library)
        products = [notes.product for notes in library]
        self.vocabulary = Vocabulary(self.corpus, products, weights.words)
        self._postings = lru_cache(_REMEMBERED_TERMS)(
            partial(Postings, self.corpus, self.attributes)
        )

    def postings_of(self, term: Term) -> Postings:
        return self._postings(term.spellings, term.synonyms, term.product)


class Searcher:
    """Safe to share between threads."""

    def __init__(self, library: Sequence[ProductNotes], weights: Weights | None = None) -> None:
        self._weights = weights or Weights.load()
        self._notes = {notes.product.name: notes for notes in library if notes.changes}
        self._loading = threading.Lock()
        self._tables: _Tables | None = None

    def warm(self) -> None:
        """Work out now what the first searches would."""
        if not self._notes:
            return
        tables = self._load()
        tables.corpus.vectors.complete()
        for word in tables.corpus.words[:_COMMON_WORDS]:
            for term in tables.vocabulary.phrasing(word, (), tuple(self._notes)).terms:
                tables.postings_of(term)
                vector_of(term.word)

    def search(self, query: SearchQuery) -> Results:
        candidates = self.candidates(query)
        if candidates is None:
            return Results()
        ranking = Ranking(candidates, self._weights.ranking)
        found = evidence(ranking)
        if not found.is_of_use:
            return Results()
        repairs = candidates.phrasing.repairs.items()
        certainty = found.certainty(self._weights.confidence)
        return Results(
            hits=ranking.hits(),
            certainty=certainty,
            equals=len(ranking.equals),
            near=near(ranking, is_sure=certainty is Certainty.SURE),
            lookalikes=lookalikes(ranking),
            may_reassure=found.may_reassure(self._weights.confidence),
            rules_out_features=candidates.query.rules_out_features,
            is_too_old=ranking.best in ranking.too_old,
            words_found=found.signs["words_found"],
            repairs=tuple((typed, meant) for typed, meant in repairs if meant not in FILLER),
        )

    def recognised(self, text: str) -> str:
        """The text with typos repaired, less any word that the notes, commits and glossary lack."""
        if not self._notes:
            return ""
        return self._load().vocabulary.recognised(read_topic(text).text)

    def subject_search(self, text: str, product: str) -> SubjectSearch | None:
        """How to look for a text among the subjects of a product's commits."""
        if product not in self._notes:
            return None
        tables = self._load()
        phrasing = tables.vocabulary.phrasing(read_topic(text).text, (), (product,))
        return SubjectSearch(phrasing, tables.corpus)

    def candidates(self, query: SearchQuery) -> Candidates | None:
        """None if no change has any word of the question."""
        searched = [name for name in self._notes if name in query.products or not query.products]
        if not searched:
            return None
        tables = self._load()
        topic = read_topic(query.text)
        titled = []
        if len(searched) > 1:
            # One product's name may be a word in another's notes, as "munge" is in Slurm's.
            titled = [name for name in searched if name in query.titled]
        phrasing = tables.vocabulary.phrasing(topic.text, tuple(titled), tuple(searched))
        if all(term.is_filler or term.product for term in phrasing.terms):
            return None
        if query.running and phrasing.describes_failure and query.is_about_fault:
            query = replace(query, kinds=query.kinds | {Kind.FIX})
        candidates = Candidates(
            tables.corpus, tables.attributes, query, topic, phrasing, tables.postings_of
        )
        if not candidates.changes:
            return None
        return candidates

    def _load(self) -> _Tables:
        with self._loading:
            if self._tables is None:
                self._tables = _Tables(list(self._notes.values()), self._weights)
            return self._tables
