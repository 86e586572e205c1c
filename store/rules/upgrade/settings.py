"""What a hop does with settings: the site's own, and any that a site could have."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from store.model.conditions import parse_condition
from store.model.config_names import KnownName, NameKind
from store.model.config_rules import Effect, Rule
from store.model.configuration import ConfigFile, Setting
from store.model.versions import Version, parse_version
from store.rules.configuration.effects import SettingEffect, check_settings
from store.rules.configuration.reference import Reference, ReleaseNames
from store.rules.configuration.verdicts import Cause
from store.rules.upgrade.concerns import Concern, Consequence, NewRules, OwnSetting, RetiredSettings

# Whatever a site is known to have comes before all that it might have.
_OWN_WEIGHTS = {Effect.FATAL: 100, Effect.WARNING: 90, Effect.IGNORED: 80, Effect.CHANGED: 70}
_WEIGHTS = {Effect.FATAL: 8, Effect.WARNING: 8, Effect.IGNORED: 4}
# Nothing but a rule tells of a value that is ignored.
_RULE_WEIGHTS = {Effect.FATAL: 6, Effect.WARNING: 6, Effect.IGNORED: 7}
_COMBINATION_WEIGHT = 4  # few sites have any one


def own_concern(found: SettingEffect, reference: Reference) -> Concern:
    homes = reference.homes(found.key) or reference.config.files
    file = next((home for home in homes if found.file.endswith(home)), homes[0])
    return Concern(
        _consequence(found.effect),
        _OWN_WEIGHTS[found.effect],
        OwnSetting(found),
        names=frozenset([_name_of(found)]),
        parts=_readers(file, reference),
    )


def _name_of(found: SettingEffect) -> str:
    return (found.verdict.word or found.key).lower()


@lru_cache(maxsize=256)
def possible_concerns(reference: Reference, start: Version, end: Version) -> tuple[Concern, ...]:
    """Each setting that the start takes, and that the end refuses, complains of or ignores."""
    older, newer = reference.release_for(start), reference.release_for(end)
    if older is None or newer is None:
        return ()
    return (*_retired(reference, older, newer), *_new_rules(reference, older, newer))


def _retired(reference: Reference, older: Version, newer: Version) -> Iterator[Concern]:
    """Puts all that may have stopped working to the rule that judges a site's own files."""
    check = check_settings(_suspects(reference, older, newer), reference, newer, newer)
    assert check
    groups: dict[tuple[str, Effect, str, Version], dict[str, SettingEffect]] = defaultdict(dict)
    for found in check.effects:
        verdict = found.verdict
        if found.since and found.since > older and found.key and verdict.cause is not Cause.RULE:
            group = groups[found.file, found.effect, verdict.advice, found.since]
            group.setdefault(_name_of(found), found)
    for (file, effect, advice, since), by_name in groups.items():
        settings = tuple(found.setting for found in by_name.values())
        # The catalog has advice for the settings that sites are known to use.
        weight = _WEIGHTS[effect] + 2 * bool(advice)
        evidence = RetiredSettings(file, settings, effect, advice, since)
        readers = _readers(file, reference)
        yield Concern(_consequence(effect), weight, evidence, None, frozenset(by_name), readers)


def _suspects(reference: Reference, older: Version, newer: Version) -> list[ConfigFile]:
    before, after = reference.at(older), reference.at(newer)
    settings: dict[str, dict[Setting, None]] = defaultdict(dict)
    for known in reference.table.names:
        was_lost = before.has(known) and not after.has(known)
        is_handling = known.kind is NameKind.HANDLING
        is_newly_refused = is_handling and after.has(known) and not before.has(known)
        if was_lost or is_newly_refused:
            for file, setting in _settings_using(known, before, reference):
                settings[file][setting] = None
    return [ConfigFile(file, file, tuple(found)) for file, found in settings.items()]


def _settings_using(
    known: KnownName, names: ReleaseNames, reference: Reference
) -> Iterator[tuple[str, Setting]]:
    """They are marked as conditional, so that they are not judged as if one file held them all."""
    file, _, within = known.scope.partition(" ")
    if known.kind in (NameKind.KEY, NameKind.HANDLING):
        yield file, Setting(known.name, section=within, conditional=True)
    elif known.kind is NameKind.WORD:
        yield file, Setting(within, (known.name,), conditional=True)
    elif known.kind is NameKind.PLUGIN:
        main_file, family = reference.config.files[0], known.name.partition("/")[0]
        for key in _plugin_keys(reference)[family]:
            if names.find(NameKind.KEY, main_file, key):
                yield main_file, Setting(key, (known.name,), conditional=True)


@lru_cache(maxsize=8)
def _plugin_keys(reference: Reference) -> dict[str, list[str]]:
    """The keys that choose from each family of plugins."""
    keys = defaultdict(list)
    for known in reference.table.within(NameKind.KEY, reference.config.files[0]):
        keys[reference.family(known.name)].append(known.name)
    return keys


def _new_rules(reference: Reference, older: Version, newer: Version) -> Iterator[Concern]:
    combinations: dict[tuple[str, Effect], list[tuple[Version, Rule]]] = defaultdict(list)
    for rule in reference.config.rules:
        since, until = parse_version(rule.since or ""), parse_version(rule.until or "")
        if not (isinstance(rule.effect, Effect) and since and older < since <= newer):
            continue
        if until and until <= newer:
            continue
        file = parse_condition(rule.when[0]).file or reference.config.files[0]
        if _needs_something_new(rule, reference.at(older), file):
            continue
        since = reference.release_from(since)
        if len(rule.when) > 1 or rule.unless:
            combinations[file, rule.effect].append((since, rule))
            continue
        evidence = NewRules(file, (rule,), rule.effect, since)
        weight = _RULE_WEIGHTS.get(rule.effect, 0)
        readers = _readers(file, reference)
        yield Concern(_consequence(rule.effect), weight, evidence, None, _names_of(rule), readers)
    for (file, effect), dated in combinations.items():
        rules = tuple(rule for _, rule in dated)
        evidence = NewRules(file, rules, effect, max(since for since, _ in dated))
        readers = _readers(file, reference)
        yield Concern(_consequence(effect), _COMBINATION_WEIGHT, evidence, parts=readers)


def _needs_something_new(rule: Rule, names: ReleaseNames, file: str) -> bool:
    """Whether it is about a key or flag that came later, which no site can have set yet."""
    condition = parse_condition(rule.when[0])
    kind, scope, alternatives = NameKind.KEY, file, condition.key
    if condition.operator == "=":
        kind, scope, alternatives = NameKind.WORD, f"{file} {condition.key}", condition.operand
    rows = [row for name in alternatives.split("|") for row in names.table.named(kind, scope, name)]
    return bool(rows) and not any(map(names.has, rows))


def _names_of(rule: Rule) -> frozenset[str]:
    condition = parse_condition(rule.when[0])
    if condition.operator == "=":
        return frozenset(condition.operand.lower().split("|"))
    return frozenset(condition.key.lower().split("|"))


def _consequence(effect: Effect) -> Consequence:
    if effect is Effect.FATAL:
        return Consequence.STOPS
    return Consequence.NEEDS_ACTION


def _readers(file: str, reference: Reference) -> frozenset[str]:
    readers: Sequence[str] = reference.product.upgrade.read_by.get(file, ())
    return frozenset([file, *readers])
