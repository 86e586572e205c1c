"""Which release to update to, and the way there that a product's compatibility windows allow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from itertools import groupby

from store.model.changes import Change, Kind
from store.model.releases import Release
from store.model.versions import Series
from store.rules.notes import ProductNotes
from store.rules.presence import Basis
from store.rules.remembering import remembered
from store.rules.security.assessment import Assessment
from store.rules.security.status import assess, security_status
from store.rules.security.vulnerabilities import Vulnerability, vulnerabilities


@dataclass(frozen=True, slots=True)
class Risks:
    """Why not to stop at a release. It is false if there is no reason."""

    # Later releases of the same series have these.
    security: Sequence[Assessment] = ()
    regressions: Sequence[Change] = ()  # the fixes of faults that it is known to have
    mandatory: Sequence[Change] = ()  # the notices of updates that upstream calls mandatory
    lost: Sequence[Change] = ()  # fixes that the running release has and this one lacks
    warned_off: bool = False  # upstream says not to install it
    # Later releases of its series, whose notes could hold anything.
    unloaded: Sequence[Release] = ()

    def __bool__(self) -> bool:
        return any(getattr(self, field.name) for field in fields(self))


@dataclass(frozen=True, slots=True)
class Update:
    """How a running release gets some changes."""

    first: Release  # the first that has them
    recommended: Release  # the smallest safe one that has them, or failing that the best there is
    hops: list[Release] | None  # the stops, ending at `recommended`; None if no rule gives a way
    first_risks: Risks  # why `first` is not the one recommended
    risks: Risks  # those of `recommended`, which has some only if no release is safe
    # Open on `recommended` all the same, because its series never got the fix.
    # Only a newer series closes them.
    still_open: Sequence[Assessment]


@dataclass(frozen=True, slots=True)
class _Mended:
    """What the latest release has put right, and an earlier one of a series may not have."""

    latest: Release
    holes: Sequence[Vulnerability]
    regressions: Sequence[Change]
    mandatory: Sequence[Change]


def update_for(
    notes: ProductNotes, changes: Sequence[Change], running: Release, platform: str | None = None
) -> Update | None:
    """None if no later release is known to have all of the changes."""
    first_updates = [notes.judge.first_with(change, running, platform) for change in changes]
    if None in first_updates:
        return None
    earliest = max((update.version for update in first_updates if update), default=running.version)
    candidates = (
        release
        for release in notes.releases.finals_from(earliest, platform)
        if release.version > running.version and notes.judge.has_all(changes, release, platform)
    )
    assessed: list[tuple[Release, Risks]] = []
    for _, members in groupby(candidates, lambda release: release.version.series):
        assessed += _assess_until_safe(notes, members, running, platform)
        _, last_risks = assessed[-1]
        if not last_risks:
            break
    if not assessed:
        return None
    first, first_risks = assessed[0]
    recommended, risks = _safest(assessed)
    still_open = security_status(notes, recommended, platform).open
    return Update(
        first, recommended, hops(notes, running, recommended), first_risks, risks, still_open
    )


def smallest_safe_update(
    notes: ProductNotes, release: Release, platform: str | None
) -> Release | None:
    """Within the release's own series."""
    finals = notes.releases.finals(release.version.series, platform)
    later = [final for final in finals if final.version > release.version]
    if not later:
        return None
    safest, _ = _safest(_assess_until_safe(notes, later, release, platform))
    return safest


def warm_updates(notes: ProductNotes) -> None:
    """Work out now what any update to a series starts from."""
    if notes.product.platforms:
        return
    for series in notes.releases.series():
        notes.batches.contents(notes.releases.finals(series)[0], None)
        _mended_later(notes, series, None)


def accepted_by(notes: ProductNotes, series: Series) -> list[Series] | None:
    """The earlier series whose state a series takes over. None where the catalog has no rule."""
    product = notes.product
    windows = [
        (since, window.accepts)
        for window in product.upgrade.windows
        if (since := product.version(window.since))
    ]
    for since, accepts in sorted(windows, reverse=True):
        if since.series <= series:
            earlier = [other for other in notes.releases.series() if other < series]
            return earlier[-accepts:]
    return None


