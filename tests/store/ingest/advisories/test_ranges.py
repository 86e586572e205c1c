"""The less usual ways in which a record says who is affected. A misread one clears a version."""

import pytest

from store.catalog import Catalog
from store.ingest.advisories.records import advisories_in
from store.ingest.advisories.subjects import Subjects
from store.model.advisories import AffectedRange, PackageFix, Severity
from tests.advisories import APPTAINER, affected, events, nvd, osv

SUBJECTS = Subjects(Catalog())
REPOSITORY = f"https://{APPTAINER}.git"


def read(record):
    (advisory,) = advisories_in(record, SUBJECTS)
    return advisory


def only(version):
    return AffectedRange(version, last_affected=version)


def analysed(*versions, negate=False):
    matches = [
        {"vulnerable": True, "criteria": f"cpe:2.3:a:schedmd:slurm:{version}:*:*:*:*:*:*"}
        for version in versions
    ]
    return nvd(
        "CVE-2030-1111", "", configurations=[{"nodes": [{"negate": negate, "cpeMatch": matches}]}]
    )


@pytest.mark.parametrize(
    ("version", "ranges"),
    [
        pytest.param("30.05.1:*", (only("30.05.1"),), id="one release"),
        pytest.param("30.05.0:rc1", (only("30.05.0-rc1"),), id="one candidate"),
        pytest.param("-:*", (), id="no version is not every version"),
    ],
)
def test_nvd_can_list_single_releases(version, ranges):
    assert read(analysed(version)).ranges == ranges


def test_what_nvd_negates_is_not_affected():
    assert advisories_in(analysed("30.05.1:*", negate=True), SUBJECTS) == []


@pytest.mark.parametrize(
    ("version", "ranges"),
    [
        ({"version": "9.5.0", "lessThan": "11.0.3"}, (AffectedRange("9.5.0", "11.0.3"),)),
        ({"version": "0", "lessThanOrEqual": "11.0.2"}, (AffectedRange(last_affected="11.0.2"),)),
        ({"version": "= 11.0.2"}, (only("11.0.2"),)),
        ({"version": "11.0.3", "status": "unaffected"}, ()),
        pytest.param({"version": "< 10.5.1, < 11.0.3"}, (), id="two ends to one range"),
    ],
)
def test_a_reporters_range_is_read_whole_or_not_at_all(version, ranges):
    report = {"vendor": "ubccr", "product": "xdmod", "versions": [{"status": "affected"} | version]}
    assert read(nvd("CVE-2030-1111", "", affected=[{"affectedData": [report]}])).ranges == ranges


def test_a_range_of_commits_is_read_from_the_versions_beside_it():
    commits = {"type": "GIT", "repo": REPOSITORY, "events": events("0", "1f2e3d4")}
    commits["database_specific"] = {"versions": events("1.2.0", "1.4.5")}
    advisory = read(osv("CVE-2030-1111", {"ranges": [commits]}))
    assert (advisory.product, advisory.ranges) == ("apptainer", (AffectedRange("1.2.0", "1.4.5"),))


def test_a_range_of_commits_alone_falls_back_on_the_listed_tags():
    commits = {"type": "GIT", "repo": REPOSITORY, "events": events("0", "1f2e3d4")}
    advisory = read(osv("CVE-2030-1111", {"ranges": [commits], "versions": ["v1.4.3", "v1.4.4"]}))
    assert advisory.ranges == (only("1.4.3"), only("1.4.4"))


def test_a_record_with_no_package_belongs_to_the_repository_that_published_it():
    page = {"url": f"https://{APPTAINER}/security/advisories/GHSA-2222-3333-4444"}
    advisory = read(osv("GHSA-2222-3333-4444", references=[page]))
    assert (advisory.product, advisory.ranges) == ("apptainer", ())


def test_a_distribution_with_no_fix_lists_its_affected_builds():
    unfixed = affected("Debian:12", "munge", "0", versions=["0.5.15-2"])
    advisory = read(osv("DEBIAN-CVE-2030-1111", unfixed, upstream=["CVE-2030-1111"]))
    assert advisory.packages == (PackageFix("Debian:12", affected=("0.5.15-2",)),)


@pytest.mark.parametrize(
    ("vector", "severity"),
    [
        ("CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N", Severity.CRITICAL),
        pytest.param("CVSS:3.1/AV:?", Severity.UNRATED, id="damaged"),
    ],
)
def test_a_vector_gives_the_severity_and_never_costs_the_record(vector, severity):
    part = affected("Go", APPTAINER, "0", "1.4.5")
    assert read(osv("GO-2030-1", part, severity=[{"score": vector}])).severity is severity
