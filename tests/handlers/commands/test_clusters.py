import pytest

from handlers.model.question import Asker, Place
from store.model.documents import Upload
from tests.asking import ask, said

TEAM = Place("C0OPS", internal=True)
MEMBER = Asker("U0MEMBER")


@pytest.fixture
def site(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.5")
    ask(sample_store, "cluster set prod munge 0.5.13")
    return sample_store


def test_an_empty_list_says_how_to_add_a_cluster(sample_store):
    assert "cluster set prod" in said(sample_store, "cluster list")


def test_one_product_can_be_removed_from_a_cluster(site):
    assert ask(site, "cluster remove prod lmod").headline == "prod does not run Lmod."
    assert ask(site, "cluster remove prod munge").headline == "Removed MUNGE from prod"
    assert [cluster.products for cluster in site.site.clusters()] == [["slurm"]]


def test_a_cluster_shows_its_stored_settings_and_no_secret(site):
    text = b"SlurmctldHost=head1\nSelectType=select/cons_tres\nJobCompPass=otter\n"
    ask(site, "cluster config prod", uploads=(Upload("slurm.conf", text),))
    shown = said(site, "cluster show prod")
    assert "SelectType=select/cons_tres" in shown
    assert "otter" not in shown
    assert "head1" not in shown


def test_team_off_hides_the_clusters_again(site):
    ask(site, "team here", place=TEAM)
    assert "prod" in said(site, "cluster list", asker=MEMBER, place=TEAM)
    ask(site, "team off", place=TEAM)
    assert "prod" not in said(site, "cluster list", asker=MEMBER, place=TEAM)


def test_a_stored_question_about_a_cluster_is_refused_where_it_may_not_be_seen(site):
    queries = ask(site, "is prod exposed to CVE-2023-49933").queries
    answer = ask(site, "", asker=MEMBER, place=TEAM, queries=queries)
    assert (answer.intent, answer.findings) == ("error", ())


@pytest.mark.parametrize(
    ("words", "runs"),
    [
        pytest.param("old slurm-22.05.11", "Slurm 22.05.11", id="the package names the product"),
        pytest.param("old loadleveler 5.1.0.12 linux-power", "on POWER Linux", id="a platform"),
    ],
)
def test_a_typed_version_is_recorded(site, words, runs):
    ask(site, "cluster set old slurm 22.05.9")
    assert runs in ask(site, f"cluster set {words}").headline


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("prod 23.02.6", "Name the product"),
        ("prod slurm 23.02.6 please", 'did not understand "please"'),
        ("2nd slurm 23.02.6", "cannot name a cluster"),
    ],
)
def test_what_is_unclear_changes_nothing(site, words, cause):
    before = site.site.clusters()
    assert cause in ask(site, f"cluster set {words}").headline
    assert site.site.clusters() == before
