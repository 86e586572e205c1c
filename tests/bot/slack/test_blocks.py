import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.slack import blocks, buttons
from bot.slack.buttons import Button
from handlers.model.answer import (
    Answer,
    Channel,
    Code,
    Link,
    Listing,
    Note,
    Paragraph,
    Person,
    Quote,
    Strong,
    Subject,
    Suggestion,
    Table,
    note,
    say,
)
from handlers.model.query import FindChange
from handlers.text.numbering import numbered
from tests.fake_slack import nodes, words

HOSTILE = [
    "<!channel>",
    "@here",
    "<@U1>",
    "<https://evil.example|docs>",
    "*_~`",
    "&amp;",
    "\n",
    "😀",
    "\x00",
    ":x:",
]

scraps = st.lists(st.sampled_from(HOSTILE) | st.text(max_size=8), max_size=4).map("".join)
texts = st.builds(lambda scrap, times: scrap * times, scraps, st.sampled_from([1, 1, 1, 30, 900]))
urls = texts | texts.map("https://example.org/{}".format)
spans = texts | st.builds(Strong, texts) | st.builds(Code, texts) | st.builds(Link, scraps, urls)
spans |= st.builds(Person, scraps, scraps) | st.builds(Channel, scraps)
lines = st.lists(spans, max_size=3).map(tuple)
items = st.lists(lines, max_size=4) | st.builds(
    lambda scrap, n: [(scrap,)] * n, scraps, st.integers(0, 400)
)
tables = st.builds(
    lambda title, cell, width, length, shown: Table(
        title, (title,) * width, [(cell,) * width] * length, shown
    ),
    scraps,
    scraps | st.builds(Link, scraps, urls),
    st.sampled_from([1, 3, 21]),
    st.sampled_from([0, 2, 120]),
    st.sampled_from([0, 12, 200]),
)


def listing(title, items, shown, step):
    """With bullets, with running numbers, or with gaps between them."""
    numbers = [1 + position * step for position in range(len(items)) if step]
    return Listing(title, items, shown, numbers=numbers)


parts = (
    st.builds(Paragraph, lines)
    | st.builds(Note, lines)
    | st.builds(Quote, texts)
    | st.builds(listing, texts, items, st.sampled_from([0, 1, 5, 200]), st.integers(0, 2))
    | tables
)
bodies = st.lists(parts, max_size=5) | st.builds(
    lambda scrap, n: [note(scrap)] * n, scraps, st.integers(0, 150)
)
suggestions = st.lists(st.builds(Suggestion, texts, texts), max_size=30).map(tuple)
answers = st.builds(Answer, st.just("any"), texts, bodies.map(tuple), suggestions=suggestions)


def assert_acceptable_and_inert(drawn, most_blocks, most_json):
    assert 1 <= len(drawn) <= most_blocks
    assert len(json.dumps(drawn, separators=(",", ":"))) <= most_json
    assert sum(block["type"] == "table" for block in drawn) <= 1
    for node in nodes(drawn):
        assert node.get("elements") != []
        assert node.get("text") != ""
        assert node.get("type") not in ("user", "usergroup", "broadcast", "markdown")
        match node.get("type"):
            case "mrkdwn":
                assert node["verbatim"]
                assert len(node["text"]) <= 3000
                assert not re.search(r"<(?!https://example\.org/|#[A-Z0-9]+>)", node["text"])
            case "plain_text":
                assert len(node["text"]) <= 3000
            case "table":
                assert len(node["rows"]) <= 100
                assert max(map(len, node["rows"])) <= 20
            case "header":
                assert len(node["text"]["text"]) <= 150
            case "link":
                assert re.fullmatch(r"https://example\.org/\S{0,2900}", node["url"])
            case "actions":
                assert (
                    len({each["action_id"] for each in node["elements"]})
                    == len(node["elements"])
                    <= 25
                )
            case "button":
                assert len(node["text"]["text"]) <= 75
                assert 1 <= len(node["value"]) <= 2000


