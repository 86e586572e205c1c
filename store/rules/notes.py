"""One product's notes, in memory, and the questions that only they can answer."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from store.model.advisories import Advisory
from store.model.changes import Change, Entry
from store.model.product import Product
from store.model.releases import Release, Releases
from store.rules.notices import Notices
from store.rules.presence import Basis, Judge, Presence
from store.rules.remembering import remembered
from store.rules.rest_api import Api


@dataclass(frozen=True, slots=True)
class Move:
    """The changes that differ between two releases.

    A move across series can lose as well as gain.
    """

    gained: list[Change] = field(default_factory=list)
    lost: list[Change] = field(default_factory=list)
    # The notes cannot tell whether the target has these, which the start has or may have.
    maybe_lost: list[Change] = field(default_factory=list)
    # The start has these, and the target's series never took their commits.
    # Most were not needed there.
    not_found: list[Change] = field(default_factory=list)


class ProductNotes:
    def __init__(
        self,
        product: Product,
        releases: Iterable[Release],
        changes: Sequence[Change],
        read_generated: Callable[[], Sequence[Entry]] = list,
        search_index: bytes = b"",
    ) -> None:
        self.product = product
        self.releases = Releases(product, releases)
        self.judge = Judge(product, self.releases)
        self.changes = changes
        self._read_generated = read_generated
        self.search_index = search_index
        self.advisories: Sequence[Advisory] = ()  # the library attaches them

    def warm(self) -> None:
        """Build every look-up table now, rather than while somebody waits."""
        for name, member in vars(ProductNotes).items():
            if isinstance(member, cached_property):
                getattr(self, name)

    def change(self, key: str) -> Change | None:
        return self._by_key.get(key)

    def changes_in(self, release: Release) -> list[Change]:
        """What the notes list under a release. A final release includes its pre-releases."""
        version = release.version
        members = [release]
        if not version.is_prerelease:
            for sibling in self.releases.in_series(version.series, release.platform):
                if sibling.version.is_prerelease and sibling.version.base == version.base:
                    members.append(sibling)
        listed = (change for member in members for change in self._by_release.get(member, ()))
        return list(dict.fromkeys(listed))

    def move(self, start: Release, target: Release, platform: str | None = None) -> Move:
        """With no platform, what the move means on any that the target is for."""
        platforms: Sequence[str | None] = [platform]
        if platform is None and self.product.platforms:
            platforms = self.releases.platforms_of(target.version)
        at_start = zip(*(self._presences(start, name) for name in platforms), strict=True)
        at_target = zip(*(self._presences(target, name) for name in platforms), strict=True)
        move = Move()
        for alike, before, after in zip(self._with_same_evidence, at_start, at_target, strict=True):
            change = alike[0]
            transitions = [(old.has, new.has) for old, new in zip(before, after, strict=True)]
            if (False, True) in transitions or (None, True) in transitions:
                move.gained.extend(alike)
            elif change.reverted and change.reverted.contains(target.version):
                continue  # upstream took it out on purpose, so going without it is no loss
            elif (True, False) in transitions:
                move.lost.extend(alike)
            elif after[0].basis is Basis.NOT_FOUND:
                if before[0].has:
                    move.not_found.extend(alike)
            elif (True, None) in transitions:
                move.maybe_lost.extend(alike)
            elif (False, None) in transitions:
                # It probably arrives, and leaving it out could hide something that breaks.
                move.gained.extend(change for change in alike if change.breaks)
        return move

    def first_closing(
        self, changes: Sequence[Change], since: Release, platform: str | None = None
    ) -> Release | None:
        """The first final release, from `since` on, that has all of the changes."""
        for release in self.releases.finals_from(since.version, platform):
            if self.judge.has_all(changes, release, platform):
                return release
        return None

    def open_regressions(self, release: Release, platform: str | None = None) -> list[Change]:
        """The later fixes of faults that the release is known to have."""
        return [
            fix for fix in self.regression_fixes if self.judge.has_fault(fix, release, platform)
        ]

    @remembered
    def _presences(self, release: Release, platform: str | None) -> Sequence[Presence]:
        """One for each group of `_with_same_evidence`."""
        return [
            self.judge.presence(alike[0], release, platform) for alike in self._with_same_evidence
        ]

    @cached_property
    def generated(self) -> Sequence[Entry]:
        """The rows of generated API diffs, which belong to no change."""
        return self._read_generated()

    @cached_property
    def entries(self) -> list[Entry]:
        return [*(entry for change in self.changes for entry in change.entries), *self.generated]

    @cached_property
    def noted(self) -> list[Release]:
        """The releases that have entries, oldest first."""
        # Identity hashes faster, and there are many more entries than releases.
        with_entries = set({id(entry.release): entry.release for entry in self.entries}.values())
        return [release for release in self.releases if release in with_entries]

    @cached_property
    def notices(self) -> Notices:
        return Notices(self.product, self.changes)

    @cached_property
    def by_reference(self) -> dict[str, list[Change]]:
        """By ticket and by commit."""
        found = defaultdict(list)
        for change in self.changes:
            for reference in (*change.tickets, *change.commits):
                found[reference].append(change)
        return dict(found)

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
    def api(self) -> Api:
        return Api(self.product.api, self.entries)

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
    def _with_same_evidence(self) -> list[list[Change]]:
        """Groups of changes for which one verdict serves."""
        groups = defaultdict(list)
        for change in self.changes:
            # Equal releases and ancestries are one object, and identity hashes faster.
            listings = tuple((id(entry.release), entry.doubtful) for entry in change.entries)
            evidence = (listings, id(change.shipped), id(change.reverted), bool(change.reverted_by))
            groups[evidence].append(change)
        return list(groups.values())
