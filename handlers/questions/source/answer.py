"""Whether the source or the notes are the better witness to a question.

The source knows when a name or a message existed, but not when something about it was fixed.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from handlers.model.answer import Answer, say
from handlers.model.finding import State
from handlers.model.query import FindChange, LogMessage, OptionHistory, TopicQuery
from handlers.model.question import Context
from handlers.model.target import unknown_findings
from handlers.questions.source.later_fixes import later_fixes
from handlers.questions.source.meanings import default_history, name_meaning
from handlers.questions.source.messages import message_answer, with_origin
from handlers.questions.source.names import name_lifetime
from handlers.questions.source.question import SourceQuestion
from handlers.questions.source.reports import missing_name, report_answer
from handlers.questions.source.values import value_history
from store.model.changes import Kind
from store.model.facts import FactKind, Message
from store.model.text import wording
from store.search.words import terms
from store.search.words import topic as topic_words

NotesAnswer = Callable[[], Answer]

_NOT_INSTALLED = say(
    "It is in the source, but your build may lack it: the package may not be installed, or a "
    "library was missing when it was built. Or the program that complains is of another version."
)

# A question with no more words than this of its own is still about just its name or message.
_FEW_WORDS = 1
_SOME_WORDS = 6
_WORDS_OF_A_CASE = 2


def answer_from_source(query: TopicQuery, context: Context, search_notes: NotesAnswer) -> Answer:
    """The source's answer where it has one, and else the notes'."""
    from_notes = cache(search_notes)
    is_settled = isinstance(query, FindChange) and query.change
    if query.source is None or is_settled:
        return from_notes()
    # A stored question may have outlived the facts.
    if not context.store.facts.releases(context.notes(query).product):
        return from_notes()
    question = SourceQuestion(query, query.source, context)
    if isinstance(query, OptionHistory):
        answer = _history(question, from_notes())
    elif question.refused_histories:
        answer = _refusal(question, from_notes())
    elif query.source.message:
        answer = _about_message(question, query.source.message, from_notes())
    else:
        answer = _about_names(question, from_notes)
        if answer and isinstance(query, FindChange) and _is_had_but_broken(answer, from_notes):
            return from_notes()
    return answer or from_notes()


def _is_had_but_broken(from_source: Answer, from_notes: NotesAnswer) -> bool:
    """Asked whether something works, a lacked fix says more than that its name is there."""
    if not any(finding.state is State.HAS for finding in from_source.findings):
        return False
    searched = from_notes()
    is_lacked = any(finding.state is State.LACKS for finding in searched.findings)
    return is_lacked and searched.confidence == "sure" and searched.matches[0].kind is Kind.FIX


def _refusal(question: SourceQuestion, from_notes: Answer) -> Answer | None:
    histories = question.refused_histories
    if any(history.redeclarations and not question.is_lacked(history) for history in histories):
        # "It has the name" would read as good news, when its new form is what refuses the old use.
        question = question.without_versions()
    answer = name_lifetime(question, histories, from_notes)
    if answer and answer.findings and all(found.state is State.HAS for found in answer.findings):
        if later_fixes(question, histories):
            return replace(answer, findings=unknown_findings(question.targets))
        headline = f"{answer.headline}, so the version does not explain this error"
        return replace(answer, headline=headline, blocks=(_NOT_INSTALLED, *answer.blocks))
    return answer


def _history(question: SourceQuestion, from_notes: Answer) -> Answer | None:
    """The name's life, and under it the entries that name it."""
    eventful = [history for history in question.histories if history.is_eventful]
    if question.topic.other_words or not eventful or from_notes.intent == "api":
        return None
    life = name_lifetime(question, eventful, from_notes)
    if life is None or from_notes.intent != "history":
        return life
    blocks = (say(f"{from_notes.headline}."), *from_notes.blocks)
    return replace(from_notes, headline=life.headline, blocks=blocks)


def _about_message(question: SourceQuestion, message: Message, from_notes: Answer) -> Answer | None:
    history = question.facts.printers(question.product, message)
    if not (history.formats or history.errors):
        return None
    topic = question.topic
    is_bare = topic.other_words <= _FEW_WORDS
    is_just_pasted = isinstance(question.query, LogMessage) and not topic.asks_for_fix
    asks_for_its_releases = is_just_pasted and topic.asks_for_release and not question.targets
    asks_what_prints = question.asks_what_prints or asks_for_its_releases
    # A long question may quote an entry of the notes that itself quotes the message.
    is_about_the_line = asks_what_prints and topic.other_words <= _SOME_WORDS
    tells_of_a_case = topic.asks_for_fix and bool(question.targets or topic.other_words)
    is_everyday_error = bool(message.error_text) and not tells_of_a_case
    if is_about_the_line or (is_bare and (is_just_pasted or is_everyday_error)):
        return message_answer(question, message, history, from_notes)
    if topic.logged_lines and not (question.targets or topic.asks_for_fix):
        return message_answer(question, message, history, from_notes)
    # Whoever asks for a fix or a change of an error does mean the entry that quotes it.
    asks_for_a_change = topic.asks_for_fix or bool(topic.seeks)
    if not asks_for_a_change and _rests_on_error_text(question, message, from_notes):
        guess = message_answer(question, message, history, from_notes)
        return replace(guess, confidence="possible")

    # A line that every release prints cannot tell when anything began or ended.
    is_dated = history.lifetime.came_or_went
    is_unanswered = topic.asks_for_release or not from_notes.subject
    could_line_answer = is_dated and is_unanswered and not topic.asks_for_fix
    if from_notes.confidence == "none" or (could_line_answer and from_notes.confidence != "sure"):
        guess = message_answer(question, message, history, from_notes)
        return replace(guess, confidence="possible")
    if not is_dated and not topic.asks_for_fix and (answer := report_answer(question, from_notes)):
        return answer
    return with_origin(from_notes, question, history)


def _rests_on_error_text(question: SourceQuestion, message: Message, from_notes: Answer) -> bool:
    """Whether the entry that search chose shares little with the question but a standard error."""
    if not (message.error_text and from_notes.subject and from_notes.matches):
        return False
    entry = from_notes.matches[0].text
    if wording(message.error_text) not in wording(entry):
        return False
    quoted = terms(" ".join([message.error_text, *question.product.components]))
    told = terms(" ".join(topic_words(question.query.topic))) - quoted
    return len(told & terms(entry)) < max(_WORDS_OF_A_CASE, len(told) / 2)


def _about_names(question: SourceQuestion, from_notes: NotesAnswer) -> Answer | None:
    topic = question.topic
    # The REST API's fields are often named like a struct's members, and beside its daemon.
    may_be_of_api = topic.names[0].kind in (FactKind.MEMBER, FactKind.WORD, FactKind.PROGRAM)
    if may_be_of_api and from_notes().intent == "api":
        return None
    if not topic.asks_for_fix and (value := value_history(question, from_notes)):
        return value
    # In a longer report, a strange name is as likely to be that of other software.
    if topic.has_other_name and topic.other_words <= _FEW_WORDS + 1:
        return None
    if Kind.DEFAULT in question.seeks:
        return default_history(question, from_notes)
    if question.asks_for_meaning and (meaning := name_meaning(question)):
        return meaning
    if topic.asks_for_fix:
        return missing_name(question, from_notes())
    if topic.other_words:
        return report_answer(question, from_notes())
    is_of_its_life = question.asks_of_lifetime or not isinstance(question.query, FindChange)
    if is_of_its_life or any(map(question.is_answered_by, question.histories)):
        return name_lifetime(question, question.histories, from_notes())
    return report_answer(question, from_notes())
