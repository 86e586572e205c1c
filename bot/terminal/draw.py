"""An Answer on the screen.

Text from notes is never read as markup, and never carries control characters.
"""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from handlers.model.answer import (
    Answer,
    Block,
    Code,
    Line,
    Link,
    Listing,
    Note,
    Paragraph,
    Quote,
    Span,
    Strong,
    Table,
    first_view,
    shown_whole,
)
from handlers.text.plain import headline_line, list_marks, printable, quoted_url, span_text

_COLUMN_GAP = "  "


def draw(console: Console, answer: Answer, *, whole: bool = False, more: str = "") -> None:
    """`more` is what to type to see what is held back."""
    console.print(_text(headline_line(answer), console))
    if whole:
        for block in answer.unabridged().all_blocks:
            _draw_block(console, shown_whole(block))
        return
    for block in first_view(answer.blocks):
        _draw_block(console, block)
    if more and answer.is_abridged:
        console.print(Text(f"{more} shows the rest.", "dim"))
    elif more and answer.others:
        console.print(Text(f"{more} shows other matches.", "dim"))


def _draw_block(console: Console, block: Block) -> None:
    match block:
        case Paragraph(line):
            console.print(_text(line, console))
        case Note(line):
            console.print(_text(line, console), style="dim")
        case Quote(text):
            _print_marked(console, ">", Text(printable(text), "italic"))
        case Listing() | Table():
            if block.title:
                console.print(Text(f"\n{printable(block.title)}", "bold"))
            if isinstance(block, Table):
                _draw_table(console, block)
            else:
                _draw_items(console, block)
            if block.hidden:
                console.print(Text(f"  … {block.hidden:,} more", "dim"))


def _draw_items(console: Console, listing: Listing) -> None:
    for mark, item in zip(list_marks(listing, "•"), listing.items[: listing.shown], strict=False):
        _print_marked(console, mark, _text(item, console))


def _draw_table(console: Console, table: Table) -> None:
    """In columns, or as a list if the screen is too narrow even for wrapped ones.

    No word is ever cut.
    """
    headings = tuple(map(Strong, table.columns))
    rows = [_cells(row, console) for row in (headings, *table.rows[: table.shown])]
    widths = _column_widths(console, list(zip(*rows, strict=True)))
    if widths is None:
        _draw_items(console, table.as_listing())
        return
    for cells in rows:
        wrapped = [
            cell.wrap(console, max(width, 1)) for cell, width in zip(cells, widths, strict=True)
        ]
        for pieces in zip_longest(*wrapped, fillvalue=Text()):
            line = Text(_COLUMN_GAP).join(map(_padded, pieces, widths))
            line.rstrip()
            console.print(line)


def _column_widths(console: Console, columns: Sequence[Sequence[Text]]) -> list[int] | None:
    """On a screen the columns give way in proportion, down to their longest word.

    None if that is not enough.
    """
    widths = [max(cell.cell_len for cell in column) for column in columns]
    if not console.is_terminal:
        return widths
    least = [
        max((cell_len(word) for cell in column for word in cell.plain.split()), default=0)
        for column in columns
    ]
    room = console.width - len(_COLUMN_GAP) * (len(columns) - 1)
    if sum(least) > room:
        return None
    unwrapped = list(widths)
    while sum(widths) > room:
        can_shrink = [place for place, width in enumerate(widths) if width > least[place]]
        least_squeezed = max(
            can_shrink, key=lambda place: (widths[place] / unwrapped[place], widths[place])
        )
        widths[least_squeezed] -= 1
    return widths


def _padded(piece: Text, width: int) -> Text:
    piece.rstrip()
    return piece + " " * (width - piece.cell_len)


def _cells(row: Sequence[Span], console: Console) -> list[Text]:
    return [Text(" ").join(_text((span,), console).split("\n")) for span in row]


def _print_marked(console: Console, mark: str, text: Text) -> None:
    """The text after a mark, and on a screen wrapped under itself."""
    indent = len(mark) + 1
    lines = [text]
    if console.is_terminal:
        lines = list(text.wrap(console, console.width - indent))
    console.print(Text(f"{mark} ") + Text("\n" + " " * indent).join(lines))


def _text(line: Line, console: Console) -> Text:
    text = Text()
    for span in line:
        words = printable(span_text(span))
        match span:
            case Link(_, url) if console.is_terminal:
                text.append(words, f"underline link {quoted_url(url)}")
            case Strong():
                text.append(words, "bold")
            case Code() if console.is_terminal:
                text.append(words, "cyan")
            case Code():
                text.append(f"`{words}`")
            case _:
                text.append(words)
    return text
