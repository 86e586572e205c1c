"""String literals in C, chosen by the call that takes them, what encloses them, or their shape."""

import re
from collections.abc import Iterator

from msgspec import field

from store.ingest.facts.readers.base import Found, Needs, Reader
from store.ingest.facts.readers.c_code import Literal, enclosing, line_at, literals


class StringReader(Reader, frozen=True, kw_only=True):
    needs = Needs.FUNCTION

    kind: str
    text: re.Pattern[str]  # each match in a literal is a fact, named by the first group
    # Matches the whole name of the function that takes the literal.
    calls: re.Pattern[str] | None = None
    # Matches the whole name of the enclosing table or function.
    within: re.Pattern[str] | None = None
    # A message's detail is the call that prints it.
    # It is the same message with or without its function's name.
    is_message: bool = False
    quote: bool = False  # whether the whole literal is the detail
    # Such as a product's own printf conversions.
    replace: dict[str, str] = field(default_factory=dict)

    def read(self, text: str, path: str, scope: str) -> Iterator[Found]:
        if self.within and not self.within.search(text):
            return
        for literal in literals(text):
            if self.calls and not self.calls.fullmatch(literal.call):
                continue
            if names := self.text.findall(literal.text):
                yield from self._facts(names, literal, text, scope)

    def _facts(self, names: list[str], literal: Literal, code: str, scope: str) -> Iterator[Found]:
        within = enclosing(code, literal.offset)
        if self.within and not self.within.fullmatch(within):
            return
        line = line_at(code, literal.offset)
        for name in names:
            text = " ".join(name.split())
            for written, meant in self.replace.items():
                text = text.replace(written, meant)
            detail = ""
            if self.is_message:
                text = text.removeprefix(f"{within}: ")
                detail = literal.call
            elif self.quote:
                detail = literal.text.strip()
            yield Found(self.kind, scope, text, detail, line, within)
