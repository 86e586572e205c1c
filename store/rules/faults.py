"""Whether a change can be the fix for a symptom that somebody sees."""

import re

from store.model.changes import Change, DocumentKind, Kind
from store.model.releases import Release
from store.model.versions import Version
from store.rules.notes import ProductNotes

_SAYS_IT_MENDS = re.compile(
    r"\b(?:fix(?:es|ing)?\b|avoid|prevent|missing|correct|regression)|^\W*fixed", re.I
)


def says_it_mends(text: str) -> bool:
    return bool(_SAYS_IT_MENDS.search(text))


def is_feature(change: Change) -> bool:
    """Whether it only brings something new. "Add a lock to avoid a crash" does not."""
    return change.kind is Kind.ADDED and not says_it_mends(change.text)


def may_fix(change: Change) -> bool:
    """Many fixes are worded as plain changes, so only what is clearly not one is ruled out."""
    if change.kind in (Kind.FIX, Kind.SECURITY, Kind.REVERT):
        return True
    if change.document_kind is not DocumentKind.CHANGES:
        return False
    return change.kind is Kind.CHANGED or (change.kind is Kind.ADDED and not is_feature(change))


def is_of_release(change: Change, version: Version) -> bool:
    """ "The fix from 24.05.7" is a change that 24.05.7 brought, or one that blames it."""
    versions = [*(entry.release.version for entry in change.entries), *change.introduced]
    if change.shipped:
        versions += change.shipped.firsts
    return any(other.base == version.base for other in versions)


def may_have_fault(notes: ProductNotes, change: Change, release: Release) -> bool:
    """Whether it may be a fix, and nothing shows that the release has it or never needed it."""
    if not may_fix(change) or notes.judge.has_fault(change, release, release.platform) is False:
        return False
    if any(entry.release.version.series >= release.version.series for entry in change.entries):
        return True
    # An old series' fix that was reverted, or cannot be traced, has long since been replaced.
    newest_listing = max(entry.release.version.series for entry in change.entries)
    return notes.releases.series_between(newest_listing, release.version.series) <= 1
