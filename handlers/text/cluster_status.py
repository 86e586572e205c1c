"""How an installation is doing: how far behind, what is open, and what to update to."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass

from handlers.text.remedies import remedy_sentences
from handlers.text.updates import is_out_of_support
from handlers.text.wording import behind_phrase, security_fixes, support_phrase
from store.library import Library
from store.model.advisories import Severity
from store.model.clusters import Installation
from store.model.releases import Release
from store.model.text import count
from store.rules.notes import ProductNotes
from store.rules.security.assessment import Assessment
from store.rules.security.remedies import Remedy, remedy_for_all
from store.rules.security.status import SecurityStatus, security_status
from store.rules.upgrade_paths import smallest_safe_update


@dataclass(frozen=True, slots=True)
class InstallationStatus:
    installation: Installation
    notes: ProductNotes
    security: SecurityStatus
    remedy: Remedy | None = None  # None if no hole is open
    release: Release | None = None  # None if the notes lack its version
    behind: tuple[Release, ...] = ()  # newer releases of its series
    support_end: datetime.date | None = None
    update: Release | None = None  # the smallest safe one of those, if no hole decides
    incomplete: bool = False  # newer releases exist whose notes are not loaded

    @property
    def title(self) -> str:
        """ "Slurm 23.02.5"."""
        return f"{self.notes.product.title} {self.installation.label}"

    def move_to_plan(self, today: datetime.date) -> Release | None:
        """The newest release, if it would be out of support even after its update."""
        destination = self.update or self.release
        if self.remedy and self.remedy.recommended and not self.remedy.build:
            destination = self.remedy.recommended
        if destination is None or not is_out_of_support(self.notes, destination, today):
            return None
        newest = self.notes.releases.latest(None, self.installation.platform)
        if newest == destination:
            return None
        return newest


def installation_status(library: Library, installation: Installation) -> InstallationStatus:
    notes = library.notes_for(installation.product)
    platform = installation.platform
    version = notes.product.version(installation.version)
    if version is None:
        return InstallationStatus(installation, notes, SecurityStatus(()))
    security = security_status(notes, version, platform, installation.build)
    remedy = remedy_for_all(notes, version, platform, installation.build)
    release = notes.releases.find(version, platform)
    if release is None:
        return InstallationStatus(installation, notes, security, remedy)

    update = None
    if remedy is None or not remedy.closes:
        update = smallest_safe_update(notes, release, platform)
    if update in notes.notices.warned_off:
        update = None
    return InstallationStatus(
        installation,
        notes,
        security,
        remedy,
        release,
        behind=tuple(notes.releases.newer_than(release.version, platform)),
        support_end=notes.releases.support_end(release.version.series),
        update=update,
        incomplete=bool(notes.releases.unloaded(after=release.version)),
    )


def installation_statuses(
    library: Library, installations: Iterable[Installation]
) -> list[InstallationStatus]:
    return [installation_status(library, installation) for installation in installations]


def status_paragraphs(status: InstallationStatus, today: datetime.date) -> list[str]:
    """A paragraph on how an installation is doing and, if there is anything to do, one on that."""
    lacks = ""
    if status.security.open:
        lacks = f"lacks {security_fixes_phrase(status.security.open)}"
    if status.release is None and not lacks:
        return ["The loaded notes lack this version, so I cannot vouch for it."]
    if status.release is None:
        facts = f"It {lacks}. The loaded notes lack this version, so there may be more."
        return [facts, *_advice(status, today)]
    facts = ", and ".join(filter(None, [lacks, f"is {behind_phrase(status.behind)}"]))
    paragraphs = [[f"It {facts}.", *_doubts(status)], _advice(status, today)]
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def security_fixes_phrase(lacked: list[Assessment]) -> str:
    """ "6 security fixes (2 critical)", or "25 security fixes (23 in bundled libraries)"."""
    remarks: list[str] = []
    for severity in (Severity.CRITICAL, Severity.HIGH):
        rated = sum(assessment.vulnerability.severity is severity for assessment in lacked)
        if not rated:
            continue
        if len(lacked) == 1:
            remarks.append(severity.value)
        else:
            remarks.append(f"{rated} {severity}")
        break
    bundled = sum(assessment.vulnerability.bundled for assessment in lacked)
    if bundled and len(lacked) == 1:
        remarks.append("in a bundled library")
    elif bundled:
        remarks.append(f"{bundled} in bundled libraries")
    phrase = security_fixes(len(lacked))
    if remarks:
        return f"{phrase} ({', '.join(remarks)})"
    return phrase


def support_sentence(status: InstallationStatus, today: datetime.date) -> str:
    if not (status.support_end and status.release):
        return ""
    series = status.release.version.series_label
    return f"Support for {series} {support_phrase(status.support_end, today)}."


def _advice(status: InstallationStatus, today: datetime.date) -> list[str]:
    sentences = []
    if status.remedy:
        sentences.append(remedy_sentences(status.notes, status.remedy, today))
    if status.update and status.remedy:
        sentences.append(f"For its other faults, update to {status.update.version}.")
    elif status.update:
        sentences.append(f"Smallest safe update: {status.update.version}.")
    if support := support_sentence(status, today):
        sentences.append(support)
    if move := status.move_to_plan(today):
        sentences.append(f"Plan the move to {move.version}.")
    return sentences


def _doubts(status: InstallationStatus) -> list[str]:
    security = status.security
    sentences = []
    if any(assessment.may_be_patched for assessment in security.open):
        sentences.append("That is upstream's version; this build may be patched.")
    if status.incomplete:
        sentences.append("Newer notes are not loaded, so there may be CVEs that I do not know.")
    elif security.unsure:
        noun = "hole"
        if security.open:
            noun = "further hole"
        sentences.append(f"I cannot rule out {count(len(security.unsure), noun)}.")
    return sentences