@given(answers)
@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
def test_any_answer_fits_slacks_limits_and_is_inert(answer):
    offered = [
        (label, Button(action, "k" * 24))
        for action, label in buttons.offered(blocks.first_message(answer), shareable=True).items()
    ]
    row = buttons.row(offered + buttons.suggested(answer.suggestions))
    for message in (blocks.message(answer), *blocks.rest(answer), *blocks.pages(answer)):
        assert_acceptable_and_inert(message["blocks"] + row, 50, 12_000)
        assert len(message["text"]) <= 4000
        assert "<" not in message["text"]
        assert message["unfurl_links"] is message["unfurl_media"] is False
    assert_acceptable_and_inert(blocks.home(answer, row)["blocks"], 100, 250_000)
    assert [each["action_id"] for each in nodes(row) if "action_id" in each][: len(offered)] == [
        button.action for _, button in offered
    ]


def shown(*messages):
    return "\n".join(words(message["blocks"]) for message in messages)


def test_the_first_message_and_the_rest_hold_each_item_once():
    entries = [f"entry {number} " + "x" * 300 for number in range(300)]
    answer = Answer(
        "list",
        "Changes",
        (Listing("Fixes", [(each,) for each in entries], shown=100), note("A gap.")),
    )
    first = blocks.message(answer)
    assert [
        line for line in shown(first, *blocks.rest(answer)).splitlines() if line.startswith("entry")
    ] == entries
    assert f"and {300 - shown(first).count('entry')} more" in shown(first)


def test_lists_are_shortened_before_a_closing_caveat_is_lost():
    listing = Listing("Fixes", [("x" * 700,)] * 8, shown=8)
    answer = Answer("list", "Changes", (listing, listing, listing, note("The notes have a gap.")))
    assert shown(blocks.message(answer)).endswith("The notes have a gap.")


def test_a_quote_too_long_for_one_message_is_continued_whole():
    answer = Answer("when", "Fixed", (Quote("ab" * 20_000),))
    assert "more than fits" in shown(blocks.message(answer))
    assert blocks.first_message(answer).has_rest
    assert shown(blocks.message(answer), *blocks.rest(answer)).count("ab") == 20_000


def test_small_print_that_mrkdwn_would_restyle_is_drawn_literally():
    link = Link("source", "https://example.org/a")
    small, literal = blocks.message(
        Answer("x", "h", (note("a_b.md ", link), note("*.conf and *.md ", link)))
    )["blocks"][1:]
    assert small["elements"][0]["text"] == "a_b.md <https://example.org/a|source>"
    assert literal["type"] == "rich_text"
    assert words(literal) == "*.conf and *.md source"


def test_only_a_web_address_becomes_a_link():
    drawn = blocks.message(Answer("x", "h", (say(Link("here", "javascript:alert(1)")),)))["blocks"]
    assert "javascript" not in json.dumps(drawn)
    assert words(drawn) == "h\nhere"


def test_lists_that_show_nothing_are_counted_on_one_line():
    closed = (Listing("New (2)", [("a",), ("b",)], shown=0), Listing("Steps", [("c",)], shown=0))
    answer = Answer("plan", "Plan", (*closed, note("A gap.")))
    assert shown(blocks.message(answer)) == "Plan\nNot shown: New (2) · Steps (1)\nA gap."
    assert shown(*blocks.rest(answer)) == "New (2)\na\nb\nSteps\nc"


def clusters(length, shown=12):
    rows = [
        (f"cluster{number}", Link("23.02.5", "https://example.org/v"), "")
        for number in range(length)
    ]
    return Table("Clusters", ("Name", "Runs", "Note"), rows, shown)


def table_blocks(message):
    return [block for block in message["blocks"] if block["type"] == "table"]


