"""A product's releases, in order: what is latest, what is supported, and what the notes lack."""

import calendar
import datetime
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from store.model.product import Product
from store.model.versions import Series, Version


@dataclass(frozen=True, slots=True)
class Release:
    product: str
    version: Version
    platform: str | None = None  # None: every platform
    date: datetime.date | None = None
    released: bool = True
    # Whether its list of changes is loaded; if not, only its tag or other notes are known.
    listed: bool = field(default=True, compare=False)
    tagged: bool = False  # whether the repository that was synced has its tag

    @property
    def is_final(self) -> bool:
        """Whether it is something to run in production."""
        return self.released and not self.version.is_prerelease


def suits(release: Release, platform: str | None) -> bool:
    return platform is None or release.platform in (None, platform)


class Releases:
    def __init__(self, product: Product, releases: Iterable[Release]) -> None:
        self._product = product
        self._all = _listed_under_candidates(list(releases))
        self._all.sort(key=lambda release: (release.version.key, release.date or datetime.date.min))
        self._by_series: dict[Series, list[Release]] = defaultdict(list)
        self._by_number: dict[Version, list[Release]] = defaultdict(list)
        # By series. The key None has those of every series.
        self._finals: dict[Series | None, list[Release]] = defaultdict(list)
        self._dated: dict[Series, list[Release]] = defaultdict(list)
        for release in self._all:
            if release.date:
                self._dated[release.version.series].append(release)
            self._by_series[release.version.series].append(release)
            self._by_number[release.version].append(release)
            if release.is_final:
                self._finals[release.version.series].append(release)
                self._finals[None].append(release)
        self._series = [series for series in self._finals if series]
        # A respin without notes has no changes.
        self._unloaded = [
            final for final in self.finals() if not (final.listed or final.version.is_respin)
        ]
        self._dated_openers = [
            release for release in self._all if release.date and release.version.opens_series
        ]
        self._first_dated = next((release for release in self._all if release.date), None)

    def __iter__(self) -> Iterator[Release]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    def series(self) -> Sequence[Series]:
        """Those that have a final release, oldest first."""
        return self._series

    def series_between(self, older: Series, newer: Series) -> int:
        """How many series came after the older one, up to and including the newer."""
        return sum(older < series <= newer for series in self._series)

    def in_series(self, series: Series, platform: str | None = None) -> Sequence[Release]:
        return _on_platform(platform, self._by_series.get(series, ()))

    def finals(
        self, series: Series | None = None, platform: str | None = None
    ) -> Sequence[Release]:
        return _on_platform(platform, self._finals.get(series, ()))

    def finals_from(self, version: Version, platform: str | None = None) -> Sequence[Release]:
        finals = self.finals(None, platform)
        return finals[bisect_left(finals, version, key=_version_of) :]

    def newer_than(self, version: Version, platform: str | None = None) -> list[Release]:
        """The later releases of a version's series, or of all if there are no branches."""
        finals = self.finals(version.series, platform)
        if self._product.linear:
            finals = self.finals(None, platform)
        return [release for release in finals if release.version > version]

    def numbered(self, version: Version, platform: str | None = None) -> Sequence[Release]:
        """The releases with this number: one for each platform that has its own."""
        return _on_platform(platform, self._by_number.get(version, ()))

    def find(self, version: Version, platform: str | None = None) -> Release | None:
        """The release with this number.

        A package's "-2" that upstream never made is only a rebuild of it.
        """
        found = self.numbered(version, platform)
        if not found and version.is_respin:
            siblings = self.in_series(version.series, platform)
            found = [sibling for sibling in siblings if version.is_respin_of(sibling.version)]
        return _last(found)

    def platforms_of(self, version: Version) -> list[str]:
        """The platforms for which a number came out."""
        packs = self.numbered(version)
        platforms = [pack.platform for pack in packs if pack.platform]
        if not platforms or len(platforms) < len(packs):
            return list(self._product.platforms)
        return platforms

    def latest(self, series: Series | None = None, platform: str | None = None) -> Release | None:
        return _last(self.finals(series, platform))

    def nearest(self, version: Version, platform: str | None = None) -> list[Release]:
        """The loaded releases on either side of a missing version, on its series if possible."""
        loaded = [release for release in self.finals(None, platform) if release.listed]
        same_series = [release for release in loaded if release.version.series == version.series]
        loaded = same_series or loaded
        place = bisect_left(loaded, version, key=_version_of)
        return loaded[max(place - 1, 0) : place + 1]

    def last_tag(self, release: Release) -> Release | None:
        """The release itself if it is tagged, else the newest earlier tag of its series."""
        if release.tagged:
            return release
        for member in reversed(self.in_series(release.version.series)):
            if member.tagged and member.version < release.version:
                return member
        return None

    def out_by(self, release: Release) -> datetime.date | None:
        """A date by which a release's changes had certainly been published."""
        if release.date:
            return release.date
        dated = self._dated.get(release.version.series, [])
        place = bisect_right(dated, release.version, key=_version_of)
        if place < len(dated):
            return dated[place].date
        if self._first_dated and release.released and release.version < self._first_dated.version:
            return self._first_dated.date  # it is older than the first tag
        return None

    def not_before(self, release: Release) -> datetime.date | None:
        """A date before which a release cannot have been made: its own, or an ancestor's."""
        if release.date:
            return release.date
        version = release.version
        ancestors = (*self._dated_openers, *self._dated.get(version.series, ()))
        earlier = (other.date for other in ancestors if other.version.key < version.key)
        return max(filter(None, earlier), default=None)

    def support_end(self, series: Series) -> datetime.date | None:
        """The last day of upstream's support, where the product has a rule for it."""
        finals = self.finals(series)
        if not finals:
            return None
        first = finals[0]
        rules = self._product.upgrade
        if stated := rules.support_ends.get(first.version.series_label):
            return stated
        if not (rules.support_months and first.date and first.version.opens_series):
            return None
        return _end_of_month(first.date, months_later=rules.support_months)

    def unloaded(self, after: Version | None = None, upto: Version | None = None) -> list[Release]:
        """Releases that are known to exist, but whose changes are not loaded."""
        later = [gap for gap in self._unloaded if after is None or gap.version > after]
        return [gap for gap in later if upto is None or gap.version <= upto]

    def skipped(self, after: Version, upto: Version) -> list[tuple[Release, Release]]:
        """Neighbours whose numbers jump, where no tags can say whether a release is missing."""
        if self._product.tag_dates or any(release.tagged for release in self._all):
            return []
        return [
            (low, high)
            for low, high in pairwise(self.finals())
            if after < high.version and low.version < upto
            if low.version.numbers[:-1] == high.version.numbers[:-1]
            and high.version.numbers[-1] - low.version.numbers[-1] > 1
        ]


def _on_platform(platform: str | None, releases: Sequence[Release]) -> Sequence[Release]:
    if platform is None:
        return releases
    return [release for release in releases if suits(release, platform)]


def _end_of_month(start: datetime.date, months_later: int) -> datetime.date:
    years_later, month_index = divmod(start.month - 1 + months_later, 12)
    year, month = start.year + years_later, month_index + 1
    _, days = calendar.monthrange(year, month)
    return datetime.date(year, month, days)


def _last(releases: Sequence[Release]) -> Release | None:
    if releases:
        return releases[-1]
    return None


def _listed_under_candidates(releases: Sequence[Release]) -> list[Release]:
    """A release counts as listed if its notes keep a candidate's heading, such as "5.0.10rc2"."""
    headed = {
        release.version.base
        for release in releases
        if release.listed and release.version.is_prerelease
    }
    checked = []
    for release in releases:
        # A series' first release usually has notes of its own, so only a sync shows
        # that it has none.
        could_be_missing = release.version.opens_series and not release.tagged
        lacks_notes = release.is_final and not release.listed
        if lacks_notes and release.version.base in headed and not could_be_missing:
            release = replace(release, listed=True)
        checked.append(release)
    return checked


def _version_of(release: Release) -> Version:
    return release.version
