"""The values that describe a product's releases. All are immutable."""

from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct

from store.model.ancestry import Ancestry
from store.model.releases import Release
from store.model.versions import Version


class DocumentKind(StrEnum):
    """One kind's copy of a release never replaces another's."""

    CHANGES = "changes"  # the full list: NEWS, a changelog, a fix history
    SUMMARY = "summary"  # a major release's RELEASE_NOTES
    API = "api"  # REST API notes


class Kind(StrEnum):
    SECURITY = "security"
    NOTICE = "notice"
    REVERT = "revert"
    REMOVED = "removed"
    RENAMED = "renamed"
    DEPRECATED = "deprecated"
    DEFAULT = "default"
    FIX = "fix"
    ADDED = "added"
    CHANGED = "changed"


# After one of these, a name is gone or on its way out.
RETIRING_KINDS = (Kind.REMOVED, Kind.RENAMED, Kind.DEPRECATED)
BREAKING_KINDS = (*RETIRING_KINDS, Kind.DEFAULT)


@dataclass(frozen=True, slots=True)
class ApiChange:
    """What happened to one path of a REST API, or to a whole plugin if `path` is empty."""

    plugin: str  # "data_parser/v0.0.41"
    action: Kind  # ADDED, REMOVED, RENAMED, DEPRECATED or CHANGED
    path: str = ""
    new_path: str = ""  # where a renamed or moved path went
    generated: bool = False  # a row of a machine-made diff, not somebody's words


@dataclass(frozen=True, slots=True)
class Source:
    """The document that an entry was read from."""

    name: str
    url: str | None = None  # may hold "{line}"


# Every start makes all entries and changes, and a Struct takes a tenth of a dataclass's time.


class Entry(Struct, frozen=True):
    """One item of one release."""

    release: Release
    document_kind: DocumentKind
    kind: Kind
    text: str
    source: Source
    line: int = 0
    scope: str = ""
    heading: str = ""
    # Only a less trusted copy of the notes lists it here, so the listing proves nothing.
    doubtful: bool = False
    api: ApiChange | None = None

    @property
    def url(self) -> str | None:
        if self.source.url is None:
            return None
        return self.source.url.replace("{line}", str(self.line or 1))

    @property
    def is_generated(self) -> bool:
        """Whether it is a row of a machine-made API diff."""
        return self.api is not None and self.api.generated


class Change(Struct, frozen=True, eq=False):
    """One logical change: its entries on every branch, and what the commits add to them."""

    key: str  # made from its content, so it outlives a re-reading of the notes
    entries: tuple[Entry, ...]  # by version, the change lists' before the summaries'
    kind: Kind
    breaks: bool = False  # whether a site may have to change something because of it
    component: str = ""
    cves: tuple[str, ...] = ()
    tickets: tuple[str, ...] = ()  # "10298", or with the notes' own prefix: "slurm/265"
    commits: tuple[str, ...] = ()
    # For the fix of a regression, where the fault came in. Two numbers alone name a whole series.
    introduced: tuple[Version, ...] = ()
    shipped: Ancestry | None = None  # None where git history is missing or cannot be trusted
    reverted: Ancestry | None = None
    reverted_by: str = ""  # the key of the change that announces the revert, if the notes have one

    @property
    def first_entry(self) -> Entry:
        return self.entries[0]

    @property
    def text(self) -> str:
        return self.first_entry.text

    @property
    def product(self) -> str:
        return self.first_entry.release.product

    @property
    def document_kind(self) -> DocumentKind:
        return self.first_entry.document_kind

    @property
    def is_in_summary(self) -> bool:
        """Whether the summary of a release tells of it."""
        return self.entries[-1].document_kind is DocumentKind.SUMMARY
