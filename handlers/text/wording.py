"""Phrasing that several answers share."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Generic, TypeVar, overload

from handlers.model.answer import Line, Link, Span
from store.model.changes import Change, Entry
from store.model.releases import Release
from store.model.text import count
from store.model.versions import Version
from store.rules.notes import ProductNotes

T = TypeVar("T")

_LONGEST_SCOPE = 60
_MOST_NAMED = 3


class Lines(Sequence[Line], Generic[T]):
    """Lines that are worded only when read: a long plan has thousands, and shows a dozen."""

    def __init__(self, things: Sequence[T], word: Callable[[T], Line]) -> None:
        self._things, self._word = things, word

    def __len__(self) -> int:
        return len(self._things)

    @overload
    def __getitem__(self, index: int) -> Line: ...
    @overload
    def __getitem__(self, index: slice) -> "Lines[T]": ...
    def __getitem__(self, index: int | slice) -> "Line | Lines[T]":
        if isinstance(index, slice):
            return Lines(self._things[index], self._word)
        return self._word(self._things[index])


def listed(things: Iterable[object], last: str = "and") -> str:
    *most, final = list(dict.fromkeys(map(str, things))) or [""]
    if not most:
        return final
    return f"{', '.join(most)} {last} {final}"


def how_many_to_show(length: int, most: int) -> int:
    """One more item takes no more room than "and 1 more"."""
    if length == most + 1:
        return length
    return most


def at_most(most: int, names: Sequence[str]) -> Sequence[str]:
    if how_many_to_show(len(names), most) >= len(names):
        return names
    return [*names[:most], f"{len(names) - most} more"]


def short_list(names: Iterable[str], most: int = _MOST_NAMED) -> str:
    """As in "a, b, c and 4 more"."""
    distinct = list(dict.fromkeys(names))
    return listed(at_most(most, distinct))


def linked(label: str, url: str | None) -> Span:
    if url:
        return Link(label, url)
    return label


def security_fixes(number: int) -> str:
    return count(number, "security fix", "security fixes")


def support_phrase(end: date, today: date) -> str:
    if end < today:
        return f"ended in {end:%Y-%m}"
    return f"ends in {end:%Y-%m}"


def behind_phrase(later: Sequence[Release]) -> str:
    if not later:
        return "the newest known release of its series"
    return f"{count(len(later), 'release')} behind {later[-1].version}"


def dotted(parts: Iterable[Span | None]) -> Line:
    spans = [span for part in parts if part for span in (" · ", part)]
    return tuple(spans[1:])


def release_label(notes: ProductNotes, release: Release) -> str:
    """ "23.11.9", or "5.1.0.14 for AIX"."""
    if release.platform:
        return f"{release.version} for {notes.product.platform_title(release.platform)}"
    return release.version.label


def release_name(notes: ProductNotes, release: Release) -> str:
    return f"{notes.product.title} {release_label(notes, release)}"


def dated(notes: ProductNotes, release: Release) -> str:
    if release.date:
        return f"{release_label(notes, release)} ({release.date})"
    return release_label(notes, release)


def entry_words(entry: Entry) -> str:
    """An entry's own words, after the scope that they depend on."""
    scope = entry.scope.rstrip(":. ")
    if scope and len(scope) <= _LONGEST_SCOPE:
        return f"{scope}: {entry.text}"
    return entry.text


def change_line(change: Change, upto: Version | None = None) -> Line:
    """A change with the releases that list it: all of them, or the last one `upto` a version."""
    entries = [entry for entry in change.entries if entry.document_kind is change.document_kind]
    if upto:
        earlier = [entry for entry in entries if entry.release.version <= upto]
        entries = earlier[-1:] or entries[:1]
    paths = sum(bool(entry.api and entry.api.path) for entry in change.entries)
    quoted = entries[0]
    if paths:
        quoted = change.first_entry
    spans: list[Span] = [entry_words(quoted), " ("]
    if paths > 1:
        spans.append(f"{count(paths, 'path')}; ")
    for entry in {entry.release.version: entry for entry in entries}.values():
        spans += [linked(arrival_label(change, entry, upto), entry.url), ", "]
    return (*spans[:-1], ")")


def arrival_label(change: Change, entry: Entry, upto: Version | None) -> str:
    """The release that lists it, unless that is beyond `upto` and git knows one that is not."""
    version = entry.release.version
    if upto and change.shipped and version.key > upto.key:
        version = max((first for first in change.shipped.firsts if first <= upto), default=version)
    return version.label


def change_lines(changes: Sequence[Change], upto: Version | None = None) -> Sequence[Line]:
    return Lines(changes, lambda change: change_line(change, upto))
