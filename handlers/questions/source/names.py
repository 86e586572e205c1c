"""Since when and until when does a name exist, and do the asked versions have it?"""

from collections.abc import Iterator, Sequence
from functools import partial

from handlers.model.answer import Answer, Block, Code, Confidence, Listing, Quote, note, say
from handlers.model.finding import worst, worst_of_each
from handlers.questions.source import causes
from handlers.questions.source.later_fixes import later_fixes, with_later_fixes
from handlers.questions.source.name_statements import (
    NamedThing,
    claim_about,
    dates_of,
    life_of,
    presence_in,
    state_in,
    status_cell,
    subjects_of,
)
from handlers.questions.source.question import SourceQuestion
from handlers.questions.source.wording import basis, cluster_summary, opening, phrase, ranges
from handlers.text.comparison import first_and_rest, joint_headline, target_table
from handlers.text.updates import update_advice
from handlers.text.wording import listed
from store.model.changes import RETIRING_KINDS, Change, Kind
from store.model.facts import C_KINDS, FactKind, Name
from store.model.versions import Version
from store.rules.facts.history import NameHistory, Status
from store.rules.upgrade_paths import update_for
from store.search.literal import all_naming

_MOST_EXPLAINED = 2
_INTRODUCING_KINDS = (Kind.ADDED, Kind.RENAMED)


def name_lifetime(
    question: SourceQuestion, histories: Sequence[NameHistory], from_notes: Answer
) -> Answer | None:
    """None if the notes know better, as they do of what is older than any source that was read."""
    if any(_notes_know_better(question, history) for history in histories):
        return None
    subjects = subjects_of(histories)
    headline, blocks = _summary(question, subjects)
    findings = [
        target.finding(state_in(target, subject.history))
        for target in question.targets
        for subject in subjects
    ]

    matches: list[Change] = []
    for subject in subjects[:_MOST_EXPLAINED]:
        blocks += _explanation(question, subject.history, from_notes.matches, matches)
    first = subjects[0].history
    blocks += _update_for(question, first, matches[:1])
    if first.known:
        claim = partial(claim_about, subject=subjects[0])
        blocks += cluster_summary(question, claim, first.working)
    blocks.append(basis(question.product, first.releases, next(iter(first.facts), None)))

    searched = causes.search_hits(from_notes)
    answer = Answer(
        intent=_intent(question),
        headline=headline,
        blocks=tuple(blocks),
        confidence=_confidence(question, histories),
        matches=_ranked(matches, histories, from_notes),
        others=causes.related_entries(searched, matches),
        findings=worst_of_each(findings),
    )
    return with_later_fixes(answer, question, later_fixes(question, histories))


def _summary(question: SourceQuestion, subjects: Sequence[NamedThing]) -> tuple[str, list[Block]]:
    """The headline, and whatever of the answer it has no room for."""
    targets = question.targets
    if len(targets) > 1:
        return _compared(question, subjects)
    if targets:
        worst_first = sorted(subjects, key=lambda subject: _worst_rank(question, subject))
        statements = [presence_in(targets[0], subject) for subject in worst_first]
    else:
        statements = [life_of(question, subject) for subject in subjects]
    return first_and_rest([opening(statement) for statement in statements])


def _compared(question: SourceQuestion, subjects: Sequence[NamedThing]) -> tuple[str, list[Block]]:
    main = min(subjects, key=lambda subject: _worst_rank(question, subject))
    targets = sorted(question.targets, key=lambda target: state_in(target, main.history).rank)
    claims = [claim_about(target, main) for target in targets]
    rows = [(target, [status_cell(target, subject) for subject in subjects]) for target in targets]
    blocks: list[Block] = [target_table([opening(subject.phrase) for subject in subjects], rows)]
    for subject in subjects:
        if subject is not main:
            blocks.append(say(f"{opening(life_of(question, subject))}."))
    return f"{joint_headline(claims)}. It {dates_of(main.history)}", blocks


def _update_for(
    question: SourceQuestion, history: NameHistory, arrival: Sequence[Change]
) -> list[Block]:
    """What to install, if the one asked release is too old for something that is still there."""
    if len(question.targets) != 1 or not arrival or history.has_ended or history.redeclarations:
        return []
    target = question.targets[0]
    if target.release is None or history.status(target.exact_version) is not Status.NOT_YET:
        return []
    update = update_for(question.notes, arrival, target.release, target.platform)
    if update is None:
        return []
    # The entry is only a stand-in for the name, so the source has to bear it out.
    if not all(history.working.has(stop.version) for stop in (update.first, update.recommended)):
        return []
    today = question.context.now.date()
    return [say(update_advice(question.notes, arrival, target.release, target.platform, today))]


def _worst_rank(question: SourceQuestion, subject: NamedThing) -> int:
    return worst(state_in(target, subject.history) for target in question.targets).rank


