"""Working out what a message asks: its Queries, read in the light of the conversation."""

from dataclasses import replace

from handlers.model import query as q
from handlers.model.answer import Subject
from handlers.model.query import ProductQuery
from handlers.model.question import Context
from handlers.parsing.follow_ups import in_conversation
from handlers.parsing.narrowing import narrowing, with_daemon_named
from handlers.parsing.parser import Parser, Reading


def understand(context: Context) -> list[Reading]:
    """A button has its Queries already."""
    question = context.question
    if question.queries:
        return [Reading("", 0, query) for query in question.queries]
    subject = question.subject
    last = subject and subject.query
    parser = Parser(
        context.library, context.clusters, context.now.date(), facts=context.store.facts
    )
    readings = parser.readings(
        question.text,
        in_conversation=last is not None,
        previous_product=last.product if isinstance(last, ProductQuery) else "",
    )
    understood = []
    for reading in readings:
        query = with_daemon_named(reading.query, subject, context)
        if len(readings) == 1 and (edit := narrowing(query, subject, context)):
            query, reading = edit, Reading("follow", reading.score, edit)
        query = in_conversation(query, _with_clusters_that_fit(subject, query, context))
        understood.append(replace(reading, query=query))
        subject = Subject(query)  # a message's second question may lean on its first
    return understood


def _with_clusters_that_fit(
    subject: Subject | None, query: q.Query, context: Context
) -> Subject | None:
    """For security "we" is every cluster. A next question about one product means those with it."""
    if not (subject and isinstance(subject.query, q.VersionQuery)):
        return subject
    if isinstance(query, q.FollowUp | q.TopicQuery | q.OpenVulnerabilities):
        return subject  # these go on with the last question, or cover every product too
    last = subject.query
    others = {cluster.name for cluster in context.clusters if not cluster.runs(last.product)}
    asked = tuple(version for version in last.asked if version.cluster not in others)
    return replace(subject, query=replace(last, asked=asked or last.asked))
