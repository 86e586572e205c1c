"""What a sync or a download leaves in the store."""

import json
import stat

import pytest

from store.ingest import loading
from store.ingest.sources.files import read_location
from store.model.outcome import Result
from store.store import Store
from tests.repos import Repo

PRODUCT = """
[upstream]
git = "unused"
notes = ["NEWS.md"]
branches = 'tool-\\d+\\.\\d+'
tags = 'v(.+)'
"""


def notes(*releases):
    return "# Changelog\n" + "".join(
        f"\n## {version} - 2020-01-01\n\n- {entry}\n" for version, entry in releases
    )


def entries(store):
    return {
        (entry.release.version.label, entry.text)
        for notes in store.library()
        for entry in notes.entries
    }


def describe(store, text):
    (store.folder / "products").mkdir(exist_ok=True)
    (store.folder / "products" / "tool.toml").write_text(text)
    store.reload_catalog()


def database_bytes(store):
    path = store.database.path
    return b"".join(
        file.read_bytes() for file in (path, path.with_name(f"{path.name}-wal")) if file.exists()
    )


@pytest.fixture
def project(tmp_path, store):
    """1.0.1 is listed only on its own branch."""
    describe(store, PRODUCT)
    repo = Repo(tmp_path / "project")
    repo.commit({"NEWS.md": notes(("1.0.0", "Add the server."))})
    repo.tag("v1.0.0")
    repo.branch("tool-1.0")
    repo.commit({"NEWS.md": notes(("1.0.1", "Fix a leak."), ("1.0.0", "Add the server."))})
    repo.tag("v1.0.1", date="2020-02-01")
    repo.switch("master")
    repo.commit({"NEWS.md": notes(("2.0.0", "Drop FTP."), ("1.0.0", "Add the server."))})
    repo.tag("v2.0.0")
    return repo


@pytest.mark.parametrize("synced_before", [True, False])
@pytest.mark.parametrize("remote", [True, False])
def test_a_series_whose_branch_was_deleted_is_read_from_its_last_tag(
    store, project, synced_before, remote
):
    location = project.url if remote else str(project.path)
    if synced_before:
        loading.sync(store, "tool", location)
    project.git("branch", "-D", "tool-1.0")
    assert loading.sync(store, "tool", location).result is Result.READ
    assert ("1.0.1", "Fix a leak.") in entries(store)
    assert [info.name for info in store.documents.all()] == ["NEWS.md", "v1.0.1:NEWS.md"]


def test_a_tag_does_not_bring_back_what_the_default_branch_corrected(store, project):
    project.commit({"NEWS.md": notes(("2.0.0", "Add tags."), ("1.0.0", "Add the server."))})
    loading.sync(store, "tool", str(project.path))
    assert ("2.0.0", "Drop FTP.") not in entries(store)


def test_a_partial_clone_that_lacks_a_tags_notes_says_so(store, project, tmp_path):
    project.git("branch", "-D", "tool-1.0")
    outcome = loading.sync(
        store, "tool", str(project.clone(tmp_path / "partial", "--filter=blob:none"))
    )
    assert outcome.result is Result.READ
    assert "v1.0.1" in outcome.problem


def test_a_mirrors_login_is_used_again_but_is_in_no_database_or_backup(store, serve, tmp_path):
    asked = []

    def respond(request):
        asked.append((request.path, request.headers["Authorization"]))
        request.reply(notes(("1.0.0", "Add the server.")).encode())

    url = serve(respond)
    describe(store, f'[upstream]\nurl = "{url}/unused"')
    loading.sync(store, "tool", url.replace("://", "://me:hunter2@") + "/NEWS.md?jwt=sesame")
    assert loading.sync(Store(store.database.path), "tool").result is Result.UNCHANGED
    assert asked == [("/NEWS.md?jwt=sesame", "Basic bWU6aHVudGVyMg==")] * 2

    store.database.backup(tmp_path / "copy.db")
    stored = database_bytes(store) + (tmp_path / "copy.db").read_bytes()
    assert b"hunter2" not in stored
    assert b"sesame" not in stored
    (logins,) = store.folder.glob("*.mirrors.json")
    assert stat.S_IMODE(logins.stat().st_mode) == 0o600
    loading.forget(store, "tool")
    assert "hunter2" not in logins.read_text()


