"""What each note says of itself, whatever the move. It is worked out once, when first needed."""

from dataclasses import dataclass, replace
from functools import cache
from sys import intern

from store.model.changes import Change, DocumentKind, Entry, Kind
from store.model.names import is_distinctive
from store.model.product import Product
from store.model.upgrade_rules import Section
from store.rules.moves import Batch
from store.rules.notes import ProductNotes
from store.rules.notices import Notices
from store.rules.remembering import remembered
from store.rules.upgrade.source import tokens_of
from store.rules.upgrade.weights import Profile, profile_of


@dataclass(frozen=True, slots=True)
class SortedBatch:
    """A batch's changes by where a plan lists them, each with the last in the notes first."""

    notable: list[Profile]
    routine: list[Change]  # the bulk of any move: fixes and small additions
    security: list[Change]
    notices: list[Change]
    names: frozenset[str] = frozenset()  # in the notable ones


class Profiles:
    def __init__(self, product: Product, notices: Notices) -> None:
        self._product = product
        self._notices = notices
        self._components = frozenset(name.lower() for name in product.components)
        self._by_change: dict[Change, Profile] = {}
        self._by_batch: dict[Batch, SortedBatch] = {}
        # Notes share most of their words, and many of their sets of words.
        self._read_token = cache(_read_token)
        self._shared = cache(frozenset[str])

    def of(self, change: Change) -> Profile:
        profile = self._by_change.get(change)
        if profile is None:
            profile = self._by_change[change] = self._profile(change)
        return profile

    def sorted_batch(self, batch: Batch) -> SortedBatch:
        found = self._by_batch.get(batch)
        if found is None:
            found = self._by_batch[batch] = self._sort(batch)
        return found

    def _sort(self, batch: Batch) -> SortedBatch:
        found = SortedBatch([], [], [], [])
        for change in reversed(batch.changes):
            if change.kind is Kind.SECURITY:
                found.security.append(change)
                continue
            if change in self._notices:
                found.notices.append(change)
                if not is_about_upgrading(change, self._notices):
                    continue
            if _could_matter(change):
                found.notable.append(self.of(change))
            else:
                found.routine.append(change)
        names = (profile.concern.names for profile in found.notable)
        return replace(found, names=self._shared(frozenset[str]().union(*names)))

    def _profile(self, change: Change) -> Profile:
        entry = best_entry(change)
        names = self._product.api.versions_in(entry.text)
        words = set(names)
        for token in tokens_of(f"{entry.scope} {entry.text}"):
            forms, is_name = self._read_token(token)
            words.update(forms)
            if is_name:
                names.append(forms[0])
        return profile_of(
            change,
            self._section(entry),
            words,
            names=self._shared(frozenset(names)),
            parts=self._shared(self._components & words),
            product=self._product,
        )

    def _section(self, entry: Entry) -> Section | None:
        if entry.document_kind is not DocumentKind.SUMMARY:
            return None
        heading = entry.heading.lower()
        for section, words in self._product.upgrade.sections.items():
            if any(word in heading for word in words):
                return section
        return Section.INTERFACES


@remembered
def profiles_of(notes: ProductNotes) -> Profiles:
    return Profiles(notes.product, notes.notices)


def best_entry(change: Change) -> Entry:
    """The summary's wording, if it has the change: it is written for those who upgrade."""
    entries = change.entries
    if len(entries) > 1:
        for entry in entries:
            if entry.document_kind is DocumentKind.SUMMARY:
                return entry
    return change.first_entry


def is_about_upgrading(notice: Change, notices: Notices) -> bool:
    """Whether a summary warns of something in its own release, and not in every one."""
    is_in_summary = best_entry(notice).document_kind is DocumentKind.SUMMARY
    return is_in_summary and not notices.is_routine(notice)


def _could_matter(change: Change) -> bool:
    if change.breaks or change.is_in_summary:
        return True
    is_fix_or_addition = change.kind in (Kind.FIX, Kind.ADDED)
    return not is_fix_or_addition and change.document_kind is not DocumentKind.API


def _read_token(token: str) -> tuple[tuple[str, ...], bool]:
    """Its lower-case forms, the whole of it first, and whether it can only be a name."""
    word = intern(token.lower())
    if is_distinctive(token):
        return (word, *word.split("/")), True
    return (word,), False
