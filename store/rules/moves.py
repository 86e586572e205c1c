"""The changes that differ between two releases.

Changes with the same listings and commits come and go together. A product has about a thousand
such batches, however many changes it has, so a move is worked out on the batches.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from store.model.changes import Change
from store.model.releases import Release
from store.rules.presence import Basis, Judge


@dataclass(frozen=True, eq=False)
class Batch:
    """Changes for which one verdict serves."""

    changes: Sequence[Change]

    @cached_property
    def breaking(self) -> "Batch":
        return Batch([change for change in self.changes if change.breaks])


@dataclass(frozen=True)
class Move:
    """A move across series can lose as well as gain."""

    gained_batches: Sequence[Batch]
    lost: list[Change]
    # The notes cannot tell whether the target has these, which the start has or may have.
    maybe_lost: list[Change]
    # The start has these, and the target's series never took their commits.
    # Most were not needed there.
    not_found: list[Change]

    @cached_property
    def gained(self) -> list[Change]:
        return _changes_of(self.gained_batches)


class Contents(NamedTuple):
    """What one release has, as sets of batches: bit N stands for batch N."""

    has: int
    lacks: int
    unknown: int
    not_found: int  # those of the unknown whose commits its series never took


class Batches:
    def __init__(self, changes: Iterable[Change], judge: Judge) -> None:
        self._judge = judge
        by_evidence = defaultdict(list)
        for change in changes:
            # Equal releases and ancestries are one object, and identity hashes faster.
            evidence = [id(change.shipped), id(change.reverted), bool(change.reverted_by)]
            for entry in change.entries:
                evidence += (id(entry.release), entry.doubtful)
            by_evidence[tuple(evidence)].append(change)
        self.all = [Batch(alike) for alike in by_evidence.values()]
        self._reverts = [
            (number, revert)
            for number, batch in enumerate(self.all)
            if (revert := batch.changes[0].reverted)
        ]
        self._known_contents: dict[tuple[Release, str | None], Contents] = {}

    def move(self, start: Release, target: Release, platforms: Sequence[str | None]) -> Move:
        """What the move means on any of the platforms."""
        at_start = [self.contents(start, platform) for platform in platforms]
        at_target = [self.contents(target, platform) for platform in platforms]
        return self._difference(at_start, at_target, target)

    def losses(
        self, start: Release, target: Release, opener: Release, platforms: Sequence[str | None]
    ) -> Move:
        """The same, but for its gains.

        The target has all that `opener`, the first release of its series, has. So it is asked only
        about the few batches that a move to that one would give up.
        """
        at_start = [self.contents(start, platform) for platform in platforms]
        at_stake = 0
        for before, platform in zip(at_start, platforms, strict=True):
            at_stake |= before.has & ~self.contents(opener, platform).has
        numbers = _members(at_stake)
        at_target = [self._judged(numbers, target, platform) for platform in platforms]
        return self._difference(at_start, at_target, target)

    def _difference(
        self, at_start: Sequence[Contents], at_target: Sequence[Contents], target: Release
    ) -> Move:
        gained = lost = maybe_lost = maybe_gained = 0
        for before, after in zip(at_start, at_target, strict=True):
            gained |= after.has & ~before.has
            lost |= before.has & after.lacks
            maybe_lost |= before.has & after.unknown
            maybe_gained |= before.lacks & after.unknown
        not_found = at_target[0].not_found

        # Upstream took a reverted change out on purpose, so going without it is no loss.
        undecided = ~gained & ~self._reverted_in(target)
        lost &= undecided
        undecided &= ~lost
        not_found &= undecided
        undecided &= ~not_found
        maybe_lost &= undecided
        maybe_gained &= undecided & ~maybe_lost

        gained_batches = []
        for number in _members(gained | maybe_gained):
            batch = self.all[number]
            if maybe_gained >> number & 1:
                # It probably arrives, and leaving it out could hide something that breaks.
                batch = batch.breaking
            if batch.changes:
                gained_batches.append(batch)
        return Move(
            gained_batches,
            lost=self._changes_in(lost),
            maybe_lost=self._changes_in(maybe_lost),
            not_found=self._changes_in(not_found & at_start[0].has),
        )

    def contents(self, release: Release, platform: str | None) -> Contents:
        """It takes a few hundred bytes, so every release that was asked about is kept."""
        known = self._known_contents.get((release, platform))
        if known is None:
            known = self._judged(range(len(self.all)), release, platform)
            self._known_contents[release, platform] = known
        return known

    def _judged(self, numbers: Iterable[int], release: Release, platform: str | None) -> Contents:
        by_verdict = {True: 0, False: 0, None: 0}
        not_found = 0
        for number in numbers:
            presence = self._judge.presence(self.all[number].changes[0], release, platform)
            by_verdict[presence.has] |= 1 << number
            if presence.has is None and presence.basis is Basis.NOT_FOUND:
                not_found |= 1 << number
        return Contents(by_verdict[True], by_verdict[False], by_verdict[None], not_found)

    def _reverted_in(self, release: Release) -> int:
        version = release.version
        return sum(1 << number for number, revert in self._reverts if revert.contains(version))

    def _changes_in(self, bit_set: int) -> list[Change]:
        return _changes_of(self.all[number] for number in _members(bit_set))


def _members(bit_set: int) -> list[int]:
    numbers = []
    while bit_set:
        lowest_bit = bit_set & -bit_set
        numbers.append(lowest_bit.bit_length() - 1)
        bit_set ^= lowest_bit
    return numbers


def _changes_of(batches: Iterable[Batch]) -> list[Change]:
    return list(chain.from_iterable(batch.changes for batch in batches))
