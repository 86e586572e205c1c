"""Reading a mistyped or run-together word as one that the notes use."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from store.search.corpus import Corpus
from store.search.vectors import is_english
from store.search.words import FILLER, parts, stem

_HAS_PARTS = re.compile(r"[-_/.]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|\d[a-zA-Z]")
_NO_SEPARATORS = str.maketrans("", "", "-_/.")
_SHORTEST_HALF = 3
_LONGEST_HALF = 20
_SHORTEST_REPAIRED = 4
_LONG_WORD = 7
_LONG_IDENTIFIER = 11


class Speller:
    def __init__(self, corpus: Corpus, known: Sequence[str]) -> None:
        """`known` has words that are right even where the notes lack them."""
        self._corpus = corpus
        self._concordance = corpus.concordance
        self._known_stems = {stem(word.lower()) for word in known}
        self._words = [*sorted(FILLER), *corpus.words, *known]
        self._identifiers = _by_letters(list(filter(_HAS_PARTS.search, self._words)))

    def split(self, part: str) -> list[str]:
        """The parts of an identifier that was typed all in one, such as "maxjobcount"; or none."""
        for letters in (part, part + "s", part.removesuffix("s")):
            if letters not in self._identifiers:
                continue
            pieces = parts(self._identifiers[letters])
            if len(pieces) > 1:
                return pieces
        if self._is_word(part):
            return []
        for cut in range(_SHORTEST_HALF, min(len(part) - _SHORTEST_HALF + 1, _LONGEST_HALF)):
            halves = [part[:cut], part[cut:]]
            if self._occur_together(halves):
                return halves
        return []

    def repair(self, word: str) -> str:
        """The word as the notes write it. One that they know, and any number, is left alone."""
        pieces = parts(word)
        joined = "".join(pieces)
        unknown = [piece for piece in pieces if not self._is_word(piece)]
        if not unknown and (len(pieces) < 3 or self._occur_together(pieces)):
            return word
        if self._is_word(joined) or self.split(joined):
            return word
        # Identifiers differ by little (MinJobAge, MaxJobAge), so two edits need an unknown part.
        edits = 1
        if unknown and len(joined) >= _LONG_IDENTIFIER:
            edits = 2
        if whole := self._nearest(joined, edits):
            return whole
        if len(pieces) > 1:
            for piece in unknown:
                nearest = self._nearest(piece, 1) or piece
                if nearest not in FILLER:  # no identifier is made of those
                    word = word.replace(piece, nearest)
                    word = word.replace(piece.capitalize(), nearest.capitalize())
        return word

    def is_used(self, part: str) -> bool:
        """Whether the notes, the commits or a glossary have it."""
        root = stem(part)
        return self._concordance.uses(root) > 0 or root in self._known_stems

    def _is_word(self, part: str) -> bool:
        root = stem(part)
        # Commit messages have typos of their own, so a use or two there proves nothing.
        if self._corpus.has_entry_with(root) or self._concordance.uses(root) > 2:
            return True
        if part in FILLER or part in self._identifiers or root in self._known_stems:
            return True
        return is_english(part) or is_english(root)

    def _occur_together(self, pieces: Sequence[str]) -> bool:
        return self._concordance.has_phrase(tuple(map(stem, pieces)))

    def _nearest(self, typed: str, edits: int) -> str | None:
        if len(typed) < _SHORTEST_REPAIRED or not typed[0].isalpha():
            return None
        # Imported here because most questions have no typo.
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        written = self._written_by_initial.get(typed[0], {})
        nearest = extract(typed, written.keys(), scorer=OSA.distance, score_cutoff=edits, limit=20)
        for letters, _, _ in nearest:
            if _is_slip(typed, letters):
                return written[letters]
        return None

    @cached_property
    def _written_by_initial(self) -> dict[str, dict[str, str]]:
        """Every word and identifier, by its first letter and then by all of its letters."""
        written: dict[str, dict[str, str]] = defaultdict(dict)
        for letters, word in _by_letters([*self._words, *self._corpus.vectors.words]).items():
            is_plain_word = word.lower() == letters and not _HAS_PARTS.search(word)
            if is_plain_word:
                word = letters
            written[letters[:1]][letters] = word
        return dict(written)


def _by_letters(words: Sequence[str]) -> dict[str, str]:
    """By their letters and digits in lower case. Of two that are then equal, the first is kept."""
    # One pass over one string is many times faster than a call for each word.
    keys = "\n".join(words).lower().translate(_NO_SEPARATORS).split("\n")
    by_letters: dict[str, str] = {}
    for letters, word in zip(keys, words, strict=False):
        by_letters.setdefault(letters, word)
    return by_letters


def _is_slip(typed: str, meant: str) -> bool:
    """Fingers drop, swap and double letters.

    A short word with a letter of its own is another word: "tmux" is not "tux".
    """
    if re.findall(r"\d", typed) != re.findall(r"\d", meant):
        return False
    if set(typed) <= set(meant):
        return True
    return len(typed) >= _LONG_WORD and typed[-1] == meant[-1]
