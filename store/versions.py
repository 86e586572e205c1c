"""Release numbers, in the many ways that projects and packagers spell them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

Series = tuple[int, int]

_PRE_STAGES = {"dev": -5, "pre": -4, "a": -3, "alpha": -3, "b": -2, "beta": -2, "rc": -1}
_PRE = r"[-._~ ]?(?P<stage>dev|pre|alpha|beta|rc|[ab](?=\d))(?:[-._ ]?(?P<step>\d{1,9}))?"
_VERSION = re.compile(
    rf"v?(?P<numbers>\d{{1,9}}(?:[._]\d{{1,9}}){{0,5}})(?:{_PRE})?(?P<rest>(?:[-+~.]|[a-z])[-+~.a-z0-9]{{0,40}})?", re.I
)


@dataclass(frozen=True, order=True, slots=True)
class Version:
    """A release number that sorts numerically: pre < rc < final < a "-2" respin."""

    key: tuple[tuple[int, ...], int, int, tuple[tuple[int, str], ...]] = field(repr=False)
    # Slurm pads the month ("23.02"), so the published spelling is kept for display.
    label: str = field(compare=False)
    numbers: tuple[int, ...] = field(compare=False, repr=False)
    series: Series = field(compare=False, repr=False)
    series_label: str = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.label

    @property
    def is_prerelease(self) -> bool:
        return self.key[1] < 0

    @property
    def is_respin(self) -> bool:
        """Whether something follows the number, as in 21.08.8-2 or 1.1.1p1."""
        return bool(self.key[3])

    @property
    def opens_series(self) -> bool:
        """Whether this is a series' .0 release or one of its pre-releases."""
        return len(self.key[0]) <= 2 and not self.is_respin


# The heading of changes that have no number yet. It sorts after every release.
UNRELEASED = Version(((10**9,), 0, 0, ()), "unreleased", (10**9,), (10**9, 0), "unreleased")


@lru_cache(maxsize=20_000)
def parse_version(text: str) -> Version | None:
    """Read text that is a version and nothing else: "v5.0.1rc2", "2.4.0.pre1", "22.05.8-4+deb12u3"."""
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
    # A package's first build is the release itself.
    tokens = [] if rest == "-1" else re.findall(r"\d+|[a-z]+|~", rest)
    stage = _PRE_STAGES[match["stage"].lower()] if match["stage"] else 0
    return Version(
        key=(tuple(significant), stage, int(match["step"] or 0), tuple(map(_suffix_key, tokens))),
        label=".".join(written) + text[match.end("numbers") :],
        numbers=numbers,
        series=(numbers[0], numbers[1] if len(numbers) > 1 else 0),
        series_label=".".join(written[:2]),
    )


def _suffix_key(token: str) -> tuple[int, str]:
    return (int(token), "") if token.isdigit() else (-1, token)
