import os
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from store.catalog.tables import read_table
from store.ingest.sources.upstream import fetch
from store.model.product import Links, Product, Upstream
from tests.repos import Repo


@pytest.fixture(autouse=True)
def no_proxy_or_git_settings(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def repo(tmp_path):
    """Series 1.0 on its own branch, and 2.0 on master."""
    repo = Repo(tmp_path / "upstream")
    repo.commit({"NEWS": "1.0.0", "docs/api.md": "api", "src/main.c": "one"}, date="2020-01-01")
    repo.tag("v1.0.0")
    repo.branch("tool-1.0")
    repo.commit({"NEWS": "1.0.1", "src/main.c": "two"}, date="2020-02-01")
    repo.tag("v1.0.1", date="2020-02-03")
    repo.switch("master")
    repo.commit({"NEWS": "2.0.0", "src/main.c": "three"}, date="2020-03-01")
    repo.tag("v2.0.0")
    return repo


@pytest.fixture
def clones(tmp_path):
    return tmp_path / "clones"


@pytest.fixture
def said():
    return []


@pytest.fixture
def sync(clones, said):
    """Fetch a product from a location. Keywords replace its [upstream] settings."""

    def sync(location=None, known="", **settings):
        if not settings.keys() & {"url", "folder"}:
            git = {
                "git": "unused",
                "notes": ["NEWS", "docs/*.md"],
                "branches": r"tool-\d+\.\d+",
                "tags": r"v(.+)",
            }
            settings = git | settings
        links = Links(file="https://example.org/{ref}/{path}#L{line}")
        upstream = read_table(settings, Upstream)
        product = Product(name="tool", title="Tool", upstream=upstream, links=links)
        return fetch(product, location and str(location), clones, known, said.append)

    return sync


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.respond(self)

    do_POST = do_GET

    def reply(self, body=b"", status=200, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    """Start an HTTP server on loopback that calls a function with each request. Returns its URL."""
    with ExitStack() as stack:

        def serve(respond):
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
            server.respond = respond
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}"

        yield serve
