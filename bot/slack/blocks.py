"""An Answer as Slack messages or as App Home, within Slack's limits whatever it holds."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from bot.slack.richtext import Json, draw, escape, header, packed
from handlers.model.answer import (
    Answer,
    Block,
    Listing,
    Strong,
    Table,
    first_view,
    note,
    say,
)
from handlers.text.numbering import renumbered
from handlers.text.plain import headline_line

# Slack publishes no limit for a whole message, and has refused little more than this.
MESSAGE_SIZE = 12_000
MESSAGE_BLOCKS = 50
# Kept free in every message, for its buttons and a line or two about it.
FOOTER_SIZE = 3_000
FOOTER_BLOCKS = 4
HOME_SIZE = 200_000
HOME_BLOCKS = 100
_HOME_FOOTER_BLOCKS = 6
_MOST_SHOWN = 40
# More items than this never fit one message, so there is no need to draw them to find out.
_MOST_ITEMS = 200
_FALLBACK_CHARS = 300

_CUT = draw(note("There is more than fits here."))
_DIVIDER: Json = {"type": "divider"}
# A message's `text` is only for notifications, but it is mrkdwn unless Slack is told otherwise.
_INERT = {"mrkdwn": False, "parse": "none", "unfurl_links": False, "unfurl_media": False}


@dataclass(frozen=True, slots=True)
class FirstMessage:
    """An answer's first message, with its lists cut to fit."""

    answer: Answer  # as it is shown, which is what a follow-up's numbers mean
    pages: list[list[Json]]  # more than one only if no cutting of lists is enough

    @property
    def arguments(self) -> Json:
        """Those of chat.postMessage."""
        if len(self.pages) > 1:
            return _arguments(self.answer.headline, self.pages[0] + _CUT)
        return _arguments(self.answer.headline, self.pages[0])

    @property
    def has_rest(self) -> bool:
        return self.answer.is_abridged or len(self.pages) > 1


def first_message(answer: Answer) -> FirstMessage:
    """Shorten the lists until it fits, rather than lose the caveats in its last paragraphs."""
    as_it_is = _laid_out(answer)
    longest = max((block.length - block.hidden for block in _lists(answer)), default=0)
    if len(as_it_is.pages) == 1 or longest <= 1:
        return as_it_is

    @cache
    def with_at_most(most: int) -> FirstMessage:
        shorter = replace(answer, blocks=tuple(_at_most(most, block) for block in answer.blocks))
        return _laid_out(renumbered(shorter))

    # Longer lists never take fewer pages, so bisect for the longest that take just one.
    lengths = range(1, min(longest - 1, _MOST_SHOWN) + 1)
    most = bisect(lengths, 1, key=lambda length: len(with_at_most(length).pages))
    return with_at_most(max(most, 1))


def message(answer: Answer) -> Json:
    return first_message(answer).arguments


def rest(answer: Answer) -> list[Json]:
    """What the first message holds back, as further messages."""
    first = first_message(answer)
    drawn = [block for page in first.pages[1:] for block in page]
    remainders = [block.remainder() for block in _lists(first.answer) if block.hidden]
    for remainder in _with_one_table(remainders):
        drawn += draw(remainder)
    return _messages(answer.headline, drawn)


def whole_message(answer: Answer) -> FirstMessage | None:
    """All of the answer, if one message can hold it."""
    if sum(block.length for block in _lists(answer)) > _MOST_ITEMS:
        return None
    whole = _laid_out(answer.unabridged())
    if whole.has_rest:
        return None
    return whole


def pages(answer: Answer) -> list[Json]:
    """The whole answer, as one message or several."""
    return _messages(answer.headline, _drawn(answer.unabridged()))


def home(answer: Answer, footer: Sequence[Json] = ()) -> Json:
    """App Home is a page rather than a message: its lists have headings, and are shown whole."""
    drawn = _headline(answer)
    for block in answer.unabridged().blocks:
        # Slack documents tables only for messages.
        if isinstance(block, Table):
            block = block.as_listing()
        if isinstance(block, Listing) and block.title:
            drawn += [*heading(block.title), *draw(replace(block, title=""))]
        else:
            drawn += draw(block)
    page, *overflow = packed(drawn, HOME_SIZE, HOME_BLOCKS - _HOME_FOOTER_BLOCKS)
    if overflow:
        page += _CUT
    return {"type": "home", "blocks": [*page, *footer]}


def heading(title: str) -> list[Json]:
    """What begins a part of App Home."""
    return [_DIVIDER, *header(title)]


def with_footer(arguments: Json, footer: Sequence[Json]) -> Json:
    return arguments | {"blocks": [*arguments["blocks"], *footer]}


def _laid_out(answer: Answer) -> FirstMessage:
    return FirstMessage(answer, _paged(_drawn(answer)))


def _lists(answer: Answer) -> list[Listing | Table]:
    return [block for block in answer.blocks if isinstance(block, Listing | Table)]


def _at_most(most: int, block: Block) -> Block:
    if isinstance(block, Listing | Table):
        return replace(block, shown=min(block.shown, most))
    return block


def _with_one_table(blocks: Iterable[Block]) -> Iterator[Block]:
    """A message can hold only one table, so any other becomes a list."""
    has_table = False
    for block in blocks:
        if isinstance(block, Table) and has_table:
            yield block.as_listing()
        else:
            has_table |= isinstance(block, Table)
            yield block


def _drawn(answer: Answer) -> list[Json]:
    # Among several titled lists, bold alone would not set the headline apart from their titles.
    titled = [block for block in _lists(answer) if block.title and block.shown]
    has_sections = len(titled) > 1
    drawn = _headline(answer)
    if has_sections and answer.headline:
        drawn = header(answer.headline)
    for block in _with_one_table(first_view(answer.blocks)):
        begins_section = isinstance(block, Listing | Table) and block.title
        if has_sections and begins_section and len(drawn) > 1:
            drawn.append(_DIVIDER)
        drawn += draw(block)
    return drawn


def _headline(answer: Answer) -> list[Json]:
    return draw(say(*headline_line(answer))) or draw(say(Strong("relbot")))


def _paged(drawn: list[Json]) -> list[list[Json]]:
    room, most = MESSAGE_SIZE - FOOTER_SIZE, MESSAGE_BLOCKS - FOOTER_BLOCKS
    return [page for run in _split_between_tables(drawn) for page in packed(run, room, most)]


def _split_between_tables(drawn: list[Json]) -> Iterator[list[Json]]:
    """A long table is drawn as several, and each needs a message of its own."""
    run: list[Json] = []
    has_table = False
    for block in drawn:
        if block["type"] == "table":
            if has_table:
                yield run
                run = []
            has_table = True
        run.append(block)
    yield run


def _messages(headline: str, drawn: list[Json]) -> list[Json]:
    return [_arguments(headline, page) for page in _paged(drawn)]


def _arguments(headline: str, blocks: list[Json]) -> Json:
    return {"text": escape(headline[:_FALLBACK_CHARS]), "blocks": blocks, **_INERT}
