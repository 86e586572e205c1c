"""The smallest safe update that closes what is open."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cmp_to_key

from store.model.releases import Release
from store.model.versions import Version
from store.rules.notes import ProductNotes
from store.rules.remembering import remembered
from store.rules.security.assessment import Assessment
from store.rules.security.builds import compare_builds
from store.rules.security.status import security_status
from store.rules.security.vulnerabilities import Vulnerability, vulnerabilities
from store.rules.upgrade_paths import Risks, hops, smallest_safe_update, update_for


@dataclass(frozen=True, slots=True)
class Remedy:
    """If `build` is set it is enough, and `recommended` is upstream's way to the same end."""

    closes: tuple[Assessment, ...]
    unfixed: tuple[Assessment, ...] = ()  # no release or build closes these
    build: str = ""  # of the same distribution
    first: Release | None = None  # the first upstream release that closes them
    recommended: Release | None = None  # the smallest safe one
    first_risks: Risks | None = None  # why not to stop at `first`
    # The stops, ending at `recommended`; empty if no rule gives a way.
    hops: tuple[Release, ...] = ()
    # If `recommended` is on a later series: the smallest safe update of the running series,
    # if that closes any.
    within_series: Release | None = None
    closed_within_series: int = 0
    still_open: tuple[Assessment, ...] = ()  # on `recommended`, of all the product's holes


def remedy_for_all(
    notes: ProductNotes, version: Version, platform: str | None = None, build: str = ""
) -> Remedy | None:
    """An update that closes all that is open on an installation, and opens nothing that has a fix.

    A cluster's smallest set of updates is this for each of its installations.
    None if nothing is open.
    """
    return _remedy_for_all(notes, version, platform, build)


@remembered
def _remedy_for_all(
    notes: ProductNotes, version: Version, platform: str | None, build: str
) -> Remedy | None:
    lacked = security_status(notes, version, platform, build).open
    if not lacked:
        return None
    return _remedy(notes, lacked, vulnerabilities(notes), version, platform)


def remedy_for(
    notes: ProductNotes, lacked: Sequence[Assessment], version: Version, platform: str | None = None
) -> Remedy:
    """An update that closes these holes of a version."""
    unwanted = [assessment.vulnerability for assessment in lacked]
    return _remedy(notes, lacked, unwanted, version, platform)


def latest_fixed_build(lacked: Sequence[Assessment]) -> str:
    return max((assessment.fixed_build for assessment in lacked), key=cmp_to_key(compare_builds))


def _remedy(
    notes: ProductNotes,
    lacked: Sequence[Assessment],
    unwanted: Sequence[Vulnerability],
    version: Version,
    platform: str | None,
) -> Remedy:
    closes = tuple(filter(_has_a_fix, lacked))
    unfixed = tuple(assessment for assessment in lacked if not _has_a_fix(assessment))
    build = ""
    if closes and all(assessment.fixed_build for assessment in closes):
        build = latest_fixed_build(closes)
    first = _first_without(notes, closes, unwanted, platform)
    if first is None:
        return Remedy(closes, unfixed, build)

    running = notes.releases.find(version, platform)
    recommended, first_risks = _smallest_safe(notes, closes, unwanted, running, first, platform)
    stops = None
    if running:
        stops = hops(notes, running, recommended)
    in_series = []
    if recommended.version.series != version.series and not notes.product.linear:
        fixed_in = (assessment.fixed_in for assessment in closes)
        in_series = [
            release for release in fixed_in if release and release.version.series == version.series
        ]
    return Remedy(
        closes,
        unfixed,
        build,
        first,
        recommended,
        first_risks,
        tuple(stops or ()),
        within_series=_safe_within_series(notes, _latest(in_series), running, platform),
        closed_within_series=len(in_series),
        still_open=tuple(security_status(notes, recommended, platform).open),
    )


def _safe_within_series(
    notes: ProductNotes, last_fix: Release | None, running: Release | None, platform: str | None
) -> Release | None:
    """The release with the last of the series' fixes may itself be a poor place to stop."""
    if last_fix is None or running is None:
        return last_fix
    safest = smallest_safe_update(notes, running, platform)
    if safest and safest.version > last_fix.version and safest not in notes.notices.warned_off:
        return safest
    return last_fix


def _has_a_fix(assessment: Assessment) -> bool:
    return bool(assessment.fixed_in or assessment.fixed_build)


def _first_without(
    notes: ProductNotes,
    lacked: Sequence[Assessment],
    unwanted: Sequence[Vulnerability],
    platform: str | None,
) -> Release | None:
    """The release with the last of the fixes may lack another, which its own series got later."""
    candidate = _latest([assessment.fixed_in for assessment in lacked if assessment.fixed_in])
    while candidate:
        further = _latest(_fixes_lacked(notes, unwanted, candidate, platform))
        if further is None or further.version <= candidate.version:
            break
        candidate = further
    return candidate


def _smallest_safe(
    notes: ProductNotes,
    lacked: Sequence[Assessment],
    unwanted: Sequence[Vulnerability],
    running: Release | None,
    first: Release,
    platform: str | None,
) -> tuple[Release, Risks | None]:
    """With the risks of `first`, where they are why it is not the one."""
    # The rule for safe updates starts from a release, and goes by changes. Some holes have neither.
    finals = notes.releases.finals(None, platform)
    just_before = _latest([final for final in finals if final.version.key < first.version.key])
    changes = [
        assessment.change for assessment in lacked if assessment.change and assessment.fixed_in
    ]
    for start, needed in ((running, changes), (just_before, [])):
        update = start and update_for(notes, needed, start, platform)
        if not update or update.recommended.version < first.version:
            continue
        if _fixes_lacked(notes, unwanted, update.recommended, platform):
            continue
        if update.first == first:
            return update.recommended, update.first_risks
        return update.recommended, None
    return first, None


def _fixes_lacked(
    notes: ProductNotes, unwanted: Sequence[Vulnerability], release: Release, platform: str | None
) -> list[Release]:
    """For each of the holes that is open on a release and has a fix, the release that brings it."""
    holes = set(unwanted)
    return [
        assessment.fixed_in
        for assessment in security_status(notes, release, platform).open
        if assessment.fixed_in and assessment.vulnerability in holes
    ]


def _latest(releases: Sequence[Release]) -> Release | None:
    return max(releases, key=lambda release: release.version.key, default=None)
