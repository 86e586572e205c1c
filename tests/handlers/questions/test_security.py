import csv
import io

import pytest

from handlers.model.answer import Table
from handlers.model.question import Asker, Place
from handlers.text.plain import as_text
from handlers.text.spreadsheet import as_csv
from store.store import Store
from tests.advisories import (
    APPTAINER,
    affected,
    changelog,
    distribution_update,
    load_records,
    nvd,
    osv,
)
from tests.asking import ask, load, said

PMIX_HOLE = "CVE-2030-0300"
LIBRARY_HOLES = ", ".join(f"CVE-2030-09{number:02}" for number in range(12))
NOTES = {
    "pmix": {
        "4.2.6 - 2026-09-09": [f"Do not follow links. {PMIX_HOLE}"],
        "4.2.5 - 2026-08-01": ["Fix a hang."],
    },
    "openmpi": {
        "4.1.6 - 2026-09-30": [
            f"Update embedded PMIx to 3.2.5 for {PMIX_HOLE}. Open MPI is not impacted."
        ],
        "4.1.5 - 2026-02-01": ["Fix a hang."],
    },
    "warewulf": {
        "4.6.1 - 2026-12-23": [
            f"Upgrade the compiler to 1.25 for {LIBRARY_HOLES}.",
            "=SUM(A1) no longer allows path traversal in overlays.",
        ],
        "4.6.0 - 2026-01-01": ["Add a flag."],
    },
    "munge": {
        "0.5.18 - 2026-02-10": ["Fix an overflow that leaks the key. (CVE-2030-0100)"],
        "0.5.13 - 2017-09-01": ["Add an option."],
    },
    "hwloc": {"2.9.1 - 2026-03-01": ["Fix a crash."], "2.9.0 - 2026-01-01": ["Add a backend."]},
}
CLUSTERS = {
    "prod": ["pmix 4.2.5", "openmpi 4.1.6", "warewulf 4.6.0", "xdmod 11.0.1"],
    "dev": ["openmpi 4.1.5", "munge 0.5.18", "hwloc 2.9.0"],
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("security") / "relbot.db")
    for product, releases in NOTES.items():
        load(store, changelog(releases), f"{product}.md", product)
    load_records(
        store,
        nvd("CVE-2030-0200", "buffalo:open_xdmod", ("", "11.0.3"), score=9.8),
        nvd(PMIX_HOLE, "openpmix:openpmix", ("", "4.2.6"), score=8.1),
        distribution_update(
            "ALSA-2030:3034", "CVE-2030-0100", "AlmaLinux:9", "munge", "0.5.13-14.el9_7"
        ),
    )
    for cluster, installations in CLUSTERS.items():
        for installation in installations:
            ask(store, f"cluster set {cluster} {installation}")
    return store


def states(answer):
    return [(finding.product, finding.state) for finding in answer.findings]


def test_every_product_of_a_cluster_is_judged_and_the_worst_leads(site):
    answer = ask(site, f"is prod exposed to {PMIX_HOLE}")
    assert answer.headline.startswith(f"prod (PMIx 4.2.5) is exposed to {PMIX_HOLE}; ")
    assert "Fixed in: 4.2.6" in as_text(answer)
    assert states(answer) == [("pmix", "lacks"), ("openmpi", "unaffected")]


def test_a_bystander_does_not_clear_a_cluster(site):
    answer = ask(site, f"is dev exposed to {PMIX_HOLE}")
    assert answer.headline.startswith(f"{PMIX_HOLE} is in PMIx, and I know of no PMIx on dev")
    assert states(answer)[0] == ("pmix", "unknown")


def test_every_id_of_a_question_counts(site):
    answer = ask(site, "is munge 0.5.18 exposed to CVE-2030-0100 or CVE-2030-7777")
    assert answer.headline.startswith(
        "The loaded notes and advisories say nothing of CVE-2030-7777"
    )
    assert states(answer) == [("munge", "unknown")]


def test_a_named_product_is_never_swapped(site):
    answer = ask(site, f"is prrte 4.2.6 exposed to {PMIX_HOLE}")
    assert "to PRRTE 4.2.6" in answer.headline
    assert states(answer) == [("prrte", "unknown")]


