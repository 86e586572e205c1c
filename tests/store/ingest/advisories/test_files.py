import json

import pytest

from handlers.commands.loading import outcome_line
from store.ingest import loading
from store.ingest.sources.files import read_location
from store.model.advisories import AffectedRange, Severity
from store.model.documents import RawDocument
from store.model.outcome import Result
from store.store import Store
from tests.advisories import APPTAINER, affected, distribution_update, load_records, nvd, osv
from tests.asking import ask, news

RECORD = osv(
    "GO-2030-1",
    affected("Go", APPTAINER, "0", "1.4.5"),
    summary="Labels are not applied in the café",
)
VECTOR = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"


def advisories(store, product="apptainer"):
    return [
        advisory
        for advisory in store.library().notes_for(product).advisories
        if advisory.first_loaded
    ]


def write_folder(folder, unrelated):
    folder.mkdir()
    records = [
        RECORD,
        *(osv(f"GO-2031-{n}", affected("Go", f"example.org/m{n}", "0")) for n in range(unrelated)),
    ]
    for record in records:
        (folder / f"{record['id']}.json").write_text(json.dumps(record))
    return str(folder)


def test_a_database_gives_one_line_and_forget_undoes_it(store, tmp_path):
    folder = write_folder(tmp_path / "osv", 120)
    (tmp_path / "osv" / "LICENSE").write_text("Use it as you like.")
    (outcome,) = loading.ingest(store, read_location(folder))
    assert outcome_line(outcome) == (
        (
            "Advisories: read 121 records, and kept 1, for Apptainer (1). "
            "Passed over 1 other file in the same folder."
        ),
    )
    assert [advisory.id for advisory in advisories(store)] == ["GO-2030-1"]
    loading.forget(store, folder)
    assert advisories(store) == []


@pytest.mark.parametrize("what", ["apptainer", "advisories", "GO-2030-1.json"])
def test_advisories_are_forgotten_by_product_by_file_or_all_at_once(store, what):
    load_records(store, RECORD)
    job = ask(store, f"forget {what}").job
    assert [outcome.result for outcome in loading.forget(store, job.what)] == [Result.FORGOTTEN]
    assert advisories(store) == []


def test_notes_beside_a_database_are_still_read(store, tmp_path):
    folder = write_folder(tmp_path / "osv", 120)
    (tmp_path / "osv" / "NEWS").write_text(news({"30.05.1": ["Fix a leak."]}))
    outcomes = loading.ingest(store, read_location(folder))
    assert [outcome.result for outcome in outcomes] == [Result.READ, Result.ADVISORIES]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "wrap", [lambda r: r, lambda r: [r], lambda r: {"vulns": [r]}], ids=["one", "list", "page"]
)
def test_a_record_is_read_however_it_was_saved(store, encoding, wrap):
    data = (
        json.dumps(wrap(RECORD), ensure_ascii=False, indent=1)
        .replace("\n", "\r\n")
        .encode(encoding)
    )
    loading.ingest(store, [RawDocument("/a.json", "a.json", data)])
    assert [advisory.summary for advisory in advisories(store)] == [RECORD["summary"]]


def test_a_truncated_file_is_refused_by_name(store):
    (outcome,) = loading.ingest(
        store, [RawDocument("/a.json", "a.json", json.dumps(RECORD).encode()[:-20])]
    )
    assert (outcome.result, outcome.name) == (Result.FAILED, "a.json")
    assert "not valid JSON" in outcome.problem


@pytest.mark.parametrize(
    "damage",
    [
        {"affected": [7]},
        {"affected": [affected("Go", APPTAINER, "0", 5)]},
        {"published": "soon"},
        {"id": "a|b>"},
    ],
)
def test_a_malformed_record_is_named_and_stops_no_other(store, damage):
    outcome = load_records(store, RECORD | {"id": "GO-2030-2"} | damage, RECORD)
    assert "does not follow its format" in outcome_line(outcome)[0]
    assert len(advisories(store)) == 1


