"""What a question asks, apart from how it was worded.

A Query holds only plain values, so that a conversation can store it and a follow-up can edit it.
A subclass that adds no field has no `@dataclass` of its own, which would only slow every start.
"""

import datetime
from dataclasses import dataclass, fields, replace
from enum import StrEnum

from handlers.model.source_topic import SourceTopic
from store.model.advisories import Severity
from store.model.changes import Kind

LATEST = "latest"


@dataclass(frozen=True, slots=True)
class VersionRef:
    """A version as a question gives it: a number, LATEST, or a cluster's name."""

    label: str = ""  # "23.02.7", or "23.02" for the series
    cluster: str = ""
    platform: str | None = None
    build: str = ""  # where a package was named: "0.5.13-14.el9_7"


class ChangeType(StrEnum):
    SECURITY = "security"
    FIX = "fix"
    FEATURE = "feature"
    BREAKING = "breaking"
    REMOVAL = "removal"
    FATAL = "fatal"  # it stops a daemon from starting


@dataclass(frozen=True, slots=True)
class Filter:
    """Which changes a list should hold. An empty field lets everything through."""

    only: tuple[str, ...] = ()  # components or phrases, of which a change must have one
    without: tuple[str, ...] = ()
    types: tuple[ChangeType, ...] = ()
    without_types: tuple[ChangeType, ...] = ()
    since: datetime.date | None = None
    until: datetime.date | None = None

    def __bool__(self) -> bool:
        return self != Filter()

    def without_type_fix(self) -> "Filter":
        return replace(self, types=tuple(kind for kind in self.types if kind is not ChangeType.FIX))


@dataclass(frozen=True, slots=True)
class HoleFilter:
    """Which security holes a list should hold. An empty field lets everything through."""

    severities: tuple[Severity, ...] = ()
    since: datetime.date | None = None
    until: datetime.date | None = None
    bundled: bool | None = None  # only those in bundled libraries, or only the others
    unapplied: tuple[str, ...] = ()  # words that ask for more than this can do

    def __bool__(self) -> bool:
        return self != HoleFilter()


@dataclass(frozen=True, kw_only=True)
class ProductQuery:
    product: str
    # If the product was only guessed, a cluster stands for every product that it runs.
    is_product_named: bool = False


@dataclass(frozen=True, kw_only=True)
class VersionQuery(ProductQuery):
    """A question about some versions. The answer has a finding for each."""

    asked: tuple[VersionRef, ...] = ()


@dataclass(frozen=True, kw_only=True)
class MoveQuery(ProductQuery):
    """A question about going from one version to another. Either end may be left open."""

    start: VersionRef | None = None
    end: VersionRef | None = None


# One change


@dataclass(frozen=True, kw_only=True)
class TopicQuery(VersionQuery):
    """A question about something that it describes in words."""

    topic: str  # as typed, less its versions and clusters
    seeks: tuple[Kind, ...] = ()
    titled: tuple[str, ...] = ()  # the products that it calls by name
    implied: tuple[str, ...] = ()  # those, and the ones whose commands it names
    source: SourceTopic | None = None  # what of it the product's source knows


@dataclass(frozen=True, kw_only=True)
class FindChange(TopicQuery):
    """When was it fixed, added or changed, and do the asked versions have it?"""

    sources: tuple[VersionRef, ...] = ()  # where the fix or the fault is said to be
    mentioned: tuple[VersionRef, ...] = ()  # other versions, which only hint at its time
    change: str = ""  # the key of the change, once a conversation has settled which is meant


@dataclass(frozen=True, kw_only=True)
class FindReference(VersionQuery):
    tickets: tuple[str, ...] = ()
    commits: tuple[str, ...] = ()


class OptionHistory(TopicQuery):
    pass


# Names and messages in the source. Where the source does not know them, the topic is searched for.


class NameLifetime(TopicQuery):
    """Since when and until when does an option, plugin, field or C name exist?"""


class NameMeaning(TopicQuery):
    """What does an option mean? Of two versions: how does its documentation differ?"""


class LogMessage(TopicQuery):
    pass


# Security


@dataclass(frozen=True, kw_only=True)
class AdvisoryStatus(VersionQuery):
    ids: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class OpenVulnerabilities(VersionQuery):
    holes: HoleFilter = HoleFilter()


# Lists of changes


@dataclass(frozen=True, kw_only=True)
class ReleaseContents(VersionQuery):
    filter: Filter = Filter()


@dataclass(frozen=True, kw_only=True)
class ChangesBetween(MoveQuery):
    filter: Filter = Filter()


@dataclass(frozen=True, kw_only=True)
class LostChanges(MoveQuery):
    filter: Filter = Filter()


@dataclass(frozen=True, kw_only=True)
class KnownRegressions(VersionQuery):
    filter: Filter = Filter()


# Releases


