import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from handlers.commands.timeline.chart import chart_of
from handlers.commands.timeline.command import timeline
from handlers.model.question import Place
from handlers.text.plain import as_text
from store.catalog.tables import read_table
from store.model.clusters import Installation
from store.model.errors import RelbotError
from store.model.product import Product
from store.model.releases import Release
from store.rules.notes import ProductNotes
from tests.digest_site import DigestSite

PRIVATE = Place("D1", private=True, direct=True)
TODAY = date(2031, 3, 3)


@pytest.fixture
def site(tmp_path):
    site = DigestSite(tmp_path)
    site.releases(
        {
            "24.11.4": ["Fix a leak."],
            "24.11.5": ["Check the sender. CVE-2025-1001."],
            "25.05.0": ["Check the sender. CVE-2025-1001."],
        }
    )
    return site


def chart(releases, *clusters, **product):
    product = read_table({"name": "frob", "title": "Frob", **product}, Product)
    releases = [
        Release("frob", product.version(label), platform, day) for label, platform, day in releases
    ]
    installations = [
        Installation(name, "frob", version, platform, "", TODAY)
        for name, version, platform in clusters
    ]
    return chart_of(ProductNotes(product, releases, []), installations, TODAY)


def monthly(labels):
    return [
        (label, None, date(2020, 1, 1) + timedelta(days=30 * n)) for n, label in enumerate(labels)
    ]


def test_the_answer_says_what_the_picture_shows_and_lacks(site):
    site.cluster("tern", "24.11.4")
    site.cluster("gull", "99.05.1")
    answer = site.ask(timeline, place=PRIVATE)
    text = as_text(answer)
    assert "1 security release; the latest: 24.11.5" in text
    assert "tern · Runs: Slurm 24.11.4" in text
    assert "gull, as I have no date for 99.05.1" in text
    assert "are not loaded" in text
    assert answer.file.name == "slurm-timeline.png"


def test_clusters_stay_out_of_a_public_channel(site):
    site.cluster("tern", "24.11.4")
    assert "tern" not in as_text(site.ask(timeline, "slurm", place=Place("C9")))


def test_threads_draw_the_same_png_and_a_name_is_never_a_formula(site):
    site.cluster(r"$\frob{$", "24.11.4")
    make = site.ask(timeline, place=PRIVATE).file.make
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: make(), range(2))
    assert first.startswith(b"\x89PNG")
    assert first == second


def test_without_a_name_it_draws_what_the_clusters_run(site):
    site.load("CHANGELOG.md", "# Frob\n\n## 1.0.0 - 2030-01-05\n\n- Fix a leak.\n", "frob")
    assert site.ask(timeline, place=PRIVATE).headline.startswith("Slurm")
    site.cluster("tern", "1.0.0", "frob")
    answer = site.ask(timeline, place=PRIVATE)
    assert answer.file.name == "frob-timeline.png"
    assert answer.file.make().startswith(b"\x89PNG")


def test_notes_without_dates_get_a_reason_and_no_picture(site):
    site.load(
        "CHANGELOG.md", "# Frob\n\n## 1.1.0\n\n- Fix a hang.\n\n## 1.0.0\n\n- Fix a leak.\n", "frob"
    )
    answer = site.ask(timeline, "frob")
    assert answer.file is None
    assert "no date" in as_text(answer)


def test_an_unknown_product_is_answered_with_the_known_ones(site):
    with pytest.raises(RelbotError, match=r"no notes for Lustre\. I can draw: slurm"):
        site.ask(timeline, "lustre")


def test_an_old_series_has_a_lane_only_if_a_cluster_is_on_it():
    lanes = chart(monthly(f"1.{minor}.0" for minor in range(12)), ("tern", "1.1.0", None)).lanes
    assert [lane.name for lane in lanes] == [
        "1.11",
        "1.10",
        "1.9",
        "1.8",
        "1.7",
        "1.6",
        "1.5",
        "1.1",
    ]
    assert lanes[-1].dots[0].clusters == ("tern",)


def test_a_product_without_branches_has_a_lane_for_each_major_number():
    lanes = chart(monthly([*(f"0.{minor}.0" for minor in range(100)), "1.0.0"]), linear=True).lanes
    assert [(lane.name, len(lane.dots)) for lane in lanes] == [("1.x", 1), ("0.x", 29)]


def test_each_platform_has_a_lane_with_its_own_dates_and_clusters():
    releases = [
        ("5.1.0.1", None, TODAY),
        ("5.1.0.2", "aix", date(2031, 1, 1)),
        ("5.1.0.2", "linux", date(2031, 2, 1)),
    ]
    aix, linux = chart(releases, ("tern", "5.1.0.1", "linux")).lanes
    assert [(dot.label, dot.clusters) for dot in aix.dots] == [(".1", ()), (".2", ())]
    assert (linux.name, linux.dots[0].clusters, linux.dots[1].date) == (
        "5.1 linux",
        ("tern",),
        date(2031, 2, 1),
    )


def test_matplotlib_is_not_imported_until_the_picture_is_made():
    code = "import sys, handlers.commands.timeline.command; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
