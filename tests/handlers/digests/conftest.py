import pytest

from tests.newsroom import Newsroom


@pytest.fixture
def room(tmp_path):
    room = Newsroom(tmp_path)
    room.releases({version: [f"Tidy the logs of build {version}."] for version in ("30.05.0", "30.05.1", "30.11.0")})
    return room
