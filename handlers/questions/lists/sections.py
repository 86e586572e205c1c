"""Many changes, laid out so that the gravest come first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, islice

from handlers.model.answer import MOST_NUMBERED, Block, Listing, note, say
from handlers.model.query import FindChange, Query
from handlers.model.target import Target
from handlers.text.wording import change_lines, how_many_to_show, listed
from store.model.changes import Change, DocumentKind, Kind
from store.model.versions import Version
from store.rules.notes import ProductNotes

_ALL_IF_AT_MOST = 12
_COMPONENTS_COUNTED = 3
_SECURITY = "Security"
_NOTICES = "Notices"
_BREAKS = "May break something"
_FIXES = "Fixes"
_NEW = "New"
# In order, with how many of each the first message shows.
_SHOWN = {
    _SECURITY: 8,
    _NOTICES: 3,
    _BREAKS: 4,
    _FIXES: 3,
    _NEW: 0,
    "REST API": 0,
    "Other changes": 0,
}
_BY_KIND = {Kind.FIX: _FIXES, Kind.REVERT: _FIXES, Kind.ADDED: _NEW}
_GRAVE = {Kind.SECURITY: _SECURITY, Kind.NOTICE: _NOTICES}
_RANKS = {title: rank for rank, title in enumerate(_SHOWN)}


def sections(
    notes: ProductNotes, changes: Sequence[Change], upto: Version | None
) -> tuple[list[Block], tuple[Change, ...]]:
    """The lists in the order of `_SHOWN`, with fixes by component; and the first ten changes."""
    groups = _grouped(notes, changes)
    groups[_FIXES], components = _by_component(groups[_FIXES])
    unusual_notices = sum(not notes.notices.is_routine(notice) for notice in groups[_NOTICES])
    shown = _SHOWN | {_NOTICES: min(unusual_notices, _SHOWN[_NOTICES])}
    is_short = len(changes) <= _ALL_IF_AT_MOST
    if is_short:
        shown = dict.fromkeys(shown, _ALL_IF_AT_MOST)

    blocks: list[Block] = []
    for title, members in groups.items():
        if not members:
            continue
        lines = change_lines(members, upto)
        if shown[title]:
            shown[title] = how_many_to_show(len(members), shown[title])
        counted_title = f"{title} ({len(members):,})"
        blocks.append(Listing(counted_title, lines, shown[title], queries_for(members)))
        if title == _FIXES and len(components) > 1 and not is_short:
            commonest = [
                f"{name} ({fixes})" for name, fixes in components.most_common(_COMPONENTS_COUNTED)
            ]
            blocks.append(note(f"The components with most fixes: {listed(commonest)}."))
    return blocks, tuple(islice(chain(*groups.values()), 10))


def _grouped(notes: ProductNotes, changes: Sequence[Change]) -> dict[str, list[Change]]:
    groups: dict[str, list[Change]] = {title: [] for title in _SHOWN}
    notices = notes.notices.among(changes)
    already_listed = set(notices)
    for change in changes:
        if change not in already_listed:
            groups[_title(change)].append(change)
    groups[_NOTICES] = notices
    groups[_BREAKS].sort(key=_prominence)
    return groups


def _by_component(fixes: Sequence[Change]) -> tuple[list[Change], Counter[str]]:
    """The component with most fixes first, and how many each has."""
    by_component = defaultdict(list)
    for fix in fixes:
        by_component[fix.component].append(fix)
    counts = Counter({name: len(members) for name, members in by_component.items() if name})
    names = sorted(by_component, key=lambda name: (-counts[name], name))
    return list(chain.from_iterable(by_component[name] for name in names)), counts


def queries_for(changes: Sequence[Change]) -> list[Query]:
    """What opens each of a list's first changes."""
    return [
        FindChange(product=change.product, topic="", change=change.key)
        for change in changes[:MOST_NUMBERED]
    ]


def gravest(changes: Sequence[Change]) -> list[Change]:
    """Of changes that would be lost: nobody misses a notice, or a change that broke something."""
    ranks = _RANKS | dict.fromkeys((_BREAKS, _NOTICES), len(_RANKS))
    return sorted(changes, key=lambda change: ranks[_title(change)])


def _prominence(change: Change) -> tuple[bool, int]:
    """Upstream's summary holds what it thinks matters, with its highlights at the top."""
    lines = [entry.line for entry in change.entries if entry.document_kind is DocumentKind.SUMMARY]
    if not lines:
        return True, 0
    return False, min(lines)


def move_name(start: Target, end: Target) -> str:
    if end.cluster:
        return f"{start.name} to {end.name}"
    return f"{start.name} to {end.label}"


def move_remarks(start: Target, end: Target) -> list[Block]:
    remarks = assumptions(start, end)
    if end.release and not end.release.released:
        remarks.insert(0, say(f"{end.version} has not been released."))
    return remarks


def assumptions(*targets: Target) -> list[Block]:
    taken = [
        f"{target.label} as its latest release, {target.release.version}"
        for target in targets
        if target.is_series and target.release
    ]
    if not taken:
        return []
    return [note(f"I took {listed(taken)}.")]


def _title(change: Change) -> str:
    if change.kind in _GRAVE:
        return _GRAVE[change.kind]
    if change.first_entry.api:
        return "REST API"
    if change.breaks:
        return _BREAKS
    return _BY_KIND.get(change.kind, "Other changes")
