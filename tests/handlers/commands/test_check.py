import pytest

from handlers.model.question import Asker, Place
from handlers.respond import is_command
from tests.asking import ask, said
from tests.checking import QUIET, uploads

OLD = {"slurm.conf": QUIET + "SchedulerAuth=1\nJobCompPass=otter"}


@pytest.fixture
def site(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.5")
    ask(sample_store, "cluster config prod", uploads=uploads(OLD))
    return sample_store


@pytest.mark.parametrize(
    "text", ["check prod against 24.05", "Check PROD for slurm 24.05.8", "check against 24.05"]
)
def test_stored_settings_are_checked_against_a_version(site, text):
    answer = ask(site, text)
    assert (
        answer.headline
        == "prod's configuration on Slurm 24.05.8: 1 setting would stop a daemon from starting"
    )
    assert answer.about_site


def test_without_a_version_the_newest_release_is_meant(site):
    newest = site.config_references.of(site.product("slurm")).releases[-1]
    assert f"on Slurm {newest}:" in ask(site, "check prod").headline


@pytest.mark.parametrize(
    "text", ["check against 23.11", "check this against 23.11", "check slurm.conf 23.11"]
)
def test_attached_files_are_checked_without_any_notes_and_not_kept(store, text):
    assert "SchedulerAuth (slurm.conf:7)" in said(store, text, uploads=uploads(OLD))
    assert store.site.clusters() == ()


def test_attached_files_go_before_the_stored_ones_and_leave_them(site):
    assert (
        "nothing fatal"
        in ask(site, "check prod against 24.05", uploads=uploads({"slurm.conf": QUIET})).headline
    )
    assert "SchedulerAuth" in said(site, "check prod against 24.05")


def test_a_file_that_was_not_read_is_named(store):
    text = said(store, "check against 24.05", uploads=uploads(OLD | {"notes.txt": "hello"}))
    assert "notes.txt: not read" in text


@pytest.mark.parametrize("text", ["check prod", "check against 24.05"])
def test_an_outsider_learns_nothing_of_a_cluster(site, text):
    answer = said(site, text, asker=Asker("U0GUEST"), place=Place("C0OPEN", internal=True))
    assert "SchedulerAuth" not in answer
    assert "prod's" not in answer


def test_an_admin_in_an_open_channel_is_answered_in_private(site):
    assert ask(site, "check prod", place=Place("C0OPEN", internal=True)).private


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("check dev", 'no cluster called "dev" here. You have prod'),
        ("check prod against 99.05", "cannot check settings against Slurm 99.05"),
        ("check prod against 7", "cannot check settings against Slurm 7"),
    ],
)
def test_what_cannot_be_checked_gives_the_cause(site, text, cause):
    assert cause in ask(site, text).headline


def test_a_cluster_without_files_is_not_called_clean(site):
    ask(site, "cluster set dev slurm 23.02.5")
    assert "I checked nothing" in ask(site, "check dev").headline


@pytest.mark.parametrize(
    "text",
    [
        "check CVE-2023-41914",
        "check if the backfill crash is fixed",
        "check whether 23.11.4 is affected",
    ],
)
def test_a_question_may_start_with_check(text):
    assert not is_command(text)


def test_a_plan_judges_an_attached_file(sample_store):
    text = said(sample_store, "upgrade from 23.02.8 to 23.11", uploads=uploads(OLD))
    assert "SchedulerAuth (slurm.conf:7)" in text


def test_a_cluster_of_two_versions_is_checked_from_the_older(site):
    ask(
        site,
        "cluster config prod",
        uploads=uploads({"slurm.conf": "ClusterName=a\nSlurmctldHost=b"}),
    )
    ask(site, "cluster set prod slurm 24.05.3 23.02.5")
    assert "TreeWidth" in said(site, "check prod against 24.05")
