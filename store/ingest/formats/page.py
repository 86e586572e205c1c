"""Text on its way to a reader."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

_LONGEST_PREAMBLE = 40  # lines


@dataclass(frozen=True)
class Page:
    """Lines without tabs or trailing space, each with its number in the file as received."""

    lines: Sequence[str]
    numbers: Sequence[int]
    rendered: bool = False  # made from HTML, so that no markup is left in its words

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines)

    def __getitem__(self, span: slice) -> "Page":
        return Page(self.lines[span], self.numbers[span])

    def with_first_lines(self, lines: Sequence[str], number: int) -> "Page":
        """This page with more lines at its top, which all come from one line of the file."""
        return Page([*lines, *self.lines], [*[number] * len(lines), *self.numbers])

    def without_lines(self, is_unwanted: Callable[[str], object]) -> "Page":
        """This page with some lines blanked, so that the others keep their numbers."""
        lines = list(self.lines)
        for index, line in enumerate(lines):
            if is_unwanted(line):
                lines[index] = ""
        return Page(lines, self.numbers)

    def is_near_top(self, index: int) -> bool:
        """Whether no more than a title and an introduction stand above a line."""
        return count_filled(self.lines[:index]) <= _LONGEST_PREAMBLE

    def spans(self, starts: Sequence[int]) -> list[tuple[int, int]]:
        """The parts that begin at these lines. Each ends where the next begins."""
        return list(pairwise([*starts, len(self.lines)]))


def count_filled(lines: Sequence[str]) -> int:
    """How many of the lines are not blank."""
    return len(lines) - lines.count("")


def line_at(lines: Sequence[str], index: int) -> str:
    """Above the first line and below the last, the page is blank."""
    if 0 <= index < len(lines):
        return lines[index]
    return ""


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
