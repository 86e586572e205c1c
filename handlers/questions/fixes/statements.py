"""What can be said of one version and one change: a state, and a sentence that stands alone."""

from collections.abc import Callable
from dataclasses import dataclass

from handlers.model.finding import State
from handlers.model.target import Target
from handlers.questions.fixes.evidence import is_workaround, noun_of, reverted_in
from handlers.text.comparison import Wording
from handlers.text.wording import listed, release_label
from store.model.changes import Change, Kind
from store.rules.notes import ProductNotes
from store.rules.presence import Basis
from store.rules.security.status import patched_build

REASSURING = (State.HAS, State.UNAFFECTED)
# The notes leave some removals out, so what was added this many series ago may be gone.
LONG_AGO = 6
_FATES = {Kind.REMOVED: "removed", Kind.RENAMED: "renamed or replaced"}


_HAS = Wording("{who} {has} {thing}", "has it")
_LACKS = Wording("{who} lack{s} {thing}", "lacks it")
_UNKNOWN = Wording("I cannot tell whether {who} {has} {thing}", "I cannot tell")
_NOT_IN_NOTES = Wording(_UNKNOWN.claim, "the notes lack this version")
_UNAFFECTED = Wording("{who} predate{s} the fault", "predates the fault")
_WORKED_AROUND = Wording("{who} {has} only a workaround", "has only a workaround")
_REVERTED = Wording(_LACKS.claim, "lacks it: reverted")
_GONE = Wording("{who} no longer {has} this", "no longer has it")
_NOT_YET_GONE = Wording("{who} had not yet lost this", "had not yet lost it")


@dataclass(frozen=True, slots=True)
class Statement:
    state: State
    sentence: str
    brief: Wording  # for where several versions are judged


MakeStatement = Callable[[ProductNotes, Change, Target], Statement]


def state_of(notes: ProductNotes, change: Change, target: Target) -> State:
    if target.release is None:
        return State.UNKNOWN
    if patched_build(notes, change, target.release, target.build):
        return State.HAS
    has = notes.judge.presence(change, target.release, target.platform).has
    if not has and notes.judge.has_fault(change, target.release, target.platform) is False:
        return State.UNAFFECTED
    return State.of_presence(has)


def about_the_change(notes: ProductNotes, change: Change, target: Target) -> Statement:
    """For a question about a fix or an entry."""
    state = state_of(notes, change, target)
    name = target.name
    noun = noun_of(change)
    if target.release is None:
        return Statement(state, f"The notes lack the version of {name}", _NOT_IN_NOTES)
    if state is State.UNAFFECTED:
        origins = listed(change.introduced)
        sentence = f"{name} is not affected: the fault came in later, with {origins}"
        return Statement(state, sentence, _UNAFFECTED)
    if patched_build(notes, change, target.release, target.build):
        sentence = f"{name} has this {noun} in its distribution's build {target.build}"
        return Statement(state, sentence, _HAS)
    if state is State.HAS:
        return _has_it(notes, change, target)
    if notes.judge.presence(change, target.release, target.platform).basis is Basis.REVERTED:
        sentence = f"{name} does not have this {noun}, which was reverted"
        if reverts := reverted_in(notes, change):
            sentence += f" in {listed(release.version for release in reverts)}"
        return Statement(state, sentence, _REVERTED)
    where = _where_it_is(notes, change, target)
    if state is State.LACKS:
        return Statement(state, f"{name} lacks this {noun}; {where}", _LACKS)
    return Statement(state, f"I cannot tell whether {name} has this {noun}; {where}", _UNKNOWN)


def _has_it(notes: ProductNotes, change: Change, target: Target) -> Statement:
    first = _first_had(notes, change, target)
    if is_workaround(change):
        sentence = f"{target.name} has only a workaround, which came in {first}"
        return Statement(State.UNKNOWN, sentence, _WORKED_AROUND)
    has_it = f"{target.name} has this {noun_of(change)}"
    if target.is_series and not _whole_series_has(notes, change, target):
        brief = Wording(f"{_HAS.claim} from {first} on", f"has it from {first} on")
        return Statement(State.HAS, f"{has_it} from {first} on", brief)
    if first == target.label:
        return Statement(State.HAS, f"{has_it}: it is the first release that does", _HAS)
    return Statement(State.HAS, f"{has_it}, which came in {first}", _HAS)


def _where_it_is(notes: ProductNotes, change: Change, target: Target) -> str:
    if where := where_to_get(notes, change, target):
        return f"it is in {where}"
    return f"it is listed under {listed(entry.release.version for entry in change.entries)}"


def about_the_fault(notes: ProductNotes, change: Change, target: Target) -> Statement:
    """For a question about a fault. A removal may be its cure, or else its cause."""
    if change.kind in _FATES and state_of(notes, change, target) is State.HAS:
        fate = f"it was {_FATES[change.kind]} in {_first_had(notes, change, target)}"
        return Statement(State.UNKNOWN, f"{target.name} no longer has this: {fate}", _GONE)
    return about_the_change(notes, change, target)


def about_the_thing(notes: ProductNotes, change: Change, target: Target) -> Statement:
    """For a question about a feature, which the entry may have brought or may have taken away."""
    state = state_of(notes, change, target)
    where = first_releases(notes, change)
    if change.kind in _FATES and where:
        fate = f"it was {_FATES[change.kind]} in {where}"
        if state is State.HAS:
            return Statement(State.LACKS, f"{target.name} no longer has this: {fate}", _GONE)
        if state is State.LACKS:
            # The entry does not say since when the thing was there.
            sentence = f"{target.name} had not yet lost this: {fate}"
            return Statement(State.UNKNOWN, sentence, _NOT_YET_GONE)
    has_addition = change.kind is Kind.ADDED and state is State.HAS
    if has_addition and _series_since(notes, change, target) > LONG_AGO:
        sentence = (
            f"This came in {where}, long before {target.name}, "
            "and the notes do not record every removal"
        )
        return Statement(State.UNKNOWN, sentence, _UNKNOWN)
    return about_the_change(notes, change, target)


def where_to_get(notes: ProductNotes, change: Change, target: Target) -> str:
    """The first later release that has it. Failing that, wherever it came out."""
    if target.release:
        first = notes.judge.first_with(change, target.release, target.platform)
        if first:
            return release_label(notes, first)
    return first_releases(notes, change)


def first_releases(notes: ProductNotes, change: Change) -> str:
    return listed(release_label(notes, release) for release in notes.judge.first_releases(change))


def _first_had(notes: ProductNotes, change: Change, target: Target) -> str:
    """The release through which a version that has the change got it."""
    firsts = notes.judge.first_releases(change)
    earlier = [release for release in firsts if release.version <= target.version]
    if earlier:
        return release_label(notes, earlier[-1])
    return first_releases(notes, change) or "a pre-release"


def _whole_series_has(notes: ProductNotes, change: Change, target: Target) -> bool:
    finals = notes.releases.finals(target.version.series, target.platform)
    return notes.judge.has_all([change], finals[0], target.platform)


def _series_since(notes: ProductNotes, change: Change, target: Target) -> int:
    if notes.product.linear:
        return 0
    born = change.first_entry.release.version.series
    return notes.releases.series_between(born, target.version.series)
