"""One product's notes, in memory, and the questions that only they can answer."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from store.model.advisories import Advisory
from store.model.changes import Change, DocumentKind, Entry
from store.model.product import Product
from store.model.releases import Release, Releases
from store.rules.moves import Batches, Move
from store.rules.notices import Notices
from store.rules.presence import Judge
from store.rules.rest_api import Api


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
        return self.batches.move(start, target, self._platforms(target, platform))

    def losses(self, start: Release, target: Release, platform: str | None = None) -> Move:
        """The move to a final release without its gains, in a small part of the time."""
        opener = self.releases.finals(target.version.series, platform)[0]
        if opener.tagged != target.tagged or self.product.platforms:
            opener = target  # other evidence speaks for it, so it may lack what the opener has
        return self.batches.losses(start, target, opener, self._platforms(target, platform))

    def _platforms(self, target: Release, platform: str | None) -> Sequence[str | None]:
        if platform is None and self.product.platforms:
            return self.releases.platforms_of(target.version)
        return [platform]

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

    @cached_property
    def batches(self) -> Batches:
        return Batches(self.changes, self.judge)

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
    def api_changes(self) -> list[Change]:
        """Those that only the notes of a REST API list."""
        return [change for change in self.changes if change.document_kind is DocumentKind.API]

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
