"""The sentences that say when a name came and went, and whether a version has it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from handlers.model.finding import State
from handlers.model.target import Target
from handlers.questions.source import causes
from handlers.questions.source.question import SourceQuestion
from handlers.questions.source.wording import arrivals, phrase
from handlers.text.comparison import Claim
from handlers.text.wording import listed
from store.model.changes import Kind
from store.model.facts import FactKind
from store.model.versions import Version
from store.rules.facts.history import NameHistory, Status

_SETTINGS = (FactKind.KEY, FactKind.SUBOPTION, FactKind.FLAG)
_ARGUMENTS = {"no": "no argument", "required": "an argument"}
_CELLS = {
    Status.PRESENT: "yes",
    Status.NOT_YET: "not yet",
    Status.RETIRED: "no longer",
    Status.REMOVED: "no longer",
    Status.NEVER: "no",
    Status.UNDOCUMENTED: "perhaps no longer",
    Status.UNKNOWN: "source not read",
}


class NamedThing(NamedTuple):
    """A name in those of its scopes in which it has the same history."""

    history: NameHistory
    phrase: str


def subjects_of(histories: Sequence[NameHistory]) -> list[NamedThing]:
    alike: dict[tuple[str, str, int, int], list[NameHistory]] = defaultdict(list)
    for history in sorted(histories, key=lambda history: not history.is_eventful):
        name = history.name
        alike[name.kind, name.name, history.known.present, history.working.present].append(history)
    subjects = []
    for first, *rest in alike.values():
        more_scopes = [other.name.scope for other in rest]
        subjects.append(NamedThing(first, phrase(first.name, more_scopes)))
    return subjects


def life_of(question: SourceQuestion, subject: NamedThing) -> str:
    history, title = subject.history, question.product.title
    oldest, newest = history.releases[0], history.releases[-1]
    if not history.known:
        return f"No {title} release from {oldest} to {newest} has {subject.phrase}"
    events = list(_events(history))
    if Kind.ADDED in question.seeks and history.known.predates_reading and events:
        if arrival := causes.early_arrival(question, history):
            events.insert(0, ("came, by the notes, in", str(arrival)))
        else:
            events.insert(0, ("came in", f"{oldest} or earlier"))
    if not events:
        return f"{subject.phrase} is in every {title} release, from {oldest} or earlier"
    first_event, release = events[0]
    clauses = [f"{first_event} {title} {release}"]
    clauses += [f"{event} {release}" for event, release in events[1:]]
    return f"{subject.phrase} {listed(clauses)}"


def _events(history: NameHistory) -> Iterator[tuple[str, str]]:
    """Each is a predicate, and the release that ends it."""
    known = history.known
    came, went = "came in", "was removed in"
    if history.is_only_documented:
        came, went = "is documented since", "left the manual in"
    elif history.name.kind == FactKind.WORD:
        came, went = "is in the code since", "left the code in"
    if history.is_end_only_documented:
        went = "left that place in the manual in"
    if history.stays_valid:
        went = "is still a valid value, but has had no code of its own since"
    if not known.predates_reading:
        yield came, arrivals(known)
        if history.first_in_code:
            yield "may be in the code since", str(history.first_in_code)
        if history.first_documented:
            yield "was first documented in", str(history.first_documented)
    elif len(known.spans) > 1:
        yield "went in", str(known.spans[0].next_release)
        yield "came back in", str(known.spans[-1].first)
    if history.redeclared_in and history.name.kind == FactKind.FLAG:
        argument = _ARGUMENTS[history.declarations[0].detail]
        yield f"has taken {argument} since", str(history.redeclared_in)
    elif history.redeclared_in:
        yield "changed its declaration in", listed(history.redeclarations)
    if history.retired:
        if history.retired.first != history.fatal_from:
            yield "stopped working in", _or_earlier(history.retired.first, history)
        if history.fatal_from:
            yield "became a fatal error in", str(history.fatal_from)
    elif history.undocumented and history.name.kind in _SETTINGS and not known.removed_in:
        yield "left the manual, but not the code, in", str(history.undocumented.first)
    if known.removed_in:
        yield went, str(known.removed_in)


def _or_earlier(release: Version, history: NameHistory) -> str:
    if release == history.releases[0]:
        return f"{release} or earlier"
    return str(release)


def state_in(target: Target, history: NameHistory) -> State:
    return State.of_presence(history.status(target.exact_version).has)


def presence_in(target: Target, subject: NamedThing) -> str:
    history = subject.history
    status = history.status(target.exact_version)
    claim = claim_about(target, subject).about(target.name)
    if status is Status.NEVER:
        return f"{claim}, nor does any release since {history.releases[0]}"
    if status is Status.UNKNOWN:
        return f"{claim}: {subject.phrase} {dates_of(history)}"
    return f"{claim}: it {dates_of(history)}"


def dates_of(history: NameHistory) -> str:
    """What follows "it"."""
    if not history.known:
        return f"is in no release since {history.releases[0]}"
    dates = listed(f"{event} {release}" for event, release in _events(history))
    return dates or f"is in every release, from {history.releases[0]} or earlier"


def claim_about(target: Target, subject: NamedThing) -> Claim:
    history = subject.history
    infinitive, present = "have", "{has}"
    # "prod lacks X in slurm.conf" would seem to speak of the site's own file.
    if history.name.kind in (*_SETTINGS, FactKind.PLUGIN):
        infinitive, present = "support", "support{s}"
    match history.status(target.exact_version):
        case Status.UNKNOWN:
            return Claim(target, "I have not read the source of {who}")
        case Status.PRESENT if history.working.removed_in:
            predicate = f"still {present}"
        case Status.PRESENT:
            predicate = present
        case Status.RETIRED | Status.REMOVED:
            predicate = f"no longer {present}"
        case Status.UNDOCUMENTED:
            predicate = "may no longer act on"
        case _:
            predicate = "{does} not " + infinitive
    return Claim(target, "{who} " + predicate + " {thing}", subject.phrase)


def status_cell(target: Target, subject: NamedThing) -> str:
    return _CELLS[subject.history.status(target.exact_version)]
