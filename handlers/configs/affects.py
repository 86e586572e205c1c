"""Which changes concern a cluster's configuration."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from weakref import WeakKeyDictionary

from handlers.answer import Code, Line, Link, Span
from handlers.configs.statements import NewDefault, Statement, new_defaults_in, sentences, statements_in
from handlers.configs.vocabulary import Vocabulary, is_distinctive, term
from store.model import Change, Genre, Kind
from store.notes import ProductNotes
from store.site import Cluster, ConfigFile
from store.text import wording

# In order of importance.
_WHAT_HAPPENS = {
    Kind.REMOVED: "is removed",
    Kind.RENAMED: "is renamed or replaced",
    Kind.DEFAULT: "changes its default",
    Kind.DEPRECATED: "is deprecated",
    Kind.CHANGED: "is affected by a change",
    Kind.SECURITY: "gets a security fix",
    Kind.FIX: "gets a fix",
}
_RANKS = {effect: rank for rank, effect in enumerate(_WHAT_HAPPENS)}
_GONE = (Kind.REMOVED, Kind.RENAMED)
_FIXES = (Kind.SECURITY, Kind.FIX)
_IDLE = re.compile(r"(?:\w+/)?(?:none|no|false|0)", re.I)

_NAME = re.compile(r"\w++(?:[/=]\w++)*+")
_WORTH_READING = re.compile(
    "remov|drop|elimin|retir|renam|replac|move|translat|supersed|deprec|obsol|defunct|ignored|longer|fatal|chang|default"
)
_NEW_DEMAND = re.compile(r"\b(?:now require|will (?:now )?fatal|now fatal|must now|will need to)|enforce a valid", re.I)
_ADVICE = re.compile(r"\b(?:instead|replac|in favou?r|renam|please|use|new|moved?)", re.I)


@dataclass(frozen=True, slots=True)
class Finding:
    change: Change
    setting: str  # "CacheGroups", or "SelectType=select/cons_res"
    effect: Kind
    line: Line
    breaks: bool  # whether the site has something to edit or decide before it upgrades


def affecting(cluster: Cluster, notes: ProductNotes, changes: Iterable[Change]) -> list[Finding]:
    """The findings among these changes, most important first."""
    if not (cluster.configs and notes.product.config.files):
        return []
    index = _INDEXES.get(notes) or _INDEXES.setdefault(notes, _Index(Vocabulary(notes.product.config)))
    site = _Site(cluster, index.vocabulary)
    findings: list[Finding] = []
    for change in changes:
        said = index[change]
        if said.defaults or not said.terms.isdisjoint(site.by_term):
            findings += _findings(change, said, site)
    return sorted(_without_repeats(findings), key=lambda each: (not each.breaks, _RANKS[each.effect], _when(each)))


def missing_includes(cluster: Cluster) -> list[str]:
    """The files that are included, but were not attached."""
    names = [file.name for file in cluster.configs]
    wanted = dict.fromkeys(include for file in cluster.configs for include in file.includes)
    return [include for include in wanted if not any(is_included_as(name, include) for name in names)]


def is_included_as(name: str, include: str) -> bool:
    # In an Include line, %c stands for the cluster's name.
    return name == include or ("%c" in include and fnmatch(name, include.replace("%c", "*")))


@dataclass(frozen=True, slots=True)
class _Said:
    """What one change's notes say about settings, whoever has them."""

    statements: tuple[Statement, ...]
    defaults: tuple[NewDefault, ...]
    terms: frozenset[str]  # all that they name


