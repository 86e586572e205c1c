"""One product's news for one post: what it means for the clusters, and what is still untold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from handlers.digests import told
from handlers.digests.news import LateChange
from handlers.digests.threats import Threat
from store.model.changes import Change, Kind
from store.model.clusters import Cluster, Installation, installations_on
from store.model.releases import Release, suits
from store.model.versions import Version
from store.rules.configuration.effects import SettingEffect, check_settings
from store.rules.configuration.reference import Reference
from store.rules.notes import ProductNotes
from store.rules.notices import is_warning
from store.rules.security.assessment import Assessment, Evidence
from store.rules.security.fixes import judge_by_fixes
from store.rules.security.status import assess
from store.rules.security.vulnerabilities import Vulnerability, vulnerabilities_fixed_by


def is_security(change: Change) -> bool:
    return change.kind is Kind.SECURITY or bool(change.cves)


def holes_fixed_by(notes: ProductNotes, changes: Iterable[Change]) -> list[Vulnerability]:
    fixes = filter(is_security, changes)
    holes = (hole for fix in fixes for hole in vulnerabilities_fixed_by(notes, fix))
    return [hole for hole in holes if not hole.never_affected]


def changes_in(notes: ProductNotes, releases: Sequence[Release]) -> list[Change]:
    """Each once, though several series got it; the newest release's first."""
    changes = (change for release in reversed(releases) for change in notes.changes_in(release))
    return list(dict.fromkeys(changes))


