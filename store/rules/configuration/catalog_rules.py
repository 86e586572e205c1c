"""Finding the catalog's rules that a cluster's settings meet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from store.model.conditions import parse_condition
from store.model.config_names import NameKind
from store.model.config_rules import Rule
from store.model.configuration import ANY_SECTION
from store.model.versions import Version, parse_version
from store.rules.configuration.reference import Reference
from store.rules.configuration.settings import Match, PlacedSetting, Settings


@dataclass(frozen=True, slots=True)
class MetRule:
    rule: Rule
    word: str  # the flag or plugin that meets it; empty if the key alone does

    def holds_in(self, release: Version) -> bool:
        since = parse_version(self.rule.since or "")
        until = parse_version(self.rule.until or "")
        if since and release < since:
            return False
        return until is None or release < until


def rules_met(settings: Settings) -> dict[PlacedSetting, list[MetRule]]:
    """Whatever the release."""
    found = defaultdict(list)
    for rule in settings.reference.config.rules:
        for match in _matches(rule, settings):
            found[match.placed].append(MetRule(rule, match.word))
    return found


def _matches(rule: Rule, settings: Settings) -> Iterator[Match]:
    subject, *others = map(parse_condition, rule.when)
    matches = [
        match
        for match in settings.matches(subject)
        if not _is_ambiguous(match.placed, settings.reference)
    ]
    if not matches or not all(settings.rules_out(parse_condition(text)) for text in rule.unless):
        return
    if subject in others:
        matches = matches[-1:]  # words that exclude each other are one fault
    partners = [list(settings.matches(condition)) for condition in others]
    for match in matches:
        if all(_meets_one(match, group) for group in partners):
            yield match


def _is_ambiguous(placed: PlacedSetting, reference: Reference) -> bool:
    """Whether its words may come from several lines, say of partitions, and not one setting."""
    if placed.setting.section != ANY_SECTION or placed.listed:
        return False
    scopes = (f"{placed.kind} {section}" for section in reference.sections)
    return any(reference.table.named(NameKind.KEY, scope, placed.setting.key) for scope in scopes)


def _meets_one(subject: Match, partners: Sequence[Match]) -> bool:
    for partner in partners:
        if partner.placed is subject.placed:
            is_met = partner.word.lower() != subject.word.lower()
        else:
            # Lines in the branches of a template may never meet.
            is_met = not (subject.placed.setting.conditional and partner.placed.setting.conditional)
        if is_met:
            return True
    return False
