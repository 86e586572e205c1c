"""Where a reply goes, and getting it there."""

import logging
from dataclasses import dataclass, field, replace
from typing import Self

from slack_sdk.errors import SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.webhook.async_client import AsyncWebhookClient

from bot.slack.client import CALL_FAILURES, cause
from bot.slack.people import Directory, is_direct
from bot.slack.richtext import Json

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Destination:
    user: str
    channel: str
    ts: str = ""  # of the message that is being answered
    thread: str = ""  # that the message is in, if any
    ephemeral: bool = False  # shown to the user alone, and not kept
    response_url: str = field(default="", repr=False)  # works where the bot is not a member, too

    @property
    def private(self) -> bool:
        return self.ephemeral or is_direct(self.channel)

    def privately(self) -> Self:
        return self if self.private else replace(self, ephemeral=True)

    @property
    def reply_thread(self) -> str | None:
        """A channel gets its answer in a thread. An ephemeral message that began one would never be shown."""
        return (self.thread if self.private else self.thread or self.ts) or None

    @property
    def hears(self) -> list[str]:
        """The conversations whose subject a reply here may take up. What was private never goes public."""
        shared = conversation(self.channel, self.thread if is_direct(self.channel) else self.thread or self.ts)
        return [shared, f"{shared}/{self.user}"] if self.ephemeral else [shared]

    @property
    def tells(self) -> list[str]:
        """The conversations that take the subject of a reply here."""
        if self.ephemeral:
            return self.hears[1:]
        thread = [conversation(self.channel, self.thread or self.ts)] if self.thread or self.ts else []
        # A direct message carries on its conversation, and may have a thread begun on it later.
        return [*self.hears, *thread] if is_direct(self.channel) else thread


def conversation(channel: str, thread: str) -> str:
    return f"{channel}/{thread}"


class Replier:
    """What cannot be delivered where it was asked for goes to the asker as a direct message."""

    def __init__(self, client: AsyncWebClient, directory: Directory) -> None:
        self._client = client
        self._directory = directory

    async def to_person(self, user: str) -> Destination:
        return Destination(user, await self._directory.direct_channel(user))

    async def send(self, to: Destination, message: Json) -> str | None:
        """Returns the new message's ts, if Slack tells it."""
        try:
            return await self._send_in_parts(to, message)
        except CALL_FAILURES as error:
            log.warning("Could not reply in %s, so trying a direct message: %s", to.channel, cause(error))
            await self._send_in_parts(await self.to_person(to.user), message)
            return None

    async def upload(self, to: Destination, name: str, data: bytes) -> bool:
        """Returns whether it went where it was asked for. No file can be ephemeral."""
        if not to.ephemeral:
            try:
                await self._upload(to, name, data)
                return True
            except CALL_FAILURES as error:
                log.warning("Could not upload to %s, so trying a direct message: %s", to.channel, cause(error))
        direct = await self.to_person(to.user)
        await self._upload(direct, name, data)
        return direct.channel == to.channel

    async def _upload(self, to: Destination, name: str, data: bytes) -> None:
        await self._client.files_upload_v2(channel=to.channel, thread_ts=to.reply_thread, filename=name, content=data)

    async def _send_in_parts(self, to: Destination, message: Json) -> str | None:
        try:
            return await self._send(to, message)
        except CALL_FAILURES as error:
            # The limit on a whole message is not published, so it may be lower than the one kept to.
            half = len(message["blocks"]) // 2
            if "msg_blocks_too_long" not in cause(error) or not half:
                raise
        first = await self._send_in_parts(to, message | {"blocks": message["blocks"][:half]})
        await self._send_in_parts(to, message | {"blocks": message["blocks"][half:]})
        return first

    async def _send(self, to: Destination, message: Json) -> str | None:
        if to.reply_thread:
            message = message | {"thread_ts": to.reply_thread}
        if to.response_url:
            kind = "ephemeral" if to.ephemeral else "in_channel"
            await self._respond(to.response_url, message | {"response_type": kind, "replace_original": False})
        elif to.ephemeral:
            await self._client.chat_postEphemeral(channel=to.channel, user=to.user, **message)
        else:
            return str((await self._client.chat_postMessage(channel=to.channel, **message))["ts"])
        return None

    async def _respond(self, url: str, body: Json) -> None:
        client = self._client
        hook = AsyncWebhookClient(url, ssl=client.ssl, session=client.session, retry_handlers=client.retry_handlers)
        hook.proxy = client.proxy
        result = await hook.send_dict(body)
        if result.status_code != 200:
            raise SlackRequestError(f"status {result.status_code}, {result.body[:200]}")
