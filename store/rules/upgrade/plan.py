"""The plan for one upgrade: its hops, and what each brings."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from store.model.changes import Change
from store.model.clusters import Cluster, installations_on
from store.model.configuration import ConfigFile
from store.model.releases import Release
from store.model.versions import Version
from store.rules.configuration.effects import Check, SettingEffect, check_settings
from store.rules.configuration.reference import Reference
from store.rules.configuration.settings import Settings
from store.rules.moves import Move
from store.rules.notes import ProductNotes
from store.rules.remembering import remembered
from store.rules.upgrade.concerns import (
    Concern,
    Consequence,
    GeneralAdvice,
    NewRules,
    RetiredSettings,
)
from store.rules.upgrade.profiles import SortedBatch, is_about_upgrading, profiles_of
from store.rules.upgrade.ranking import Ranking, ranked
from store.rules.upgrade.settings import own_concern, possible_concerns
from store.rules.upgrade.source import SourceHistory
from store.rules.upgrade.source_concerns import source_concerns
from store.rules.upgrade_paths import hops

# Below what is particular to the hop, which the reader cannot know already.
_GENERAL_ADVICE_WEIGHT = 6.5


@dataclass(frozen=True, slots=True)
class Witnesses:
    """All that is known of a product."""

    notes: ProductNotes
    source: SourceHistory
    reference: Reference


@dataclass(frozen=True, slots=True)
class Hop:
    start: Release
    end: Release
    ranking: Ranking
    batches: Sequence[SortedBatch]  # all the changes that it brings
    check: Check | None  # of the site's settings, if there are any and the end's source is known
    is_source_known: bool

    @property
    def changes_series(self) -> bool:
        return self.start.version.series != self.end.version.series

    @property
    def smaller_risks(self) -> list[Concern]:
        return self.ranking.smaller_risks

    @property
    def short_lists(self) -> list[Concern]:
        """The first three groups."""
        groups = (Consequence.STOPS, Consequence.NEEDS_ACTION, Consequence.USERS_NOTICE)
        return [concern for group in groups for concern in self.having(group)]

    @property
    def routine(self) -> list[Change]:
        """The fixes and small additions, which are no concern."""
        return [change for batch in self.batches for change in batch.routine]

    @property
    def unlisted(self) -> int:
        """How many changes are in none of its lists."""
        routine = sum(len(batch.routine) for batch in self.batches)
        return routine + len(self.having(Consequence.OTHER)) - len(self.smaller_risks)

    def having(self, consequence: Consequence) -> list[Concern]:
        return self.ranking.groups[consequence]


@dataclass(frozen=True, slots=True)
class Plan:
    witnesses: Witnesses
    start: Release
    target: Release
    platform: str | None
    files: Sequence[ConfigFile]
    hops: Sequence[Hop]
    has_path: bool  # if no rule gives a way, the whole move is described as one hop
    move: Move
    security: Sequence[Change]
    notices: Sequence[Change]  # those that are not among the concerns
    regressions: Sequence[Change]  # known, and still open in the target
    new_regressions: Sequence[Change]  # those of them that the start is not known to have

    @property
    def notes(self) -> ProductNotes:
        return self.witnesses.notes

    @property
    def concerns(self) -> list[Concern]:
        """Hop by hop, and in each by group."""
        groups = (hop.having(consequence) for hop in self.hops for consequence in Consequence)
        return list(chain.from_iterable(groups))

    @property
    def stoppers(self) -> list[Concern]:
        """The site's own first, and then hop by hop."""
        found = [concern for hop in self.hops for concern in hop.having(Consequence.STOPS)]
        return sorted(found, key=lambda concern: not concern.is_own)


def plan_upgrade(
    witnesses: Witnesses,
    start: Release,
    target: Release,
    platform: str | None = None,
    files: Sequence[ConfigFile] = (),
) -> Plan:
    notes = witnesses.notes
    move = notes.move(start, target, platform)
    stops = hops(notes, start, target)
    way = list(_hops(witnesses, [start, *(stops or [target])], move, files))
    newest_first = list(map(profiles_of(notes).sorted_batch, reversed(move.gained_batches)))
    regressions = notes.open_regressions(target, platform)
    return Plan(
        witnesses,
        start,
        target,
        platform,
        files,
        hops=way,
        has_path=stops is not None,
        move=move,
        security=[fix for batch in newest_first for fix in batch.security],
        notices=_notices_listed_apart(notes, start, target, newest_first),
        regressions=regressions,
        new_regressions=[
            fix for fix in regressions if not notes.judge.has_fault(fix, start, platform)
        ],
    )


