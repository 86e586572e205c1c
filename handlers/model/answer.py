"""What every handler returns, and what Slack and the terminal both draw."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from handlers.model.finding import Finding
from handlers.model.query import Query
from store.model.changes import Change

MOST_NUMBERED = 15  # items of one list that a follow-up can open

Confidence = Literal["sure", "possible", "none"]


@dataclass(frozen=True, slots=True)
class Link:
    label: str
    url: str


@dataclass(frozen=True, slots=True)
class Strong:
    text: str


@dataclass(frozen=True, slots=True)
class Code:
    """Something to type."""

    text: str


@dataclass(frozen=True, slots=True)
class Person:
    """A Slack member, or a login name. Shown by name where that is known, and never notified."""

    id: str
    name: str = ""  # `with_names` fills it in


@dataclass(frozen=True, slots=True)
class Channel:
    id: str
    # `with_names` fills it in for the terminal. Slack shows it only to those who may see it.
    name: str = ""


# Every string is literal text: nothing in it is ever markup.
Span = str | Link | Strong | Code | Person | Channel
Line = tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Paragraph:
    line: Line


@dataclass(frozen=True, slots=True)
class Quote:
    """Upstream's words, unchanged."""

    text: str


@dataclass(frozen=True, slots=True)
class Note:
    """Small print: dates, sources, and what the notes cannot tell."""

    line: Line


@dataclass(frozen=True, slots=True)
class StaleNote(Note):
    """Says that newer notes may exist. A conversation remembers having seen one."""


@dataclass(frozen=True, slots=True)
class Listing:
    """A list of which the first message shows only the first `shown` items, and counts the rest."""

    title: str
    items: Sequence[Line]
    shown: int = 5
    # What "the second one" asks, for each of the first items. Such a list is given numbers.
    opens: Sequence[Query] = ()
    numbers: Sequence[int] = ()  # one for each item, or none for bullets
    # A first message that shows none of it then need not name it.
    is_counted_elsewhere: bool = False

    @property
    def length(self) -> int:
        return len(self.items)

    @property
    def hidden(self) -> int:
        return max(0, self.length - self.shown)

    def remainder(self) -> "Listing":
        """What the first message does not show."""
        items, numbers = self.items[self.shown :], self.numbers[self.shown :]
        return Listing(_continued(self), items, self.hidden, numbers=numbers)

    def as_listing(self) -> "Listing":
        return self


@dataclass(frozen=True, slots=True)
class Table:
    """Rows of short cells, of which the first message shows the first `shown`."""

    title: str
    columns: tuple[str, ...]
    rows: Sequence[tuple[Span, ...]]  # a span for each column
    shown: int = 12

    @property
    def length(self) -> int:
        return len(self.rows)

    @property
    def hidden(self) -> int:
        return max(0, self.length - self.shown)

    def remainder(self) -> "Table":
        return Table(_continued(self), self.columns, self.rows[self.shown :], self.hidden)

    def without_empty_columns(self) -> "Table":
        positions = range(len(self.columns))
        filled = [position for position in positions if any(row[position] for row in self.rows)]
        columns = tuple(self.columns[position] for position in filled)
        rows = [tuple(row[position] for position in filled) for row in self.rows]
        return replace(self, columns=columns, rows=rows)

    def as_listing(self) -> Listing:
        """For where no table can be drawn. A row reads "prod · Version: 23.02.5 · Fix: lacks"."""
        return Listing(self.title, [self._line(row) for row in self.rows], self.shown)

    def _line(self, row: tuple[Span, ...]) -> Line:
        line = list(row[:1])
        for column, cell in zip(self.columns[1:], row[1:], strict=True):
            if cell and column:
                line += [f" · {column}: ", cell]
            elif cell:
                line += [" · ", cell]
        return tuple(line)


Block = Paragraph | Quote | Note | Listing | Table


