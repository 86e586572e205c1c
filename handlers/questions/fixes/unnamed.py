"""A question that says only where a fix came from: "do we have the fix from 24.05.7?"."""

from handlers.model.answer import Answer, note
from handlers.model.finding import State
from handlers.model.query import FindChange
from handlers.model.question import Context
from handlers.model.target import Target
from handlers.questions.fixes.matches import match_list
from handlers.questions.fixes.statements import state_of
from store.model.changes import Change, Kind
from store.model.text import count
from store.rules.faults import may_fix
from store.search.words import topic

_SHOWN = 5


def fixes_of_source(query: FindChange, context: Context) -> Answer | None:
    """Every fix of that release, if the question describes none."""
    if len(query.sources) != 1 or query.change or topic(query.topic):
        return None
    notes, sources = context.notes(query), context.targets(query, query.sources)
    release = next((source.release for source in sources if not source.is_series), None)
    if release is None:
        return None
    fixes = list(filter(may_fix, notes.changes_in(release)))
    if not fixes:
        return None
    targets = context.asked(query)

    def urgency(fix: Change) -> tuple[bool, bool]:
        is_lacked = any(state_of(notes, fix, target) is State.LACKS for target in targets)
        return not is_lacked, fix.kind is not Kind.SECURITY

    fixes.sort(key=urgency)
    headline = f"{sources[0].name} lists {count(len(fixes), 'fix', 'fixes')}"
    findings = []
    for target in targets:
        states = [state_of(notes, fix, target) for fix in fixes]
        headline += f"; {_tally(target, states)}"
        findings.append(target.finding(_common_state(states)))
    blocks = (
        match_list("", fixes, query, context, _SHOWN),
        note("Say what the fix was about, or give its number here, for its evidence."),
    )
    return Answer(
        "contains", headline, blocks, "possible", matches=tuple(fixes), findings=tuple(findings)
    )


def _tally(target: Target, states: list[State]) -> str:
    tally = f"{target.name} has {states.count(State.HAS)} and lacks {states.count(State.LACKS)}"
    if unknown := states.count(State.UNKNOWN):
        tally += f", with {unknown} in doubt"
    return tally


def _common_state(states: list[State]) -> State:
    """Known only if it is the same whichever fix is meant."""
    state, *others = set(states)
    if others:
        return State.UNKNOWN
    return state
