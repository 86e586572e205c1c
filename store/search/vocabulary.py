"""The words of a question, and every way in which a change may say them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from store.model.product import Product
from store.search.caching import cached_method
from store.search.corpus import Corpus
from store.search.language import CHATTER, FAILURES, GLOSSARY, PRESENT_FORMS, SOFTWARE
from store.search.spelling import Speller
from store.search.vectors import specificity
from store.search.words import FILLER, GRAMMAR, WORD, Phrase, parts, plain, stem, stems

_Phrases = frozenset[Phrase]
_Synonyms = dict[Phrase, _Phrases]

_WEAK_WORDS = FILLER | CHATTER
# The signs that search takes notice of: quotation marks, and those that make a word an option.
_WORD_AND_SIGNS = re.compile(rf'(["“`]?(?:--)?)({WORD.pattern})(=?(?:[.)]*["”`](?!\w))?)')
_FAILURES = {stems(words) for line in FAILURES for words in line}
_VAGUE_LINES = [line for line in FAILURES if "broken" in line or "incorrect" in line]
_VAGUE = {stems(words) for line in _VAGUE_LINES for words in line}
_SECURITY = stems("vulnerability")
_FILLER_WORTH = 0.1
_PART_WORTH = 0.75
_MOST_WORDS = 300
_MOST_TERMS = 60
_LONGEST_WORD = 120
_LONGEST_PHRASE = 4
_REMEMBERED_WORDS = 4096
_NONE: _Phrases = frozenset()
_PLAIN_WORD_USES = 20  # "timeout" is a word in its own right, whatever some "TimeOut" says


class Term(NamedTuple):
    """One word of a question, or one part of an identifier."""

    word: str
    stem: str
    worth: float = 1  # before its rarity in the notes is counted
    is_filler: bool = False
    spellings: _Phrases = _NONE  # itself, split or joined to its neighbours
    synonyms: _Phrases = _NONE
    product: str = ""  # that it names, and all of whose changes therefore have it

    @property
    def is_symptom(self) -> bool:
        """Whether it says what goes wrong: "deadlock", "leak"."""
        return (self.stem,) in _FAILURES and not self.is_vague

    @property
    def is_vague(self) -> bool:
        """Whether it says that something is amiss, but not what."""
        return (self.stem,) in _VAGUE

    @property
    def is_number(self) -> bool:
        """An ordinal, such as "the 30th", is only a detail of a report."""
        if self.word.isalpha():
            return False
        is_ordinal = self.word.endswith(("st", "nd", "rd", "th"))
        return any(map(str.isdigit, self.word)) and not is_ordinal


@dataclass(frozen=True, slots=True)
class Phrasing:
    terms: list[Term]
    pairs: Sequence[Phrase]  # of neighbouring terms
    identifiers: list[set[Phrase]]  # each, split and joined
    repairs: dict[str, str]  # what each mistyped word was read as
    describes_failure: bool

    @property
    def describes_security_hole(self) -> bool:
        """Whether the glossary takes some of its words for one: "get root", "impersonate"."""
        return any(_SECURITY in term.synonyms for term in self.terms)


class Vocabulary:
    def __init__(
        self, corpus: Corpus, products: Sequence[Product], word_worth: Mapping[str, float]
    ) -> None:
        self._concordance = corpus.concordance
        self._word_worth = word_worth
        self._glossaries = {product.name: product.glossary for product in products}
        known = [*sorted(SOFTWARE), *chain.from_iterable(GLOSSARY)]
        for product in products:
            known += [product.title, *product.components, *chain.from_iterable(product.glossary)]
        self._speller = Speller(corpus, WORD.findall(" ".join(known)))
        # People use the same words again and again.
        self._repaired = lru_cache(_REMEMBERED_WORDS)(self._speller.repair)
        self._terms = cached_method(self._terms_of, _REMEMBERED_WORDS)
        self.phrasing = cached_method(self._phrasing, size=4)
        self._synonyms = cached_method(self._synonyms_in, size=8)

    def _phrasing(self, text: str, titled: tuple[str, ...], products: tuple[str, ...]) -> Phrasing:
        """`products` will be searched, and `titled` are those of them that the question names."""
        typed = [word for word in WORD.findall(text) if len(word) <= _LONGEST_WORD][:_MOST_WORDS]
        meant = {word: self._repaired(word) for word in dict.fromkeys(typed)}
        terms_by_word = [self._terms(meant[word]) for word in typed]
        sequence = list(chain.from_iterable(terms_by_word))
        terms = self._distinct_terms(sequence, self._synonyms(products))
        terms = [*map(_term_for_product, titled), *terms]
        terms.sort(key=lambda term: term.is_filler)
        return Phrasing(
            terms=terms[:_MOST_TERMS],
            pairs=_pairs(sequence)[:_MOST_TERMS],
            identifiers=_identifiers(terms_by_word)[:_MOST_TERMS],
            repairs={word: repaired for word, repaired in meant.items() if repaired != word},
            describes_failure=self._describes_failure(terms_by_word),
        )

    def recognised(self, text: str) -> str:
        """The text with only those words that the notes, the commits or a glossary know."""
        kept = []
        for before, word, after in _WORD_AND_SIGNS.findall(text)[:_MOST_WORDS]:
            known = self._known_parts_of(word)
            if known:
                kept.append(before + known + after)
        return " ".join(kept)

    def _describes_failure(self, terms_by_word: Sequence[Sequence[Term]]) -> bool:
        """The parts of an identifier such as KillOnBadExit describe nothing."""
        said = tuple(terms[0].stem for terms in terms_by_word if len(terms) == 1)
        return not _FAILURES.isdisjoint(said[run] for run in _runs(len(said)))

    def _known_parts_of(self, word: str) -> str:
        if len(word) > _LONGEST_WORD:
            return ""
        word = self._repaired(word)
        pieces = parts(word)
        known = [piece for piece in pieces if self._is_known(piece)]
        if known and known == pieces:
            return word
        return " ".join(known)

    def _is_known(self, part: str) -> bool:
        return part in _WEAK_WORDS or self._speller.is_used(part) or bool(self._speller.split(part))

    def _terms_of(self, word: str) -> Sequence[Term]:
        pieces = parts(word)
        if len(pieces) == 1 and self._concordance.uses(stem(pieces[0])) < _PLAIN_WORD_USES:
            pieces = self._speller.split(pieces[0]) or pieces
        is_filler = plain(word) in _WEAK_WORDS
        terms = []
        for piece in pieces:
            if piece in GRAMMAR:
                continue
            worth = specificity(piece) ** 0.4
            if is_filler:
                worth *= _FILLER_WORTH
            elif len(pieces) > 1:
                worth *= _PART_WORTH
            worth *= self._word_worth.get(stem(piece), 1)
            terms.append(Term(piece, stem(piece), worth, is_filler, self._spellings(piece)))
        return terms

    def _spellings(self, word: str) -> _Phrases:
        spellings: set[Phrase] = set()
        if self._concordance.uses(stem(word)):
            spellings.add((stem(word),))
        if pieces := self._speller.split(word):
            spellings.add(tuple(map(stem, pieces)))
        if word in PRESENT_FORMS:
            spellings.add(stems(PRESENT_FORMS[word]))
        return frozenset(spellings)

    def _distinct_terms(self, sequence: Sequence[Term], glossary: _Synonyms) -> list[Term]:
        """One for each stem, with the spellings and synonyms of every run of words it is in."""
        words = [term.word for term in sequence]
        said = tuple(term.stem for term in sequence)
        spellings, synonyms = dict.fromkeys(said, _NONE), dict.fromkeys(said, _NONE)
        for term in sequence:
            spellings[term.stem] |= term.spellings
            synonyms[term.stem] |= glossary.get((term.stem,), _NONE)
            if term.word in PRESENT_FORMS:
                synonyms[term.stem] |= glossary.get(stems(PRESENT_FORMS[term.word]), _NONE)
        for run in _runs(len(sequence), shortest=2):
            phrase, joined = said[run], (stem("".join(words[run])),)
            if self._concordance.uses(*joined):
                for word_stem in phrase:
                    spellings[word_stem] |= {joined}
            if phrase in glossary or joined in glossary:
                for word_stem in phrase:
                    synonyms[word_stem] |= glossary.get(phrase, _NONE) | glossary.get(joined, _NONE)

        # A word that is both filler and a part of an identifier counts as the part.
        filler_first = sorted(sequence, key=lambda term: not term.is_filler)
        terms = {term.stem: term for term in filler_first}
        return [
            Term(term.word, key, term.worth, term.is_filler, spellings[key], synonyms[key])
            for key, term in terms.items()
        ]

    def _synonyms_in(self, products: Sequence[str]) -> _Synonyms:
        """By the general glossary and by these products' own."""
        synonyms: _Synonyms = {}
        for line in chain(GLOSSARY, *(self._glossaries[name] for name in products)):
            phrases = frozenset(map(stems, line)) - {()}
            # An entry may write UserCPU as usercpu.
            mixed_case = [term for term in line if term.isalnum() and not term.islower()]
            phrases |= {(stem(term.lower()),) for term in mixed_case}
            for phrase in phrases:
                synonyms[phrase] = synonyms.get(phrase, _NONE) | phrases
        return synonyms


def _term_for_product(name: str) -> Term:
    return Term(name, stem(name), product=name, spellings=frozenset([stems(name)]) - {()})


@lru_cache(maxsize=64)
def _runs(length: int, shortest: int = 1) -> Sequence[slice]:
    """Every few neighbours among this many words."""
    return [
        slice(start, end)
        for start in range(length)
        for end in range(start + shortest, min(start + _LONGEST_PHRASE, length) + 1)
    ]


def _pairs(sequence: Sequence[Term]) -> list[Phrase]:
    pairs: dict[Phrase, None] = {}
    for first, second in pairwise(sequence):
        if not (first.is_filler and second.is_filler):
            pairs[first.stem, second.stem] = None
    return list(pairs)


def _identifiers(terms_by_word: Sequence[Sequence[Term]]) -> list[set[Phrase]]:
    compounds = [terms for terms in terms_by_word if len(terms) > 1]
    distinct = dict.fromkeys(tuple(term.word for term in terms) for terms in compounds)
    return [{tuple(map(stem, pieces)), (stem("".join(pieces)),)} for pieces in distinct]
