"""Who is asking, and where.

No role is cached, and what Slack does not confirm is taken to be false.
"""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress

from slack_sdk.web.async_client import AsyncWebClient

from bot.slack.account import Account, look_up_account
from bot.slack.client import CALL_FAILURES, cause
from bot.slack.richtext import Json
from handlers.model.question import Asker, Place
from store.db.slack_names import SlackNames
from store.model.errors import DatabaseError

log = logging.getLogger(__name__)

LOOK_UP_SECONDS = 5.0
_ADMIN_ROLES = ("is_admin", "is_owner", "is_primary_owner")
_NEVER_ADMINS = ("is_restricted", "is_ultra_restricted", "is_bot", "deleted")


class Directory:
    def __init__(
        self,
        client: AsyncWebClient,
        admins: frozenset[str] = frozenset(),
        names: SlackNames | None = None,
    ) -> None:
        """With no `admins`, the workspace's own admins and owners are relbot's.

        `names` is given the name of each admin and channel that is looked up.
        """
        self._client = client
        self._admins = admins
        self._names = names
        self._account: Account | None = None

    def presumed(self, user: str) -> Asker:
        """What is known of someone without asking Slack."""
        return Asker(user, admin=user in self._admins)

    @property
    def names_admins(self) -> bool:
        return bool(self._admins)

    async def asker(self, user: str) -> Asker:
        try:
            return await self.confirmed_asker(user)
        except CALL_FAILURES as error:
            log.warning("Could not look up %s: %s", user, cause(error))
            return self.presumed(user)

    async def confirmed_asker(self, user: str) -> Asker:
        """The same, but raises one of CALL_FAILURES, for a caller who can try again later."""
        async with asyncio.timeout(LOOK_UP_SECONDS):
            person = (await self._client.users_info(user=user))["user"]
            is_admin = await self._is_admin(person)
        if is_admin:
            await self._keep_name(user, name_of(person))
        return Asker(user, is_admin, person.get("tz") or "UTC")

    async def place(self, channel: str) -> Place:
        """A channel as the destination of a post. It is not `internal` if Slack cannot be asked."""
        try:
            return await self.confirmed_place(channel)
        except CALL_FAILURES as error:
            log.warning("Could not look up %s: %s", channel, cause(error))
            return Place(channel)

    async def confirmed_place(self, channel: str) -> Place:
        """The same, but raises one of CALL_FAILURES, for a caller who can try again later."""
        if is_direct(channel):
            return Place(channel, private=True, direct=True)
        try:
            async with asyncio.timeout(LOOK_UP_SECONDS):
                about = (await self._client.conversations_info(channel=channel))["channel"]
        except CALL_FAILURES as error:
            # Slack says this of a private channel that the bot is not in, too.
            if cause(error) == "channel_not_found":
                return Place(channel, can_post=False)
            # What the scopes for both kinds of channel do not cover is a group DM.
            lacks_scope = cause(error) == "missing_scope"
            if lacks_scope and await self._has_scopes("channels:read", "groups:read"):
                return Place(channel, direct=True)
            raise
        await self._keep_name(channel, about.get("name", ""))
        return Place(
            channel,
            direct=bool(about.get("is_mpim") or about.get("is_im")),
            internal=about.get("is_ext_shared") is False and not about.get("is_pending_ext_shared"),
            can_post=bool(about.get("is_member")) and not about.get("is_archived"),
        )

    async def direct_channel(self, user: str) -> str:
        """The bot's own conversation with someone."""
        return str((await self._client.conversations_open(users=user))["channel"]["id"])

    async def learn_names(self, users: Iterable[str]) -> dict[str, str]:
        """Their names by id. For people who made a change once, and may never ask again."""
        names = {}
        for user in users:
            with suppress(*CALL_FAILURES):
                async with asyncio.timeout(LOOK_UP_SECONDS):
                    person = (await self._client.users_info(user=user))["user"]
                names[user] = name_of(person)
                await self._keep_name(user, names[user])
        return names

    async def _keep_name(self, slack_id: str, name: str) -> None:
        if self._names and name:
            with suppress(DatabaseError):
                await asyncio.to_thread(self._names.keep, slack_id, name)

    async def _is_admin(self, person: Json) -> bool:
        if self._admins:
            return person["id"] in self._admins
        if any(person.get(flag) for flag in _NEVER_ADMINS):
            return False
        # On Enterprise Grid, this has the person's roles in the organisation, and their workspaces.
        in_organisation = person.get("enterprise_user") or {}
        if not any(person.get(role) or in_organisation.get(role) for role in _ADMIN_ROLES):
            return False
        # Someone from a connected organisation may be an admin of their own workspace.
        workspaces = [person.get("team_id"), *in_organisation.get("teams", ())]
        return (await self._own_account()).team in workspaces

    async def _has_scopes(self, *scopes: str) -> bool:
        granted = (await self._own_account()).scopes
        return granted is not None and granted.issuperset(scopes)

    async def _own_account(self) -> Account:
        if not self._account:
            self._account = await look_up_account(self._client)
        return self._account


def name_of(person: Json) -> str:
    profile = person.get("profile") or {}
    return str(profile.get("display_name") or profile.get("real_name") or person.get("name") or "")


def is_direct(channel: str) -> bool:
    return channel.startswith("D")
