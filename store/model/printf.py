"""The parts of a printf format."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# A program may follow %p with a letter that says what the pointer is, as in %pJ for a job.
CONVERSION = re.compile(
    r"%[-+#0]*(?:\d+|\*)?(?:\.(?:\d+|\*)?)?(?:hh?|ll?|[LjztZ])?(?:p[A-Za-z]?|[diouxXeEfFgGcsmM])"
)
WORD = re.compile(r"[a-z0-9_]+")
_GLUED_CONVERSION = re.compile(rf"\w*(?:{CONVERSION.pattern})\w*")


class FormatWord(NamedTuple):
    text: str
    follows_value: bool


def literal_words(text: str) -> list[str]:
    """The words that a format always prints, in lower case."""
    return WORD.findall(CONVERSION.sub(" ", text).lower())


def format_words(format: str) -> list[FormatWord]:
    """Those of them that stand by themselves: "node%u" prints another word each time."""
    words = []
    for number, piece in enumerate(_GLUED_CONVERSION.split(format.replace("%%", " "))):
        for place, word in enumerate(WORD.findall(piece.lower())):
            words.append(FormatWord(word, follows_value=number > 0 and place == 0))
    return words


def word_pairs(words: Sequence[str], apart: int = 1) -> list[str]:
    """Formats are indexed by these. Thousands of them share a word, but few share a pair."""
    return list(map("_".join, zip(words, words[apart:], strict=False)))
