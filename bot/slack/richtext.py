"""The parts of an Answer as Block Kit, each block small enough for any message.

Text goes into `rich_text` and `plain_text`, where nothing is markup, so it can ping nobody and
forge no link.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from handlers.model.answer import (
    Block,
    Channel,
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
)
from handlers.text.plain import line_text, quoted_url, span_text

Json = dict[str, Any]
Part = TypeVar("Part")

BLOCK_SIZE = 6_000
# A character takes at most 12 in JSON, so this much text and the longest URL fit in one block.
_ELEMENT_CHARS = 400
_URL_CHARS = 1_000
_CONTEXT_CHARS = 3_000
_HEADER_CHARS = 150
_TABLE_ROWS = 100
_TABLE_COLUMNS = 20
_CHANNEL_ID = re.compile(r"[CG][A-Z0-9]{2,30}")
# What mrkdwn could take for styling or an emoji. Slack has no way to escape it.
_MARKUP = re.compile(r"[*~`]|(?<![^\W_])_|_(?![^\W_])|:[\w+-]+:")


def size(value: object) -> int:
    return len(json.dumps(value, separators=(",", ":"))) + 1


def packed(parts: Iterable[Part], room: int, most: int = 1_000) -> Iterator[list[Part]]:
    """The parts in order, in as few groups as keep within a size and a count."""
    group: list[Part] = []
    used = 0
    for part in parts:
        needed = size(part)
        if group and (used + needed > room or len(group) == most):
            yield group
            group, used = [], 0
        group.append(part)
        used += needed
    if group:
        yield group


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def plain(text: str) -> Json:
    return {"type": "plain_text", "text": text, "emoji": False}


def bare_text(blocks: Iterable[Json]) -> str:
    """The words of any blocks: a line for each paragraph, item or row, and a tab between cells."""
    return "".join(map(_words, blocks)).strip()


def _words(node: object) -> str:
    match node:
        case {"rows": rows}:
            lines = ("\t".join(" ".join(_words(cell).split()) for cell in row) for row in rows)
            return "\n".join(lines) + "\n"
        case {"elements": elements}:
            return "".join(map(_words, elements)).rstrip("\n") + "\n"
        case {"fields": fields, **section}:
            return _words(section) + "".join(f"{_words(field)}\n" for field in fields)
        case {"text": dict(text)}:
            return f"{_words(text)}\n"
        case {"text": words} | {"url": words} | {"value": words}:
            return str(words)
        case {"channel_id": channel}:
            return f"#{channel}"
    return ""


def draw(block: Block) -> list[Json]:
    match block:
        case Paragraph(line):
            return [_rich(section) for section in _sections(line)]
        case Quote(text):
            return [_rich(section) for section in _sections((text,), "rich_text_quote")]
        case Note(line):
            return _small_print(line)
        case Listing():
            return _listing(block) + _count_hidden(block)
        case Table():
            return _table(block) + _count_hidden(block)


def header(text: str) -> list[Json]:
    """Large type, where the text is short enough for it."""
    if text.strip() and len(text) <= _HEADER_CHARS:
        return [{"type": "header", "text": plain(text)}]
    return draw(Paragraph((Strong(text),)))


def _count_hidden(block: Listing | Table) -> list[Json]:
    if not block.hidden:
        return []
    return _small_print((f"and {block.hidden:,} more",))


def _listing(listing: Listing) -> list[Json]:
    items = listing.items[: listing.shown]
    parts = _sections((Strong(listing.title),))
    if listing.numbers:
        parts += _numbered(items, listing.numbers)
    else:
        parts += _bulleted(items)
    # The extra room keeps a title with the start of its list.
    return [_rich(*group) for group in packed(parts, BLOCK_SIZE + 1_000)]


def _bulleted(items: Sequence[Line]) -> Iterator[Json]:
    sections = (section for item in items for section in _sections(item))
    for group in packed(sections, BLOCK_SIZE):
        yield {"type": "rich_text_list", "style": "bullet", "elements": group}


def _numbered(items: Sequence[Line], numbers: Sequence[int]) -> Iterator[Json]:
    """Slack counts a list's sections, so a gap in the numbers, or an item of several, ends it."""
    starts: list[Json] = []
    for position, item in enumerate(items):
        start, *overflow = _sections(item) or _sections((" ",))
        starts.append(start)
        number = numbers[position]
        is_last = position + 1 == len(items)
        if overflow or is_last or numbers[position + 1] != number + 1:
            yield from _ordered_lists(starts, offset=number - len(starts))
            yield from overflow
            starts = []


