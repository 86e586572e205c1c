import gzip
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from store.db.database import Database
from store.db.digests import Digests
from store.db.outbox import Outbox
from store.model.digests import Digest, DigestRun, Post, Receipt, ReleaseKey

FORMAT_1 = Path(__file__).parent / "databases" / "format-1.db.gz"
AT = datetime(2027, 1, 4, 9, 0, 1, 250000, tzinfo=UTC)
NEXT_RUN = datetime(2027, 1, 5, 8, tzinfo=UTC)
SUBSCRIPTION = "digest/C0NEWS/slurm/1/"

# These two rows are as relbot wrote them in format 1.
POST_ROW = (
    '{"recipient":"C0NEWS","channel":"C0NEWS","messages":[{"text":"Slurm 23.11.4 – out",'
    '"blocks":[{"type":"divider"}],"unfurl_links":false},{"text":"more"}],'
    '"receipt":{"at":"2027-01-04T09:00:01.250000Z",'
    '"marks":{"digest/C0NEWS/slurm/1/":[["slurm","23.11.4",""]]},"digests":[2],"outcome":"posted",'
    '"next_run":"2027-01-05T09:00:00+01:00","introduced":true,"warned":false,"pauses_told":[1],'
    '"watch_hits":["sigpipe"]},"site_data_for":"U0ADMIN","thread":"1.5",'
    '"tried_at":"2027-01-04T09:00:01.250000Z"}'
)
DIGEST_ROW = """(
    2, 'C0NEWS', 1, 'U0ADMIN', '0 9 * * *', 'Europe/Berlin', '', 'slurm', 1,
    'digest/C0NEWS/slurm/1/', '2027-01-05T09:00:00+01:00', 1, '2027-01-04T09:00:01.250000+00:00',
    'posted', '2027-01-04T09:00:01.250000+00:00', '', 'archived', 1
)"""

POST = Post(
    recipient="C0NEWS",
    channel="C0NEWS",
    messages=(
        {"text": "Slurm 23.11.4 – out", "blocks": [{"type": "divider"}], "unfurl_links": False},
        {"text": "more"},
    ),
    receipt=Receipt(
        at=AT,
        releases={SUBSCRIPTION: (ReleaseKey("slurm", "23.11.4"),)},
        runs=(DigestRun(2, "posted", NEXT_RUN, introduced=True),),
        pauses_told=(1,),
        watch_hits=("sigpipe",),
    ),
    site_data_for="U0ADMIN",
    thread="1.5",
    tried_at=AT,
)


def test_a_post_comes_back_as_it_was_stored(store):
    outbox = Outbox(store.database)
    outbox.put(POST)
    assert outbox.get("C0NEWS") == POST


def test_a_waiting_post_of_format_1_and_its_digest_open_whole(tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("INSERT INTO outbox VALUES ('C0NEWS', ?)", [POST_ROW])
        connection.execute(f"INSERT INTO digests VALUES {DIGEST_ROW}")

    database = Database(path)
    assert Outbox(database).all() == [POST]
    (digest,) = Digests(database).in_channel("C0NEWS")
    assert digest == Digest(
        id=2,
        channel="C0NEWS",
        direct=True,
        maker="U0ADMIN",
        cron="0 9 * * *",
        zone="Europe/Berlin",
        product="slurm",
        prereleases=True,
        next_run=NEXT_RUN,
        introduced=True,
        warned_at=AT,
        outcome="posted",
        outcome_at=AT,
        paused="archived",
        maker_told=True,
    )
