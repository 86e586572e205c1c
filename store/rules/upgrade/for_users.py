"""What a cluster's users should hear of an upgrade.

Security is never among it, since the holes are still open.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from store.model.changes import RETIRING_KINDS, Change, Kind
from store.model.facts import FactKind
from store.model.upgrade_rules import Section
from store.rules.upgrade.concerns import LEAST_WEIGHT, Concern, Consequence, RemovedNames
from store.rules.upgrade.plan import Plan
from store.rules.upgrade.profiles import profiles_of
from store.rules.upgrade.ranking import repeats
from store.rules.upgrade.weights import Profile


@dataclass(frozen=True, slots=True)
class UserNews:
    """Each list has the likeliest to matter first."""

    to_change: list[Concern]
    different: list[Concern]
    new: list[Change]


def user_news(plan: Plan) -> UserNews:
    profiles = profiles_of(plan.notes)
    operator_words = plan.notes.product.upgrade.topics.operators
    passing_names = _passing_names(plan)
    to_change: list[Concern] = []
    different: list[Concern] = []
    features = []
    for concern in sorted(_lasting(plan), key=lambda concern: -concern.weight):
        change = concern.change
        if concern.names & passing_names:
            continue
        if change and (change.cves or operator_words.intersection(profiles.of(change).words)):
            continue
        if change and change.kind is Kind.ADDED:
            if _is_feature_for_users(profiles.of(change), plan):
                features.append(change)
        elif _is_for_users(concern, plan) and not repeats(concern, to_change + different, profiles):
            if _needs_a_change(concern):
                to_change.append(concern)
            else:
                different.append(concern)
    # The newest are the least likely to be known already.
    features.sort(key=lambda change: change.first_entry.release.version.series, reverse=True)
    features.sort(key=lambda change: profiles.of(change).section is not Section.HIGHLIGHTS)
    return UserNews(to_change, different, features)


def _lasting(plan: Plan) -> Iterator[Concern]:
    """The plan's concerns, less the names that one hop takes away and a later one brings back."""
    removed = plan.witnesses.source.diff(plan.start.version, plan.target.version).removed
    gone = {fact.name for fact in removed}
    for concern in plan.concerns:
        if not isinstance(concern.evidence, RemovedNames):
            yield concern
        elif names := tuple(name for name in concern.evidence.names if name in gone):
            yield concern._replace(evidence=replace(concern.evidence, names=names))


def _passing_names(plan: Plan) -> frozenset[str]:
    """The names that come and go again on the way. Users never see them."""
    source = plan.witnesses.source
    releases = plan.notes.releases
    ends = (plan.start.version, plan.target.version)
    between = [
        releases.finals(series)[-1].version
        for series in releases.series()
        if plan.start.version.series < series < plan.target.version.series
    ]
    names = source.names_in_any(
        between, {name for concern in plan.concerns for name in concern.names}
    )
    return frozenset(names - source.names_in_any(ends, names))


def _is_for_users(concern: Concern, plan: Plan) -> bool:
    if concern.weight < LEAST_WEIGHT:
        return False
    if isinstance(concern.evidence, RemovedNames):
        return concern.consequence is Consequence.USERS_NOTICE
    if concern.evidence or concern.change is None:
        return False
    return _will_users_notice(profiles_of(plan.notes).of(concern.change), plan)


def _is_feature_for_users(profile: Profile, plan: Plan) -> bool:
    return profile.section is not None and _will_users_notice(profile, plan)


def _will_users_notice(profile: Profile, plan: Plan) -> bool:
    """It must name a command of theirs, or a flag that exists today."""
    if profile.concern.consequence is not Consequence.USERS_NOTICE:
        return False
    if plan.notes.product.upgrade.topics.users.intersection(profile.words):
        return True
    flags = {name for name in profile.concern.names if name.startswith("--")}
    return bool(plan.witnesses.source.names_in_any([plan.start.version], flags))


def _needs_a_change(concern: Concern) -> bool:
    if isinstance(concern.evidence, RemovedNames):
        return any(name.kind != FactKind.FIELD for name in concern.evidence.names)
    assert concern.change
    has_flag = any(name.startswith("--") for name in concern.names)
    return concern.change.kind in RETIRING_KINDS or (concern.change.breaks and has_flag)
