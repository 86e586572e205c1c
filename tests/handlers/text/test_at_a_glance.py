"""Lines of one answer neither repeat nor contradict each other, and say what to do."""

from datetime import timedelta

import pytest

from handlers.digests import commands, watching
from handlers.model.answer import Listing, Note, Table
from handlers.respond import respond
from handlers.text.plain import as_text, line_text, span_text
from handlers.text.wording import how_many_to_show
from store.model.advisories import Severity
from store.model.documents import Upload
from tests.asking import NOW, ask, load, news, said
from tests.digest_site import ADMIN, SECURITY_FIX, DigestSite


@pytest.fixture
def site(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.5")
    ask(sample_store, "cluster set dev slurm 23.02.6")
    return sample_store


@pytest.fixture
def one_old_cluster(tmp_path):
    """Its own series got one of its two fixes, and then the fix of a regression."""
    site = DigestSite(tmp_path)
    site.releases(
        {
            "30.05.0": ["Begin."],
            "30.05.1": [SECURITY_FIX],
            "30.05.2": ["Fix a regression in 30.05.1 that lost the exit code."],
            "30.11.0": ["Add a flag.", SECURITY_FIX],
        }
    )
    site.advisory("CVE-2031-1002", "30.11.0", severity=Severity.CRITICAL)
    site.cluster("prod", "30.05.0")
    return site


def table_of(answer):
    (table,) = [block for block in answer.blocks if isinstance(block, Table)]
    return [dict(zip(table.columns, map(span_text, row), strict=True)) for row in table.rows]


@pytest.mark.parametrize(
    "question", ["cluster list", "cluster show prod", "which CVEs are open on prod"]
)
def test_the_step_within_a_series_is_as_safe_as_the_series_allows(one_old_cluster, question):
    advice = "Smallest safe update: 30.11.0. Without changing series, 30.05.2 has 1 of the 2 fixes."
    assert advice in said(one_old_cluster.store, question)


def test_a_first_digest_gives_its_advice_once(one_old_cluster):
    one_old_cluster.team()
    one_old_cluster.ask(commands.add, "daily")
    assert one_old_cluster.next_day().count("Smallest safe update") == 1


def test_a_table_names_the_update_within_the_series_too(site):
    rows = table_of(ask(site, "are prod and dev exposed to CVE-2023-49933"))
    assert {row["Update to"] for row in rows} == {
        "24.05.8 (out of support), or 23.02.8 for this fix"
    }


def test_two_ids_are_both_and_not_all_2(site):
    rows = table_of(ask(site, "are prod and dev exposed to CVE-2023-49933 and CVE-2023-49936"))
    assert [row["Advisory"] for row in rows] == ["both", "both"]


def test_the_move_into_support_is_said_once_for_all_clusters(site):
    text = said(site, "cluster list")
    assert text.count("26.05.3") == 1
    assert "plan the move of dev and prod to Slurm 26.05.3" in text


@pytest.mark.parametrize(
    ("question", "first_column"),
    [
        ("security report", "Cluster"),
        ("security report prod", "Advisory"),
        ("which CVEs are open on 23.02.5 and 23.02.6", "Runs"),
    ],
)
def test_a_report_has_no_column_that_its_headline_has_said(site, question, first_column):
    assert next(iter(table_of(ask(site, question))[0])) == first_column


def test_the_notes_and_the_advisories_share_a_line_of_small_print(sample_store):
    sample_store.follows.succeeded("slurm", None, NOW - timedelta(days=9))
    answer = ask(sample_store, "where is CVE-2023-49933 fixed")
    proof, sources = [line_text(block.line) for block in answer.blocks if isinstance(block, Note)]
    assert "rated high 7.5" in proof
    assert sources.startswith("These notes are stale")
    assert sources.endswith("ship with relbot.")


def test_status_has_a_row_for_each_product_and_says_which_is_stale(sample_store):
    sample_store.follows.succeeded("slurm", None, NOW - timedelta(days=9))
    rows = table_of(ask(sample_store, "status"))
    assert [(row["Product"], row["Stale because"]) for row in rows] == [
        ("LoadLeveler", ""),
        ("Slurm", "not synced since 2026-12-24"),
    ]


@pytest.mark.parametrize(
    "command", ["cluster show", "cluster log", "cluster remove", "check", "announce"]
)
def test_every_command_refuses_an_unknown_cluster_alike(site, command):
    refusal = 'I know no cluster called "zebra" here. You have dev and prod.'
    assert ask(site, f"{command} zebra").headline == refusal


def test_a_changed_listing_leaves_the_messages_one_table_to_where_it_stands(site):
    listing = Upload("rpms.txt", b"slurm-23.02.7-1.el9.x86_64\nmunge-0.5.13-13.el9.x86_64\n")
    answer = ask(site, "cluster set prod", uploads=(listing,))
    assert len(table_of(answer)) == 2
    assert "Slurm: 23.02.5 → 23.02.7-1.el9" in as_text(answer)


def test_the_neighbours_of_several_releases_make_a_table(site):
    rows = table_of(ask(site, "what came after prod and dev"))
    assert {row["Cluster"]: row["After it"][:7] for row in rows} == {
        "prod": "23.02.6",
        "dev": "23.02.7",
    }


def test_a_watch_shows_the_gravest_entry_first(tmp_path):
    site = DigestSite(tmp_path)
    site.release("30.05.0")
    site.ask(watching.watch, "sbcast")
    site.release("30.05.1", "Fix the progress bar of sbcast.", SECURITY_FIX)
    (message,) = site.messages_to(ADMIN)
    assert "CVE-2031-1001" in as_text(message.summary).splitlines()[1]


def test_watches_alone_lists_them(tmp_path):
    site = DigestSite(tmp_path)
    site.release("30.05.0")
    site.ask(watching.watch, "sbcast")
    answer = site.ask(lambda _, context: respond(context.question, site.store, site.now), "watches")
    assert as_text(answer).splitlines()[:2] == ["You have 1 watch", "- sbcast"]


@pytest.mark.parametrize(("length", "shown"), [(3, 3), (4, 4), (5, 3)])
def test_a_lone_item_is_shown_rather_than_counted(length, shown):
    assert how_many_to_show(length, 3) == shown


def test_a_whole_year_is_named_as_one(sample_store):
    assert ask(sample_store, "security fixes in 2023").headline.endswith(" in 2023")


def test_a_lost_security_fix_comes_before_other_losses(store):
    entries = ["Add a flag for colour.", "Fix a leak in the cache.", SECURITY_FIX]
    load(store, news({"30.05.1": entries, "30.05.0": ["Begin."]}))
    answer = ask(store, "what do we lose going from 30.05.1 to 30.05.0")
    lost = next(block for block in answer.blocks if isinstance(block, Listing))
    assert [line_text(line).split()[0] for line in lost.items] == ["Reject", "Fix", "Add"]


def test_two_answers_of_one_kind_are_told_apart(sample_store):
    question = "when was the scrontab month bug fixed, and when was select/cons_res removed"
    first, _, second = ask(sample_store, question).headline.partition(". (2) ")
    assert first.startswith("(1) ")
    assert "23.02.7" in first
    assert "23.11.0" in second


@pytest.mark.parametrize(("last_digits", "tables"), [("3456", 0), ("35678", 1)])
def test_one_version_gets_a_table_only_of_ids_that_its_headline_leaves_out(
    sample_store, last_digits, tables
):
    ids = ", ".join(f"CVE-2023-4993{digit}" for digit in last_digits)
    answer = ask(sample_store, f"is 23.02.5 exposed to {ids}")
    assert sum(isinstance(block, Table) for block in answer.blocks) == tables
    assert "Update to" not in as_text(answer)
    assert "Smallest safe update" in as_text(answer)


def test_a_digest_has_no_line_of_sources_without_a_date_or_a_link(one_old_cluster):
    one_old_cluster.ask(commands.add, "daily")
    one_old_cluster.next_day()
    one_old_cluster.release("30.11.1")
    post = one_old_cluster.next_day()
    assert post.startswith("New: Slurm 30.11.1")
    assert "Notes of" not in post


def test_a_question_after_the_report_is_not_about_a_product_without_notes(sample_store):
    ask(sample_store, "cluster set prod hwloc 2.4.1")
    ask(sample_store, "cluster set prod slurm 23.02.5")
    report = ask(sample_store, "security report")
    plan = ask(sample_store, "upgrade prod", subject=report.subject)
    assert plan.intent == "upgrade"
    assert plan.file
