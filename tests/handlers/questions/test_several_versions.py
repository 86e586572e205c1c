"""A question about several clusters or versions gets a short headline, and a table of them all."""

import pytest

from handlers.model.answer import Listing, Table
from handlers.questions.upgrade.lines import names_line
from handlers.text.plain import as_text, line_text, span_text
from store.model.facts import FactKind, Name
from store.rules.upgrade.concerns import RemovedNames
from tests.asking import ask, load, news

CLUSTERS = {"prod": "23.02.5", "old": "23.02.6", "gpu": "24.05.8"}


@pytest.fixture
def site(sample_store):
    for name, version in CLUSTERS.items():
        ask(sample_store, f"cluster set {name} slurm {version}")
    return sample_store


def rows(answer):
    (table,) = [block for block in answer.blocks if isinstance(block, Table)]
    return [list(map(span_text, row)) for row in table.rows]


@pytest.mark.parametrize(
    ("question", "headline", "cells"),
    [
        (
            "are gpu, prod and old exposed to CVE-2023-49933",
            "old and prod are exposed to CVE-2023-49933; gpu has the fix for it",
            ["exposed", "exposed", "has the fix"],
        ),
        (
            "do prod and old have the scrontab month fix",
            "prod and old lack this fix. Fixed in 23.02.7",
            ["lacks it", "lacks it"],
        ),
        (
            "are prod and gpu still supported",
            "prod and gpu are out of support",
            ["ended in 2024-11", "ended in 2025-11"],
        ),
        (
            "are prod and old on the latest",
            "The latest Slurm release as of 2026-08-20 is 26.05.3 (2026-08-13); "
            "prod and old are older",
            ["23.02.8 (2024-07-31)", "23.02.8 (2024-07-31)"],
        ),
        (
            "known regressions on prod and old",
            "prod has known regressions; I know of no regression in old",
            ["1", "0"],
        ),
    ],
)
def test_each_cluster_has_a_row_and_a_finding(site, question, headline, cells):
    answer = ask(site, question)
    assert answer.headline == headline
    assert [row[2] for row in rows(answer)] == cells
    assert {finding.cluster for finding in answer.findings} == {row[0] for row in rows(answer)}


def test_many_versions_are_counted_in_the_headline_and_all_in_the_table(site):
    answer = ask(
        site, "are 23.02.1, 23.02.2, 23.02.3, 23.02.4 and 23.02.5 affected by CVE-2023-41914"
    )
    assert (
        answer.headline
        == "Slurm 23.02.1, 23.02.2, 23.02.3 and 2 more are exposed to CVE-2023-41914"
    )
    assert [row[2] for row in rows(answer)] == ["23.02.6"] * 5


def test_a_cluster_with_two_versions_is_not_cleared_by_one_of_them(site):
    ask(site, "cluster set gpu slurmd 23.02.5")
    headline = ask(site, "is gpu exposed to CVE-2023-49933").headline
    assert headline == (
        "gpu (slurmd 23.02.5) is exposed to CVE-2023-49933; gpu (Slurm 24.05.8) has the fix for it"
    )


def test_good_news_does_not_lead_an_id_that_is_unknown(site):
    headline = ask(site, "is gpu exposed to CVE-2023-49933 or CVE-2099-0001").headline
    assert headline.startswith(
        "The loaded notes and advisories say nothing of CVE-2099-0001; gpu (24.05.8) has"
    )


def test_many_advisories_make_a_table_of_their_fixes(sample_store):
    answer = ask(sample_store, "CVE-2023-49933 CVE-2023-49934 CVE-2023-41914")
    assert answer.headline.startswith("There are fixes in Slurm for CVE-")
    assert rows(answer)[0] == ["CVE-2023-49934", "critical 9.8", "23.11.1"]


def test_a_release_that_never_was_does_not_hide_the_dates_of_the_others(site):
    answer = ask(site, "when were 23.02.5, 23.02.77, 23.11.1 and 24.05.3 released")
    assert answer.headline == "I have a date for 3 of those 4 releases of Slurm"
    assert [row[1] for row in rows(answer)] == [
        "2023-09-07",
        "the notes have no such release",
        "2023-12-13",
        "2024-08-27",
    ]


def test_the_api_versions_of_several_releases_are_compared(site):
    answer = ask(site, "do 20.11.9 and 21.08.0 serve REST API v0.0.37")
    assert [row[0] for row in rows(answer)] == ["Slurm 20.11.9", "Slurm 21.08.0"]
    assert (
        answer.headline
        == "I cannot tell whether Slurm 20.11.9 serves REST API v0.0.37; 21.08.0 serves it"
    )


def test_the_lists_of_regressions_add_up_to_the_headline(site):
    answer = ask(site, "known regressions in 23.02.5")
    listed = sum(block.length for block in answer.blocks if isinstance(block, Listing))
    assert f"has {listed} known regression" in answer.headline


def test_a_listed_hole_gives_its_id_once(site):
    holes = next(
        block
        for block in ask(site, "which CVEs are open on 23.02.5").blocks
        if isinstance(block, Listing)
    )
    assert {line_text(item).count("CVE-") for item in holes.items} == {1}


def test_the_list_of_clusters_says_which_need_attention(site):
    assert ask(site, "cluster list").headline == "3 clusters; old and prod lack security fixes"


def test_a_confirmation_names_the_cluster_once(site):
    assert as_text(ask(site, "cluster set teach slurm 23.02.7")).count("teach") == 1


def test_two_answers_do_not_repeat_the_first_headline(site):
    text = as_text(ask(site, "when was the SIGPIPE bug fixed and is 22.05 still supported"))
    assert text.count("Fixed in Slurm") == 1


def test_removed_names_of_one_command_name_it_once(site):
    names = tuple(Name(FactKind.FIELD, field, "scontrol") for field in ("Power", "Watts"))
    line = names_line(RemovedNames(names=names, since=site.product("slurm").version("24.05.0")))
    assert line_text(line) == "Power and Watts of scontrol"


def test_a_vague_symptom_is_counted_for_each_version(store):
    crashes = {"30.05.3": "on reload", "30.05.2": "at exit", "30.05.1": "in backfill"}
    fixes = {version: [f"slurmctld - Fix a segfault {when}."] for version, when in crashes.items()}
    load(store, news(fixes | {"30.05.0": ["Tidy the build."]}))
    ask(store, "cluster set prod slurm 30.05.0")
    ask(store, "cluster set gpu slurm 30.05.1")
    answer = ask(store, "slurmctld segfault on prod and gpu")
    assert answer.headline == "prod and gpu lack fixes like this"
    assert [row[2] for row in rows(answer)] == ["3 of 3", "2 of 3"]


def test_a_report_on_one_cluster_names_it_once(sample_store):
    ask(sample_store, "cluster set teach slurm 26.05.3")
    assert ask(sample_store, "security report").headline.count("teach") == 1
