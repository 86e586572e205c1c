"""Getting a reply to the asker, once."""

import asyncio
import logging
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from enum import Enum, auto

from slack_sdk.web.async_client import AsyncWebClient

from bot.slack import blocks
from bot.slack.client import CALL_FAILURES, cause, post_to_response_url, was_refused
from bot.slack.destination import Destination
from bot.slack.people import Directory
from bot.slack.posting import SHOWS_WITHIN, NoHistoryError, find_post, smaller_messages, with_key
from bot.slack.richtext import Json
from bot.slack.uploads import RecentUploads, SentFile
from handlers.model.answer import Answer

log = logging.getLogger(__name__)

_ATTEMPTS = 3
_LOOKS = 4


class Uploaded(Enum):
    NOW = auto()
    EARLIER = auto()  # the same file is in the conversation already
    NOW_DIRECTLY = auto()  # as a direct message, and not where it was asked for
    EARLIER_DIRECTLY = auto()
    UNCONFIRMED = auto()  # the asker has been told so


_IN_A_DIRECT_MESSAGE = {
    Uploaded.NOW: Uploaded.NOW_DIRECTLY,
    Uploaded.EARLIER: Uploaded.EARLIER_DIRECTLY,
}


class UnconfirmedError(Exception):
    """A post may or may not have arrived, and Slack cannot be asked which."""


class Replier:
    """What is refused where it was asked for goes to the asker as a direct message.

    What may have arrived is never sent again. If that cannot be found out, the asker is told so.
    """

    def __init__(self, client: AsyncWebClient, directory: Directory) -> None:
        self._client = client
        self._directory = directory
        self._recent_uploads = RecentUploads()

    async def to_person(self, user: str) -> Destination:
        return Destination(user, await self._directory.direct_channel(user))

    async def send(self, to: Destination, message: Json) -> str | None:
        """Returns the new message's ts, if it is in the channel and Slack tells it."""
        try:
            return await self._send_in_parts(to, message)
        except CALL_FAILURES as error:
            log.warning(
                "Could not reply in %s, so trying a direct message: %s", to.channel, cause(error)
            )
        await self._send_in_parts(await self.to_person(to.user), message)
        return None

    async def react(self, to: Destination, emoji: str) -> bool:
        """Put an emoji on the asker's message. Returns whether it is there."""
        if not to.ts or to.ephemeral:
            return False
        try:
            await self._client.reactions_add(channel=to.channel, timestamp=to.ts, name=emoji)
        except CALL_FAILURES as error:
            return cause(error) == "already_reacted"
        return True

    async def upload(self, to: Destination, name: str, data: bytes) -> Uploaded:
        """No file can be ephemeral, so that of a private answer is a direct message."""
        if not to.ephemeral:
            try:
                return await self._upload(to, name, data)
            except CALL_FAILURES as error:
                log.warning(
                    "Could not upload to %s, so trying a direct message: %s",
                    to.channel,
                    cause(error),
                )
        direct = await self.to_person(to.user)
        uploaded = await self._upload(direct, name, data)
        if direct.channel == to.channel:
            return uploaded
        return _IN_A_DIRECT_MESSAGE.get(uploaded, uploaded)

    async def has_replied(self, to: Destination) -> bool:
        """Whether Slack shows any reply of the bot's to the message."""
        asked_at = datetime.fromtimestamp(float(to.ts), UTC)
        try:
            key = _key_prefix(to)
            return bool(await find_post(self._client, to.channel, to.reply_thread, key, asked_at))
        except (NoHistoryError, *CALL_FAILURES) as error:
            log.warning(
                "Cannot tell whether a message in %s was answered: %s", to.channel, cause(error)
            )
            return False

    async def _upload(self, to: Destination, name: str, data: bytes) -> Uploaded:
        file = SentFile.of(to, name, data)
        if not self._recent_uploads.claim(file):
            return Uploaded.EARLIER
        thread = to.reply_thread or None
        try:
            await self._client.files_upload_v2(
                channel=to.channel, thread_ts=thread, filename=name, content=data
            )
        except CALL_FAILURES as error:
            self._recent_uploads.release(file)
            if was_refused(error):
                raise
            await self._admit_doubt(to, name)
            return Uploaded.UNCONFIRMED
        return Uploaded.NOW

    async def _send_in_parts(self, to: Destination, message: Json) -> str | None:
        try:
            return await self._send_once(to, message)
        except UnconfirmedError:
            await self._admit_doubt(to, "my answer")
            return None
        except CALL_FAILURES as error:
            parts = smaller_messages(message, error)
            if not parts:
                raise
        first_ts, *_ = [await self._send_in_parts(to, part) for part in parts]
        return first_ts

    async def _send_once(self, to: Destination, message: Json) -> str | None:
        key = _key_prefix(to) + uuid.uuid4().hex
        attempts_left = _ATTEMPTS
        while True:
            attempts_left -= 1
            try:
                return await self._post(to, message, key)
            except CALL_FAILURES as error:
                if was_refused(error):
                    raise
                log.warning("A reply in %s may not have arrived: %s", to.channel, cause(error))
                if ts := await self._look_for(to, key):
                    return ts
                if not attempts_left:
                    raise

    async def _look_for(self, to: Destination, key: str) -> str | None:
        """The ts of a post whose fate is unknown, or None once it has certainly not arrived."""
        if to.ephemeral or to.response_url:
            raise UnconfirmedError
        tried_at = datetime.now(UTC)
        for look in range(_LOOKS):
            if look:
                await asyncio.sleep(SHOWS_WITHIN.total_seconds())
            try:
                ts = await find_post(self._client, to.channel, to.reply_thread, key, tried_at)
            except NoHistoryError:
                break
            except CALL_FAILURES:
                continue
            # The first look is too early for an absence to prove anything.
            if ts or look:
                return ts
        raise UnconfirmedError

    async def _admit_doubt(self, to: Destination, what: str) -> None:
        log.warning("Slack did not confirm a reply in %s", to.channel)
        notice = Answer(
            "error",
            f"Slack did not confirm that {what} arrived. If you do not see it, please ask again.",
        )
        with suppress(*CALL_FAILURES):
            await self._post(to.privately(), blocks.message(notice), key="")

    async def _post(self, to: Destination, message: Json, key: str) -> str | None:
        if to.reply_thread:
            message = message | {"thread_ts": to.reply_thread}
        if to.response_url:
            response_type = "in_channel"
            if to.ephemeral:
                response_type = "ephemeral"
            body = message | {"response_type": response_type, "replace_original": False}
            await post_to_response_url(self._client, to.response_url, body)
            return None
        if to.ephemeral:
            await self._client.chat_postEphemeral(channel=to.channel, user=to.user, **message)
            return None
        posted = await self._client.chat_postMessage(channel=to.channel, **with_key(message, key))
        return str(posted["ts"])


def _key_prefix(to: Destination) -> str:
    """Every reply to one message has a key that begins with this."""
    return f"reply/{to.ts}/"
