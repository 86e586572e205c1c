"""The ways of linking that the catalog chooses for products other than Slurm."""

import pytest

from store.ingest import loading
from store.rules.presence import Basis
from tests.advisories import changelog, vulnerability_status
from tests.asking import change_saying, release, verdict
from tests.repos import Repo


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "upstream")
    repo.commit({"README": "A tool."}, "Begin", "2030-01-01")
    return repo


def synced(store, product, repo):
    loading.sync(store, product, str(repo.path))
    return store.library().products[product]


def test_an_entry_leads_to_the_commit_that_it_cites_and_never_to_the_release_commit(store, repo):
    culprit = repo.commit({"key.c": "1"}, "Read the key")
    repo.tag("munge-0.5.1")
    fix = repo.commit({"key.c": "2"}, "Check the length", "2030-02-01")
    entries = [
        f"Fixed an overflow that {culprit[:12]} brought. ({fix[:12]})",
        "Improved the manual.",
    ]
    repo.commit(
        {"NEWS": changelog({"0.5.2": entries, "0.5.1": ["Added keys."]}), "META": "2"}, "Release"
    )
    repo.tag("munge-0.5.2")
    notes = synced(store, "munge", repo)
    assert change_saying(notes, "overflow").commits == (fix,)
    assert verdict(notes, "overflow", "0.5.1") == (False, Basis.GIT)
    assert change_saying(notes, "manual").commits == ()


@pytest.fixture
def portal(store, repo):
    """4.0.1 has a tag and no heading. It took one fix of 4.1.1, by its own pull request."""
    repo.tag("v4.0.0")
    repo.branch("release_4.0")
    repo.switch("master")
    repo.commit({"menu.rb": "1"}, "Add a menu (#300)", "2030-02-01")
    repo.tag("v4.1.0")
    repo.squashed = repo.commit({"icons.rb": "1"}, "Cache the icons (#410)", "2030-03-01")
    repo.commit({"login.rb": "1"}, "Check the session (#411)")
    releases = {
        "4.1.1": [
            "Icons now set cache headers in 410.",
            "Resolved CVE-2030-1001, a session takeover, in 411.",
        ],
        "4.1.0": ["Added a menu in 300."],
        "4.0.2": ["Dates are shown in the zone of the user in 430."],
        "4.0.0": ["Added a portal."],
    }
    repo.commit({"CHANGELOG.md": changelog(releases)}, "Update the changelog")
    repo.tag("v4.1.1")

    repo.switch("release_4.0")
    repo.branch("backport")
    repo.commit({"icons.rb": "1"}, "Cache the icons (#410)")
    repo.switch("release_4.0")
    repo.git(
        "merge", "--no-ff", "backport", "--message", "Merge pull request #420 from team/backport"
    )
    repo.tag("v4.0.1")
    repo.commit({"dates.rb": "1"}, "Show local dates (#430)")
    repo.tag("v4.0.2")
    repo.switch("master")
    return synced(store, "ondemand", repo)


def test_a_tag_without_a_heading_is_judged_by_git(portal):
    assert verdict(portal, "Icons", "4.0.1") == (True, Basis.GIT)
    assert verdict(portal, "Icons", "4.0.0") == (False, Basis.GIT)
    assert verdict(portal, "takeover", "4.0.1") == (False, Basis.GIT)
    assert not vulnerability_status(portal, "CVE-2030-1001", release(portal, "4.0.1")).is_clear


def test_a_tag_without_a_heading_does_not_hide_a_fix_that_has_no_link(store, repo):
    repo.tag("v4.0.0")
    repo.commit({"login.rb": "1"})
    repo.tag("v4.0.1")
    repo.commit(
        {
            "CHANGELOG.md": changelog(
                {"4.1.0": ["Resolved CVE-2030-1001."], "4.0.0": ["Added a portal."]}
            )
        }
    )
    repo.tag("v4.1.0")
    notes = synced(store, "ondemand", repo)
    assert verdict(notes, "CVE", "4.0.1") == (False, Basis.NEWER_SERIES)
    assert notes.releases.unloaded() == [release(notes, "4.0.1")]


def test_the_notes_decide_where_backports_leave_no_trace(portal):
    assert verdict(portal, "Dates", "4.1.1") == (True, Basis.INHERITED)


def test_an_entry_written_in_a_pull_request_leads_to_the_code_beside_it(store, repo):
    repo.tag("v4.5.0")
    repo.branch("topic")
    code = repo.commit({"boot.go": "1"}, "Read the asset tag", "2030-02-01")
    repo.commit(
        {"CHANGELOG.md": changelog({"4.5.1": ["Fix the asset tag."], "4.5.0": []})}, "Note it"
    )
    repo.switch("master")
    repo.git("merge", "--no-ff", "topic", "--message", "Merge pull request #12 from team/topic")
    repo.tag("v4.5.1")
    assert change_saying(synced(store, "warewulf", repo), "asset").commits == (code,)


def test_a_rebased_branch_has_a_change_from_before_the_rebase(store, repo):
    repo.tag("v1.1.0")
    repo.branch("abandoned")
    repo.commit({"av.c": "1"}, "prov/efa: Fix the default address length", "2030-02-01")
    repo.tag("v1.1.1")
    repo.switch("master")
    repo.commit({"other.c": "1"}, "Move the base")
    repo.commit({"av.c": "1"}, "prov/efa: Fix the default address length")
    releases = {
        "1.1.2": ["Tidy."],
        "1.1.1": ["Fix the default address length"],
        "1.1.0": ["Begin."],
    }
    repo.commit({"NEWS.md": changelog(releases)}, "Release", "2030-03-01")
    repo.tag("v1.1.2")
    notes = synced(store, "libfabric", repo)
    assert [verdict(notes, "address", version) for version in ("1.1.0", "1.1.1", "1.1.2")] == [
        (False, Basis.GIT),
        (True, Basis.GIT),
        (True, Basis.GIT),
    ]


def test_notes_that_keep_the_last_candidates_heading_are_the_releases(store, repo):
    repo.commit(
        {"NEWS": changelog({"5.0.1rc2": ["Fix a hang in reductions."], "5.0.0": ["Add sessions."]})}
    )
    for tag in ("v5.0.0", "v5.0.1rc2", "v5.0.1"):
        repo.tag(tag)
    notes = synced(store, "openmpi", repo)
    final = release(notes, "5.0.1")
    assert final.listed
    assert [change.text for change in notes.changes_in(final)] == ["Fix a hang in reductions."]
