"""A log that is attached to a question is read as if its important lines had been pasted."""

import re
from dataclasses import replace
from itertools import chain

from handlers.model.query import FollowUp, MoveQuery, NotUnderstood, TopicQuery
from handlers.model.question import Context, Question
from handlers.parsing.parser import Parser
from store.model.documents import Upload
from store.model.errors import RelbotError
from store.model.limits import MAX_QUESTION_CHARS
from store.model.text import decode
from store.search.logs import problem_lines

_OPEN_TO_A_LOG = TopicQuery | FollowUp | NotUnderstood
_CLEAR_WITHOUT_A_LOG = 0.45  # a score of the classifier
_MOST_LINES = 5
_LAST_CHARS = 2_000_000  # of a long log
_SETTING = re.compile(r"^[#\s]*\w+ ?=", re.M)


def with_attachments(context: Context) -> tuple[Question, list[Upload]]:
    """The question with the last errors of each attached log, and the files that were read so.

    Beside a file, "this" does not mean the last answer, unless a configuration follows a plan.
    """
    question = context.question
    errors = {upload: lines for upload in question.uploads if (lines := _last_errors(upload))}
    if errors and _can_use_a_log(context):
        text = "\n".join([question.text, *chain.from_iterable(errors.values())])
        question = replace(question, text=text[:MAX_QUESTION_CHARS].strip(), subject=None)
        return question, list(errors)
    if question.subject and not isinstance(question.subject.query, MoveQuery):
        return replace(question, subject=None), []
    return question, []


def _can_use_a_log(context: Context) -> bool:
    """A log's lines would turn a question about a plan or a release into a search.

    Without its log, "is this fixed in 24.05.3" is no clear question of any kind.
    """
    parser = Parser(context.library, context.clusters, context.now.date())
    return any(
        isinstance(reading.query, _OPEN_TO_A_LOG) or reading.score < _CLEAR_WITHOUT_A_LOG
        for reading in parser.readings(context.question.text)
    )


def _last_errors(upload: Upload) -> list[str]:
    try:
        text = decode(upload.data)[-_LAST_CHARS:]
    except RelbotError:
        return []
    is_configuration = 3 * len(_SETTING.findall(text)) > text.count("\n")
    if is_configuration:
        return []
    return problem_lines(text)[-_MOST_LINES:]
