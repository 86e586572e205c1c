"""A version that a question is about, looked up in the notes."""

from collections.abc import Iterable
from dataclasses import dataclass

from handlers.model.finding import Finding, State
from handlers.model.query import LATEST, VersionRef
from store.model.clusters import Cluster
from store.model.product import Product
from store.model.releases import Release
from store.model.versions import Version
from store.rules.notes import ProductNotes
from store.rules.version_mentions import is_series


@dataclass(frozen=True, slots=True)
class Target:
    product: Product
    version: Version
    release: Release | None  # None if the notes lack it; for a series, its latest
    platform: str | None = None
    build: str = ""  # a distribution's whole version, where that is known
    is_series: bool = False
    cluster: str = ""
    runs_other_products: bool = False  # so the cluster's version alone would be unclear
    part: str = ""  # where only one part of the cluster, such as slurmd, runs this version

    @property
    def exact_version(self) -> Version:
        """As the notes spell it, if they have it. A series stands for its latest release."""
        if self.release:
            return self.release.version
        return self.version

    @property
    def label(self) -> str:
        if self.is_series:
            return self.version.series_label
        return self.exact_version.label

    @property
    def name(self) -> str:
        """ "prod (23.11.7)" or "Slurm 23.11.7"."""
        label = self.label
        if self.platform:
            label += f" for {self.product.platform_title(self.platform)}"
        if self.part:
            label = f"{self.part} {label}"
        elif self.runs_other_products or not self.cluster:
            label = f"{self.product.title} {label}"
        if self.cluster:
            return f"{self.cluster} ({label})"
        return label

    def finding(self, state: State) -> Finding:
        return Finding(self.product.name, self.exact_version.label, self.cluster or None, state)


def unknown_findings(targets: Iterable[Target]) -> tuple[Finding, ...]:
    """For an answer that says nothing of what was asked about."""
    return tuple(target.finding(State.UNKNOWN) for target in targets)


def targets_of(
    notes: ProductNotes, versions: Iterable[VersionRef], clusters: Iterable[Cluster]
) -> list[Target]:
    """A cluster gives a target for each version of the product that it runs: perhaps none."""
    by_name = {cluster.name: cluster for cluster in clusters}
    targets = []
    for version in versions:
        if version.cluster in by_name:
            targets += cluster_targets(notes, [by_name[version.cluster]])
        elif target := _typed_target(notes, version):
            targets.append(target)
    return targets


def cluster_targets(notes: ProductNotes, clusters: Iterable[Cluster]) -> list[Target]:
    """Every version of the product that these clusters run."""
    product = notes.product
    targets = []
    for cluster in clusters:
        for installation in cluster.installations:
            version = product.version(installation.version)
            if version and installation.product == product.name:
                target = Target(
                    product,
                    version,
                    notes.releases.find(version, installation.platform),
                    installation.platform,
                    installation.build,
                    cluster=cluster.name,
                    runs_other_products=len(cluster.products) > 1,
                    part=installation.part,
                )
                targets.append(target)
    return targets


def release_target(notes: ProductNotes, release: Release, platform: str | None = None) -> Target:
    return Target(notes.product, release.version, release, platform)


def _typed_target(notes: ProductNotes, typed: VersionRef) -> Target | None:
    product, releases, platform = notes.product, notes.releases, typed.platform
    if typed.label == LATEST:
        if newest := releases.latest(None, platform):
            return release_target(notes, newest, platform)
        return None
    version = product.version(typed.label)
    if version is None:
        return None
    if is_series(version, releases):
        latest = releases.latest(version.series, platform)
        if latest:
            version = latest.version
        return Target(product, version, latest, platform, is_series=True)
    return Target(product, version, releases.find(version, platform), platform, typed.build)
