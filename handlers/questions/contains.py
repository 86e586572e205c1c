"""Does this version have it: yes, no or unknown, the evidence, and the smallest update."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from handlers.answer import Answer, Block, Listing, Subject, note, say
from handlers.caveats import missing_version, staleness
from handlers.question import Context
from handlers.questions.evidence import REMEDIES, noun_for, proof, reason, smallest_update, target_lines, verdict_of
from handlers.questions.finding import equals, find, found, other_matches, repairs, unsure
from handlers.routing.cues import Cue
from handlers.routing.request import Request, Target
from handlers.wording import change_lines, listed
from store.model import Change, Kind, Release
from store.notes import ProductNotes


@dataclass(frozen=True, slots=True)
class _Ruling:
    fact: bool | None  # the answer to the question as it was worded
    headline: str


def does_it_have(request: Request, context: Context) -> Answer:
    # The version is no hint to the search, but it does say whose notes to search.
    results = find(replace(request, products=frozenset([request.notes.product.name])), context, request.asked)
    if results.confidence != "sure" or results.hits[0].change.product != request.notes.product.name:
        weak = replace(results, confidence="possible") if results.confidence == "sure" else results
        return unsure("contains", request, context, weak)
    answer = judge(request, context, equals(results))
    others = other_matches(found(results)[len(equals(results)) :], context)
    return replace(answer, blocks=(*answer.blocks, *repairs(results)), matches=found(results), others=others)


def judge(request: Request, context: Context, changes: Sequence[Change]) -> Answer:
    """The verdict on the asked versions. With several changes or versions there is one only if they all agree."""
    notes, targets = request.notes, request.asked
    first, target = changes[0], targets[0]
    subject = Subject(notes.product.name, first.key if len(changes) == 1 else "")
    if len(targets) == 1 and target.release is None:
        return replace(missing_version(context, notes, target, "contains", *proof(notes, first)), subject=subject)
    rulings = [_rule(request, change, each) for change in changes for each in targets]
    facts = {ruling.fact for ruling in rulings}
    blocks: list[Block] = []
    for change in changes[:3]:
        blocks += proof(notes, change)
        if len(rulings) > 1:
            blocks.append(Listing("", target_lines(notes, change, targets), shown=10))
        elif target.release and not target.is_series:
            blocks += _evidence(notes, change, target, target.release)
    if changes[3:]:
        blocks.append(Listing("Also", change_lines(changes[3:]), shown=0))
    if len(changes) > 1:
        same = len({ruling.headline for ruling in rulings}) == 1
        headline = rulings[0].headline if same else f"It depends on which of {len(changes)} matching entries you mean"
    else:
        headline = "; ".join(ruling.headline for ruling in rulings[:4]) + ("; and more below" if rulings[4:] else "")
    # One exposed cluster is enough for "are we affected?", and one without the fix for "do we have it?".
    alarm = _asks_for_trouble(request, first)
    fact = alarm if len(changes) == 1 and alarm in facts else facts.pop() if len(facts) == 1 else None
    blocks += staleness(context, notes)
    return Answer("contains", headline, tuple(blocks), verdict_of(fact), matches=tuple(changes), subject=subject)


def _asks_about_fault(request: Request, change: Change) -> bool:
    """ "Does it have the crash?" and "is it affected?" want the opposite of "does it have the fix?"."""
    is_remedy = change.kind in (*REMEDIES, Kind.REVERT) or request.has(Cue.FAULT)
    return is_remedy and (
        request.has(Cue.EXPOSED) or (request.has(Cue.FAULT) and not request.has(Cue.FIX, Cue.SAFE, Cue.REVERTED))
    )


def _asks_for_trouble(request: Request, change: Change) -> bool:
    return _asks_about_fault(request, change) or request.has(Cue.LACKS)


def _rule(request: Request, change: Change, target: Target) -> _Ruling:
    notes, name, noun = request.notes, target.name(request.notes.product), noun_for(change)
    if target.release is None:
        return _Ruling(None, f"the notes lack the version of {name}")
    has = notes.judge.presence(change, target.release, target.platform).has
    if target.is_series:
        members = notes.releases.finals(target.version.series, target.platform)
        having = [each for each in members if notes.judge.presence(change, each, target.platform).has]
        if having and len(having) < len(members):
            until = "on" if has else f"to {having[-1].version}"
            return _Ruling(None, f"{name} has this {noun} only from {having[0].version} {until}")
        name = f"the {name} series"
    if _asks_about_fault(request, change) or (request.has(Cue.SAFE) and change.kind in REMEDIES):
        ruling = _rule_on_fault(notes, change, target, target.release, has)
        return (
            ruling
            if _asks_about_fault(request, change) or ruling.fact is None
            else replace(ruling, fact=not ruling.fact)
        )
    if has is None:
        return _Ruling(None, f"I cannot tell whether {name} has this {noun}")
    name = name[0].upper() + name[1:] if target.is_series else name
    # Asked whether a thing is there, a match that takes it away answers the other way round.
    if (
        change.kind in (Kind.REMOVED, Kind.RENAMED)
        and not request.has(Cue.REMOVAL, Cue.FIX, Cue.FAULT)
        and not request.change
    ):
        gone = has and change.kind is Kind.REMOVED
        return _Ruling(False if gone else None, f"{name} comes {'after' if has else 'before'} this was {change.kind}")
    return _Ruling(has != request.has(Cue.LACKS), f"{name} {'has' if has else 'does not have'} this {noun}")


def _rule_on_fault(notes: ProductNotes, change: Change, target: Target, release: Release, has: bool | None) -> _Ruling:
    name = target.name(notes.product)
    fault = notes.judge.has_fault(change, release, target.platform)
    if has:
        return _Ruling(False, f"{name} is not affected: it has the fix")
    if fault is False:
        return _Ruling(False, f"{name} is not affected: the fault came in later, with {listed(change.introduced)}")
    if fault:
        return _Ruling(True, f"{name} is affected")
    if has is None:
        return _Ruling(None, f"I cannot tell whether {name} is affected")
    return _Ruling(None, f"{name} lacks the fix and may be affected: the notes do not say that the fault is newer")


def _evidence(notes: ProductNotes, change: Change, target: Target, release: Release) -> list[Block]:
    presence = notes.judge.presence(change, release, target.platform)
    blocks: list[Block] = [note(*reason(notes, change, release, presence))]
    if notes.judge.has_fault(change, release, target.platform) is not False:
        blocks.append(say(smallest_update(notes, release, notes.judge.first_with(change, release, target.platform))))
    if not release.released:
        blocks.append(say(f"{release.version} has not been released."))
    return blocks
