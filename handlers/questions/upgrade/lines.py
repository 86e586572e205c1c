"""A concern in words, and the question that opens it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import assert_never

from handlers.model.answer import MOST_NUMBERED, Code, Line, Link, Listing, Span
from handlers.model.query import Filter, FindChange, NameLifetime, Query, UpgradePlan, VersionRef
from handlers.questions.upgrade.request import Request
from handlers.text.setting_effects import effect_line
from handlers.text.wording import Lines, arrival_label, entry_words, linked, listed
from store.model.changes import Change, Kind
from store.model.conditions import parse_condition
from store.model.config_rules import Effect, Rule
from store.model.facts import FactKind, Name
from store.model.versions import Version
from store.rules.upgrade.concerns import (
    Concern,
    Consequence,
    Evidence,
    GeneralAdvice,
    NewRules,
    OwnSetting,
    PackagingChange,
    RemovedApi,
    RemovedNames,
    RetiredSettings,
    UnitChange,
)
from store.rules.upgrade.profiles import best_entry

TITLES = {
    Consequence.STOPS: "Will not start, or loses data",
    Consequence.NEEDS_ACTION: "Needs action",
    Consequence.USERS_NOTICE: "Users will notice",
    Consequence.SCRIPTS: "Scripts and monitoring may break",
    Consequence.OTHER: "The rest",
}
_EFFECTS = {
    Effect.FATAL: "will not start",
    Effect.WARNING: "will complain",
    Effect.IGNORED: "will ignore it",
    Effect.CHANGED: "will read it differently",
}
_NOUNS: dict[str, str] = {
    FactKind.PROGRAM: "Commands",
    FactKind.FLAG: "Options",
    FactKind.FIELD: "Output fields",
    FactKind.VARIABLE: "Environment variables",
    FactKind.PACKAGE: "packages",
    FactKind.BUILD_OPTION: "build options",
    FactKind.REQUIREMENT: "required packages",
}


def concern_listing(
    title: str, concerns: Sequence[Concern], request: Request, shown: int
) -> Listing:
    opens = [_query_for(concern, request) for concern in concerns[:MOST_NUMBERED]]
    lines = concern_lines(concerns, request.plan.target.version)
    return Listing(f"{title} ({len(concerns):,})", lines, shown, opens)


def concern_lines(concerns: Sequence[Concern], upto: Version) -> Sequence[Line]:
    return Lines(concerns, lambda concern: concern_line(concern, upto))


def concern_line(concern: Concern, upto: Version | None = None) -> Line:
    """`upto` is where the move ends."""
    evidence, change = concern.evidence, concern.change
    if change and (evidence is None or isinstance(evidence, RemovedNames)):
        return (entry_words(best_entry(change)), " (", _release_link(change, upto), ")")
    assert evidence
    line = _evidence_line(evidence)
    if change and (url := best_entry(change).url):
        return (*line, " ", Link("Release note", url))
    return line


def with_code(text: str) -> Line:
    """A text of the catalog's, in which backticks set off what to type."""
    return text_and_code(text.split("`"))


def text_and_code(pieces: Iterable[str]) -> Line:
    """The pieces alternate: first text, then code."""
    spans: list[Span] = []
    for position, piece in enumerate(pieces):
        if position % 2:
            spans.append(Code(piece))
        elif piece:
            spans.append(piece)
    return tuple(spans)


def code_list(names: Iterable[str], last: str = "and") -> Line:
    *most, final = map(Code, dict.fromkeys(names))
    spans: list[Span] = [span for name in most for span in (name, ", ")]
    if spans:
        spans[-1] = f" {last} "
    return (*spans, final)


def as_typed(name: Name) -> str:
    """A value comes with its option, as in --export=NONE."""
    flag = name.scope.partition(" ")[2]
    return f"{flag}={name.name}".removeprefix("=")


def names_line(removed: RemovedNames) -> Line:
    """Each name once, with the commands that had it."""
    scopes = defaultdict(list)
    for name in removed.names:
        command = name.scope.partition(" ")[0]
        scopes[as_typed(name)].append(command)
    names_by_commands = defaultdict(list)
    for typed, commands in scopes.items():
        names_by_commands[listed(commands)].append(typed)
    spans: list[Span] = []
    for owners, names in names_by_commands.items():
        spans += code_list(names)
        if owners:
            spans.append(f" of {owners}")
        spans.append("; ")
    return tuple(spans[:-1])


def _release_link(change: Change, upto: Version | None) -> Span:
    entry = best_entry(change)
    if change.first_entry.release.version.series < entry.release.version.series:
        entry = change.first_entry  # a summary also lists what came late in the series before
    return linked(arrival_label(change, entry, upto), entry.url)


