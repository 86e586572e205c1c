import pytest

from store.catalog.tables import read_table
from store.ingest.facts.readers.c_blocks import BlockReader
from store.ingest.facts.readers.c_code import enclosing, literals
from store.ingest.facts.readers.c_header import HeaderReader
from store.ingest.facts.readers.troff import TroffReader


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        pytest.param('error("one "\n\t"two");', [("one two", "error")], id="adjacent literals"),
        pytest.param('info("%"PRIu64" left");', [("%u left", "info")], id="inttypes macro"),
        pytest.param('/* error("gone"); */ // info("too")', [], id="comments"),
        pytest.param(
            'f(\'"\'); g("a /* b */");',
            [("a /* b */", "g")],
            id="quote and comment inside literals",
        ),
        pytest.param(
            'log_flag(NET, "say \\"hi\\"\\n");',
            [('say "hi" ', "log_flag")],
            id="escapes, second argument",
        ),
        pytest.param('f(x); name = "plain";', [("plain", "")], id="outside a call"),
    ],
)
def test_string_literals(code, expected):
    assert [(literal.text, literal.call) for literal in literals(code)] == expected


def test_what_encloses_a_position():
    code = 'static int\n_walk(int a,\n      int b)\n{\n\tchar tmp[4] = "";\n\tHERE;\n'
    code += "\trow_t rows[] = {\n\t\tTHERE\n\t};\n\tAFTER"
    assert [enclosing(code, code.index(mark)) for mark in ("HERE", "THERE", "AFTER")] == [
        "_walk",
        "rows",
        "_walk",
    ]


def declared(code):
    reader = read_table({"files": ".*", "wrappers": ["PARAMS"]}, HeaderReader)
    return {(found.scope, found.name): found.detail for found in reader.read(code, "api.h", "")}


def test_a_header_gives_every_kind_of_name():
    names = declared("""
        #ifdef __cplusplus
        extern "C" {
        #endif
        #define LIMIT \\
            10 /* at most */
        enum moods { CALM = 0, /* nice, quiet */ BUSY };
        typedef struct form {
            char name[32];
            void (*done)(int code);
        } form_t;
        typedef void (*hook_t)(void);
        extern int send_form(const form_t *form, int flags) __attribute__((nonnull(1)));
    """)
    assert names == {
        ("", "LIMIT"): "#define LIMIT 10",
        ("moods", "moods"): "",
        ("", "CALM"): "enum {CALM}",
        ("", "BUSY"): "enum {BUSY}",
        ("", "form_t"): "typedef struct {...} form_t",
        ("form_t", "form"): "",
        ("form_t", "name"): "char name[32]",
        ("form_t", "done"): "void (*done)(int code)",
        ("", "hook_t"): "typedef void (*hook_t)(void)",
        ("", "send_form"): "int send_form(const form_t *, int)",
    }


def test_layout_and_parameter_names_are_no_part_of_a_signature():
    old = declared("extern char * next_name PARAMS(( list_t * list, int n ));")
    assert old == declared("extern char *next_name(list_t *names,\n\t\tint count);")


def items(page):
    reader = read_table({"files": ".*", "sections": {"NODES": "NodeName"}}, TroffReader)
    return [
        (found.scope, found.name, found.detail)
        for found in reader.read(f".TH page\n{page}", "page.1", "page")
    ]


def test_items_nest_and_keep_the_text_after_their_list():
    page = (
        ".TP\n\\fBMode\\fR\nPicks one.\n.RS\n.TP 8\n\\f3fast\\fP=#\nGoes\nfast.\n.IP\n.RE\n"
        "The default is 1.\n"
    )
    assert items(page) == [
        ("page", "Mode", "Picks one. The default is 1."),
        ("page Mode", "fast", "Goes fast."),
    ]


def test_a_flag_has_both_its_names():
    page = ".TP\n\\fB\\-n\\fR, \\fB\\-\\-count\\fR=<\\fIa\\fR, \\-b>\nHow many.\n"
    assert [name for _, name, _ in items(page)] == ["--count", "-n"]


def test_a_heading_within_a_list_is_no_parent():
    page = (
        ".TP\n.B Mode\nx\n.RS\n.TP\nOptional words for one plugin:\n.RS\n.TP\n.B slow_start\n"
        "y\n.RE\n.RE\n"
    )
    assert items(page)[1:] == [("page Mode", "slow_start", "y")]


def test_a_section_ends_a_list_that_was_left_open():
    page = '.TP\n.B Mode\nx\n.RS\n.SH "NODES"\n.TP\n.B Weight\ny\n'
    assert items(page)[-1] == ("page NodeName", "Weight", "y")


def test_rows_are_read_only_within_their_block_and_never_from_comments():
    table = {"files": ".*", "kind": "word", "block": r"(?s)BEGIN.*?END", "row": r'"(\w+)"'}
    reader = read_table(table, BlockReader)
    code = '"before"\nBEGIN\n"one" /* "gone" */\n"two"\nEND "after"'
    rows = [(found.name, found.line) for found in reader.read(code, "options.c", "")]
    assert rows == [("one", 3), ("two", 4)]
