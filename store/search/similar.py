"""The other changes that a question may mean, and those that are near enough to show."""

import numpy as np

from store.model.changes import Change
from store.rules.faults import is_feature, may_fix
from store.search.arrays import Bools
from store.search.confidence import is_quotation
from store.search.ranking import Ranking

# Scores are log-odds: these are 1/20, 1/100 and 1/3000 as likely as the best.
_LOOKALIKE_WITHIN = 3.0
_NEAR_WITHIN = 4.5
_LACKED_WITHIN = 8.0
# Shares of the question's words that the best has.
_NEARLY_SHARE = 0.8
_NEAR_SHARE = 0.6
_IN_REACH_SHARE = 0.5
_SERIES_WITHIN = 2
_MOST_NEAR = 10
_MOST_IN_REACH = 2


def lookalikes(ranking: Ranking) -> tuple[Change, ...]:
    """Those that score nearly as well as the best, and lacked fixes with as many of the words.

    While a version lacks one of these, it is not said to have "the" fix.
    """
    if is_quotation(ranking):
        return ()
    is_close = _scores_within(ranking, _LOOKALIKE_WITHIN) & _has_enough_words(ranking)
    changes = [ranking.changes[number] for number in ranking.rivals if is_close[number]]
    if is_feature(ranking.best_change) and not ranking.candidates.query.rules_out_features:
        # The fixes that came to a feature later do not put in doubt that it is there.
        return tuple(filter(is_feature, changes))
    fits = _is_lacked_fix(ranking) & _says_as_much(ranking)
    fits[ranking.equals] = False
    changes += [ranking.changes[number] for number in ranking.order if fits[number]]
    return tuple(dict.fromkeys(changes))[:_MOST_NEAR]


def near(ranking: Ranking, *, is_sure: bool) -> tuple[Change, ...]:
    """The best and what is worth a look beside it. In doubt, a lacked fix may be further off."""
    is_near = _scores_within(ranking, _NEAR_WITHIN)
    if not is_sure:
        is_near |= _is_lacked_fix(ranking) & _scores_within(ranking, _LACKED_WITHIN)
    is_near &= _has_enough_words(ranking)
    numbers = [*ranking.equals, *ranking.cures_in_series[:_MOST_IN_REACH]]
    numbers += [number for number in ranking.order if is_near[number]]
    if ranking.candidates.query.running and is_feature(ranking.best_change):
        numbers += _mending_the_feature(ranking)
    if ranking.best in ranking.too_old:
        numbers = [*_new_enough(ranking), *numbers]
    if not is_sure:
        numbers = [*numbers[: _MOST_NEAR - _MOST_IN_REACH], *_within_reach(ranking), *numbers]
    return tuple(ranking.changes[number] for number in dict.fromkeys(numbers))[:_MOST_NEAR]


def _mending_the_feature(ranking: Ranking) -> list[int]:
    """A release may have a feature in a broken form, which a patch release mends."""
    candidates = ranking.candidates
    fits = candidates.weight_found >= _NEARLY_SHARE * candidates.weight_found[ranking.best]
    running = candidates.query.running.get(ranking.best_change.product, ())
    asked_series = {release.version.series for release in running}
    mending = []
    for number in set(ranking.open_faults):
        listed_in = {entry.release.version.series for entry in ranking.changes[number].entries}
        if fits[number] and listed_in & asked_series:
            mending.append(number)
    mending.sort(key=lambda number: -ranking.scores[number])
    return mending[:_MOST_IN_REACH]


def _new_enough(ranking: Ranking) -> list[int]:
    """The best fixes that can be for a fault which began lately, when the best of all cannot."""
    fits = _scores_within(ranking, _LACKED_WITHIN) & _has_enough_words(ranking)
    fitting = [number for number in ranking.order if fits[number]]
    return [
        number
        for number in fitting
        if number not in ranking.too_old and may_fix(ranking.changes[number])
    ][:_MOST_IN_REACH]


def _within_reach(ranking: Ranking) -> list[int]:
    """The best lacked fixes that an update within the series would bring, however they score.

    An old entry that fits word for word must not hide a recent one that is worded differently.
    """
    candidates = ranking.candidates
    words_found = candidates.weight_found
    fits = _is_lacked_fix(ranking) & (words_found >= _IN_REACH_SHARE * words_found[ranking.best])
    fits &= candidates.series_gap[candidates.rows] <= 0
    return [number for number in ranking.order if fits[number]][:_MOST_IN_REACH]


def _says_as_much(ranking: Ranking) -> Bools:
    """By candidate: whether it has as many of the words, or nearly and a symptom the best lacks.

    A long entry scores less than a short one with the same words, but may as well be the one meant.
    """
    candidates = ranking.candidates
    share = candidates.weight_found / candidates.weight_found[ranking.best]
    is_symptom = [term.is_symptom for term in candidates.phrasing.terms]
    is_missed = (candidates.alike[:, ranking.best] == 0) & is_symptom
    has_missed_word = candidates.exact[is_missed].any(axis=0)
    says_as_much: Bools = (share >= 1) | ((share >= _NEARLY_SHARE) & has_missed_word)
    return says_as_much


def _scores_within(ranking: Ranking, margin: float) -> Bools:
    is_within: Bools = ranking.scores > ranking.scores[ranking.best] - margin
    return is_within


def _has_enough_words(ranking: Ranking) -> Bools:
    words_found = ranking.candidates.weight_found
    has_enough: Bools = words_found >= _NEAR_SHARE * words_found[ranking.best]
    return has_enough


def _is_lacked_fix(ranking: Ranking) -> Bools:
    """By candidate: whether an asked release may have its fault, which was fixed not long after."""
    candidates, query = ranking.candidates, ranking.candidates.query
    is_lacked = np.zeros(len(ranking.changes), bool)
    if query.running and query.is_about_fault and not query.cited:
        is_lacked[ranking.open_faults] = True
        is_lacked[candidates.series_gap[candidates.rows] > _SERIES_WITHIN] = False
    return is_lacked
