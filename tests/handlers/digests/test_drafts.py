"""What a digest says, and when it says nothing."""

from datetime import timedelta

from handlers.digests import commands
from handlers.model.answer import Strong
from handlers.model.question import Place
from handlers.text.plain import as_text
from store.model.advisories import FeedState
from store.model.configuration import ConfigFile, Setting
from tests.digest_site import SECURITY_FIX, DigestSite
from tests.fake_slack import ADMIN, OPS


def test_the_first_digest_says_where_each_cluster_stands(site):
    site.release("30.05.2", SECURITY_FIX)
    site.cluster("prod", "30.05.0")
    site.cluster("test", "30.05.2")
    site.team()
    site.ask(commands.add, "daily")
    site.later(days=1)
    (post,) = site.posts()
    table = post.summary.blocks[0]
    assert post.summary.headline == "prod is exposed to CVE-2031-1001"
    assert table.columns == ("Cluster", "Runs", "Security", "Behind", "Update to")
    assert table.rows == [
        (Strong("prod"), "Slurm 30.05.0", "lacks 1 security fix", "2 releases", "30.05.2"),
        (Strong("test"), "Slurm 30.05.2", "lacks no known fix", "", ""),
    ]


def test_without_clusters_the_first_digest_gives_the_latest_releases(site):
    site.ask(commands.add, "daily")
    assert site.next_day().startswith("Latest: Slurm 30.11.0")


def test_the_first_digest_tells_the_latest_release_from_the_latest_that_is_loaded(tmp_path):
    site = DigestSite(tmp_path)
    site.release("23.02.7")
    site.ask(commands.add, "daily")
    first = site.next_day()
    assert "Slurm 26.05.3 (2026-08-13): the notes are not loaded" in first
    assert "Slurm 23.02.7 (2023-12-13): 1 change" in first


def test_the_first_digest_waits_for_notes(tmp_path):
    site = DigestSite(tmp_path)
    site.ask(commands.add, "daily")
    assert site.next_day() == ""
    site.release("30.05.0")
    assert site.next_day().startswith("Latest: Slurm 30.05.0")


def test_what_comes_out_before_the_first_run_is_in_it(site):
    site.ask(commands.add, "daily")
    site.release("30.05.2", "Fix a stall in backfill.")
    assert "Fix a stall in backfill." in site.next_day()


def test_the_urgent_comes_first_and_the_detail_goes_in_the_thread(prod):
    routine = [
        f"{tool} - Fix the width of column {n}."
        for tool, many in (("sacct", 6), ("sinfo", 3))
        for n in range(many)
    ]
    prod.release("30.05.2", *routine, "Remove the FastSchedule option.", SECURITY_FIX)
    (post,) = prod.posts()
    text = as_text(post.summary)
    places = [
        text.index(words)
        for words in (SECURITY_FIX, "FastSchedule", "9 other changes, to sacct and sinfo,")
    ]
    assert places == sorted(places)
    assert "column" not in text
    assert as_text(post.detail).count("column") == 9


def test_a_change_to_a_clusters_own_setting_is_named_once(prod):
    settings = ConfigFile(
        "slurm.conf", "slurm.conf", (Setting("SelectType", ("select/cons_res",)),)
    )
    prod.store.site.configure("prod", [settings], ADMIN, prod.now)
    prod.release("31.05.0", "Remove the select/cons_res plugin.", "Remove the FastSchedule option.")
    breaking, configured = prod.next_day().split("Touches the configuration of prod")
    assert ("FastSchedule" in breaking, "cons_res" in breaking, "cons_res" in configured) == (
        True,
        False,
        True,
    )


def test_do_not_install_comes_first_and_is_in_the_headline(site):
    site.ask(commands.add, "daily for loadleveler")
    old = (
        "Problems fixed in LoadLeveler 5.1.0.6 [May 4, 2012]\n\n"
        "* Fixed a stall of the negotiator.\n"
    )
    warning = "Do not install 5.1.0.7 where the configuration is kept in a database."
    new = (
        f"Problems fixed in LoadLeveler 5.1.0.7 [June 8, 2012]\n\n* {warning}\n"
        "* Fixed a leak in llq.\n\n"
    )
    site.load("readme.txt", old, "loadleveler")
    site.next_day()
    site.load("readme.txt", new + old, "loadleveler")
    headline, _, first, *_ = site.next_day().splitlines()
    assert headline == "New: LoadLeveler 5.1.0.7; read the warning before you install"
    assert first == f"- {warning} (LoadLeveler 5.1.0.7)"


def test_crashes_are_picked_out_of_routine_fixes(prod):
    prod.release(
        "30.05.2",
        *(f"Fix the width of column {n}." for n in range(9)),
        "Fix a deadlock in slurmdbd.",
    )
    assert "Fix a deadlock in slurmdbd." in prod.next_day()


def test_a_small_release_needs_no_thread(prod):
    prod.release("30.05.2", "Fix a stall in backfill.")
    prod.later(days=1)
    (post,) = prod.posts()
    assert post.summary.headline == "New: Slurm 30.05.2"
    assert "Fix a stall in backfill." in as_text(post.summary)
    assert post.detail is None


def test_a_huge_release_is_cut_with_a_count_and_a_way_to_the_rest(prod):
    prod.release(
        "31.05.0", *(f"Fix the count of idle nodes in partition number {n}." for n in range(900))
    )
    prod.later(days=1)
    (post,) = prod.posts()
    thread = as_text(post.detail)
    assert f"And {900 - thread.count('idle nodes')} more" in thread
    assert "what is in slurm 31.05.0" in thread


