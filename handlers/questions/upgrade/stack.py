"""All that a cluster runs, and the smallest set of updates that closes what is open."""

from collections.abc import Sequence
from dataclasses import dataclass

from handlers.model.answer import Block, Line, Listing, Strong, Table, note
from handlers.model.question import Context
from handlers.model.target import Target, cluster_targets
from handlers.questions.security.targets import version_label
from handlers.text.advisories import freshness
from handlers.text.remedies import remedy_sentences
from handlers.text.wording import listed, release_label, security_fixes
from store.model.clusters import Cluster
from store.model.text import count
from store.rules.notes import ProductNotes
from store.rules.security.remedies import Remedy, remedy_for_all
from store.rules.security.status import SecurityStatus, security_status

_COLUMNS = ("Product", "Runs", "Security", "Update to", "Newest")
_MOST_ROWS = 20


@dataclass(frozen=True, slots=True)
class Installed:
    target: Target
    notes: ProductNotes
    status: SecurityStatus
    remedy: Remedy | None

    @property
    def update(self) -> str:
        """The build or release that closes what can be closed, if anything."""
        if self.remedy and self.remedy.build:
            return self.remedy.build
        if self.remedy and self.remedy.recommended:
            return release_label(self.notes, self.remedy.recommended)
        return ""

    @property
    def is_unjudged(self) -> bool:
        """Whether the lack of an update says nothing of its safety."""
        return not self.update and (self.status.nothing_known or bool(self.status.unsure))

    @property
    def title(self) -> str:
        return self.target.part or self.notes.product.title


def installed_on(cluster: Cluster, context: Context) -> list[Installed]:
    """The gravest first."""
    found = []
    for product in cluster.products:
        notes = context.library.notes_for(product)
        for target in cluster_targets(notes, [cluster]):
            running = (notes, target.version, target.platform, target.build)
            status = security_status(*running)
            found.append(Installed(target, notes, status, remedy_for_all(*running)))
    return sorted(found, key=_gravity, reverse=True)


def stack_headline(name: str, stack: Sequence[Installed]) -> str:
    moves = [f"{item.notes.product.title} to {item.update}" for item in stack if item.update]
    updates = list(dict.fromkeys(moves))
    left_open = any(item.remedy and _leaves_open(item.remedy) for item in stack)
    if not updates and left_open:
        return f"{name} lacks security fixes that no release I know of has"
    if not updates:
        headline = f"{name}: I know of no security update that it needs"
    elif left_open:
        headline = f"{name}: to close what can be closed, update {_shortly(updates)}"
    else:
        headline = f"{name}: to close every hole that I know of, update {_shortly(updates)}"
    if unjudged := list(dict.fromkeys(item.title for item in stack if item.is_unjudged)):
        headline += f"; I cannot vouch for {_shortly(unjudged)}"
    return headline


def stack_blocks(stack: Sequence[Installed], context: Context) -> list[Block]:
    blocks: list[Block] = [Table("", _COLUMNS, [_row(item) for item in stack], _MOST_ROWS)]
    reasons: list[Line] = []
    for item in stack:
        if item.remedy:
            sentences = remedy_sentences(item.notes, item.remedy, context.now.date())
            reasons.append((Strong(f"{item.title} {version_label(item.target)}."), " ", sentences))
    if reasons:
        blocks.append(Listing("The smallest set of updates", reasons, 6))
    products = list(dict.fromkeys(item.notes for item in stack))
    if how_fresh := freshness(context.store, products, context.now):
        blocks.append(note(how_fresh))
    return blocks


def _leaves_open(remedy: Remedy) -> bool:
    if remedy.build:
        return bool(remedy.unfixed)
    return bool(remedy.unfixed or remedy.still_open or remedy.recommended is None)


def _gravity(item: Installed) -> tuple[float, int]:
    scores = [assessment.vulnerability.score or 0 for assessment in item.status.open]
    return max(scores, default=-1), len(scores)


def _shortly(things: Sequence[str]) -> str:
    if len(things) <= 3:
        return listed(things)
    return count(len(things), "product")


def _row(item: Installed) -> tuple[str, ...]:
    newest = item.notes.releases.latest(None, item.target.platform)
    newest_label = "no notes loaded"
    if newest:
        newest_label = newest.version.label
    return (
        item.title,
        version_label(item.target),
        _security(item.status),
        item.update,
        newest_label,
    )


def _security(status: SecurityStatus) -> str:
    if status.open:
        return f"lacks {security_fixes(len(status.open))}"
    if status.unsure:
        return f"{len(status.unsure)} not ruled out"
    if status.nothing_known:
        return "nothing is known"
    return "no known hole"
