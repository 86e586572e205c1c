"""Rows of a table in C, such as a parser's keys or a command's long options."""

import re
from collections.abc import Iterator

from msgspec import field

from store.ingest.facts.readers.base import Found, Needs, Reader
from store.ingest.facts.readers.c_code import enclosing, line_at, string_value, without_comments


class RowReader(Reader, frozen=True, kw_only=True):
    needs = Needs.FUNCTION

    kind: str
    row: re.Pattern[str]
    name: str = r"\1"  # made of the groups of `row`, as is `detail`
    detail: str = ""
    # Words to add to the scope, by the name of the table or function that holds the row.
    tables: dict[str, str] = field(default_factory=dict)

    def read(self, text: str, path: str, scope: str) -> Iterator[Found]:
        if not self.row.search(text):
            return
        code = without_comments(text)
        for row in self.row.finditer(code):
            table = enclosing(code, row.start())
            row_scope = f"{scope} {self.tables.get(table, '')}".strip()
            detail = " ".join(row.expand(self.detail).split())
            name = row.expand(self.name)
            if name.startswith('"'):
                name = " ".join(string_value(name).split())
            yield Found(self.kind, row_scope, name, detail, line_at(code, row.start()), table)