@dataclass(frozen=True)
class ProductNews:
    notes: ProductNotes
    releases: Sequence[Release]  # oldest first
    late: Sequence[LateChange]
    advisories: Sequence[Vulnerability]
    clusters: Sequence[Cluster]
    already_told: frozenset[str]  # to the channel, by any of its digests
    reference: Reference  # of the product's configuration

    @property
    def title(self) -> str:
        return self.notes.product.title

    @cached_property
    def installations(self) -> list[Installation]:
        return [
            installation
            for installation in installations_on(self.clusters)
            if installation.product == self.notes.product.name
        ]

    @property
    def is_worth_posting(self) -> bool:
        public = (
            self.to_announce
            or self.to_describe
            or self.late_to_announce
            or self.advisories_to_announce
        )
        return bool(public or self.concerned)

    @cached_property
    def to_announce(self) -> list[Release]:
        return [
            release for release in self.releases if told.announced(release) not in self.already_told
        ]

    @cached_property
    def to_describe(self) -> list[Release]:
        """Where clusters run the product, only the releases that they might install."""
        return [
            release
            for release in self.releases
            if told.described(release) not in self.already_told
            if not self.installations
            or any(self._is_update(release, *running) for running in self._running)
        ]

    @cached_property
    def late_to_announce(self) -> list[LateChange]:
        """An ordinary entry that comes late is left to the watches."""
        untold = [late for late in self.late if late.key not in self.already_told]
        return [
            late
            for late in untold
            if late.new_ids or is_security(late.change) or is_warning(late.change)
        ]

    @cached_property
    def advisories_to_announce(self) -> list[Vulnerability]:
        """One whose fix is in the notes waits for that release, unless it alone shows a threat."""
        threatening = {threat.vulnerability for threat in self.threats if threat.listed_in is None}
        return [
            found
            for found in self.advisories
            if self.already_told.isdisjoint(told.advisory(found))
            if found in threatening or not found.fixes
        ]

    @cached_property
    def threats(self) -> list[Threat]:
        """Those that the channel has not heard of, the gravest first."""
        found: dict[tuple[Installation, Vulnerability], Threat] = {}
        for installation, version in self._running:
            from_notes = self._threats_in_notes(installation, version)
            from_advisories = self._threats_in_advisories(installation, version)
            for threat in (*from_notes, *from_advisories):
                if not threat.is_among(self.already_told):
                    found.setdefault((installation, threat.vulnerability), threat)
        return sorted(found.values(), key=lambda threat: threat.vulnerability.gravity)

    @cached_property
    def concerned(self) -> list[Installation]:
        """The installations of which this post has something new to say."""
        threatened = {threat.installation for threat in self.threats}
        return [
            installation
            for installation, version in self._running
            if installation in threatened or self._updates_to_explain(installation, version)
        ]

    @cached_property
    def updates(self) -> list[Release]:
        """The releases that some cluster has yet to be told it could install."""
        return [
            release for running in self._running for release in self._updates_to_explain(*running)
        ]

    def changes_for(self, cluster: Cluster) -> list[Change]:
        """What its updates would bring to one cluster."""
        changes = [
            change
            for installation, version in self._running
            if installation.cluster == cluster.name
            for change in changes_in(self.notes, self._updates_to_explain(installation, version))
            if not self._has(change, version, installation.platform)
        ]
        return list(dict.fromkeys(changes))

    def setting_effects_for(self, cluster: Cluster) -> Iterator[SettingEffect]:
        """What its updates do to one cluster's settings that earlier releases did not."""
        for installation, version in self._running:
            if installation.cluster != cluster.name or not cluster.configs:
                continue
            for release in self._updates_to_explain(installation, version):
                check = check_settings(cluster.configs, self.reference, release.version, version)
                if check:
                    yield from (found for found in check.effects if found.since == release.version)

    def told_keys(self) -> list[str]:
        """What the channel has been told once this is posted."""
        keys = [told.announced(release) for release in self.to_announce]
        keys += [told.described(release) for release in self.to_describe]
        keys += [
            told.explained(release, cluster.name)
            for release in self.releases
            for cluster in self.clusters
        ]
        keys += [late.key for late in self.late_to_announce]
        keys += [key for found in self.advisories_to_announce for key in told.advisory(found)]
        keys += [key for threat in self.threats for key in threat.told_keys]
        return keys

    @cached_property
    def _running(self) -> list[tuple[Installation, Version]]:
        return list(versions_of(self.notes, self.installations))

    def _is_update(self, release: Release, installation: Installation, version: Version) -> bool:
        """Whether it is of the installation's own series, or opens a later one."""
        if not suits(release, installation.platform):
            return False
        if release.version.series == version.series:
            return True
        is_first_of_series = release.version.opens_series or self.notes.product.linear
        return release.version > version and is_first_of_series

    def _releases_to_explain(self, installation: Installation, version: Version) -> list[Release]:
        return [
            release
            for release in self.releases
            if release.version > version and suits(release, installation.platform)
            if told.explained(release, installation.cluster) not in self.already_told
        ]

    def _updates_to_explain(self, installation: Installation, version: Version) -> list[Release]:
        releases = self._releases_to_explain(installation, version)
        return [release for release in releases if self._is_update(release, installation, version)]

    def _has(self, change: Change, version: Version, platform: str | None) -> bool:
        running = self.notes.releases.find(version, platform)
        return bool(running and self.notes.judge.presence(change, running, platform).has)

    def _assess(
        self, vulnerability: Vulnerability, installation: Installation, version: Version
    ) -> Assessment:
        return assess(self.notes, vulnerability, version, installation.platform, installation.build)

    def _threats_in_notes(self, installation: Installation, version: Version) -> Iterator[Threat]:
        for release, fix in self._new_fixes(installation, version):
            for vulnerability in vulnerabilities_fixed_by(self.notes, fix):
                assessment = self._assess(vulnerability, installation, version)
                if not assessment.is_clear:
                    yield Threat(installation, assessment, release)

    def _new_fixes(
        self, installation: Installation, version: Version
    ) -> Iterator[tuple[Release, Change]]:
        for release in self._releases_to_explain(installation, version):
            for fix in filter(is_security, self.notes.changes_in(release)):
                # An old fix that reaches yet another series is no news to a cluster that runs
                # neither.
                if release.version.series == version.series or not self._was_released_before(fix):
                    yield release, fix
        for late in self.late:
            release = late.entry.release
            is_upgrade = release.version > version and suits(release, installation.platform)
            if is_upgrade and is_security(late.change):
                yield release, late.change

    def _was_released_before(self, change: Change) -> bool:
        return any(
            entry.release.is_final and entry.release not in self.releases
            for entry in change.entries
        )

    def _threats_in_advisories(
        self, installation: Installation, version: Version
    ) -> Iterator[Threat]:
        for vulnerability in self.advisories:
            assessment = self._assess(vulnerability, installation, version)
            if not assessment.is_open:
                continue
            judges_the_build = assessment.evidence is Evidence.DISTRIBUTION
            if judges_the_build or not self._notes_show(vulnerability, installation, version):
                yield Threat(installation, assessment)

    def _notes_show(
        self, vulnerability: Vulnerability, installation: Installation, version: Version
    ) -> bool:
        """Whether a later release's notes show the exposure.

        It was then told when that release was.
        """
        running = self.notes.releases.find(version, installation.platform)
        listings = (entry.release for fix in vulnerability.fixes for entry in fix.entries)
        is_listed_later = any(
            release.is_final and release.version > version for release in listings
        )
        if running is None or not is_listed_later:
            return False
        return judge_by_fixes(self.notes, vulnerability, running, installation.platform).is_open


def versions_of(
    notes: ProductNotes, installations: Iterable[Installation]
) -> Iterator[tuple[Installation, Version]]:
    """The installations of this product, with the version that each runs."""
    for installation in installations:
        version = notes.product.version(installation.version)
        if version and installation.product == notes.product.name:
            yield installation, version
