"""How several installations are doing, as one table."""

import datetime
from collections import defaultdict
from collections.abc import Sequence

from handlers.model.answer import Block, Line, Listing, Span, Strong, Table, say
from handlers.text.cluster_status import (
    InstallationStatus,
    security_fixes_phrase,
    status_paragraphs,
    support_sentence,
)
from handlers.text.remedies import remedy_cell
from handlers.text.updates import update_label
from handlers.text.wording import release_name, short_list, support_phrase
from store.model.advisories import Severity
from store.model.text import count

_COLUMNS = ("Cluster", "Runs", "Security", "Behind", "Update to", "Support")


def status_blocks(
    statuses: Sequence[InstallationStatus], today: datetime.date, title: str = "Your clusters"
) -> list[Block]:
    """Sentences for one installation, and for several a table with the gravest first."""
    if len(statuses) == 1:
        (status,) = statuses
        facts, *advice = status_paragraphs(status, today)
        return [
            say(Strong(status.installation.cluster), f" runs {status.title}. {facts}"),
            *map(say, advice),
        ]
    if not statuses:
        return []
    statuses = sorted(statuses, key=worst_first)
    table = Table(title, _COLUMNS, [_row(status, today) for status in statuses])
    return [table.without_empty_columns(), *_moves_to_plan(statuses, today)]


def one_cluster_blocks(
    statuses: Sequence[InstallationStatus], today: datetime.date, title: str = ""
) -> list[Block]:
    """The same below a headline that has named the cluster."""
    if len(statuses) == 1 and not title:
        return [say(paragraph) for paragraph in status_paragraphs(statuses[0], today)]
    if len(statuses) <= 1:
        return status_blocks(statuses, today)
    rows = [_row(status, today)[1:] for status in sorted(statuses, key=worst_first)]
    table = Table(title, _COLUMNS[1:], rows)
    return [table.without_empty_columns(), *_moves_to_plan(statuses, today)]


def status_listing(statuses: Sequence[InstallationStatus], today: datetime.date) -> list[Block]:
    """For App Home, which cannot draw a table."""
    lines: list[Line] = []
    statuses = sorted(statuses, key=worst_first)
    for status in statuses:
        steps = []
        if update := _update(status, today):
            steps.append(f"Update to {update}.")
        if support := support_sentence(status, today):
            steps.append(support)
        facts = f": {status.title} · {_security(status)}"
        lines.append((Strong(status.installation.cluster), f"{facts}\n{' '.join(steps)}".rstrip()))
    return [Listing("Your clusters", lines, len(lines)), *_moves_to_plan(statuses, today)]


def exposure_clause(statuses: Sequence[InstallationStatus]) -> str:
    """For a headline: "prod and old lack security fixes". Empty if none is known to."""
    exposed = [status for status in sorted(statuses, key=worst_first) if status.security.open]
    names = list(dict.fromkeys(status.installation.cluster for status in exposed))
    if len(names) > 1:
        return f"{short_list(names)} lack security fixes"
    if names:
        lacked = [assessment for status in exposed for assessment in status.security.open]
        return f"{names[0]} lacks {security_fixes_phrase(lacked)}"
    return ""


def worst_first(status: InstallationStatus) -> tuple[int, bool]:
    """Sorts by the worst open hole, and then puts what cannot be judged before what is fine."""
    ranks = [assessment.vulnerability.severity.rank for assessment in status.security.open]
    return min(ranks, default=len(Severity)), not _doubt(status)


def _row(status: InstallationStatus, today: datetime.date) -> tuple[Span, ...]:
    support = ""
    if status.support_end:
        support = support_phrase(status.support_end, today)
    behind = ""
    if status.behind:
        behind = count(len(status.behind), "release")
    return (
        Strong(status.installation.cluster),
        status.title,
        _security(status),
        behind,
        _update(status, today),
        support,
    )


def _security(status: InstallationStatus) -> str:
    security = status.security
    findings = []
    if security.open:
        findings.append(f"lacks {security_fixes_phrase(security.open)}")
    if doubt := _doubt(status):
        findings.append(doubt)
    if findings:
        return "; ".join(findings)
    if security.nothing_known:
        return "no advisory is known"
    return "lacks no known fix"


def _doubt(status: InstallationStatus) -> str:
    security = status.security
    if any(assessment.may_be_patched for assessment in security.open):
        return "this build may be patched"
    if status.release is None:
        return "the notes lack this version"
    if status.incomplete:
        return "newer notes are not loaded"
    if security.unsure and security.open:
        return "may have other holes"
    if security.unsure:
        return f"cannot rule out {count(len(security.unsure), 'hole')}"
    return ""


def _update(status: InstallationStatus, today: datetime.date) -> str:
    """Empty if there is nothing to install."""
    if status.remedy and status.remedy.closes:
        return remedy_cell(status.notes, status.remedy, today)
    if status.update:
        return update_label(status.notes, status.update, today, len(status.security.open))
    return ""


def _moves_to_plan(statuses: Sequence[InstallationStatus], today: datetime.date) -> list[Block]:
    """A sentence for each product, since its clusters all have the same newest release."""
    clusters_by_move = defaultdict(list)
    for status in statuses:
        if move := status.move_to_plan(today):
            clusters_by_move[release_name(status.notes, move)].append(status.installation.cluster)
    # It may take several hops, so this promises none.
    return [
        say(f"To be in support, plan the move of {short_list(clusters)} to {move}.")
        for move, clusters in clusters_by_move.items()
    ]
