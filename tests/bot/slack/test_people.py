import asyncio
from datetime import UTC, datetime

import pytest

from bot.serve import running
from bot.terminal.session import Session
from handlers.digests import commands
from handlers.text.plain import as_text
from store.db.slack_names import SlackNames
from store.model.clusters import Installation
from tests.digest_site import DigestSite
from tests.fake_slack import ADMIN, GROUP_DM, MEMBER, OPS, TEAM, nodes


@pytest.mark.parametrize(
    ("person", "is_admin"),
    [
        pytest.param(
            {"is_admin": True, "enterprise_user": {"teams": [TEAM]}}, True, id="no team_id"
        ),
        pytest.param(
            {
                "team_id": "TSIBLING",
                "is_owner": True,
                "enterprise_user": {"teams": ["TSIBLING", TEAM]},
            },
            True,
            id="another workspace's team_id",
        ),
        pytest.param(
            {"enterprise_user": {"is_admin": True, "teams": [TEAM]}}, True, id="of the organisation"
        ),
        pytest.param({"enterprise_user": {"teams": [TEAM]}}, False, id="a plain member"),
        pytest.param(
            {"is_admin": True, "enterprise_user": {"is_admin": True, "teams": ["TX"]}},
            False,
            id="outsider",
        ),
    ],
)
async def test_admins_on_enterprise_grid(slack, sample_store, person, is_admin):
    slack.users[MEMBER] = person
    await slack.answer(slack.dm("cluster set tern slurm 23.02.4"))
    assert bool(sample_store.site.clusters()) is is_admin


@pytest.mark.parametrize("way", ["command", "mention"])
async def test_a_group_dm_is_told_why_it_is_no_team_channel(slack, sample_store, way):
    if way == "command":
        slack.channels[GROUP_DM] |= {"is_member": False, "is_private": True}
    post = await slack.answer(getattr(slack, way)("team here", ADMIN, GROUP_DM))
    assert "group DM" in post.text
    assert not sample_store.site.team_channels()


@pytest.mark.parametrize("command", ["cluster list", "cluster log hal"])
async def test_whoever_set_a_cluster_is_named_in_slack_and_the_terminal(
    slack, site, sample_store, command
):
    post = await slack.answer(slack.dm(command, ADMIN))
    for text in (post.text, as_text(Session(sample_store).ask(command))):
        assert "Ada" in text
        assert ADMIN not in text
    assert "user" not in [node.get("type") for node in nodes(post.body)]


async def test_the_name_of_a_former_admin_is_learned_at_the_start(workspace, site, sample_store):
    workspace.users[ADMIN]["is_admin"] = False
    names = SlackNames(sample_store.database)
    async with running(workspace.settings(sample_store.database.path)), asyncio.timeout(20):
        while not names.all():
            await asyncio.sleep(0.05)
    assert names.all() == {ADMIN: "Ada"}


@pytest.mark.parametrize("command", ["cluster list", "cluster log tern"])
async def test_someone_who_was_never_looked_up_is_named(slack, sample_store, command):
    slack.users[MEMBER]["profile"] = {"real_name": "Grace"}
    await slack.answer(slack.dm("status", ADMIN))  # the bot has now started
    now = datetime.now(UTC)
    installation = Installation("tern", "slurm", "23.02.4", None, MEMBER, now)
    sample_store.site.replace_installations([], [installation], MEMBER, now)
    post = await slack.answer(slack.dm(command, ADMIN))
    for text in (post.text, as_text(Session(sample_store).ask(command))):
        assert "Grace" in text
        assert MEMBER not in text


async def test_someone_whom_slack_does_not_know_is_still_told_apart(slack, sample_store):
    now = datetime.now(UTC)
    installation = Installation("tern", "slurm", "23.02.4", None, "UGONE", now)
    sample_store.site.replace_installations([], [installation], "UGONE", now)
    post = await slack.answer(slack.dm("cluster list", ADMIN))
    assert "Last changed by a Slack member (UGONE)" in post.text


async def test_the_terminal_names_a_digests_channel_once_the_bot_has_started(workspace, tmp_path):
    site = DigestSite(tmp_path)
    site.ask(commands.add, "daily")
    names = SlackNames(site.store.database)
    async with running(workspace.settings(site.store.database.path)), asyncio.timeout(20):
        while OPS not in names.all():
            await asyncio.sleep(0.05)
    assert "in #hpc-ops" in as_text(Session(site.store).ask("digest list"))
