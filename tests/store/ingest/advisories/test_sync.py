"""Against a server on loopback that pages as the two APIs' documents say."""

import json
import socket
import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from bot.settings import load_settings
from handlers.commands.loading import outcome_line
from handlers.text.advisories import freshness
from store.ingest import loading
from store.ingest.advisories.apis import RateLimit
from store.ingest.advisories.sync import AdvisorySync
from store.model.advisories import NO_FEEDS, Feeds
from store.model.errors import RelbotError
from store.model.outcome import Result
from tests.advisories import APPTAINER, affected, changelog, nvd, osv

NOW = datetime(2027, 1, 2, 12, tzinfo=UTC)


class Api(BaseHTTPRequestHandler):
    """One record to a page."""

    def do_POST(self):
        query = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        records = self.server.osv if query["package"]["ecosystem"] == "Go" else []
        start = int(query.get("page_token", 0))
        page = {"vulns": records[start : start + 1]} if records else {}
        if records[start + 1 :]:
            page["next_page_token"] = str(start + 1)
        self.answer(query, page)

    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        records = self.server.nvd if "virtualMatchString" in query else []
        start = int(query["startIndex"])
        listed = [{"cve": record} for record in records[start : start + 1]]
        self.answer(
            query, {"startIndex": start, "totalResults": len(records), "vulnerabilities": listed}
        )

    def answer(self, query, page):
        self.server.queries.append(query)
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.body or json.dumps(page).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def api(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(RateLimit, "SECONDS", 0)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Api)
    server.osv = [osv(f"GO-2030-{n}", affected("Go", APPTAINER, "0", "1.4.5")) for n in (1, 2)]
    server.nvd = [nvd(f"CVE-2030-100{n}", "lfprojects:apptainer", ("", "1.4.5")) for n in (1, 2)]
    server.queries, server.status, server.body = [], 200, b""
    url = f"http://127.0.0.1:{server.server_port}/"
    server.feeds = Feeds(osv_url=url, nvd_url=url)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def check(store, feeds, now=NOW, mirror=None, product="apptainer"):
    sync = AdvisorySync(store, store.product(product), feeds, now)
    sync.start(mirror)
    return sync.finish(lambda _: None)


def ids(store):
    return sorted(advisory.id for advisory in store.library().notes_for("apptainer").advisories)


def test_every_page_is_read_and_only_names_are_sent(store, api):
    assert check(store, api.feeds).changed == 4
    assert ids(store) == ["CVE-2030-1001", "CVE-2030-1002", "GO-2030-1", "GO-2030-2"]
    sent = {key for query in api.queries for key in (*query, *query.get("package", ()))}
    paging = {"page_token", "startIndex", "resultsPerPage"}
    assert sent - paging == {"package", "ecosystem", "name", "virtualMatchString", "keywordSearch"}


@pytest.mark.parametrize(
    ("hours", "asks"), [(1, False), (3, True), pytest.param(-50, True, id="the clock was wrong")]
)
def test_feeds_are_asked_at_most_every_two_hours(store, api, hours, asks):
    check(store, api.feeds)
    api.queries.clear()
    assert check(store, api.feeds, NOW + timedelta(hours=hours)).changed == 0
    assert bool(api.queries) is asks


def test_a_product_from_a_mirror_goes_to_the_feeds_only_if_told_to(store, api):
    check(store, api.feeds, mirror="/srv/apptainer.git")
    assert api.queries == []
    assert (
        check(store, replace(api.feeds, despite_mirror=True), mirror="/srv/apptainer.git").changed
        == 4
    )


@pytest.mark.parametrize(
    ("status", "body"), [(403, b""), (503, b""), (200, b"<html>Sign in</html>"), (200, b"[]")]
)
def test_a_failing_feed_loses_nothing_and_answers_say_so(store, api, status, body):
    check(store, api.feeds)
    api.status, api.body = status, body
    later = NOW + timedelta(days=9)
    assert len(check(store, api.feeds, later).problems) == 2
    assert len(ids(store)) == 4
    assert freshness(store, [store.library().notes_for("apptainer")], later) == (
        "Advisories for Apptainer were last checked on 2027-01-02, 9 days ago; "
        "the last check of NVD and OSV failed."
    )


def test_a_feed_that_is_turned_off_stops_failing(store, api):
    api.status = 503
    check(store, api.feeds)
    check(store, NO_FEEDS)
    assert [state.error for state in store.advisories.feed_states("apptainer").values()] == ["", ""]


def test_one_product_finds_out_for_all_that_a_feed_is_down(store, api):
    api.status = 503
    check(store, api.feeds)
    api.queries.clear()
    assert len(check(store, api.feeds, product="munge").problems) == 2
    assert api.queries == []


def test_an_empty_answer_drops_nothing(store, api):
    check(store, api.feeds)
    api.osv, api.nvd = [], []
    assert check(store, api.feeds, NOW + timedelta(days=1)).problems == []
    assert len(ids(store)) == 4


def test_an_unreachable_feed_does_not_fail_the_notes(store, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "CHANGELOG.md").write_text(
        changelog({"1.0.1": ["Fix a leak."], "1.0.0": ["Add a flag."]})
    )
    (store.folder / "products").mkdir()
    product_file = (
        f'[upstream]\nfolder = "{tmp_path / "notes"}"\n[advisories]\ncpe = ["acme:widget"]\n'
    )
    (store.folder / "products" / "widget.toml").write_text(product_file)
    store.reload_catalog()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        feeds = Feeds(nvd_url=f"http://127.0.0.1:{closed.getsockname()[1]}/", despite_mirror=True)
        outcome = loading.sync(store, "widget", feeds=feeds)
    assert outcome.result is Result.READ
    assert "Advisories may be missing: NVD: it could not be reached" in outcome_line(outcome)[0]


def test_a_mirrored_folder_is_read_again_when_it_changes(store, tmp_path):
    feeds = Feeds(folder=tmp_path / "mirror")
    assert check(store, feeds).problems
    feeds.folder.mkdir()
    for number in (1, 2):
        record = osv(f"GO-2030-{number}", affected("Go", APPTAINER, "0", "1.4.5"))
        (feeds.folder / f"{number}.json").write_text(json.dumps(record))
        assert (check(store, feeds).changed, check(store, feeds).changed) == (1, 0)
    assert ids(store) == ["GO-2030-1", "GO-2030-2"]


def test_the_sixth_request_to_nvd_waits_for_the_first_to_age():
    waits = []
    limit = RateLimit([100.0, 101.0, 102.0], clock=lambda: 110.0, sleep=waits.append)
    for _ in range(3):
        limit.wait_for_turn()
    assert waits == [21.0]


def test_the_setting_chooses_the_source(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert load_settings().advisory_feeds == NO_FEEDS  # as it is for every test
    monkeypatch.setenv("RELBOT_ADVISORIES", "/srv/osv")
    assert str(load_settings().advisory_feeds.folder) == "/srv/osv"
    monkeypatch.setenv("RELBOT_ADVISORIES", "of")
    with pytest.raises(RelbotError, match="auto, feeds, off"):
        load_settings()
