"""Whether the best change is the answer: rules for clear cases, a logistic model for the rest."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from store.model.changes import Kind
from store.model.text import wording
from store.rules.faults import is_feature
from store.search.index import Field
from store.search.query import Certainty
from store.search.ranking import Ranking
from store.search.words import stem

# Chances of being right.
_SURE_FROM = 0.88
_DESCRIBED_FROM = 0.7
_LIKELY_FROM = 0.5
_POSSIBLE_FROM = 0.15
_REMOTE_FROM = 0.01
# Shares of the question's words, by weight.
_MOST_WORDS = 0.7
_SURE_NEEDS = 0.5
_POSSIBLE_NEEDS = 0.35
_USEFUL_NEEDS = 0.2
_AMPLE_WEIGHT = math.log1p(2.2)  # about that of three telling words
# Numbers of terms.
_SHORT_TERMS = 5
_BRIEF_TERMS = 7
_SHORTEST_QUOTATION = 3
_TELLING_WEIGHT = 0.5  # that of a word which few entries have
_MANY_RIVALS = 3
_DIAGNOSES = {
    stem("crash"): "crash",
    stem("segfault"): "crash",
    stem("hang"): "hang",
    stem("deadlock"): "hang",
    stem("leak"): "leak",
}


@dataclass(frozen=True, slots=True)
class Evidence:
    signs: dict[str, float]
    is_plain: bool  # the question quotes it, or no rival has every word of the question
    is_barred: bool  # however well its words match, something else is or may be meant
    is_bare: bool  # the question has very few words
    may_be_a_sibling: bool  # of the change that is meant, and so is never sure

    def chance(self, weights: Mapping[str, float]) -> float:
        log_odds = sum(weights[name] * sign for name, sign in self.signs.items())
        return 1 / (1 + math.exp(-log_odds))

    def certainty(self, weights: Mapping[str, float]) -> Certainty:
        chance = self.chance(weights)
        words_found = self.signs["words_found"]
        # A long report has many words that are beside the point, so the amount found counts.
        if self.signs["weight_found"] >= _AMPLE_WEIGHT:
            words_found = max(words_found, _SURE_NEEDS)
        if not self.is_barred:
            is_clear = self.is_plain or (chance >= _SURE_FROM and words_found >= _SURE_NEEDS)
            if is_clear and not self.may_be_a_sibling:
                return Certainty.SURE
            if chance >= _LIKELY_FROM and words_found >= _POSSIBLE_NEEDS:
                return Certainty.LIKELY
        if chance >= _POSSIBLE_FROM or words_found >= _MOST_WORDS:
            return Certainty.POSSIBLE
        if chance >= _REMOTE_FROM and words_found >= _POSSIBLE_NEEDS:
            return Certainty.POSSIBLE
        return Certainty.NONE

    def may_reassure(self, weights: Mapping[str, float]) -> bool:
        """Whether a version that has the best change may be told so, if it lacks no lookalike."""
        certainty = self.certainty(weights)
        if certainty is Certainty.LIKELY and not (self.is_bare or self.may_be_a_sibling):
            return self.chance(weights) >= _DESCRIBED_FROM
        return certainty is Certainty.SURE

    @property
    def is_of_use(self) -> bool:
        """Whether the best change is worth showing at all."""
        return self.signs["words_found"] >= _USEFUL_NEEDS


def evidence(ranking: Ranking) -> Evidence:
    bars = (
        _is_about_other_software,
        _is_another_component,
        _is_another_kind,
        _lacks_number,
        _is_too_old,
        _has_a_cure_in_series,
        _lacks_logged_words,
    )
    return Evidence(
        signs=_signs(ranking),
        is_plain=_is_plain(ranking),
        is_barred=any(bar(ranking) for bar in bars),
        is_bare=ranking.candidates.is_bare,
        may_be_a_sibling=_may_be_a_sibling(ranking) or _is_one_of_many(ranking),
    )


def _signs(ranking: Ranking) -> dict[str, float]:
    candidates, feature = ranking.candidates, ranking.feature_of_best
    terms = candidates.phrasing.terms
    # Every change of a product has the product's name, so that says nothing of this one.
    is_telling = [term.product != ranking.best_change.product for term in terms]
    weights = candidates.found.exact_weights * is_telling
    shares = weights / (weights.sum() + 1e-9)
    missing = 1 - candidates.matched[:, ranking.best]
    is_unknown = [not term.spellings for term in terms]
    score_of_equals = np.logaddexp.reduce(ranking.scores[ranking.equals])
    lead = score_of_equals - np.logaddexp.reduce(ranking.scores[ranking.rivals])
    wordiness = math.log(len(terms))
    lacks_option = candidates.topic.options and not feature("options")
    lacks_identifier = candidates.phrasing.identifiers and not feature("identifiers")
    weight_found = math.log1p(float(weights @ (1 - missing)))
    is_had = _is_had(ranking)
    return {
        "bias": 1,
        "match": float(ranking.fitted_scores[ranking.best]) / 10,
        "lead": math.tanh(lead / 5),
        "words_found": 1 - float(shares @ missing),
        "nothing_missing": feature("nothing_missing"),
        "worst_miss": float((shares * missing).max()),
        "unknown_words": float(shares @ (missing * is_unknown)),
        "name_missing": bool(lacks_option or lacks_identifier),
        "entry_explained": feature("entry_explained"),
        "entry_explained_if_wordy": feature("entry_explained") * wordiness,
        "wordiness": wordiness,
        "word_pairs": math.log1p(feature("word_pairs")),
        "fits_version": max(feature("follows_version"), feature("blames_version")),
        "far_from_version": feature("far_from_version"),
        "weight_found": weight_found,
        # A change that the version has is seldom the one meant, unless it is described well.
        "is_had": is_had,
        "weight_found_if_had": weight_found * is_had,
        "first_mention": feature("first_mention"),
        # The fewer the notes, the likelier it is that the answer is in none of them.
        "size": math.log(len(candidates.corpus)),
    }


def is_quotation(ranking: Ranking) -> bool:
    """Whether the question quotes the best change, and no other."""
    candidates = ranking.candidates
    length = candidates.corpus.lengths[Field.TEXT, candidates.rows[ranking.best]]
    if length < _SHORTEST_QUOTATION or not candidates.is_quoted[ranking.best]:
        return False
    return not candidates.is_quoted[ranking.rivals].any()


def _is_plain(ranking: Ranking) -> bool:
    if is_quotation(ranking):
        return True
    candidates, query = ranking.candidates, ranking.candidates.query
    rivals, kind = ranking.rivals, ranking.best_change.kind
    # Asked when a setting was added, the later fixes that name it are no rivals; and vice versa.
    is_asked = query.asks_for(kind) or (kind is Kind.FIX and kind in query.kinds)
    if is_asked and kind is not Kind.CHANGED and not ranking.feature_of_best("said_earlier"):
        rivals = [rival for rival in rivals if ranking.changes[rival].kind in (kind, Kind.CHANGED)]
    has_all = candidates.alike[candidates.is_content].all(axis=0)
    heaviest_word = (candidates.found.exact_weights * candidates.exact[:, ranking.best]).max()
    if heaviest_word < _TELLING_WEIGHT:
        return False
    return bool(has_all[ranking.best] and not has_all[rivals].any())


def _is_another_component(ranking: Ranking) -> bool:
    """Whether a command heads the entry, as in "sacct - Fix", and only others are asked about."""
    best, terms = ranking.best_change, ranking.candidates.phrasing.terms
    product = ranking.candidates.attributes.notes[best.product].product
    text = best.text.lower()
    head, dash, _ = text.partition(" - ")
    if not dash:
        return False
    components = {component.lower() for component in product.components}
    if head not in components:
        return False
    if any(stem(head) in phrase for term in terms for phrase in term.synonyms):
        return False
    asked = components.intersection(term.word for term in terms)
    return bool(asked) and asked.isdisjoint(re.findall(r"\w+", text))


def _is_another_kind(ranking: Ranking) -> bool:
    """A feature is never the answer to a bug, nor a fix to when a bare name was added."""
    candidates, best = ranking.candidates, ranking.best_change
    query = candidates.query
    if candidates.is_quoted[ranking.best]:
        return False
    if query.rules_out_features:
        return is_feature(best)
    if query.asks_for(Kind.ADDED) and not query.running and candidates.is_bare:
        return best.kind in {Kind.FIX, Kind.REMOVED, Kind.DEPRECATED} - query.kinds
    return False


def _is_too_old(ranking: Ranking) -> bool:
    return ranking.best in ranking.too_old


def _has_a_cure_in_series(ranking: Ranking) -> bool:
    """Nobody is sent to a new series while a patch release has a fix for the same symptom."""
    return bool(ranking.cures_in_series)


def _lacks_logged_words(ranking: Ranking) -> bool:
    """A log line is the program's own words, so an entry about it has most of them as they are."""
    candidates = ranking.candidates
    if not candidates.topic.is_only_a_log or Kind.FIX in candidates.query.kinds:
        return False
    weights = candidates.found.exact_weights * candidates.is_content
    has_word = np.maximum(candidates.exact, candidates.exact_in_commits)[:, ranking.best]
    return bool(weights @ has_word < _MOST_WORDS * weights.sum())


