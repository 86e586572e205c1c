"""When an option came and went, by the notes alone.

It is for products whose source has not been read.
"""

import re
from collections.abc import Sequence

from handlers.model.answer import Answer, Block, note
from handlers.model.finding import State
from handlers.model.query import NameLifetime
from handlers.model.question import Context
from handlers.model.target import Target
from handlers.questions.fixes.evidence import proof
from handlers.questions.fixes.statements import LONG_AGO
from handlers.text.caveats import nearest_loaded
from handlers.text.comparison import HAVING, Claim, joint_headline
from handlers.text.wording import listed
from store.model.changes import Change, DocumentKind, Kind
from store.rules.notes import ProductNotes
from store.search.literal import all_naming

_IDENTIFIER = re.compile(r"--\w[\w-]*|\w*(?:[a-z][A-Z]|[_/])[\w/]*")
# What follows one of these in a removal is the replacement.
_INSTEAD = re.compile(r"[;(]|\. |\b(?:to|use|with|by|in favou?r)\b")


def option_lifetime(query: NameLifetime, context: Context) -> Answer | None:
    """None unless an entry adds or removes the topic's last identifier, its most specific."""
    notes = context.notes(query)
    identifiers = _IDENTIFIER.findall(query.topic)
    if not identifiers:
        return None
    name = identifiers[-1]
    named = all_naming(notes, [name])
    mentions = [change for change in named if change.document_kind is not DocumentKind.API]
    mentions.sort(key=lambda change: change.first_entry.release.version)
    removal = next((change for change in mentions if _removes(change, name)), None)
    addition = None
    if mentions and mentions[0] is not removal and _may_add(mentions[0]):
        addition = mentions[0]
    events = [change for change in (addition, removal) if change]
    if not events:
        return None
    said = {change: str(change.kind) for change in events}
    if addition:
        said[addition] = "added"
    life = listed(f"{said[change]} in {_where(notes, change)}" for change in events)
    targets = context.asked(query)
    states = [_state(notes, target, addition, removal) for target in targets]
    intent = "when"
    headline = f"{name} was {life}"
    if targets:
        intent = "contains"
        worst_first = sorted(zip(targets, states, strict=True), key=lambda pair: pair[1].rank)
        claims = [Claim(target, HAVING[state], name) for target, state in worst_first]
        headline = f"{joint_headline(claims)}: it was {life}"
    blocks: list[Block] = [block for change in events for block in proof(notes, change)]
    for target in targets:
        if target.release is None:
            blocks += nearest_loaded(notes, target.version, target.platform)
    blocks.append(note("This goes by the notes, which do not record every removal."))
    findings = tuple(map(Target.finding, targets, states))
    matches = _best_first(events, query)
    return Answer(intent, headline, tuple(blocks), matches=matches, findings=findings)


def _removes(change: Change, name: str) -> bool:
    """Whether the name is what goes, and not what takes its place."""
    subject = _INSTEAD.split(change.text.rpartition(" - ")[2], maxsplit=1)[0]
    words = re.findall(r"[\w/-]+", subject.lower())
    return change.kind in (Kind.REMOVED, Kind.RENAMED) and name.lower() in words


def _may_add(change: Change) -> bool:
    return change.kind is Kind.ADDED or change.kind is Kind.RENAMED


def _state(
    notes: ProductNotes, target: Target, addition: Change | None, removal: Change | None
) -> State:
    if target.release is None:
        return State.UNKNOWN
    is_removed = removal and notes.judge.presence(removal, target.release, target.platform).has
    is_added = addition and notes.judge.presence(addition, target.release, target.platform).has
    if is_removed or is_added is False:
        return State.LACKS
    if addition and is_added:
        is_recent = _series_between(notes, addition, target) <= LONG_AGO or notes.product.linear
        if is_removed is False or (removal is None and is_recent):
            return State.HAS
    elif removal and is_removed is False and not addition:
        # With no addition on record, only the series just before the removal surely had it.
        is_just_before = _series_between(notes, removal, target) <= 1
        if is_just_before:
            return State.HAS
    return State.UNKNOWN


def _series_between(notes: ProductNotes, change: Change, target: Target) -> int:
    low, high = sorted((change.first_entry.release.version.series, target.version.series))
    return notes.releases.series_between(low, high)


def _where(notes: ProductNotes, change: Change) -> str:
    firsts = [release.version for release in notes.judge.first_releases(change)]
    return f"{notes.product.title} {listed(firsts or [change.first_entry.release.version])}"


def _best_first(events: Sequence[Change], query: NameLifetime) -> tuple[Change, ...]:
    if Kind.ADDED in query.seeks:
        return tuple(events)
    return tuple(reversed(events))
