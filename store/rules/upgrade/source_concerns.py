"""The concerns that the source proves: names that are gone, and changed units and packages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from store.model.facts import FactKind
from store.model.product import Product
from store.model.versions import Version
from store.rules.upgrade.concerns import (
    Concern,
    Consequence,
    NewAccount,
    PackagingChange,
    RemovedApi,
    RemovedNames,
    UnitChange,
)
from store.rules.upgrade.source import DatedFact, SourceDiff

# These only describe a unit or order it among others, so a site's own copy works as before.
_HARMLESS_UNIT_KEYS = frozenset(
    ("Description", "Documentation", "After", "Before", "Wants", "WantedBy")
)
# With one of these changed, a site's own copy of the unit may no longer suit the daemon.
_STARTING_UNIT_KEYS = frozenset(("Type", "ExecStart", "ExecReload", "Delegate"))
_NAME_WEIGHTS = {
    FactKind.PROGRAM: 8,
    FactKind.FLAG: 7,
    FactKind.FIELD: 5,
    FactKind.VARIABLE: 6,
    FactKind.SUBOPTION: 1,
}
# How much it matters that one came, and that one went.
_PACKAGING_WEIGHTS = {
    FactKind.PACKAGE: (4, 7),
    FactKind.BUILD_OPTION: (0, 5),
    FactKind.REQUIREMENT: (4, 0),
}


def source_concerns(diff: SourceDiff, product: Product) -> Iterator[Concern]:
    yield from _removed_api_versions(diff, product)
    yield from _unit_changes(diff)
    yield from _packaging_changes(diff)


def removed_names(diff: SourceDiff, product: Product) -> list[DatedFact]:
    """What users and their scripts may have relied on. Settings have a rule of their own."""
    return [
        fact
        for fact in diff.removed
        if fact.name.kind in _NAME_WEIGHTS
        and fact.name.scope.partition(" ")[0] not in product.config.files
    ]


def unannounced_removals(
    facts: Sequence[DatedFact], diff: SourceDiff, product: Product
) -> Iterator[Concern]:
    """A concern for each kind of name and audience. An undocumented variable was internal."""
    groups: dict[tuple[str, Consequence], list[DatedFact]] = defaultdict(list)
    for fact in facts:
        if fact.name.kind != FactKind.VARIABLE or fact.name.name.lower() in diff.documented:
            groups[fact.name.kind, audience_of(fact, product)].append(fact)
    for (kind, consequence), group in groups.items():
        names = tuple(fact.name for fact in group)
        yield Concern(
            consequence,
            _NAME_WEIGHTS[FactKind(kind)],
            RemovedNames(names, max(fact.since for fact in group)),
            names=frozenset(name.name.lower() for name in names),
            parts=frozenset(name.scope.partition(" ")[0] for name in names),
        )


def audience_of(fact: DatedFact, product: Product) -> Consequence:
    name = fact.name
    command = name.scope.partition(" ")[0]
    if name.kind == FactKind.VARIABLE or command in product.upgrade.topics.users:
        return Consequence.USERS_NOTICE
    if name.kind == FactKind.FIELD:
        return Consequence.SCRIPTS
    return Consequence.NEEDS_ACTION


def _removed_api_versions(diff: SourceDiff, product: Product) -> Iterator[Concern]:
    gone: dict[str, Version] = {}
    for fact in diff.removed:
        if fact.name.kind == FactKind.PLUGIN:
            gone |= dict.fromkeys(product.api.versions_in(fact.name.name), fact.since)
    # A version's code may only have moved to a plugin of another kind.
    new_plugins = [fact.name.name for fact in diff.added if fact.name.kind == FactKind.PLUGIN]
    kept = product.api.versions_in(" ".join(new_plugins))
    removals = {version: since for version, since in gone.items() if version not in kept}
    if removals:
        evidence = RemovedApi(tuple(sorted(removals.items())))
        parts = frozenset([product.api.server])
        yield Concern(
            Consequence.NEEDS_ACTION, 10, evidence, names=frozenset(removals), parts=parts
        )


def _unit_changes(diff: SourceDiff) -> Iterator[Concern]:
    added = _unit_lines(diff.added, diff)
    removed = _unit_lines(diff.removed, diff)
    for unit in sorted({*added, *removed}):
        facts = [*added[unit], *removed[unit]]
        account = _new_account(added[unit])
        new_lines = tuple(_unit_line(fact, removed[unit]) for fact in reversed(added[unit]))
        old_lines = tuple(_unit_line(fact, added[unit]) for fact in removed[unit])
        evidence = UnitChange(
            unit, new_lines, old_lines, account, max(fact.since for fact in facts)
        )
        consequence, weight = Consequence.NEEDS_ACTION, 4.0
        if account:
            consequence, weight = Consequence.STOPS, 10.5
        elif any(fact.name.name in _STARTING_UNIT_KEYS for fact in facts):
            weight = 9.5
        yield Concern(consequence, weight, evidence, parts=frozenset([unit.partition(".")[0]]))


def _new_account(added_lines: Sequence[DatedFact]) -> NewAccount | None:
    for fact in added_lines:
        if fact.name.name == "User":
            return NewAccount(fact.detail, fact.since)
    return None


def _unit_lines(facts: Sequence[DatedFact], diff: SourceDiff) -> dict[str, list[DatedFact]]:
    """By unit, for those that the older release ships too."""
    by_unit = defaultdict(list)
    for fact in facts:
        name = fact.name
        matters = name.kind == FactKind.UNIT_SETTING and name.name not in _HARMLESS_UNIT_KEYS
        if matters and name.scope in diff.old_files:
            by_unit[name.scope].append(fact)
    return by_unit


def _unit_line(fact: DatedFact, other_side: Sequence[DatedFact]) -> str:
    """Of a command line, only the words that differ."""
    key, words = fact.name.name, fact.detail.split()
    counterparts = [other for other in other_side if other.name.name == key]
    others = {word for other in counterparts for word in other.detail.split()}
    differing = [word for word in words if word not in others]
    if 0 < len(differing) < len(words):
        return f"{key}=… {' '.join(differing)}"
    return f"{key}={fact.detail}"


def _packaging_changes(diff: SourceDiff) -> Iterator[Concern]:
    all_added = [fact for fact in diff.added if fact.name.kind in _PACKAGING_WEIGHTS]
    all_removed = [fact for fact in diff.removed if fact.name.kind in _PACKAGING_WEIGHTS]
    changed = {(fact.name.scope, fact.name.kind) for fact in (*all_added, *all_removed)}
    for file, kind in sorted(changed):
        if file not in diff.old_files:
            continue
        added = _of_file(all_added, file, kind)
        removed = _of_file(all_removed, file, kind)
        if kind == FactKind.REQUIREMENT:
            removed = []  # one that leaves the list has often only become optional
        if not (added or removed):
            continue
        weight_if_added, weight_if_removed = _PACKAGING_WEIGHTS[FactKind(kind)]
        weight = max(weight_if_added * bool(added), weight_if_removed * bool(removed))
        since = max(fact.since for fact in (*added, *removed))
        evidence = PackagingChange(file, kind, _as_typed(added), _as_typed(removed), since)
        yield Concern(Consequence.NEEDS_ACTION, weight, evidence)


def _of_file(facts: Sequence[DatedFact], file: str, kind: str) -> list[DatedFact]:
    return [fact for fact in facts if fact.name.scope == file and fact.name.kind == kind]


def _as_typed(facts: Sequence[DatedFact]) -> tuple[str, ...]:
    typed = []
    for fact in facts:
        if fact.name.kind == FactKind.BUILD_OPTION:
            typed.append(f"--{fact.detail} {fact.name.name}")
        else:
            typed.append(fact.name.name)
    return tuple(typed)
