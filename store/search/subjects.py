"""Looking for a question among the subjects of commits, where no entry of the notes fits.

There are several such commits for each entry, and a subject is only a few words, so chance matches
are common. Only one that has nearly all of the question, or a name that few others have, counts.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from store.search.corpus import Corpus
from store.search.vocabulary import Phrasing, Term
from store.search.words import Phrase, stems

_MOST_KEYWORDS = 3
_MOST_TERMS = 12  # a longer question shares words with some subject by chance
_SYNONYM_WORTH = 0.8
# Shares of the question's words, by weight.
_ENOUGH = 0.85
_ENOUGH_WITH_NAME = 0.5
_SHORTEST_NAME = 3  # parts


@dataclass(frozen=True, slots=True)
class SubjectMatch:
    sha: str
    words_found: float  # the share of the question, by weight
    has_new_name: bool  # it has an identifier of the question that no entry has


class SubjectSearch:
    def __init__(self, phrasing: Phrasing, corpus: Corpus) -> None:
        self._terms = [term for term in phrasing.terms if not term.is_filler]
        concordance = corpus.concordance
        self._weights = [
            corpus.rarity(concordance.uses(term.stem)) * term.worth for term in self._terms
        ]
        names = [max(spellings, key=len) for spellings in phrasing.identifiers]
        long_names = [name for name in names if len(name) >= _SHORTEST_NAME]
        self._new_names = [name for name in long_names if not concordance.in_entry(name)]

    @property
    def has_new_name(self) -> bool:
        """Whether the question has an identifier that no entry has."""
        return bool(self._new_names)

    @property
    def keywords(self) -> list[str]:
        """The most telling words of the question."""
        if len(self._terms) > _MOST_TERMS or (len(self._terms) < 2 and not self._new_names):
            return []
        ranked = sorted(zip(self._weights, self._terms, strict=True), key=lambda pair: -pair[0])
        return [term.word for _, term in ranked[:_MOST_KEYWORDS]]

    def matches(self, subjects: Mapping[str, str]) -> list[SubjectMatch]:
        """Those of the subjects, given by commit id, that fit well enough. The best come first."""
        matches = []
        for sha, subject in subjects.items():
            said = _joined(stems(subject))
            weighted_terms = zip(self._weights, self._terms, strict=True)
            found = sum(weight * _has(said, term) for weight, term in weighted_terms)
            share = found / sum(self._weights)
            has_new_name = any(_joined(name) in said for name in self._new_names)
            if share >= _ENOUGH or (has_new_name and share >= _ENOUGH_WITH_NAME):
                matches.append(SubjectMatch(sha, share, has_new_name))
        return sorted(matches, key=lambda match: -match.words_found)


def _has(said: str, term: Term) -> float:
    if any(_joined(phrase) in said for phrase in ((term.stem,), *term.spellings)):
        return 1
    if any(_joined(phrase) in said for phrase in term.synonyms):
        return _SYNONYM_WORTH
    return 0


def _joined(phrase: Phrase) -> str:
    """With a space at each end, so that one is in another only as whole stems."""
    return f" {' '.join(phrase)} "
