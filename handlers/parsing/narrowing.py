"""A few words that only narrow the last answer: "high or worse", "just the second hop".

They are recognised exactly, like versions, so the classifier's guess gives way to them.
"""

from dataclasses import replace

from handlers.model import query as q
from handlers.model.answer import Subject
from handlers.model.question import Context
from handlers.parsing.filters import TYPE_WORDS, hop_in, only_names_a_hop, periods_in
from handlers.parsing.follow_ups import HAVE_A_FILTER
from handlers.parsing.hole_filters import hole_filter_of, other_words
from store.search.words import WORD, stem

_EVERYTHING = {"all", "everything", "hidden", "others", "rest", "unfiltered"}
_OF_A_FILTER = {"filter", "filters", "filtering"}
_UNDOING = {"clear", "drop", "lift", "no", "remove", "reset", "without"}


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
    if isinstance(last, HAVE_A_FILTER) and last.filter and _lifts_the_filter(text):
        return replace(last, filter=q.Filter())
    if isinstance(last, q.OpenVulnerabilities):
        components = context.notes(last).product.components
        words = other_words(text)
        named = [word for word in words if word in components]
        holes = hole_filter_of(text, context.now.date(), named)
        if last.holes and not holes and _lifts_the_filter(text):
            return replace(last, holes=q.HoleFilter())
        if holes and words == named:
            return q.FollowUp(product=last.product, holes=holes)
        if isinstance(query, q.FollowUp) and query.holes:
            return replace(query, item=None)  # the 7 of "CVSS above 7" is no item
    return None


def _lifts_the_filter(text: str) -> bool:
    """As "show all of them" and "drop the filter" do."""
    words = set(WORD.findall(text.lower()))
    asks_for_all = words & _EVERYTHING or (words & _OF_A_FILTER and words & _UNDOING)
    names_a_type = any(stem(word) in TYPE_WORDS for word in words - _UNDOING)
    others = set(other_words(text)) - _EVERYTHING - _OF_A_FILTER - _UNDOING
    return bool(asks_for_all) and not (others or names_a_type or periods_in(text))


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
