"""The plan for one upgrade: first what will stop us, and then each hop by consequence."""

from collections.abc import Iterator
from dataclasses import replace

from handlers.model.answer import Answer, Block, Suggestion, Table, say
from handlers.model.query import Announcement, VersionRef
from handlers.model.question import Context
from handlers.questions.upgrade import overview
from handlers.questions.upgrade.lines import TITLES, concern_listing
from handlers.questions.upgrade.request import Request
from handlers.questions.upgrade.runbook import runbook_file
from handlers.text.phrasing import suggestion_for
from store.model.changes import Change
from store.rules.upgrade.concerns import Consequence
from store.rules.upgrade.plan import Hop, Plan

_MOST_OWN_STOPPERS = 12
_MOST_STOPPERS = 6
# How many lines the first message shows of a plan with one hop. One with more has a table instead.
_SHOWN = {
    Consequence.NEEDS_ACTION: 4,
    Consequence.USERS_NOTICE: 3,
    Consequence.SCRIPTS: 1,
    Consequence.OTHER: 0,
}
_COLUMNS = ("Hop", "May not start", "Needs action", "Users notice", "Scripts")


def plan_answer(request: Request, context: Context) -> Answer:
    plan = request.plan
    blocks = (
        *overview.opening(request),
        *stoppers(request),
        *overview.drawbacks(plan, context),
        *_hops(request),
        *overview.background(plan),
        *_where_the_rest_is(plan),
        *overview.caveats(request, context),
    )
    return Answer(
        "upgrade",
        overview.headline(request),
        blocks,
        matches=_explanations(plan),
        suggestions=_suggestions(request),
        file=runbook_file(request, context),
        # A button would ask again without the files.
        repeatable=not context.question.uploads,
        findings=(overview.finding(request),),
    )


def stoppers(request: Request) -> Iterator[Block]:
    plan = request.plan
    own = [concern for concern in plan.stoppers if concern.is_own]
    others = [concern for concern in plan.stoppers if not concern.is_own]
    if own:
        yield concern_listing("Your settings that stop a daemon", own, request, _MOST_OWN_STOPPERS)
    if own and others:
        yield concern_listing("What else could stop one", others, request, _MOST_STOPPERS // 2)
    elif others:
        title = "What could stop a daemon from starting"
        yield concern_listing(title, others, request, _MOST_STOPPERS)
    yield from overview.about_settings(request)


def _hops(request: Request) -> Iterator[Block]:
    plan = request.plan
    has_several = len(plan.hops) > 1
    if has_several:
        yield Table("Hop by hop", _COLUMNS, [_row(hop) for hop in plan.hops])
    for hop in plan.hops:
        for consequence, shown in _SHOWN.items():
            concerns, title = hop.having(consequence), TITLES[consequence]
            if consequence is Consequence.OTHER:
                concerns, title = hop.smaller_risks, "Smaller changes that may break something"
            if has_several:
                title, shown = f"To {hop.end.version}: {title.lower()}", 0
            if concerns:
                listing = concern_listing(title, concerns, request, shown)
                yield replace(listing, is_counted_elsewhere=True)


def _row(hop: Hop) -> tuple[str, ...]:
    tabled = [consequence for consequence in Consequence if consequence is not Consequence.OTHER]
    counts = [len(hop.having(consequence)) for consequence in tabled]
    return (f"{hop.start.version} → {hop.end.version}", *map(str, counts))


def _where_the_rest_is(plan: Plan) -> Iterator[Block]:
    line = overview.the_rest(plan)
    if plan.notes.product.upgrade.steps:
        line = ("The runbook, this plan's file, has the lists and the steps. ", *line)
    if line:
        yield say(*line)


def _explanations(plan: Plan) -> tuple[Change, ...]:
    """The notes that announce what happens to the site's own settings."""
    listed = [concern for hop in plan.hops for concern in hop.short_lists]
    changes = [concern.change for concern in listed if concern.is_own and concern.change]
    return tuple(dict.fromkeys(changes))[:10]


def _suggestions(request: Request) -> tuple[Suggestion, ...]:
    plan = request.plan
    if not plan.notes.product.upgrade.topics.users:
        return ()
    start = VersionRef(request.start.label, request.start.cluster)
    end = VersionRef(plan.target.version.label)
    announcement = Announcement(product=plan.notes.product.name, start=start, end=end)
    if suggestion := suggestion_for(announcement):
        return (suggestion,)
    return ()