class _Index(dict[Change, _Said]):
    """Reads each change once, when it is first asked about."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def __missing__(self, change: Change) -> _Said:
        texts = dict.fromkeys(entry.text for entry in change.entries if entry.genre is not Genre.API)
        worth = (text for text in texts if change.kind not in _FIXES and _WORTH_READING.search(text.lower()))
        parts = [sentence for text in worth for sentence in sentences(text)]
        statements = tuple(each for part in parts for each in statements_in(part, self.vocabulary))
        defaults = tuple(each for part in parts for each in new_defaults_in(part, self.vocabulary))
        words = set(_NAME.findall(" ".join(texts)))
        terms = {term(word) for word in words if not word.isalpha() or is_distinctive(word)}
        nicknames = {word.lower() for word in words}.intersection(self.vocabulary.config.nicknames)
        terms |= {f"/{name}" for name in nicknames} | {statement.term for statement in statements}
        self[change] = said = _Said(statements, defaults, frozenset(terms))
        return said


_INDEXES: WeakKeyDictionary[ProductNotes, _Index] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class _Setting:
    key: str
    value: str  # empty for the key as a whole
    file: ConfigFile
    listed: bool  # only shown by a command that also shows defaults

    def __str__(self) -> str:
        return f"{self.key}={self.value}" if self.value else self.key


class _Site:
    """A cluster's settings, by the terms that a note may use for them."""

    def __init__(self, cluster: Cluster, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.incomplete = bool(missing_includes(cluster))
        self.files = [file for file in cluster.configs if file.name not in vocabulary.config.listings]
        self.listings = [file for file in cluster.configs if file.name in vocabulary.config.listings]
        self.attached = {file.name for file in self.files}
        self.by_term: dict[str, list[_Setting]] = defaultdict(list)
        for file in (*self.files, *self.listings):
            listed = file in self.listings
            for key, values in file.settings.items():
                # The file itself knows better than a listing which keys are set.
                if not (listed and self.attached.intersection(vocabulary.homes(key)[:1])):
                    self.by_term[term(key)].append(_Setting(key, "", file, listed))
                for value in values:
                    for each in vocabulary.terms(key, value):
                        self.by_term[each].append(_Setting(key, value, file, listed))

    def named(self, name: str, file: str = "") -> list[_Setting]:
        return [each for each in self.by_term.get(name, ()) if not file or self._may_be(each.file, file)]

    def values(self, key: str, file: str) -> list[str] | None:
        """What the file, or a part of it, sets the key to. None if it does not."""
        found = [each.settings[key] for each in self.files if key in each.settings and self._may_be(each, file)]
        return [value.lower() for values in found for value in values] if found else None

    def listing_of(self, file: str) -> ConfigFile | None:
        shows = (each for each in self.listings if any(self.vocabulary.homes(key) == [file] for key in each.settings))
        return next(shows, None)

    def _may_be(self, file: ConfigFile, name: str) -> bool:
        return file.name == name or file.name not in self.vocabulary.config.keys


def _findings(change: Change, said: _Said, site: _Site) -> Iterator[Finding]:
    stated = [
        _stated(change, setting, statement.effect)
        for statement in said.statements
        for setting in site.named(statement.term, statement.file)
    ]
    stated += filter(None, (_new_default(change, default, site) for default in said.defaults))
    if stated or said.statements or said.defaults:
        yield from stated
        return
    named = sorted((each for name in said.terms for each in site.named(name)), key=lambda s: (not s.value, str(s)))
    if change.kind in _FIXES:
        used = [each for each in named if each.value and not _IDLE.fullmatch(each.value)]
        yield from (_finding(change, str(each), change.kind, breaks=False) for each in used[:1])
    elif change.breaks:
        meant = [each for each in named if each.value or (is_distinctive(each.key) and not each.listed)]
        demands = bool(_NEW_DEMAND.search(change.text))
        yield from (
            _finding(change, str(each), Kind.CHANGED, breaks=demands and bool(each.value)) for each in meant[:1]
        )


def _stated(change: Change, setting: _Setting, effect: Kind) -> Finding:
    if not setting.listed:
        return _finding(change, str(setting), effect, breaks=True)
    values = [setting.value] if setting.value else setting.file.settings[setting.key]
    idle = bool(values) and all(map(_IDLE.fullmatch, values))
    caveat = "" if setting.value and not idle else ", if your files set it,"
    return _finding(change, str(setting), effect, breaks=not idle, caveat=caveat)


def _new_default(change: Change, default: NewDefault, site: _Site) -> Finding | None:
    key, flag = default.key, default.flag
    if default.file in site.attached:
        values = site.values(key, default.file)
        if values is not None and (not flag or flag in values):
            return None
        caveat = f", unset in {'the files that I have' if site.incomplete else 'your ' + default.file},"
    elif listing := site.listing_of(default.file):
        if _is_chosen(listing.settings.get(key, ()), flag, change.text):
            return None
        caveat = ", unless your files set it,"
    else:
        return None
    return _finding(change, f"{key}={flag}" if flag else key, Kind.DEFAULT, breaks=True, caveat=caveat)


def _is_chosen(values: tuple[str, ...], flag: str, text: str) -> bool:
    """Whether a listing shows something other than the old default, which somebody must then have set."""
    if flag or not values:
        return flag in values
    old = re.search(r"\bfrom \W?(\w+/\w+)", text)
    return old[1] not in values if old else any(value.rpartition("/")[2] in text for value in values if "/" in value)


def _finding(change: Change, setting: str, effect: Kind, *, breaks: bool, caveat: str = "") -> Finding:
    entries = [entry for entry in change.entries if not entry.doubtful] or change.entries
    versions = (entry.release.version for entry in entries)
    where = ", ".join(dict.fromkeys(each.series_label if each.opens_series else each.label for each in versions))
    quoted = max(entries, key=lambda entry: _helpfulness(entry.text))
    release: Span = Link(where, quoted.url) if quoted.url else where
    line = (Code(setting), f"{caveat} {_WHAT_HAPPENS[effect]} in ", release, f": “{quoted.text}”")
    return Finding(change, setting, effect, line, breaks)


def _helpfulness(text: str) -> tuple[bool, int]:
    return bool(_ADVICE.search(text)), len(text)


def _when(finding: Finding) -> tuple[int, ...]:
    return finding.change.entries[0].release.version.numbers


def _without_repeats(findings: list[Finding]) -> Iterator[Finding]:
    """One finding for a setting and series, and no lesser news of a setting that goes away."""
    gone = {each.setting for each in findings if each.effect in _GONE}
    groups: dict[object, list[Finding]] = defaultdict(list)
    for each in findings:
        if each.effect in _GONE or each.setting not in gone:
            stated = each.effect not in (*_FIXES, Kind.CHANGED)
            groups[each.setting, _when(each)[:2] if stated else wording(each.change.text)].append(each)
    seen = set()
    for group in sorted(groups.values(), key=lambda group: _when(group[0])):
        best = max(group, key=lambda each: (-_RANKS[each.effect], _helpfulness(each.change.text)))
        # A summary may repeat the one before it word for word.
        if (repeat := (best.setting, wording(best.change.text))) not in seen:
            seen.add(repeat)
            yield replace(best, breaks=any(each.breaks for each in group))
