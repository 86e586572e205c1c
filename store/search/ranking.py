"""The candidates in order: which answer equally well, and which are rivals of the best."""

import datetime
import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from store.model.changes import Change, Kind
from store.model.text import wording
from store.rules.faults import is_feature, is_of_release, may_fix, may_have_fault
from store.search.arrays import Floats
from store.search.candidates import Candidates
from store.search.features import Features, context_features, word_features
from store.search.query import Hit

# Scores are log-odds. These terms are chosen and not fitted, since they say what people ask about
# and no set of labelled questions can.
_QUOTED_WHOLE = 6.0
_OF_CITED_RELEASE = 6.0
_SITE_RUNS_IT = 3.0
_PRODUCT_IS_NAMED = 1.0
_OUTSIDE_CHANGE_LIST = -2.5
_FEATURE_FOR_BUG = -2.0
_FIX_IS_LACKED = 3.0  # whoever sees a symptom is seldom asking about a fix that they already have
_PER_LOG_RELEASE = -0.6  # the longer a fault went unfixed, the likelier that it came in later
_IF_NO_FAULT_IS_TOLD = 0.6
# This far behind the best words, a fix is about something else, whether it is lacked or not.
_UNRELATED_FROM = 11.0

_SHARE_OF_A_TWIN = 0.6  # of the question's words that the best has
_LONG_AGO = datetime.timedelta(days=3 * 365)  # few sites update to a release that is older

_MOST_HITS = 10
_MOST_RIVALS = 30
_MOST_EQUALS = 3
_NAME_TERMS = 2
_TELLING_LETTERS = 12


