"""Applying a Query's filter to changes, and saying what it let through."""

import datetime
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from operator import attrgetter, countOf

from handlers.model.query import ChangeType, Filter
from handlers.text.wording import listed
from store.model.changes import RETIRING_KINDS, Change, Kind
from store.model.text import count
from store.rules.notes import ProductNotes
from store.search.literal import all_naming, all_saying, saying_the_like

_KINDS: dict[ChangeType, tuple[Kind, ...]] = {
    ChangeType.SECURITY: (Kind.SECURITY,),
    # Many a fix is worded as a plain change, and leaving one out is the worse mistake.
    ChangeType.FIX: (Kind.FIX, Kind.SECURITY, Kind.REVERT, Kind.CHANGED),
    ChangeType.FEATURE: (Kind.ADDED,),
    ChangeType.BREAKING: (),
    ChangeType.REMOVAL: RETIRING_KINDS,
    ChangeType.FATAL: RETIRING_KINDS,
}
# In the singular and the plural.
NOUNS = {
    ChangeType.SECURITY: ("security fix", "security fixes"),
    ChangeType.FIX: ("fix", "fixes"),
    ChangeType.FEATURE: ("new feature", "new features"),
    ChangeType.BREAKING: ("change that may break something", "changes that may break something"),
    ChangeType.REMOVAL: ("removal or renaming", "removals and renamings"),
    ChangeType.FATAL: ("change that may stop a daemon", "changes that may stop a daemon"),
}


def filtered(changes: Iterable[Change], wanted: Filter, notes: ProductNotes) -> list[Change]:
    kept = list(changes)
    if kept and wanted.only:
        about = _about_any(wanted.only, notes) | _in_other_words(kept, wanted.only, notes)
        kept = list(filter(about.__contains__, kept))
    if wanted.types:
        kept = of_any_type(kept, wanted.types)
    if wanted.without_types:
        kept = _without(set(of_any_type(kept, wanted.without_types)), kept)
    if wanted.since or wanted.until:
        kept = _came_out_within(kept, wanted)
    if kept and wanted.without:
        kept = _without(_about_any(wanted.without, notes), kept)
    return kept


def counted(changes: Sequence[Change], wanted: Filter) -> str:
    """ "no changes", "3 security fixes", "40 changes about sacct, 2 of them for security"."""
    security = countOf(map(attrgetter("kind"), changes), Kind.SECURITY)
    singular, plural = "change", "changes"
    if security == len(changes) > 0:
        singular, plural = NOUNS[ChangeType.SECURITY]
    elif wanted.types:
        singular, plural = (listed(NOUNS[kind][form] for kind in wanted.types) for form in (0, 1))
    said = f"no {plural}"
    if changes:
        said = count(len(changes), singular, plural)
    said += conditions(wanted)
    if 0 < security < len(changes):
        said += f", {security:,} of them for security"
    return said


def conditions(wanted: Filter) -> str:
    """All of a filter but its types, so that a misread one shows in the headline."""
    said = ""
    if wanted.only:
        said += f" about {listed(wanted.only, 'or')}"
    said += period_phrase(wanted.since, wanted.until)
    if left_out := [*wanted.without, *(NOUNS[kind][1] for kind in wanted.without_types)]:
        said += f", leaving out {listed(left_out)}"
    return said


def of_any_type(changes: Iterable[Change], types: Sequence[ChangeType]) -> list[Change]:
    kinds = {kind for change_type in types for kind in _KINDS[change_type]}
    if ChangeType.BREAKING in types:
        return [change for change in changes if change.breaks or change.kind in kinds]
    if ChangeType.FATAL in types:
        return [change for change in changes if change.kind in kinds or _says_fatal(change)]
    return [change for change in changes if change.kind in kinds]


def _says_fatal(change: Change) -> bool:
    return change.breaks and "fatal" in change.text.lower()


def _without(unwanted: set[Change], changes: Iterable[Change]) -> list[Change]:
    return list(filterfalse(unwanted.__contains__, changes))


def _came_out_within(changes: Iterable[Change], wanted: Filter) -> list[Change]:
    since, until = wanted.since or datetime.date.min, wanted.until or datetime.date.max
    within = []
    for change in changes:
        for entry in change.entries:
            date = entry.release.date
            if date and since <= date <= until:
                within.append(change)
                break
    return within


def _about_any(topics: Sequence[str], notes: ProductNotes) -> set[Change]:
    about: set[Change] = set()
    for topic in topics:
        component = notes.product.component_meant(topic)
        if component:
            about.update(all_naming(notes, [component]))
        else:
            about.update(all_saying(notes, topic.split()))
        if component == notes.product.api.server:
            about.update(notes.api_changes)
    return about


def _in_other_words(
    changes: Sequence[Change], topics: Sequence[str], notes: ProductNotes
) -> set[Change]:
    """Or else "no changes about crashes" would be said of a release that fixes a segfault."""
    about: set[Change] = set()
    for topic in topics:
        if not notes.product.component_meant(topic):
            about.update(saying_the_like(changes, topic, notes.product))
    return about


def period_phrase(since: datetime.date | None, until: datetime.date | None) -> str:
    if since and since == until:
        return f" on {since}"
    if since and until:
        if (since, until) == (datetime.date(since.year, 1, 1), datetime.date(since.year, 12, 31)):
            return f" in {since.year}"
        return f" from {since} to {until}"
    if since:
        return f" since {since}"
    if until:
        return f" up to {until}"
    return ""
