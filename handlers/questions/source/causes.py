"""The entry or commit that added, changed or removed a name, and what took its place."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from handlers.model.answer import Answer, Block, Link, Listing, Quote, Span, note
from handlers.questions.fixes.evidence import reference_links
from handlers.questions.source.question import SourceQuestion
from handlers.text.wording import change_lines, dated, dotted, entry_words
from store.model.changes import Change, DocumentKind, Kind
from store.model.commits import Commit
from store.model.facts import FactKind, Name
from store.model.names import is_distinctive
from store.model.versions import Version
from store.rules.facts.history import NameHistory
from store.search.literal import all_naming, naming

_ACTION = re.compile(r"\b(?:add|introduce|new|remove|drop|delete|rename|replace|change)\b", re.I)
_OFFER = re.compile(
    r"\b(?:renam|replac|use|update|instead|favou?r|mov|switch|consider|now|available)", re.I
)


def search_hits(from_notes: Answer) -> tuple[Change, ...]:
    if from_notes.confidence == "none":
        return ()
    return from_notes.matches


def related_entries(searched: Sequence[Change], shown: Collection[Change]) -> Listing | None:
    related = [change for change in searched if change not in shown]
    if not related:
        return None
    return Listing("Related entries", change_lines(related))


def entry_for(
    question: SourceQuestion,
    name: Name,
    version: Version,
    kinds: Collection[Kind],
    searched: Sequence[Change],
) -> Change | None:
    """A change of that release which names it. `searched` is what search found, best first."""
    release = question.notes.releases.find(version)
    if release is None:
        return None
    of_release = question.notes.changes_in(release)
    changes = [change for change in of_release if change.document_kind is not DocumentKind.API]
    spelling = spelling_of(name)
    named = naming(changes, [spelling])
    if not is_distinctive(spelling):
        # An everyday word proves little, unless the entry also names what it belongs to.
        owners = [*name.scope.split()[-1:], name.name]
        named = [change for change in named if change in searched or naming([change], owners)]

    def merit(change: Change) -> tuple[bool, bool, bool]:
        is_in_change_list = change.document_kind is DocumentKind.CHANGES
        return change.kind in kinds, change in searched[:1], is_in_change_list

    return max(named, key=merit, default=None)


def commit_for(question: SourceQuestion, name: Name, version: Version) -> Commit | None:
    """A commit whose subject names it, and that the release was the first of its series to have."""
    spelling = spelling_of(name)
    if not is_distinctive(spelling):
        return None
    whole_word = re.compile(rf"(?<![\w-])-*{re.escape(spelling)}(?![\w-])", re.I)
    candidates = []
    for commit in question.context.store.commits.naming(question.product, spelling):
        is_first = any(first.base == version.base for first in commit.ancestry.firsts)
        if is_first and whole_word.search(commit.subject):
            candidates.append(commit)
    # The commit that did it tends to say so, and little else.
    candidates.sort(key=lambda commit: (not _ACTION.search(commit.subject), len(commit.subject)))
    return next(iter(candidates), None)


def early_arrival(question: SourceQuestion, history: NameHistory) -> Version | None:
    """The release that the notes say added a name, if the source of no earlier one was read."""
    if not is_distinctive(history.name.name):
        return None
    mentions = all_naming(question.notes, [history.name.name])
    first = min(mentions, key=lambda change: change.first_entry.release.version, default=None)
    if first is None or first.kind is not Kind.ADDED:
        return None
    for release in question.notes.judge.first_releases(first):
        if release.version <= history.releases[0]:
            return release.version
    return None


def is_named_in(change: Change, history: NameHistory) -> bool:
    return bool(naming([change], [spelling_of(history.name)]))


def is_at_an_event(change: Change, histories: Sequence[NameHistory]) -> bool:
    """Whether a change is of a release in which one of the names came, went or changed."""
    listed_under = {entry.release.version.base for entry in change.entries}
    events = [release for history in histories for release in history.turning_points]
    return any(release.base in listed_under for release in events)


def entry_blocks(question: SourceQuestion, change: Change) -> list[Block]:
    entry = change.first_entry
    parts: list[Span] = [f"Notes of {dated(question.notes, entry.release)}"]
    parts += reference_links(question.notes, change.tickets, change.commits)
    if entry.url:
        parts.append(Link("source", entry.url))
    return [Quote(entry_words(entry)), note(*dotted(parts))]


def commit_blocks(question: SourceQuestion, commit: Commit) -> list[Block]:
    links = reference_links(question.notes, (), [commit.sha])
    parts = ["A commit's subject: no entry names it", *links, str(commit.date)]
    return [Quote(commit.subject), note(*dotted(parts))]


def replacements(
    question: SourceQuestion, history: NameHistory, explanation: str, gone_in: Version
) -> list[Name]:
    """The names that the explanation of a removal offers, if the removing release has them."""
    if not _OFFER.search(explanation):
        return []
    gone = history.name
    found = []
    for name in question.facts.names_in(question.product, f"{gone.scope}: {explanation}"):
        if name.name.lower() == gone.name.lower():
            continue
        if name.kind not in (gone.kind, FactKind.SUBOPTION):
            continue
        if name.kind == gone.kind and name.kind != FactKind.SUBOPTION:
            name = replace(name, scope=gone.scope)
        others = question.facts.histories(question.product, name)
        if others and others[0].known and others[0].working.has(gone_in):
            found.append(others[0].name)
    return found


def spelling_of(name: Name) -> str:
    """The notes often leave out a plugin's family."""
    short = name.name.rpartition("/")[2]
    if is_distinctive(short) or short[:1].isdigit() or "." in short:
        return short
    return name.name
