"""Who may see what: each kind of person in each kind of channel, by each way of asking."""

from itertools import product

import pytest

from bot.serve import running
from bot.slack import uploads
from tests.fake_slack import (
    ADMIN,
    GUEST,
    MEMBER,
    OPS,
    OUTSIDER,
    PRIVATE,
    PUBLIC,
    SHARED,
    UNJOINED,
    Fault,
    dm_of,
)

PEOPLE = (ADMIN, MEMBER, GUEST, OUTSIDER)
TEAM_CHANNELS = (OPS, PRIVATE)
EVERYONE_EVERYWHERE = list(product(PEOPLE, (PUBLIC, *TEAM_CHANNELS, SHARED)))
# None of these names the cluster's version, so an answer that does has it from the site's data.
IN_PASSING = "when was CVE-2023-49933 fixed"
ABOUT_THE_SITE = "is hal exposed to CVE-2023-49933"

pytestmark = pytest.mark.usefixtures("site")


def reveals(post):
    return "23.02.4" in str(post.body)


@pytest.mark.parametrize("question", [IN_PASSING, ABOUT_THE_SITE, "cluster list"])
async def test_a_command_shows_clusters_to_admins_and_in_team_channels(slack, question):
    for user, channel in [*EVERYONE_EVERYWHERE, *product(PEOPLE, [UNJOINED])]:
        post = await slack.answer(slack.command(question, user, channel))
        assert (post.only_for, reveals(post)) == (
            user,
            user == ADMIN or channel in TEAM_CHANNELS,
        ), (user, channel)


async def test_a_mention_names_clusters_in_passing_only_in_team_channels(slack):
    for user, channel in EVERYONE_EVERYWHERE:
        post = await slack.answer(slack.mention(IN_PASSING, user, channel))
        assert (post.only_for, reveals(post)) == (None, channel in TEAM_CHANNELS), (user, channel)


@pytest.mark.parametrize("question", [ABOUT_THE_SITE, "cluster list"])
async def test_an_admin_who_mentions_a_cluster_elsewhere_is_answered_privately(slack, question):
    for user, channel in EVERYONE_EVERYWHERE:
        post = await slack.answer(slack.mention(question, user, channel))
        aside = user == ADMIN and channel not in TEAM_CHANNELS
        expected = (user if aside else None, aside or channel in TEAM_CHANNELS)
        assert (post.only_for, reveals(post)) == expected, (user, channel)


async def test_direct_messages_and_home_show_clusters_to_admins_alone(slack):
    for user in PEOPLE:
        assert reveals(await slack.answer(slack.dm(ABOUT_THE_SITE, user))) == (user == ADMIN), user
        home = await slack.answer(slack.open_home(user))
        assert (home.body["type"], home.only_for, reveals(home)) == ("home", user, user == ADMIN)


async def test_a_click_is_answered_for_whoever_clicked_and_for_where_they_did(
    slack, site, monkeypatch
):
    monkeypatch.setattr(uploads, "REMEMBERED_SECONDS", 0)  # every click is to bring the same file
    for user, channel in EVERYONE_EVERYWHERE:
        # The button was made in a team channel. Any other place stands for a former team channel.
        noted = await slack.answer(slack.mention("cluster set hal slurm 23.02.4", ADMIN, OPS))
        moved = type(noted)(channel, noted.ts, noted.body)
        allowed, before = user == ADMIN or channel in TEAM_CHANNELS, len(slack.posts)
        post = await slack.answer(slack.click(moved, "Plan an upgrade", user))
        assert reveals(post) == allowed, (user, channel)
        if allowed:
            await slack.until(lambda before=before: any(each.file for each in slack.posts[before:]))
        if allowed and channel not in TEAM_CHANNELS:
            await slack.until(lambda: "direct message" in slack.posts[-1].text)
            assert all(
                each.only_for == ADMIN or each.channel == dm_of(ADMIN)
                for each in slack.posts[before:]
            )


async def test_share_leaves_out_what_the_channel_may_not_see(slack):
    for user, channel in EVERYONE_EVERYWHERE:
        private = await slack.answer(slack.command(IN_PASSING, user, channel))
        post = await slack.answer(slack.click(private, "Share", user))
        assert (post.channel, post.only_for, reveals(post)) == (
            channel,
            None,
            channel in TEAM_CHANNELS,
        )
        assert "23.02.7" in post.text


async def test_an_answer_about_a_cluster_can_be_shared_only_while_it_is_a_team_channel(slack):
    assert "Share" not in (await slack.answer(slack.command(ABOUT_THE_SITE, ADMIN, PUBLIC))).buttons
    private = await slack.answer(slack.command(ABOUT_THE_SITE, ADMIN, OPS))
    assert reveals(await slack.answer(slack.click(private, "Share", ADMIN)))
    slack.channels[OPS]["is_ext_shared"] = True
    refusal = await slack.answer(slack.click(private, "Share", ADMIN))
    assert (refusal.only_for, reveals(refusal)) == (ADMIN, False)
    assert "only in a team channel" in refusal.text


async def test_a_private_subject_is_kept_for_the_admin_and_not_for_the_thread(slack):
    await slack.answer(slack.mention(ABOUT_THE_SITE, ADMIN, ts="1.0"))
    public = await slack.answer(slack.mention("is that in 23.11.0?", ADMIN, thread_ts="1.0"))
    assert "49933" not in public.text
    await slack.answer(slack.mention(ABOUT_THE_SITE, ADMIN, thread_ts="1.0"))
    private = await slack.answer(slack.mention("and on hal?", ADMIN, thread_ts="1.0"))
    assert (private.only_for, "49933" in private.text) == (ADMIN, True)


async def test_a_failed_look_up_counts_as_no(slack):
    slack.fail("conversations.info", Fault(error="internal_error"))
    assert not reveals(await slack.answer(slack.mention(IN_PASSING, MEMBER, OPS)))
    slack.fail("users.info", Fault(error="internal_error"))
    assert not reveals(await slack.answer(slack.dm(IN_PASSING, ADMIN)))


async def test_an_invitation_to_another_organisation_already_ends_a_team_channel(slack):
    slack.channels[OPS]["is_pending_ext_shared"] = True
    assert not reveals(await slack.answer(slack.mention(IN_PASSING, MEMBER, OPS)))


async def test_an_admin_who_is_demoted_loses_access_at_once(slack):
    assert reveals(await slack.answer(slack.dm(IN_PASSING, ADMIN)))
    slack.users[ADMIN]["is_admin"] = False
    assert not reveals(await slack.answer(slack.dm(IN_PASSING, ADMIN)))


async def test_named_admins_replace_the_workspaces(workspace, sample_store):
    async with running(workspace.settings(sample_store.database.path, relbot_admins=MEMBER)):
        for user in PEOPLE:
            assert reveals(await workspace.answer(workspace.dm(IN_PASSING, user))) == (
                user == MEMBER
            ), user


async def test_only_admins_change_anything_and_the_rest_learn_their_id(slack, site):
    for user in (MEMBER, GUEST, OUTSIDER):
        post = await slack.answer(slack.mention("cluster remove hal", user, OPS))
        assert f"RELBOT_ADMINS={user}" in post.text
    assert site.clusters()
    await slack.answer(slack.mention("cluster remove hal", ADMIN, OPS))
    assert not site.clusters()
