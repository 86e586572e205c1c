"""What a site runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from store.model.configuration import ConfigFile


@dataclass(frozen=True, slots=True)
class Installation:
    """One version of one product on one cluster."""

    cluster: str
    product: str
    version: str
    platform: str | None
    changed_by: str
    changed_at: datetime
    build: str = ""  # a package's whole version and release, such as 0.5.13-14.el9_7
    part: str = ""  # where only one part, such as slurmd, runs this version
    listing: str = ""  # the package system that listed it; empty if it was typed

    @property
    def label(self) -> str:
        """Such as "23.02.5", "0.5.13-14.el9_7" or "22.05.11 (slurmd)"."""
        version = self.build or self.version
        if self.part:
            return f"{version} ({self.part})"
        return version


@dataclass(frozen=True, slots=True)
class Cluster:
    name: str
    installations: tuple[Installation, ...]
    configs: tuple[ConfigFile, ...] = ()

    @property
    def products(self) -> list[str]:
        """Each once, though it may run several versions of one."""
        return list(dict.fromkeys(installation.product for installation in self.installations))

    def runs(self, product: str) -> bool:
        return any(installation.product == product for installation in self.installations)


def installations_on(clusters: Iterable[Cluster]) -> list[Installation]:
    return [installation for cluster in clusters for installation in cluster.installations]


def not_among(some: Sequence[Installation], others: Sequence[Installation]) -> list[Installation]:
    known = {(other.product, other.label) for other in others}
    return [
        installation
        for installation in some
        if (installation.product, installation.label) not in known
    ]


@dataclass(frozen=True, slots=True)
class LogLine:
    action: str
    who: str
    at: datetime
