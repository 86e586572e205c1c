"""After an opened item or a side question, a conversation can return to its list and its move."""

from dataclasses import replace

from handlers.access import sees_site
from handlers.model import query as q
from handlers.model.answer import Answer, Subject
from handlers.model.question import Context
from handlers.parsing.follow_ups import with_ends_of

_NO_SUBJECT = q.Thanks | q.Help | q.NotUnderstood


def with_earlier_subject(answer: Answer, context: Context) -> Answer:
    """An answer's subject, with what the conversation may still return to."""
    earlier, query = context.question.subject, answer.queries[0]
    if not (earlier and answer.subject):
        return answer
    if isinstance(answer.subject.query, _NO_SUBJECT):
        return replace(answer, subject=None)  # which leaves the earlier one in place
    move = earlier.move
    if isinstance(earlier.query, q.MoveQuery):
        move = earlier.query
    is_of_a_cluster = move is not None and bool(q.clusters_of(move))
    is_beside_a_plan = isinstance(move, q.StagedMove) and not isinstance(query, q.MoveQuery)
    may_be_kept = not is_of_a_cluster or sees_site(context)
    subject = answer.subject
    if query in earlier.items:
        # Once an item is opened, "the third one" still means the earlier list.
        subject = replace(subject, items=subject.items or earlier.items)
    elif not (is_beside_a_plan and may_be_kept):
        return answer
    # The subject now names the move's cluster, so it may go only where the move could.
    about_site = answer.about_site or is_of_a_cluster
    return replace(answer, subject=replace(subject, move=move), about_site=about_site)


def with_earlier_move(query: q.Query, earlier: Subject | None) -> q.Query:
    """A question about an upgrade that names none is about the last one that was discussed."""
    move = earlier and earlier.move
    if not (isinstance(move, q.MoveQuery) and isinstance(query, q.MoveQuery)):
        return query
    if query.product != move.product:
        return query
    return with_ends_of(move, query)
