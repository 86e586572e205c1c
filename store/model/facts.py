"""The names and messages in a product's source, and which releases have them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from store.model.versions import Version


class FactKind(StrEnum):
    """The kinds that questions know.

    A catalog file may use others, which are stored all the same.
    """

    KEY = "key"  # scope: a file, or a file and a kind of line, as in "slurm.conf NodeName"
    SUBOPTION = "suboption"  # scope: a file and a key, or a command and a flag
    PLUGIN = "plugin"
    PROGRAM = "program"
    FILE = "file"
    HEADER = "header"
    LIBRARY = "library"
    FLAG = "flag"  # with its dashes; scope: the command
    # Named and scoped as its flag; detail: "no", "optional" or "required".
    FLAG_ARGUMENT = "argument"
    VARIABLE = "variable"
    FIELD = "field"  # scope: the command
    SCRIPT_FIELD = "script field"  # scope: the script that a site writes for a plugin
    STATE = "state"  # scope: what it is a state of
    SYMBOL = "symbol"  # detail: its declaration
    MEMBER = "member"  # scope: the struct's type name; detail: its declaration
    STRUCT_TAG = "struct"  # scope: the struct's type name
    RETIREMENT = "retirement"  # the code says that a name no longer works; detail: in which words
    # scope: the page, and the item that it is listed under; detail: its paragraph
    MANUAL = "manual"
    WORD = "word"  # a string that the code compares its input with
    # A printf format; scope: the program or plugin; detail: the call that prints it.
    MESSAGE = "message"
    ERROR_TEXT = "error"  # detail: the name of its error code
    UNIT_SETTING = "unit setting"  # scope: a systemd unit that is shipped; detail: the value
    # scope: the packaging file; detail: "with" or "without", as one has to ask
    BUILD_OPTION = "build option"
    PACKAGE = "package"  # scope: the packaging file
    REQUIREMENT = "requirement"  # a package that every build needs; scope: the packaging file


# What people write in files, commands and scripts.
INTERFACE_KINDS = (
    FactKind.KEY,
    FactKind.SUBOPTION,
    FactKind.PLUGIN,
    FactKind.PROGRAM,
    FactKind.FLAG,
    FactKind.VARIABLE,
    FactKind.FIELD,
)
C_KINDS = (FactKind.SYMBOL, FactKind.MEMBER)
PLACE_KINDS = (FactKind.PROGRAM, FactKind.FILE, FactKind.PACKAGE)
# The detail of a sub-option that the code does not confirm.
DOCUMENTED_ONLY = "documented"


@dataclass(frozen=True, slots=True)
class Name:
    """Something that the source knows by name. An empty scope stands for every scope."""

    kind: str
    name: str
    scope: str = ""


@dataclass(frozen=True, slots=True)
class Message:
    """What printed a pasted line: a format, an error code's text, or a format that ends in one."""

    formats: tuple[str, ...]  # several if they fit equally well
    error_text: str
    pasted: str  # the part of the question that these account for
    is_whole: bool = True  # False if the line stops fitting before the format ends


@dataclass(frozen=True, slots=True)
class Place:
    """Where a fact stands in the newest release that has it."""

    tag: str
    path: str
    line: int = 0
    within: str = ""  # the function, table or section


@dataclass(frozen=True, slots=True)
class Span:
    """An unbroken run of releases, in version order."""

    first: Version
    last: Version
    next_release: Version | None  # the first release without it


@dataclass(frozen=True, slots=True)
class Lifetime:
    """Which of the releases that were read have something."""

    releases: tuple[Version, ...]  # all that were read, in version order
    present: int  # bit N stands for releases[N]

    def __bool__(self) -> bool:
        return bool(self.present)

    @property
    def spans(self) -> list[Span]:
        following = (*self.releases[1:], None)
        return [
            Span(self.releases[first], self.releases[last], following[last])
            for first, last in runs(self.present)
        ]

    @property
    def first(self) -> Version:
        return self.spans[0].first

    @property
    def last(self) -> Version:
        return self.releases[self.present.bit_length() - 1]

    @property
    def removed_in(self) -> Version | None:
        if not self.present:
            return None
        return self.spans[-1].next_release

    @property
    def predates_reading(self) -> bool:
        """Whether the oldest release read has it, so that its real start is unknown."""
        return bool(self.present & 1)

    @property
    def came_or_went(self) -> bool:
        """Whether it began or ended within the releases that were read."""
        return self.removed_in is not None or not self.predates_reading

    def has(self, version: Version) -> bool | None:
        """Whether a release has it, or None if the releases that were read cannot tell."""
        position = position_of(version, self.releases)
        if position is not None:
            return self._has_position(position)
        following = bisect_left(self.releases, version)
        if following == 0:
            if self.predates_reading:
                return None
            return False
        if following == len(self.releases):
            return None
        if self._has_position(following - 1) == self._has_position(following):
            return self._has_position(following)
        return None

    def _has_position(self, position: int) -> bool:
        return is_present(self.present, position)


@dataclass(frozen=True, slots=True)
class Fact:
    """One wording of one thing. A name whose paragraph or declaration changed is several facts."""

    kind: str
    scope: str
    name: str
    detail: str
    lifetime: Lifetime
    place: Place


class BareFact(NamedTuple):
    """One run of a fact, without its place.

    Plans load thousands, and these take a fifth of the time.
    """

    kind: str
    scope: str
    name: str
    detail: str
    present: int  # as in a Lifetime


def position_of(version: Version, releases: tuple[Version, ...]) -> int | None:
    """Where a version stands among the releases.

    A packager's build counts as the release that it was made from.
    """
    position = bisect_left(releases, version)
    if position < len(releases) and releases[position] == version:
        return position
    if position == 0:
        return None
    previous = releases[position - 1]
    if previous.base == version.base and not previous.is_prerelease:
        return position - 1
    return None


def lifetime_of(facts: Iterable[Fact]) -> Lifetime:
    """The releases that have any of the facts."""
    releases: tuple[Version, ...] = ()
    present = 0
    for fact in facts:
        releases = fact.lifetime.releases
        present |= fact.lifetime.present
    return Lifetime(releases, present)


def bits(first: int, last: int) -> int:
    """The number in which just the bits from `first` to `last` are set."""
    return (1 << last + 1) - (1 << first)


def runs(present: int) -> Iterator[tuple[int, int]]:
    """The first and last position of each run of set bits."""
    while present:
        lowest_bit = present & -present
        # Adding its lowest bit clears a run, and carries into the bit after it.
        carried = present + lowest_bit
        bit_after = carried & -carried
        yield lowest_bit.bit_length() - 1, bit_after.bit_length() - 2
        present &= carried


def is_present(present: int, position: int) -> bool:
    return bool(present >> position & 1)


def present_in_any(bit_sets: Iterable[int]) -> int:
    union = 0
    for present in bit_sets:
        union |= present
    return union


def settled_position(present: int, start: int, end: int) -> int:
    """The position after `start` from which on every release is like the one at `end`."""
    at_end = is_present(present, end)
    position = end
    while position - 1 > start and is_present(present, position - 1) == at_end:
        position -= 1
    return position
