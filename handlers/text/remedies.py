"""What to install to close security holes. Every answer and digest words it here."""

from collections.abc import Sequence
from datetime import date

from handlers.text.updates import by_way_of, drawback, update_label
from handlers.text.wording import listed, release_label, security_fixes
from store.model.releases import Release
from store.rules.notes import ProductNotes
from store.rules.security.assessment import Assessment
from store.rules.security.remedies import Remedy, latest_fixed_build

_IDS_NAMED = 3


def remedy_sentences(notes: ProductNotes, remedy: Remedy, today: date) -> str:
    """What to install, why not something older, and what that leaves."""
    sentences = []
    if remedy.build:
        sentences.append(f"Update to the distribution's build {remedy.build}.")
        if remedy.first:
            sentences.append(f"Upstream's fix is in {release_label(notes, remedy.first)}.")
    elif remedy.recommended:
        sentences += _upstream_sentences(notes, remedy, remedy.recommended, today)
    if remedy.unfixed and remedy.closes:
        sentences.append(f"No release that I know of closes {_names(remedy.unfixed)}.")
    elif remedy.unfixed:
        sentences.append("I know of no release with a fix.")
    return " ".join(sentences)


def safe_update_sentence(notes: ProductNotes, remedy: Remedy, today: date) -> str:
    if remedy.recommended is None:
        return ""
    label = update_label(notes, remedy.recommended, today)
    return f"Smallest safe update: {label}{by_way_of(remedy.hops)}."


def remedy_cell(notes: ProductNotes, remedy: Remedy, today: date) -> str:
    """The same in a few words, with the smaller step that brings some of the fixes."""
    cell = destination_cell(notes, remedy, today)
    if remedy.build:
        return cell
    if with_builds := [assessment for assessment in remedy.closes if assessment.fixed_build]:
        build = latest_fixed_build(with_builds)
        return f"{cell}, or {build} for {_share(len(with_builds), remedy)}"
    if remedy.within_series:
        share = _share(remedy.closed_within_series, remedy)
        return f"{cell}, or {remedy.within_series.version} for {share}"
    return cell


def destination_cell(notes: ProductNotes, remedy: Remedy, today: date) -> str:
    if remedy.build and remedy.unfixed:
        return f"{remedy.build} (still lacks {security_fixes(len(remedy.unfixed))})"
    if remedy.build:
        return remedy.build
    if remedy.recommended is None:
        return "no release has a fix"
    label = update_label(notes, remedy.recommended, today, len(remedy.still_open))
    return label + by_way_of(remedy.hops)


def _upstream_sentences(
    notes: ProductNotes, remedy: Remedy, recommended: Release, today: date
) -> list[str]:
    unfixed = {assessment.vulnerability for assessment in remedy.unfixed}
    left = [
        assessment for assessment in remedy.still_open if assessment.vulnerability not in unfixed
    ]
    if left:
        label = update_label(notes, recommended, today) + by_way_of(remedy.hops)
        sentences = [f"Nearest update: {label}, which still lacks {_names(left)}."]
    else:
        sentences = [safe_update_sentence(notes, remedy, today)]
    if remedy.first and remedy.first != recommended and not left:
        fixes = "the fixes"
        if len(remedy.closes) == 1:
            fixes = "the fix"
        earliest = release_label(notes, remedy.first)
        sentences.append(f"The earlier {earliest} has {fixes} too{drawback(remedy.first_risks)}.")
    if remedy.within_series:
        share = _share(remedy.closed_within_series, remedy)
        sentences.append(f"Without changing series, {remedy.within_series.version} has {share}.")
    return sentences


def _share(closed: int, remedy: Remedy) -> str:
    lacked = len(remedy.closes) + len(remedy.unfixed)
    if lacked == 1:
        return "the fix"
    return f"{closed} of the {lacked} fixes"


def _names(assessments: Sequence[Assessment]) -> str:
    ids = [assessment.vulnerability.id for assessment in assessments]
    if all(ids) and len(ids) <= _IDS_NAMED:
        return listed(ids)
    return security_fixes(len(ids))
