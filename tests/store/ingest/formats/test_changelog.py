from datetime import date

import pytest

from store.model.changes import DocumentKind
from store.model.versions import UNRELEASED
from tests.store.ingest.formats import samples
from tests.store.ingest.formats.samples import document, items, texts


def test_news_gives_each_bullet_unwrapped_with_its_parent_and_line():
    assert [(item.line, item.scope, item.text) for item in items(samples.NEWS)] == [
        (6, "Fixes for reported problems", "slurm/12: srun stopped when its pipe was closed."),
        (8, "", "Rework how sinfo sorts nodes."),
        (9, "Rework how sinfo sorts nodes.", "Sort drained nodes last."),
        (10, "", "Fix a leak in slurmd that came in with 23.02.9."),
        (15, "", "Accept a café in job names."),
    ]


@pytest.mark.parametrize(
    ("text", "product"),
    [
        (samples.NEWS, "Slurm"),
        (samples.MARKDOWN, "Quill"),
        (samples.HTML, "Quill"),
        (samples.GNU, ""),
    ],
    ids=["headings", "title", "page title", "unnamed"],
)
def test_the_product_is_what_the_content_calls_it(text, product):
    assert document(text).product == product


@pytest.mark.parametrize(
    "style",
    [
        "## [{v}] - 2024-03-05",
        "# v{v}, 5 March 2024",
        "### [{v}](https://example.org/compare/1.0...{v}) (2024-03-05)",
        "quill-{v} (2024-03-05):",
        "* quill-{v} (2024-03-05)",
        "Version {v}\n-------------\nReleased on March 5th, 2024",
        "=====\n        Changes in {v} (5 Mar 2024)\n=====",
        "* Noteworthy changes in release {v} (2024-3-5) [stable]",
        "2024.03.05, Version {v} (Stable)",
        "**{v}** - Tuesday, March 5, 2024",
        "### Changes between 0.9 and {v} [5 Mar 2024]",
        "{v} Tue Mar 5 10:00:00 CET 2024",
        "NEW IN VERSION {v} (MARCH 5, 2024)",
    ],
)
def test_headings_are_found_in_the_files_own_style(style):
    text = "".join(f"{style.format(v=v)}\n\n- Fix fault {v}.\n\n" for v in ("1.10.0", "1.9.2"))
    found = [
        (str(s.version), s.date, [item.text for item in s.items]) for s in document(text).sections
    ]
    assert found == [(v, date(2024, 3, 5), [f"Fix fault {v}."]) for v in ("1.10.0", "1.9.2")]


@pytest.mark.parametrize(
    "line",
    [
        "### Upgrading from 1.0",
        "#### CUDA 11.0",
        "## Python 3.8",
        "## Bug fixes since quill-1.0 release",
        "quill-0.14.0 was the last to do so.",
        "```\n# 1.5\n```",
        "- 3.2.1",
    ],
)
def test_a_version_within_a_release_is_no_heading(line):
    found = texts(
        f"## 2.0 (2024-03-05)\n\n{line}\n\n- Fix the pool.\n\n## 1.0 (2023-01-20)\n\n"
        "- Add the pool.\n"
    )
    assert list(found) == ["2.0", "1.0"]
    assert "Fix the pool." in found["2.0"]


def test_a_file_may_change_its_style_over_the_years():
    new = "".join(
        f"* Noteworthy changes in release 2.{n} (2024-03-05)\n\n  Fix fault {n}.\n\n"
        for n in (1, 0)
    )
    old = "".join(f"Changes in Quill 1.{n}:\n\n* Fix fault.\n\n" for n in (3, 2, 1, 0))
    assert list(texts(new + old)) == ["2.1", "2.0", "1.3", "1.2", "1.1", "1.0"]


def test_whole_numbers_are_versions_when_they_count_down():
    assert list(texts("".join(f"quill {n}\n=======\n\n- Fix it.\n\n" for n in (9, 8, 7, 6)))) == [
        "9",
        "8",
        "7",
        "6",
    ]