def warm_plans(witnesses: Witnesses, clusters: Iterable[Cluster]) -> None:
    """Work out now what each note says of itself, what each cluster has, and the longest hops."""
    notes = witnesses.notes
    profiles = profiles_of(notes)
    for batch in notes.batches.all:
        profiles.sorted_batch(batch)
    latest = [notes.releases.finals(series)[-1] for series in notes.releases.series()]
    for start in latest[:-1]:
        if stops := hops(notes, start, latest[-1]):
            possible_concerns(witnesses.reference, start.version, stops[0].version)
    for installed in installations_on(clusters):
        version = notes.product.version(installed.version)
        if installed.product != notes.product.name or version is None:
            continue
        if release := notes.releases.find(version, installed.platform):
            notes.batches.contents(release, installed.platform)


def _notices_listed_apart(
    notes: ProductNotes, start: Release, target: Release, gained: Sequence[SortedBatch]
) -> list[Change]:
    in_series = notes.releases.in_series(target.version.series)
    on_the_way = [
        release for release in in_series if start.version < release.version <= target.version
    ]
    arriving = notes.notices.among([notice for batch in gained for notice in batch.notices])
    notices = dict.fromkeys([*notes.notices.later_about(on_the_way), *arriving])
    return [notice for notice in notices if not is_about_upgrading(notice, notes.notices)]


def _hops(
    witnesses: Witnesses, stops: Sequence[Release], move: Move, files: Sequence[ConfigFile]
) -> Iterator[Hop]:
    notes, reference, source = witnesses.notes, witnesses.reference, witnesses.source
    settings = Settings(files, reference)
    files_given = frozenset(filter(settings.has_file, reference.config.files))
    labelled_files = tuple((file.label, file) for file in files)
    already_said: set[tuple[object, ...]] = set()
    for (start, end), batches in zip(pairwise(stops), _by_hop(notes, move, stops[1:]), strict=True):
        check = _check(notes, reference, labelled_files, start.version, end.version)
        proven = []
        files_judged: frozenset[str] = frozenset()
        if check:
            files_judged = files_given
            own = [found for found in check.effects if _identity(found) not in already_said]
            already_said.update(map(_identity, own))
            proven = [own_concern(found, reference) for found in own]
        proven += _possible(reference, start.version, end.version, files_judged)
        ranking = _ranking(witnesses, start.version, end.version, proven, batches)
        is_source_known = source.knows(start.version) and source.knows(end.version)
        yield Hop(start, end, ranking, batches, check, is_source_known)


def _identity(found: SettingEffect) -> tuple[object, ...]:
    return found.file, found.line, found.setting, found.effect


@remembered
def _check(
    _notes: ProductNotes,
    reference: Reference,
    files: tuple[tuple[str, ConfigFile], ...],
    start: Version,
    end: Version,
) -> Check | None:
    """The notes only decide how long the result is remembered.

    Each file comes with its label, since the result shows it and equality ignores it.
    """
    if not files:
        return None
    return check_settings([file for _label, file in files], reference, end, start)


def _ranking(
    witnesses: Witnesses,
    start: Version,
    end: Version,
    about_settings: Sequence[Concern],
    batches: Sequence[SortedBatch],
) -> Ranking:
    notes, source = witnesses.notes, witnesses.source
    diff = source.diff(start, end)
    proven = [*about_settings, *source_concerns(diff, notes.product)]
    if start.series != end.series:
        for text in notes.product.upgrade.every_series:
            advice = GeneralAdvice(text)
            proven.append(Concern(Consequence.NEEDS_ACTION, _GENERAL_ADVICE_WEIGHT, advice))
    notable = list(chain.from_iterable(batch.notable for batch in batches))
    names = set[str]().union(*(batch.names for batch in batches))
    name_changes = source.changes_to(names, start, end)
    return ranked(proven, notable, diff, name_changes, profiles_of(notes), notes.product)


def _by_hop(notes: ProductNotes, move: Move, ends: Sequence[Release]) -> list[list[SortedBatch]]:
    """A change arrives with the first hop that reaches the series where it is first listed."""
    profiles = profiles_of(notes)
    by_hop: list[list[SortedBatch]] = [[] for _ in ends]
    earlier_series = [end.version.series for end in ends[:-1]]
    for batch in reversed(move.gained_batches):
        series = batch.changes[0].first_entry.release.version.series
        by_hop[bisect_left(earlier_series, series)].append(profiles.sorted_batch(batch))
    return by_hop


def _possible(
    reference: Reference, start: Version, end: Version, files_judged: frozenset[str]
) -> Iterator[Concern]:
    """What a site could have set. Where its own file was judged, these step back."""
    for concern in possible_concerns(reference, start, end):
        assert isinstance(concern.evidence, RetiredSettings | NewRules)
        if concern.evidence.file in files_judged:
            yield concern._replace(consequence=Consequence.OTHER, weight=0)
        else:
            yield concern
