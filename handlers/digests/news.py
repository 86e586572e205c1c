"""What is news to a subscription, and what is only history."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from handlers.digests import told
from store.db.late_entries import LateEntries
from store.db.reported import Reported
from store.model.changes import Change, Entry
from store.model.digests import LateEntry, ReleaseKey
from store.model.releases import Release
from store.model.versions import Series, Version
from store.rules.late_entries import current_entry, long_past
from store.rules.new_advisories import new_advisories
from store.rules.notes import ProductNotes
from store.rules.security.vulnerabilities import Vulnerability
from store.store import Store


@dataclass(frozen=True, slots=True)
class LateChange:
    """A late entry, as the notes have it now."""

    key: str
    change: Change
    entry: Entry
    new_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Unreported:
    """One product's news."""

    notes: ProductNotes
    releases: Sequence[Release] = ()  # oldest first
    late: Sequence[LateChange] = ()
    advisories: Sequence[Vulnerability] = ()
    late_keys: Sequence[str] = ()  # also of the late entries that will come as part of `releases`


News = Mapping[str, Unreported]  # by product


def release_keys(news: Iterable[Unreported]) -> tuple[ReleaseKey, ...]:
    return tuple(ReleaseKey.of(release) for unreported in news for release in unreported.releases)


def late_keys(news: Iterable[Unreported]) -> tuple[str, ...]:
    return tuple(key for unreported in news for key in unreported.late_keys)


class NewsFinder:
    """Works on the notes as they were when it was made."""

    def __init__(self, store: Store, now: datetime) -> None:
        self._reported = Reported(store.database)
        # One snapshot, so that the notes hold every late entry of the log.
        with store.snapshot() as library:
            self.library = library
            self._late_entries = LateEntries(store.database).all()
        # A product that a cluster runs can have advisories and no notes.
        installed = {product for cluster in store.site.clusters() for product in cluster.products}
        self._notes = [
            self.library.notes_for(name) for name in sorted({*self.library.products, *installed})
        ]
        self._advisories = {notes.product.name: new_advisories(notes, now) for notes in self._notes}

    def start(self, subscription: str) -> None:
        """Take all that is loaded now as history for a new subscription."""
        for by_hole in self._advisories.values():
            records = [advisory for advisories in by_hole.values() for advisory in advisories]
            self._reported.add_items(subscription, map(told.advisory_record, records))
        self._reported.add_items(subscription, map(told.late_entry, self._late_entries))
        self.find(subscription)

    def find(self, subscription: str, *, prereleases: bool = False) -> News:
        """What it has yet to report.

        History is recorded on the way, so that what follows that is news.
        """
        reported_releases = self._reported.releases(subscription)
        reported_items = self._reported.items(subscription)
        news = {}
        for notes in self._notes:
            product = notes.product.name
            reported = reported_releases.get(product, set())
            releases = self._new_releases(subscription, notes, reported, prereleases)
            late, keys = self._late_changes(subscription, notes, reported, reported_items, releases)
            advisories = [
                hole
                for hole, records in self._advisories[product].items()
                if not reported_items.issuperset(map(told.advisory_record, records))
            ]
            if releases or late or advisories:
                news[product] = Unreported(notes, releases, late, advisories, keys)
        return news

    def _new_releases(
        self, subscription: str, notes: ProductNotes, reported: set[ReleaseKey], prereleases: bool
    ) -> list[Release]:
        listed = [release for release in notes.releases if release.listed]
        wanted = [
            release for release in listed if release.is_final or (prereleases and release.released)
        ]
        unreported = [release for release in wanted if ReleaseKey.of(release) not in reported]
        if not reported:
            if listed:  # a product's first load
                seen = ReleaseKey(notes.product.name)
                self._reported.add_releases(subscription, [seen, *map(ReleaseKey.of, unreported)])
            return []

        # A plain file can pass off its top heading as a release. Once tags correct that, it is
        # still to come.
        unreleased = {ReleaseKey.of(release) for release in notes.releases if not release.released}
        retracted = reported & unreleased
        if retracted:
            self._reported.remove_releases(subscription, retracted)
        new = _newer_than_reported(notes, unreported, reported - retracted)
        if history := [release for release in unreported if release not in new]:
            self._reported.add_releases(subscription, map(ReleaseKey.of, history))
        return new

    def _late_changes(
        self,
        subscription: str,
        notes: ProductNotes,
        reported: set[ReleaseKey],
        reported_items: frozenset[str],
        new_releases: Sequence[Release],
    ) -> tuple[list[LateChange], list[str]]:
        """Those under reported releases; and the keys of all that the next post will cover."""
        pending = [
            logged
            for logged in self._late_entries
            if logged.release.product == notes.product.name
            and told.late_entry(logged) not in reported_items
        ]
        late, covered, history = [], [], []
        # One that the notes no longer have stays pending, in case it comes back.
        for found in _in_notes(pending, notes):
            carriers = _releases_carrying(found.entry, notes)
            if any(ReleaseKey.of(release) in reported for release in carriers):
                late.append(found)
                covered.append(found.key)
            elif any(release in new_releases for release in carriers):
                covered.append(found.key)
            else:
                history.append(found.key)
        if history:
            self._reported.add_items(subscription, history)
        return late, covered


def _in_notes(logged_entries: Sequence[LateEntry], notes: ProductNotes) -> list[LateChange]:
    """Those that the notes still have."""
    if not logged_entries:
        return []
    change_of: dict[ReleaseKey, dict[Entry, Change]] = defaultdict(dict)
    labels = {logged.release.version for logged in logged_entries}
    for change in notes.changes:
        for entry in change.entries:
            if entry.release.version.label in labels:
                change_of[ReleaseKey.of(entry.release)][entry] = change
    found = []
    for logged in logged_entries:
        in_release = change_of[logged.release]
        if current := current_entry(logged, list(in_release)):
            key = told.late_entry(logged)
            found.append(LateChange(key, in_release[current], current, logged.new_ids))
    return found


def _releases_carrying(entry: Entry, notes: ProductNotes) -> list[Release]:
    """Its own release and, for a pre-release, the final one, which is reported with its entries."""
    own = entry.release
    if not own.version.is_prerelease:
        return [own]
    finals = notes.releases.finals(own.version.series, own.platform)
    return [own, *(release for release in finals if release.version.base == own.version.base)]


def _newer_than_reported(
    notes: ProductNotes, candidates: Sequence[Release], reported: Iterable[ReleaseKey]
) -> list[Release]:
    if not candidates:
        return []
    by_series: dict[Series, list[tuple[Version, str]]] = defaultdict(list)
    for key in reported:
        if version := notes.product.version(key.version):
            by_series[version.series].append((version, key.platform))
    old_releases = long_past(notes.releases)

    def is_new(release: Release) -> bool:
        series = release.version.series
        if series in by_series:
            return _continues_series(release, by_series[series])
        is_newest = all(series > other for other in by_series)
        # When old notes are brought up to date, most of the series in between are long over.
        return is_newest and notes.releases.latest(series) not in old_releases

    return list(filter(is_new, candidates))


def _continues_series(release: Release, reported: list[tuple[Version, str]]) -> bool:
    """Numbers do not order in time across platforms, so each platform is compared with its own."""
    comparable = [
        version
        for version, platform in reported
        if not release.platform or platform in ("", release.platform)
    ]
    if comparable:
        return release.version > max(comparable)
    return release.version >= max(version for version, _ in reported)
