"""Which release first has a change, and which one to install."""

from collections.abc import Sequence
from datetime import date

from handlers.text.wording import listed, release_label, security_fixes
from store.model.changes import Change
from store.model.releases import Release
from store.model.text import count
from store.rules.notes import ProductNotes
from store.rules.upgrade_paths import Risks, update_for


def update_advice(
    notes: ProductNotes,
    changes: Sequence[Change],
    running: Release,
    platform: str | None,
    today: date,
) -> str:
    update = update_for(notes, changes, running, platform)
    if update is None:
        return "I know of no later release that has it."
    advice = []
    if update.first.version.series != running.version.series and not notes.product.linear:
        advice.append(f"No {running.version.series_label} release has it.")
    recommended = update_label(notes, update.recommended, today) + by_way_of(update.hops or ())
    if update.risks:
        advice.append(f"Best update: {recommended}{drawback(update.risks)}.")
    elif update.still_open:
        fixes = security_fixes(len(update.still_open))
        advice.append(
            f"Best update: {recommended}. It still lacks {fixes} that only newer series got."
        )
    else:
        advice.append(f"Smallest safe update: {recommended}.")
    if update.first != update.recommended:
        first = release_label(notes, update.first)
        advice.append(f"{first} is the first to have it{drawback(update.first_risks)}.")
    return " ".join(advice)


def update_cell(
    notes: ProductNotes, change: Change, running: Release, platform: str | None, today: date
) -> str:
    """The same in a few words, for a table."""
    update = update_for(notes, [change], running, platform)
    if update is None:
        return "no later release is known to have it"
    label = update_label(notes, update.recommended, today, len(update.still_open))
    return label + by_way_of(update.hops or ()) + drawback(update.risks)


def update_label(notes: ProductNotes, release: Release, today: date, open_holes: int = 0) -> str:
    """A release to install: "23.02.8 (out of support; still lacks 1 security fix)"."""
    remarks = []
    if is_out_of_support(notes, release, today):
        remarks.append("out of support")
    if open_holes:
        remarks.append(f"still lacks {security_fixes(open_holes)}")
    if not remarks:
        return release_label(notes, release)
    return f"{release_label(notes, release)} ({'; '.join(remarks)})"


def is_out_of_support(notes: ProductNotes, release: Release, day: date) -> bool:
    end = notes.releases.support_end(release.version.series)
    return end is not None and end < day


def by_way_of(hops: Sequence[Release]) -> str:
    """Nothing for an update of one step."""
    if len(hops) <= 1:
        return ""
    return f", in {len(hops)} hops by way of {listed(stop.version for stop in hops[:-1])}"


def drawback(risks: Risks | None) -> str:
    """The gravest reason not to stop at a release, as the end of a sentence about it."""
    if not risks:
        return ""
    if risks.warned_off:
        return ", but upstream says not to install it"
    if risks.security:
        return ", but lacks later security fixes"
    if risks.regressions:
        return f", but has {count(len(risks.regressions), 'known regression')}"
    if risks.lost:
        return ", but lacks fixes that you have now"
    if risks.mandatory:
        return ", but a later update is mandatory"
    return ", but some later notes are not loaded"
