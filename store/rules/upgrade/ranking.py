"""Joining what the source proves to the notes that announce it, and filling a hop's short lists."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from store.model.changes import BREAKING_KINDS, RETIRING_KINDS, Change
from store.model.facts import FactKind
from store.model.names import is_distinctive
from store.model.product import Product
from store.model.versions import Series
from store.rules.upgrade.concerns import (
    LEAST_WEIGHT,
    Concern,
    Consequence,
    GeneralAdvice,
    OwnSetting,
    RemovedApi,
    RemovedNames,
)
from store.rules.upgrade.profiles import Profiles, best_entry
from store.rules.upgrade.source import DatedFact, NameChanges, SourceDiff
from store.rules.upgrade.source_concerns import audience_of, removed_names, unannounced_removals
from store.rules.upgrade.weights import Profile, note_concern

MOST_LINES = 40  # in a hop's first three groups together
_SURE_TO_BREAK_SCRIPTS = 4.5  # from this weight on, their authors have to act
_CONFIRMED = 2  # what a note gains when the source shows that something which people type is gone
# The share of their words that two notes have in common, if they tell of the same thing.
_ALIKE = 0.6
_weight = attrgetter("weight")
# Looking a member up in its enum is slow, and thousands of concerns are compared with these.
_STOPS, _SCRIPTS = Consequence.STOPS, Consequence.SCRIPTS

_Announcement = tuple[Concern, Profile]


@dataclass(frozen=True, slots=True)
class Ranking:
    """Each list has the likeliest to matter first."""

    groups: dict[Consequence, list[Concern]]
    smaller_risks: list[Concern]  # those of the last group that may break something


def ranked(
    proven: Sequence[Concern],
    notable: Sequence[Profile],
    diff: SourceDiff,
    name_changes: NameChanges,
    profiles: Profiles,
    product: Product,
) -> Ranking:
    known_names = name_changes.old | name_changes.new | name_changes.redocumented
    notes = []
    announcements = []
    for profile in notable:
        note = profile.concern
        if not known_names.isdisjoint(note.names):
            note = note_concern(profile, name_changes)
        notes.append(note)
        if profile.may_announce:
            announcements.append((note, profile))
    announcements.sort(key=lambda announcement: -announcement[0].weight)

    evidenced = _with_announcements(proven, announcements)
    evidenced += _removals(diff, announcements, product)
    joined = {concern.change for concern in evidenced}
    vital = [concern for concern in evidenced if _is_vital(concern)]
    others = [concern for concern in evidenced if not _is_vital(concern)]
    others += [note for note in notes if note.change not in joined]
    return _in_groups(_by_claim_to_a_line(vital), _by_claim_to_a_line(others), profiles)


def _by_claim_to_a_line(concerns: Iterable[Concern]) -> list[Concern]:
    stoppers = []
    others = []
    for concern in sorted(concerns, key=_weight, reverse=True):
        if concern.consequence is _STOPS and concern.weight >= LEAST_WEIGHT:
            stoppers.append(concern)
        else:
            others.append(concern)
    return stoppers + others


def _is_vital(concern: Concern) -> bool:
    """Whether it is listed however many others there are."""
    is_for_every_plan = isinstance(concern.evidence, OwnSetting | GeneralAdvice)
    return is_for_every_plan or concern.consequence is _STOPS


def _with_announcements(
    proven: Sequence[Concern], announcements: Sequence[_Announcement]
) -> list[Concern]:
    proven_names = {name for concern in proven for name in concern.names}
    notes = [
        note
        for note, profile in announcements
        if not proven_names.isdisjoint(note.names) and profile.change.kind in BREAKING_KINDS
    ]
    return [_with_announcement(concern, notes) for concern in proven]


def _with_announcement(concern: Concern, notes: Sequence[Concern]) -> Concern:
    if isinstance(concern.evidence, RemovedApi):
        return concern
    for note in notes:
        if not concern.names.isdisjoint(note.names):
            return concern._replace(
                change=note.change, breaks=note.breaks, weight=concern.weight + 1
            )
    return concern


def _removals(
    diff: SourceDiff, announcements: Sequence[_Announcement], product: Product
) -> list[Concern]:
    removed = [(fact, _words_that_name(fact)) for fact in removed_names(diff, product)]
    wanted = {word for _, words in removed for word in words}
    notes_with: dict[str, set[int]] = defaultdict(set)
    for number, (_, profile) in enumerate(announcements):
        for word in wanted.intersection(profile.words):
            notes_with[word].add(number)

    announced: dict[int, list[DatedFact]] = defaultdict(list)
    unannounced = []
    for fact, words in removed:
        if numbers := set.intersection(*[notes_with[word] for word in words]):
            announced[min(numbers)].append(fact)
        else:
            unannounced.append(fact)
    concerns = list(unannounced_removals(unannounced, diff, product))
    for number, facts in announced.items():
        note, _ = announcements[number]
        concerns.append(_confirmed(note, facts, product))
    return concerns


def _confirmed(note: Concern, removed: Sequence[DatedFact], product: Product) -> Concern:
    names = tuple(fact.name for fact in removed)
    evidence = RemovedNames(names, max(fact.since for fact in removed))
    consequence = min(audience_of(fact, product) for fact in removed)
    weight = note.weight
    if consequence is not _SCRIPTS:
        weight += _CONFIRMED
    return note._replace(consequence=consequence, weight=weight, evidence=evidence)


def _words_that_name(fact: DatedFact) -> set[str]:
    """A plain word such as "rank" names something only beside its flag or command."""
    name = fact.name
    words = {name.name.lower()}
    if name.scope and (name.kind == FactKind.SUBOPTION or not is_distinctive(name.name)):
        words.add(name.scope.split()[-1].lower())
    return words


def _in_groups(vital: Sequence[Concern], others: Sequence[Concern], profiles: Profiles) -> Ranking:
    """Takes them in the order given, until the short lists are full."""
    chosen = list(vital)
    scripts = []
    rest = []
    for concern in others:
        placed = len(chosen) < MOST_LINES and _for_a_short_list(concern)
        if placed and not repeats(concern, chosen, profiles):
            chosen.append(placed)
        elif concern.consequence is _SCRIPTS and (concern.evidence or concern.breaks):
            scripts.append(concern)
        else:
            rest.append(concern)

    groups: dict[Consequence, list[Concern]] = {consequence: [] for consequence in Consequence}
    for concern in sorted(chosen, key=_weight, reverse=True):
        groups[concern.consequence].append(concern)
    groups[Consequence.SCRIPTS] = scripts
    groups[Consequence.OTHER] = sorted(rest, key=_weight, reverse=True)
    smaller_risks = [
        concern
        for concern in groups[Consequence.OTHER]
        if concern.weight >= LEAST_WEIGHT or concern.evidence or concern.breaks
    ]
    return Ranking(groups, smaller_risks)


def _for_a_short_list(concern: Concern) -> Concern | None:
    if concern.consequence is _SCRIPTS and concern.weight >= _SURE_TO_BREAK_SCRIPTS:
        return concern._replace(consequence=Consequence.NEEDS_ACTION)
    # Where there is room, as in a small update, whatever may break something gets a line.
    if concern.consequence < _SCRIPTS and (concern.weight >= LEAST_WEIGHT or concern.breaks):
        return concern
    return None


def repeats(concern: Concern, chosen: Iterable[Concern], profiles: Profiles) -> bool:
    """Whether it is a note about something that is already listed."""
    change = concern.change
    if change is None or concern.evidence:
        return False
    profile = profiles.of(change)
    words = set(profile.words)
    is_retirement = change.kind in RETIRING_KINDS
    for other in chosen:
        if other.evidence and is_retirement and not other.names.isdisjoint(concern.names):
            return True
        if other.change is None:
            continue
        other_words = profiles.of(other.change).words
        shared = len(words.intersection(other_words))
        if shared >= _ALIKE * (len(words) + len(other_words) - shared):
            return True
        # The full list tells again, and in several steps, what the summary says once.
        is_covered = profile.section is None and concern.names and concern.names <= other.names
        if is_covered and _series(change) == _series(other.change):
            return True
    return False


def _series(change: Change) -> Series:
    return best_entry(change).release.version.series
