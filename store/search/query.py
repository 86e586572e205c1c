"""What a search is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from store.model.changes import Change, Kind
from store.model.releases import Release
from store.model.versions import Version


@dataclass(frozen=True, slots=True)
class SearchQuery:
    """Products are given by name, and the mappings are by product."""

    # As typed, log lines and all, but with versions, clusters and products' names blanked.
    text: str
    kinds: frozenset[Kind] = frozenset()  # of change that it asks for
    versions: Mapping[str, Version] = field(default_factory=dict)  # a hint of when
    titled: frozenset[str] = frozenset()  # the products that it calls by name, loaded or not
    named: frozenset[str] = frozenset()  # those, and the ones whose commands or daemons it names
    products: frozenset[str] = frozenset()  # search these alone
    preferred: frozenset[str] = frozenset()  # those that the site runs, which come first
    # The releases asked about.
    running: Mapping[str, Sequence[Release]] = field(default_factory=dict)
    # Where the fix or fault is said to be.
    cited: Mapping[str, Sequence[Version]] = field(default_factory=dict)

    def asks_for(self, *kinds: Kind) -> bool:
        """Whether it asks for one of these, and no fix. "It crashes since we added X" does not."""
        return Kind.FIX not in self.kinds and not self.kinds.isdisjoint(kinds)

    @property
    def is_about_fault(self) -> bool:
        """By default a description is taken for a symptom, since that is the safe mistake."""
        return not self.asks_for(Kind.ADDED, Kind.REMOVED, Kind.RENAMED, Kind.DEPRECATED)

    @property
    def rules_out_features(self) -> bool:
        return Kind.FIX in self.kinds and Kind.ADDED not in self.kinds


class Certainty(IntEnum):
    """That the first hit is the change that was meant."""

    NONE = 0
    POSSIBLE = 1
    LIKELY = 2
    SURE = 3


@dataclass(frozen=True, slots=True)
class Hit:
    change: Change
    score: float  # comparable between the hits of one search, whatever their products


@dataclass(frozen=True, slots=True)
class Results:
    hits: tuple[Hit, ...] = ()  # best first
    certainty: Certainty = Certainty.NONE
    equals: int = 0  # how many leading hits answer the question equally well
    # These two are best first as well, and need not be among the hits.
    near: tuple[Change, ...] = ()  # the best, and what is worth a look beside it
    lookalikes: tuple[Change, ...] = ()  # the other changes that the question fits about as well
    may_reassure: bool = False  # whether it is identified well enough to say that a version has it
    rules_out_features: bool = False  # it was taken to be about a bug
    is_too_old: bool = False  # the fault is said to be new, and the first hit is years old
    words_found: float = 0  # the share of the question, by weight, that the first hit has
    repairs: tuple[tuple[str, str], ...] = ()  # (typed, read as)

    @property
    def changes(self) -> list[Change]:
        return [hit.change for hit in self.hits]

    @property
    def best(self) -> list[Change]:
        return self.changes[: self.equals]

    @property
    def similar(self) -> list[Change]:
        """The near changes and then the lookalikes, each once."""
        return list(dict.fromkeys([*self.near, *self.lookalikes]))
