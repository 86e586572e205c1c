"""How a product is upgraded, as its catalog file states it."""

import datetime
from enum import StrEnum

from store.model.catalog_table import CatalogTable, check_versions


class Section(StrEnum):
    """What a part of upstream's summary of a major release is about."""

    NOTICES = "notices"
    HIGHLIGHTS = "highlights"
    FEATURES = "features"
    REMOVALS = "removals"
    PACKAGING = "packaging"
    CONFIGURATION = "configuration"
    COMMANDS = "commands"
    INTERFACES = "interfaces"


class Window(CatalogTable, frozen=True, kw_only=True):
    """From `since` on, a release takes over the state of the `accepts` series before it."""

    since: str
    accepts: int

    def __post_init__(self) -> None:
        check_versions(since=self.since)


class Topics(CatalogTable, frozen=True, kw_only=True):
    """Lower-case words that tell whom a change concerns."""

    users: frozenset[str] = frozenset()  # the commands that ordinary users type
    operators: frozenset[str] = frozenset()  # what only administrators do with those
    # Packages, units, the database, and plugins of the site's own.
    installation: frozenset[str] = frozenset()
    scripts: frozenset[str] = frozenset()  # what programs read


class Upgrade(CatalogTable, frozen=True, kw_only=True):
    windows: tuple[Window, ...] = ()
    support_months: int | None = None  # counted from a series' first release
    support_ends: dict[str, datetime.date] = {}  # by series, where upstream departed from that
    downgrades: bool = True  # if not, they are allowed only within a series
    # The components that may run at different versions, in the order of upgrading them.
    parts: tuple[str, ...] = ()
    main_part: str = ""  # the one that a version stands for, if no part is named with it
    guide: str | None = None

    # The runbook. Backticks set off what to type, and {start} and {end} stand for a hop's versions.
    preparation: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()  # what to do at each hop, in order
    checks: tuple[str, ...] = ()  # after each hop
    between_hops: tuple[str, ...] = ()
    rollback: tuple[str, ...] = ()  # from a hop to a newer series
    rollback_in_series: tuple[str, ...] = ()
    # What any move to a newer series needs, whatever its notes say.
    every_series: tuple[str, ...] = ()
    outage: str = ""  # what users are told to expect during the work

    # The ranking.
    sections: dict[Section, tuple[str, ...]] = {}  # lower-case words in the headings of each
    topics: Topics = Topics()
    read_by: dict[str, tuple[str, ...]] = {}  # the daemons that read each configuration file
    fatal_calls: tuple[str, ...] = ()  # the functions of the source that print a message and exit
