"""The defaults that change for what a cluster's files leave unset."""

from collections.abc import Iterator
from dataclasses import dataclass

from store.model.conditions import Condition, parse_condition
from store.model.config_names import KnownName, NameKind
from store.model.config_rules import NewDefault
from store.model.facts import is_present
from store.model.versions import Version, parse_version
from store.rules.configuration.reference import Reference
from store.rules.configuration.settings import Settings


@dataclass(frozen=True, slots=True)
class DefaultChange:
    file: str
    key: str
    word: str  # if only one flag of the key is meant
    since: Version
    old: str
    new: str
    certain: bool  # false if the key may be set in something that was not read
    listed: bool


def changed_defaults(
    settings: Settings, release: Version, current: Version | None
) -> Iterator[DefaultChange]:
    reference = settings.reference
    names = reference.at(release)
    latest: dict[str, tuple[Version, NewDefault]] = {}
    for default in (*_derived(reference, release), *reference.config.defaults):
        since = parse_version(default.since)
        if since and since <= release and (current is None or current.base < since.base):
            latest[default.setting] = (reference.release_from(since), default)

    for since, default in latest.values():
        condition = parse_condition(default.setting)
        kind, key = settings.kind_of(condition), condition.key
        if not names.find(NameKind.KEY, kind, key) or names.find(NameKind.HANDLING, kind, key):
            continue  # the release does not use the key
        if any(map(settings.holds, default.unless)) or not all(map(settings.holds, default.needs)):
            continue
        if place := _where_unset(condition, default, settings):
            file, listed = place
            certain = not listed and settings.rules_out(condition)
            yield DefaultChange(
                file, key, condition.operand, since, default.old, default.new, certain, listed
            )


def _where_unset(
    condition: Condition, default: NewDefault, settings: Settings
) -> tuple[str, bool] | None:
    """The file that leaves it unset, or may, and whether that is only a listing."""
    kind = settings.kind_of(condition)
    matches = list(settings.matches(condition))
    if any(not match.placed.listed for match in matches):
        return None
    for file in settings.files:
        if file.name == kind:
            return file.label, False
    # A listing that shows anything but the old default shows somebody's choice.
    for match in matches:
        shown = {word.lower() for word in match.placed.setting.words}
        if not condition.operand and default.old.lower() in shown:
            return match.placed.file.label, True
    return None


def _derived(reference: Reference, release: Version) -> Iterator[NewDefault]:
    """For each key whose default the source states, the last change of it up to a release."""
    names = reference.at(release)
    first = reference.at(reference.releases[0]).position
    for file in reference.config.formats:
        for now in filter(names.has, names.table.within(NameKind.DEFAULT, file)):
            rows = names.table.named(NameKind.DEFAULT, file, now.name)
            ends = {_end(row, names.position): row for row in rows if row is not now}
            end = max(ends, default=0)
            if end > first and is_present(now.present, end):
                setting = now.name
                if file != reference.config.files[0]:
                    setting = f"{file} {now.name}"
                since = names.table.releases[end].label
                yield NewDefault(setting=setting, since=since, old=ends[end].detail, new=now.detail)


def _end(row: KnownName, position: int) -> int:
    """The position after the last release before this one that has the row."""
    return (row.present & (1 << position) - 1).bit_length()
