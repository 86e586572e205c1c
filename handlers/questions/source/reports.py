"""A report of a problem, with names in it: which of them it is about, if any.

Such a report is usually of a name that one release has and another lacks. The notes answer
instead if an entry fits the rest of the report too.
"""

from collections.abc import Sequence
from dataclasses import replace

from handlers.model.answer import Answer, say
from handlers.model.finding import State
from handlers.model.query import NameLifetime
from handlers.model.target import unknown_findings
from handlers.questions.source.causes import is_at_an_event, is_named_in
from handlers.questions.source.later_fixes import later_fixes, with_later_fixes
from handlers.questions.source.names import name_lifetime
from handlers.questions.source.question import SourceQuestion
from store.model.changes import Change
from store.model.facts import FactKind
from store.rules.facts.history import NameHistory
from store.rules.facts.names import LABELS
from store.rules.facts.vocabulary import LIFETIME_WORDS
from store.search.words import stem, terms
from store.search.words import topic as topic_words

# How many of the report's own words an entry must have to be about the same thing.
_WORDS_OF_A_MATCH = 2
_WORDS_OF_ANY_ENTRY = 4
_ASKING_TERMS = frozenset(map(stem, LIFETIME_WORDS | LABELS))
_ONLY_THE_NAME = say("That is only about the name. No entry clearly fits the rest of the question.")


def report_answer(question: SourceQuestion, from_notes: Answer) -> Answer | None:
    return (
        _of_all_names(question, from_notes)
        or _of_likeliest_name(question, from_notes)
        or _life_alone(question, from_notes)
    )


def _of_all_names(question: SourceQuestion, from_notes: Answer) -> Answer | None:
    if not _asks_just_of_names(question, from_notes):
        return None
    answer = name_lifetime(question, question.histories, from_notes)
    if answer is None or question.topic.other_words <= 1:
        return answer
    if later_fixes(question, question.histories):
        # What passed for background may be the very fault that one of them mends.
        answer = replace(answer, findings=unknown_findings(question.targets))
    return _as_a_guess(answer, from_notes)


def _asks_just_of_names(question: SourceQuestion, from_notes: Answer) -> bool:
    """Whether it reads as asking if a name is there, and its other words do not speak against that.

    One unknown word may be a way of asking ("is it legal in"), unless an entry has it too.
    """
    topic = question.topic
    if not isinstance(question.query, NameLifetime) or topic.message:
        return False
    histories = [history for history in question.histories if not _is_background(question, history)]
    if not histories or any(history.name.kind == FactKind.WORD for history in histories):
        return False
    # Nobody asks for no reason whether an ancient option is there, so such a word is the reason.
    is_eventful = any(history.is_eventful for history in histories)
    if topic.close_words > int(is_eventful):
        return False
    if not from_notes.subject or not from_notes.matches:
        return True
    shared = _shared_terms(question, from_notes.matches[0])
    return len(shared) < min(topic.other_words, _WORDS_OF_A_MATCH)


def _life_alone(question: SourceQuestion, from_notes: Answer) -> Answer | None:
    """Where no entry fits, when the name came is worth more than the closest of them."""
    if not isinstance(question.query, NameLifetime) or question.topic.message:
        return None
    histories = [
        history for history in _likeliest(question) if not _is_background(question, history)
    ]
    if from_notes.subject or not histories:
        return None
    answer = name_lifetime(question.without_versions(), histories, from_notes)
    if answer is None:
        return None
    blocks = (_ONLY_THE_NAME, *answer.blocks)
    answer = replace(answer, blocks=blocks, findings=unknown_findings(question.targets))
    answer = with_later_fixes(answer, question, later_fixes(question, histories))
    return _as_a_guess(answer, from_notes)


def _of_likeliest_name(question: SourceQuestion, from_notes: Answer) -> Answer | None:
    histories = _likeliest(question)
    if not histories:
        return _always_there(question, from_notes)
    answer = name_lifetime(question, histories, from_notes)
    subject = histories[0]
    if answer is None or _is_asked_directly(question, subject):
        return answer

    are_notes_sure = from_notes.confidence == "sure"
    best = from_notes.matches[:1]
    do_notes_agree = any(
        is_named_in(change, subject) and is_at_an_event(change, histories) for change in best
    )
    do_notes_tell_more = not do_notes_agree and _entry_fits_report(question, subject, from_notes)
    if are_notes_sure and do_notes_tell_more:
        return None
    # That a version has the name says nothing of whatever else was asked about it.
    if any(finding.state is State.HAS for finding in answer.findings):
        return None
    if are_notes_sure and do_notes_agree:
        return answer
    could_be_meant = _could_be_meant(question, subject, from_notes) and not do_notes_tell_more
    if could_be_meant or question.is_lacked(subject):
        return _as_a_guess(answer, from_notes)
    return None


