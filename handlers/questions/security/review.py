"""All that is open on one version, and all that keeps it from being called safe."""

from dataclasses import dataclass

from handlers.model.finding import Finding, State
from handlers.model.question import Context
from handlers.model.target import Target
from store.model.text import count
from store.rules.notes import ProductNotes
from store.rules.security.remedies import Remedy, remedy_for_all
from store.rules.security.status import SecurityStatus, security_status


@dataclass(frozen=True, slots=True)
class Review:
    target: Target
    notes: ProductNotes
    status: SecurityStatus
    doubts: tuple[str, ...]  # clauses: "its support has ended"

    @property
    def finding(self) -> Finding:
        if self.status.open:
            return self.target.finding(State.LACKS)
        if self.doubts or self.status.unsure:
            return self.target.finding(State.UNKNOWN)
        return self.target.finding(State.HAS)

    @property
    def remedy(self) -> Remedy | None:
        target = self.target
        return remedy_for_all(self.notes, target.version, target.platform, target.build)


def review(target: Target, context: Context) -> Review:
    notes = context.library.notes_for(target.product.name)
    status = security_status(notes, target.release or target.version, target.platform, target.build)
    doubts = tuple(_doubts(target, notes, status, context))
    return Review(target, notes, status, doubts)


def _doubts(
    target: Target, notes: ProductNotes, status: SecurityStatus, context: Context
) -> list[str]:
    doubts = []
    if target.product.name not in context.library.products:
        doubts.append("its notes are not loaded")
    elif target.release is None:
        doubts.append("the notes lack this version")
    elif missing := notes.releases.unloaded(after=target.version):
        doubts.append(f"the notes of {count(len(missing), 'later release')} are not loaded")
    if status.nothing_known:
        doubts.append(f"no source that I have names a CVE in {target.product.title} itself")
    support_end = notes.releases.support_end(target.version.series)
    if support_end and support_end < context.now.date():
        doubts.append("its support has ended")
    return doubts