def test_oldest_first_with_the_first_bullet_beside_the_number():
    text = (
        "Quill 9.0+\n  (9.0.1) * Fix a.\n  (9.0.2) * Fix b.\n          * Fix c.\n"
        "  (9.0.3) * Add d.\n"
    )
    assert texts(text) == {"9.0.1": ["Fix a."], "9.0.2": ["Fix b.", "Fix c."], "9.0.3": ["Add d."]}


@pytest.mark.parametrize(
    ("heading", "version"),
    [
        ("Unreleased", "unreleased"),
        ("Current", "unreleased"),
        ("Changes since 1.0", "unreleased"),
        ("v2.0.x changes", "unreleased"),
        ("2.0 (not yet released)", "2.0"),
        ("2.0 - YYYY-MM-DD", "2.0"),
        ("2.0-dev", "2.0-dev"),
    ],
)
def test_work_in_progress_is_not_released(heading, version):
    top, last = document(f"## {heading}\n- Add b.\n## 1.0 - 2023-01-20\n- Add a.\n").sections
    assert (str(top.version), top.released, last.released) == (version, False, True)


@pytest.mark.parametrize("stray", ["## 0.x", "## 2019-05-01", "## Older releases", "# Licence"])
def test_text_under_a_heading_that_is_no_release_goes_to_none(stray):
    text = (
        f"## 1.1 - 2023-02-20\n- Add b.\n## 1.0 - 2023-01-20\n- Add a.\n{stray}\n"
        "- Fix something older.\n"
    )
    assert texts(text) == {"1.1": ["Add b."], "1.0": ["Add a."]}


def test_a_title_above_a_series_releases_is_no_release():
    assert list(
        texts("## v1.3\n### v1.3.1 - 2024-03-05\n- Fix b.\n### v1.3.0 - 2024-01-20\n- Add a.\n")
    ) == [
        "1.3.1",
        "1.3.0",
    ]


def test_an_empty_release_is_kept():
    assert (
        texts("* Changes in Slurm 9.1\n=====\n\n* Changes in Slurm 9.0\n=====\n -- Fix a.\n")["9.1"]
        == []
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("# Fix a\n  and b.\n\n# Fix c.", ["Fix a and b.", "Fix c."]),
        ("  b - Fix a.\n  e - Add b\n      and c.", ["Fix a.", "Add b and c."]),
        (" - Fix a.\n -- Fix b.", ["Fix a.", "Fix b."]),
        (" -- Fix a, if\n    1) it fails.", ["Fix a, if 1) it fails."]),
        ("** Bug fixes\n\n  Fix a.\n\n  Fix b.", ["Fix a.", "Fix b."]),
        ("+ New features\n  [cli] Add a\n  [api] Add b", ["[cli] Add a", "[api] Add b"]),
        ("o New programs\n  * none\no Fix a.", ["Fix a."]),
        ("  Fix a\n  Fix b", ["Fix a", "Fix b"]),
        ("fix: a leak\nperf: faster start", ["fix: a leak", "perf: faster start"]),
        ("Severity   : high\nDescription: Fix a.", ["Severity : high Description: Fix a."]),
        (" -- Fix CVE-2020-1:\n   - In a.", ["Fix CVE-2020-1:", "In a."]),
    ],
)
def test_plain_entries_take_many_shapes(body, expected):
    assert texts(f"Changes in 1.0\n==============\n{body}\n") == {"1.0": expected}


def test_lost_indentation_keeps_entries_whole_and_labels_as_scopes():
    flat = "\n".join(line.lstrip() for line in samples.NEWS.split("\n"))
    assert texts(flat) == texts(samples.NEWS)
    assert items(flat)[0].scope == "Fixes for reported problems"


def test_markdown_loses_its_markup_and_keeps_its_categories():
    top, fixed, _ = document(samples.MARKDOWN).sections
    assert (top.version, top.released) == (UNRELEASED, False)
    assert [(item.line, item.heading, item.text) for item in fixed.items] == [
        (11, "Fixed", "Fix slow start with --fast, see the report and #7."),
        (13, "Fixed", "Also on ARM."),
    ]
    assert texts(samples.MARKDOWN)["2.0.0"] == ["Drop the old spool."]


