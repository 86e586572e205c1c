"""The named features whose weighted sum ranks the candidates. Each is an array, by candidate."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from store.model import Change, Kind
from store.search.arrays import Bools, Floats
from store.search.candidates import Candidates
from store.search.facts import KINDS
from store.search.index import Field
from store.search.matching import find, row_counts
from store.search.words import Phrase, stems
from store.versions import Version

Features = dict[str, ArrayLike]

_USUAL_TERMS = 8
_MOST_QUOTES = 40


def features(each: Candidates) -> Features:
    table = _words(each) | _entry(each) | _kind(each) | _version(each) | _product(each)
    # A report has more words that its answer lacks than a terse question, and is more often about recent releases.
    wordiness = np.log(np.clip(len(each.wording.terms), 2, 32) / _USUAL_TERMS)
    wordy = ("near_words", "entry_explained", "entry_length", "recency")
    return table | {f"{name}_if_wordy": np.multiply(table[name], wordiness) for name in wordy}


def _words(each: Candidates) -> Features:
    found, close = each.found, each.closeness
    scale = found.exact_weights.sum() ** -0.3
    quoted = {(p[i : i + 3]) for p in map(stems, each.reading.quoted) for i in range(len(p) - 2)}
    identifiers = find(each.corpus, each.wording.identifiers)
    asks_when_added = Kind.ADDED in each.reading.kinds and Kind.FIX not in each.reading.kinds
    content = np.array([not term.is_filler for term in each.wording.terms])
    return {
        "same_words": found.exact_weights @ each.exact * scale,
        "synonyms": found.alike_weights @ each.alike * scale,
        "near_words": found.exact_weights @ np.maximum(close.by_term, each.exact) * scale,
        "synonyms_or_commit": found.alike_weights @ np.maximum(each.alike, each.alike_in_commits) * scale,
        "commit_words": found.exact_weights @ each.exact_in_commits * scale,
        "word_pairs": _phrases(each, _find_each(each, each.wording.pairs)) * scale,
        "quotations": _phrases(each, _find_each(each, sorted(quoted)[:_MOST_QUOTES])) * scale,
        "identifiers": _phrases(each, identifiers[:, : Field.COMMITS]) * scale,
        "nothing_missing": (found.importance @ np.maximum(each.alike, close.by_term) / found.importance.sum()) ** 3,
        "entry_explained": close.explained,
        "meaning": close.whole,
        "first_mention": asks_when_added and _first_mention(each, [*found.exact[content], *identifiers]),
    }


def _entry(each: Candidates) -> Features:
    return {
        "entry_length": each.corpus.verbosity[each.rows],
        "commit_length": np.log(each.corpus.lengths[Field.COMMITS, each.rows] + 10),
        "recency": each.facts.recency[each.rows],
        "outside_change_list": ~each.facts.listed[each.rows],
    }


def _kind(each: Candidates) -> Features:
    asked, facts, rows = each.reading.kinds, each.facts, each.rows

    def is_asked(*kinds: Kind) -> Bools:
        return np.array([kind in asked and kind in kinds for kind in KINDS])[facts.kind[rows]]

    asks_what_changed = bool(asked & {Kind.CHANGED, Kind.ADDED, Kind.REMOVED, Kind.RENAMED})
    return {
        "fix_asked": is_asked(Kind.FIX),
        "addition_asked": is_asked(Kind.ADDED),
        "rare_kind_asked": is_asked(Kind.REMOVED, Kind.RENAMED, Kind.DEFAULT, Kind.REVERT, Kind.SECURITY)
        | (Kind.REMOVED in asked) & (facts.kind[rows] == KINDS.index(Kind.DEPRECATED)),
        "major_release_if_change_asked": asks_what_changed & facts.opens_series[rows],
        "major_release_if_fix_asked": (Kind.FIX in asked) & facts.opens_series[rows],
        "breaks_if_change_asked": (Kind.CHANGED in asked) & facts.breaks[rows],
        "highlighted_unless_fix_asked": (Kind.FIX not in asked) & facts.highlighted[rows],
    }


def _version(each: Candidates) -> Features:
    hints = [(change, each.reading.versions.get(change.product)) for change in each.changes]
    gap = each.series_gap[each.rows]
    return {
        "follows_version": [bool(version and _follows(change, version)) for change, version in hints],
        "blames_version": [bool(version and _blames(change, version)) for change, version in hints],
        "near_version": abs(gap) <= 1,
        "far_from_version": np.log1p(abs(np.nan_to_num(gap, nan=2))),
    }


def _product(each: Candidates) -> Features:
    facts, products = each.facts, each.facts.product[each.rows]
    if len(set(products)) == 1:
        return {"product_named": 0, "product_vocabulary": 0}
    # How much more often than the others each product's notes use the question's words.
    used = each.found.exact[:, Field.TEXT]
    counts = np.array([row_counts(used[:, rows]) for rows in facts.rows_of.values()])
    overall = (counts.sum(axis=0) + 1) / facts.sizes.sum()
    lift = np.log((counts + 100 * overall) / (facts.sizes[:, None] + 100) / overall / 2 + 0.5)
    fit = lift @ each.found.importance / each.found.importance.sum() ** 0.5
    return {"product_named": each.named[products], "product_vocabulary": fit[products]}


def _find_each(each: Candidates, phrases: Iterable[Phrase]) -> Bools:
    return find(each.corpus, [[phrase] for phrase in phrases])


def _phrases(each: Candidates, found: Bools) -> Floats:
    anywhere = found.any(axis=1)
    return each.corpus.rarity(row_counts(anywhere)) @ anywhere[:, each.rows]


def _first_mention(each: Candidates, things: Sequence[Bools]) -> Bools:
    """Whether no earlier series has one of the things that the change has: a setting is added before it is fixed."""
    facts, first = each.facts, np.zeros(len(each.rows), bool)
    for thing in things:
        rows = np.flatnonzero(thing[Field.TEXT])
        earliest = np.full(len(facts.products), facts.series.max())
        np.minimum.at(earliest, facts.product[rows], facts.series[rows])
        first |= thing[Field.TEXT, each.rows] & (facts.series[each.rows] == earliest[facts.product[each.rows]])
    return first


def _follows(change: Change, version: Version) -> bool:
    """Whether it can be what the version's series brought, or the fix that the version lacks."""
    listed = (entry.release.version for entry in change.entries)
    return any(each.series == version.series and (each >= version or each.opens_series) for each in listed)


def _blames(change: Change, version: Version) -> bool:
    return version.series_label in change.text or any(each.series == version.series for each in change.introduced)
