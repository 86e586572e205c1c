"""The changes that have some words, literally. Search ranks; this only filters."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate

from store.model.changes import Change
from store.model.product import Product
from store.rules.notes import ProductNotes
from store.rules.remembering import remembered
from store.search.language import FAILURES
from store.search.words import stems, terms


class _AllTexts:
    """Every change's text as one string, which is far faster to scan than text by text."""

    def __init__(self, changes: Sequence[Change]) -> None:
        self._changes = changes
        texts = [f"{_text_of(change)}\n".lower() for change in changes]
        self._joined = "".join(texts)
        self._ends = list(accumulate(map(len, texts)))

    def containing(self, substring: str) -> list[Change]:
        return self.matching(re.compile(re.escape(substring)))

    def matching(self, pattern: re.Pattern[str]) -> list[Change]:
        found = []
        offset = 0
        while offset < len(self._joined) and (match := pattern.search(self._joined, offset)):
            number = bisect_right(self._ends, match.start())
            found.append(self._changes[number])
            offset = self._ends[number]
        return found


@remembered
def all_texts(notes: ProductNotes) -> _AllTexts:
    return _AllTexts(notes.changes)


def all_naming(notes: ProductNotes, names: Sequence[str]) -> list[Change]:
    """Of all the product's changes, those that name all of these identifiers."""
    if not names:
        return list(notes.changes)
    *others, longest = sorted(names, key=len)
    return naming(all_texts(notes).matching(_pattern_for(longest)), others)


def naming(changes: Iterable[Change], names: Sequence[str]) -> list[Change]:
    """Those that name all of these identifiers."""
    found = list(changes)
    for pattern in map(_pattern_for, names):
        found = [change for change in found if pattern.search(_text_of(change).lower())]
    return found


def all_saying(notes: ProductNotes, words: Sequence[str]) -> list[Change]:
    """Of all the product's changes, those that have all of these words, whatever their endings."""
    wanted = terms(" ".join(words))
    if not wanted:
        return []
    word_stems = [min(forms, key=len) for forms in map(terms, words) if forms]
    longest_stem = max(word_stems, key=len)  # likely to be the rarest
    # The start of each word rules most changes out before the slower stemming.
    word_starts = [stem[:3] for stem in word_stems]
    term_starts = {term[:3] for term in wanted}

    @cache
    def wanted_in(word: str) -> set[str]:
        if any(start in word.lower() for start in term_starts):
            return wanted & terms(word)
        return set()

    found = []
    for change in all_texts(notes).matching(_any_spelling_of(longest_stem)):
        text = _text_of(change)
        if not all(map(text.lower().__contains__, word_starts)):
            continue
        if wanted == set[str]().union(*map(wanted_in, text.split())):
            found.append(change)
    return found


def saying_the_like(changes: Iterable[Change], topic: str, product: Product) -> list[Change]:
    """Those that have another word for a topic: "segfault" for "crashes"."""
    singular = topic.removesuffix("s")  # stemming leaves "GPUs" as it leaves "status"
    asked = {stems(topic), stems(singular)}
    lines = (line for line in (*FAILURES, *product.glossary) if asked & set(map(stems, line)))
    synonyms = [re.escape(word.lower()) for word in (singular or topic, *next(lines, ()))]
    pattern = re.compile(rf"\b(?:{'|'.join(synonyms)})(?:e?s|e?d|ing)?\b")
    return [change for change in changes if pattern.search(_text_of(change).lower())]


def _any_spelling_of(stem: str) -> re.Pattern[str]:
    """Such as node_list for "nodelist". A stem's last letter may differ from its word's."""
    later_letters = "".join(rf"[-/._]*{re.escape(letter)}" for letter in stem[3:-1])
    return re.compile(re.escape(stem[:3]) + later_letters)


def _pattern_for(name: str) -> re.Pattern[str]:
    """For lower-case text. It begins with the name itself, as only then is a scan fast."""
    literal = re.escape(name.lower())
    if name.startswith("/"):
        return re.compile(rf"{literal}(?!\w)")
    return re.compile(rf"{literal}(?<![^\W_]{literal})(?!\w)")


def _text_of(change: Change) -> str:
    entry = change.first_entry
    return f"{entry.scope} {entry.text}"
