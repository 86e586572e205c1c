"""What every reader is: settings from the catalog, and a way to turn one file into facts."""

import re
from abc import abstractmethod
from collections.abc import Iterable
from enum import Enum, auto
from typing import ClassVar, NamedTuple

from store.model.catalog_table import CatalogTable


class Found(NamedTuple):
    kind: str
    scope: str
    name: str
    detail: str = ""
    line: int = 0  # counted from 1 in the text that the reader was given
    within: str = ""  # the function, table or section


class Needs(Enum):
    """How much of a file a reader has to see at once."""

    PATH = auto()
    # A C function with whatever precedes it.
    # Few change between releases, so this saves most of the work.
    FUNCTION = auto()
    FILE = auto()


class Reader(CatalogTable, frozen=True, kw_only=True):
    needs: ClassVar[Needs] = Needs.FILE

    files: re.Pattern[str]  # matches a whole path
    skip: re.Pattern[str] | None = None  # matches the start of paths to leave out
    scope: str = ""  # may use the groups of `files`, as in '\1'

    def scope_of(self, path: str) -> str | None:
        """The scope of a file's facts, or None if the file is not for this reader."""
        match = self.files.fullmatch(path)
        if match is None or (self.skip and self.skip.match(path)):
            return None
        return match.expand(self.scope)

    @abstractmethod
    def read(self, text: str, path: str, scope: str) -> Iterable[Found]: ...
