"""A change and its proof: the entry, where it came out, and whether a version has it."""

import re
from collections.abc import Iterator, Sequence

from handlers.model.answer import Block, Code, Line, Link, Listing, Quote, Span, note, say
from handlers.questions.fixes.commits import is_commit
from handlers.text.wording import (
    change_line,
    dated,
    dotted,
    entry_words,
    linked,
    listed,
    release_label,
)
from store.model.changes import Change, Kind
from store.model.releases import Release
from store.rules.notes import ProductNotes
from store.rules.presence import Basis, Presence

_WORKAROUND = re.compile(
    r"\b(?:temporar\w+|possible|partial) (?:fix|work.?around)|^\W*(?:\w+\W+){0,3}work.?around", re.I
)
_REMEDIES = (Kind.FIX, Kind.SECURITY)


def is_workaround(change: Change) -> bool:
    return bool(_WORKAROUND.search(change.text))


def noun_of(change: Change) -> str:
    if is_commit(change):
        return "commit"
    if is_workaround(change):
        return "workaround"
    if change.kind in _REMEDIES:
        return "fix"
    return "change"


def proof(notes: ProductNotes, change: Change) -> list[Block]:
    """The entry word for word, its releases and references, and any regression or revert."""
    entry = change.first_entry
    blocks: list[Block] = [Quote(entry_words(entry))]
    if paths := [(other.text,) for other in change.entries[1:] if other.api]:
        blocks.append(Listing("", paths, shown=3))
    blocks.append(note(*dotted([*_releases(notes, change), *_references(notes, change)])))
    if change.introduced:
        culprit = "fault"
        if change.kind is Kind.REVERT:
            culprit = "change that it undoes"
        blocks.append(say(f"The {culprit} came in with {listed(change.introduced)}."))
    if reverts := reverted_in(notes, change):
        when = f"Reverted in {listed(release.version for release in reverts)}"
        if revert := notes.change(change.reverted_by):
            blocks.append(say(f"{when}: ", *change_line(revert)))
        else:
            doubt = "Another change may have replaced it."
            blocks.append(say(f"{when}, with no entry in the notes. {doubt}"))
    return blocks


def reverted_in(notes: ProductNotes, change: Change) -> list[Release]:
    """The first final release without the change, in each series that took it back."""
    if change.reverted is None:
        return []
    releases = []
    for first in change.reverted.firsts:
        finals = notes.releases.finals(first.series)
        releases += [release for release in finals if release.version >= first][:1]
    return releases


def reference_links(
    notes: ProductNotes, tickets: Sequence[str], commits: Sequence[str]
) -> Iterator[Span]:
    links = notes.product.links
    numbered = [ticket for ticket in tickets if ticket.isdigit()]
    for ticket in numbered[:2]:
        url = (links.ticket or "").replace("{ticket}", ticket)
        yield linked(f"ticket {ticket}", url)
    for commit in commits[:1]:
        url = (links.commit or "").replace("{commit}", commit)
        yield linked(f"commit {commit[:10]}", url)


def reason(notes: ProductNotes, change: Change, release: Release, presence: Presence) -> Line:
    """The evidence on which a release is said to have or lack a change."""
    version = release.version
    listing = None
    if presence.listing:
        listing = release_label(notes, presence.listing)
    match presence.basis:
        case Basis.GIT if presence.listing != release:
            return (f"Git history: its commit is in {listing}, which {version} descends from.",)
        case Basis.GIT if presence.has:
            return (f"Git history: its commit is in the {version} tag.",)
        case Basis.GIT:
            return (f"Git history: its commit is not in the {version} tag.",)
        case Basis.NOT_FOUND:
            return (
                f"Git history: its commit is in {listing}, and was not found in the "
                f"{version.series_label} series, which may not have needed it or may have been "
                "changed another way.",
            )
        case Basis.LISTED if presence.has:
            return (f"The notes list it under {listing}, no later than {version}.",)
        case Basis.LISTED:
            return (f"The notes list it under {listing}, later than {version}.",)
        case Basis.INHERITED:
            return (
                f"By the notes and dates: it is listed under {listing}, "
                f"which came before {version}.",
            )
        case Basis.NEWER_SERIES:
            nothing = f"Nothing like it is recorded for the {version.series_label} series"
            if change.kind in _REMEDIES:
                return (f"{nothing}, which may never have had the bug.",)
            return (f"{nothing}.",)
        case Basis.OTHER_PLATFORM if listing:
            return (f"It is listed only for other platforms, such as {listing}.",)
        case Basis.OTHER_PLATFORM:
            return ("It depends on the platform. Name yours.",)
        case Basis.REVERTED:
            return (f"Git history: its commit was reverted before {version}.",)
        case Basis.DOUBTFUL:
            said = "The branches' copies of the notes disagree on where it belongs."
        case Basis.NOT_LOADED:
            said = f"The notes of the {version.series_label} series are not all loaded."
        case Basis.OLDER_SERIES:
            said = (
                f"It is listed under {listing}, an older series. "
                f"The notes do not show that it reached {version}."
            )
    upstream = notes.product.upstream
    if upstream and upstream.history and not release.tagged:
        command = Code(f"relbot sync {notes.product.name}")
        return (said, " ", command, " reads the git history, which can tell.")
    return (said,)


def _releases(notes: ProductNotes, change: Change) -> Iterator[str]:
    firsts = notes.judge.first_releases(change)
    for release in firsts:
        yield dated(notes, release)
    if firsts and (next_major := _next_major_with(notes, change, firsts[-1])):
        yield f"also in {next_major.version}"
    if is_commit(change):
        return
    trusted = dict.fromkeys(entry.release for entry in change.entries if not entry.doubtful)
    listings = [release for release in trusted if release not in firsts]
    published = [
        release for release in listings if release.released or release.version.is_prerelease
    ]
    if published:
        yield f"listed under {listed(release_label(notes, release) for release in published)}"
    if unreleased := [release.version for release in listings if release not in published]:
        yield f"listed under {listed(unreleased)} (not released)"


def _next_major_with(notes: ProductNotes, change: Change, last_listed: Release) -> Release | None:
    """The first release of the following series, if it got the change by descent."""
    later = [series for series in notes.releases.series() if series > last_listed.version.series]
    if notes.product.linear or not later:
        return None
    release = notes.releases.finals(later[0])[0]
    if notes.judge.presence(change, release).has:
        return release
    return None


def _references(notes: ProductNotes, change: Change) -> Iterator[Span]:
    yield from reference_links(notes, change.tickets, change.commits)
    entry = change.first_entry
    if entry.url:
        yield Link("source", entry.url)
    elif entry.line:
        yield f"{entry.source.name}, line {entry.line}"
    else:
        yield entry.source.name
