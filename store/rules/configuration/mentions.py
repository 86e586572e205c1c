"""The changes whose notes name a cluster's settings, to explain an effect or to bring news."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from store.model.changes import BREAKING_KINDS, Change, DocumentKind, Kind
from store.model.names import is_distinctive
from store.model.versions import Series
from store.rules.configuration.effects import SettingEffect
from store.rules.configuration.reference import Reference
from store.rules.configuration.settings import Settings
from store.rules.notes import ProductNotes
from store.rules.remembering import remembered

FIXES = (Kind.SECURITY, Kind.FIX)

_NAME = re.compile(r"\w++(?:/\w++)?")


@dataclass(frozen=True, slots=True)
class Mention:
    change: Change
    setting: str  # "SelectType=select/cons_tres"


def mentions(settings: Settings, changes: Iterable[Change]) -> Iterator[Mention]:
    """Fixes that name a plugin or flag in use, and changes of behaviour that name any setting."""
    in_use, keys = _names_in_use(settings)
    reference = settings.reference
    for change in filter(_can_be_news, changes):
        names = _names_in(change.text)
        named = sorted(in_use[name] for name in in_use.keys() & names)
        if change.kind not in FIXES:
            if _needs_other_settings(change.text, in_use, reference):
                continue
            named += sorted(keys[name] for name in keys.keys() & names)
        if named:
            yield Mention(change, named[0])


def may_mention(settings: Settings, notes: ProductNotes) -> set[Change]:
    """The few of a product's changes that are worth giving to `mentions`."""
    in_use, keys = _names_in_use(settings)
    by_name = changes_by_name(notes)
    found = {change for name in in_use for change in by_name.get(name, ())}
    found.update(change for key in keys for change in by_name.get(key, ()) if change.breaks)
    return found


@remembered
def changes_by_name(notes: ProductNotes) -> Mapping[str, Sequence[Change]]:
    by_name = defaultdict(list)
    for change in filter(_can_be_news, notes.changes):
        for name in _names_in(change.text):
            by_name[name].append(change)
    return dict(by_name)


def _can_be_news(change: Change) -> bool:
    return (change.breaks or change.kind in FIXES) and change.document_kind is not DocumentKind.API


def explanation(effect: SettingEffect, notes: ProductNotes) -> Change | None:
    """The note that names an effect's setting, in the series where the effect began."""
    name = effect.verdict.word or effect.key
    if effect.since is None or not is_distinctive(name):
        return None
    name = name.lower()
    for change in _changes_taking_away(notes).get(effect.since.series, ()):
        if name in change.text.lower() and name in _names_in(change.text):
            return change
    return None


@remembered
def _changes_taking_away(notes: ProductNotes) -> Mapping[Series, Sequence[Change]]:
    by_series = defaultdict(list)
    for change in notes.changes:
        if change.kind in BREAKING_KINDS:
            by_series[change.first_entry.release.version.series].append(change)
    return dict(by_series)


def _names_in(text: str) -> frozenset[str]:
    return frozenset(_NAME.findall(text.lower()))


def _names_in_use(settings: Settings) -> tuple[dict[str, str], dict[str, str]]:
    """The plugins and flags in use, and the keys that are set, each by its lower-case name."""
    reference = settings.reference
    config = reference.config
    in_use: dict[str, str] = {}
    keys: dict[str, str] = {}
    for placed in (*settings.all, *settings.listed):
        setting = placed.setting
        if is_distinctive(setting.key) and not (placed.listed or setting.is_in_section):
            keys[setting.key.lower()] = setting.key
        if not reference.holds_words(setting.key):
            continue
        for word in setting.words:
            name = reference.plugin(setting.key, word)
            short_name = name.rpartition("/")[2].lower()
            if is_distinctive(name) and short_name not in config.built_in_plugins:
                in_use.setdefault(name.lower(), f"{setting.key}={word}")
            if short_name in config.nicknames:
                in_use.setdefault(short_name, f"{setting.key}={word}")
    return in_use, keys


def _needs_other_settings(text: str, in_use: dict[str, str], reference: Reference) -> bool:
    """Whether the note is about other sites: it names a plugin or flag that is not in use."""
    for name in _NAME.findall(text):
        is_choice = name.lower() in reference.plugins or name.lower() in reference.words
        if is_choice and is_distinctive(name) and name.lower() not in in_use:
            return True
    return False
