"""What a listing of packages says that a cluster runs, and what that replaces."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from store.catalog import Catalog
from store.catalog.packages import PackageIndex
from store.model.clusters import Installation
from store.model.packaging import PackageSystem
from store.model.product import Product
from store.rules.notes import ProductNotes
from store.rules.package_lists import Package
from store.rules.version_mentions import is_series

# A listing with fewer packages has been filtered, so what it leaves out may still be installed.
_WHOLE_FROM = 100
# Every system has these. A long listing that lacks one was cut short.
_ALWAYS_INSTALLED = {
    PackageSystem.RPM: {"bash", "filesystem", "glibc", "rpm", "setup"},
    PackageSystem.DEB: {"base-files", "dpkg", "tar", "zlib1g"},
}
_UPSTREAM = re.compile(
    r"(?P<number>\d+(?:\.\d+)+)(?P<stage>[.~-]?(?:rc|pre|alpha|beta)\.?\d+|[ab]\d+(?=-|$))?"
)
_WORD = re.compile(r"[a-z]+")
_RPM_PRERELEASE = re.compile(r"-0\.?((?:rc|pre)\d+)")


@dataclass(frozen=True, slots=True)
class Found:
    """One version of one of the catalog's products."""

    product: Product
    version: str
    build: str
    listing: str  # the package system; empty where there was none


@dataclass(frozen=True, slots=True)
class Inventory:
    found: list[Found]
    unclear: dict[Package, Product]  # with no exact version
    # Named like one of the catalog's products, under a name that it does not list.
    lookalikes: list[Package]
    not_installed: list[Package]  # of the catalog's products: removed, or only on offer
    others: int  # packages of other software
    whole_listings: frozenset[str]  # the package systems of which it seems to list everything

    def replaces(self, installation: Installation) -> bool:
        """A listing replaces what its own package system listed, and what was typed."""
        if installation.part:
            return False
        listings = {
            found.listing for found in self.found if found.product.name == installation.product
        }
        unclear = {product.name for product in self.unclear.values()}
        if not listings and installation.product in unclear:
            return False
        if listings and (not installation.listing or "" in listings):
            return True
        return installation.listing in listings | self.whole_listings


def inventory_of(
    packages: Sequence[Package], catalog: Catalog, notes_for: Callable[[str], ProductNotes]
) -> Inventory:
    index = PackageIndex(catalog)
    found: dict[tuple[str, ...], Found] = {}
    unclear, not_installed, others = {}, [], []
    for package in packages:
        product = index.find(package.system or PackageSystem.DEB, package.name)
        if package.system is None:
            product = product or catalog.find(package.name)
        if product is None:
            others.append(package)
        elif not package.is_installed:
            not_installed.append(package)
        elif version := _upstream_version(package, notes_for(product.name)):
            build, listing = _build(package), package.system or ""
            found[product.name, version, build, listing] = Found(product, version, build, listing)
        else:
            unclear[package] = product
    recorded = {installed.product.name for installed in found.values()}
    lookalikes = _lookalikes(others, catalog, recorded)
    whole = frozenset(system for system in PackageSystem if _is_whole(system, packages))
    return Inventory(
        list(found.values()),
        unclear,
        lookalikes,
        not_installed,
        len(others) - len(lookalikes),
        whole,
    )


def _lookalikes(packages: Sequence[Package], catalog: Catalog, recorded: set[str]) -> list[Package]:
    """Vendors rename packages, and such a one must not vanish among the thousands of others."""
    names = {product.name for product in catalog}
    unrecorded = {prefix + name for name in names - recorded for prefix in ("", "lib")}

    def is_alike(package: Package) -> bool:
        if not names.isdisjoint(package.version.lower().split("/")):
            return True  # a module, such as intel/2021.4/openmpi/4.1.1
        words = _WORD.findall(package.label.lower())
        return package.is_installed and not unrecorded.isdisjoint(words)

    return list(filter(is_alike, packages))


def _is_whole(system: PackageSystem, packages: Sequence[Package]) -> bool:
    names = {
        package.name for package in packages if package.system is system and package.is_installed
    }
    return len(names) >= _WHOLE_FROM and names >= _ALWAYS_INSTALLED.get(system, set())


def _upstream_version(package: Package, notes: ProductNotes) -> str | None:
    # Spack spells some versions as their git tags do: slurm@23-02-7-1.
    if tagged := notes.product.tag(f"{package.name}-{package.version}"):
        return tagged.label
    # Debian goes back to an older version by writing 2.10.0+really2.9.1.
    full_version = package.version.rpartition("really")[2].lstrip(".-")
    written = _UPSTREAM.match(full_version)
    if written is None:
        return None
    stage = (written["stage"] or "").lstrip(".~-") or "".join(_RPM_PRERELEASE.findall(full_version))
    version = notes.product.version(written["number"] + stage)
    if version is None or is_series(version, notes.releases):
        return None
    # Upstream's own RPMs carry a respin as their release number: 21.08.8-2.el8.
    spellings = [version]
    release_number = re.match(r"-\d+", full_version[written.end() :])
    if release_number and package.system is not PackageSystem.DEB:
        spellings.insert(0, notes.product.version(version.label + release_number[0]) or version)
    known = (
        release.version for spelling in spellings for release in notes.releases.numbered(spelling)
    )
    return next(known, version).label


def _build(package: Package) -> str:
    has_builds = package.system not in (PackageSystem.MODULE, PackageSystem.SPACK)
    if has_builds and "-" in package.version:
        return package.version
    return ""
