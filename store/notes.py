"""One product's notes, in memory, and the questions that only they can answer."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from store.catalog.product import Product
from store.model import Change, Entry, Genre, Release
from store.presence import Judge
from store.releases import Releases


@dataclass(frozen=True, slots=True)
class Move:
    """The changes that differ between two releases. A move across series can lose as well as gain."""

    gained: list[Change]
    lost: list[Change]
    # The notes cannot tell whether the target has these, which the start has or may have.
    maybe_lost: list[Change]


class ProductNotes:
    def __init__(
        self,
        product: Product,
        releases: Iterable[Release],
        changes: Sequence[Change],
        entries: Sequence[Entry],
        search_index: bytes = b"",
    ) -> None:
        self.product = product
        self.releases = Releases(product, releases)
        self.judge = Judge(product, self.releases)
        self.changes = changes
        self.entries = entries  # the rows of generated API diffs too, which belong to no change
        self.search_index = search_index

    def change(self, key: str) -> Change | None:
        return self._by_key.get(key)

    def changes_in(self, release: Release) -> list[Change]:
        """What the notes list under a release. A series' first release includes its pre-releases."""
        members = [release]
        if not release.version.is_prerelease:
            siblings = self.releases.in_series(release.version.series, release.platform)
            members += [r for r in siblings if r.version.is_prerelease and r.version.key[0] == release.version.key[0]]
        return list(dict.fromkeys(change for member in members for change in self._by_release.get(member, ())))

    def move(self, start: Release, target: Release, platform: str | None = None) -> Move:
        move = Move([], [], [])
        for cohort in self._cohorts:
            before = self.judge.presence(cohort[0], start, platform).has
            after = self.judge.presence(cohort[0], target, platform).has
            if after and not before:
                move.gained.extend(cohort)
            elif before and not after and not _undone(cohort[0], target):
                (move.lost if after is False else move.maybe_lost).extend(cohort)
            elif before is False and after is None and not _undone(cohort[0], target):
                # It probably arrives, and leaving it out could hide something that breaks.
                move.gained.extend(change for change in cohort if change.breaks)
        return move

    def first_lossless(self, start: Release, target: Release, platform: str | None = None) -> Release | None:
        """The first release from the target on that has everything that the move to the target would lose."""
        move = self.move(start, target, platform)
        at_risk = move.lost + move.maybe_lost
        later = (each for each in self.releases.finals(None, platform) if each.version >= target.version)
        return next((r for r in later if all(self.judge.presence(c, r, platform).has for c in at_risk)), None)

    @cached_property
    def by_cve(self) -> dict[str, list[Change]]:
        found = defaultdict(list)
        for change in self.changes:
            for cve in change.cves:
                found[cve].append(change)
        return dict(found)

    @cached_property
    def regression_fixes(self) -> list[Change]:
        return [change for change in self.changes if change.introduced]

    @cached_property
    def api_entries(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.genre is Genre.API]

    @cached_property
    def _by_key(self) -> dict[str, Change]:
        return {change.key: change for change in self.changes}

    @cached_property
    def _by_release(self) -> dict[Release, list[Change]]:
        found = defaultdict(list)
        for change in self.changes:
            for entry in change.entries:
                if not entry.doubtful:
                    found[entry.release].append(change)
        return found

    @cached_property
    def _cohorts(self) -> list[list[Change]]:
        """Changes with the same evidence, for which one verdict serves."""
        cohorts = defaultdict(list)
        for change in self.changes:
            # Equal releases and ancestries are one object, and identity hashes faster.
            listings = tuple((id(entry.release), entry.doubtful) for entry in change.entries)
            cohorts[listings, id(change.shipped), id(change.reverted), bool(change.reverted_by)].append(change)
        return list(cohorts.values())


def _undone(change: Change, release: Release) -> bool:
    """Upstream took it out on purpose, so going without it is no loss."""
    return bool(change.reverted and change.reverted.contains(release.version))
