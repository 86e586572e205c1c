import io

from rich.console import Console
from rich.text import Text

from bot.terminal.draw import draw
from handlers.model.answer import Answer, Listing, Table

TABLE = Table(
    "",
    ("Cluster", "Runs"),
    [("prod", "23.02.5"), ("the-gpu-cluster", "24.05.1"), ("dev", "")],
    shown=2,
)


def drawn(block, width=80, **options):
    screen = io.StringIO()
    draw(
        Console(file=screen, force_terminal=True, width=width),
        Answer("x", "h", (block,)),
        **options,
    )
    return Text.from_ansi(screen.getvalue()).plain.splitlines()[1:]


def test_a_table_is_in_columns_and_counts_its_rest():
    assert drawn(TABLE) == [
        "Cluster          Runs",
        "prod             23.02.5",
        "the-gpu-cluster  24.05.1",
        "  … 1 more",
    ]
    assert drawn(TABLE, whole=True)[-1] == "dev"


def test_a_table_too_wide_for_the_screen_wraps_its_cells():
    table = Table("", ("Cluster", "Security"), [("prod", "lacks 8 security fixes")])
    assert drawn(table, width=24) == [
        "Cluster  Security",
        "prod     lacks 8",
        "         security fixes",
    ]


def test_a_table_whose_words_are_too_wide_for_the_screen_is_a_list():
    assert drawn(TABLE, width=23)[0] == "• prod · Runs: 23.02.5"


def test_a_list_shows_its_own_numbers():
    assert drawn(Listing("", [("a",), ("b",)], numbers=(9, 10))) == ["9. a", "10. b"]
