"""How a product's configuration is read and judged, as its catalog states it."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Literal

from msgspec import field

from store.model.catalog_table import BadValueError, CatalogTable, check_groups, check_versions
from store.model.conditions import check_conditions


class Effect(StrEnum):
    """What a release does with a setting, the gravest first."""

    FATAL = "fatal"  # a daemon does not start
    WARNING = "warning"  # it starts, and complains
    IGNORED = "ignored"
    CHANGED = "changed"  # a new default or meaning


class FileFormat(CatalogTable, frozen=True, kw_only=True):
    syntax: Literal["pairs", "yaml"] = "pairs"
    # Whether a line holds one pair, unless its first key opens a section with keys of its own.
    one_per_line: bool = False
    unknown_key: Effect = Effect.FATAL


class Rule(CatalogTable, frozen=True, kw_only=True):
    """Something that the daemons do, and that no reader of the source can see."""

    # Conditions, all of which hold. The first is what is reported.
    when: tuple[str, ...]
    unless: tuple[str, ...] = ()  # and none of these
    since: str | None = None
    until: str | None = None  # the first release that no longer does it
    # Text, because msgspec cannot read a union of an enum and a word.
    effect_name: str = field(name="effect")
    advice: str = ""

    def __post_init__(self) -> None:
        if not self.when:
            raise BadValueError("when", "it needs at least one condition")
        check_conditions("when", *self.when)
        check_conditions("unless", *self.unless)
        check_versions(since=self.since, until=self.until)
        choices = (*Effect, "accepted")
        if self.effect_name not in choices:
            raise BadValueError("effect", f"it must be one of {', '.join(choices)}")

    @property
    def effect(self) -> Effect | Literal["accepted"]:
        if self.effect_name == "accepted":
            return "accepted"
        return Effect(self.effect_name)


class ValueForm(CatalogTable, frozen=True, kw_only=True):
    """What the value of some keys must look like. It is compared, and never kept."""

    keys: tuple[str, ...]  # "Key", or "Section.Key"
    pattern: re.Pattern[str]  # matches a whole value
    effect: Effect = Effect.FATAL
    advice: str


class NewDefault(CatalogTable, frozen=True, kw_only=True):
    setting: str  # a condition; the default matters unless it holds
    since: str
    old: str
    new: str
    needs: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_conditions("setting", self.setting)
        check_conditions("needs", *self.needs)
        check_conditions("unless", *self.unless)
        check_versions(since=self.since)


class Config(CatalogTable, frozen=True, kw_only=True):
    formats: dict[str, FileFormat] = {}  # for each file, the main one first
    # For a product whose source is not read: each file's keys, with spaces between.
    keys: dict[str, str] = {}
    main_keys: tuple[str, ...] = ()  # only the main file has these, whatever its copy is called
    flag_keys: re.Pattern[str] | None = None  # lower-case keys whose values are plugins or flags
    plugin_keys: re.Pattern[str] | None = None  # keys that choose plugins; group 1 is the family
    families: dict[str, str] = {}  # where that group is not the family; empty for none
    nicknames: tuple[str, ...] = ()  # plugins that the notes name without their family
    # Commands that print every key whether it is set or not, and how to know their output.
    listings: dict[str, re.Pattern[str]] = {}

    first_release: str | None = None  # the oldest that the rules describe
    switches: tuple[str, ...] = ("yes", "no", "true", "false", "0", "1")
    switch_type: str = ""  # the parser's name for the type that takes them
    repeatable_type: str = ""  # and for the type of a key that may be set many times
    unlimited: tuple[str, ...] = ()  # words that pass for a number
    largest: dict[str, int] = {}  # for each numeric type of the parser
    # The effect of a key that the parser hands to one of these functions.
    reactions: dict[str, Effect] = {}
    # Plugin names that stay valid values once their code is gone.
    built_in_plugins: tuple[str, ...] = ()
    prefixed_families: tuple[str, ...] = ()  # whose plugins must be written with their family
    # What a word that is not on the list does, for the keys that do not just pass over it.
    strict_lists: dict[str, Effect] = {}
    same_lists: dict[str, str] = {}  # keys that take the words of another
    numeric_lists: tuple[str, ...] = ()  # those of them that also take any number
    # A condition, under which an Include with a * is skipped.
    wildcards_pass_if: str | None = None
    include_placeholder: str = ""  # stands for any text in the path of an Include
    forms: tuple[ValueForm, ...] = ()
    rules: tuple[Rule, ...] = ()
    defaults: tuple[NewDefault, ...] = ()
    advice: dict[str, str] = {}  # what to write instead of a key, or of a "Key=word"

    # Set by the catalog: the names that each release knows, as they ship with relbot.
    shipped_names: Path | None = None

    def __post_init__(self) -> None:
        check_groups(plugin_keys=self.plugin_keys)
        check_versions(first_release=self.first_release)
        if self.wildcards_pass_if is not None:
            check_conditions("wildcards_pass_if", self.wildcards_pass_if)

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(self.formats | dict.fromkeys(self.keys))
