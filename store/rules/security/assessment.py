"""Where one version stands on one hole, and on what evidence."""

from dataclasses import dataclass
from enum import Enum, auto

from store.model.advisories import Advisory, PackageFix
from store.model.changes import Change
from store.model.releases import Release
from store.rules.presence import Presence
from store.rules.security.vulnerabilities import Vulnerability


class Exposure(Enum):
    """The worst first."""

    EXPOSED = auto()
    ASSUMED_EXPOSED = auto()  # its series never got the fix, and nothing says that it needs none
    NOT_RULED_OUT = auto()  # it has no fix, but may never have had the hole
    UNKNOWN = auto()  # the evidence does not tell whether it has the fix
    FIXED = auto()
    UNAFFECTED = auto()  # it never had the hole


_OPEN = (Exposure.EXPOSED, Exposure.ASSUMED_EXPOSED)
_CLEAR = (Exposure.FIXED, Exposure.UNAFFECTED)


class Evidence(Enum):
    """The witness that decided."""

    NONE = auto()
    FIX = auto()  # whether it has the fixing change, by git or by the notes
    STATEMENT = auto()  # the notes say who is affected
    RANGE = auto()  # an advisory's affected versions
    DISTRIBUTION = auto()  # a distribution's advisory for its own builds


@dataclass(frozen=True, slots=True)
class Assessment:
    vulnerability: Vulnerability
    exposure: Exposure
    evidence: Evidence = Evidence.NONE
    change: Change | None = None  # of the fixes, the one that counts for this version
    presence: Presence | None = None  # of that change
    advisory: Advisory | None = None  # the one that decided
    dissent: Advisory | None = None  # one whose range says otherwise, and was overruled
    # The first later upstream release without the hole. Only an advisory may know of it.
    fixed_in: Release | None = None
    package_fix: PackageFix | None = None  # what the build's distribution says
    may_be_patched: bool = False  # a distribution's build, judged only by upstream's version

    @property
    def gravity(self) -> tuple[tuple[int, bool, float], int]:
        """Sorts the gravest first, and of those the surest."""
        return self.vulnerability.gravity, self.exposure.value

    @property
    def is_open(self) -> bool:
        return self.exposure in _OPEN

    @property
    def is_clear(self) -> bool:
        return self.exposure in _CLEAR

    @property
    def is_unsure(self) -> bool:
        return not (self.is_open or self.is_clear)

    @property
    def fixed_build(self) -> str:
        """The first build of the same distribution without the hole, if it has said so."""
        if self.package_fix is None:
            return ""
        return self.package_fix.fixed
