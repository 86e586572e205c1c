"""Facts that a file states by existing, as a plugin's folder does."""

from collections.abc import Iterator

from store.ingest.facts.readers.base import Found, Needs, Reader


class PathReader(Reader, frozen=True, kw_only=True):
    needs = Needs.PATH

    kind: str
    name: str  # made of the groups of `files`, as in '\1/\2'

    def read(self, text: str, path: str, scope: str) -> Iterator[Found]:
        if match := self.files.fullmatch(path):
            yield Found(self.kind, scope, match.expand(self.name))
