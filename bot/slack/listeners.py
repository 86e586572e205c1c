"""The Bolt app. Every request is acknowledged at once, and answered in a task of its own."""

import asyncio
import logging
import re
import time
import traceback
from collections.abc import Awaitable
from dataclasses import replace

from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from bot.settings import Secret
from bot.slack.account import Account
from bot.slack.buttons import Button
from bot.slack.client import CALL_FAILURES, cause
from bot.slack.destination import Destination
from bot.slack.inbound import read_message
from bot.slack.responder import Responder
from bot.slack.richtext import Json
from store.model.errors import RelbotError

log = logging.getLogger(__name__)

_ANYTHING = re.compile("")
_SAID_BY_A_PERSON = (None, "file_share", "thread_broadcast")


class Listeners:
    def __init__(self, responder: Responder, account: Account) -> None:
        self._responder = responder
        self._account = account
        self._in_flight: set[asyncio.Task[None]] = set()

    def app(self, client: AsyncWebClient, signing_secret: Secret | None) -> AsyncApp:
        async def authorize() -> AuthorizeResult:
            me = self._account
            return AuthorizeResult(
                enterprise_id=None, team_id=me.team, bot_user_id=me.user, bot_id=me.bot
            )

        # Bolt's warnings quote what people typed.
        quiet = logging.getLogger("slack_bolt")
        quiet.setLevel(logging.ERROR)
        secret = ""
        if signing_secret:
            secret = signing_secret.value
        app = AsyncApp(
            name="relbot",
            logger=quiet,
            client=client,
            signing_secret=secret,
            authorize=authorize,
            # The listeners return at once, so Bolt need not poll for their acknowledgement.
            process_before_response=True,
        )
        # Any name, since a site may rename the command.
        app.command(_ANYTHING)(self._on_command)
        app.action(_ANYTHING)(self._on_click)
        app.event(_ANYTHING)(self._on_event)
        return app

    async def resume(self) -> None:
        """Answer the messages that the last run left unanswered."""
        async for message in self._responder.inbox.interrupted():
            self._start_answering("resumed", message)

    async def finish(self, seconds: float) -> None:
        """Wait for the requests that are being answered."""
        if self._in_flight:
            await asyncio.wait(self._in_flight, timeout=seconds)

    async def _on_command(self, ack: AsyncAck, command: Json) -> None:
        await ack()
        to = Destination(
            command["user_id"],
            command["channel_id"],
            ephemeral=True,
            response_url=command["response_url"],
            is_group_dm=command.get("channel_name", "").startswith("mpdm-"),
        )
        message = read_message(command, self._account.user)
        self._start("command", to, self._responder.ask(to, message))

    async def _on_click(self, ack: AsyncAck, body: Json, action: Json) -> None:
        await ack()
        container, user = body["container"], body["user"]
        # Only a lasting message comes with a copy of itself.
        message = body.get("message", {})
        to = Destination(
            user["id"],
            container.get("channel_id", ""),
            thread=message.get("thread_ts") or container.get("thread_ts", ""),
            ephemeral=bool(container.get("is_ephemeral")),
            response_url=body.get("response_url", ""),
        )
        if not to.ephemeral:
            to = replace(to, ts=message.get("ts", ""))
        name = user.get("username") or user.get("name") or "a Slack member"
        self._start("click", to, self._responder.clicks.click(to, Button.clicked(action), name))

    async def _on_event(self, event: Json) -> None:
        if "user" not in event or "channel" not in event or event.get("bot_id"):
            return
        kind = event["type"]
        is_direct_message = kind == "message" and event.get("channel_type") == "im"
        is_from_person = event.get("subtype") in _SAID_BY_A_PERSON and event["user"] != "USLACKBOT"
        if is_from_person and (kind == "app_mention" or is_direct_message):
            self._start_answering(kind, event)
        elif kind == "app_home_opened" and event.get("tab") == "home":
            to = Destination(event["user"], event["channel"])
            self._start(kind, to, self._responder.show_home(to.user))

    def _start_answering(self, kind: str, event: Json) -> None:
        to = Destination(event["user"], event["channel"], event["ts"], event.get("thread_ts", ""))
        self._start(kind, to, self._answer_message(to, event))

    async def _answer_message(self, to: Destination, event: Json) -> None:
        await self._responder.message(to, read_message(event, self._account.user))

    def _start(self, kind: str, to: Destination, work: Awaitable[None]) -> None:
        task = asyncio.create_task(self._run_and_report(kind, to, work))
        self._in_flight.add(task)
        task.add_done_callback(self._in_flight.discard)

    async def _run_and_report(self, kind: str, to: Destination, work: Awaitable[None]) -> None:
        """The one path by which a failure reaches the asker.

        What was typed is never logged: it may hold a secret.
        """
        request = f"{kind} from {to.user} in {to.channel}"
        began = time.perf_counter()
        try:
            await work
        except RelbotError as error:
            log.warning("%s: %s", request, error)
            sentence = str(error)
        except CALL_FAILURES as error:
            log.error("%s: Slack failed: %s", request, cause(error))
            sentence = f"Slack would not take my reply ({cause(error)}). Please try again."
        except Exception as error:
            # The exception's own message could quote the question.
            trace = "".join(traceback.format_tb(error.__traceback__))
            log.error("%s: %s\n%s", request, type(error).__name__, trace)
            sentence = (
                "Something went wrong on my side, so I have no answer. "
                "The details are in relbot's log."
            )
        else:
            log.info("%s: %.0f ms", request, (time.perf_counter() - began) * 1000)
            return
        try:
            await self._responder.apologise(to, sentence, at_home=kind == "app_home_opened")
        except CALL_FAILURES as error:
            log.error("Could not tell %s of the failure: %s", to.user, cause(error))
