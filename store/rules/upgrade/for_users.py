"""What a cluster's users should hear of an upgrade.

Security is never among it, since the holes are still open.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from store.model.changes import RETIRING_KINDS, Change, Kind
from store.model.facts import FactKind
from store.model.upgrade_rules import Section
from store.rules.upgrade.concerns import LEAST_WEIGHT, Concern, Consequence, RemovedNames
from store.rules.upgrade.plan import Plan
from store.rules.upgrade.profiles import profiles_of
from store.rules.upgrade.ranking import repeats
from store.rules.upgrade.weights import restricts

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
    for concern in sorted(_seen_by_users(plan), key=lambda concern: -concern.weight):
        change = concern.change
        if change and change.kind is Kind.ADDED:
            features.append(change)
            continue
        items = different
        if _needs_a_change(concern, plan):
            items = to_change
        if len(items) < _MOST_ITEMS and not repeats(concern, to_change + different, profiles):
            items.append(concern)
    # A script that uses what is gone fails for certain.
    to_change.sort(key=lambda concern: concern.evidence is None)
    # The newest are the least likely to be known already.
    features.sort(key=lambda change: change.first_entry.release.version.series, reverse=True)
    features.sort(key=lambda change: profiles.of(change).section is not Section.HIGHLIGHTS)
    return UserNews(to_change, different, features)


def _seen_by_users(plan: Plan) -> Iterator[Concern]:
    """Users see only the two ends, and nothing that comes and goes again on the way."""
    users_notice = Consequence.USERS_NOTICE
    concerns = [concern for concern in plan.concerns if concern.consequence is users_notice]
    concerns = [concern for concern in concerns if _is_worth_telling(concern, plan)]
    names = {name for concern in concerns for name in concern.names}
    source = plan.witnesses.source
    old_names = source.names_in_any([plan.start.version], names)
    passing = _passing(names, plan)
    removed = source.diff(plan.start.version, plan.target.version).removed
    gone = {fact.name for fact in removed}
    for concern in concerns:
        if not passing.isdisjoint(concern.names):
            continue
        if isinstance(concern.evidence, RemovedNames):
            if lasting := tuple(name for name in concern.evidence.names if name in gone):
                yield concern._replace(evidence=replace(concern.evidence, names=lasting))
        elif concern.change and _names_what_they_type(concern.change, old_names, plan):
            yield concern


def _is_worth_telling(concern: Concern, plan: Plan) -> bool:
    change = concern.change
    if change is None:
        return concern.weight >= LEAST_WEIGHT
    if concern.weight < LEAST_WEIGHT and change.kind is not Kind.ADDED:
        return False
    profile = profiles_of(plan.notes).of(change)
    if change.cves or not plan.notes.product.upgrade.topics.operators.isdisjoint(profile.words):
        return False
    return change.kind is not Kind.ADDED or profile.section is not None


def _passing(names: set[str], plan: Plan) -> set[str]:
    source, releases = plan.witnesses.source, plan.notes.releases
    ends = (plan.start.version, plan.target.version)
    between = [
        releases.finals(series)[-1].version
        for series in releases.series()
        if plan.start.version.series < series < plan.target.version.series
    ]
    return source.names_in_any(between, names) - source.names_in_any(ends, names)


def _names_what_they_type(change: Change, old_names: set[str], plan: Plan) -> bool:
    """A command of theirs, or a flag that exists today."""
    profile = profiles_of(plan.notes).of(change)
    if not plan.notes.product.upgrade.topics.users.isdisjoint(profile.words):
        return True
    return not old_names.isdisjoint(_flags(profile.words))


def _needs_a_change(concern: Concern, plan: Plan) -> bool:
    if isinstance(concern.evidence, RemovedNames):
        return any(name.kind != FactKind.FIELD for name in concern.evidence.names)
    change = concern.change
    assert change
    if change.kind in RETIRING_KINDS:
        return True
    words = profiles_of(plan.notes).of(change).words
    return bool(_flags(words)) and (change.breaks or restricts(words))


def _flags(words: Sequence[str]) -> list[str]:
    return [word for word in words if word.startswith("--")]
