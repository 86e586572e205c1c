"""The parts of a printf format."""

import re

# A program may follow %p with a letter that says what the pointer is, as in %pJ for a job.
CONVERSION = re.compile(
    r"%[-+#0]*(?:\d+|\*)?(?:\.(?:\d+|\*)?)?(?:hh?|ll?|[LjztZ])?(?:p[A-Za-z]?|[diouxXeEfFgGcsmM])"
)
WORD = re.compile(r"[a-z0-9_]+")


def literal_words(text: str) -> list[str]:
    """The words that a format always prints, in lower case."""
    return WORD.findall(CONVERSION.sub(" ", text).lower())
