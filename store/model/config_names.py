"""The keys, flags and plugins that each release knows: what the configuration check is based on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache

from store.model.facts import bits, is_present, runs
from store.model.versions import Version, parse_version


class NameKind(StrEnum):
    KEY = "key"  # scope: the file, or the file and a section, as in "slurm.conf NodeName"
    TYPE = "type"  # of a key's value; the detail is the type
    HANDLING = "handling"  # of a key that does not simply work; the detail is an Effect
    DEFAULT = "default"  # of a key; the detail is the value
    WORD = "word"  # a flag in a key's list; scope: the file and the key
    PLUGIN = "plugin"


@dataclass(frozen=True, slots=True)
class KnownName:
    kind: NameKind
    scope: str
    name: str
    detail: str
    present: int  # bit N stands for the table's release N


class NameTable:
    def __init__(self, releases: Sequence[Version], names: Iterable[KnownName]) -> None:
        self.releases = tuple(releases)
        self.names = tuple(names)
        self._scopes: dict[tuple[NameKind, str], dict[str, list[KnownName]]] = {}
        for known in self.names:
            scope = self._scopes.setdefault((known.kind, known.scope.lower()), {})
            scope.setdefault(known.name.lower(), []).append(known)

    def named(self, kind: NameKind, scope: str, name: str) -> Sequence[KnownName]:
        """Its rows in any release, whatever its case."""
        return self._scopes.get((kind, scope.lower()), {}).get(name.lower(), ())

    def within(self, kind: NameKind, scope: str) -> Iterator[KnownName]:
        for rows in self._scopes.get((kind, scope.lower()), {}).values():
            yield from rows

    def extended_by(self, other: "NameTable") -> "NameTable":
        """With the releases that only the other table has."""
        added = set(other.releases) - set(self.releases)
        releases = sorted({*self.releases, *added})
        names = [*self._moved(releases, set(self.releases)), *other._moved(releases, added)]
        return NameTable(releases, merged(names))

    def only(self, releases: Sequence[Version]) -> "NameTable":
        return NameTable(releases, self._moved(releases, set(releases)))

    def _moved(self, releases: Sequence[Version], wanted: set[Version]) -> Iterator[KnownName]:
        """The rows of the wanted releases, with their bits in the order of another list."""
        positions = {release: position for position, release in enumerate(releases)}
        moves = [
            (old, positions[release])
            for old, release in enumerate(self.releases)
            if release in wanted
        ]

        @cache
        def move(present: int) -> int:
            return sum(1 << new for old, new in moves if is_present(present, old))

        for known in self.names:
            if present := move(known.present):
                yield replace(known, present=present)

    def as_text(self) -> str:
        """A line of releases, then a line for each name, with tabs between its fields."""
        lines = []
        for known in self.names:
            spans = []
            for first, last in runs(known.present):
                # An open end keeps a line unchanged when a release is added.
                end = ""
                if last < len(self.releases) - 1:
                    end = self.releases[last].label
                spans.append(f"{self.releases[first]}..{end}")
            lines.append(
                "\t".join((known.kind, known.scope, known.name, known.detail, " ".join(spans)))
            )
        return "\n".join((" ".join(map(str, self.releases)), *sorted(lines), ""))

    @classmethod
    def from_text(cls, text: str) -> "NameTable":
        header, *lines = (line for line in text.splitlines() if line and not line.startswith("#"))
        labels = header.split()
        positions = {label: position for position, label in enumerate(labels)}
        positions[""] = len(labels) - 1  # an open end

        @cache
        def present_in(spans: str) -> int:
            ends = (span.split("..") for span in spans.split())
            return sum(bits(positions[first], positions[last]) for first, last in ends)

        names = []
        for line in lines:
            kind, scope, name, detail, spans = line.split("\t")
            names.append(KnownName(NameKind(kind), scope, name, detail, present_in(spans)))
        return cls([release for release in map(parse_version, labels) if release], names)


def merged(names: Iterable[KnownName]) -> list[KnownName]:
    """One row for each name and detail, in its newest spelling."""
    rows: dict[tuple[str, str, str, str], KnownName] = {}
    for known in sorted(names, key=lambda known: (known.present, known.name)):
        identity = (known.kind, known.scope.lower(), known.name.lower(), known.detail)
        present = known.present
        if identity in rows:
            present |= rows[identity].present
        rows[identity] = replace(known, present=present)
    return list(rows.values())