@pytest.mark.parametrize(
    "words",
    [
        "Check --*-per-* options.",
        "Accept -N<name> and <i>.",
        "Fix __init__ and a_b_c.",
        "Fix v0.0.4*/a and v0.0.4*/b.",
    ],
)
def test_markdown_leaves_identifiers_alone(words):
    assert texts(f"## Changes in 25.05.1\n\n* {words}\n") == {"25.05.1": [words]}


def test_markdown_escapes_comments_and_tags_are_undone():
    text = "## Changes in 1.0\n<!-- - Hidden. -->\n* Add \\-\\-wait<br>to <b>srun</b>.\n"
    assert texts(text) == {"1.0": ["Add --wait to srun."]}


def test_restructuredtext_loses_its_roles_and_directives():
    newer, older = document(samples.RST).sections
    assert (newer.date, older.date) == (date(2025, 2, 11), date(2025, 1, 2))
    assert [(item.text, item.notice) for item in (*newer.items, *older.items)] == [
        ("Fix quill --all for the pool, as the manual has it. CVE-2025-0001 #12", False),
        ("Warning: Restart every daemon.", True),
        ("Add shared pools.", False),
    ]


def test_html_gives_nested_lists_with_their_lines():
    assert [(item.line, item.heading, item.text) for item in items(samples.HTML)] == [
        (5, "Bug Fixes", "Fix a < b in filters."),
        (11, "New Features", "Add charts."),
        (11, "New Features", "Add tables."),
    ]


def test_a_gnu_changelog_puts_each_days_work_in_the_next_release():
    assert texts(samples.GNU) == {
        "unreleased": ["pool.c: Start on shared pools."],
        "2.1": ["pool.c: Fix a leak.", "spool.c: Add a lock."],
        "2.0": ["spool.c: New file."],
    }
    assert document(samples.GNU).sections[1].date == date(2024, 3, 5)


@pytest.mark.parametrize(
    "text",
    [
        samples.SUMMARY,
        (
            "# Release Notes for Slurm 23.11\n## Upgrading\nA first.\n\nB next.\n"
            "## HIGHLIGHTS\n* Remove c.\n"
        ),
    ],
    ids=["text", "markdown"],
)
def test_a_series_summary_is_undated_and_its_upgrade_advice_is_notices(text):
    found = document(text)
    (section,) = found.sections
    assert (found.document_kind, str(section.version), section.date) == (
        DocumentKind.SUMMARY,
        "23.11",
        None,
    )
    assert [item.notice for item in section.items] == [True, True, False]
    assert section.items[-1].heading == "HIGHLIGHTS"


@pytest.mark.parametrize(
    ("body", "entries"),
    [
        pytest.param(
            "| Part | Change |\n|---|---|\n| pool | Fix a leak. |\n| spool | Add a lock. |",
            ["pool Fix a leak.", "spool Add a lock."],
            id="a table gives an entry for each row",
        ),
        pytest.param("**Pools**\n\n- Fix a leak.", ["Fix a leak."], id="a bold title is no entry"),
        pytest.param(
            "- Allow `<!-- x -->` in templates. <!-- ask first -->",
            ["Allow <!-- x --> in templates."],
            id="a comment stays only in code",
        ),
    ],
)
def test_less_usual_markdown(body, entries):
    assert texts(f"# Changelog\n\n## 2.1.0 - 2024-03-05\n\n{body}\n") == {"2.1.0": entries}


def test_a_calendar_version_is_not_taken_for_a_date():
    text = "# Changelog\n\n## 2024.03.05\n\n- Fix a leak.\n\n## 2024.01.15\n\n- Add a lock.\n"
    assert list(texts(text)) == ["2024.03.05", "2024.01.15"]


def test_a_date_can_be_given_in_a_releases_first_sentence():
    text = "# Changelog\n\n## 2.1\n\nQuill 2.1 was released on 5 March 2024.\n\n- Fix a leak.\n"
    assert [section.date for section in document(text).sections] == [date(2024, 3, 5)]
