"""Lines of a file that is not C, such as a systemd unit's settings or an RPM spec's options."""

import re
from collections.abc import Iterator

from store.ingest.facts.readers.base import Found, Reader


class LineReader(Reader, frozen=True, kw_only=True):
    kind: str
    line: re.Pattern[str]  # matches a whole line
    name: str = r"\1"  # made of the groups of `line`, as is `detail`
    detail: str = ""
    # The starts of the lines that open and close a conditional part, which is then left out.
    conditionals: tuple[str, str] | None = None

    def read(self, text: str, path: str, scope: str) -> Iterator[Found]:
        depth = 0
        for number, line in enumerate(text.splitlines(), 1):
            line = " ".join(line.split())
            if self.conditionals:
                opening, closing = self.conditionals
                depth += line.startswith(opening) - line.startswith(closing)
            if depth == 0 and (match := self.line.fullmatch(line)):
                name, detail = match.expand(self.name), match.expand(self.detail)
                yield Found(self.kind, scope, name, detail, number)
