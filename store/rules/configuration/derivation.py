"""From the facts of a product's source to the names that the configuration check needs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

from store.model.config_names import KnownName, NameKind, NameTable, merged
from store.model.config_rules import Config, Effect
from store.model.facts import DOCUMENTED_ONLY, Fact, FactKind, is_present, present_in_any


class ParserFact(StrEnum):
    """What the catalog's readers find out about the parser of a configuration file."""

    TYPE = "key type"  # detail: the type of the key's value
    READ = "key read"  # the code asks for the key's value
    REACTION = "key reaction"  # detail: the function that is called as soon as the key is set
    STRICT_WORD = "strict word"  # scope: the file and the key whose list takes it
    DEFAULT_MACRO = "default macro"  # detail: the macro that holds the key's default
    MACRO_VALUE = "macro value"


FACT_KINDS = (FactKind.KEY, FactKind.PLUGIN, FactKind.SUBOPTION, *ParserFact)
# Of these, only the facts that have the name of a sub-option are needed.
MENTION_KINDS = (FactKind.WORD, FactKind.MANUAL)

_FactsByKind = dict[str, list[Fact]]


def derive_names(facts: Sequence[Fact], config: Config) -> NameTable:
    if not facts:
        return NameTable((), ())
    by_kind: _FactsByKind = defaultdict(list)
    for fact in facts:
        if not fact.scope or fact.scope.split()[0] in config.files:
            by_kind[fact.kind].append(fact)

    names = [
        *_copied(NameKind.KEY, by_kind[FactKind.KEY]),
        *_copied(NameKind.PLUGIN, by_kind[FactKind.PLUGIN]),
        *_words(by_kind, config),
        *(_known(NameKind.TYPE, fact, fact.detail.lower()) for fact in by_kind[ParserFact.TYPE]),
        *_handlings(by_kind, config),
        *_defaults(by_kind),
    ]
    table = NameTable(facts[0].lifetime.releases, merged(names))
    # A release without keys is one whose parser the readers did not find. It cannot be judged.
    keys = table.within(NameKind.KEY, config.files[0])
    with_keys = present_in_any(key.present for key in keys)
    judged = []
    for position, release in enumerate(table.releases):
        if is_present(with_keys, position) and release.is_plain:
            judged.append(release)
    return table.only(judged)


def _known(kind: NameKind, fact: Fact, detail: str = "", present: int = -1) -> KnownName:
    return KnownName(kind, fact.scope, fact.name, detail, fact.lifetime.present & present)


def _copied(kind: NameKind, facts: Iterable[Fact]) -> Iterator[KnownName]:
    return (_known(kind, fact) for fact in facts)


def _words(by_kind: _FactsByKind, config: Config) -> Iterator[KnownName]:
    """The parser's own list where it has one.

    Elsewhere, the flags that the manual lists for the key.
    """
    yield from _copied(NameKind.WORD, by_kind[ParserFact.STRICT_WORD])

    # Either may miss a flag, so one counts as gone only when neither the code nor
    # the manual has it.
    mentioned: dict[str, int] = defaultdict(int)
    for kind in MENTION_KINDS:
        for fact in by_kind[kind]:
            mentioned[fact.name.lower()] |= fact.lifetime.present
    for fact in by_kind[FactKind.SUBOPTION]:
        key = fact.scope.split()[-1]
        takes_flags = config.flag_keys and config.flag_keys.fullmatch(key.lower())
        is_flag = takes_flags and "/" not in fact.name
        if is_flag and fact.detail != DOCUMENTED_ONLY and key not in config.strict_lists:
            yield KnownName(NameKind.WORD, fact.scope, fact.name, "", mentioned[fact.name.lower()])


def _handlings(by_kind: _FactsByKind, config: Config) -> Iterator[KnownName]:
    for fact in (*by_kind[FactKind.KEY], *by_kind[ParserFact.REACTION]):
        if fact.detail in config.reactions:
            yield _known(NameKind.HANDLING, fact, config.reactions[fact.detail])

    read: dict[tuple[str, str], int] = defaultdict(int)
    with_any_read: dict[str, int] = defaultdict(int)
    for fact in by_kind[ParserFact.READ]:
        read[fact.scope, fact.name.lower()] |= fact.lifetime.present
        with_any_read[fact.scope] |= fact.lifetime.present
    for key in by_kind[FactKind.KEY]:
        has_handler = bool(key.detail)
        if not has_handler:
            never_read = with_any_read[key.scope] & ~read[key.scope, key.name.lower()]
            yield _known(NameKind.HANDLING, key, Effect.IGNORED, never_read)


def _defaults(by_kind: _FactsByKind) -> Iterator[KnownName]:
    values: dict[str, list[Fact]] = defaultdict(list)
    for fact in by_kind[ParserFact.MACRO_VALUE]:
        values[fact.name].append(fact)
    for key in by_kind[ParserFact.DEFAULT_MACRO]:
        # A macro with two values in one release depends on how that release is built.
        seen = ambiguous = 0
        for value in values[key.detail]:
            ambiguous |= seen & value.lifetime.present
            seen |= value.lifetime.present
        for value in values[key.detail]:
            yield _known(NameKind.DEFAULT, key, value.detail, value.lifetime.present & ~ambiguous)
