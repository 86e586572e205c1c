"""Whether a release has a change, or has the fault that it fixes, and on what evidence."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from store.model.ancestry import Ancestry
from store.model.changes import Change
from store.model.product import Product
from store.model.releases import Release, Releases, suits
from store.model.versions import Version


class Basis(Enum):
    """The step that decided."""

    GIT = auto()
    # An older series has its commit. This one could have taken it and did not, so it may have been
    # mended another way, or never have had the fault.
    NOT_FOUND = auto()
    LISTED = auto()  # on the release's own series, before or after it
    INHERITED = auto()  # from an older series that had it first
    OLDER_SERIES = auto()  # listed on an older series, but not provably before this release
    NEWER_SERIES = auto()  # listed only on newer series
    OTHER_PLATFORM = auto()
    DOUBTFUL = auto()  # listed only by a copy of the notes that is not trusted
    NOT_LOADED = auto()  # the notes that would tell are missing
    REVERTED = auto()


class Presence(NamedTuple):
    """A move makes thousands, and a named tuple is made faster than a frozen dataclass."""

    has: bool | None  # None: the evidence does not tell
    basis: Basis
    listing: Release | None = None  # the listing or tag that the verdict rests on


class Judge:
    """Applies the rules, in order of trust, to one product's releases."""

    def __init__(self, product: Product, releases: Releases) -> None:
        self._linear = product.linear
        self._reworks_backports = bool(product.upstream and product.upstream.reworks_backports)
        self._platforms = tuple(product.platforms)
        self._releases = releases

    def presence(self, change: Change, release: Release, platform: str | None = None) -> Presence:
        if by_git := self._by_git(change, release, platform):
            return by_git
        if platform or not self._platforms:
            return self._by_notes(change, release, platform)
        verdicts = [
            self._by_notes(change, release, name)
            for name in self._releases.platforms_of(release.version)
        ]
        if len({verdict.has for verdict in verdicts}) > 1:
            return Presence(None, Basis.OTHER_PLATFORM)
        return verdicts[0]

    def has_all(
        self, changes: Iterable[Change], release: Release, platform: str | None = None
    ) -> bool:
        return all(
            self.presence(change, release, platform or release.platform).has for change in changes
        )

    def first_with(
        self, change: Change, after: Release, platform: str | None = None
    ) -> Release | None:
        """The first later release that has the change: on the same series if there is one."""
        starts = [entry.release.version for entry in change.entries]
        if change.shipped:
            starts += change.shipped.firsts
        for release in self._releases.finals_from(max(after.version, min(starts)), platform):
            if release.version > after.version and self.has_all([change], release, platform):
                return release
        return None

    def first_releases(self, change: Change) -> list[Release]:
        """The first final release of each series and platform to get it, not by descent."""
        listings = [entry.release for entry in change.entries if not entry.doubtful]
        lines = {(listing.version.series, listing.platform) for listing in listings}
        if change.shipped:
            lines |= {(version.series, None) for version in change.shipped.firsts}
        firsts = []
        for series, platform in lines:
            finals = self._releases.finals(series, platform)
            having_it = (final for final in finals if self.presence(change, final, platform).has)
            if first := next(having_it, None):
                firsts.append(first)
        return sorted(set(firsts), key=lambda release: (release.version, release.platform or ""))

    def has_fault(
        self, change: Change, release: Release, platform: str | None = None
    ) -> bool | None:
        """Whether a release suffers from what the change fixes.

        Lacking a fix is not having the bug.
        """
        has_fix = self.presence(change, release, platform).has
        if has_fix:
            return False
        has_origin = self._has_origin(change, release)
        if has_origin and has_fix is None:
            return None
        return has_origin

    def _has_origin(self, change: Change, release: Release) -> bool | None:
        """Whether a release has the change that brought the fault."""
        version = release.version
        on_own_series = [origin for origin in change.introduced if origin.series == version.series]
        if on_own_series:
            origin = min(on_own_series)
            names_whole_series = len(origin.numbers) <= 2
            return names_whole_series or origin <= version
        if any(self._inherits(origin, release) for origin in change.introduced if origin < version):
            return True
        # A fix on this series suggests that the faulty change was backported to it.
        fixed_here = any(entry.release.version.series <= version.series for entry in change.entries)
        if change.introduced and min(change.introduced) > version and not fixed_here:
            return False
        return None

    def _by_git(self, change: Change, release: Release, platform: str | None) -> Presence | None:
        if not (change.shipped or change.reverted):
            return None
        tag = self._releases.last_tag(release)
        if tag is None:
            return None
        if change.reverted and change.reverted.contains(tag.version):
            if change.reverted_by:
                return Presence(False, Basis.REVERTED)
            # A revert that the notes do not announce often makes room for a better fix.
            return Presence(None, Basis.REVERTED)
        if change.shipped is None:
            return None
        if change.shipped.contains(tag.version):
            return Presence(True, Basis.GIT, tag)
        if not release.tagged:
            # It may have come in since the last tag, but dates alone no longer show that it did.
            by_notes = self._by_notes(change, release, platform)
            if by_notes.basis is Basis.INHERITED:
                return Presence(None, Basis.OLDER_SERIES, by_notes.listing)
            return by_notes
        if older := self._left_behind_in(change.shipped, release):
            if self._reworks_backports:
                return None
            return Presence(None, Basis.NOT_FOUND, older)
        return Presence(False, Basis.GIT, tag)

    def _left_behind_in(self, shipped: Ancestry, release: Release) -> Release | None:
        """The older release with a commit that no newer series took, though this one could."""
        if shipped.onward or not shipped.backports:
            return None
        newest_backport = shipped.backports[-1]
        if newest_backport.series >= release.version.series:
            return None
        older = self._releases.find(newest_backport)
        newest_tag = self._releases.last_tag(self._releases.in_series(release.version.series)[-1])
        if older is None or newest_tag is None:
            return None
        if older.date and newest_tag.date and older.date <= newest_tag.date:
            return older
        return None

    def _by_notes(self, change: Change, release: Release, platform: str | None) -> Presence:
        version = release.version
        trusted = [entry.release for entry in change.entries if not entry.doubtful]
        listings = [listing for listing in trusted if suits(listing, platform)]
        listings.sort(key=lambda listing: listing.version.key)
        for listing in listings:
            if listing.version.series == version.series:
                return Presence(listing.version <= version, Basis.LISTED, listing)

        doubted_series = [
            entry.release.version.series for entry in change.entries if entry.doubtful
        ]
        if not trusted or version.series in doubted_series:
            if all(version < entry.release.version for entry in change.entries):
                return Presence(False, Basis.DOUBTFUL)
            return Presence(None, Basis.DOUBTFUL)
        if not listings:
            return _by_other_platforms(trusted, release)
        if listings[0].version > version:
            return self._by_newer_series(listings[0], release)

        older = [listing for listing in listings if listing.version < version]
        # If a newer series had to list it again, it was not merged forward.
        if self._linear or len(older) == len(listings):
            for listing in reversed(older):
                if self._inherits(listing.version, release):
                    return Presence(True, Basis.INHERITED, listing)
        return Presence(None, Basis.OLDER_SERIES, older[-1])

    def _by_newer_series(self, listing: Release, release: Release) -> Presence:
        """Notes that are not loaded could list a backport.

        A synced tag that has no notes hides none.
        """
        for gap in self._releases.unloaded(upto=release.version):
            if gap.version.series == release.version.series and not gap.tagged:
                return Presence(None, Basis.NOT_LOADED, listing)
        return Presence(False, Basis.NEWER_SERIES, listing)

    def _inherits(self, older: Version, release: Release) -> bool:
        """Whether an older series' release is part of this one: it is if it came out first."""
        if self._linear or older.opens_series:
            return True
        listing = self._releases.find(older)
        out_by = listing and self._releases.out_by(listing)
        made = out_by and self._releases.not_before(release)
        return bool(out_by and made and out_by <= made)


def _by_other_platforms(listings: Sequence[Release], release: Release) -> Presence:
    """Numbers do not order in time across platforms, so only the date can rule a change out."""
    if all(listing.date and release.date and listing.date > release.date for listing in listings):
        return Presence(False, Basis.OTHER_PLATFORM, listings[0])
    return Presence(None, Basis.OTHER_PLATFORM, listings[0])