class Ranking:
    """A candidate is known here by its number among the candidates."""

    def __init__(self, candidates: Candidates, weights: Mapping[str, float]) -> None:
        self.candidates = candidates
        self.changes = candidates.changes
        words, context = word_features(candidates), context_features(candidates)
        self._features = words | context
        self.word_scores = self._weighted_sum(words, weights)
        self.fitted_scores = self.word_scores + self._weighted_sum(context, weights)
        self.scores = self.fitted_scores + self._chosen_terms()
        self.order: list[int] = (-self.scores).argsort(kind="stable").tolist()
        self.best = self.order[0]
        self.best_change = self.changes[self.best]
        self._wording_of_best = wording(candidates.texts[self.best])

    def feature_of_best(self, name: str) -> float:
        if name not in self._features:
            return 0
        return float(self._features[name][self.best])

    def hits(self) -> tuple[Hit, ...]:
        """If the best change was reverted, its revert comes next, whatever words it has."""
        scores = {self.changes[number]: float(self.scores[number]) for number in self.equals}
        best = self.best_change
        notes = self.candidates.attributes.notes[best.product]
        if best.reverted_by and (revert := notes.change(best.reverted_by)):
            scores.setdefault(revert, min(scores.values()))
        for number in self.order[:_MOST_HITS]:
            scores.setdefault(self.changes[number], float(self.scores[number]))
        return tuple(Hit(change, score) for change, score in scores.items())[:_MOST_HITS]

    @cached_property
    def equals(self) -> list[int]:
        """The best, and any of the same wording. "The SIGPIPE bug" is each fix that names it."""
        same = [number for number in self.order[:_MOST_HITS] if self._reads_like_best(number)]
        if not self._only_names_a_fault():
            return same
        equals = list(same)
        for number in self.order:
            is_named_fix = self.candidates.has_every_word[number] and may_fix(self.changes[number])
            if is_named_fix and number not in same and not self._retells_best(number):
                equals.append(number)
        products = {self.changes[number].product for number in equals}
        if len(equals) > _MOST_EQUALS or len(products) > 1:
            return same
        return equals

    @cached_property
    def rivals(self) -> list[int]:
        others = [number for number in self.order[:_MOST_RIVALS] if number not in self.equals]
        return [number for number in others if not self._retells_best(number)]

    @cached_property
    def open_faults(self) -> list[int]:
        """The candidates that fix a fault which one of the asked releases may have."""
        query, notes = self.candidates.query, self.candidates.attributes.notes
        if not query.running:
            return []
        return [
            number
            for number, change in enumerate(self.changes)
            for release in query.running.get(change.product, ())
            if may_have_fault(notes[change.product], change, release)
        ]

    @cached_property
    def too_old(self) -> frozenset[int]:
        """The candidates that came years before a fault which is said to be new."""
        query = self.candidates.query
        if not self.candidates.topic.is_recent or query.versions or not query.is_about_fault:
            return frozenset()
        return frozenset(filter(self._is_years_old, self.order))

    @cached_property
    def cures_in_series(self) -> list[int]:
        """If the best needs a newer series: the lacked fixes for its symptom in the asked one.

        One fault is often mended in two ways, and only one of them is backported.
        """
        candidates = self.candidates
        if not candidates.query.running or candidates.query.cited:
            return []
        series_gap = candidates.series_gap[candidates.rows]
        if not series_gap[self.best] > 0 or candidates.is_quoted[self.best]:
            return []
        is_symptom = np.array([term.is_symptom for term in candidates.phrasing.terms])
        symptoms_of_best = is_symptom & (candidates.alike[:, self.best] > 0)
        if not symptoms_of_best.any():
            return []
        fits = (series_gap == 0) & candidates.alike[symptoms_of_best].all(axis=0)
        fits &= candidates.weight_found >= _SHARE_OF_A_TWIN * candidates.weight_found[self.best]
        lacked = set(self.open_faults)
        return [number for number in self.order if fits[number] and number in lacked]

    def _is_years_old(self, number: int) -> bool:
        change = self.changes[number]
        latest = self.candidates.attributes.notes[change.product].releases.latest()
        if latest is None or latest.date is None:
            return False
        dates = [entry.release.date for entry in change.entries if entry.release.date]
        return all(latest.date - date > _LONG_AGO for date in dates)

    def _weighted_sum(self, features: Features, weights: Mapping[str, float]) -> Floats:
        table = np.array(list(features.values()), float)
        total: Floats = np.array([weights[name] for name in features]) @ table
        return total

    def _chosen_terms(self) -> Floats:
        candidates, query = self.candidates, self.candidates.query
        attributes, rows = candidates.attributes, candidates.rows
        terms: Floats = _QUOTED_WHOLE * candidates.is_quoted
        terms[~attributes.in_change_list[rows]] += _OUTSIDE_CHANGE_LIST
        if query.preferred:
            terms += _SITE_RUNS_IT * attributes.is_of_product(rows, query.preferred)
        if query.named:
            terms += _PRODUCT_IS_NAMED * attributes.is_of_product(rows, query.named)
        if query.rules_out_features:
            for number in attributes.is_of_kind(rows, Kind.ADDED).nonzero()[0].tolist():
                terms[number] += _FEATURE_FOR_BUG * is_feature(self.changes[number])
        if query.cited:
            is_cited = [self._is_of_cited_release(change) for change in self.changes]
            terms[is_cited] += _OF_CITED_RELEASE
        elif query.is_about_fault:
            belief = 1.0
            if Kind.FIX not in query.kinds:
                # Nothing in "does 23.02 do X" tells of a fault, so there it is only a guess.
                belief = _IF_NO_FAULT_IS_TOLD
            is_related = self.word_scores > self.word_scores.max() - _UNRELATED_FROM
            for number in set(self.open_faults):
                if is_related[number]:
                    terms[number] += belief * self._lacked_fix_term(self.changes[number])
        return terms

    def _is_of_cited_release(self, change: Change) -> bool:
        cited = self.candidates.query.cited.get(change.product, ())
        return any(is_of_release(change, version) for version in cited)

    def _lacked_fix_term(self, change: Change) -> float:
        running = max(release.version for release in self.candidates.query.running[change.product])
        timeline = self.candidates.attributes.timelines[change.product]
        listed = [entry.release.version for entry in change.entries]
        later = [version for version in listed if version > running]
        waits = [timeline.releases_between(running, version) for version in later]
        return max(_FIX_IS_LACKED + _PER_LOG_RELEASE * math.log1p(min(waits, default=0)), 0)

    def _only_names_a_fault(self) -> bool:
        candidates, query = self.candidates, self.candidates.query
        if Kind.FIX not in query.kinds or query.versions:
            return False
        if candidates.content_terms > _NAME_TERMS:
            return False
        return bool(candidates.has_every_word[self.best])

    def _reads_like_best(self, number: int) -> bool:
        text = self.candidates.texts[number]
        # Their first few letters tell most entries apart.
        if not self._wording_of_best.startswith(wording(text[:_TELLING_LETTERS])):
            return False
        is_of_same_product = self.changes[number].product == self.best_change.product
        return is_of_same_product and wording(text) == self._wording_of_best

    def _retells_best(self, number: int) -> bool:
        """A release's summary and its list of changes tell of the same thing in different words."""
        kinds, rows = self.candidates.attributes.document_kinds, self.candidates.row_list
        if kinds[rows[number]] is kinds[rows[self.best]]:
            return False
        change, best = self.changes[number], self.best_change
        if change.product != best.product:
            return False
        series_of_best = [entry.release.version.series for entry in best.entries]
        return change.first_entry.release.version.series in series_of_best
