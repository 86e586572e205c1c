"""What is stored of a question, and that what is left out makes no follow-up surer."""

import logging
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from bot.cli import app
from store.db.conversations import Conversations
from store.db.watches import Watches
from tests.asking import ask
from tests.fake_slack import MEMBER

COMMAND_LINES = [
    "sacctmgr --password {}",
    "curl -u me:{}",
    "ipmitool -H bmc1 -P {}",
    "sshpass -p {} ssh",
    "IDENTIFIED BY '{}'",
    "xoxb-{}",
]
# Each of its words is in the notes.
PASSPHRASE = "month-licenses-sattach"


def stored(store):
    return b"".join(file.read_bytes() for file in store.folder.glob("*.db*")).lower()


@pytest.mark.parametrize("line", COMMAND_LINES)
async def test_a_password_of_ordinary_words_is_not_stored_or_logged(
    slack, sample_store, caplog, line
):
    caplog.set_level(logging.INFO)
    secret = line.format(PASSPHRASE)
    post = await slack.answer(
        slack.command(f"srun dies of SIGPIPE after {secret}, when was that fixed")
    )
    assert "seemed to hold a password" in post.text
    log = slack.attach("slurmd.log", f"error: {secret} failed\n".encode())
    await slack.answer(slack.dm("when was this fixed?", files=[log]))
    assert "did nothing" in (await slack.answer(slack.dm(f"watch {secret}"))).text
    assert not Watches(sample_store.database).of(MEMBER)
    assert PASSPHRASE.encode() not in stored(sample_store)
    assert PASSPHRASE not in caplog.text


@pytest.mark.parametrize(
    "question",
    ["Invalid job credential: job revoked", "srun -p debug fails", "sacct -u alice -P crashes"],
)
def test_an_ordinary_line_draws_no_warning(sample_store, question):
    assert "password" not in str(ask(sample_store, question).blocks)


async def test_a_hash_that_is_no_commit_is_not_stored(slack, sample_store):
    await slack.answer(slack.dm("is commit deadbeef1234 in 23.02.7"))
    assert b"deadbeef" not in stored(sample_store)


async def test_a_follow_up_is_no_surer_than_the_question_with_its_unknown_words(slack):
    asked_whole = await slack.answer(
        slack.dm("is the scrontab wibblefs zorpnet bug fixed in 23.02.8")
    )
    await slack.answer(slack.dm("when was the scrontab wibblefs zorpnet bug fixed"))
    followed_up = await slack.answer(slack.dm("is that in 23.02.8?"))
    assert "has this fix" not in asked_whole.text
    assert "has this fix" not in followed_up.text


def test_a_backup_before_the_first_serve_holds_no_typed_question(sample_store, tmp_path):
    typed = {"product": "slurm", "change": "", "question": "is SIGPIPE fixed after Zq8hunter"}
    Conversations(sample_store.database).set_subject(["C1/1.0"], typed, datetime.now(UTC))
    copy = tmp_path / "copy"
    result = CliRunner().invoke(
        app, ["backup", str(copy)], env={"RELBOT_DB": str(sample_store.database.path)}
    )
    assert result.exit_code == 0
    assert b"Zq8" not in copy.read_bytes()