@pytest.mark.parametrize(
    ("package", "state", "words"),
    [
        ("munge-libs-0.5.13-14.el9_7.x86_64", "has", "0.5.13-14.el9_7 has the fix"),
        (
            "munge-libs-0.5.13-13.el9.x86_64",
            "lacks",
            "Update to the distribution's build 0.5.13-14.el9_7",
        ),
        ("munge-0.5.13-2.el8.x86_64", "lacks", "the build may be patched"),
    ],
)
@pytest.mark.parametrize("hole", ["CVE-2030-0100", "ALSA-2030:3034"])
def test_a_package_is_judged_by_its_build(site, package, state, words, hole):
    answer = ask(site, f"is {package} exposed to {hole}")
    assert states(answer) == [("munge", state)]
    assert words in as_text(answer)


@pytest.mark.parametrize(
    ("build", "state"), [("0.5.13-14.el9_7", "has"), ("0.5.13-13.el9", "lacks")]
)
def test_so_is_one_that_is_asked_about_in_words(site, build, state):
    answer = ask(site, f"does munge-{build} have the fix for the overflow that leaks the key")
    assert states(answer) == [("munge", state)]
    assert ("AlmaLinux:9 has the fix" in as_text(answer)) == (state == "has")


def test_an_advisory_answers_for_a_product_without_notes(site):
    assert (
        ask(site, "when was CVE-2030-0200 fixed").headline
        == "CVE-2030-0200 is fixed in Open XDMoD 11.0.3"
    )
    assert ask(site, "which CVEs are open on xdmod 11.0.1").headline.endswith(
        "lacks 1 security fix (critical)"
    )


def test_advisories_answer_before_any_notes_are_loaded(store):
    load_records(
        store, osv("GO-2030-1", affected("Go", APPTAINER, "0", "1.4.5"), aliases=["CVE-2030-0001"])
    )
    assert states(ask(store, "is apptainer 1.3.6 exposed to CVE-2030-0001")) == [
        ("apptainer", "lacks")
    ]
    assert states(ask(store, "is slurm 20.02.2 exposed to CVE-2020-12693")) == [("slurm", "lacks")]


def test_a_librarys_cves_do_not_bury_the_products_own_hole(site):
    text = said(site, "which CVEs are open on warewulf 4.6.0")
    assert "lacks 13 security fixes (12 in bundled libraries)" in text
    assert text.index("path traversal") < text.index("12 CVEs (fixed in 4.6.1)")


def test_notes_that_name_no_cve_are_not_called_safe(site):
    answer = ask(site, "which CVEs are open on hwloc 2.9.1")
    assert answer.headline.startswith("Nothing is known of CVEs in hwloc 2.9.1")
    assert states(answer) == [("hwloc", "unknown")]


def test_the_report_has_the_gravest_first_and_says_what_it_could_not_judge(site):
    answer = ask(site, "security report")
    (table,) = (block for block in answer.blocks if isinstance(block, Table))
    assert [(row[1].rpartition(" ")[0], *row[3:]) for row in table.rows] == [
        ("Open XDMoD", "critical 9.8", "11.0.3", ""),
        ("PMIx", "high 8.1", "4.2.6", "115"),
        ("Warewulf", "unrated", "4.6.1", "10"),
        ("Warewulf", "unrated", "4.6.1", "10"),
    ]
    assert table.rows[3][2] == "12 in bundled libraries"
    assert "dev (hwloc 2.9.0): no source that I have names a CVE" in as_text(answer)


def test_the_csv_has_every_hole_and_every_installation(site):
    rows = list(
        csv.DictReader(io.StringIO(ask(site, "security report").file.make().decode("utf-8-sig")))
    )
    assert sum(row["status"] == "exposed" for row in rows) == 15
    assert len({(row["cluster"], row["product"]) for row in rows}) == 7
    assert "'=SUM(A1) no longer allows path traversal in overlays." in [
        row["summary"] for row in rows
    ]


@pytest.mark.parametrize(
    ("cell", "written"),
    [("=1+1", "'=1+1"), ("\t@x", "'@x"), ("a;-2", "a;'-2"), ("-a", "'-a"), ("a-b", "a-b")],
)
def test_no_cell_can_run(cell, written):
    assert as_csv(["x"], [[cell]]).decode("utf-8-sig").splitlines()[1] == written


