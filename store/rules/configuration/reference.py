"""All that is known of a product's configuration: the catalog's rules, and each release's names."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from store.model.config_names import KnownName, NameKind, NameTable
from store.model.config_rules import Config, ValueForm
from store.model.facts import is_present, runs
from store.model.product import Product
from store.model.versions import Version, parse_version

_KEY_PART = re.compile(r"[A-Z][a-z]{2,14}|[A-Z]{2,5}(?![a-z])")
_references: dict[str, "Reference"] = {}


class Reference:
    def __init__(self, product: Product, table: NameTable) -> None:
        self.product = product
        self.config: Config = product.config
        self.table = table
        self._spellings: dict[str, str] = {}
        self._homes: dict[str, dict[str, None]] = defaultdict(dict)
        for file, key in self._keys():
            self._spellings.setdefault(key.lower(), key)
            self._homes[key.lower()][file] = None

    def _keys(self) -> Iterable[tuple[str, str]]:
        files = self.config.files
        known = [name for name in self.table.names if name.kind is NameKind.KEY]
        for name in sorted(known, key=lambda name: files.index(name.scope.split()[0])):
            yield name.scope.split()[0], name.name
        for file, keys in self.config.keys.items():
            for key in keys.split():
                yield file, key

    # Releases

    @cached_property
    def releases(self) -> tuple[Version, ...]:
        """Those that can be judged, in version order."""
        first = parse_version(self.config.first_release or "0")
        assert first
        return tuple(release for release in self.table.releases if release >= first)

    def release_for(self, version: Version) -> Version | None:
        """The release that stands for a version: itself, or else the nearest in its series.

        A series stands for its latest release.
        """
        in_series = [release for release in self.releases if release.series == version.series]
        if not in_series:
            return None
        if not version.has_patch_number:
            return in_series[-1]
        not_newer = [release for release in in_series if release.base <= version.base]
        return max(not_newer, default=in_series[0])

    def release_from(self, version: Version) -> Version:
        """The first release that is not older: 23.11.0 for 23.11."""
        return next((release for release in self.releases if release >= version), version)

    def at(self, release: Version) -> "ReleaseNames":
        return ReleaseNames(self.table, release, bisect_left(self.table.releases, release))

    @cached_property
    def turning_points(self) -> tuple[Version, ...]:
        """The releases that may treat some setting otherwise than the release before them."""
        positions = set()
        for present in {known.present for known in self.table.names}:
            for first, last in runs(present):
                positions |= {first, last + 1}
        for rule in self.config.rules:
            for bound in filter(None, map(parse_version, filter(None, (rule.since, rule.until)))):
                positions.add(bisect_left(self.table.releases, bound))
        changed = {
            release for position, release in enumerate(self.table.releases) if position in positions
        }
        return tuple(
            release
            for release in self.releases
            if release in changed or release == self.releases[0]
        )

    # Keys, in any release

    def spelling(self, word: str) -> str | None:
        """The key's proper spelling, if the word is one."""
        return self._spellings.get(word.lower())

    def homes(self, key: str) -> list[str]:
        """The files that have this key, the main one first."""
        return list(self._homes.get(key.lower(), ()))

    def resembles_key(self, word: str) -> bool:
        """Whether it is a slip for a key, or made mostly of the words that keys are made of."""
        parts = _KEY_PART.findall(word)
        familiar = sum(part.lower() in self._key_parts for part in parts)
        if len(parts) > 1 and "".join(parts) == word and familiar * 2 >= len(parts):
            return True
        return nearest(word, self._spellings) is not None

    @cached_property
    def _key_parts(self) -> frozenset[str]:
        return frozenset(
            part.lower() for key in self._spellings.values() for part in _KEY_PART.findall(key)
        )

    @cached_property
    def typed_keys(self) -> dict[str, int]:
        """The lower-case keys that take a switch (0) or a number (the most that all take)."""
        limits = self.config.largest | {self.config.switch_type: 0}
        typed: dict[str, int] = {}
        for known in self.table.names:
            if known.kind is NameKind.TYPE and known.detail in limits:
                key, limit = known.name.lower(), limits[known.detail]
                typed[key] = min(limit, typed.get(key, limit))
        return typed

    @cached_property
    def sections(self) -> frozenset[str]:
        """The keys that start a line with keys of its own, such as NodeName."""
        scopes = {known.scope for known in self.table.names if known.kind is NameKind.KEY}
        return frozenset(scope.partition(" ")[2] for scope in scopes) - {""}

    # Values

    def holds_words(self, key: str) -> bool:
        """Whether the key's value is made of plugin names or flags."""
        return bool(self.config.flag_keys and self.config.flag_keys.fullmatch(key.lower()))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(
            known.name.lower() for known in self.table.names if known.kind is NameKind.WORD
        )

    @cached_property
    def plugins(self) -> frozenset[str]:
        return frozenset(known.name.lower() for known in self.table.within(NameKind.PLUGIN, ""))

    def form_of(self, section: str, key: str) -> ValueForm | None:
        return self._forms.get(f"{section}.{key}".lstrip(".").lower())

    @cached_property
    def _forms(self) -> dict[str, ValueForm]:
        return {key.lower(): form for form in self.config.forms for key in form.keys}

    def family(self, key: str) -> str:
        """The family of plugins that the key chooses from, if it does."""
        if key in self.config.families:
            return self.config.families[key]
        match = self.config.plugin_keys and self.config.plugin_keys.fullmatch(key.lower())
        if not match:
            return ""
        if not self.table.names:
            return match[1]
        return self._families.get(match[1], "")

    def plugin(self, key: str, word: str) -> str:
        """The plugin that a word chooses, in full: "task/affinity" for TaskPlugin=affinity."""
        family = self.family(key)
        if family and "/" not in word:
            word = f"{family}/{word}"
        # A suffix says which version of a library the plugin was built with.
        return re.sub(r"(?<=[a-z])_v\d$", "", word)

    def advice(self, key: str, word: str = "") -> str:
        """What to write instead of a key, or of one of its words."""
        if not word:
            return self._advice.get(key.lower(), "")
        for_setting = self._advice.get(f"{key}={word}".lower())
        return for_setting or self._advice.get(self.plugin(key, word).lower(), "")

    @cached_property
    def _advice(self) -> dict[str, str]:
        advice: dict[str, str] = {}
        for names, text in self.config.advice.items():
            advice |= dict.fromkeys(names.lower().split(), text)
        return advice

    @cached_property
    def _families(self) -> dict[str, str]:
        families = {plugin.partition("/")[0] for plugin in self.plugins}
        return {family.replace("_", ""): family for family in families}