def _ordered_lists(sections: Sequence[Json], offset: int) -> Iterator[Json]:
    for group in packed(sections, BLOCK_SIZE):
        yield {"type": "rich_text_list", "style": "ordered", "offset": offset, "elements": group}
        offset += len(group)


def _table(table: Table) -> list[Json]:
    """As many table blocks as the rows need, or a list if a single row is too much for one."""
    headings = [_cell(Strong(column)) for column in table.columns]
    rows = [[_cell(span) for span in row] for row in table.rows[: table.shown]]
    room = BLOCK_SIZE - size(headings)
    if not 0 < len(headings) <= _TABLE_COLUMNS or any(size(row) > room for row in rows):
        return _listing(table.as_listing())
    # Wrapping every column would break a version or a CVE id in two, to make room for sentences.
    columns = zip(table.columns, *table.rows[: table.shown], strict=True)
    wrapped = [{"is_wrapped": any(" " in span_text(cell) for cell in column)} for column in columns]
    drawn = draw(Paragraph((Strong(table.title),)))
    for group in packed(rows, room, _TABLE_ROWS - 1):
        drawn.append({"type": "table", "column_settings": wrapped, "rows": [headings, *group]})
    return drawn


def _cell(span: Span) -> Json:
    text = span_text(span)
    if isinstance(span, str) or not text:
        return {"type": "raw_text", "text": text or " "}  # Slack refuses an empty cell
    return _rich(*_sections((span,)))


def _small_print(line: Line) -> list[Json]:
    """Only a context block is small, and only mrkdwn can put a link in one."""
    text = line_text(line)
    if all(isinstance(span, str) for span in line):
        element = plain(text)
    else:
        element = {"type": "mrkdwn", "text": "".join(map(_mrkdwn, line)), "verbatim": True}
    is_literal = element["type"] == "plain_text" or not _MARKUP.search(text)
    if text.strip() and is_literal and size(element) <= _CONTEXT_CHARS:
        return [{"type": "context", "elements": [element]}]
    return draw(Paragraph(line))


def _mrkdwn(span: Span) -> str:
    text = escape(span_text(span))
    match span:
        case Link() if text and (url := _url(span)):
            return f"<{escape(url)}|{text}>"
        case Channel() if _CHANNEL_ID.fullmatch(span.id):
            return f"<#{span.id}>"
        case Strong() if text:
            return f"*{text}*"
        case Code() if text:
            return f"`{text}`"
    return text


def _rich(*parts: Json) -> Json:
    return {"type": "rich_text", "elements": list(parts)}


def _sections(line: Line, kind: str = "rich_text_section") -> list[Json]:
    elements = (element for span in line for element in _elements(span))
    return [{"type": kind, "elements": group} for group in packed(elements, BLOCK_SIZE)]


def _elements(span: Span) -> Iterator[Json]:
    """A Person is bare text, since Slack's own element for one would notify them."""
    kind: Json = {"type": "text"}
    match span:
        case Channel() if _CHANNEL_ID.fullmatch(span.id):
            yield {"type": "channel", "channel_id": span.id}
            return
        case Link() if url := _url(span):
            kind = {"type": "link", "url": url}
        case Strong():
            kind["style"] = {"bold": True}
        case Code():
            kind["style"] = {"code": True}
    text = span_text(span)
    for start in range(0, len(text), _ELEMENT_CHARS):
        yield kind | {"text": text[start : start + _ELEMENT_CHARS]}


def _url(link: Link) -> str | None:
    """Nothing but a web address is ever made a link."""
    url = quoted_url(link.url)
    if re.match(r"https?://[^/]", url) and len(url) <= _URL_CHARS:
        return url
    return None
