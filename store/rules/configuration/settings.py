"""A cluster's settings, from all its files, and the conditions that rules put to them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from store.model.conditions import Condition, parse_condition
from store.model.configuration import ANY_SECTION, ConfigFile, Setting, Value
from store.rules.configuration.assembly import with_kinds
from store.rules.configuration.includes import Includes
from store.rules.configuration.reference import Reference
from store.rules.configuration.values import as_number, is_number


@dataclass(frozen=True, slots=True, eq=False)
class PlacedSetting:
    setting: Setting
    file: ConfigFile
    kind: str  # the product's file by whose parser it is judged
    listed: bool  # shown by a command that also shows defaults, so perhaps never set


@dataclass(frozen=True, slots=True)
class Match:
    placed: PlacedSetting
    word: str  # empty if the key alone meets the condition


class Settings:
    def __init__(self, files: Sequence[ConfigFile], reference: Reference) -> None:
        self.reference = reference
        self.files = with_kinds(files, reference.config)
        self.missing_includes = Includes(self.files, reference.config).missing()
        self._whole = {file.kind for file in self.files if not file.is_part}
        placed = [self._place(setting, file) for file in self.files for setting in file.settings]
        self.listed = [setting for setting in placed if setting.listed]
        # A listing counts only where the files are not there to say.
        self.all = [
            setting for setting in placed if not (setting.listed and self.is_complete(setting.kind))
        ]
        self._by_key: dict[tuple[str, str], list[PlacedSetting]] = defaultdict(list)
        for setting in self.all:
            self._by_key[setting.kind, setting.setting.key.lower()].append(setting)

    def _place(self, setting: Setting, file: ConfigFile) -> PlacedSetting:
        config = self.reference.config
        kind = file.kind
        if kind not in config.files:
            kind = next(iter(self.reference.homes(setting.key)), config.files[0])
        return PlacedSetting(setting, file, kind, listed=file.kind in config.listings)

    def has_file(self, kind: str) -> bool:
        return kind in self._whole

    def is_complete(self, kind: str) -> bool:
        """Whether all of a file is here, so that a key which it lacks is really unset."""
        if kind not in self._whole:
            return False
        files = [file for file in self.files if file.kind == kind]
        computed = any(file.has_computed_lines for file in files)
        return not (computed or Includes(files, self.reference.config).missing())

    def kind_of(self, condition: Condition) -> str:
        return condition.file or self.reference.config.files[0]

    def with_key(self, kind: str, key: str) -> list[PlacedSetting]:
        return self._by_key.get((kind, key.lower()), [])

    def matches(self, condition: Condition) -> Iterator[Match]:
        for placed in self._about(condition):
            if not condition.operator:
                yield Match(placed, "")
                continue
            for word in placed.setting.words:
                if self._meets(placed.setting.key, word, condition):
                    yield Match(placed, word)

    def holds(self, condition: str) -> bool:
        return any(self.matches(parse_condition(condition)))

    def rules_out(self, condition: Condition) -> bool:
        """Whether the files show for certain that a condition does not hold."""
        if any(self.matches(condition)):
            return False
        about = self._about(condition)
        if about:
            return all(placed.setting.value is not Value.UNKNOWN for placed in about)
        return self.is_complete(self.kind_of(condition))

    def _about(self, condition: Condition) -> list[PlacedSetting]:
        sections = {condition.section.lower(), ANY_SECTION}
        kind = self.kind_of(condition)
        candidates = [
            placed for key in condition.key.split("|") for placed in self.with_key(kind, key)
        ]
        return [placed for placed in candidates if placed.setting.section.lower() in sections]

    def _meets(self, key: str, word: str, condition: Condition) -> bool:
        if condition.operator == "<":
            return is_number(word) and as_number(word) < int(condition.operand)
        if condition.operator == ">":
            return is_number(word) and as_number(word) > int(condition.operand)
        spellings = {word.lower(), self.reference.plugin(key, word).lower()}
        patterns = condition.operand.lower().split("|")
        return any(fnmatchcase(spelling, pattern) for spelling in spellings for pattern in patterns)
