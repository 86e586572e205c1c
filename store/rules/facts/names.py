"""Which of the source's names a question is about.

An everyday word is a name only where its context says so.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from store.model.facts import C_KINDS, PLACE_KINDS, Fact, FactKind, Name, lifetime_of
from store.model.names import is_distinctive
from store.rules.facts.tokens import QUOTES, Token, tokens_in

_NEAR = 3  # tokens
_LONGEST_ABBREVIATION = 3

# The words by which people say what kind of thing they mean.
_SETTING_WORDS = "option parameter param setting key keyword flag"
_KIND_WORDS = {
    FactKind.KEY: f"{_SETTING_WORDS} line",
    FactKind.PLUGIN: "plugin",
    FactKind.LIBRARY: "library",
    FactKind.HEADER: "header",
    FactKind.FLAG: "option flag switch argument",
    FactKind.VARIABLE: "variable env environment var",
    FactKind.SYMBOL: "function symbol type macro constant api header declared undeclared",
    FactKind.SUBOPTION: f"{_SETTING_WORDS} value",
    FactKind.FIELD: "field column format specification output",
    FactKind.STATE: "state reason",
    FactKind.SCRIPT_FIELD: "lua",
    FactKind.MEMBER: "member field struct",
    FactKind.MANUAL: f"{_SETTING_WORDS} field command subcommand",
    FactKind.WORD: "",
}
# These are mostly named to say where something else is.
_PLACE_WORDS = {
    FactKind.PROGRAM: "command daemon binary tool",
    FactKind.FILE: "file",
    FactKind.PACKAGE: "package packaging rpm",
}
LABELS_OF: dict[str, set[str]] = {
    kind: set(words.split()) for kind, words in (_KIND_WORDS | _PLACE_WORDS).items()
}
LABELS = frozenset().union(*LABELS_OF.values())
# Of equally good readings, the earlier kind is meant.
_PRECEDENCE = list(_KIND_WORDS)
_PAGE_KINDS = {FactKind.FLAG: FactKind.PROGRAM, FactKind.KEY: FactKind.FILE}
_FALLBACK_KINDS = (FactKind.MANUAL, FactKind.WORD)
_KINDS = (*_KIND_WORDS, *PLACE_KINDS, FactKind.STRUCT_TAG)


@dataclass(frozen=True, slots=True)
class Known:
    """What the source has. The mappings are from `by_short_name`."""

    # The facts with a name, in any case. The newest spelling comes first, and is the one to show.
    named: Callable[[str], Sequence[Fact]]
    plugins: Mapping[str, list[Fact]]
    places: Mapping[str, list[Fact]]  # programs, files and packages
    structs: Mapping[str, list[Fact]]
    lists: Collection[str]  # the scopes that have sub-options
    main_file: str
    filler: frozenset[str]  # words that only ask or connect


@dataclass(frozen=True, slots=True)
class _Reading:
    name: Name
    token: Token
    merit: tuple[int, ...]


def by_short_name(facts: Iterable[Fact]) -> dict[str, list[Fact]]:
    """In lower case, and without a plugin's family: select/cons_tres is under cons_tres."""
    found = defaultdict(list)
    for fact in facts:
        found[fact.name.rpartition("/")[2].lower()].append(fact)
    return dict(found)


def names_in(text: str, known: Known) -> tuple[Name, ...]:
    return _Question(text, known).names()


def _as_label(token: Token) -> str:
    return token.folded.lstrip("-").removesuffix("s")


