"""Posting digests, alerts and watches when they are due. APScheduler only wakes it: SQLite holds what is owed."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from slack_sdk.web.async_client import AsyncWebClient

from bot.slack.client import CALL_FAILURES, cause
from bot.slack.delivery import Courier, NotYetError, is_channel_gone, messages_of, retry_after
from bot.slack.people import Directory
from handlers.access import visible_clusters
from handlers.digests.agenda import Agenda
from handlers.digests.drafts import Draft
from handlers.question import Asker, Place
from store.digests import Digests
from store.errors import RelbotError
from store.outbox import Outbox, Post
from store.site import Cluster
from store.store import Store

log = logging.getLogger(__name__)

LOOK_SECONDS = 2.0
FIRST_RETRY, LAST_RETRY = timedelta(seconds=2), timedelta(minutes=5)
PAUSED_RETRY = timedelta(minutes=15)
_AT_ONCE = 8
_GONE = "I cannot post there. If the channel still exists and is not archived, invite me to it"


@dataclass(frozen=True, slots=True)
class _Hold:
    """A recipient is left alone after a failure. A restart forgets this, and only tries sooner."""

    until: datetime
    wait: timedelta


class Scheduler:
    def __init__(
        self,
        store: Store,
        client: AsyncWebClient,
        directory: Directory,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        """The client must have no retry handlers."""
        self._store, self._client, self._directory, self._clock = store, client, directory, clock
        self._agenda, self._digests, self._outbox = Agenda(store), Digests(store.database), Outbox(store.database)
        self._courier = Courier(client, self._outbox, clock, self._may_post)
        # Left to its defaults, APScheduler drops a job that is a second late.
        self._timer = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
        self._woken = asyncio.Event()
        self._loop: asyncio.Task[None] | None = None
        self._stopping = False
        self._owed: dict[str, Callable[[str], Awaitable[None]]] = {}
        self._holds: dict[str, _Hold] = {}
        self._visits: dict[str, asyncio.Task[None]] = {}
        self._slots = asyncio.Semaphore(_AT_ONCE)

    @property
    def alive(self) -> bool:
        return bool(self._timer.running and self._loop and not self._loop.done())

    def start(self) -> None:
        async def tick() -> None:
            self.wake()

        # It would log two lines for every tick.
        logging.getLogger("apscheduler").setLevel(logging.WARNING)
        self._loop = asyncio.create_task(self._run())
        self._timer.start()
        self.every(LOOK_SECONDS / 60, tick)

    def wake(self) -> None:
        """Look now rather than at the next tick."""
        self._woken.set()

    def every(self, minutes: float, job: Callable[[], Awaitable[object]]) -> None:
        """Run a job now and at this interval, never twice at once. Stopping cancels it."""

        # APScheduler would run a lambda that returns a coroutine in a thread, and never await it.
        async def run() -> None:
            with suppress(asyncio.CancelledError):
                await job()

        self._timer.add_job(run, "interval", minutes=minutes, next_run_time=datetime.now(UTC))

    async def stop(self) -> None:
        """Finish the posts that have begun. Whatever else is owed waits in the database."""
        self._stopping = True
        if self._loop:
            self._timer.shutdown()
            self.wake()
            await self._loop
        await asyncio.gather(*self._visits.values())

    async def run_once(self) -> None:
        """Post all that is due at the clock's time, and wait for it."""
        await self._look()
        await asyncio.gather(*self._visits.values())

    async def _run(self) -> None:
        failure = ""
        while await self._woken.wait() and not self._stopping:
            self._woken.clear()
            try:
                await self._look()
            except Exception as error:
                if str(error) != failure:
                    log.error("Cannot tell what is due: %s", error, exc_info=not isinstance(error, RelbotError))
                failure = str(error)
            else:
                failure = ""

    async def _look(self) -> None:
        now = self._clock()
        channels, people = await asyncio.to_thread(self._agenda.channels_and_people, now)
        self._owed |= dict.fromkeys(channels, self._serve_channel) | dict.fromkeys(people, self._serve_person)
        for recipient in sorted(self._owed.keys() - self._visits.keys()):
            if recipient not in self._holds or self._holds[recipient].until <= now:
                self._visits[recipient] = asyncio.create_task(self._visit(recipient, self._owed.pop(recipient)))

    async def _visit(self, recipient: str, serve: Callable[[str], Awaitable[None]]) -> None:
        """Each recipient has a task of its own, so that one that hangs or fails holds up no other."""
        hold = self._holds.pop(recipient, None)
        try:
            async with self._slots:
                if not self._stopping:
                    await serve(recipient)
        except Exception as error:
            wait = min(hold.wait * 2, LAST_RETRY) if hold else FIRST_RETRY
            self._holds[recipient] = _Hold(self._clock() + max(wait, retry_after(error)), wait)
            self._owed[recipient] = serve
            await self._record_delay(recipient, error)
        finally:
            del self._visits[recipient]

    async def _record_delay(self, recipient: str, error: Exception) -> None:
        if isinstance(error, CALL_FAILURES):
            reason = f"Slack failed ({cause(error)})"
        elif isinstance(error, NotYetError | RelbotError):
            reason = str(error).rstrip(".")
        else:
            reason = "an error that is in the bot's log"
            log.error("A post to %s failed", recipient, exc_info=error)
        log.warning("Posts to %s are delayed: %s", recipient, reason)
        with suppress(RelbotError):  # the database may be the very trouble
            await asyncio.to_thread(self._digests.delay, recipient, reason)

    async def _serve_channel(self, channel: str) -> None:
        try:
            place = await self._directory.confirmed_place(channel)
            if not place.can_post:
                return await self._pause(channel, _GONE)
            await self._courier.finish(channel)
            while not self._stopping and (draft := await self._next_draft(place)):
                await self._post(draft, channel, channel)
                place = await self._directory.confirmed_place(channel) if draft.site_data_for else place
        except CALL_FAILURES as error:
            if not is_channel_gone(error):
                raise
            return await self._pause(channel, f"Slack refuses my posts there ({cause(error)})")
        return await asyncio.to_thread(self._digests.resume, channel)

    async def _serve_person(self, user: str) -> None:
        await self._courier.finish(user)
        while not self._stopping and (draft := await asyncio.to_thread(self._agenda.for_person, user, self._clock())):
            await self._post(draft, user, await self._directory.direct_channel(user) if draft.bulletin else "")

    async def _next_draft(self, place: Place) -> Draft | None:
        digests = await asyncio.to_thread(self._digests.in_channel, place.channel)
        visible = {maker: await self._visible(maker, place) for maker in {each.maker for each in digests}}
        return await asyncio.to_thread(self._agenda.for_channel, digests, visible, self._clock())

    async def _post(self, draft: Draft, recipient: str, channel: str) -> None:
        if not draft.bulletin:
            return await asyncio.to_thread(self._outbox.redeem, recipient, draft.receipt)
        post = Post(
            recipient=recipient,
            channel=channel,
            messages=await asyncio.to_thread(messages_of, draft.bulletin),
            receipt=draft.receipt,
            site_data_for=draft.site_data_for,
        )
        return await self._courier.send(post)

    async def _pause(self, channel: str, reason: str) -> None:
        """The channel is tried again now and then, so that inviting the bot back is all it takes."""
        if await asyncio.to_thread(self._digests.in_channel, channel):
            await asyncio.to_thread(self._digests.pause, channel, reason)
            self._holds[channel] = _Hold(self._clock() + PAUSED_RETRY, FIRST_RETRY)
        else:
            await asyncio.to_thread(self._outbox.discard, channel)

    async def _may_post(self, post: Post) -> bool:
        if not post.site_data_for:
            return True
        return bool(await self._visible(post.site_data_for, await self._directory.confirmed_place(post.channel)))

    async def _visible(self, maker: str, place: Place) -> tuple[Cluster, ...]:
        asker = await self._confirmed_asker(maker) if place.private else Asker(maker)
        return await asyncio.to_thread(visible_clusters, self._store.site, asker, place)

    async def _confirmed_asker(self, user: str) -> Asker:
        """The directory takes a failed look-up for "not an admin", which would strip a digest that should wait."""
        asker = await self._directory.asker(user)
        if not (asker.admin or self._directory.names_admins):
            person = (await self._client.users_info(user=user))["user"]
            if person.get("is_admin") and not person.get("deleted"):
                raise NotYetError("Slack has not confirmed that its maker is still an admin")
        return asker
