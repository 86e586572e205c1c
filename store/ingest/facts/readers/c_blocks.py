"""Rows within a stretch of C that no function or table name identifies."""

import re
from collections.abc import Iterator

from store.ingest.facts.readers.base import Found, Needs, Reader
from store.ingest.facts.readers.c_code import line_at, without_comments


class BlockReader(Reader, frozen=True, kw_only=True):
    needs = Needs.FUNCTION

    kind: str
    block: re.Pattern[str]
    row: re.Pattern[str]  # each match within a block is a fact, named by the first group

    def read(self, text: str, path: str, scope: str) -> Iterator[Found]:
        if not self.block.search(text):
            return
        code = without_comments(text)
        for block in self.block.finditer(code):
            for row in self.row.finditer(code, block.start(), block.end()):
                yield Found(self.kind, scope, row[1], line=line_at(code, row.start()))