class _Question:
    def __init__(self, text: str, known: Known) -> None:
        self._filler = known.filler
        self._main_file = known.main_file
        self._lists = known.lists
        self._named = known.named
        self._plugins = known.plugins
        self._places = known.places
        self._tokens = list(tokens_in(text, lambda word: self._of_kinds(word, *_KINDS)))
        self._words = {token.position: _as_label(token) for token in self._tokens}
        self._labels = [position for position, word in self._words.items() if word in LABELS]
        self._mentioned = {token.folded: token.position for token in self._tokens}
        for word in filter(known.structs.__contains__, list(self._mentioned)):
            for struct in known.structs[word]:
                self._mentioned[struct.scope.lower()] = self._mentioned[word]
        self._pages = [token for token in self._tokens if token.folded in known.places]

    def names(self) -> tuple[Name, ...]:
        # A pasted log repeats itself.
        distinct: dict[tuple[str, str, str], Token] = {}
        for token in filter(self._may_be_name, self._tokens):
            distinct.setdefault((token.text, token.before, token.after), token)
        tokens = sorted(distinct.values(), key=lambda token: token.position)
        readings = [reading for token in tokens if (reading := self._best_reading(token))]
        scopes = {word for reading in readings for word in reading.name.scope.lower().split()}
        subjects = [
            reading
            for reading in readings
            if not self._only_holds_another(reading, readings, scopes)
        ]
        subjects.sort(key=lambda reading: reading.name.kind in _FALLBACK_KINDS)
        names = [reading.name for reading in subjects]
        if all(name.kind in _FALLBACK_KINDS for name in names):
            names += self._places_meant()
        return tuple(dict.fromkeys(names))

    def _may_be_name(self, token: Token) -> bool:
        """Whether `_reading` could accept it. Most words are ruled out here, with no look-up."""
        text = token.text
        if not text.islower() or "-" in text or token.is_set_off or is_distinctive(text):
            return True
        previous = self._words.get(token.position - 1)
        if previous == "as" or previous in self._places or token.is_in_a_list:
            return True
        return any(0 < abs(label - token.position) <= _NEAR for label in self._labels)

    def _of_kinds(self, name: str, *kinds: str) -> list[Fact]:
        return [fact for fact in self._named(name.lower()) if fact.kind in kinds]

    def _best_reading(self, token: Token) -> _Reading | None:
        if token in self._pages and not token.is_value:
            return None
        candidates = self._candidates(token)
        readings = [reading for fact in candidates if (reading := self._reading(token, fact))]
        if not readings:
            return self._unknown_value(token)
        best = max(readings, key=lambda reading: reading.merit)
        if misplaced := self._misplaced(best):
            return misplaced
        tied_scopes = {reading.name.scope for reading in readings if reading.merit == best.merit}
        if len(tied_scopes) > 1:
            return _Reading(Name(best.name.kind, best.name.name), token, best.merit)
        return best

    def _candidates(self, token: Token) -> list[Fact]:
        facts = []
        for fact in self._of_kinds(token.text, *_KIND_WORDS):
            # C tells case apart, and its names are not what options are set to.
            if fact.kind not in C_KINDS or (fact.name == token.text and not token.is_value):
                facts.append(fact)
        if token.text.startswith("-"):
            return [fact for fact in facts if fact.name == token.text]  # --format is not --Format
        if self._is_labelled(token, FactKind.FLAG):
            facts += self._of_kinds(f"--{token.text}", FactKind.FLAG)
        return [*facts, *self._plugin_called(token)]

    def _plugin_called(self, token: Token) -> Sequence[Fact]:
        """The one that is meant by a name without a family, if that can be told."""
        plugins = self._plugins.get(token.folded, [])
        if plugins and any(word.startswith(f"{token.folded}/") for word in self._mentioned):
            return []  # it is the family of one that is named in full
        if of_named_family := list(filter(self._is_family_named, plugins)):
            plugins = of_named_family
        if len(plugins) == 1:
            return plugins
        if plugins and token.is_version_value:
            # An API version's plugin has moved between families. The last one is still chosen.
            return [max(plugins, key=lambda plugin: (plugin.lifetime.last, plugin.lifetime.first))]
        return []

    def _is_family_named(self, plugin: Fact) -> bool:
        return plugin.name.partition("/")[0] in self._mentioned

    def _reading(self, token: Token, fact: Fact) -> _Reading | None:
        """What speaks for a token meaning a fact, or None if too little does."""
        is_labelled = self._is_labelled(token, fact.kind)
        if not is_distinctive(token.text) and not self._is_used_as_name(token, fact, is_labelled):
            return None
        scope_words = [word for word in fact.scope.lower().split() if word != token.folded]
        positions = [self._mentioned[word] for word in scope_words if word in self._mentioned]
        distances = [abs(position - token.position) for position in positions]
        # A log's "JobId=7" is not some minor file's key JobID.
        is_of_minor_file = fact.kind == FactKind.KEY and not self._is_key_of_main_file(fact)
        is_loosely_assigned = token.after.startswith("=") and token.text != fact.name
        if is_of_minor_file and is_loosely_assigned and not distances:
            return None
        # Structs have a member for most things that commands and files have a name for.
        is_doubtful_member = fact.kind == FactKind.MEMBER and self._pages
        needs_context = fact.kind == FactKind.SCRIPT_FIELD or is_doubtful_member
        if needs_context and not (distances or is_labelled):
            return None
        if fact.kind == FactKind.SUBOPTION and self._is_plain_value_of_another(token, fact):
            return None
        merit = (
            fact.kind not in _FALLBACK_KINDS or (bool(distances) and fact.name.startswith("-")),
            len(distances) + is_labelled + (token.is_value and fact.kind == FactKind.SUBOPTION),
            -_PRECEDENCE.index(FactKind(fact.kind)),
            -min(distances, default=0),
            fact.scope.partition(" ")[0] == self._main_file,
            -len(scope_words),
        )
        return _Reading(Name(fact.kind, fact.name, fact.scope), token, merit)

    def _is_plain_value_of_another(self, token: Token, fact: Fact) -> bool:
        """In "SLURM_JSON=pretty", the word is not the "pretty" that some other variable takes."""
        if not token.is_value or is_distinctive(token.text):
            return False
        holder = fact.scope.rpartition(" ")[2].lower()
        return holder not in self._mentioned and bool(self._of_kinds(token.owner, *_KINDS))

    def _is_key_of_main_file(self, fact: Fact) -> bool:
        return fact.kind == FactKind.KEY and fact.scope.startswith(self._main_file)

    def _is_used_as_name(self, token: Token, fact: Fact, is_labelled: bool) -> bool:
        # "Start" and "End" are fields, and "when did it start" is not about one.
        is_spelt_as_in_source = token.text == fact.name and not token.text.islower()
        is_capitalised = is_spelt_as_in_source and token.position > 0
        is_called_so = self._words.get(token.position + 1) in ("member", "field", "column")
        is_cited = token.is_set_off or is_called_so or (is_capitalised and is_labelled)
        if fact.kind == FactKind.WORD or (token.folded in self._filler and not is_cited):
            return False
        innermost_scope = fact.scope.lower().rpartition(" ")[2]
        is_in_scope = innermost_scope in self._mentioned and innermost_scope != token.folded
        if token.text.startswith("-"):
            return is_in_scope and 0 < token.position - self._mentioned[innermost_scope] <= _NEAR
        stands_out = token.is_set_off or is_spelt_as_in_source or "-" in token.text
        is_a_label = token.folded in LABELS and not stands_out
        has_label_beside = self._is_labelled(token, fact.kind, within=1) and not is_a_label
        if fact.kind == FactKind.PLUGIN:
            is_family_named = self._is_family_named(fact)
            return has_label_beside or token.is_version_value or (is_labelled and is_family_named)
        if fact.kind == FactKind.STATE:
            return self._is_used_as_state(token, fact, is_labelled)
        if fact.kind == FactKind.MANUAL:
            follows_command = self._words.get(token.position - 1) == fact.scope
            is_subcommand = follows_command and "COMMANDS" in fact.place.within
            return is_in_scope and (has_label_beside or is_subcommand)
        if fact.kind == FactKind.FIELD:
            is_listed = stands_out and (is_labelled or token.is_value)
            return is_in_scope and (has_label_beside or is_listed or token.is_in_a_list)
        if is_in_scope:
            return stands_out or has_label_beside
        if fact.kind == FactKind.KEY and is_spelt_as_in_source and token.after.startswith("="):
            return True
        needs_no_scope = fact.kind == FactKind.MEMBER or self._is_key_of_main_file(fact)
        return stands_out and is_labelled and needs_no_scope

    def _is_used_as_state(self, token: Token, fact: Fact, is_labelled: bool) -> bool:
        is_spelt_as_in_source = token.text == fact.name
        if fact.lifetime.predates_reading or len(token.text) <= _LONGEST_ABBREVIATION:
            return is_labelled and is_spelt_as_in_source
        # Nobody asks when jobs first were PENDING, but a newer state may well be the subject.
        follows_as = self._words.get(token.position - 1) == "as"
        is_cited = follows_as or (token.is_set_off and not token.is_value)
        return is_spelt_as_in_source or (is_cited and "state" in self._words.values())

    def _is_labelled(self, token: Token, kind: str, within: int = _NEAR) -> bool:
        for label in self._labels:
            if 0 < abs(label - token.position) <= within and self._words[label] in LABELS_OF[kind]:
                return True
        return False

    def _misplaced(self, reading: _Reading) -> _Reading | None:
        """As in "sinfo --overlap", which asks about sinfo's flag though only srun has one."""
        name, token = reading.name, reading.token
        if name.scope.partition(" ")[0].lower() in self._mentioned:
            return None
        key = name.scope.rpartition(" ")[2].lower()
        if name.kind == FactKind.SUBOPTION and key not in self._mentioned:
            return self._unknown_value(token)
        page_kind = _PAGE_KINDS.get(FactKind(name.kind))
        for page in self._pages:
            has_such_names = any(place.kind == page_kind for place in self._places[page.folded])
            if has_such_names and self._belongs_to(token, page):
                return _Reading(Name(name.kind, name.name, page.folded), token, reading.merit)
        return None

    def _belongs_to(self, token: Token, page: Token) -> bool:
        """As in "does sinfo have --future" and "the --future option of sinfo"."""
        distance = page.position - token.position
        if distance < 0:
            return -distance <= _NEAR
        return distance <= _NEAR and self._words.get(page.position - 1) in ("in", "of", "for", "to")

    def _unknown_value(self, token: Token) -> _Reading | None:
        """In "Key=some_word" the word matters. That the key exists would be false reassurance."""
        is_item = token.before.endswith(",") or token.before.count("=") == 1
        if not (token.is_value and is_item and is_distinctive(token.text)):
            return None
        namesakes = self._of_kinds(token.owner, *_KINDS)
        keys = [fact for fact in namesakes if f"{fact.scope} {fact.name}" in self._lists]
        if not keys:
            return None
        key = max(
            keys, key=lambda key: (key.scope in self._mentioned, key.scope == self._main_file)
        )
        return _Reading(Name(FactKind.SUBOPTION, token.text, f"{key.scope} {key.name}"), token, ())

    def _only_holds_another(
        self, reading: _Reading, readings: Sequence[_Reading], scopes: set[str]
    ) -> bool:
        """A key, flag or struct is the scope of what is listed under it or assigned to it."""
        token = reading.token
        if token.folded in scopes or reading.name.name.lower() in scopes:
            return True
        # A value can be older than the flag or key that takes it, so it cannot speak for both.
        if self._came_or_went(reading.name):
            return False
        tokens = [other.token for other in readings if other.name.kind != FactKind.KEY]
        values = [other for other in tokens if other.is_value]
        return any(value.before.lstrip(QUOTES).startswith(f"{token.text}=") for value in values)

    def _came_or_went(self, name: Name) -> bool:
        namesakes = self._of_kinds(name.name, name.kind)
        lifetime = lifetime_of(fact for fact in namesakes if name.scope in ("", fact.scope))
        return bool(lifetime) and lifetime.came_or_went

    def _places_meant(self) -> list[Name]:
        """A command, file or package is the subject if it stands alone, or if it came or went."""
        places = {page.folded: self._places[page.folded][0] for page in self._pages}
        others = [token for token in self._tokens if token not in self._pages]
        is_alone = all(map(self._says_nothing, others))
        found = list(places.values())
        if not is_alone or len(found) > 1:
            found = [place for place in found if place.lifetime.came_or_went]
        return [Name(place.kind, place.name) for place in found]

    def _says_nothing(self, token: Token) -> bool:
        if len(token.text) == 1 or token.text[0].isdigit():
            return True
        return token.folded in self._filler or token.folded in LABELS
