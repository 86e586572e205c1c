"""Ranking the changes of every loaded product for one question."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from store.model import Genre
from store.notes import ProductNotes
from store.search.query import Hit, Query, Results
from store.search.words import terms, topic


class Searcher:
    def __init__(self, notes: Sequence[ProductNotes]) -> None:
        self._changes = [change for each in notes for change in each.changes]
        self._names = {name.lower() for each in notes for name in (each.product.name, *each.product.aliases)}

    def warm(self) -> None:
        """Load now what the first search would."""
        self.search(Query("warm"))

    def search(self, query: Query) -> Results:
        words = [w for w in topic(query.text) if w.lower() not in self._names and not re.match(r"\d+\.\d", w)]
        scores: dict[int, float] = defaultdict(float)
        total = 0.0
        for term in terms(" ".join(words)):
            rows = self._postings.get(term, [])
            total += (weight := math.log(1 + len(self._changes) / (len(rows) + 1)))
            for row in rows:
                scores[row] += weight
        hits = [
            Hit(change, score / total - len(change.text) / 1e5 - (change.genre is not Genre.CHANGES) / 20)
            for row, score in Counter(scores).most_common(200)
            if (change := self._changes[row]).product in (query.products or {change.product})
        ]
        hits = sorted(hits, key=lambda hit: -hit.score)[:10]
        if not hits or hits[0].score < 0.25:
            return Results()
        equals = sum(hit.score > hits[0].score - 0.01 for hit in hits)
        return Results(tuple(hits), "sure" if hits[0].score > 0.6 and equals < 4 else "possible", (), equals)

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        postings = defaultdict(list)
        for row, change in enumerate(self._changes):
            for term in terms(f"{change.entries[0].scope} {change.text}"):
                postings[term].append(row)
        return postings