@dataclass(frozen=True, slots=True)
class Subject:
    """What an answer was about, so that "is that in 23.11.4?" can follow it."""

    query: Query | None = None
    items: tuple[Query, ...] = ()  # what opens each item of its numbered lists
    was_told_of_stale_notes: bool = False
    move: Query | None = None  # the upgrade that was being discussed before it


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A button that asks something."""

    label: str
    question: str


@dataclass(frozen=True, slots=True)
class File:
    """A file that belongs to the answer. It is made only when it is delivered."""

    name: str
    make: Callable[[], bytes] = field(compare=False)


@dataclass(frozen=True, slots=True)
class SyncJob:
    product: str


@dataclass(frozen=True, slots=True)
class ForgetJob:
    what: str  # a product's name, or a document's origin


@dataclass(frozen=True, slots=True)
class IngestJob:
    """Read the files that came with the question."""

    product: str | None


Job = SyncJob | IngestJob | ForgetJob


@dataclass(frozen=True, slots=True)
class Answer:
    intent: str
    headline: str  # the answer itself; it must be true when read alone
    blocks: tuple[Block, ...] = ()
    confidence: Confidence = "sure"
    matches: tuple[Change, ...] = ()  # best first
    others: Listing | None = None  # weaker matches, kept behind a button
    suggestions: tuple[Suggestion, ...] = ()
    file: File | None = None
    subject: Subject | None = None
    # Slow work that `bot` does in another process, and then reports on.
    job: Job | None = None
    # It must go to the asker alone, wherever it was asked.
    private: bool = False
    # It is about the site's own clusters, so there is no version of it to show elsewhere.
    about_site: bool = False
    # Asking again changes nothing, so a button may do so. False for commands.
    repeatable: bool = True
    findings: tuple[Finding, ...] = ()
    queries: tuple[Query, ...] = ()  # what was asked; empty for a command
    reaction: str = ""  # the name of an emoji that may stand for the whole answer

    @property
    def is_abridged(self) -> bool:
        return any(isinstance(block, Listing | Table) and block.hidden for block in self.blocks)

    @property
    def all_blocks(self) -> tuple[Block, ...]:
        """The blocks, and then the weaker matches."""
        if self.others:
            return (*self.blocks, self.others)
        return self.blocks

    def followed_by(self, *blocks: Block) -> "Answer":
        return replace(self, blocks=(*self.blocks, *blocks))

    def unabridged(self) -> "Answer":
        """A first message's items are numbered before the rest, so whole lists may get bullets."""
        blocks = [shown_whole(block) for block in self.blocks]
        listings = (block for block in blocks if isinstance(block, Listing))
        numbers = [number for listing in listings for number in listing.numbers]
        if numbers != sorted(numbers):
            blocks = [_without_numbers(block) for block in blocks]
        return replace(self, blocks=tuple(blocks))


def first_view(blocks: Iterable[Block]) -> list[Block]:
    """The blocks as a first message shows them.

    Lists that show nothing share a line after the last list.
    """
    view: list[Block] = []
    closed_titles = []
    end_of_lists = 0
    for block in blocks:
        if not isinstance(block, Listing | Table):
            view.append(block)
            continue
        if isinstance(block, Listing) and block.is_counted_elsewhere and not block.shown:
            continue
        if block.length and not block.shown:
            closed_titles.append(_counted_title(block))
        else:
            view.append(block)
        end_of_lists = len(view)
    if closed_titles:
        view.insert(end_of_lists, say(Strong("Not shown: "), " · ".join(closed_titles)))
    return view


def shown_whole(block: Block) -> Block:
    if isinstance(block, Listing | Table):
        return replace(block, shown=block.length)
    return block


def _without_numbers(block: Block) -> Block:
    if isinstance(block, Listing):
        return replace(block, numbers=())
    return block


def _counted_title(block: Listing | Table) -> str:
    if block.title.endswith(")"):
        return block.title
    return f"{block.title} ({block.length:,})"


def _continued(block: Listing | Table) -> str:
    if block.title and block.shown:
        return f"{block.title}, continued"
    return block.title


def say(*spans: Span) -> Paragraph:
    return Paragraph(spans)


def note(*spans: Span) -> Note:
    return Note(spans)
