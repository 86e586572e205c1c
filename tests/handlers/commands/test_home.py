import pytest

from handlers.commands.home import home
from handlers.model.answer import Listing
from handlers.model.question import Asker
from handlers.text.plain import as_text, line_text
from store.model.advisories import Severity
from tests.digest_site import SECURITY_FIX, THE_ADMIN, DigestSite
from tests.fake_slack import MEMBER


@pytest.fixture
def site(tmp_path):
    site = DigestSite(tmp_path)
    site.releases(
        {"30.05.0": ["Begin."], "30.05.1": [SECURITY_FIX], "30.11.0": ["Add a flag.", SECURITY_FIX]}
    )
    for name, version in (("fine", "30.11.0"), ("odd", "77.05.1"), ("old", "30.05.0")):
        site.cluster(name, version)
    return site


def test_several_clusters_are_listed_with_the_gravest_first_and_no_doubt_left_out(site):
    site.advisory("CVE-2031-1002", "30.11.0", severity=Severity.CRITICAL)
    clusters = next(
        block
        for block in home(THE_ADMIN, site.store, site.now).blocks
        if isinstance(block, Listing)
    )
    assert list(map(line_text, clusters.items)) == [
        "old: Slurm 30.05.0 · lacks 2 security fixes (1 critical)\n"
        "Update to 30.11.0, or 30.05.1 for 1 of the 2 fixes.",
        "odd: Slurm 77.05.1 · the notes lack this version",
        "fine: Slurm 30.11.0 · lacks no known fix",
    ]


def test_a_member_sees_no_cluster(site):
    assert "30.05.0" not in as_text(home(Asker(MEMBER), site.store, site.now))


@pytest.mark.parametrize("days", [5, -365], ids=["old", "synced while the clock was ahead"])
def test_a_warning_of_stale_notes_names_their_product(site, days):
    site.store.follows.succeeded("slurm", None, site.now)
    site.later(days=days)
    lines = as_text(home(THE_ADMIN, site.store, site.now)).splitlines()
    assert [line[:8] for line in lines if "stale: not synced since" in line] == ["- Slurm:"]
