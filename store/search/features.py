"""The named features whose weighted sum ranks the candidates. Each is an array, by candidate."""

import math
from collections.abc import Sequence

import numpy as np

from store.model.changes import Change, Kind
from store.model.versions import Version
from store.search.arrays import Bools, Floats, Ints, known_places
from store.search.candidates import Candidates
from store.search.concordance import CELLS_PER_ROW
from store.search.index import Field

Features = dict[str, Floats | Bools]  # one that is left out is zero

# Numbers of terms.
_TERSE = 5
_WORDIEST = 32
_UNKNOWN_GAP = 2  # series between a version and the changes of a product that has no such version


def word_features(candidates: Candidates) -> Features:
    """How well the words match, whatever else is known of a change."""
    found, closeness, phrasing = candidates.found, candidates.closeness, candidates.phrasing
    # More words are more evidence, but not in proportion.
    scale = found.exact_weights.sum() ** -0.3
    exact_weights = found.exact_weights * scale
    alike_weights = found.alike_weights * scale
    corpus, rows = candidates.corpus, candidates.rows
    near_words = exact_weights @ np.maximum(closeness.by_term, candidates.exact)
    covered = found.importance @ np.maximum(candidates.alike, closeness.by_term)
    wordiness = _wordiness(candidates)
    entry_length = corpus.verbosity.take(rows)
    pairs = [corpus.concordance.cells_with([pair]) for pair in phrasing.pairs]
    features: Features = {
        "verbatim_words": exact_weights @ _verbatim(candidates),
        "synonyms": alike_weights @ candidates.alike,
        "near_words": near_words,
        "near_words_if_wordy": near_words * wordiness,
        "commit_adds": alike_weights @ (candidates.alike_in_commits * (1 - candidates.alike)),
        "commit_repeats": exact_weights @ (candidates.exact_in_commits * candidates.exact),
        "word_pairs": scale * _rarity_found(candidates, pairs),
        "nothing_missing": (covered / found.importance.sum()) ** 3,
        "entry_explained": closeness.explained,
        "entry_explained_if_wordy": closeness.explained * wordiness,
        "meaning": closeness.whole,
        "entry_length": entry_length,
        "entry_length_if_wordy": entry_length * wordiness,
        "commit_length": np.log1p(corpus.lengths[Field.COMMITS].take(rows) / 10),
    }
    if phrasing.identifiers:
        in_entries = _identifier_cells(candidates, up_to=Field.CONTEXT)
        features["identifiers"] = scale * _rarity_found(candidates, in_entries)
    if options := candidates.topic.options:
        has_option = [[option in text for text in candidates.texts] for option in options]
        features["options"] = scale * np.sum(has_option, axis=0)
    return features


def context_features(candidates: Candidates) -> Features:
    """How well a change's product, kind and release suit the question."""
    attributes, rows = candidates.attributes, candidates.rows
    recency, wordiness = attributes.recency[rows], _wordiness(candidates)
    features: Features = {
        "recency": recency,
        "recency_if_wordy": recency * wordiness,
        "highlighted_if_wordy": attributes.highlighted[rows] * wordiness,
        "breaks_if_wordy": attributes.breaks[rows] * wordiness,
    }
    return features | _kind_features(candidates) | _version_features(candidates)


def _kind_features(candidates: Candidates) -> Features:
    query, attributes, rows = candidates.query, candidates.attributes, candidates.rows
    is_fix = attributes.is_of_kind(rows, Kind.FIX)
    # It is a modern habit to keep new behaviour for a major release.
    in_major_release = attributes.opens_series[rows] * attributes.recency[rows]
    rare_kinds = query.kinds - {Kind.FIX, Kind.ADDED, Kind.CHANGED}
    if candidates.phrasing.describes_security_hole:
        rare_kinds |= {Kind.SECURITY}

    features: Features = {}
    if rare_kinds:
        features["rare_kind_if_asked"] = attributes.is_of_kind(rows, *rare_kinds)
    if Kind.FIX in query.kinds:
        features["fix_if_asked"] = is_fix
        features["major_release_if_fix_asked"] = in_major_release
    else:
        features["highlighted_unless_fix_asked"] = attributes.highlighted[rows]
    if Kind.ADDED in query.kinds:
        features["addition_if_asked"] = attributes.is_of_kind(rows, Kind.ADDED)
    if query.asks_for(Kind.ADDED):
        features["fix_if_addition_asked"] = is_fix
        features["first_mention"] = _is_first_mention(candidates)
        features["said_earlier"] = _said_earlier(candidates)
    if query.asks_for(Kind.CHANGED, Kind.ADDED, Kind.REMOVED, Kind.RENAMED):
        features["major_release_if_change_asked"] = in_major_release
    if query.asks_for(Kind.CHANGED):
        features["breaks_if_change_asked"] = attributes.breaks[rows]
    return features