def _ranked(
    explaining: Sequence[Change], histories: Sequence[NameHistory], from_notes: Answer
) -> tuple[Change, ...]:
    if from_notes.confidence == "sure":
        return tuple(dict.fromkeys([*from_notes.matches[:1], *explaining, *from_notes.matches]))
    hits = list(causes.search_hits(from_notes))
    hits.sort(key=lambda hit: not causes.is_at_an_event(hit, histories))
    return tuple(dict.fromkeys([*explaining, *hits]))


def _intent(question: SourceQuestion) -> str:
    if question.targets:
        return "contains"
    return "when"


def _confidence(question: SourceQuestion, histories: Sequence[NameHistory]) -> Confidence:
    for history in histories:
        if not history.known or history.is_only_documented or history.name.kind == FactKind.WORD:
            return "possible"
        # A name is sometimes in the code a series before it does anything.
        documented = history.first_documented
        asked = (target.exact_version for target in question.targets)
        if documented and any(history.known.first <= version < documented for version in asked):
            return "possible"
    return "sure"


def _notes_know_better(question: SourceQuestion, history: NameHistory) -> bool:
    spelling = history.name.name
    if not history.known or history.name.kind == FactKind.WORD:
        # The readers can miss a name. One that only its scope rules out has been read elsewhere.
        is_elsewhere = not history.known and history.name.kind in (FactKind.FLAG, FactKind.KEY)
        return not is_elsewhere and bool(all_naming(question.notes, [spelling]))
    if not history.known.predates_reading:
        return False
    oldest_read = history.releases[0]
    if question.targets:
        is_too_old = any(target.exact_version < oldest_read for target in question.targets)
        return is_too_old and not history.is_eventful
    if history.is_eventful or question.asks_of_end:
        return False
    return causes.early_arrival(question, history) is not None


def _explanation(
    question: SourceQuestion,
    history: NameHistory,
    searched: Sequence[Change],
    matches: list[Change],
) -> Iterator[Block]:
    """The entry or commit behind the event that matters most. An entry is added to `matches`."""
    if not history.known:
        yield from _elsewhere(question, history.name)
        return
    if len(history.known.spans) > 1:
        yield say(f"The releases that have it: {ranges(history.known)}.")
    if history.redeclared_in and history.name.kind in C_KINDS:
        declarations = [
            (Code(fact.detail), f" in {ranges(fact.lifetime)}") for fact in history.facts
        ]
        yield Listing("Declared as", declarations, shown=3)

    gone_in = _end_asked_about(question, history)
    release = gone_in or history.redeclared_in or history.known.first
    explanation = next((fact.detail for fact in history.retirements if fact.detail), "")
    if release != history.releases[0]:
        kinds: Sequence[Kind] = _INTRODUCING_KINDS
        if gone_in:
            kinds = RETIRING_KINDS
        if change := causes.entry_for(question, history.name, release, kinds, searched):
            if change not in matches:
                matches.append(change)
                yield from causes.entry_blocks(question, change)
            explanation = f"{explanation} {change.text}"
        elif commit := causes.commit_for(question, history.name, release):
            yield from causes.commit_blocks(question, commit)
            explanation = f"{explanation} {commit.subject}"
        elif any(missing.version == release for missing in question.notes.releases.unloaded()):
            yield note(f"The notes of {release} are not loaded.")
        else:
            yield note(f"The notes of {release} do not name it.")
    if gone_in:
        yield from _aftermath(question, history, explanation, gone_in)
    if history.is_only_documented:
        yield note("These dates are the manual's, which can lag behind the code.")


def _end_asked_about(question: SourceQuestion, history: NameHistory) -> Version | None:
    """When it stopped working, unless the question is about when it came."""
    if not history.working:
        return history.known.removed_in
    is_too_old = any(target.exact_version < history.known.first for target in question.targets)
    if is_too_old:
        return None
    asks_only_of_start = Kind.ADDED in question.seeks and question.seeks.isdisjoint(RETIRING_KINDS)
    if asks_only_of_start and not question.targets and not history.known.predates_reading:
        return None
    return history.working.removed_in


def _aftermath(
    question: SourceQuestion, history: NameHistory, explanation: str, gone_in: Version
) -> Iterator[Block]:
    for retirement in history.retirements:
        if retirement.detail:
            yield Quote(retirement.detail)
            yield note(f"Logged when it is used, by {ranges(retirement.lifetime)}")
            break
    if replacements := causes.replacements(question, history, explanation, gone_in):
        yield say(f"In its place: {listed(map(phrase, replacements))}.")
    if history.working:
        yield say(f"The last release with it is {history.working.last}.")


def _elsewhere(question: SourceQuestion, name: Name) -> Iterator[Block]:
    others = question.facts.histories(question.product, Name(name.kind, name.name))
    lines = [(f"{phrase(other.name)}: {ranges(other.known)}",) for other in others if other.known]
    if lines:
        yield Listing("The name exists elsewhere", lines)