@dataclass(frozen=True, slots=True)
class ReleaseNames:
    """The names that one release knows."""

    table: NameTable
    release: Version
    position: int

    def has(self, known: KnownName) -> bool:
        return is_present(known.present, self.position)

    def has_had(self, known: KnownName) -> bool:
        """Whether an earlier release knew it."""
        earlier = (1 << self.position) - 1
        return bool(known.present & earlier)

    def find(self, kind: NameKind, scope: str, name: str) -> KnownName | None:
        return next(filter(self.has, self.table.named(kind, scope, name)), None)

    def had(self, kind: NameKind, scope: str, name: str) -> bool:
        return any(map(self.has_had, self.table.named(kind, scope, name)))

    def names(self, kind: NameKind, scope: str) -> list[str]:
        return [known.name for known in self.table.within(kind, scope) if self.has(known)]

    def knows_any(self, kind: NameKind, scope: str) -> bool:
        return any(map(self.has, self.table.within(kind, scope)))

    def arrival(self, rows: Iterable[KnownName]) -> Version | None:
        """The first later release that has one of these."""
        later = 0
        for known in rows:
            later |= known.present >> self.position
        if not later:
            return None
        distance, _ = next(runs(later))
        return self.table.releases[self.position + distance]


def nearest(word: str, names: Iterable[str]) -> str | None:
    """The name that a word is a slip for, if any."""
    from rapidfuzz.distance import OSA  # slow to import, and seldom needed

    allowed = min(len(word) // 5, 3)
    distances = (
        (OSA.distance(word.lower(), name.lower(), score_cutoff=allowed), name) for name in names
    )
    distance, name = min(distances, default=(allowed + 1, ""))
    if distance > allowed:
        return None
    return name


def shipped_reference(product: Product) -> Reference:
    """What is known without a database."""
    known = _references.get(product.name)
    if known is None or known.product != product:
        known = Reference(product, _shipped_names(product.config.shipped_names))
        _references[product.name] = known
    return known


@lru_cache(maxsize=4)
def _shipped_names(path: Path | None) -> NameTable:
    if path is None:
        return NameTable((), ())
    return NameTable.from_text(path.read_text(encoding="utf-8"))
