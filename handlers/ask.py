"""Answering a message that is a question, or two, and not a fixed command."""

from collections.abc import Sequence
from dataclasses import replace

from handlers.access import private_context
from handlers.attached_logs import with_attachments
from handlers.attached_settings import with_check
from handlers.model import query as q
from handlers.model.answer import Answer, Code, StaleNote, Strong, Subject, note, say
from handlers.model.finding import worst_of_each
from handlers.model.question import Context
from handlers.opened_items import with_earlier_move, with_earlier_subject
from handlers.parsing.parser import Parser, Reading
from handlers.parsing.understand import understand
from handlers.passed_over import on_attachments, on_repeating, on_severity, on_words_passed_over
from handlers.questions.dispatch import answer_query
from handlers.questions.fixes.related import with_related_entries
from handlers.text.caveats import staleness
from handlers.text.phrasing import suggestion_for
from handlers.unused_names import unused_names
from store.model.documents import Upload
from store.rules.configuration.secrets import holds_secret
from store.search.words import topic

_LONGEST_ECHO = 80
_DESCRIPTION_WORDS = 6
_PASSWORD_WARNING = say(
    Strong("That seemed to hold a password."),
    " I did not keep it; delete your message if others can see it.",
)


def ask(context: Context) -> Answer:
    logs: list[Upload] = []
    if context.question.uploads:
        question, logs = with_attachments(context)
        context = replace(context, question=question)
    # An admin who names a cluster in the open is answered in private.
    private = private_context(context)
    if private and private.clusters:
        readings = _readings(private)
        if any(q.clusters_of(reading.query) for reading in readings):
            return replace(_answer(readings, private, logs), private=True)
    return _answer(_readings(context), context, logs)


def _readings(context: Context) -> list[Reading]:
    readings = understand(context)
    if earlier := context.question.subject:
        readings = [
            replace(reading, query=with_earlier_move(reading.query, earlier))
            for reading in readings
        ]
    return with_check(readings, context)


def _answer(readings: Sequence[Reading], context: Context, logs: Sequence[Upload]) -> Answer:
    answers = [
        _with_other_reading(answer_query(reading.query, context), reading) for reading in readings
    ]
    answer = _joined(answers)
    queries = tuple(reading.query for reading in readings)
    if not answer.matches and (search := _description_as_search(queries, context)):
        answer = with_related_entries(answer, search, context)
    answer = with_earlier_subject(replace(answer, queries=queries), context)
    remarks = [*on_attachments(queries, context, logs), *on_severity(queries, context)]
    if (name := readings[0].unknown_cluster) and context.clusters:
        doubt = f'If "{name}" is a cluster, I do not know it, so this says nothing of it.'
        remarks.append(note(doubt))
    if holds_secret(context.question.text):
        remarks.append(_PASSWORD_WARNING)
        # A password may be made of words that the notes use, so nothing at all is stored.
        answer = replace(answer, suggestions=(), repeatable=False, subject=Subject(None))
    new_remarks = [remark for remark in remarks if remark not in answer.blocks]
    blocks = (
        *on_repeating(readings, context),
        *unused_names(answer, context),
        *on_words_passed_over(readings, answer),
        *answer.blocks,
        *new_remarks,
    )
    answer = replace(answer, blocks=blocks, findings=worst_of_each(answer.findings))
    return _with_freshness(answer, context)


def _description_as_search(queries: Sequence[q.Query], context: Context) -> q.FindChange | None:
    """The question as a search, if it describes much and was not searched for."""
    text = context.question.text
    was_searched = any(isinstance(query, q.FindChange | q.NotUnderstood) for query in queries)
    if was_searched or len(topic(text)) < _DESCRIPTION_WORDS:
        return None
    # Without clusters, so that the site cannot show in an answer that is not marked `about_site`.
    search = Parser(context.library, (), context.now.date()).as_search(text)
    if isinstance(search, q.FindChange) and search.product in context.library.products:
        return search
    return None


def _with_other_reading(answer: Answer, reading: Reading) -> Answer:
    """Where two readings are close, the likelier is answered and both are offered."""
    other = reading.other_query and suggestion_for(reading.other_query)
    if not other:
        return answer
    both = filter(None, [suggestion_for(reading.query), other])
    doubt = note("If you meant something else, try ", Code(other.question), ".")
    if len(other.question) > _LONGEST_ECHO:
        doubt = note(f"You may have meant something else: “{other.label}”.")
    return replace(answer, blocks=(*answer.blocks, doubt), suggestions=(*answer.suggestions, *both))


def _joined(answers: Sequence[Answer]) -> Answer:
    if len(answers) == 1:
        return answers[0]
    first, second = answers
    if first.intent == second.intent and first.matches and second.matches:
        # "Fixed in 23.02.7. Fixed in 23.02.3" would not say which is which.
        first = replace(first, headline=f"(1) {first.headline}")
        second = replace(second, headline=f"(2) {second.headline}")
    shared = [block for block in first.blocks if block in second.blocks]
    first_blocks = [block for block in first.blocks if block not in shared]
    second_blocks = [block for block in second.blocks if block not in shared]
    if first_blocks and second_blocks:
        # The headline has said it already, but the reader must see where the second answer starts.
        second_blocks.insert(0, say(Strong(second.headline)))
    confidence = first.confidence
    if second.confidence != confidence:
        confidence = "possible"
    return replace(
        first,
        headline=f"{first.headline.rstrip('.')}. {second.headline}",
        blocks=(*first_blocks, *second_blocks, *shared),
        confidence=confidence,
        matches=(*first.matches[:1], *second.matches[:1], *first.matches[1:], *second.matches[1:]),
        suggestions=first.suggestions + second.suggestions,
        file=first.file or second.file,
        subject=second.subject,
        about_site=first.about_site or second.about_site,
        findings=first.findings + second.findings,
    )


def _with_freshness(answer: Answer, context: Context) -> Answer:
    """Say once in a conversation that the notes are old. A lone question is not yet a conversation.

    The handlers say it wherever newer notes could change their answer, as they could any weak
    match.
    """
    earlier, query = context.question.subject, answer.queries[0]
    was_told = earlier is not None and earlier.was_told_of_stale_notes
    is_due = answer.confidence == "possible" or (earlier is not None and not was_told)
    if is_due and isinstance(query, q.ProductQuery) and not _tells_of_stale_notes(answer):
        answer = answer.followed_by(*staleness(context, context.notes(query)))
    if answer.subject and (was_told or _tells_of_stale_notes(answer)):
        answer = replace(answer, subject=replace(answer.subject, was_told_of_stale_notes=True))
    return answer


def _tells_of_stale_notes(answer: Answer) -> bool:
    return any(isinstance(block, StaleNote) for block in answer.blocks)
