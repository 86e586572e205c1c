"""The one rule for whether a version lacks a security fix."""

from dataclasses import dataclass, replace
from functools import cached_property

from store.model.changes import Change
from store.model.releases import Release
from store.model.versions import Version
from store.rules.notes import ProductNotes
from store.rules.presence import Basis
from store.rules.remembering import remembered
from store.rules.security.assessment import Assessment, Evidence, Exposure
from store.rules.security.builds import is_distribution_build, judge_build
from store.rules.security.fixes import judge_by_fixes, passed_over_a_supported_series
from store.rules.security.ranges import Placement, Position, place
from store.rules.security.vulnerabilities import (
    Vulnerability,
    vulnerabilities,
    vulnerabilities_fixed_by,
)


@dataclass(frozen=True)
class SecurityStatus:
    """One version against every known hole of its product. Each list has the gravest first."""

    assessments: tuple[Assessment, ...]

    @cached_property
    def open(self) -> list[Assessment]:
        """The security fixes that it lacks and needs."""
        return [assessment for assessment in self.assessments if assessment.is_open]

    @cached_property
    def unsure(self) -> list[Assessment]:
        return [assessment for assessment in self.assessments if assessment.is_unsure]

    @cached_property
    def nothing_known(self) -> bool:
        """Whether no source names a hole of the product, so finding none open means little."""
        known = (assessment.vulnerability for assessment in self.assessments)
        return not any(vulnerability.id and not vulnerability.bundled for vulnerability in known)


def security_status(
    notes: ProductNotes, version: Version | Release, platform: str | None = None, build: str = ""
) -> SecurityStatus:
    """The notes need not have the version.

    `build` is a package's whole version, such as 0.5.13-14.el9_7.
    """
    return _status_of(notes, _as_release(notes, version, platform), platform, build)


@remembered
def _status_of(
    notes: ProductNotes, release: Release, platform: str | None, build: str
) -> SecurityStatus:
    assessments = [
        assess(notes, found, release, platform, build) for found in vulnerabilities(notes)
    ]
    assessments.sort(key=lambda assessment: assessment.gravity)
    return SecurityStatus(tuple(assessments))


def patched_build(
    notes: ProductNotes, fix: Change, release: Release, build: str
) -> Assessment | None:
    """The evidence, if a distribution's build closes every hole that the fix closes upstream."""
    if not build:
        return None
    holes = vulnerabilities_fixed_by(notes, fix)
    assessments = [assess(notes, hole, release, build=build) for hole in holes]
    if all(found.is_clear and found.evidence is Evidence.DISTRIBUTION for found in assessments):
        return next(iter(assessments), None)
    return None


def assess(
    notes: ProductNotes,
    vulnerability: Vulnerability,
    version: Version | Release,
    platform: str | None = None,
    build: str = "",
) -> Assessment:
    release = _as_release(notes, version, platform)
    by_fixes = judge_by_fixes(notes, vulnerability, release, platform)
    if by_fixes.exposure is Exposure.FIXED and not notes.releases.find(release.version):
        # A number that the notes lack may be a slip, so its place among the others proves no fix.
        by_fixes = Assessment(vulnerability, Exposure.UNKNOWN, change=by_fixes.change)
    upstream = _with_statements(by_fixes, release.version)
    placement = place(notes.product, vulnerability.advisories, release.version)
    if placement and placement.position is Position.INSIDE:
        upstream = _inside_range(notes, upstream, placement, platform)
    elif placement:
        upstream = _outside_range(notes, upstream, placement, release.version)
    if build:
        return _with_distribution(notes, upstream, build)
    return upstream


def _as_release(notes: ProductNotes, version: Version | Release, platform: str | None) -> Release:
    if isinstance(version, Release):
        return version
    if known := notes.releases.find(version, platform):
        return known
    return Release(notes.product.name, version, listed=False)


