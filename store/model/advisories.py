"""Public vulnerability records, cut down to what they say of one product."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from enum import StrEnum
from pathlib import Path

import msgspec

CHANGELOG = "changelog"  # in place of a database, for what a package's changelog says


class Severity(StrEnum):
    """The gravest first. An unrated hole may be of any size, so the mild ones must not bury it."""

    CRITICAL = "critical"
    HIGH = "high"
    UNRATED = "unrated"
    MEDIUM = "medium"
    LOW = "low"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)

    @classmethod
    def of_score(cls, score: float) -> "Severity":
        """The bands of CVSS 3 and 4."""
        if score >= 9:
            return cls.CRITICAL
        if score >= 7:
            return cls.HIGH
        if score >= 4:
            return cls.MEDIUM
        return cls.LOW


@dataclass(frozen=True, slots=True)
class AffectedRange:
    """Upstream versions that have a hole. An empty bound is no bound."""

    introduced: str = ""
    fixed: str = ""
    last_affected: str = ""
    limit: str = ""  # the range says nothing from this version on, which need not have a fix

    def __str__(self) -> str:
        if self.introduced and self.introduced == self.last_affected:
            return self.introduced
        words = []
        if self.introduced:
            words.append(f"≥ {self.introduced}")
        if self.last_affected:
            words.append(f"≤ {self.last_affected}")
        elif self.fixed or self.limit:
            words.append(f"< {self.fixed or self.limit}")
        return ", ".join(words) or "every version"


@dataclass(frozen=True, slots=True)
class PackageFix:
    """What one release of a distribution says of its own builds."""

    distribution: str  # "AlmaLinux:9"
    fixed: str = ""  # the first build without the hole: "0.5.13-14.el9_7"
    affected: tuple[str, ...] = ()  # while there is no fix, the builds that have the hole
    successors: tuple[str, ...] = ()  # builds that a changelog shows to descend from the fixed one


@dataclass(frozen=True, slots=True)
class Advisory:
    id: str
    product: str
    database: str = "OSV"  # or "NVD"; both may have a record under one id
    aliases: tuple[str, ...] = ()  # other names of the same hole
    covers: tuple[str, ...] = ()  # the separate holes that a distribution's update closes
    summary: str = ""
    severity: Severity = Severity.UNRATED
    score: float | None = None
    ranges: tuple[AffectedRange, ...] = ()
    # OSV's ranges start where the hole came in. NVD's often start at the oldest series in support.
    ranges_start_at_origin: bool = False
    packages: tuple[PackageFix, ...] = ()
    published: datetime.date | None = None
    modified: datetime.datetime | None = None
    withdrawn: bool = False
    first_loaded: datetime.datetime | None = None  # None for those that ship with relbot

    @property
    def url(self) -> str:
        if self.database == CHANGELOG:
            return ""
        if self.database == "NVD":
            return f"https://nvd.nist.gov/vuln/detail/{self.id}"
        return f"https://osv.dev/vulnerability/{self.id}"

    def as_json(self) -> str:
        return msgspec.json.encode(_without_defaults(self)).decode()

    @classmethod
    def from_json(cls, text: str) -> "Advisory":
        return msgspec.json.decode(text, type=cls)


def _without_defaults(value: object) -> object:
    """Most of a record's fields are empty, and msgspec writes every field of a dataclass."""
    if isinstance(value, tuple):
        return [_without_defaults(item) for item in value]
    if not is_dataclass(value):
        return value
    return {
        part.name: _without_defaults(getattr(value, part.name))
        for part in fields(value)
        if getattr(value, part.name) != part.default
    }


def current_advisories(copies: Iterable[Advisory]) -> tuple[Advisory, ...]:
    """Of each record's copies the newest, unless it was withdrawn.

    It is as old as its first copy.
    """
    newest: dict[tuple[str, str], Advisory] = {}
    for copy in copies:
        key = (copy.database, copy.id)
        kept = newest.setdefault(key, copy)
        first_loaded = None
        if kept.first_loaded and copy.first_loaded:
            first_loaded = min(kept.first_loaded, copy.first_loaded)
        if _recency(copy) >= _recency(kept):
            kept = copy
        newest[key] = replace(kept, first_loaded=first_loaded)
    return tuple(advisory for advisory in newest.values() if not advisory.withdrawn)


def _recency(advisory: Advisory) -> tuple[bool, float]:
    # NVD takes weeks to add ranges to a record.
    # A copy without them never replaces one that has them.
    tells_something = bool(advisory.ranges or advisory.packages or advisory.withdrawn)
    if advisory.modified is None:
        return tells_something, 0
    return tells_something, advisory.modified.timestamp()


@dataclass(frozen=True, slots=True)
class Feeds:
    """Where a sync looks for advisories. By default, nowhere."""

    folder: Path | None = None
    osv_url: str = ""
    nvd_url: str = ""
    # A site that syncs its notes from a mirror probably cannot reach the feeds, or
    # does not want to.
    despite_mirror: bool = False


NO_FEEDS = Feeds()


@dataclass(frozen=True, slots=True)
class FeedState:
    """How the last look at one feed went, for one product."""

    feed: str  # "OSV", "NVD" or "folder"
    synced_at: datetime.datetime | None = None  # the last success
    tried_at: datetime.datetime | None = None
    error: str = ""  # of the last try
    fingerprint: str = ""


@dataclass(slots=True)
class AdvisoryTally:
    """What came of reading some records."""

    records: int = 0
    kept: Mapping[str, int] = field(default_factory=dict)  # by product's title
    changed: int = 0  # of those kept, the new and the revised
    other_files: int = 0  # in a folder of advisories, and not read
    problems: list[str] = field(default_factory=list)