def test_a_revision_keeps_the_time_of_first_loading_and_reaches_other_processes(store):
    load_records(store, RECORD)
    server = Store(store.database.path)
    (first,) = advisories(server)
    assert "None is new" in outcome_line(load_records(store, RECORD))[0]
    load_records(store, RECORD | {"severity": [{"type": "CVSS_V3", "score": VECTOR}]})
    (revised,) = advisories(server)
    assert (revised.score, revised.severity, revised.first_loaded) == (
        9.8,
        Severity.CRITICAL,
        first.first_loaded,
    )


def test_a_withdrawn_record_counts_no_more(store):
    load_records(store, RECORD)
    load_records(store, RECORD | {"withdrawn": "2026-04-01T00:00:00Z"})
    assert advisories(store) == []


@pytest.mark.parametrize(
    "record",
    [
        pytest.param(
            distribution_update("DSA-1-1", "CVE-2030-1111", "Debian:12", "slurm", "0.4-1"),
            id="a namesake",
        ),
        pytest.param(
            osv("ALBA-2030:1", affected("AlmaLinux:8", "munge", "0", "0.5.13-2.el8")),
            id="a bug fix",
        ),
        pytest.param(
            osv("GHSA-2222-3333-4444", affected("npm", "munge", "0", "1.0")), id="another ecosystem"
        ),
        pytest.param(nvd("CVE-2030-1111", "acme:slurm", ("", "2")), id="another vendor"),
    ],
)
def test_a_record_of_something_else_is_not_kept(store, record):
    assert load_records(store, record).advisories.kept == {}


def test_an_old_module_path_does_not_condemn_the_new_one(store):
    old, new = "github.com/sylabs/singularity", "github.com/sylabs/singularity/v4"
    load_records(
        store, osv("GO-2030-3", affected("Go", old, "0"), affected("Go", new, "0", "4.4.2"))
    )
    (advisory,) = advisories(store, "singularity")
    assert advisory.ranges == (AffectedRange(limit="4.0.0-dev"), AffectedRange(fixed="4.4.2"))


@pytest.mark.parametrize(
    ("versions", "ranges"),
    [
        ([">= 9.5.0, < 11.0.3"], (AffectedRange("9.5.0", "11.0.3"),)),
        (["<= 11.0.2"], (AffectedRange(last_affected="11.0.2"),)),
        pytest.param(
            ["< 10.5.1", "the 11 series"], (), id="half a list would clear the other half"
        ),
    ],
)
def test_a_record_that_nvd_has_not_analysed_is_read_from_its_reporter(store, versions, ranges):
    listed = [{"version": text, "status": "affected"} for text in versions]
    reported = [{"affectedData": [{"vendor": "ubccr", "product": "xdmod", "versions": listed}]}]
    link = {"url": "https://github.com/ubccr/xdmod/security/advisories/GHSA-2222-3333-4444"}
    load_records(store, nvd("CVE-2030-1111", "", affected=reported, references=[link]))
    (advisory,) = advisories(store, "xdmod")
    assert (advisory.ranges, advisory.aliases) == (ranges, ("GHSA-2222-3333-4444",))


def test_one_unreadable_report_leaves_no_ranges_to_clear_a_version(store):
    reports = [
        {
            "vendor": "ubccr",
            "product": "xdmod",
            "versions": [{"version": text, "status": "affected"}],
        }
        for text in ("< 9.5.1", "the 10 series")
    ]
    load_records(store, nvd("CVE-2030-1111", "", affected=[{"affectedData": reports}]))
    (advisory,) = advisories(store, "xdmod")
    assert advisory.ranges == ()


def test_a_bare_copy_does_not_replace_the_shipped_ranges(store):
    load_records(
        store,
        nvd("CVE-2025-43904", "", references=[{"url": "https://www.schedmd.com/security-policy/"}]),
    )
    (advisory,) = (
        found
        for found in store.library().notes_for("slurm").advisories
        if found.id == "CVE-2025-43904"
    )
    assert len(advisory.ranges) == 3