def _evidence_line(evidence: Evidence) -> Line:
    match evidence:
        case OwnSetting():
            return effect_line(evidence.effect)
        case RetiredSettings():
            outcome = f"{evidence.since} and later {_EFFECTS[evidence.effect]}. {_remedy(evidence)}"
            return (f"If {evidence.file} has ", *code_list(evidence.settings, "or"), f", {outcome}")
        case NewRules():
            return _rules_line(evidence)
        case RemovedNames():
            return (f"{_what_went(evidence)} in {evidence.since}: ", *names_line(evidence), ".")
        case RemovedApi():
            removals = listed(f"v{api} is removed in {since}" for api, since in evidence.removals)
            return (f"REST API {removals}. Move any clients first.",)
        case UnitChange():
            return _unit_line(evidence)
        case PackagingChange():
            return _packaging_line(evidence)
        case GeneralAdvice():
            return with_code(evidence.text)
    assert_never(evidence)


def _remedy(retired: RetiredSettings) -> str:
    if retired.advice:
        return retired.advice
    if len(retired.settings) > 1:
        return "Delete them."
    return "Delete it."


def _what_went(removed: RemovedNames) -> str:
    kind = removed.names[0].kind
    if kind == FactKind.SUBOPTION:
        return "Values that left the manual"
    return f"{_NOUNS[kind]} that left the source"


def _rules_line(new: NewRules) -> Line:
    first = new.rules[0]
    outcome = f"{new.since} and later {_EFFECTS[new.effect]}"
    if len(new.rules) == 1 and len(first.when) == 1 and not first.unless:
        return (f"If {new.file} has ", _subject(first, new), f", {outcome}. {first.advice}")
    spans: list[Span] = [f"Unless {new.file} keeps to these rules, {outcome}."]
    for rule in new.rules:
        spans += [" ", _subject(rule, new), f": {rule.advice}"]
    return tuple(spans)


def _subject(rule: Rule, new: NewRules) -> Code:
    return Code(rule.when[0].removeprefix(f"{new.file} "))


def _unit_line(change: UnitChange) -> Line:
    """A new account comes first, and with its own release: it is what stops the daemon."""
    if change.account is None:
        differences = _unit_differences(change.added, change)
        advice = "Compare any drop-in or copy of your own."
        return (f"By {change.since}, {change.unit} ", *differences, f". {advice}")
    account_line = f"User={change.account.name}"
    spans: list[Span] = [
        f"From {change.account.since} on, {change.unit} has ",
        Code(account_line),
        ". ",
    ]
    spans.append("It fails unless that account exists and can use the daemon's files.")
    other_lines = [line for line in change.added if line != account_line]
    if differences := _unit_differences(other_lines, change):
        lead = " It also "
        if change.since != change.account.since:
            lead = f" By {change.since} it also "
        spans += [lead, *differences, "."]
    return tuple(spans)


def _unit_differences(added: Sequence[str], change: UnitChange) -> Line:
    spans: list[Span] = []
    if added:
        spans += ["has ", *code_list(added)]
    new_keys = {line.partition("=")[0] for line in change.added}
    if dropped := [line for line in change.removed if line.partition("=")[0] not in new_keys]:
        if added:
            spans.append(", and ")
        spans += ["no longer has ", *code_list(dropped, "or")]
    return tuple(spans)


def _packaging_line(change: PackagingChange) -> Line:
    spans: list[Span] = [f"The {_NOUNS[change.kind]} of {change.file} "]
    if change.removed:
        spans += ["lose ", *code_list(change.removed)]
    if change.removed and change.added:
        spans.append(", and ")
    if change.added:
        spans += ["gain ", *code_list(change.added)]
    return (*spans, f" by {change.since}.")


def _query_for(concern: Concern, request: Request) -> Query:
    """Its note, or else its setting's history, or else the plan narrowed down to it."""
    plan = request.plan
    product, evidence = plan.notes.product.name, concern.evidence
    if concern.change:
        return FindChange(product=product, topic="", change=concern.change.key)
    match evidence:
        case OwnSetting() if evidence.effect.key:
            return _lifetime_of(evidence.effect.setting, product)
        case RetiredSettings() if len(evidence.settings) == 1:
            return _lifetime_of(evidence.settings[0], product)
        case NewRules():
            topic = parse_condition(evidence.rules[0].when[0]).key.partition("|")[0]
        case UnitChange():
            topic = evidence.unit
        case PackagingChange():
            topic = evidence.file
        case _:
            topic = _first_code(concern_line(concern)) or min(concern.names, default="")
    start = VersionRef(plan.start.version.label, platform=plan.platform)
    end = VersionRef(plan.target.version.label, platform=plan.platform)
    if request.start.cluster:
        start = VersionRef(cluster=request.start.cluster)
    asked = request.query
    narrowed = UpgradePlan(product=product, start=start, end=end, filter=Filter(only=(topic,)))
    return replace(narrowed, settings=asked.settings, attached=asked.attached)


def _lifetime_of(setting: str, product: str) -> Query:
    """A plugin is known by its own name, and a flag by its key's too."""
    word = setting.partition("=")[2]
    if "/" in word:
        setting = word
    return NameLifetime(product=product, topic=setting, seeks=(Kind.REMOVED,))


def _first_code(line: Line) -> str:
    return next((span.text for span in line if isinstance(span, Code)), "")
