"""Cutting a question into the words that may be names, each with the punctuation around it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from store.model.names import is_distinctive

_TOKEN = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|\w+(?:[-./]\w+)*")
# After a colon, a space does not part a word from what comes before it.
_BREAK = re.compile(r"(?<=[^:])\s")
_MOST_TOKENS = 150
_LONGEST_BEFORE = 200
QUOTES = "\"'`‘’“”"


class Token(NamedTuple):
    text: str
    position: int
    before: str  # the characters on either side
    after: str

    @property
    def folded(self) -> str:
        return self.text.lower()

    @property
    def is_value(self) -> bool:
        return self.before.endswith("=") or (self.before.endswith(",") and "=" in self.before)

    @property
    def is_in_a_list(self) -> bool:
        """As a program takes one, with no space after its commas."""
        return self.before.endswith(",") or (self.after[:1] == "," and self.after[1:].isalpha())

    @property
    def owner(self) -> str:
        """Of a value, the key or flag that it is given to."""
        return self.before.partition("=")[0].strip(QUOTES + "(").split(": ")[-1]

    @property
    def is_version_value(self) -> bool:
        return self.is_value and "." in self.text and self.text[-1].isdigit()

    @property
    def is_set_off(self) -> bool:
        """Whether punctuation shows that it is cited, and not used as a word."""
        if not self.before:
            return self.after.startswith("=")
        is_quoted = bool(self.after) and self.before[-1] in QUOTES and self.after[0] in QUOTES
        ends_an_error = self.before.endswith(": ") and not re.match(r" [a-z]|:", self.after)
        return is_quoted or ends_an_error or self.is_value or self.after.startswith("=")


def tokens_in(text: str, is_name: Callable[[str], object]) -> Iterator[Token]:
    breaks = [0, *(space.end() for space in _BREAK.finditer(text))]
    for position, match in enumerate(islice(_TOKEN.finditer(text), _MOST_TOKENS)):
        word, (start, end) = match[0], match.span()
        last_break = breaks[bisect_right(breaks, start) - 1]
        before = text[max(last_break, start - _LONGEST_BEFORE) : start]
        after = text[end : end + 2]
        if "." not in word or is_name(word):
            yield Token(word, position, before, after)
            continue
        file_name = word.rpartition("/")[2]
        attribute = word.rpartition(".")[2]
        if "." in file_name and is_name(file_name):
            yield Token(file_name, position, before, after)
        elif word.partition(".")[0].endswith("_t"):  # a member, as in job_info_t.gres
            yield from (Token(part, position, "'", "'") for part in word.split("."))
        elif is_distinctive(attribute) and is_name(attribute):
            # Another language's bindings put a module or an object before it.
            yield Token(attribute, position, before, after)
        else:
            yield Token(word, position, before, after)
