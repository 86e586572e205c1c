"""The candidates in order, and those of them that answer equally well."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from store.model import Change
from store.search.arrays import Floats
from store.search.candidates import Candidates
from store.search.features import features
from store.search.query import Hit
from store.text import wording

_MOST_HITS = 10
_MOST_EQUALS = 4
_EQUAL_WITHIN = 3.0


class Ranking:
    def __init__(self, candidates: Candidates, weights: Mapping[str, float], preferred: frozenset[str]) -> None:
        self.candidates = candidates
        self.features = features(candidates) | {"site_runs_it": [c.product in preferred for c in candidates.changes]}
        self.scores: Floats = sum(np.multiply(value, weights[name]) for name, value in self.features.items())
        self.order: list[int] = np.argsort(-self.scores, kind="stable").tolist()
        self.best = self.order[0]

    def hits(self) -> tuple[Hit, ...]:
        """A change that was taken back is followed by the one that did so, whatever words that has."""
        changes, notes = self.candidates.changes, self.candidates.facts.notes
        scores: dict[Change, float] = {}
        for each in [*self.equals, *self.order[:_MOST_HITS]]:
            scores.setdefault(changes[each], float(self.scores[each]))
            if each == self.equals[-1] and (best := changes[self.best]).reverted_by:
                if revert := notes[best.product].change(best.reverted_by):
                    scores.setdefault(revert, float(self.scores[each]))
        return tuple(Hit(change, score) for change, score in scores.items())[:_MOST_HITS]

    @cached_property
    def equals(self) -> list[int]:
        """The best and any of the same wording; or, if only a few have every word of the question, those few."""
        changes, scores = self.candidates.changes, self.scores
        words = wording(changes[self.best].text)
        same = [each for each in self.order[:30] if wording(changes[each].text) == words]
        content = [not term.is_filler for term in self.candidates.wording.terms]
        complete = self.candidates.exact[content].min(axis=0) == 1
        close = [each for each in self.order if complete[each] and scores[each] > scores[self.best] - _EQUAL_WITHIN]
        close = [each for each in close if not self._retells(changes[each])]
        return list(dict.fromkeys([*same, *close])) if complete[self.best] and len(close) <= _MOST_EQUALS else same

    @cached_property
    def rivals(self) -> list[int]:
        changes = self.candidates.changes
        return [each for each in self.order[:30] if each not in self.equals and not self._retells(changes[each])]

    def _retells(self, change: Change) -> bool:
        """A release's summary and its list of changes tell of the same thing in different words."""
        best = self.candidates.changes[self.best]
        series = {entry.release.version.series for entry in best.entries}
        same_release = change.product == best.product and change.entries[0].release.version.series in series
        return same_release and change.genre is not best.genre
