"""Putting names to the people and channels in an answer."""

from collections.abc import Mapping
from dataclasses import replace

from handlers.model.answer import (
    Answer,
    Block,
    Channel,
    Line,
    Listing,
    Note,
    Paragraph,
    Person,
    Span,
    Table,
)
from handlers.text.plain import is_unnamed
from handlers.text.wording import Lines


def unnamed_people(answer: Answer) -> set[str]:
    """The ids of the Slack members whom the answer cannot name."""
    lines: list[Line] = []
    for block in answer.blocks:
        if isinstance(block, Paragraph | Note):
            lines.append(block.line)
        elif isinstance(block, Listing):
            lines += block.items
    people = (span for line in lines for span in line if isinstance(span, Person))
    return {person.id for person in people if is_unnamed(person)}


def with_names(answer: Answer, names: Mapping[str, str]) -> Answer:
    """`names` is by id."""

    def named_span(span: Span) -> Span:
        if isinstance(span, Person | Channel):
            return replace(span, name=names.get(span.id, span.name))
        return span

    def named_line(line: Line) -> Line:
        return tuple(map(named_span, line))

    def named_block(block: Block) -> Block:
        match block:
            case Paragraph() | Note():
                return replace(block, line=named_line(block.line))
            case Listing():
                return replace(block, items=Lines(block.items, named_line))
            case Table():
                return replace(block, rows=Lines(block.rows, named_line))
        return block

    if not names:
        return answer
    return replace(answer, blocks=tuple(map(named_block, answer.blocks)))
