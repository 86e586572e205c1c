"""A conversation gets each file once, however it is asked for again."""

import asyncio

import pytest

from bot.serve import running
from bot.slack import uploads
from tests.fake_slack import ADMIN, OPS, PUBLIC, Fault, dm_of

PLAN = "upgrade from 20.11.9 to 24.05"
LONG_LIST = "what CVEs does slurm have"
TWO_VERSIONS = "which CVEs are open on 23.02.4 and 23.02.5"
UNCHANGED = "has not changed"


def files(slack):
    return [(post.channel, post.thread) for post in slack.posts if post.file]


async def in_thread(slack, text, thread="5.0"):
    """Ask, and wait for the message and for its file or a word about that."""
    return await slack.answer(slack.mention(text, ADMIN, OPS, thread_ts=thread), count=2)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param(PLAN, PLAN, id="the same question"),
        pytest.param(PLAN, "make a change ticket", id="a plan's runbook"),
        pytest.param(TWO_VERSIONS, "only critical", id="a filter, which the file ignores"),
    ],
)
async def test_a_thread_is_pointed_to_the_file_that_it_has(slack, site, first, second):
    await in_thread(slack, first)
    notice = await in_thread(slack, second)
    assert files(slack) == [(OPS, "5.0")]
    assert notice.text.endswith(f"is above, and {UNCHANGED}.")
    assert notice.only_for == ADMIN


async def test_another_thread_gets_its_own_copy(slack):
    await in_thread(slack, PLAN)
    await in_thread(slack, PLAN, thread="6.0")
    assert files(slack) == [(OPS, "5.0"), (OPS, "6.0")]


async def test_a_file_that_has_changed_is_sent_again(slack, site):
    await in_thread(slack, "security report")
    await slack.answer(slack.dm("cluster set hal slurm 23.02.7", ADMIN))
    await in_thread(slack, "security report")
    assert len(files(slack)) == 2


async def test_a_file_that_has_scrolled_away_is_sent_again(slack, monkeypatch):
    monkeypatch.setattr(uploads, "REMEMBERED_SECONDS", 0)
    await in_thread(slack, PLAN)
    await in_thread(slack, PLAN)
    assert len(files(slack)) == 2


async def test_a_double_click_brings_one_file(slack):
    post = await slack.answer(slack.mention(LONG_LIST))
    clicks = asyncio.gather(slack.click(post, "Full report"), slack.click(post, "Full report"))
    await slack.answer(clicks, count=2)
    assert len(files(slack)) == 1


async def test_the_file_of_a_private_answer_comes_as_one_direct_message(slack):
    await slack.answer(slack.command(PLAN, ADMIN, PUBLIC), count=3)
    notice = await slack.answer(slack.command(PLAN, ADMIN, OPS), count=2)
    assert files(slack) == [(dm_of(ADMIN), None)]
    assert notice.text.endswith(f"is in your direct messages, and {UNCHANGED}.")


async def test_a_file_that_slack_did_not_confirm_can_be_asked_for_again(slack):
    slack.fail("files.completeUploadExternal", Fault(status=500))
    assert "did not confirm" in (await in_thread(slack, PLAN)).text
    await in_thread(slack, PLAN)
    assert files(slack) == [(OPS, "5.0")]


@pytest.mark.parametrize(
    ("method", "fault"),
    [
        ("files.getUploadURLExternal", Fault(status=500)),
        ("files.getUploadURLExternal", Fault(drop=True, after=True)),
        ("files.completeUploadExternal", Fault(status=429)),
        ("files.completeUploadExternal", Fault(drop=True, after=True)),
        ("files.completeUploadExternal", Fault(error="internal_error", after=True)),
    ],
    ids=str,
)
async def test_neither_a_failed_call_nor_a_resent_event_doubles_a_file(
    workspace, sample_store, method, fault
):
    workspace.fail(method, fault)
    async with running(workspace.settings(sample_store.database.path)):
        for _ in range(2):
            await workspace.mention(PLAN, ts="5.0")
        await workspace.until(lambda: not workspace.unacknowledged)
    assert files(workspace) == [(PUBLIC, "5.0")]
