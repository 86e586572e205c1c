"""Whether versions are exposed to the asked ids: the sentence, the table and the update."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from handlers.model.answer import Block, Span, Table, note
from handlers.model.target import Target
from handlers.questions.security.targets import name_with_build
from handlers.text.comparison import Claim, Wording, joint_headline, target_table
from handlers.text.remedies import (
    destination_cell,
    remedy_cell,
    remedy_sentences,
    safe_update_sentence,
)
from handlers.text.vulnerabilities import fixed_in_label
from handlers.text.wording import listed, release_label
from store.rules.notes import ProductNotes
from store.rules.security.assessment import Assessment, Evidence, Exposure
from store.rules.security.remedies import Remedy, remedy_for, remedy_for_all
from store.rules.security.status import assess
from store.rules.security.vulnerabilities import Vulnerability

_IDS_NAMED = 3


_WORDINGS = {
    Exposure.EXPOSED: Wording("{who} {is} exposed to {thing}", "exposed"),
    Exposure.ASSUMED_EXPOSED: Wording(
        "{who} must be assumed exposed to {thing}", "assumed exposed"
    ),
    Exposure.NOT_RULED_OUT: Wording(
        "{who} {has} no fix for {thing}, and nothing says whether one is needed",
        "no fix, and may need none",
    ),
    Exposure.UNKNOWN: Wording(
        "I cannot tell whether {who} {has} the fix for {thing}", "I cannot tell"
    ),
    Exposure.FIXED: Wording("{who} {has} the fix for {thing}", "has the fix"),
    Exposure.UNAFFECTED: Wording("{who} {is} not affected by {thing}", "not affected"),
}
_MAY_BE_PATCHED = Wording(
    "{who} {is} exposed to {thing} by upstream's version, though the build may be patched",
    "exposed, unless its build is patched",
)


@dataclass(frozen=True, slots=True)
class AskedVulnerability:
    """An id of the question, in one product that knows it."""

    asked_id: str
    notes: ProductNotes
    vulnerability: Vulnerability

    @property
    def label(self) -> str:
        """As it was asked, unless that names a distribution's update of several holes."""
        if self.asked_id in self.vulnerability.aliases:
            return self.asked_id
        return self.vulnerability.id


@dataclass(frozen=True, slots=True)
class Verdict:
    target: Target
    hole: AskedVulnerability
    assessment: Assessment


def verdicts_on(targets: Iterable[Target], holes: Sequence[AskedVulnerability]) -> list[Verdict]:
    """The worst first."""
    verdicts = []
    for target in targets:
        for hole in holes:
            if hole.notes.product.name == target.product.name:
                version = target.release or target.version
                assessment = assess(
                    hole.notes, hole.vulnerability, version, target.platform, target.build
                )
                verdicts.append(Verdict(target, hole, assessment))
    return sorted(verdicts, key=_gravity)


def _gravity(verdict: Verdict) -> tuple[int, bool]:
    return verdict.assessment.exposure.value, verdict.assessment.may_be_patched


def by_target(verdicts: Sequence[Verdict]) -> list[list[Verdict]]:
    groups = defaultdict(list)
    for verdict in verdicts:
        groups[name_with_build(verdict.target)].append(verdict)
    return list(groups.values())


def _by_wording(verdicts: Sequence[Verdict]) -> dict[Wording, list[Verdict]]:
    groups = defaultdict(list)
    for verdict in verdicts:
        groups[_wording(verdict)].append(verdict)
    return groups


def sentence_about_one(verdicts: Sequence[Verdict]) -> str:
    """All that is so of one version."""
    clauses = []
    who = name_with_build(verdicts[0].target)
    for wording, alike in _by_wording(verdicts).items():
        clause = Claim(alike[0].target, wording.claim, _ids(alike)).about(who)
        if alike[0].assessment.is_open and (fixed_in := _fixed_in(alike)):
            clause += f" (fixed in {fixed_in})"
        clauses.append(clause)
        who = "it"
    return "; ".join(clauses)


def leaves_out_ids(verdicts: Sequence[Verdict]) -> bool:
    """Whether the sentence about one version only counts some of them."""
    return any(len(alike) > _IDS_NAMED for alike in _by_wording(verdicts).values())


def sentence_about_several(verdicts: Sequence[Verdict]) -> str:
    """Only the worst that is so of each version. The table has the rest."""
    claims = []
    for group in by_target(verdicts):
        wording, alike = next(iter(_by_wording(group).items()))
        claims.append(Claim(group[0].target, wording.claim, _ids(alike)))
    return joint_headline(claims)


