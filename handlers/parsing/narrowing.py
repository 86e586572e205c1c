"""A few words that only narrow the last answer: "high or worse", "just the second hop".

They are recognised exactly, like versions, so the classifier's guess gives way to them.
"""

from dataclasses import replace

from handlers.model import query as q
from handlers.model.answer import Subject
from handlers.model.question import Context
from handlers.parsing.filters import hop_in, only_names_a_hop
from handlers.parsing.hole_filters import hole_filter_of, other_words
from store.search.words import WORD

_EVERYTHING = {"all", "everything", "hidden", "others", "rest", "unfiltered"}


def narrowing(query: q.Query, subject: Subject | None, context: Context) -> q.Query | None:
    """The message as an edit of the last Query, if it is of that sort."""
    last, text = subject and subject.query, context.question.text
    if not isinstance(last, q.ProductQuery):
        return None
    if isinstance(last, q.StagedMove) and (hop := hop_in(text)):
        if isinstance(query, q.FollowUp):
            return replace(query, item=None)
        if only_names_a_hop(other_words(text)) and not isinstance(query, q.StagedMove):
            return q.FollowUp(product=last.product, hop=hop)
    if isinstance(last, q.OpenVulnerabilities):
        components = context.notes(last).product.components
        words = other_words(text)
        named = [word for word in words if word in components]
        holes = hole_filter_of(text, context.now.date(), named)
        asks_for_all = not holes and _EVERYTHING.intersection(WORD.findall(text.lower()))
        if last.holes and asks_for_all and _EVERYTHING.issuperset(words):
            return replace(last, holes=q.HoleFilter())
        if holes and words == named:
            return q.FollowUp(product=last.product, holes=holes)
        if isinstance(query, q.FollowUp) and query.holes:
            return replace(query, item=None)  # the 7 of "CVSS above 7" is no item
    return None


def with_daemon_named(query: q.Query, subject: Subject | None, context: Context) -> q.Query:
    """ "What would stop slurmctld from starting" asks for what is fatal to that daemon alone."""
    is_about_a_plan = subject is not None and isinstance(subject.query, q.StagedMove)
    if not (
        isinstance(query, q.UpgradePlan) or (isinstance(query, q.FollowUp) and is_about_a_plan)
    ):
        return query
    wanted = query.filter
    if wanted.types != (q.ChangeType.FATAL,) or wanted.only or wanted.without:
        return query
    product = context.notes(query).product
    words = WORD.findall(context.question.text.lower())
    named = [product.component_meant(word) for word in words]
    daemons = dict.fromkeys(name for name in named if name and name in product.daemons)
    return replace(query, filter=replace(wanted, only=tuple(daemons)))
