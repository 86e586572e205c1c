"""Which of several versions or clusters have a change."""

from collections.abc import Sequence
from datetime import date

from handlers.model.answer import Block, Table, say
from handlers.model.finding import State
from handlers.model.target import Target
from handlers.questions.fixes.evidence import noun_of
from handlers.questions.fixes.statements import Statement, state_of, where_to_get
from handlers.text.comparison import Claim, joint_headline, target_table
from handlers.text.updates import update_advice, update_cell
from store.model.changes import Change
from store.rules.notes import ProductNotes

Judged = Sequence[tuple[Target, Statement]]


def who_has_it(change: Change, judged: Judged) -> str:
    thing = f"this {noun_of(change)}"
    claims = [
        Claim(target, statement.brief.claim, thing) for target, statement in _worst_first(judged)
    ]
    return joint_headline(claims)


def change_table(
    notes: ProductNotes, change: Change, judged: Judged, today: date, title: str = ""
) -> Table:
    rows = []
    for target, statement in _worst_first(judged):
        first = update = ""
        if target.release and needs_update(notes, change, target, statement.state):
            first = where_to_get(notes, change, target)
            update = update_cell(notes, change, target.release, target.platform, today)
        rows.append((target, [statement.brief.cell, first, update]))
    return target_table([f"This {noun_of(change)}", "First in", "Update to"], rows, title)


def in_one_line(notes: ProductNotes, change: Change, judged: Judged, today: date) -> Block:
    """For one version, or where a table for each of several changes would be too much."""
    line = f"{who_has_it(change, judged)}."
    target, statement = judged[0]
    if len(judged) > 1 or target.release is None:
        return say(line)
    if needs_update(notes, change, target, statement.state):
        line += f" {update_advice(notes, [change], target.release, target.platform, today)}"
    return say(line)


def needs_update(notes: ProductNotes, change: Change, target: Target, stated: State) -> bool:
    """Not if the entry removes what was asked about: the stated state is then the opposite."""
    return stated in (State.LACKS, State.UNKNOWN) and stated is state_of(notes, change, target)


def _worst_first(judged: Judged) -> Judged:
    return sorted(judged, key=lambda pair: pair[1].state.rank)
