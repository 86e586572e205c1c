"""A version can have an option and still lack the fix that makes it work."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from handlers.model.answer import Answer, Listing
from handlers.model.target import Target
from handlers.questions.source.causes import spelling_of
from handlers.questions.source.question import SourceQuestion
from handlers.text.wording import change_lines
from store.model.changes import Change, Kind
from store.model.facts import PLACE_KINDS, Name
from store.model.names import is_distinctive
from store.model.text import count
from store.rules.facts.history import NameHistory
from store.search.literal import naming


def later_fixes(question: SourceQuestion, histories: Sequence[NameHistory]) -> list[Change]:
    """The fixes that name one of these, and that an asked version would get in its own series."""
    # Entries name a command without being about it.
    telling = [history for history in histories if history.name.kind not in PLACE_KINDS]
    fixes: list[Change] = []
    for target in question.targets:
        if all(history.status(target.exact_version).has for history in histories):
            fixes += _lacked_in_series(question, target, telling)
    return list(dict.fromkeys(fixes))


def with_later_fixes(answer: Answer, question: SourceQuestion, fixes: Sequence[Change]) -> Answer:
    if not fixes:
        return answer
    headline = answer.headline
    if len(question.targets) == 1:
        lacked = count(len(fixes), "later fix", "later fixes")
        headline += f". But {question.targets[0].name} lacks {lacked} naming it"
    listing = Listing("Later fixes that name it", change_lines(fixes), shown=3)
    return replace(answer, headline=headline, blocks=(listing, *answer.blocks))


def _lacked_in_series(
    question: SourceQuestion, target: Target, histories: Sequence[NameHistory]
) -> Iterator[Change]:
    notes, running = question.notes, target.release
    if running is None:
        return
    for release in notes.releases.finals(running.version.series, target.platform):
        if release.version <= running.version:
            continue
        fixes = [change for change in notes.changes_in(release) if change.kind is Kind.FIX]
        for history in histories:
            for fix in naming(fixes, _words_for(history.name)):
                if notes.judge.has_fault(fix, running, target.platform) is not False:
                    yield fix


def _words_for(name: Name) -> list[str]:
    """An everyday word proves little, unless the entry also names what it belongs to."""
    spelling = spelling_of(name)
    if is_distinctive(spelling):
        return [spelling]
    return [spelling, *name.scope.split()[-1:]]