def _version_features(candidates: Candidates) -> Features:
    if not candidates.query.versions:
        return {}
    versions = candidates.query.versions
    hinted = [(change, versions.get(change.product)) for change in candidates.changes]
    gaps = np.nan_to_num(candidates.series_gap[candidates.rows], nan=_UNKNOWN_GAP)
    return {
        "follows_version": np.array([_follows(change, version) for change, version in hinted]),
        "blames_version": np.array([_blames(change, version) for change, version in hinted]),
        "far_from_version": np.log1p(abs(gaps)),
    }


def _wordiness(candidates: Candidates) -> float:
    """0 if terse. A long report has more words beside the point, and is about bigger changes."""
    terms = min(max(len(candidates.phrasing.terms), _TERSE), _WORDIEST)
    return math.log(terms / _TERSE)


def _verbatim(candidates: Candidates) -> Floats:
    """By term and candidate: whether it has the very word, ending and all."""
    words, texts = [term.word for term in candidates.phrasing.terms], candidates.texts
    terms, numbers = (candidates.exact > 0).nonzero()
    matches = zip(terms.tolist(), numbers.tolist(), strict=True)
    verbatim: Floats = candidates.exact.copy()
    verbatim[terms, numbers] *= [words[term] in texts[number] for term, number in matches]
    return verbatim


def _identifier_cells(candidates: Candidates, up_to: Field) -> list[Ints]:
    """By identifier, and in order: where it stands in these first fields."""
    by_identifier = map(candidates.corpus.concordance.cells_with, candidates.phrasing.identifiers)
    return [np.sort(cells[cells % CELLS_PER_ROW <= up_to]) for cells in by_identifier]


def _rarity_found(candidates: Candidates, cells_by_thing: Sequence[Ints]) -> Floats:
    """The summed rarity of the things that a candidate has. Each thing's cells are in order."""
    total = np.zeros(len(candidates.rows), np.float32)
    for cells in cells_by_thing:
        if not len(cells):
            continue
        rows = cells // CELLS_PER_ROW
        numbers = known_places(candidates.rows, rows)
        if len(numbers):
            distinct_rows = 1 + int(np.count_nonzero(rows[1:] != rows[:-1]))
            total[numbers] += candidates.corpus.rarity(distinct_rows)
    return total


def _is_first_mention(candidates: Candidates) -> Bools:
    """Whether it is the first to use a matching word: a setting is added before it is fixed."""
    attributes, rows = candidates.attributes, candidates.rows
    series, product = attributes.series[rows], attributes.product[rows]
    first_series = np.array([found.first_series for found in candidates.found.postings])
    is_first_by_term = candidates.exact_in_texts & (first_series[:, product] == series)
    is_first: Bools = is_first_by_term[candidates.is_content].any(axis=0)
    for cells in _identifier_cells(candidates, up_to=Field.TEXT):
        rows_with_it = cells // CELLS_PER_ROW
        numbers = known_places(rows, rows_with_it)
        first = attributes.first_series(rows_with_it)
        is_first[numbers] |= series[numbers] == first[product[numbers]]
    return is_first


def _said_earlier(candidates: Candidates) -> Floats:
    """How many entries of earlier series have nearly as much of the question."""
    attributes, rows = candidates.attributes, candidates.rows
    series, product = attributes.series[rows], attributes.product[rows]
    weights = candidates.alike * candidates.found.alike_weights[:, None]
    # These tables are by candidate and other candidate.
    covers = weights.T @ candidates.alike >= 0.85 * weights.sum(axis=0)[:, None]
    is_earlier = (series < series[:, None]) & (product == product[:, None])
    counts: Floats = np.log1p((covers & is_earlier & attributes.in_change_list[rows]).sum(axis=1))
    return counts


def _follows(change: Change, version: Version | None) -> bool:
    """Whether it can be what the version's series brought, or the fix that the version lacks."""
    if version is None:
        return False
    for entry in change.entries:
        listed = entry.release.version
        if listed.series == version.series and (listed.opens_series or listed >= version):
            return True
    return False


def _blames(change: Change, version: Version | None) -> bool:
    if version is None:
        return False
    if version.series_label in change.text:
        return True
    return version.series in [origin.series for origin in change.introduced]
