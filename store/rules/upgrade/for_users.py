"""What a cluster's users should hear of an upgrade.

Security is never among it, since the holes are still open.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from store.model.changes import RETIRING_KINDS, Change, Kind
from store.model.facts import FactKind
from store.model.upgrade_rules import Section, Topics
from store.rules.upgrade.concerns import LEAST_WEIGHT, Concern, Consequence, RemovedNames
from store.rules.upgrade.plan import Plan
from store.rules.upgrade.profiles import Profiles, profiles_of
from store.rules.upgrade.ranking import repeats
from store.rules.upgrade.weights import Profile, restricts

_MOST_ITEMS = 25  # of each list: more than any notice has room for


@dataclass(frozen=True, slots=True)
class UserNews:
    """Each list has the likeliest to matter first."""

    to_change: list[Concern]
    different: list[Concern]
    new: list[Change]


def user_news(plan: Plan) -> UserNews:
    profiles = profiles_of(plan.notes)
    to_change: list[Concern] = []
    different: list[Concern] = []
    features = []
    for concern in sorted(_seen_by_users(plan, profiles), key=lambda concern: -concern.weight):
        change = concern.change
        if change and change.kind is Kind.ADDED:
            features.append(change)
            continue
        items = different
        if _needs_a_change(concern, profiles):
            items = to_change
        if len(items) < _MOST_ITEMS and not repeats(concern, to_change + different, profiles):
            items.append(concern)
    # A script that uses what is gone fails for certain.
    to_change.sort(key=lambda concern: concern.evidence is None)
    # The newest are the least likely to be known already.
    features.sort(key=lambda change: change.first_entry.release.version.series, reverse=True)
    features.sort(key=lambda change: profiles.of(change).section is not Section.HIGHLIGHTS)
    return UserNews(to_change, different, features)


def _seen_by_users(plan: Plan, profiles: Profiles) -> Iterator[Concern]:
    """Users see only the two ends, and nothing that comes and goes again on the way."""
    topics, source = plan.notes.product.upgrade.topics, plan.witnesses.source
    concerns = [
        concern
        for concern in _worth_telling(plan, profiles)
        if not (concern.change and _is_for_operators(profiles.of(concern.change), topics))
    ]
    names = {name for concern in concerns for name in concern.names}
    old_flags = {
        name for name in source.names_in_any([plan.start.version], names) if _is_flag(name)
    }
    what_they_type = topics.users | old_flags
    passing = _passing(names, plan)
    gone = {fact.name for fact in source.diff(plan.start.version, plan.target.version).removed}
    for concern in concerns:
        if not passing.isdisjoint(concern.names):
            continue
        if isinstance(concern.evidence, RemovedNames):
            if lasting := tuple(name for name in concern.evidence.names if name in gone):
                yield concern._replace(evidence=replace(concern.evidence, names=lasting))
        elif concern.change and not what_they_type.isdisjoint(profiles.of(concern.change).words):
            yield concern


def _worth_telling(plan: Plan, profiles: Profiles) -> Iterator[Concern]:
    """A new feature weighs little in a plan, so it counts if upstream's summary has it."""
    # Looking a member up in its enum is slow, and thousands of concerns are compared with these.
    users_notice, added = Consequence.USERS_NOTICE, Kind.ADDED
    for concern in plan.concerns:
        if concern.consequence is not users_notice:
            continue
        change = concern.change
        if change and change.kind is added:
            if profiles.of(change).section:
                yield concern
        elif concern.weight >= LEAST_WEIGHT:
            yield concern


def _is_for_operators(profile: Profile, topics: Topics) -> bool:
    return bool(profile.change.cves) or not topics.operators.isdisjoint(profile.words)


def _passing(names: set[str], plan: Plan) -> set[str]:
    source, releases = plan.witnesses.source, plan.notes.releases
    ends = (plan.start.version, plan.target.version)
    between = [
        releases.finals(series)[-1].version
        for series in releases.series()
        if plan.start.version.series < series < plan.target.version.series
    ]
    return source.names_in_any(between, names) - source.names_in_any(ends, names)


def _needs_a_change(concern: Concern, profiles: Profiles) -> bool:
    if isinstance(concern.evidence, RemovedNames):
        return any(name.kind != FactKind.FIELD for name in concern.evidence.names)
    change = concern.change
    assert change
    if change.kind in RETIRING_KINDS:
        return True
    has_flag = any(map(_is_flag, concern.names))
    return has_flag and (change.breaks or restricts(profiles.of(change).words))


def _is_flag(name: str) -> bool:
    return name.startswith("--")
