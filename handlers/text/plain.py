"""An Answer as plain text, and as a Markdown report."""

import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from handlers.model.answer import (
    Answer,
    Block,
    Channel,
    Code,
    File,
    Line,
    Link,
    Listing,
    Note,
    Paragraph,
    Person,
    Quote,
    Span,
    Strong,
    Table,
    first_view,
)
from store.model.slack_ids import MEMBER_ID

# An underscore within a word means nothing. Beginning with one set of signs makes the scan fast.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|~&_](?!(?<=[^\W_]_)[^\W_])")
_PLAIN_URL = re.compile(r"[\w.~%/:?#@=&-]*", re.A)
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f"  # controls, apart from the tab and the line break
    r"\u202a-\u202e\u2066-\u2069"  # these reverse the text around them
    r"\ud800-\udfff]"  # what Python makes of a file name that is not UTF-8
)


def printable(text: str) -> str:
    """The text without anything that a terminal would obey rather than show."""
    return _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    if text.isprintable():
        return text
    return printable(text).replace("\n", " ")


def span_text(span: Span) -> str:
    match span:
        case str():
            return span
        case Link():
            return span.label
        case Person() if is_unnamed(span):
            return f"a Slack member ({span.id})"
        case Person():
            return span.name or span.id
        case Channel() if span.name:
            return f"#{span.name}"
        case Channel():
            return f"a Slack channel ({span.id})"
    return span.text


def is_unnamed(person: Person) -> bool:
    """False for a login name, which is its own id."""
    return not person.name and bool(MEMBER_ID.fullmatch(person.id))


def headline_line(answer: Answer) -> Line:
    """Of an error, only what went wrong stands out, and not the advice that follows."""
    problem, _, advice = answer.headline.partition(". ")
    if answer.intent == "error" and advice:
        return Strong(f"{problem}."), f" {advice}"
    return (Strong(answer.headline),)


def line_text(line: Line) -> str:
    return "".join(map(span_text, line))


def list_marks(listing: Listing, bullet: str) -> list[str]:
    """What stands before each item: its number, or the bullet."""
    if not listing.numbers:
        return [bullet] * listing.length
    return [f"{number}." for number in listing.numbers]


def as_text(answer: Answer) -> str:
    """The whole answer: what the first message shows, and then what it holds back."""
    lines = [answer.headline]
    for block in first_view(answer.blocks):
        match block:
            case Paragraph(line) | Note(line):
                lines.append(line_text(line))
            case Quote(text):
                lines.append(f"> {text}")
            case Listing() | Table():
                lines += [block.title, *_text_items(block.as_listing(), block.shown)]
    held_back = []
    for block in answer.blocks:
        if isinstance(block, Listing | Table) and block.hidden:
            rest = block.remainder()
            held_back += [rest.title, *_text_items(rest.as_listing(), rest.shown)]
    return printable("\n".join(filter(None, lines + held_back)))


def _text_items(listing: Listing, most: int) -> list[str]:
    marked = zip(list_marks(listing, "-"), listing.items[:most], strict=False)
    return [f"{mark} {line_text(item)}" for mark, item in marked]


def as_markdown(answer: Answer) -> str:
    blocks = answer.unabridged().all_blocks
    parts = [f"# {_escaped(answer.headline)}", *markdown_blocks(blocks, heading_level=2)]
    return "\n\n".join(parts) + "\n"


def full_report(answer: Answer) -> File:
    """The answer's own file, or else all of it as Markdown."""
    if answer.file:
        return answer.file
    return File(f"relbot-{answer.intent}.md", lambda: as_markdown(answer).encode())


def markdown_blocks(blocks: Iterable[Block], heading_level: int) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Listing | Table) and block.title:
            yield f"{'#' * heading_level} {_escaped(block.title)}"
        match block:
            case Paragraph(line) | Note(line):
                yield markdown_line(line)
            case Quote(text):
                yield f"> {_escaped(text)}"
            case Listing():
                yield "\n".join(_markdown_items(block))
            case Table():
                yield "\n".join(_markdown_rows(block))


def _markdown_items(listing: Listing) -> Iterator[str]:
    for mark, item in zip(list_marks(listing, "-"), listing.items, strict=True):
        yield f"{mark} {markdown_line(item)}"


def _markdown_rows(table: Table) -> Iterator[str]:
    yield _markdown_row(table.columns)
    yield "|" + "---|" * len(table.columns)
    yield from map(_markdown_row, table.rows)


def _markdown_row(cells: Sequence[Span]) -> str:
    return f"| {' | '.join(map(_markdown_cell, cells))} |"


def _markdown_cell(cell: Span) -> str:
    # A bar ends the cell even between backticks.
    if isinstance(cell, Code) and "|" in cell.text:
        return _escaped(cell.text)
    return _markdown_span(cell)


def markdown_line(line: Line) -> str:
    return "".join(map(_markdown_span, line))


def _markdown_span(span: Span) -> str:
    # A runbook has tens of thousands of spans, and `match` takes several times as long.
    if isinstance(span, str):
        return _escaped(span)
    if isinstance(span, Link):
        return f"[{_escaped(span.label)}](<{quoted_url(span.url)}>)"
    if isinstance(span, Strong):
        return f"**{_escaped(span.text)}**"
    if isinstance(span, Code) and "`" not in span.text:
        return f"`{one_line(span.text)}`"
    return _escaped(span_text(span))


def quoted_url(url: str) -> str:
    """The URL with nothing left in it that could end a link, in Slack, Markdown or a terminal."""
    if _PLAIN_URL.fullmatch(url):
        return url
    return quote(url, safe="%/:?#[]@!$&'()+,;=", errors="replace")


def _escaped(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(_with_backslash, one_line(text))


def _with_backslash(sign: re.Match[str]) -> str:
    return f"\\{sign[0]}"
