"""What the plan and its runbook both say of the whole way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from handlers.model.answer import Block, Code, Line, Listing, Strong, note, say
from handlers.model.finding import Finding, State
from handlers.model.query import Filter
from handlers.model.question import Context
from handlers.questions.lists.losses import loss_blocks, losses_of
from handlers.questions.lists.regressions import regression_lines
from handlers.questions.lists.sections import assumptions, queries_for
from handlers.questions.upgrade.compatibility import no_rule_for_skipping, window_of
from handlers.questions.upgrade.request import Request, support_ends, versions_on
from handlers.text.caveats import gaps, staleness
from handlers.text.remedies import remedy_sentences
from handlers.text.setting_effects import limits, unknown_release
from handlers.text.wording import change_lines, listed, security_fixes
from store.model.changes import Change, Kind
from store.model.text import count
from store.rules.security.remedies import remedy_for_all
from store.rules.security.status import security_status
from store.rules.upgrade.concerns import Concern, Consequence, OwnSetting
from store.rules.upgrade.plan import Plan


def headline(request: Request) -> str:
    """Can we, in how many hops, and what will stop us."""
    plan = request.plan
    clauses = [*_hops_clause(plan), *_stoppers_clause(plan)]
    if reopened := sum(change.kind is Kind.SECURITY for change in plan.move.lost):
        clauses.append(f"it loses {security_fixes(reopened)}")
    elif plan.move.lost:
        clauses.append(f"it loses {count(len(plan.move.lost), 'change')}")
    if holes := _open_on_target(plan):
        clauses.append(f"{plan.target.version} lacks {security_fixes(holes)}")
    if warnings := _warnings(plan):
        clauses.append(f"upstream has {count(len(warnings), 'notice')} to read")
    if plan.new_regressions:
        clauses.append(f"it brings {count(len(plan.new_regressions), 'known regression')}")
    if gaps(plan.notes, plan.start.version, plan.target.version):
        clauses.append("some notes are missing")
    return f"{request.way}: {'; '.join(clauses)}"


def finding(request: Request) -> Finding:
    """Whether it may be done in one step."""
    plan = request.plan
    if plan.has_path and len(plan.hops) == 1:
        return request.end.finding(State.ALLOWED)
    if plan.notes.product.upgrade.windows:
        return request.end.finding(State.REFUSED)
    return request.end.finding(State.UNKNOWN)


def _open_on_target(plan: Plan) -> int:
    return len(security_status(plan.notes, plan.target.version, plan.platform).open)


def _hops_clause(plan: Plan) -> Iterator[str]:
    if len(plan.hops) > 1:
        yield f"it takes {len(plan.hops)} hops, not one step"
    elif plan.has_path:
        yield "one step"
    elif plan.notes.product.upgrade.windows:
        yield "no path keeps jobs and state"


def _stoppers_clause(plan: Plan) -> Iterator[str]:
    stoppers = plan.stoppers
    own = [concern for concern in stoppers if concern.is_own]
    notable = sum(len(hop.short_lists + hop.having(Consequence.SCRIPTS)) for hop in plan.hops)
    if own:
        yield f"{len(own):,} of your settings would stop a daemon{_if_really_set(own)}"
    elif stoppers:
        yield f"{count(len(stoppers), 'thing')} could stop a daemon from starting"
    elif notable:
        yield f"{count(notable, 'change')} that may break something"
    elif smaller := sum(len(hop.smaller_risks) for hop in plan.hops):
        yield f"{count(smaller, 'smaller change')} that may break something"
    elif not (plan.new_regressions or plan.move.lost or _warnings(plan)):
        yield "I found nothing that is likely to break"
    if any(hop.check and hop.check.is_partial for hop in plan.hops):
        yield "some of your settings were not checked"


def _if_really_set(own: Sequence[Concern]) -> str:
    evidence = [concern.evidence for concern in own]
    effects = [setting.effect for setting in evidence if isinstance(setting, OwnSetting)]
    if all(found.listed or found.conditional for found in effects):
        return ", if really set"
    return ""


def opening(request: Request) -> list[Block]:
    """The path, and any attached file that could not be read."""
    refusals = [say(*refusal) for refusal in request.refusals]
    return [*_way_there(request.plan), *refusals]


def _way_there(plan: Plan) -> Iterator[Block]:
    notes = plan.notes
    if len(plan.hops) > 1:
        stops = [plan.start, *(hop.end for hop in plan.hops)]
        yield say(Strong("Path:"), " ", " → ".join(str(stop.version) for stop in stops))
    if plan.start.version.series != plan.target.version.series and not notes.product.linear:
        yield note(f"{window_of(notes, plan.target.version) or no_rule_for_skipping(notes)}.")


def drawbacks(plan: Plan, context: Context) -> Iterator[Block]:
    """Reasons to choose another target."""
    notes, target = plan.notes, plan.target
    if target.version.is_prerelease:
        warning = Strong(f"{target.version} is a pre-release.")
        yield say(warning, " It is for test machines, and may lose state.")
    yield from support_ends(notes, context, plan.start, target)
    if remedy := remedy_for_all(notes, target.version, plan.platform):
        lacks = f"{target.version} lacks {security_fixes(_open_on_target(plan))}."
        yield say(Strong(lacks), " ", remedy_sentences(notes, remedy, context.now.date()))
    losses = losses_of(notes, plan.move, plan.start, target, plan.platform, Filter())
    # What was merely not found there decides nothing, so it comes last of all.
    yield from loss_blocks(notes, replace(losses, not_found=[]), shown=2)
    if warnings := _warnings(plan):
        lines = change_lines(warnings, target.version)
        yield _counted_listing("Notices from upstream", warnings, lines, 3)
    if plan.new_regressions:
        lines = regression_lines(notes, plan.new_regressions, target, plan.platform)
        title = f"Known regressions that {target.version} brings"
        yield _counted_listing(title, plan.new_regressions, lines, 2)


def background(plan: Plan) -> Iterator[Block]:
    """What is good to know, and decides nothing."""
    target = plan.target
    if plan.security:
        lines = change_lines(plan.security, target.version)
        yield _counted_listing("Security fixes gained", plan.security, lines, 1)
    if routine := list(filter(plan.notes.notices.is_routine, plan.notices)):
        lines = change_lines(routine, target.version)
        yield _counted_listing("Notices that every release carries", routine, lines, 0)
    new = set(plan.new_regressions)
    if old := [fix for fix in plan.regressions if fix not in new]:
        title = f"Known regressions that you have now, still open in {target.version}"
        lines = regression_lines(plan.notes, old, target, plan.platform)
        yield _counted_listing(title, old, lines, 0)
    if plan.move.not_found:
        title = f"Not found in {target.version.series_label}, and often not needed there"
        lines = change_lines(plan.move.not_found, plan.start.version)
        yield _counted_listing(title, plan.move.not_found, lines, 0)


def _warnings(plan: Plan) -> list[Change]:
    return [notice for notice in plan.notices if not plan.notes.notices.is_routine(notice)]


def the_rest(plan: Plan) -> Line:
    unlisted = sum(hop.unlisted for hop in plan.hops)
    if not unlisted:
        return ()
    rest = count(unlisted, "fix or small change", "fixes and small changes")
    return (f"The rest is {rest}: ask ", question_for_all(plan), ".")


def question_for_all(plan: Plan) -> Code:
    ends = f"{plan.start.version} and {plan.target.version}"
    return Code(f"what changed between {plan.notes.product.name} {ends}")


def _counted_listing(
    title: str, changes: Sequence[Change], lines: Sequence[Line], shown: int
) -> Listing:
    """One that shows nothing is left to the runbook and to those who ask for more."""
    opens = queries_for(changes)
    return Listing(f"{title} ({len(lines):,})", lines, shown, opens, is_counted_elsewhere=True)


def caveats(request: Request, context: Context) -> Iterator[Block]:
    plan = request.plan
    start = request.start
    running = versions_on(start.cluster, plan.notes, context)
    if others := listed(target.label for target in running if target.version != start.version):
        yield say(
            f"{start.cluster} also runs {others}. "
            "I planned from its oldest, so skip what is already done."
        )
    yield from gaps(plan.notes, plan.start.version, plan.target.version)
    is_source_missing = any(hop.changes_series and not hop.is_source_known for hop in plan.hops)
    if is_source_missing and plan.witnesses.reference.releases:
        yield _source_not_read(plan)
    if request.is_end_chosen:
        yield from staleness(context, plan.notes)
    yield from assumptions(request.start)  # the headline names the release that the end stands for


def about_settings(request: Request) -> Iterator[Block]:
    """Which settings were judged, and how far. It belongs beside what stops a daemon."""
    plan, reference = request.plan, request.plan.witnesses.reference
    if not plan.files:
        if reference.releases and not request.refusals:
            yield _how_to_send_settings(request.start.cluster, reference.config.files[0])
        return
    if request.are_stored_settings_unused:
        yield say(
            f"I judged the settings that you sent, not those stored for {request.start.cluster}."
        )
    if unjudged := [hop.end.version for hop in plan.hops[:-1] if hop.check is None]:
        yield say(f"I could not check your settings against {listed(unjudged, 'or')}, on the way.")
    if check := plan.hops[-1].check:
        yield from limits(check, plan.target.version, reference)
    else:
        yield say(unknown_release(plan.target.version, reference))


def _how_to_send_settings(cluster: str, main_file: str) -> Block:
    unseen = "I have not seen your settings."
    if cluster:
        return note(f"{unseen} Send ", Code(f"cluster config {cluster}"), f" with {main_file}.")
    return note(f"{unseen} Attach {main_file} to this question to have each hop judge it.")


def _source_not_read(plan: Plan) -> Block:
    missing = (
        "I have not read the source of all these releases, so units and packages are not compared."
    )
    if plan.witnesses.source.is_empty:
        return note(f"{missing} ", Code(f"relbot sync {plan.notes.product.name}"), " reads it.")
    return note(missing)
