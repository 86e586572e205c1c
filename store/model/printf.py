"""The parts of a printf format."""

import re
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
    """A format's literal words that stand alone: "node%u" prints another word each time.

    Stored indexes depend on this.
    """
    words = []
    for number, piece in enumerate(_GLUED_CONVERSION.split(format.replace("%%", " "))):
        for place, word in enumerate(WORD.findall(piece.lower())):
            words.append(FormatWord(word, follows_value=number > 0 and place == 0))
    return words
