"""Whether the asked versions have a change that is known to be the one meant."""

from collections.abc import Sequence
from datetime import date

from handlers.model.answer import Answer, Block, Listing, note, say
from handlers.model.finding import State, worst
from handlers.model.question import Context
from handlers.model.target import Target
from handlers.questions.fixes.comparing import (
    Judged,
    change_table,
    in_one_line,
    needs_update,
    who_has_it,
)
from handlers.questions.fixes.evidence import proof, reason
from handlers.questions.fixes.released_in import verb_for
from handlers.questions.fixes.statements import MakeStatement, first_releases
from handlers.questions.security.evidence import grounds
from handlers.text.caveats import is_finished, missing_version, staleness
from handlers.text.updates import update_advice
from handlers.text.wording import change_lines
from store.model.changes import Change, Kind
from store.rules.notes import ProductNotes
from store.rules.security.status import patched_build
from store.rules.upgrade_paths import update_for

_IN_FULL = 3


def judge(
    notes: ProductNotes,
    targets: Sequence[Target],
    changes: Sequence[Change],
    context: Context,
    make_statement: MakeStatement,
    *,
    needs_all: bool = False,
) -> Answer:
    """Of several changes, all must agree, unless the question `needs_all` of them."""
    if len(targets) == 1 and targets[0].release is None:
        return missing_version(context, notes, targets[0], "contains", *proof(notes, changes[0]))
    judged = {
        change: [(target, make_statement(notes, change, target)) for target in targets]
        for change in changes
    }
    changes = sorted(changes, key=lambda change: _worst(judged[change]).rank)
    worst_change = changes[0]
    headline = _headline(notes, worst_change, judged[worst_change])
    states = [_worst(of_target) for of_target in zip(*judged.values(), strict=True)]
    changes_disagree = len({_worst(of_change) for of_change in judged.values()}) > 1
    if changes_disagree and needs_all:
        headline += f", of the {len(changes)} that belong to it"
    elif changes_disagree:
        headline = f"It depends on which of {len(changes)} matching entries you mean"
        states = [State.UNKNOWN] * len(targets)

    today = context.now.date()
    blocks: list[Block] = []
    for change in changes[:_IN_FULL]:
        blocks += proof(notes, change)
        if len(changes) > 1:
            blocks.append(in_one_line(notes, change, judged[change], today))
        elif len(targets) > 1:
            blocks.append(change_table(notes, change, judged[change], today))
        else:
            blocks += _evidence(notes, change, targets[0], states[0], today)
    if rest := changes[_IN_FULL:]:
        blocks.append(Listing("Other entries that fit", change_lines(rest), shown=0))
    blocks += _caveats(notes, worst_change, judged[worst_change], context)
    findings = tuple(target.finding(state) for target, state in zip(targets, states, strict=True))
    return Answer("contains", headline, tuple(blocks), matches=tuple(changes), findings=findings)


def _caveats(notes: ProductNotes, change: Change, judged: Judged, context: Context) -> list[Block]:
    caveats: list[Block] = []
    for target, _ in judged:
        if target.release and not target.release.released:
            caveats.append(say(f"{target.version} has not been released."))
    needy = [
        target
        for target, statement in judged
        if needs_update(notes, change, target, statement.state)
    ]
    if any(_update_may_be_outdated(notes, change, target, context) for target in needy):
        caveats += staleness(context, notes)
    return caveats


def _update_may_be_outdated(
    notes: ProductNotes, change: Change, target: Target, context: Context
) -> bool:
    """Newer notes cannot alter what a release has, but they can alter what to install."""
    if target.release is None or change.kind is Kind.SECURITY:
        return True
    update = update_for(notes, [change], target.release, target.platform)
    if update is None:
        return True
    return not is_finished(context, notes, update.recommended)


def _headline(notes: ProductNotes, change: Change, judged: Judged) -> str:
    if len(judged) == 1:
        _, statement = judged[0]
        return statement.sentence
    headline = who_has_it(change, judged)
    if where := first_releases(notes, change):
        headline += f". {verb_for(change)} in {where}"
    return headline


def _worst(judged: Judged) -> State:
    return worst(statement.state for _, statement in judged)


def _evidence(
    notes: ProductNotes, change: Change, target: Target, stated: State, today: date
) -> list[Block]:
    if target.release is None:
        return []
    if patched := patched_build(notes, change, target.release, target.build):
        return grounds(notes, target, patched)
    blocks: list[Block] = []
    if needs_update(notes, change, target, stated):
        blocks.append(say(update_advice(notes, [change], target.release, target.platform, today)))
    presence = notes.judge.presence(change, target.release, target.platform)
    return [*blocks, note(*reason(notes, change, target.release, presence))]
