"""How likely the best change is to be the answer: a logistic model of a few named signs."""

import math
from collections.abc import Mapping

import numpy as np

from store.search.language import SOFTWARE
from store.search.query import Confidence
from store.search.ranking import Ranking
from store.search.words import WORD, plain

SURE_FROM = 0.85  # the chance of being right
_POSSIBLE_FROM = 0.4  # of the question's words


def signs(ranking: Ranking) -> dict[str, float]:
    """None grows with the number of entries, so that one calibration holds for a demo and for twenty years of notes."""
    each, best, found = ranking.candidates, ranking.best, ranking.candidates.found
    terms = each.wording.terms
    product = each.facts.products[each.facts.product[each.rows[best]]]
    weights = found.exact_weights * [term.product != product.name for term in terms]
    weights /= weights.sum()
    has = np.maximum(each.alike[:, best], 0.7 * each.closeness.by_term[:, best])
    has_anywhere = np.maximum(has, 0.7 * each.alike_in_commits[:, best])
    unknown = np.array([not term.spellings for term in terms])
    components = set(map(str.lower, product.components))
    is_component = np.array([term.word in components for term in terms])
    lead = np.logaddexp.reduce(ranking.scores[ranking.equals]) - np.logaddexp.reduce(ranking.scores[ranking.rivals])
    value = lambda name: np.broadcast_to(ranking.features[name], len(each.rows))[best]
    return {
        "bias": 1.0,
        "lead": float(np.tanh(lead / 5)),
        "lead2": float(min(lead, 3)),
        "equals": float(len(ranking.equals) > 1),
        "words_found": float(weights @ has),
        "words_any": float(weights @ has_anywhere),
        "same_words": float(weights @ each.exact[:, best]),
        "evidence": float(np.log(0.3 + found.alike_weights @ each.alike[:, best])),
        "worst_miss": float((found.exact_weights * (1 - has_anywhere)).max()),
        "unknown_words": float(weights @ (unknown * (1 - has))),
        "component_missing": float((is_component * (1 - has_anywhere)).max()),
        "entry_explained": float(each.closeness.explained[best]),
        "meaning": float(each.closeness.whole[best]),
        "wordiness": float(np.log(len(terms))),
        "pairs": float(np.log1p(value("word_pairs"))),
        "ids": float(np.log1p(value("identifiers"))),
        "full": float(value("nothing_missing")),
        "hints": float(value("follows_version") or value("blames_version")),
        "kind": float(value("fix_asked") or value("addition_asked") or value("rare_kind_asked")),
        "size": float(np.log(len(each.corpus))),
    }


def chance_right(found: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(weights[name] * sign for name, sign in found.items())))


def confidence(ranking: Ranking, weights: Mapping[str, float]) -> Confidence:
    found = signs(ranking)
    if chance_right(found, weights) >= SURE_FROM and not is_about_other_software(ranking):
        return "sure"
    return "possible" if found["words_found"] >= _POSSIBLE_FROM else "none"


def is_about_other_software(ranking: Ranking) -> bool:
    """Whether the question names software, but not the best change's product, nor anything that the change names."""
    each, best = ranking.candidates, ranking.best
    if each.changes[best].product in each.reading.named:
        return False
    words = (plain(each.wording.repairs.get(word, word)) for word in WORD.findall(each.reading.text))
    others = {*SOFTWARE.intersection(words), *each.reading.titled}
    entry = each.changes[best].entries[0]
    return bool(others) and not any(name in f"{entry.scope} {entry.text}".lower() for name in others)
