import pytest

from tests.asking import ask, load, news, said

SECURITY_FIX = "Check the sender of a message. CVE-2030-1001."


@pytest.fixture
def site(store):
    releases = {
        "30.05.2": ["Fix a typo in a manual."],
        "30.05.1": [SECURITY_FIX],
        "30.05.0": ["Add a flag."],
    }
    load(store, news(releases))
    ask(store, "cluster set prod slurm 30.05.0")
    return store


def test_the_smallest_safe_update_is_the_same_everywhere(site):
    assert "Smallest safe update: 30.05.1." in said(site, "cluster list")
    assert "Smallest safe update: 30.05.1." in said(site, "which CVEs are open on prod")
    assert "update to 30.05.1" in said(site, "upgrade prod")


@pytest.fixture
def old_site(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.5")
    ask(sample_store, "cluster set dev slurm 23.02.7")
    return sample_store


def test_the_list_names_the_security_answers_release_and_its_end_of_support(old_site):
    answer = said(old_site, "which CVEs are open on prod")
    recommended = answer.partition("Smallest safe update: ")[2].split()[0].rstrip(".,")
    assert not recommended.startswith("23.02")
    assert f"Update to: {recommended} (out of support)" in said(old_site, "cluster list")


@pytest.mark.parametrize(
    "question",
    [
        "which CVEs are open on prod",
        "is prod exposed to CVE-2023-49933",
        "security report",
        "upgrade prod",
        "upgrade prod to 23.11.0",
        "are prod and dev exposed to CVE-2023-49933",
        "where is CVE-2023-49933 fixed",
        "does prod have the scrontab month fix",
        "do prod and dev have the scrontab month fix",
        "when was the scrontab month bug fixed",
        "cluster show prod",
        "digest preview",
    ],
)
def test_a_recommended_series_that_is_out_of_support_is_called_so(old_site, question):
    assert "(out of support" in said(old_site, question)