def test_a_clusters_digest_leaves_out_older_series_and_other_products(prod):
    prod.cluster("prod", "30.11.0")
    for version in ("1.0.0", "1.0.1"):
        prod.load("CHANGELOG.md", f"# Changelog\n\n## {version}\n\n- Fix a leak.\n", "widget")
        assert prod.next_day() == ""
    prod.release("30.05.2")
    assert prod.next_day() == ""


def test_another_series_is_named_but_not_described(prod):
    prod.releases({"30.05.2": ["Fix a stall in backfill."], "30.11.1": ["Fix a typo in sview."]})
    text = prod.next_day()
    assert text.startswith("New: Slurm 30.11.1 and 30.05.2")
    assert "backfill" in text
    assert "sview" not in text


def test_a_security_release_is_posted_at_once_and_not_again(prod):
    prod.ask(commands.add, "weekly")
    prod.later(days=7)
    prod.posts()
    prod.release("30.05.2", SECURITY_FIX)
    (alert,) = prod.posts()
    assert alert.summary.headline == "prod is exposed to CVE-2031-1001, fixed in Slurm 30.05.2"
    assert [prod.next_day() for _ in range(6)] == [""] * 6


def test_the_digests_of_two_clusters_in_one_channel_share_an_alert(prod):
    prod.cluster("test", "30.05.0")
    prod.ask(commands.add, "weekly for test")
    prod.release("30.05.2", SECURITY_FIX)
    (alert,) = prod.posts()
    assert alert.summary.headline.startswith("prod and test are exposed")


def test_an_alert_takes_earlier_unreported_releases_with_it(prod):
    prod.release("30.05.2", "Fix a stall in backfill.")
    assert prod.posts() == []
    prod.release("30.05.3", SECURITY_FIX)
    assert "backfill" in as_text(prod.posts()[0].summary)


def test_a_due_digest_that_carries_the_security_fix_is_the_alert(prod):
    prod.ask(commands.add, "monthly")
    prod.release("30.05.2", SECURITY_FIX)
    prod.later(days=1)
    assert len(prod.posts()) == 1


def test_a_security_release_that_concerns_no_cluster_waits_for_the_schedule(prod):
    prod.cluster("prod", "30.05.2")
    prod.release("30.05.2", SECURITY_FIX)
    assert prod.posts() == []


def test_a_version_that_the_notes_lack_still_gets_its_alert(prod):
    prod.cluster("prod", "29.05.4")
    prod.release("30.05.2", SECURITY_FIX)
    assert prod.posts()[0].summary.headline.startswith("prod is exposed to CVE-2031-1001")


def test_a_shared_channel_gets_public_news_on_schedule_and_no_alert(prod):
    shared = Place(OPS, internal=False)
    prod.release("30.05.2", SECURITY_FIX)
    assert prod.posts(shared) == []
    text = prod.next_day(shared)
    assert SECURITY_FIX in text
    assert "prod" not in text


def test_a_missing_security_fix_is_one_line_a_week_until_it_is_installed(prod):
    prod.release("30.05.2", SECURITY_FIX)
    prod.posts()
    days = [prod.next_day() for _ in range(14)]
    assert [day for day, text in enumerate(days, 1) if text] == [7, 14]
    assert days[6] == (
        "Reminder: prod (Slurm 30.05.1) is still exposed to CVE-2031-1001\n"
        "Smallest safe update: 30.05.2."
    )
    prod.cluster("prod", "30.05.2")
    assert not any(prod.next_day() for _ in range(8))


def test_news_of_other_products_does_not_drown_a_missing_security_fix(prod):
    prod.cluster("prod", "1.0.0", "widget")
    prod.load("CHANGELOG.md", "# Changelog\n\n## 1.0.0\n\n- Begin.\n", "widget")
    prod.release("30.05.2", SECURITY_FIX)
    prod.posts()
    prod.load(
        "CHANGELOG.md",
        "# Changelog\n\n## 1.0.1\n\n- Fix a leak.\n\n## 1.0.0\n\n- Begin.\n",
        "widget",
    )
    assert "lacks 1 security fix" in prod.next_day()


def test_a_weekly_reminder_survives_the_short_week_of_spring(site):
    site.release("30.05.2", SECURITY_FIX)
    site.cluster("prod", "30.05.1")
    site.team()
    site.ask(commands.add, "weekly")
    for _ in range(6):
        site.now = site.digests()[0].next_run
        assert len(site.posts()) == 1


def test_a_failing_advisory_feed_is_one_line_a_week_too(prod):
    prod.store.follows.add("slurm")
    last_success = prod.now + timedelta(hours=23)
    prod.store.advisories.set_feed_state(
        "slurm", FeedState("NVD", last_success, error="it could not be reached")
    )
    days = [prod.next_day() for _ in range(9)]
    assert [day for day, text in enumerate(days, 1) if text] == [2, 9]
    assert days[1].startswith("I cannot get advisories for Slurm (NVD)")


def test_a_failing_sync_is_one_line_a_week_but_a_blip_is_none(prod):
    prod.store.follows.add("slurm")
    prod.store.follows.failed("slurm", "no route", prod.now + timedelta(hours=23))
    days = [prod.next_day() for _ in range(9)]
    assert [day for day, text in enumerate(days, 1) if text] == [2, 9]
    assert days[1].startswith("Syncing Slurm has been failing since 2031-03-05")