def hops(notes: ProductNotes, start: Release, target: Release) -> list[Release] | None:
    """Each stop is the furthest series within reach, at its latest release.

    None if no rule gives a way.
    """
    stops = []
    here, goal = start.version.series, target.version.series
    while here != goal:
        between = [series for series in notes.releases.series() if here < series < goal]
        reachable = [
            series for series in (*between, goal) if here in (accepted_by(notes, series) or ())
        ]
        if not reachable:
            return None
        here = reachable[-1]
        if here != goal:
            stops.append(notes.releases.finals(here)[-1])
    return [*stops, target]


def _assess_until_safe(
    notes: ProductNotes, candidates: Iterable[Release], running: Release, platform: str | None
) -> list[tuple[Release, Risks]]:
    """The risks of releases of one series, in order, up to the first that has none."""
    assessed: list[tuple[Release, Risks]] = []
    at_stake: list[Change] = []
    for release in candidates:
        if not assessed:
            at_stake = _losses_that_matter(notes, running, release, platform)
        risks = _risks_of(notes, release, platform)
        if lost := _missing(notes, at_stake, release, platform):
            risks = replace(risks, lost=lost)
        assessed.append((release, risks))
        if not risks:
            break
    return assessed


@remembered
def _risks_of(notes: ProductNotes, release: Release, platform: str | None) -> Risks:
    """Those that do not depend on where one comes from."""
    mended = _mended_later(notes, release.version.series, platform)
    assessments = [assess(notes, hole, release, platform) for hole in mended.holes]
    assessments.sort(key=lambda assessment: assessment.gravity)
    return Risks(
        security=[assessment for assessment in assessments if not assessment.is_clear],
        regressions=[
            fix for fix in mended.regressions if notes.judge.has_fault(fix, release, platform)
        ],
        mandatory=_missing(notes, mended.mandatory, release, platform),
        warned_off=release in notes.notices.warned_off,
        unloaded=notes.releases.unloaded(release.version, mended.latest.version),
    )


@remembered
def _mended_later(notes: ProductNotes, series: Series, platform: str | None) -> _Mended:
    judge = notes.judge
    finals = notes.releases.finals(series, platform)
    first, latest = finals[0], finals[-1]
    if notes.product.linear:
        latest = notes.releases.finals(None, platform)[-1]

    def is_in_every_release(fix: Change) -> bool:
        presence = judge.presence(fix, first, platform)
        return bool(presence.has and presence.basis is Basis.GIT and not fix.reverted)

    def arriving(changes: Iterable[Change]) -> list[Change]:
        in_latest = [change for change in changes if judge.presence(change, latest, platform).has]
        return [change for change in in_latest if not is_in_every_release(change)]

    on_latest = security_status(notes, latest, platform).assessments
    closed = {assessment.vulnerability for assessment in on_latest if assessment.is_clear}
    holes = [
        hole
        for hole in vulnerabilities(notes)
        if hole in closed and not (hole.fixes and all(map(is_in_every_release, hole.fixes)))
    ]
    return _Mended(
        latest, holes, arriving(notes.regression_fixes), arriving(notes.notices.mandatory)
    )


def _missing(
    notes: ProductNotes, changes: Iterable[Change], release: Release, platform: str | None
) -> list[Change]:
    return [change for change in changes if not notes.judge.presence(change, release, platform).has]


def _losses_that_matter(
    notes: ProductNotes, running: Release, target: Release, platform: str | None
) -> list[Change]:
    """The fixes that a move gives up, and that going further would bring back."""
    if running.version.series == target.version.series:
        return []
    move = notes.losses(running, target, platform)
    fixes = [change for change in move.lost if change.kind in (Kind.FIX, Kind.SECURITY)]
    # A security fix counts even if its loss is not certain.
    fixes += [change for change in move.maybe_lost if change.kind is Kind.SECURITY]
    return [fix for fix in fixes if notes.judge.first_with(fix, target, platform)]


def _safest(assessed: Sequence[tuple[Release, Risks]]) -> tuple[Release, Risks]:
    return min(assessed, key=lambda pair: _severity(pair[1]))


def _severity(risks: Risks) -> tuple[int, ...]:
    """For choosing between releases when none is safe."""
    security_lost = sum(change.kind is Kind.SECURITY for change in risks.lost)
    return (
        risks.warned_off,
        len(risks.security) + security_lost,
        len(risks.unloaded),
        len(risks.mandatory),
        len(risks.regressions) + len(risks.lost),
    )
