"""What ranking knows of every change, whatever the question: an array for each attribute."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence

import numpy as np

from store.model.changes import DocumentKind, Kind
from store.model.versions import Version
from store.rules.notes import ProductNotes
from store.search.arrays import Bools, Ints

_KIND_BITS = {kind: 1 << number for number, kind in enumerate(Kind)}


class Timeline:
    """One product's releases and series, numbered in order so that arrays can compare them."""

    def __init__(self, notes: ProductNotes) -> None:
        self.versions = [release.version for release in notes.releases]
        self.series = sorted({version.series for version in self.versions})
        # An entry holds the very object that the notes list, and identity hashes fastest.
        numbers = {id(release): number for number, release in enumerate(notes.releases)}
        first_listed = [numbers[id(change.first_entry.release)] for change in notes.changes]
        self.first_listed = np.array(first_listed)
        self.last_listed = self.first_listed.copy()
        for row, change in enumerate(notes.changes):
            if len(change.entries) > 1:
                self.last_listed[row] = max(numbers[id(entry.release)] for entry in change.entries)

    def series_number(self, version: Version) -> int:
        return bisect_left(self.series, version.series)

    def releases_between(self, older: Version, newer: Version) -> int:
        return bisect_left(self.versions, newer) - bisect_right(self.versions, older)

    def listed_after(self, version: Version) -> Bools:
        """By change: whether some later release lists it."""
        return self.last_listed >= bisect_right(self.versions, version)


class Attributes:
    """A row is a change. The products' rows follow one another."""

    def __init__(self, library: Sequence[ProductNotes]) -> None:
        self.notes = {notes.product.name: notes for notes in library}
        self.timelines = {name: Timeline(notes) for name, notes in self.notes.items()}
        self.rows_of: dict[str, slice] = {}
        changes = [change for notes in library for change in notes.changes]
        self.size = len(changes)

        self.product = np.zeros(self.size, int)
        self.series = np.zeros(self.size, int)
        # From near 0 in the first series to 1 in the last.
        self.recency = np.zeros(self.size, np.float32)
        self.opens_series = np.zeros(self.size, bool)
        start = 0
        for number, (name, timeline) in enumerate(self.timelines.items()):
            rows = self.rows_of[name] = slice(start, start + len(timeline.first_listed))
            start = rows.stop
            series = np.array([timeline.series_number(version) for version in timeline.versions])
            opens_series = np.array([version.opens_series for version in timeline.versions])
            self.product[rows] = number
            self.series[rows] = series[timeline.first_listed]
            self.recency[rows] = (self.series[rows] + 1) / len(timeline.series)
            self.opens_series[rows] = opens_series[timeline.first_listed]

        self._kinds = np.array([_KIND_BITS[change.kind] for change in changes], np.uint16)
        self.breaks = np.array([change.breaks for change in changes])
        self.document_kinds = [change.document_kind for change in changes]
        self.in_change_list = np.array(
            [kind is DocumentKind.CHANGES for kind in self.document_kinds]
        )
        in_summary = [change.is_in_summary for change in changes]
        self.highlighted = self.in_change_list & in_summary
        # How likely a change is to be asked about, before any word is compared.
        prominence = 0.6 * self.recency + 0.4 * self.highlighted + 0.2 * self.breaks
        self.prominence = prominence.astype(np.float32)

    def is_of_kind(self, rows: Ints, *kinds: Kind) -> Bools:
        wanted = sum(_KIND_BITS[kind] for kind in kinds)
        matches: Bools = self._kinds.take(rows) & wanted != 0
        return matches

    def is_of_product(self, rows: Ints, names: Collection[str]) -> Bools:
        is_wanted = np.array([name in names for name in self.rows_of])
        return is_wanted.take(self.product.take(rows))

    def first_series(self, rows: Ints) -> Ints:
        """By product: the number of the first series that any of these rows is of."""
        first = np.full(len(self.notes), len(self.series))
        np.minimum.at(first, self.product.take(rows), self.series.take(rows))
        return first