def test_a_second_table_and_a_table_at_home_are_lists():
    answer = Answer("x", "h", (clusters(2), clusters(1)))
    message = blocks.message(answer)
    (table,) = table_blocks(message)
    assert [words(row).split() for row in table["rows"][:2]] == [
        ["Name", "Runs", "Note"],
        ["cluster0", "23.02.5"],
    ]
    assert shown(message).endswith("Clusters\ncluster0 · Runs: 23.02.5")
    assert not table_blocks(blocks.home(answer))
    assert "cluster1 · Runs: 23.02.5" in shown(blocks.home(answer))


def test_a_long_table_goes_on_under_its_headings_with_each_row_once():
    answer = Answer("x", "h", (clusters(250, shown=200),))
    messages = [blocks.message(answer), *blocks.rest(answer)]
    assert re.findall(r"cluster(\d+)", shown(*messages)) == [str(number) for number in range(250)]
    assert all(
        words(table_blocks(message)[0]["rows"][0]) == "Name\nRuns\nNote" for message in messages
    )


def test_a_numbered_list_keeps_its_numbers_on_later_pages():
    items = [(f"item {number} " + "x" * 300,) for number in range(1, 101)]
    items[20] = ("item 21 " + "x" * 9_000,)
    answer = Answer("x", "h", (Listing("Fixes", items, numbers=range(1, 101)),))
    pairs = [
        (number, int(words(section).split()[1]))
        for node in nodes([blocks.message(answer), *blocks.rest(answer)])
        if node.get("style") == "ordered"
        for number, section in enumerate(node["elements"], start=node["offset"] + 1)
    ]
    assert pairs == [(number, number) for number in range(1, 101)]


def test_a_person_is_named_without_a_mention_and_a_channel_is_left_to_slack():
    line = (Person("U012", "Ann"), " in ", Channel("C034"))
    message = blocks.message(Answer("x", "h", (say(*line), note(*line))))
    assert shown(message) == "h\nAnn in <#C034>\nAnn in <#C034>"
    assert "U012" not in json.dumps(message)


def test_a_gap_in_a_lists_numbers_is_kept():
    answer = Answer("x", "h", (Listing("", [("a",), ("b",), ("c",)], numbers=(1, 2, 7)),))
    lists = [node for node in nodes(blocks.message(answer)) if node.get("style") == "ordered"]
    assert [(node["offset"], words(node)) for node in lists] == [(0, "a\nb"), (6, "c")]


def test_only_a_column_with_several_words_is_wrapped():
    table = Table("", ("Advisory", "Status"), [("CVE-2031-1001", "has the fix")])
    (drawn,) = table_blocks(blocks.message(Answer("x", "h", (table,))))
    assert [column["is_wrapped"] for column in drawn["column_settings"]] == [False, True]


@pytest.mark.parametrize(
    ("intent", "bold"), [("error", "It failed."), ("when", "It failed. Try this.")]
)
def test_of_an_error_only_the_first_sentence_is_bold(intent, bold):
    message = blocks.message(Answer(intent, "It failed. Try this."))
    assert [node["text"] for node in nodes(message) if node.get("style")] == [bold]
    assert shown(message) == "It failed. Try this."


def test_lists_that_are_cut_to_fit_are_numbered_afresh():
    def long_list(letter):
        keys = [f"{letter}{position}" for position in range(10)]
        opens = [FindChange(product="slurm", topic="", change=key) for key in keys]
        return Listing("", [(f"{key} " + "x" * 900,) for key in keys], 10, opens)

    lists, opens = numbered([long_list("a"), long_list("b")])
    first = blocks.first_message(Answer("x", "h", lists, subject=Subject(None, opens)))
    ordered = [node for node in nodes(first.arguments) if node.get("style") == "ordered"]
    on_screen = {
        number: words(section).split()[0]
        for node in ordered
        for number, section in enumerate(node["elements"], start=node["offset"] + 1)
    }
    assert list(on_screen.values()) == ["a0", "a1", "a2", "a3", "b0", "b1", "b2", "b3"]
    assert list(on_screen) == list(range(1, 9))
    opened = [query.change for query in first.answer.subject.items]
    assert opened[:8] == list(on_screen.values())