def _with_statements(found: Assessment, version: Version) -> Assessment:
    vulnerability = found.vulnerability
    origin = vulnerability.first_affected
    if vulnerability.never_affected or (origin and version < origin):
        return replace(
            found, exposure=Exposure.UNAFFECTED, evidence=Evidence.STATEMENT, fixed_in=None
        )
    if origin and found.exposure in (Exposure.ASSUMED_EXPOSED, Exposure.NOT_RULED_OUT):
        return replace(found, exposure=Exposure.EXPOSED, evidence=Evidence.STATEMENT)
    return found


def _inside_range(
    notes: ProductNotes, found: Assessment, placement: Placement, platform: str | None
) -> Assessment:
    advisory = placement.advisory
    if found.exposure is Exposure.EXPOSED:
        return replace(found, advisory=advisory)
    # A range often misses a backport.
    # Git and the series' own notes see it; an inference from dates does not.
    saw_the_fix = found.presence is not None and found.presence.basis in (Basis.GIT, Basis.LISTED)
    if found.exposure is Exposure.UNAFFECTED or (found.exposure is Exposure.FIXED and saw_the_fix):
        return replace(found, dissent=advisory)
    # NVD's bare "before 24.05.4" only repeats where the fix is.
    # It does not say that older series needed it.
    says_who_is_affected = placement.start is not None or advisory.ranges_start_at_origin
    if found.exposure is Exposure.NOT_RULED_OUT and not says_who_is_affected:
        return replace(found, dissent=advisory)
    fixed_in = found.fixed_in
    if fixed_in is None and placement.fixed:
        fixed_in = _as_release(notes, placement.fixed, platform)
    return replace(
        found,
        exposure=Exposure.EXPOSED,
        evidence=Evidence.RANGE,
        advisory=advisory,
        fixed_in=fixed_in,
    )


def _outside_range(
    notes: ProductNotes, found: Assessment, placement: Placement, version: Version
) -> Assessment:
    advisory, start = placement.advisory, placement.start
    if found.is_clear:
        return found
    cleared = replace(found, evidence=Evidence.RANGE, advisory=advisory, fixed_in=None)
    if start is None:
        if found.exposure is not Exposure.UNKNOWN:
            return replace(found, dissent=advisory)  # git or the notes show that it lacks the fix
        if placement.fixed or found.vulnerability.fixes:
            return replace(cleared, exposure=Exposure.FIXED)
        return replace(cleared, exposure=Exposure.UNAFFECTED)

    starts_later_on_its_line = start.series == version.series or notes.product.linear
    if found.exposure is Exposure.EXPOSED and not starts_later_on_its_line:
        # Upstream patched this series, so it needed the fix.
        return replace(found, dissent=advisory)
    fixed_in = found.fixed_in
    if fixed_in is None and placement.fixed:
        fixed_in = _as_release(notes, placement.fixed, None)
    older_series_needed_none = fixed_in and passed_over_a_supported_series(notes, fixed_in)
    if advisory.ranges_start_at_origin or not start.opens_series or older_series_needed_none:
        return replace(cleared, exposure=Exposure.UNAFFECTED)
    # The range starts at the oldest series that was in support.
    # Nobody looked at the ones before it.
    if found.exposure is Exposure.UNKNOWN:
        return replace(cleared, exposure=Exposure.NOT_RULED_OUT, fixed_in=fixed_in)
    return found


def _with_distribution(notes: ProductNotes, upstream: Assessment, build: str) -> Assessment:
    if upstream.exposure is Exposure.FIXED:
        return upstream
    verdict = judge_build(upstream.vulnerability.advisories, build, notes.advisories)
    if verdict is None:
        may_be_patched = not upstream.is_clear and is_distribution_build(build)
        return replace(upstream, may_be_patched=may_be_patched)
    judged = replace(
        upstream,
        evidence=Evidence.DISTRIBUTION,
        advisory=verdict.advisory,
        package_fix=verdict.package_fix,
        dissent=None,
    )
    if verdict.has_fix is None:
        if upstream.is_clear:
            return upstream
        return replace(judged, exposure=Exposure.UNKNOWN, fixed_in=None)
    if verdict.has_fix:
        return replace(judged, exposure=Exposure.FIXED, fixed_in=None)
    return replace(judged, exposure=Exposure.EXPOSED)