def _is_had(ranking: Ranking) -> bool:
    """Whether a fault is asked about, and no asked release needs the best change."""
    query = ranking.candidates.query
    if not (query.running and query.is_about_fault) or is_feature(ranking.best_change):
        return False
    return ranking.best not in ranking.open_faults


def _may_be_a_sibling(ranking: Ranking) -> bool:
    """Whether it would reassure, though a brief question has a telling word more, or only a name.

    That a version has the fix for "monthly jobs" says nothing of "weekly jobs", and "galera errors"
    may be any fault of galera, even if only one entry has those words.
    """
    candidates, best = ranking.candidates, ranking.best
    if not _is_had(ranking):
        return False
    if _has_another_diagnosis(ranking):
        return True
    if candidates.content_terms > _SHORT_TERMS:
        return False
    if candidates.is_bare and any(term.is_vague for term in candidates.phrasing.terms):
        return True
    is_missing = (candidates.alike[:, best] == 0) & ~candidates.alike_in_commits[:, best]
    is_known = [bool(term.spellings or term.synonyms) for term in candidates.phrasing.terms]
    return bool((candidates.found.alike_weights[is_missing & is_known] >= _TELLING_WEIGHT).any())


def _has_another_diagnosis(ranking: Ranking) -> bool:
    """The fix for a segfault says nothing of a deadlock in the same place."""
    asked = _diagnoses_in(term.word for term in ranking.candidates.phrasing.terms)
    stated = _diagnoses_in(re.findall(r"\w+", ranking.best_change.text.lower()))
    return bool(stated) and not asked <= stated


