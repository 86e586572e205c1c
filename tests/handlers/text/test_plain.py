from handlers.model.answer import (
    Answer,
    Channel,
    Code,
    Link,
    Listing,
    Person,
    Quote,
    Strong,
    Table,
    say,
)
from handlers.text.plain import as_markdown, as_text

TABLE = Table(
    "Clusters", ("Name", "Runs"), [("a|b", Code("x|y")), ("dev", Strong("24.05"))], shown=1
)


def test_a_table_is_a_markdown_table_whose_cells_cannot_end_early():
    assert as_markdown(Answer("x", "h", (TABLE,))).splitlines()[4:] == [
        "| Name | Runs |",
        "|---|---|",
        r"| a\|b | x\|y |",
        "| dev | **24.05** |",
    ]


def test_as_text_what_is_held_back_comes_last_and_keeps_its_numbers():
    listing = Listing("Fixes", [("one",), ("two",)], shown=1, numbers=(1, 2))
    assert as_text(Answer("x", "h", (listing, TABLE))).splitlines()[1:] == [
        *("Fixes", "1. one", "Clusters", "- a|b · Runs: x|y"),
        *("Fixes, continued", "2. two", "Clusters, continued", "- dev · Runs: 24.05"),
    ]


def test_people_and_channels_go_by_name_where_it_is_known():
    line = say(
        Person("U1", "Ann"), " ", Person("root"), " ", Channel("C1", "ops"), " ", Channel("C2")
    )
    assert as_text(Answer("x", "h", (line,))) == "h\nAnn root #ops a Slack channel (C2)"


def test_no_control_character_reaches_markdown():
    nasty = "a\x1b]0;title\x07\x9b2J\r\u202e\udcffb"
    spans = (nasty, Strong(nasty), Code(nasty), Link(nasty, f"https://example.org/{nasty}>\n"))
    blocks = (
        say(*spans),
        Quote(nasty),
        Listing(nasty, [spans]),
        Table(nasty, (nasty,) * 4, [spans]),
    )
    markdown = as_markdown(Answer("x", nasty, blocks))
    assert markdown.replace("\n", "").isprintable()
    assert "%3E%0A>)" in markdown
