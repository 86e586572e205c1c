"""Release numbers, in the many ways that projects and packagers spell them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

Series = tuple[int, int]
_Tokens = tuple[tuple[int, str], ...]

_PRE_STAGES = {
    **dict.fromkeys(("dev", "devel", "snapshot"), -5),
    **dict.fromkeys(("pre", "prerelease", "preview"), -4),
    **dict.fromkeys(("a", "alpha"), -3),
    **dict.fromkeys(("b", "beta"), -2),
    "rc": -1,
}
_STAGE = (
    r"(?:dev|devel|snapshot|pre|prerelease|preview|alpha|beta|rc)(?![a-z])|(?<![-._~+ ])[ab](?=\d)"
)
_VERSION = re.compile(
    r"(?P<epoch>\d{1,2}:(?=\d+\.))?v?(?P<numbers>\d{1,14}(?:[._]\d{1,14}){0,5})"
    rf"(?:[-._~+ ]?(?P<stage>{_STAGE})(?:[-._ ]?(?P<step>\d{{1,14}})(?!\d))?)?"
    r"(?P<rest>[-+~.a-z][-+~._a-z0-9]{0,80})?",
    re.I | re.A,
)
_BUILD = re.compile(r"(.*)-(\d[^-]*)")
# As in Debian and RPM, a tilde sorts before even the end of the version.
_TILDE, _END = (-3, ""), (-2, "")
_FIRST_BUILD: _Tokens = (_END, (1, ""), _END)


class SortKey(NamedTuple):
    base: tuple[int, ...]  # the numbers, without trailing zeros
    stage: int  # negative for a pre-release
    step: int  # the 2 of "rc2"
    rest: _Tokens


@dataclass(frozen=True, order=True, slots=True)
class Version:
    """A release number that sorts numerically: pre < rc < final < a "-2" respin."""

    key: SortKey = field(repr=False)
    # Slurm pads the month ("23.02"), so the published spelling is kept for display.
    label: str = field(compare=False)
    numbers: tuple[int, ...] = field(compare=False, repr=False)
    series: Series = field(compare=False, repr=False)
    series_label: str = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.label

    @property
    def base(self) -> tuple[int, ...]:
        """Its numbers without trailing zeros, which its pre-releases and respins share."""
        return self.key.base

    @property
    def is_prerelease(self) -> bool:
        return self.key.stage < 0

    @property
    def is_snapshot(self) -> bool:
        """Whether it names work in progress, as 2.0-dev and 2.0-SNAPSHOT do."""
        return self.key.stage == _PRE_STAGES["dev"]

    @property
    def is_respin(self) -> bool:
        """Whether something follows the number, as in 21.08.8-2 or 1.1.1p1."""
        return self.key.rest > _FIRST_BUILD

    @property
    def is_plain(self) -> bool:
        """Whether it is neither a pre-release nor a respin."""
        return not (self.is_prerelease or self.is_respin)

    @property
    def has_patch_number(self) -> bool:
        """Whether it says more than a series' two numbers."""
        return len(self.numbers) > 2

    @property
    def opens_series(self) -> bool:
        """Whether this is a series' .0 release or one of its pre-releases."""
        return len(self.base) <= 2 and not self.is_respin

    def is_respin_of(self, other: "Version") -> bool:
        if not self.is_respin or other.is_respin:
            return False
        return self.key._replace(rest=other.key.rest) == other.key


# The heading of changes that have no number yet. It sorts after every release.
UNRELEASED = Version(
    key=SortKey(base=(10**15,), stage=0, step=0, rest=_FIRST_BUILD),
    label="unreleased",
    numbers=(10**15,),
    series=(10**15, 0),
    series_label="unreleased",
)


@lru_cache(maxsize=20_000)
def parse_version(text: str) -> Version | None:
    """Read text that is a version and nothing else: "v5.0.1rc2", "2.4.0.pre1", "22.05.8-4+deb12u3".

    A package's epoch ("1:") is shown but not compared, because people quote versions without it.
    """
    if text == UNRELEASED.label:
        return UNRELEASED
    match = _VERSION.fullmatch(text)
    if not match:
        return None
    written = re.split(r"[._]", match["numbers"])
    numbers = tuple(map(int, written))
    significant = list(numbers)
    while significant and not significant[-1]:
        significant.pop()
    rest = (match["rest"] or "").lower()
    suffix, build = rest, "1"  # a package's first build is the release itself
    if built := _BUILD.fullmatch(rest):
        suffix, build = built.groups()
    stage = 0
    if match["stage"]:
        stage = _PRE_STAGES[match["stage"].lower()]
    elif suffix.startswith("~"):
        stage = _PRE_STAGES["dev"]
    major, minor, *_ = (*numbers, 0)
    step = int(match["step"] or 0)
    return Version(
        key=SortKey(tuple(significant), stage, step, _tokens(suffix) + _tokens(build)),
        label=(match["epoch"] or "") + ".".join(written) + text[match.end("numbers") :],
        numbers=numbers,
        series=(major, minor),
        series_label=".".join(written[:2]),
    )


def _tokens(text: str) -> _Tokens:
    """Pairs that sort as a package manager would: a tilde, the end, words, then numbers."""
    tokens = []
    for token in re.findall(r"\d+|[a-z]+|~", text):
        if token.isdigit():
            tokens.append((int(token), ""))
        elif token == "~":
            tokens.append(_TILDE)
        else:
            tokens.append((-1, token))
    return (*tokens, _END)
