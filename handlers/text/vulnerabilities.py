"""Wording for vulnerabilities."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence

from handlers.model.answer import Line, Link, Span, Strong
from handlers.text.wording import release_label
from store.model.advisories import Severity
from store.model.text import count
from store.rules.notes import ProductNotes
from store.rules.security.assessment import Assessment, Exposure
from store.rules.security.vulnerabilities import Vulnerability

_SUMMARY_CHARS = 240
_IDS_NAMED = 3
_REMARKS = {
    Exposure.ASSUMED_EXPOSED: "this series never got it, so assume that it is exposed",
    Exposure.NOT_RULED_OUT: "this series may not need it",
    Exposure.UNKNOWN: "I cannot tell whether it has the fix",
}


def rating(vulnerability: Vulnerability) -> str:
    """ "high 8.8", "high", or nothing."""
    if vulnerability.score is not None:
        return f"{vulnerability.severity} {vulnerability.score}"
    if vulnerability.severity is Severity.UNRATED:
        return ""
    return vulnerability.severity.value


def advisory_url(vulnerability: Vulnerability) -> str:
    """An advisory about the vulnerability itself is preferred to one about a package's update."""
    linked = [advisory for advisory in vulnerability.advisories if advisory.url]
    if not linked:
        return ""
    return min(linked, key=lambda advisory: bool(advisory.packages)).url


def linked_id(vulnerability: Vulnerability) -> Span:
    if url := advisory_url(vulnerability):
        return Link(vulnerability.id, url)
    return Strong(vulnerability.id)


def short_summary(vulnerability: Vulnerability, width: int = _SUMMARY_CHARS) -> str:
    """To stand beside the id, so without it where it merely opens or closes the words."""
    summary = vulnerability.summary
    if vulnerability.id:
        summary = summary.removeprefix(f"{vulnerability.id} - ")
        if summary.endswith(f". {vulnerability.id}."):
            summary = summary.removesuffix(f" {vulnerability.id}.")
    return textwrap.shorten(summary, width, placeholder="…")


def fixed_in_label(notes: ProductNotes, assessment: Assessment) -> str:
    """The build or release that closes a hole. Empty if none is known."""
    if assessment.fixed_build:
        return assessment.fixed_build
    if assessment.fixed_in:
        return release_label(notes, assessment.fixed_in)
    return ""


def vulnerability_line(notes: ProductNotes, assessment: Assessment) -> Line:
    """ "CVE-2023-49937 (critical 9.8; fixed in 23.02.7): Prevent a double free."."""
    vulnerability = assessment.vulnerability
    facts = "; ".join(filter(None, [rating(vulnerability), *_fix_facts(notes, assessment)]))
    summary = short_summary(vulnerability)
    if not vulnerability.id:
        return (f"{summary} ({facts})",)
    if not summary:
        return (linked_id(vulnerability), f" ({facts})")
    return (linked_id(vulnerability), f" ({facts}): {summary}")


def bundled_lines(notes: ProductNotes, assessments: Sequence[Assessment]) -> list[Line]:
    """A line for each update of a library, however many CVEs it closes."""
    by_change = defaultdict(list)
    for assessment in assessments:
        by_change[assessment.change].append(assessment)
    lines = []
    for group in by_change.values():
        if len(group) <= _IDS_NAMED:
            lines += [vulnerability_line(notes, assessment) for assessment in group]
            continue
        facts = "; ".join(_fix_facts(notes, group[0]))
        summary = short_summary(group[0].vulnerability, 120)
        lines.append((Strong(count(len(group), "CVE")), f" ({facts}): {summary}"))
    return lines


def _fix_facts(notes: ProductNotes, assessment: Assessment) -> list[str]:
    label = fixed_in_label(notes, assessment)
    if assessment.exposure is Exposure.UNKNOWN and not label:
        return [_REMARKS[Exposure.UNKNOWN]]
    if not label:
        return ["no released fix that I know of"]
    if assessment.exposure in _REMARKS:
        return [f"fixed in {label}", _REMARKS[assessment.exposure]]
    return [f"fixed in {label}"]