class ReleaseDate(VersionQuery):
    pass


@dataclass(frozen=True, kw_only=True)
class LatestRelease(VersionQuery):
    """With a period: which releases came out in it, and which was the latest at its end?"""

    platform: str | None = None
    since: datetime.date | None = None
    until: datetime.date | None = None


class NeighbourRelease(VersionQuery):
    """Which releases came just before and just after?"""


@dataclass(frozen=True, kw_only=True)
class SupportStatus(VersionQuery):
    future_day: datetime.date | None = None  # on which support is asked about, if not today


@dataclass(frozen=True, kw_only=True)
class PlatformPacks(VersionQuery):
    """Whom a pack is for, and which packs are mandatory or must not be installed."""

    platform: str | None = None


# The REST API


@dataclass(frozen=True, kw_only=True)
class ApiVersions(VersionQuery):
    api_versions: tuple[str, ...] = ()  # "0.0.40"
    seeks: tuple[Kind, ...] = ()


class ApiField(TopicQuery):
    pass


# Upgrades


@dataclass(frozen=True, kw_only=True)
class StagedMove(MoveQuery):
    """A move that is answered hop by hop, with the settings that each hop affects."""

    hop: int | None = None  # only this hop of the way, from 1; -1 is the last
    settings: tuple[str, ...] = ()  # typed in the question: "SelectType=select/cons_res"
    attached: str = ""  # the key under which an earlier question's files are held


@dataclass(frozen=True, kw_only=True)
class UpgradePlan(StagedMove):
    filter: Filter = Filter()


class Runbook(StagedMove):
    pass


class Announcement(StagedMove):
    pass


class OneStepReach(MoveQuery):
    """How far does one step go from the start? Or, from where can the end be reached in one?"""


class Rollback(MoveQuery):
    pass


@dataclass(frozen=True, kw_only=True)
class MixedVersions(VersionQuery):
    """Do these parts work together? An asked cluster supplies the versions of the other parts."""

    parts: tuple[tuple[str, VersionRef], ...] = ()  # ("slurmd", its version)


@dataclass(frozen=True, kw_only=True)
class CheckConfiguration(MoveQuery):
    """Will the start's stored settings, or the attached files, work at the end?"""

    settings: tuple[str, ...] = ()  # typed in the question
    attached: str = ""  # the key under which an earlier question's files are held


# Clusters


class RecordUpgrade(MoveQuery):
    """The start, a cluster, is said to run the end now."""


class ShowCluster(VersionQuery):
    pass


# The rest


@dataclass(frozen=True, kw_only=True)
class FollowUp(MoveQuery):
    """An edit of the conversation's last Query. It is applied before any handler sees it."""

    asked: tuple[VersionRef, ...] = ()
    filter: Filter = Filter()
    holes: HoleFilter = HoleFilter()
    hop: int | None = None
    item: int | None = None  # of the last answer's numbered lists; -1 is the last
    parts: tuple[tuple[str, VersionRef], ...] = ()
    ids: tuple[str, ...] = ()  # of advisories
    api_versions: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Thanks:
    pass


@dataclass(frozen=True, kw_only=True)
class Help:
    pass


@dataclass(frozen=True, kw_only=True)
class NotUnderstood:
    search: FindChange | None = None  # its words, which could be searched for all the same
    unknown_cluster: str = ""


Query = (
    FindChange
    | FindReference
    | OptionHistory
    | NameLifetime
    | NameMeaning
    | LogMessage
    | AdvisoryStatus
    | OpenVulnerabilities
    | ReleaseContents
    | ChangesBetween
    | LostChanges
    | KnownRegressions
    | ReleaseDate
    | LatestRelease
    | NeighbourRelease
    | SupportStatus
    | PlatformPacks
    | ApiVersions
    | ApiField
    | UpgradePlan
    | Runbook
    | Announcement
    | OneStepReach
    | Rollback
    | MixedVersions
    | CheckConfiguration
    | RecordUpgrade
    | ShowCluster
    | FollowUp
    | Thanks
    | Help
    | NotUnderstood
)


def as_search(query: TopicQuery) -> FindChange:
    """The same question, put to the notes' words."""
    return FindChange(**{field.name: getattr(query, field.name) for field in fields(TopicQuery)})


def clusters_of(query: Query | ProductQuery) -> list[str]:
    """The clusters that a Query is about. Only those who may see the site may hear its answer."""
    versions: list[VersionRef | None] = []
    if isinstance(query, VersionQuery):
        versions += query.asked
    if isinstance(query, MoveQuery):
        versions += [query.start, query.end]
    if isinstance(query, FindChange):
        versions += [*query.sources, *query.mentioned]
    if isinstance(query, MixedVersions):
        versions += [version for _, version in query.parts]
    names = [version.cluster for version in versions if version and version.cluster]
    return list(dict.fromkeys(names))
