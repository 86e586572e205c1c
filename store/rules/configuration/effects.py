"""The one rule for configurations: what a release does with each setting, and since when.

`check`, upgrade plans and digests all call `check_settings`.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from store.model.config_names import NameKind
from store.model.config_rules import Effect
from store.model.configuration import ConfigFile, Problem, UnreadLine
from store.model.versions import Version
from store.rules.configuration.catalog_rules import MetRule, rules_met
from store.rules.configuration.defaults import DefaultChange, changed_defaults
from store.rules.configuration.reference import Reference, ReleaseNames
from store.rules.configuration.settings import PlacedSetting, Settings
from store.rules.configuration.verdicts import Cause, Verdict, key_verdict, value_verdicts

_GRAVITY = {effect: rank for rank, effect in enumerate(Effect)}
_LINE_CAUSES = {
    Problem.SYNTAX: Cause.SYNTAX,
    Problem.BROKEN_LIST: Cause.BROKEN_LIST,
    Problem.WILDCARD: Cause.WILDCARD,
    Problem.INDENTED_INCLUDE: Cause.INDENTED_INCLUDE,
}


@dataclass(frozen=True, slots=True)
class SettingEffect:
    file: str
    line: int | None  # None for what is unset, and where the line was not recorded
    key: str  # empty for a whole line or file, and for a key that is not safe to show
    verdict: Verdict
    # The first of the unbroken run of releases that do this. None if all that are known do.
    since: Version | None
    conditional: bool = False  # a template may leave the setting out
    listed: bool = False  # known only from a listing, which also shows what was never set
    default: DefaultChange | None = None

    @property
    def effect(self) -> Effect:
        return self.verdict.effect

    @property
    def setting(self) -> str:
        """Such as "CacheGroups", or "SelectType=select/cons_res"."""
        if self.verdict.word:
            return f"{self.key}={self.verdict.word}"
        return self.key


@dataclass(frozen=True, slots=True)
class Check:
    release: Version  # the one that was judged: the target, or the nearest known in its series
    effects: list[SettingEffect]  # the gravest first
    missing_includes: list[str]
    computed: list[tuple[str, UnreadLine]]  # each file's lines that a template fills in

    @property
    def is_partial(self) -> bool:
        return bool(self.missing_includes or self.computed)

    def having(self, effect: Effect) -> list[SettingEffect]:
        return [found for found in self.effects if found.effect is effect]


def check_settings(
    files: Sequence[ConfigFile],
    reference: Reference,
    target: Version,
    current: Version | None = None,
) -> Check | None:
    """None if nothing is known of the target's series.

    Every setting is judged at the target, however long ago it died. `current` only limits the
    changed defaults to those that come after it.
    """
    release = reference.release_for(target)
    if release is None:
        return None
    settings = Settings(files, reference)
    judge = _Judge(settings)
    effects = [*judge.effects_at(release), *_default_effects(settings, release, current)]
    effects.sort(key=lambda found: (_GRAVITY[found.effect], found.file, found.line or 0))
    computed = []
    for file in settings.files:
        computed += [
            (file.label, line)
            for line in dict.fromkeys(file.unread)
            if line.problem is Problem.TEMPLATE
        ]
    return Check(release, effects, settings.missing_includes, computed)


def _default_effects(
    settings: Settings, release: Version, current: Version | None
) -> Iterator[SettingEffect]:
    for change in changed_defaults(settings, release, current):
        verdict = Verdict(Effect.CHANGED, Cause.NEW_DEFAULT, change.word)
        yield SettingEffect(
            change.file,
            None,
            change.key,
            verdict,
            change.since,
            listed=change.listed,
            default=change,
        )


class _Judge:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._reference = settings.reference
        self._rules = rules_met(settings)
        self._set_again = _set_again(settings)
        self._known_outcomes: dict[tuple[int, str], set[tuple[str, Effect]]] = {}

    def effects_at(self, release: Version) -> Iterator[SettingEffect]:
        names = self._reference.at(release)
        unused = set()
        for file in self._settings.files:
            has_format = file.kind in self._reference.config.formats
            if has_format and not names.knows_any(NameKind.KEY, file.kind):
                unused.add(file.kind)
                yield self._unused_file(file, names)
                continue
            yield from self._faulty_lines(file)

        for placed in self._settings.all:
            setting = placed.setting
            if placed.kind in unused or placed.kind not in self._reference.config.formats:
                continue
            for verdict in self._verdicts(placed, names):
                since = self._since(placed, verdict, release)
                verdict = self._with_advice(verdict, setting.key)
                yield SettingEffect(
                    placed.file.label,
                    setting.line,
                    setting.key,
                    verdict,
                    since,
                    setting.conditional,
                    placed.listed,
                )

    def _faulty_lines(self, file: ConfigFile) -> Iterator[SettingEffect]:
        excuse = self._reference.config.wildcards_pass_if
        for line in file.unread:
            if cause := _LINE_CAUSES.get(line.problem):
                effect = Effect.FATAL
                if cause is Cause.WILDCARD and excuse and self._settings.holds(excuse):
                    effect = Effect.IGNORED
                yield SettingEffect(file.label, line.line, "", Verdict(effect, cause), None)

    def _unused_file(self, file: ConfigFile, names: ReleaseNames) -> SettingEffect:
        keys = list(names.table.within(NameKind.KEY, file.kind))
        verdict = Verdict(Effect.IGNORED, Cause.FILE_NOT_READ, arrives_in=names.arrival(keys))
        since = None
        if earlier := [known.present.bit_length() for known in keys if names.has_had(known)]:
            since = names.table.releases[min(max(earlier), names.position)]
        return SettingEffect(file.label, None, "", verdict, since)

    def _verdicts(self, placed: PlacedSetting, names: ReleaseNames) -> list[Verdict]:
        if self._follows_unknown_key(placed, names):
            return []
        about_key = key_verdict(placed, names, self._reference)
        if about_key and about_key.effect is Effect.FATAL:
            return [about_key]
        if not about_key and self._is_overridden(placed, names):
            return [Verdict(Effect.WARNING, Cause.REPEATED)]

        rules = [met for met in self._rules.get(placed, ()) if met.holds_in(names.release)]
        if about_key:
            return _combined(rules, [about_key])
        return _combined(rules, value_verdicts(placed, names, self._reference))

    def _follows_unknown_key(self, placed: PlacedSetting, names: ReleaseNames) -> bool:
        """Whether the parser gives up on the line before it gets here."""
        if not placed.setting.is_in_section:
            return False
        return names.find(NameKind.KEY, placed.kind, placed.setting.section) is None

    def _is_overridden(self, placed: PlacedSetting, names: ReleaseNames) -> bool:
        """Whether a later line of its file sets the same key, which then wins."""
        typed = names.find(NameKind.TYPE, placed.kind, placed.setting.key)
        may_repeat = typed is None or typed.detail == self._reference.config.repeatable_type
        return not may_repeat and placed in self._set_again

    def _since(self, placed: PlacedSetting, verdict: Verdict, release: Version) -> Version | None:
        if verdict.cause is Cause.UNKNOWN and not verdict.word:
            return None
        since = release
        turning_points = self._reference.turning_points
        for earlier in reversed(turning_points[: bisect_right(turning_points, release)]):
            if (verdict.word, verdict.effect) not in self._outcomes(placed, earlier):
                return since
            since = earlier
        return None

    def _outcomes(self, placed: PlacedSetting, release: Version) -> set[tuple[str, Effect]]:
        """Each word of a list asks for the same ones, so they are kept."""
        key = (id(placed), release.label)
        if key not in self._known_outcomes:
            verdicts = self._verdicts(placed, self._reference.at(release))
            self._known_outcomes[key] = {(verdict.word, verdict.effect) for verdict in verdicts}
        return self._known_outcomes[key]

    def _with_advice(self, verdict: Verdict, key: str) -> Verdict:
        if verdict.cause not in (Cause.REMOVED, Cause.OBSOLETE):
            return verdict
        return replace(verdict, advice=self._reference.advice(key, verdict.word))


def _combined(rules: Sequence[MetRule], derived: Iterable[Verdict]) -> list[Verdict]:
    """The gravest verdict on the key and on each word.

    The catalog's rules know better than the bare names.
    """
    verdicts = []
    accepted = set()
    for met in rules:
        if isinstance(met.rule.effect, Effect):
            verdicts.append(Verdict(met.rule.effect, Cause.RULE, met.word, advice=met.rule.advice))
        else:
            accepted.add(met.word)
    accepts_any_word = "" in accepted
    for verdict in derived:
        if not verdict.word or not (accepts_any_word or verdict.word in accepted):
            verdicts.append(verdict)

    gravest: dict[str, Verdict] = {}
    for verdict in sorted(verdicts, key=lambda verdict: _GRAVITY[verdict.effect]):
        gravest.setdefault(verdict.word, verdict)
    return list(gravest.values())


def _set_again(settings: Settings) -> set[PlacedSetting]:
    """Those whose key comes again further down their file, whatever branch a template takes."""
    repeated = set()
    seen = set()
    for placed in reversed(settings.all):
        setting = placed.setting
        if setting.section or setting.conditional:
            continue
        if (placed.file.name, setting.key) in seen:
            repeated.add(placed)
        seen.add((placed.file.name, setting.key))
    return repeated
