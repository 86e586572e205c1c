"""What the source shows of a move between two releases, for users and packagers."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from store.model.facts import BareFact, FactKind, Name, is_present, settled_position
from store.model.product import RestApi
from store.model.versions import Version

SHIPPED_KINDS = (
    FactKind.UNIT_SETTING,
    FactKind.BUILD_OPTION,
    FactKind.PACKAGE,
    FactKind.REQUIREMENT,
)

_ADDITIONS = frozenset((*SHIPPED_KINDS, FactKind.PLUGIN))
# Looking a member up in its enum is slow, and thousands of facts are compared with these.
_KEY, _MESSAGE = FactKind.KEY, FactKind.MESSAGE
_PLUGIN, _VARIABLE = FactKind.PLUGIN, FactKind.VARIABLE
_TOKEN = re.compile(r"--[a-z][\w-]*|\w+(?:[./]\w+)*", re.I)
_Identity = tuple[str, str, str, str]  # kind, scope, name and value


class DatedFact(NamedTuple):
    """A fact that came or went, and the first release to show it."""

    name: Name
    detail: str
    since: Version


@dataclass(frozen=True, slots=True)
class SourceDiff:
    """It is empty where the source was not read."""

    added: Sequence[DatedFact] = ()  # only plugins, and what is in the shipped files
    removed: Sequence[DatedFact] = ()
    old_files: Collection[str] = ()  # the older release's units and packaging files
    # In lower case: the variables that are removed, if the older release's manual had them.
    documented: Collection[str] = ()


@dataclass(frozen=True, slots=True)
class NameChanges:
    """What a move does to the names that were asked about, in lower case."""

    old: set[str]
    new: set[str]  # only the newer release has them
    redocumented: set[str]  # their paragraph of the manual changed
    newly_fatal: set[str]  # old names in new messages with which a program exits


class _WordsByLifetime:
    """Most facts share their lifetime with many others, so there are few lists to go through.

    Releases are given as bit sets, like a lifetime.
    """

    def __init__(self, groups: Iterable[tuple[int, list[str]]] = ()) -> None:
        self._words: dict[int, list[str]] = defaultdict(list, groups)

    def add(self, present: int, *words: str) -> None:
        self._words[present] += words

    def found(self, among: set[str], in_any_of: int, but_not_in: int = 0) -> set[str]:
        found: set[str] = set()
        if not among:
            return found
        for present, words in self._words.items():
            if present & in_any_of and not present & but_not_in:
                found.update(filter(among.__contains__, words))
        return found


class SourceHistory:
    """The facts that a plan needs, held so that any two releases compare in a millisecond or two.

    Its only messages are those with which a program exits. Only shipped files' facts have a detail.
    `manual` has the lower-case names of the manual's paragraphs, by their run of releases.
    """

    def __init__(
        self,
        releases: Sequence[Version],
        facts: Iterable[BareFact],
        manual: Iterable[tuple[int, list[str]]],
        api: RestApi,
    ) -> None:
        self._releases = releases
        self._documented = _WordsByLifetime(manual)
        self._fatal = _WordsByLifetime()
        self._names: dict[str, int] = defaultdict(int)  # and the releases that have each
        self._files: dict[str, int] = defaultdict(int)
        self._by_lifetime: dict[int, list[BareFact]] = defaultdict(list)
        newest: dict[_Identity, BareFact] = {}
        present: dict[_Identity, int] = defaultdict(int)
        for fact in facts:
            identity = (fact.kind, fact.scope.lower(), fact.name.lower(), fact.detail)
            if fact.kind == _MESSAGE:
                identity = (fact.kind, "", fact.name.lower(), "")  # it is not new for having moved
            newest[identity] = fact
            present[identity] |= fact.present
        self._settable = _settable(newest.values())
        for identity, fact in newest.items():
            self._add(fact, present[identity], api)

    def _add(self, fact: BareFact, present: int, api: RestApi) -> None:
        name = fact.name.lower()
        if fact.kind == _MESSAGE:
            self._fatal.add(present, *self._settable.intersection(tokens_of(name)))
            return
        if fact.kind != _KEY:  # settings have a rule of their own
            self._by_lifetime[present].append(fact)
        if fact.kind in SHIPPED_KINDS:
            self._files[fact.scope] |= present
            return
        self._names[name] |= present
        if fact.kind == _PLUGIN:
            # A REST API's versions have plugins named after them, but notes give only the number.
            for version in api.versions_in(name):
                self._names[version] |= present

    @property
    def is_empty(self) -> bool:
        return not self._releases

    def knows(self, version: Version) -> bool:
        return self._position(version) is not None

    def diff(self, older: Version, newer: Version) -> SourceDiff:
        start, end = self._position(older), self._position(newer)
        if start is None or end is None:
            return SourceDiff()
        added: list[DatedFact] = []
        removed: list[DatedFact] = []
        both_ends = 1 << start | 1 << end
        for present, facts in self._by_lifetime.items():
            if present & both_ends in (0, both_ends):
                continue
            since = self._releases[settled_position(present, start, end)]
            if is_present(present, start):
                removed += _dated(facts, since)
            else:
                added += _dated([fact for fact in facts if fact.kind in _ADDITIONS], since)
        variables = {fact.name.name.lower() for fact in removed if fact.name.kind == _VARIABLE}
        return SourceDiff(
            sorted(added, key=_by_name),
            sorted(removed, key=_by_name),
            old_files={file for file, present in self._files.items() if is_present(present, start)},
            documented=self._documented.found(variables, 1 << start),
        )

    def changes_to(self, names: set[str], older: Version, newer: Version) -> NameChanges:
        start, end = self._bit_set([older]), self._bit_set([newer])
        if not (start and end):
            return NameChanges(set(), set(), set(), set())
        old = self.names_in_any([older], names)
        reworded = self._documented.found(names, end, but_not_in=start)
        return NameChanges(
            old,
            new=self.names_in_any([newer], names - old),
            redocumented=self._documented.found(reworded, start),
            newly_fatal=self._fatal.found(old, end, but_not_in=start),
        )

    def names_in_any(self, versions: Iterable[Version], names: set[str]) -> set[str]:
        """Those of the lower-case names that one of these releases has."""
        releases = self._bit_set(versions)
        return {name for name in self._names.keys() & names if self._names[name] & releases}

    def _bit_set(self, versions: Iterable[Version]) -> int:
        positions = set(map(self._position, versions))
        return sum(1 << position for position in positions if position is not None)

    def _position(self, version: Version) -> int | None:
        """Of the release, or the last one before it in its series."""
        position = bisect_right(self._releases, version) - 1
        if position >= 0 and self._releases[position].series == version.series:
            return position
        return None


def tokens_of(text: str) -> list[str]:
    """Its words, with `--flag`, `slurm.conf` and `select/cons_tres` kept whole."""
    return _TOKEN.findall(text)


def _dated(facts: Iterable[BareFact], since: Version) -> list[DatedFact]:
    return [DatedFact(Name(fact.kind, fact.name, fact.scope), fact.detail, since) for fact in facts]


def _by_name(fact: DatedFact) -> tuple[str, str, str, str]:
    return fact.name.kind, fact.name.scope, fact.name.name, fact.detail


def _settable(facts: Iterable[BareFact]) -> set[str]:
    """The keys and flags, less the keys that hold many flags: to name one of those says little."""
    by_kind: dict[str, list[BareFact]] = defaultdict(list)
    for fact in facts:
        by_kind[fact.kind].append(fact)
    lists = {fact.scope.rpartition(" ")[2].lower() for fact in by_kind[FactKind.SUBOPTION]}
    keys = {fact.name.lower() for fact in by_kind[FactKind.KEY]}
    flags = {fact.name.lower() for fact in by_kind[FactKind.FLAG]}
    return (keys - lists) | flags
