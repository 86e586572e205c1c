"""Numbering the items of an answer that a follow-up such as "the third one" can open."""

from collections.abc import Sequence
from dataclasses import replace

from handlers.model.answer import Answer, Block, Listing
from handlers.model.query import Query


def numbered(blocks: Sequence[Block]) -> tuple[tuple[Block, ...], tuple[Query, ...]]:
    """The blocks with their numbers, and what opens number 1, number 2 and so on.

    What the first message shows comes first, so that its numbers run on from list to list.
    """
    listings = _to_number(blocks)
    numbers: dict[int, list[int]] = {index: [] for index in listings}
    opens: list[Query] = []
    next_number = 1
    shown = [(index, 0, _visible(listing)) for index, listing in listings.items()]
    hidden = [(index, _visible(listing), listing.length) for index, listing in listings.items()]
    for index, start, end in (*shown, *hidden):
        # After an item that cannot be opened, a Query's position would not be its number.
        if len(opens) == next_number - 1:
            opens += listings[index].opens[start:end]
        numbers[index] += range(next_number, next_number + end - start)
        next_number += end - start

    with_numbers = list(blocks)
    for index, listing in listings.items():
        with_numbers[index] = replace(listing, numbers=tuple(numbers[index]))
    return tuple(with_numbers), tuple(opens)


def renumbered(answer: Answer) -> Answer:
    """For an answer whose lists have been cut shorter since they were numbered."""
    if not any(isinstance(block, Listing) and block.numbers for block in answer.blocks):
        return answer
    blocks, opens = numbered(answer.blocks)
    subject = answer.subject
    if subject and subject.items and opens:
        subject = replace(subject, items=opens)
    return replace(answer, blocks=blocks, subject=subject)


def _to_number(blocks: Sequence[Block]) -> dict[int, Listing]:
    return {
        index: block
        for index, block in enumerate(blocks)
        if isinstance(block, Listing) and block.opens and block.shown
    }


def _visible(listing: Listing) -> int:
    return listing.length - listing.hidden
