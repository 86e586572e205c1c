"""From a question to the plan that it asks about, or to the reason why there is none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from handlers.model.answer import Answer, Block, Line, say
from handlers.model.finding import State
from handlers.model.query import Announcement, Rollback, Runbook, UpgradePlan, VersionRef
from handlers.model.question import Context
from handlers.model.target import Target, cluster_targets, release_target
from handlers.questions.given_settings import given_settings
from handlers.questions.upgrade.compatibility import rollback
from handlers.text.caveats import missing_version, staleness, which_start
from handlers.text.wording import dated, support_phrase
from store.library import Library
from store.model.configuration import ConfigFile
from store.model.errors import RelbotError
from store.model.releases import Release
from store.model.text import count
from store.rules.configuration.reference import Reference
from store.rules.notes import ProductNotes
from store.rules.upgrade.plan import Hop, Plan, Witnesses, plan_upgrade
from store.store import Store

PlanQuery = UpgradePlan | Runbook | Announcement

_WORDINGS = {
    UpgradePlan: "upgrade {start} to {end}",
    Runbook: "write the runbook for {start} to {end}",
    Announcement: "write the announcement for {start} to {end}",
}


@dataclass(frozen=True, slots=True)
class Request:
    query: PlanQuery  # as a follow-up is to take it up
    start: Target
    end: Target
    plan: Plan
    refusals: list[Line]  # one for each attached file that is not judged
    is_end_chosen: bool  # as the latest release, or the latest of a series
    are_stored_settings_unused: bool  # because the question brought its own
    hop_remark: str = ""  # where the plan is for one hop of a longer way

    @property
    def way(self) -> str:
        return f"{self.start.name} to {self.plan.target.version}"


def witnesses_of(notes: ProductNotes, store: Store, library: Library) -> Witnesses:
    source = store.facts.source_history(notes.product)
    return Witnesses(notes, source, library.config_references.of(notes.product))


def start_of(query: PlanQuery, context: Context) -> Target | None:
    """The one that is named, or else the only cluster's. Of several versions, the oldest."""
    if query.start:
        return context.target(query, query.start)
    ours = cluster_targets(context.notes(query), context.clusters)
    if len({target.cluster for target in ours}) == 1:
        return min(ours, key=lambda target: target.version)
    return None


def requested(query: PlanQuery, context: Context) -> Request | Answer:
    """With no end, the plan goes to the newest release."""
    notes = context.notes(query)
    start, end = start_of(query, context), context.target(query, query.end)
    if start is None:
        return which_start(query, context, "upgrade", _WORDINGS[type(query)])
    if end and _goes_back(start, end, notes, context):
        origin = query.start or VersionRef(cluster=start.cluster)
        return rollback(Rollback(product=query.product, start=origin, end=query.end), context)
    newest = notes.releases.latest(None, start.platform)
    if start.release is None or newest is None:
        return missing_version(context, notes, start, "upgrade")
    if end is None and newest.version <= start.version:
        caveats = (
            *support_ends(notes, context, newest),
            *staleness(context, notes, even_files=True),
        )
        return Answer("upgrade", f"{start.name} is the newest release that I know of", caveats)
    end = end or release_target(notes, newest, start.platform)
    if end.release is None:
        return missing_version(context, notes, end, "upgrade")
    platform = start.platform or end.platform
    if not end.release.released:
        return _unreleased(notes, end, platform)

    witnesses = witnesses_of(notes, context.store, context.library)
    query, given, refusals = _with_given_settings(query, witnesses.reference, context)
    stored: Sequence[ConfigFile] = ()
    cluster = context.cluster(start.cluster)
    if cluster and witnesses.reference.config.files and not isinstance(query, Announcement):
        stored = cluster.configs
    plan = plan_upgrade(witnesses, start.release, end.release, platform, given or stored)
    hop_remark = ""
    if query.hop:
        hop = _hop_numbered(query.hop, plan)
        hop_remark = (
            f"This is only hop {plan.hops.index(hop) + 1} of {len(plan.hops)} "
            f"on the way from {start.name} to {plan.target.version}."
        )
        if hop.start != start.release:
            start = release_target(notes, hop.start, platform)
        end = release_target(notes, hop.end, platform)
        plan = plan_upgrade(witnesses, hop.start, hop.end, platform, given or stored)
    return Request(
        query,
        start,
        end,
        plan,
        refusals,
        is_end_chosen=end.is_series or end.release == newest,
        are_stored_settings_unused=bool(given and stored),
        hop_remark=hop_remark,
    )


def _with_given_settings(
    query: PlanQuery, reference: Reference, context: Context
) -> tuple[PlanQuery, list[ConfigFile], list[Line]]:
    """Those that are typed, with the files of this question or else of an earlier one.

    The lines say which files are not among them.
    """
    if isinstance(query, Announcement):
        return query, [], []
    given = given_settings(query, reference, context)
    return replace(query, attached=given.held_as), given.files, given.refusals


def _hop_numbered(number: int, plan: Plan) -> Hop:
    if number > len(plan.hops):
        way = f"{plan.start.version} to {plan.target.version}"
        raise RelbotError(f"The way from {way} has only {count(len(plan.hops), 'hop')}.")
    if number > 0:
        return plan.hops[number - 1]
    return plan.hops[number]


def versions_on(cluster_name: str, notes: ProductNotes, context: Context) -> list[Target]:
    if cluster := context.cluster(cluster_name):
        return cluster_targets(notes, [cluster])
    return []


def _goes_back(start: Target, end: Target, notes: ProductNotes, context: Context) -> bool:
    """Also if only a part of the cluster would, since the plan would put an older series on it."""
    if end.version <= start.version:
        return True
    running = versions_on(start.cluster, notes, context)
    return any(target.version.series > end.version.series for target in running)


def support_ends(notes: ProductNotes, context: Context, *releases: Release) -> list[Block]:
    ends = {}
    for release in releases:
        if last_day := notes.releases.support_end(release.version.series):
            ends[release.version.series_label] = support_phrase(last_day, context.now.date())
    if not ends:
        return []
    clauses = ", and ".join(f"for {series} {when}" for series, when in ends.items())
    return [say(f"Support {clauses}.")]


def _unreleased(notes: ProductNotes, end: Target, platform: str | None) -> Answer:
    blocks = []
    if latest := notes.releases.latest(end.version.series, platform):
        blocks.append(say(f"The latest release of that series is {dated(notes, latest)}."))
    headline = f"{notes.product.title} {end.version} has not been released"
    return Answer("upgrade", headline, tuple(blocks), findings=(end.finding(State.UNRELEASED),))
