"""Reading the packages out of `rpm -qa`, `dpkg -l`, `module avail`, `spack find` and their like.

The patterns do not rely on line breaks, which a paste may have lost.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from store.model.packaging import PackageSystem
from store.model.text import COLOUR_CODE

_ARCH = r"(?:x86_64|aarch64|ppc64le|s390x|i686|noarch|src)"
_DEB_NAME = r"(?P<name>[a-z0-9][a-z0-9+.-]+)"
_DEB_VERSION = r"(?:\d+:)?(?P<version>\d[\w.+~-]*)"
_RPM_NAME = r"(?P<name>[\w+.-]+)"
_RPM_VERSION = r"(?:\d+:)?(?P<version>\d[\w.+~^]*-\d[\w.+~^]*?)"
_DPKG_STATUS = r"[uihrp](?P<status>[ncHUFWti])R?"
# Up to the end of its line, or the next package.
_DESCRIPTION = r"(?:[ \t]++(?![uihrp][ncHUFWti]R? +\S+ +\d)\S++)*+"
_REPOSITORY = rf"(?:[ \t]+(?!\S+\.{_ARCH}\s)(?P<repository>\S+))?"
_DNF_HEADING = re.compile(
    r"\b(Installed|Available|Upgraded|Updated|Obsoleting) (?:[Pp]ackages|[Uu]pgrades)\b"
)
_DOTTED = re.compile(r"v?\d+\.\d")
# The folders that sites and EasyBuild sort modules into.
# Any other may be software built with what follows it.
_CATEGORY_NAMES = """
    app apps base comm compiler container containers core dev devel lib libraries library libs
    modulefiles mpi net network parallel scheduler software sys system
    tool tools util utilities utils
"""
_CATEGORIES = frozenset(_CATEGORY_NAMES.split())


@dataclass(frozen=True, slots=True)
class Package:
    system: PackageSystem | None  # None where a name and a version stand alone
    name: str
    version: str  # as the listing gives it, less any epoch
    is_installed: bool = True

    @property
    def label(self) -> str:
        return f"{self.name} {self.version}"


def packages_in(text: str) -> list[Package]:
    """What one layout has read is hidden from those after it."""
    text = COLOUR_CODE.sub("", text).replace("\N{NO-BREAK SPACE}", " ")
    packages = []
    for system, layout, read in _LAYOUTS:
        if found := read(system, layout, text):
            packages += found
            text = layout.sub("|", text)
    return list(dict.fromkeys(packages))


def _plain(system: PackageSystem | None, layout: re.Pattern[str], text: str) -> list[Package]:
    return [Package(system, found["name"], found["version"]) for found in layout.finditer(text)]


def _dpkg(system: PackageSystem | None, layout: re.Pattern[str], text: str) -> list[Package]:
    """Of a package with the status "c", only the configuration is left."""
    return [
        Package(system, found["name"], found["version"], is_installed=found["status"] not in "nc")
        for found in layout.finditer(text)
    ]


def _dnf(system: PackageSystem | None, layout: re.Pattern[str], text: str) -> list[Package]:
    """`dnf list` and `check-update` show uninstalled updates in the same columns."""
    untitled, *titled = _DNF_HEADING.split(text)
    packages = []
    for heading, section in [("", untitled), *zip(titled[::2], titled[1::2], strict=True)]:
        for found in layout.finditer(section):
            is_installed = heading == "Installed"
            if not heading:
                repository = found["repository"] or "installed"
                is_installed = repository == "installed" or repository.startswith("@")
            packages.append(Package(system, found["name"], found["version"], is_installed))
    return packages


def _modules(system: PackageSystem | None, layout: re.Pattern[str], text: str) -> list[Package]:
    return [Package(system, *_module(found[0])) for found in layout.finditer(text)]


def _module(path: str) -> tuple[str, str]:
    """The name and version of mpi/openmpi/4.1.6, openmpi/4.1.6/gcc-12 or openmpi/gcc/64/4.1.6."""
    name, *rest = path.split("/")
    while len(rest) > 1 and (name.lower() in _CATEGORIES or name == rest[0]):
        name, *rest = rest
    versions = [folder for folder in rest if _DOTTED.match(folder)]
    if len(versions) == 1 and versions[0] == rest[-1]:
        return name, versions[0].removeprefix("v")
    return name, "/".join(rest).removeprefix("v")


_Reader = Callable[[PackageSystem | None, re.Pattern[str], str], list[Package]]
_PATTERNS: list[tuple[PackageSystem | None, str, _Reader]] = [
    # dpkg -l
    (
        PackageSystem.DEB,
        rf"{_DPKG_STATUS} +{_DEB_NAME}(?::\w+)?\s+{_DEB_VERSION}{_DESCRIPTION}",
        _dpkg,
    ),
    # apt list --installed
    (PackageSystem.DEB, rf"{_DEB_NAME}/[\w,.-]*now {_DEB_VERSION}", _plain),
    (PackageSystem.DEB, rf"{_DEB_NAME}_{_DEB_VERSION}_\w+\.deb", _plain),
    (PackageSystem.RPM, rf"{_RPM_NAME}\.{_ARCH}\s+{_RPM_VERSION}(?![\w.]){_REPOSITORY}", _dnf),
    # rpm -qa
    (PackageSystem.RPM, rf"{_RPM_NAME}-{_RPM_VERSION}\.{_ARCH}(?:\.rpm)?", _plain),
    # A module that Spack wrote: its version, its compiler and a hash.
    (
        PackageSystem.MODULE,
        r"(?P<name>[a-z][\w-]*?)-(?P<version>\d[\w.]*)-[a-z]+-\d[\d.]*-[a-z2-7]{7}",
        _plain,
    ),
    # Without its architecture, only a dotted version tells a package from a git tag.
    (PackageSystem.RPM, rf"{_RPM_NAME}-(?=[\d:]+\.){_RPM_VERSION}", _plain),
    (PackageSystem.SPACK, r"\^?(?P<name>[\w-]+)@=?(?P<version>[\w.-]+)(?:[%+~/]\S*)?", _plain),
    (PackageSystem.MODULE, r"[A-Za-z][\w.+-]*(?:/\w[\w.+-]*)+", _modules),
    # dpkg-query -W
    (PackageSystem.DEB, rf"^{_DEB_NAME}(?::\w+)?\t{_DEB_VERSION}[ \t\r]*$", _plain),
    # sinfo -V, apptainer --version and munge -V
    (None, rf"^ *{_DEB_NAME}(?::\w+)?[ \t]+(?:version )?{_DEB_VERSION}[ \t\r]*$", _plain),
    (None, r"(?P<name>[a-z][a-z+-]*)-(?P<version>\d+(?:\.\d+)+)", _plain),
]
_LAYOUTS = [
    (system, re.compile(rf"(?<![^\s`\"']){pattern}(?![^\s`\"',(<])", re.M), read)
    for system, pattern, read in _PATTERNS
]
