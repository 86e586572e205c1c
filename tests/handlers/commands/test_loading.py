import pytest

from handlers.model.question import Place
from store.ingest import loading
from store.model.documents import RawDocument
from tests.asking import ask, load, news


def test_unfollowing_keeps_the_notes(sample_store):
    ask(sample_store, "follow slurm")
    assert ask(sample_store, "unfollow slurm").headline == "No longer following Slurm."
    assert sample_store.follows.all() == {}
    assert "slurm" in sample_store.library().products


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("unfollow munge", "MUNGE is not being followed"),
        ("follow loadleveler", "publishes no notes that I can follow"),
        ("forget", "Name a product or a document"),
        ("ingest /etc/passwd", "I need the files themselves"),
        ("ingest https://example.org/NEWS", "I need the files themselves"),
    ],
)
def test_what_cannot_be_done_starts_no_job(sample_store, text, cause):
    answer = ask(sample_store, text)
    assert cause in answer.headline
    assert answer.job is None


def test_the_paths_of_namesakes_are_listed_only_in_private(store):
    load(store, news({"30.05.1": ["Fix a leak."]}))
    other = RawDocument("/old/NEWS", "NEWS", news({"29.05.1": ["Fix a hang."]}).encode())
    loading.ingest(store, [other])
    assert "/notes/NEWS, /old/NEWS" in ask(store, "forget NEWS").headline
    in_channel = ask(store, "forget NEWS", place=Place("C0OPS", internal=True))
    assert "/old" not in in_channel.headline
    assert in_channel.job is None
