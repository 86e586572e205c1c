"""Saying what of a message was passed over: its words, its filters or its files."""

from collections.abc import Sequence

from handlers.model import query as q
from handlers.model.answer import Answer, Block, Code, note, say
from handlers.model.question import Context
from handlers.parsing.follow_ups import HAVE_A_FILTER, JUDGE_SETTINGS
from handlers.parsing.hole_filters import hole_filter_of
from handlers.parsing.parser import Reading
from handlers.text.attachments import file_names, unused
from handlers.text.wording import listed
from store.model.documents import Upload

_LISTS_OF_CHANGES = q.ReleaseContents | q.ChangesBetween | q.LostChanges | q.UpgradePlan
_MAY_BE_NARROWED = HAVE_A_FILTER | q.OpenVulnerabilities
_ONLY_A_REPEAT = say(
    "I found nothing to change, so this only repeats my last answer. For more, ask in full."
)


def on_repeating(readings: Sequence[Reading], context: Context) -> list[Block]:
    """The last answer, given again, would pass for an answer to the new words."""
    earlier, reading = context.question.subject, readings[0]
    is_unchanged = earlier is not None and reading.query == earlier.query
    if reading.kind == "follow" and is_unchanged and not context.question.uploads:
        return [_ONLY_A_REPEAT]
    return []


def on_words_passed_over(readings: Sequence[Reading], answer: Answer) -> list[Block]:
    """A whole list must not pass for the narrow one that was asked for."""
    words = []
    for reading in readings:
        if isinstance(reading.query, _MAY_BE_NARROWED):
            unused_words = [word for word in reading.passed_over if not _uses(reading.query, word)]
            words += [f'"{word}"' for word in unused_words]
    if not words or answer.confidence == "none":
        return []
    how = 'If you meant me to, end the question with "only" and that.'
    return [note(f"I did not narrow this by {listed(words, 'or')}. {how}")]


def _uses(query: q.Query, word: str) -> bool:
    """A plan takes up settings, and the daemons that must start, whatever the classifier says."""
    if not isinstance(query, q.UpgradePlan):
        return False
    key = word.partition("=")[0].lower()
    return any(key in used.lower() for used in (*query.settings, *query.filter.only))


def on_severity(queries: Sequence[q.Query], context: Context) -> list[Block]:
    """A list of security fixes is a list of changes, and those have no ratings."""
    filters = [query.filter for query in queries if isinstance(query, _LISTS_OF_CHANGES)]
    if not any(q.ChangeType.SECURITY in wanted.types for wanted in filters):
        return []
    if not hole_filter_of(context.question.text, context.now.date()).severities:
        return []
    question = Code("which critical CVEs are open on VERSION")
    return [say("I did not filter this list by severity. For that, ask ", question, ".")]


def on_attachments(
    queries: Sequence[q.Query], context: Context, logs: Sequence[Upload]
) -> list[Block]:
    """No file is passed over without a word."""
    remarks: list[Block] = []
    passed_over = list(context.question.uploads)
    if logs and any(getattr(query, "topic", "") for query in queries):
        lines = f"the lines of {file_names(logs)} that tell of trouble"
        remarks.append(note(f"I read {lines} as part of your question."))
        passed_over = [upload for upload in passed_over if upload not in logs]
    if passed_over and not any(isinstance(query, JUDGE_SETTINGS) for query in queries):
        remarks.append(unused(passed_over))
    return remarks