def test_the_report_of_one_cluster_leaves_out_the_others(site):
    assert {finding.cluster for finding in ask(site, "security report dev").findings} == {"dev"}
    assert 'no cluster called "stage"' in ask(site, "security report stage").headline


def test_asking_for_all_open_cves_is_the_report(site):
    assert said(site, "all open CVEs across our clusters") == said(site, "security report")


def test_the_report_is_not_for_outsiders(site):
    answer = ask(site, "security report", asker=Asker("U0GUEST"), place=Place("C0PUBLIC"))
    assert (answer.intent, answer.file) == ("error", None)


@pytest.mark.parametrize(
    ("name", "mark", "indent"), [("news.rst", ".. warning::", "    "), ("NEWS", "Warning::", "")]
)
def test_a_warning_with_several_paragraphs_is_one_hole(store, name, mark, indent):
    text = (
        "PMIx news\n=========\n\n4.2.6 -- 9 Sep 2026\n-------------------\n\n"
        f"{mark} {PMIX_HOLE}\n\n{indent}A security issue was reported.\n\n"
        f"{indent}A malicious user could take a file.\n\n"
        "- Fix a leak.\n- Close a path traversal.\n\n"
        "4.2.5 -- 1 Aug 2026\n-------------------\n\n- Fix a hang.\n"
    )
    load(store, text, name, "pmix")
    answer = ask(store, "which CVEs are open on pmix 4.2.5")
    assert answer.headline == "PMIx 4.2.5 lacks 2 security fixes"
    assert "A security issue was reported. A malicious user could take a file." in as_text(answer)


def test_a_cluster_on_a_distributions_build_is_told_the_build_to_install(store):
    load(store, changelog(NOTES["munge"]), "munge.md", "munge")
    load_records(
        store,
        distribution_update(
            "ALSA-2030:1", "CVE-2030-0100", "AlmaLinux:9", "munge", "0.5.13-14.el9_7"
        ),
    )
    text = said(store, "cluster set prod munge-libs-0.5.13-13.el9.x86_64")
    assert "Update to the distribution's build 0.5.13-14.el9_7." in text
    assert "Update to 0.5.18" not in text


def test_a_table_of_clusters_names_the_one_build_that_has_every_fix(store):
    load(store, changelog(NOTES["munge"]), "munge.md", "munge")
    load_records(
        store,
        distribution_update(
            "ALSA-2030:1", "CVE-2030-0100", "AlmaLinux:9", "munge", "0.5.13-14.el9_7"
        ),
        distribution_update(
            "ALSA-2030:2", "CVE-2030-0101", "AlmaLinux:9", "munge", "0.5.13-15.el9_7"
        ),
    )
    for cluster in ("prod", "dev"):
        ask(store, f"cluster set {cluster} munge-libs-0.5.13-13.el9.x86_64")
    text = said(store, "cluster list")
    assert "Update to: 0.5.13-15.el9_7" in text
    assert "0.5.13-14.el9_7" not in text


def test_a_higher_build_of_unknown_origin_is_not_cleared(site):
    answer = ask(site, "is munge-0.5.13-20.el9.x86_64 exposed to CVE-2030-0100")
    assert states(answer) == [("munge", "unknown")]
    assert "rpm -q --changelog munge" in as_text(answer)


def test_where_a_hole_was_fixed_names_the_distributions_builds(site):
    text = said(site, "where is CVE-2030-0100 fixed")
    assert "Fixed builds: 0.5.13-14.el9_7 (AlmaLinux:9)" in text


def test_a_version_with_nothing_open_is_not_called_safe(site):
    answer = ask(site, "which CVEs are open on munge 0.5.18")
    assert answer.headline == "MUNGE 0.5.18 lacks no security fix that I know of"
    assert states(answer) == [("munge", "has")]


def test_an_advisory_that_the_notes_overrule_is_shown_to_differ(store):
    load(store, changelog(NOTES["pmix"]), "pmix.md", "pmix")
    load_records(store, nvd(PMIX_HOLE, "openpmix:openpmix", ("", "5.0.1")))
    answer = ask(store, f"is pmix 4.2.6 exposed to {PMIX_HOLE}")
    assert states(answer) == [("pmix", "has")]
    assert "NVD differs: it gives the affected versions as < 5.0.1" in as_text(answer)