def verdict_table(verdicts: Sequence[Verdict], today: datetime.date, title: str = "") -> Table:
    every_id = {verdict.hole.label for verdict in verdicts}
    rows: list[tuple[Target, list[Span]]] = []
    groups = by_target(verdicts)
    for group in groups:
        update = ""
        if len(groups) > 1:  # a lone version has its advice in sentences
            update = _update_cell(group, today)
        for wording, alike in _by_wording(group).items():
            fixed_in = ""
            if not alike[0].assessment.is_clear:
                fixed_in = _fixed_in(alike)
            rows.append(
                (group[0].target, [_ids_cell(alike, every_id), wording.cell, fixed_in, update])
            )
            update = ""  # one update serves all the rows of a version
    return target_table(("Advisory", "Status", "Fixed in", "Update to"), rows, title)


def advice(verdicts: Sequence[Verdict], today: datetime.date) -> str:
    """For one version: an update that closes all of the asked holes. Empty if it needs none."""
    notes = verdicts[0].hole.notes
    remedy, thorough = _remedies(verdicts)
    if remedy is None:
        return ""
    said = remedy_sentences(notes, remedy, today)
    if thorough:
        said += f" {safe_update_sentence(notes, thorough, today)}"
    return said


def _remedies(verdicts: Sequence[Verdict]) -> tuple[Remedy | None, Remedy | None]:
    """The update that closes what was asked and, if that leaves more open, one that closes all."""
    target, notes = verdicts[0].target, verdicts[0].hole.notes
    assessments = (verdict.assessment for verdict in verdicts)
    lacked = [
        found for found in assessments if found.is_open or (found.is_unsure and found.fixed_in)
    ]
    if not lacked:
        return None, None
    remedy = remedy_for(notes, lacked, target.version, target.platform)
    leaves_a_fix = any(assessment.fixed_in for assessment in remedy.still_open)
    if remedy.build or not leaves_a_fix:
        return remedy, None
    thorough = remedy_for_all(notes, target.version, target.platform)
    # It knows only of holes that are surely open, so it may stop short of an asked one.
    if thorough and _reaches(thorough, remedy):
        return remedy, thorough
    return remedy, None


def _update_cell(verdicts: Sequence[Verdict], today: datetime.date) -> str:
    notes = verdicts[0].hole.notes
    nearest, thorough = _remedies(verdicts)
    if nearest is None:
        return ""
    if thorough is None:
        return remedy_cell(notes, nearest, today)
    cell = destination_cell(notes, thorough, today)
    if nearest.recommended and nearest.recommended != thorough.recommended:
        asked = "these fixes"
        if len(nearest.closes) == 1:
            asked = "this fix"
        cell += f", or {release_label(notes, nearest.recommended)} for {asked}"
    return cell


def _reaches(remedy: Remedy, other: Remedy) -> bool:
    if remedy.recommended is None or other.recommended is None:
        return False
    return remedy.recommended.version >= other.recommended.version


def _wording(verdict: Verdict) -> Wording:
    assessment, target, notes = verdict.assessment, verdict.target, verdict.hole.notes
    wording = _WORDINGS[assessment.exposure]
    if assessment.is_open and assessment.may_be_patched:
        return _MAY_BE_PATCHED
    proviso = ""
    if assessment.is_clear and assessment.evidence is Evidence.RANGE and target.release is None:
        proviso = ", going by the advisory's range alone"
    elif target.is_series and target.release and assessment.exposure is Exposure.FIXED:
        opening = notes.releases.finals(target.version.series, target.platform)[0]
        if fixed_in := assess(notes, assessment.vulnerability, opening, target.platform).fixed_in:
            proviso = f" only from {fixed_in.version} on"
    return Wording(wording.claim + proviso, wording.cell + proviso)


def _ids(verdicts: Sequence[Verdict]) -> str:
    labels = list(dict.fromkeys(verdict.hole.label for verdict in verdicts))
    if len(labels) > _IDS_NAMED:
        return f"{labels[0]} and {len(labels) - 1} more"
    return listed(labels)


def _ids_cell(verdicts: Sequence[Verdict], every_id: set[str]) -> str:
    labels = [verdict.hole.label for verdict in verdicts]
    if len(every_id) == 1:
        return ""
    if every_id == set(labels) and len(every_id) == 2:
        return "both"
    if every_id == set(labels):
        return f"all {len(every_id)}"
    return listed(labels)


def _fixed_in(verdicts: Sequence[Verdict]) -> str:
    """Empty unless each has a fix."""
    labels = [fixed_in_label(verdict.hole.notes, verdict.assessment) for verdict in verdicts]
    if not all(labels):
        return ""
    return listed(labels)


def why_assumed(verdicts: Sequence[Verdict]) -> list[Block]:
    assumed = [
        verdict for verdict in verdicts if verdict.assessment.exposure is Exposure.ASSUMED_EXPOSED
    ]
    if not assumed:
        return []
    series = listed((verdict.target.version.series_label for verdict in assumed), "or")
    why = f"no {series} release got the fix, and nothing says that it is not needed"
    return [note(f"Assumed, because {why}.")]
