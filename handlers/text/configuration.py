"""What the release notes say about a cluster's configuration."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from handlers.model.answer import Code, Line, Link
from handlers.text.setting_effects import effect_line
from handlers.text.wording import linked
from store.model.changes import Change, Kind
from store.model.configuration import ConfigFile
from store.rules.configuration.effects import SettingEffect
from store.rules.configuration.mentions import explanation, mentions
from store.rules.configuration.reference import Reference
from store.rules.configuration.settings import Settings
from store.rules.notes import ProductNotes

_WHAT_HAPPENS = {Kind.SECURITY: "gets a security fix", Kind.FIX: "gets a fix"}


@dataclass(frozen=True, slots=True)
class NamedSetting:
    change: Change
    line: Line


def named_settings(
    files: Sequence[ConfigFile], reference: Reference, changes: Iterable[Change]
) -> list[NamedSetting]:
    """Those of the changes that name a setting in use, with the ordinary fixes last.

    A note that names a setting does not say what happens to it. `check_settings` does.
    """
    if not (files and reference.config.files):
        return []
    named = []
    for mention in mentions(Settings(files, reference), changes):
        change = mention.change
        what_happens = _WHAT_HAPPENS.get(change.kind, "is named by a change")
        version = change.first_entry.release.version
        line = (
            Code(mention.setting),
            f" {what_happens} in ",
            linked(version.label, change.first_entry.url),
            f": “{change.text}”",
        )
        named.append(NamedSetting(change, line))
    return sorted(named, key=lambda found: found.change.kind is Kind.FIX)


def explained_line(found: SettingEffect, notes: ProductNotes | None) -> Line:
    """An effect, with a link to the note that announces it, if there is one."""
    change = notes and explanation(found, notes)
    if change and change.first_entry.url:
        return (*effect_line(found), " ", Link("Release note", change.first_entry.url))
    return effect_line(found)
