"""The things that a plan lists, each with its evidence."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from store.model.changes import Change
from store.model.config_rules import Effect, Rule
from store.model.facts import Name
from store.model.versions import Version
from store.rules.configuration.effects import SettingEffect

LEAST_WEIGHT = 3  # of what a hop's short lists hold


class Consequence(IntEnum):
    """The gravest first."""

    STOPS = 1  # a daemon will not start, or data is lost
    NEEDS_ACTION = 2
    USERS_NOTICE = 3
    SCRIPTS = 4
    OTHER = 5


@dataclass(frozen=True, slots=True)
class OwnSetting:
    """What a hop does with a setting of the site's."""

    effect: SettingEffect


@dataclass(frozen=True, slots=True)
class RetiredSettings:
    """Settings of one file that stop working in the same way, for any site that has them."""

    file: str
    settings: tuple[str, ...]  # "CacheGroups", "SelectType=select/cons_res"
    effect: Effect
    advice: str
    since: Version


@dataclass(frozen=True, slots=True)
class NewRules:
    """A value that is no longer taken, or all of a hop's new limits on combining settings."""

    file: str
    rules: tuple[Rule, ...]
    effect: Effect
    since: Version


@dataclass(frozen=True, slots=True)
class RemovedNames:
    """Flags, variables, fields or programs of one kind that the source no longer has."""

    names: tuple[Name, ...]
    since: Version


@dataclass(frozen=True, slots=True)
class RemovedApi:
    # Each version of the API, and the first release without it.
    removals: tuple[tuple[str, Version], ...]


@dataclass(frozen=True, slots=True)
class NewAccount:
    name: str
    since: Version


@dataclass(frozen=True, slots=True)
class UnitChange:
    """The lines that differ in a systemd unit that is shipped."""

    unit: str
    added: tuple[str, ...]  # "User=slurm"
    removed: tuple[str, ...]
    account: NewAccount | None  # the one that it now runs as, if that changed
    since: Version


@dataclass(frozen=True, slots=True)
class PackagingChange:
    file: str
    kind: str  # of fact: packages, build options or requirements
    added: tuple[str, ...]
    removed: tuple[str, ...]
    since: Version


@dataclass(frozen=True, slots=True)
class GeneralAdvice:
    """What every move to a newer series needs."""

    text: str


Evidence = (
    OwnSetting
    | RetiredSettings
    | NewRules
    | RemovedNames
    | RemovedApi
    | UnitChange
    | PackagingChange
    | GeneralAdvice
)


class Concern(NamedTuple):
    """It has evidence from the source, a note of upstream's, or both.

    A long plan has thousands, and a named tuple is made in a fifth of a frozen dataclass's time.
    """

    consequence: Consequence  # it is listed under OTHER all the same, if the short lists are full
    weight: float  # how likely it is to matter, for the order and for what makes the short lists
    evidence: Evidence | None = None
    change: Change | None = None
    # In lower case: the settings and flags that it is about, and the daemons and commands.
    names: frozenset[str] = frozenset()
    parts: frozenset[str] = frozenset()
    breaks: bool = False  # as its note does

    @property
    def is_own(self) -> bool:
        return isinstance(self.evidence, OwnSetting)
