"""What to say when no one change is known to be meant. It never reassures."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from handlers.model.answer import Answer, Block, Confidence, Suggestion, note, say
from handlers.model.finding import State
from handlers.model.query import FindChange
from handlers.model.question import Context
from handlers.model.target import Target, unknown_findings
from handlers.questions.fixes.matches import match_list
from handlers.questions.fixes.searching import oldest_meant
from handlers.questions.fixes.statements import REASSURING, first_releases, state_of, where_to_get
from handlers.text.caveats import gaps, staleness
from handlers.text.comparison import Claim, joint_headline, target_table
from handlers.text.updates import update_advice
from handlers.text.wording import listed
from store.model.changes import Change
from store.model.text import count
from store.rules.faults import may_fix, may_have_fault
from store.rules.notes import ProductNotes
from store.search.query import Results
from store.search.words import topic

_LACKS_FROM = 0.9  # of the odds of the hits
_LACKS_NEEDS = 0.4  # of the words of the question
_CLOSEST = 3
_LACKED_SHOWN = 5
_MOST_RELEASES_NAMED = 3
_MOST_WATCHED_WORDS = 6

_ABSENCE_PROVES_NOTHING = note(
    "That does not mean that the problem is absent, or fixed. "
    "Try a command's name or the error's words."
)
_NONE_IS_CERTAIN = note(
    "None of these is certainly yours. The error's words or its trigger would narrow it down."
)


def nothing_found(query: FindChange, context: Context, results: Results) -> Answer:
    headline = "I found nothing about that in the notes"
    return _answer(query, context, results, headline, [_ABSENCE_PROVES_NOTHING], [], "none")


def closest_entries(
    query: FindChange, context: Context, results: Results, entries: Sequence[Change]
) -> Answer:
    shown = entries[:_CLOSEST]
    notes = context.library.products[shown[0].product]
    headline = "Nothing matches exactly"
    if releases := first_releases(notes, shown[0]):
        headline += f". The closest entry is from {notes.product.title} {releases}"
    blocks: list[Block] = [match_list("", shown, query, context, _CLOSEST)]
    return _answer(query, context, results, headline, blocks, shown, "possible")


def fixes_like_this(query: FindChange, context: Context, results: Results) -> Answer | None:
    """For a symptom on some versions: the fixes that may be meant, those that are lacked first."""
    notes = context.notes(query)
    from_start = _from_start_of_series(query, context)
    targets = [target for target in context.asked(from_start) if target.release]
    fixes = list(filter(may_fix, results.similar))
    if not (fixes and targets):
        return None
    targets.sort(key=lambda target: -len(_lacked(notes, fixes, [target])))
    blocks: list[Block] = []
    if len(targets) == 1:
        headline = _tally(notes, targets[0], fixes)
    else:
        headline = joint_headline([_claim(notes, target, fixes) for target in targets])
        blocks.append(_tally_table(notes, targets, fixes))

    lacked = _lacked(notes, fixes, targets)
    had = [fix for fix in fixes if _none_needs(notes, fix, targets)]
    if lacked:
        blocks.append(match_list("", lacked, from_start, context, _LACKED_SHOWN))
    if had:
        blocks.append(match_list("", had, from_start, context, _CLOSEST))
    if len(lacked) == 1 and len(targets) == 1 and targets[0].release:
        running, platform = targets[0].release, targets[0].platform
        blocks.append(say(update_advice(notes, lacked, running, platform, context.now.date())))
    blocks.append(_NONE_IS_CERTAIN)
    answer = _answer(query, context, results, headline, blocks, fixes, "possible")
    findings = [target.finding(_state(notes, results, target)) for target in context.asked(query)]
    return replace(answer, findings=tuple(findings))


def _from_start_of_series(query: FindChange, context: Context) -> FindChange:
    """The same question, with each series replaced by its first release, which lacks the most."""
    asked = []
    for version in query.asked:
        target = context.target(query, version)
        if target and target.is_series:
            version = replace(version, label=oldest_meant(context.notes(query), target).label)
        asked.append(version)
    return replace(query, asked=tuple(asked))


def _lacked(
    notes: ProductNotes, fixes: Sequence[Change], targets: Sequence[Target]
) -> list[Change]:
    """Those that one of the versions may need."""
    return [fix for fix in fixes if any(may_need(notes, fix, target) for target in targets)]


def _none_needs(notes: ProductNotes, fix: Change, targets: Sequence[Target]) -> bool:
    return all(state_of(notes, fix, target) in REASSURING for target in targets)


def may_need(notes: ProductNotes, change: Change, target: Target) -> bool:
    """Whether a version lacks a change, or may have the fault that it fixes."""
    if state_of(notes, change, target) in REASSURING:
        return False
    if target.release and may_fix(change):
        return may_have_fault(notes, change, target.release)
    return True


def _state(notes: ProductNotes, results: Results, target: Target) -> State:
    """Whichever change is meant, a version lacks it if it lacks all that are at all likely."""
    odds = [math.exp(hit.score - results.hits[0].score) for hit in results.hits]
    is_lacked = [state_of(notes, hit.change, target) is State.LACKS for hit in results.hits]
    if not is_lacked[0] or results.words_found < _LACKS_NEEDS:
        return State.UNKNOWN
    if sum(compress(odds, is_lacked)) >= _LACKS_FROM * sum(odds):
        return State.LACKS
    return State.UNKNOWN


def _claim(notes: ProductNotes, target: Target, fixes: Sequence[Change]) -> Claim:
    """For one of several versions. The list says which fixes each has."""
    states = {state_of(notes, fix, target) for fix in fixes}
    if State.LACKS in states:
        return Claim(target, "{who} lack{s} fixes like this")
    if State.UNKNOWN in states:
        return Claim(target, "{who} may lack fixes like this")
    return Claim(target, "{who} need{s} none of those that I found, but your fault may be another")


def _tally_table(notes: ProductNotes, targets: Sequence[Target], fixes: Sequence[Change]) -> Block:
    rows = []
    for target in targets:
        lacked = _lacked(notes, fixes, [target])
        rows.append((target, [f"{len(lacked)} of {len(fixes)}"]))
    return target_table(["Fixes like this that it may need"], rows)


def _tally(notes: ProductNotes, target: Target, fixes: Sequence[Change]) -> str:
    lacked = _lacked(notes, fixes, [target])
    had = [state_of(notes, fix, target) for fix in fixes].count(State.HAS)
    if not lacked:
        if not had:
            return f"{target.name} predates the faults like this, but yours may be another"
        fixes_had = count(had, "fix", "fixes")
        return f"{target.name} has {fixes_had} like this, but your fault may be another"
    verb = "lacks"
    if any(state_of(notes, fix, target) is State.UNKNOWN for fix in lacked):
        verb = "may lack"
    tally = f"{target.name} {verb} {count(len(lacked), 'fix', 'fixes')} like this"
    firsts = [where_to_get(notes, fix, target) for fix in lacked]
    releases = [first for first in dict.fromkeys(firsts) if first]
    if len(releases) > _MOST_RELEASES_NAMED:
        tally += f" (the likeliest are in {listed(releases[:_MOST_RELEASES_NAMED])})"
    elif releases:
        tally += f" (in {listed(releases)})"
    if had:
        tally += f" and has {had}"
    return tally


def _answer(
    query: FindChange,
    context: Context,
    results: Results,
    headline: str,
    blocks: Sequence[Block],
    already_listed: Sequence[Change],
    confidence: Confidence,
) -> Answer:
    notes = context.notes(query)
    rest = [change for change in results.near if change not in already_listed]
    others = None
    if rest:
        others = match_list("Other matches", rest, query, context, len(rest))
    intent = "when"
    if query.asked:
        intent = "contains"
    return Answer(
        intent,
        headline,
        (*blocks, *gaps(notes), *staleness(context, notes)),
        confidence,
        matches=tuple(results.changes),
        others=others,
        suggestions=_offer_to_watch(query, context),
        findings=unknown_findings(context.asked(query)),
    )


def _offer_to_watch(query: FindChange, context: Context) -> tuple[Suggestion, ...]:
    """A button outlives the question, so it holds no word that the notes do not know."""
    words = topic(context.library.searcher.recognised(query.topic))[:_MOST_WATCHED_WORDS]
    if not words:
        return ()
    return (Suggestion("Tell me if it turns up", f"watch {' '.join(words)}"),)