def _always_there(question: SourceQuestion, from_notes: Answer) -> Answer | None:
    """Of a name that is turned down though every release has it, that is the news."""
    refused = [history for history in question.histories if question.refuses(history)]
    if not refused or from_notes.subject or question.targets:
        return None
    is_only_the_error = question.topic.other_words <= 1
    if not (is_only_the_error or question.topic.asks_for_release):
        return None
    answer = name_lifetime(question, refused, from_notes)
    if answer is None:
        return None
    return _as_a_guess(answer, from_notes)


def missing_name(question: SourceQuestion, from_notes: Answer) -> Answer | None:
    """What looks like a bug may only be that the asked version lacks the thing."""
    lacked = [history for history in _likeliest(question) if question.is_lacked(history)]
    if not lacked or from_notes.confidence == "sure":
        return None
    answer = name_lifetime(question, lacked, from_notes)
    if answer is None or any(finding.state is State.HAS for finding in answer.findings):
        return None
    return _as_a_guess(answer, from_notes)


def _likeliest(question: SourceQuestion) -> Sequence[NameHistory]:
    """The best-fitting histories. Nobody asks when a name came that was always there."""

    def merit(history: NameHistory) -> tuple[bool, ...]:
        return (
            question.is_answered_by(history),
            question.points_at(history),
            question.is_lacked(history),
            not history.is_only_documented,
        )

    eventful = [history for history in question.histories if history.is_eventful]
    best = max(map(merit, eventful), default=None)
    return [history for history in eventful if merit(history) == best]


def _is_asked_directly(question: SourceQuestion, history: NameHistory) -> bool:
    """As in "when did that flag go?", but not "when did that flag take lists?"."""
    is_of_its_life = question.asks_of_lifetime or bool(history.redeclarations)
    is_just_about_it = question.points_at(history) and question.topic.asks_only_when
    return is_just_about_it and is_of_its_life and question.is_answered_by(history)


def _is_background(question: SourceQuestion, history: NameHistory) -> bool:
    """Most reports name a daemon, a subcommand or a file, and few are about its being there."""
    if question.topic.asks_only_when:
        return False
    if history.name.kind == FactKind.FILE:
        return not question.points_at(history)
    return history.name.kind in (FactKind.PROGRAM, FactKind.MANUAL)


def _could_be_meant(question: SourceQuestion, history: NameHistory, from_notes: Answer) -> bool:
    asks_of_lifetime = question.asks_of_lifetime and question.topic.asks_only_when
    if _is_background(question, history):
        return False
    if not (asks_of_lifetime or question.topic.asks_for_release):
        return False
    if history.name.kind == FactKind.PROGRAM:
        return question.is_answered_by(history) and (asks_of_lifetime or not from_notes.subject)
    return question.is_answered_by(history) or from_notes.confidence == "none"


def _entry_fits_report(question: SourceQuestion, history: NameHistory, from_notes: Answer) -> bool:
    """Whether the best entry has more in common with the question than its names."""
    if from_notes.confidence == "none" or not from_notes.matches:
        return False
    best = from_notes.matches[0]
    shared = _shared_terms(question, best)
    if from_notes.confidence == "sure" or from_notes.subject or is_named_in(best, history):
        return len(shared) >= _WORDS_OF_A_MATCH
    return len(shared) >= _WORDS_OF_ANY_ENTRY


def _shared_terms(question: SourceQuestion, change: Change) -> set[str]:
    """What a change has of the question, apart from its names and its ways of asking."""
    names = terms(" ".join(f"{name.scope} {name.name}" for name in question.topic.names))
    names |= terms(question.product.library_name)
    report = terms(" ".join(topic_words(question.query.topic))) - names - _ASKING_TERMS
    return report & terms(change.text)


def _as_a_guess(answer: Answer, from_notes: Answer) -> Answer:
    """What search found stays in view."""
    blocks = answer.blocks
    if answer.others:
        title = "If you meant something else about it, the closest entries"
        closest = replace(answer.others, title=title, shown=3)
        blocks = (*blocks, closest)
    matches = tuple(dict.fromkeys([*from_notes.matches[:1], *answer.matches, *from_notes.matches]))
    return replace(answer, blocks=blocks, confidence="possible", matches=matches, others=None)
