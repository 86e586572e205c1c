"""The names under which packagers and vulnerability databases know a product."""

from enum import StrEnum

from store.model.catalog_table import CatalogTable


class PackageSystem(StrEnum):
    RPM = "rpm"
    DEB = "deb"
    MODULE = "module"
    SPACK = "spack"


class Packages(CatalogTable, frozen=True, kw_only=True):
    """Shell patterns, in lower case, of the packages that carry the product's own version.

    The first of `rpm` and of `deb` is the source package, under which advisories are filed.
    """

    rpm: tuple[str, ...] = ()
    deb: tuple[str, ...] = ()
    module: tuple[str, ...] = ()
    spack: tuple[str, ...] = ()

    def of(self, system: PackageSystem) -> tuple[str, ...]:
        names: tuple[str, ...] = getattr(self, system.value)
        return names


class AdvisoryNames(CatalogTable, frozen=True, kw_only=True):
    cpe: tuple[str, ...] = ()  # NVD's "vendor:product"
    osv: dict[str, tuple[str, ...]] = {}  # package names by OSV's ecosystem, such as Go
    # NVD is slow to give a new record its CPE. Until then this word finds it, and a link to one of
    # these sites, or to an advisory in the product's own repository, shows whose it is.
    keyword: str = ""
    sites: tuple[str, ...] = ()