def test_a_query_string_is_in_no_link_and_a_new_token_makes_no_second_copy(store, serve):
    pages = iter(
        [
            notes(("1.0.0", "Add the server.")),
            notes(("1.1.0", "Fix a leak."), ("1.0.0", "Add the server.")),
        ]
    )
    url = serve(lambda request: request.reply(next(pages).encode()))
    for token in ("sesame1", "sesame2"):
        loading.ingest(store, read_location(f"{url}/NEWS.md?jwt={token}"), "tool")
    assert {entry.source.url for entry in store.library().products["tool"].entries} == {
        f"{url}/NEWS.md"
    }
    assert b"sesame" not in database_bytes(store)
    assert len(store.documents.all()) == 1
    loading.forget(store, f"{url}/NEWS.md?jwt=sesame2")
    assert not store.library()


def test_documents_that_differ_only_by_their_query_both_stay(store, serve):
    url = serve(lambda request: request.reply(notes((request.path[-5:], "Fix a leak.")).encode()))
    for version in ("1.0.1", "2.0.1"):
        loading.ingest(store, read_location(f"{url}/notes?release={version}"), "tool")
    assert {version for version, _ in entries(store)} == {"1.0.1", "2.0.1"}


def test_a_failed_download_does_not_echo_the_query(serve):
    url = serve(lambda request: request.reply(status=403))
    assert "sesame" not in repr(list(read_location(f"{url}/NEWS?jwt=sesame")))


def paged(serve, last_link=None, last_status=200):
    """Three pages of releases behind a login, each linking to the next."""

    def respond(request):
        page = int(request.path.partition("page=")[2] or 1)
        body = json.dumps(
            [{"tag_name": f"v1.{3 - page}.0", "body": f"- Fix fault {page}."}]
        ).encode()
        if not request.headers["Authorization"]:
            request.reply(status=401)
        elif page < 3:
            request.reply(
                body,
                headers={"Link": f'</r?page=1>; rel="first", </r?page={page + 1}>; rel="next"'},
            )
        else:
            request.reply(body, last_status, {"Link": last_link})

    return serve(respond).replace("://", "://me:hunter2@") + "/releases"


def test_every_page_of_releases_is_read(store, serve):
    (outcome,) = loading.ingest(store, read_location(paged(serve)), "tool")
    assert outcome.span == "1.0.0 to 1.2.0"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"last_status": 403}, "for page 3, the server answered 403"),
        ({"last_link": '</r?page=2>; rel="next"'}, "never end"),
    ],
)
def test_releases_are_not_taken_without_all_their_pages(serve, fault, reason):
    assert reason in next(read_location(paged(serve, **fault))).reason


def test_a_next_page_on_another_server_is_not_fetched(serve):
    asked = []
    other = serve(asked.append)
    assert "another server" in next(read_location(paged(serve, f'<{other}/r>; rel="next"'))).reason
    assert not asked


def test_a_release_that_a_url_with_a_query_no_longer_lists_is_dropped(store, serve):
    pages = iter(
        [
            notes(("1.0.1", "Fix a leak."), ("1.0.0", "Add the server.")),
            notes(("1.0.0", "Add the server.")),
        ]
    )
    url = serve(lambda request: request.reply(next(pages).encode()))
    for _ in range(2):
        loading.ingest(store, read_location(f"{url}/NEWS.md?raw=true"), "tool")
    assert entries(store) == {("1.0.0", "Add the server.")}


def test_a_file_that_can_no_longer_be_read_keeps_its_last_good_copy(store, project):
    loading.sync(store, "tool", str(project.path))
    before = entries(store)
    project.commit({"NEWS.md": b"\0binary" * 100})
    assert "NEWS.md" in loading.sync(store, "tool").problem
    assert entries(store) == before


@pytest.mark.parametrize(
    ("name", "cause"),
    [("slrum", 'no product "slrum" to follow'), ("loadleveler", "has no upstream to follow")],
)
def test_what_cannot_be_followed_is_refused(store, name, cause):
    outcome = loading.sync(store, name)
    assert outcome.result is Result.FAILED
    assert cause in outcome.problem
    assert store.follows.all() == {}
