"""Does this version have it: yes, no or unknown, the evidence, and the smallest update."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from handlers.answer import Answer, Block, Listing, Subject, note, say
from handlers.caveats import missing_version, staleness
from handlers.question import Context
from handlers.questions.evidence import REMEDIES, noun_for, proof, reason, smallest_update, target_lines, verdict_of
from handlers.questions.finding import equals, find, found, other_matches, repairs, unsure
from handlers.questions.options import decides_presence
from handlers.routing.cues import Cue
from handlers.routing.request import Request, Target
from handlers.wording import change_lines, listed, sentences
from store.model import Change, Kind, Release
from store.notes import ProductNotes
from store.search.query import Hit, Results


@dataclass(frozen=True, slots=True)
class _Ruling:
    fact: bool | None  # the answer to the question as it was worded
    headline: str


def does_it_have(request: Request, context: Context) -> Answer:
    if option := decides_presence(request):
        return judge(request, context, [option])
    # The version is no hint to the search, but it does say whose notes to search.
    name = request.notes.product.name
    results = _from_source(request, find(replace(request, products=frozenset([name])), context, request.asked))
    if results.confidence == "sure" and results.hits[0].change.product != name:
        results = replace(results, confidence="possible")
    if results.confidence != "sure":
        return unsure("contains", request, context, results)
    answer = judge(request, context, equals(results))
    others = other_matches(found(results)[len(equals(results)) :], context)
    return replace(answer, blocks=(*answer.blocks, *repairs(results)), matches=found(results), others=others)


def _from_source(request: Request, results: Results) -> Results:
    """ "The fix from 24.05.7" can only be a change that 24.05.7 brought, or one that blames it."""
    sources = {t.version.key[0] for t in request.targets if t not in request.asked and not (t.is_series or t.is_latest)}
    if not sources or results.confidence == "none":
        return results

    def is_from_source(hit: Hit) -> bool:
        change = hit.change
        versions = (*(entry.release.version for entry in change.entries), *change.introduced)
        return any(each.key[0] in sources for each in (*versions, *(change.shipped.firsts if change.shipped else ())))

    fitting = list(filter(is_from_source, results.hits))
    if not fitting or fitting[0] not in results.hits[: max(results.equals, 3)]:
        return replace(results, confidence="possible")
    hits = (*fitting, *(hit for hit in results.hits if hit not in fitting))
    tied = sum(hit in results.hits[: results.equals] for hit in fitting)
    return replace(results, hits=hits, equals=tied or 1, confidence="sure" if tied or len(fitting) == 1 else "possible")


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
        headline = sentences([ruling.headline for ruling in rulings])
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
        # Before its removal, only "still" says that it was there at all.
        there = False if has else True if "still" in request.text.lower() else None
        said = f"This was {change.kind} {'by' if has else 'only after'} {name}"
        return _Ruling(there if change.kind is Kind.REMOVED else None, said)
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
