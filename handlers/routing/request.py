"""A question, taken apart."""

import re
from dataclasses import dataclass

from handlers.routing.cues import Cue
from store.catalog.product import Product
from store.model import Change, Release
from store.notes import ProductNotes
from store.versions import Version

_IDENTIFIER = re.compile(r".[A-Z]|[_/.]")
_TOPIC_MARK = r"\b(?:in|for|about|on|regarding|to|with|affecting|touching|around|concerning)(?: the)? {0}\b"
_TOPIC_MARK += r"|\b{0}[- ](?:related|fixes|changes|bugs)\b"
_RANGE_LINK = re.compile(r"\b(?:to|and|vs|versus|or|from|over|through|until|since|than|with)\b", re.I)
_NAMES_START = re.compile(
    r"\b(?:(?<!missing )from|over|since|than|compared (?:to|with)|(?:are|we're|am|i'm) on|running) (?:\w+ )?$", re.I
)


@dataclass(frozen=True, slots=True)
class Target:
    """A version that a question is about: typed, meant by "latest", or run by a cluster."""

    version: Version
    release: Release | None  # None if the notes lack it; for a series, its latest
    platform: str | None = None
    span: tuple[int, int] = (0, 0)
    is_series: bool = False
    is_latest: bool = False  # the question said "latest", not this number
    cluster: str = ""
    runs_more: bool = False  # the cluster runs other products too, so its version alone is unclear

    @property
    def label(self) -> str:
        return self.version.series_label if self.is_series else (self.release or self).version.label

    def name(self, product: Product) -> str:
        """ "prod (23.11.7)" or "Slurm 23.11.7"."""
        titled = f"{product.title} {self.label}"
        return f"{self.cluster} ({titled if self.runs_more else self.label})" if self.cluster else titled


@dataclass(frozen=True, slots=True)
class Request:
    text: str
    notes: ProductNotes  # of the product that it is most likely about
    cues: frozenset[Cue]
    topic: tuple[str, ...]  # the words that say what it is about, without those that frame the question
    targets: tuple[Target, ...] = ()  # as they stand in the text
    asked: tuple[Target, ...] = ()  # those that a yes or no would be about
    platform: str | None = None
    products: frozenset[str] = frozenset()  # the loaded products that it points to
    unloaded: tuple[Product, ...] = ()  # products that it names, of which nothing is loaded
    cves: tuple[str, ...] = ()
    tickets: tuple[str, ...] = ()
    commits: tuple[str, ...] = ()
    change: Change | None = None  # what "that" stands for in a follow-up

    def has(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)

    def before(self, target: Target) -> str:
        return self.text[: target.span[0]]

    @property
    def about_site(self) -> bool:
        return any(target.cluster for target in self.targets)

    @property
    def is_bare(self) -> bool:
        """Whether it names no particular problem. A stray word or two is just how somebody talks."""
        return len(self.topic) <= 2 and not self.names

    @property
    def names(self) -> list[str]:
        """The topic's commands, options and other identifiers."""
        components = {component.lower() for component in self.notes.product.components}
        return [word for word in self.topic if word.lower() in components or _IDENTIFIER.search(word)]

    @property
    def about(self) -> list[str]:
        """The topic, if the question marks it as one: "for reservations", "about power saving", "backfill fixes"."""
        marked = any(re.search(_TOPIC_MARK.format(re.escape(word)), self.text, re.I) for word in self.topic)
        return list(self.topic) if marked else []

    @property
    def is_range(self) -> bool:
        """Whether its versions are joined as the ends of something: "A to B", "between A and B"."""
        if len(self.targets) < 2 or self.targets[-1].span == (0, 0):
            return False
        between = self.text[self.targets[0].span[1] : self.targets[-1].span[0]]
        return between == " " or (len(between.split()) <= 4 and bool(_RANGE_LINK.search(between)))

    @property
    def ends(self) -> tuple[Target, Target]:
        """Where a move starts and ends. "To B from A" and "what does B have over A" name the end first."""
        first, last = self.targets[0], self.targets[-1]
        if bool(first.cluster) != bool(last.cluster):
            return (first, last) if first.cluster else (last, first)
        return (last, first) if _NAMES_START.search(self.before(last)) else (first, last)