def _diagnoses_in(words: Iterable[str]) -> set[str]:
    return {_DIAGNOSES[word] for word in map(stem, words) if word in _DIAGNOSES}


def _is_one_of_many(ranking: Ranking) -> bool:
    """ "slurmctld leaks memory" fits a dozen fixes, however likely the next one is."""
    candidates = ranking.candidates
    if not (candidates.is_bare and candidates.query.running) or candidates.query.cited:
        return False
    if candidates.is_quoted[ranking.best] or is_feature(ranking.best_change):
        return False
    return int(candidates.has_every_word[ranking.rivals].sum()) >= _MANY_RIVALS


def _lacks_number(ranking: Ranking) -> bool:
    """In a brief question a number is the point: the fix for glibc 2.43 is not the one for 2.44."""
    candidates, best = ranking.candidates, ranking.best
    if candidates.content_terms > _BRIEF_TERMS:
        return False
    has_term = np.maximum(candidates.alike[:, best], candidates.alike_in_commits[:, best])
    return not has_term[candidates.found.is_number].all()


def _is_about_other_software(ranking: Ranking) -> bool:
    """Whether the question is about other software, of which the best change does not speak."""
    query, topic, best = ranking.candidates.query, ranking.candidates.topic, ranking.best_change
    if best.product in query.titled:
        return False
    # "srun hangs under Open MPI" is about srun; "which Open MPI release works with srun" is not.
    others = topic.subjects
    if best.product not in query.named:
        others = topic.software | query.titled
    said = wording(best.first_entry.scope + best.text)
    return bool(others) and not any(wording(name) in said for name in others)
