"""`relbot serve`: the Slack bot, its digests and its syncing, in one process."""

import asyncio
import gc
import logging
import signal
import sys
import weakref
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import UTC, datetime

import aiohttp
from aiohttp import web

from bot import health
from bot.jobs import Jobs
from bot.logs import start_logging
from bot.scheduler import Scheduler
from bot.settings import DEFAULT_ADDRESS, Settings
from bot.slack.account import check_app_token, sign_in, uses_http
from bot.slack.client import make_client
from bot.slack.listeners import Listeners
from bot.slack.people import Directory
from bot.slack.responder import Responder
from bot.slack.serve_lock import only_server
from bot.slack.transport import Socket, http_route
from handlers.model.answer import SyncJob
from handlers.released_conversations import convert_conversations
from handlers.text.plain import as_text
from handlers.warm_up import warm_up
from store.db.conversations import Conversations
from store.db.digests import Digests
from store.db.health import is_writable
from store.db.seen_messages import SeenMessages
from store.db.slack_names import SlackNames
from store.library import Library
from store.model.errors import RelbotError
from store.model.slack_ids import MEMBER_ID
from store.opening import open_store
from store.store import Store

log = logging.getLogger(__name__)

GRACE_SECONDS = 20.0
# How soon notes that the command line loaded are noticed.
WATCH_SECONDS = 2.0
READY = "Ready to answer"
_CALL_TIMEOUT = aiohttp.ClientTimeout(sock_connect=15, sock_read=30)


def serve(settings: Settings) -> None:
    """Run until SIGTERM or Ctrl-C, and then finish what is in flight."""
    start_logging()
    # A busy handler thread then keeps an acknowledgement waiting for less time.
    sys.setswitchinterval(0.001)
    # The command line puts off collecting cycles. Here, many short pauses beat one long one.
    gc.set_threshold(20_000)
    asyncio.run(_until_signalled(settings))


async def _until_signalled(settings: Settings) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with running(settings):
        await stop.wait()
        log.info("Stopping")


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[str | None]:
    """Run the bot, and yield its HTTP address. Its parts stop in the reverse of this order."""
    async with AsyncExitStack() as stack:
        session = await stack.enter_async_context(aiohttp.ClientSession(timeout=_CALL_TIMEOUT))
        client = make_client(settings, session=session)
        account = await sign_in(client, settings)
        app_token = ""
        if not uses_http(settings):
            app_token = await check_app_token(client, settings)
        store = open_store(settings.relbot_db, say=log.warning)
        record_health_url = stack.enter_context(only_server(settings.relbot_db))

        await asyncio.to_thread(convert_conversations, store, datetime.now(UTC))
        directory = Directory(client, settings.relbot_admins, SlackNames(store.database))
        scheduler = Scheduler(store, make_client(settings, retries=False), directory)
        jobs = Jobs(settings.relbot_db)
        responder = Responder(store, client, directory, jobs, on_command=scheduler.wake)
        listeners = Listeners(responder, account)
        app = listeners.app(client, settings.slack_signing_secret)

        scheduler.start()
        stack.push_async_callback(scheduler.stop)
        scheduler.every(24 * 60, lambda: asyncio.to_thread(_prune, store))
        if settings.relbot_sync_minutes:
            scheduler.every(settings.relbot_sync_minutes, lambda: _sync_followed(store, jobs))
        _run_until_exit(stack, _watch_notes(store, jobs, scheduler))
        stack.push_async_callback(_finish, listeners, jobs)
        _run_until_exit(stack, listeners.resume())
        _run_until_exit(stack, _learn_names(store, directory))

        socket = None
        routes = []
        if app_token:
            transport = "socket"
            socket = Socket(app, app_token)
            await stack.enter_async_context(socket.connected())
        else:
            transport = "HTTP"
            routes.append(http_route(app))
        routes.append(health.route(lambda: _vitals(store, scheduler, socket)))
        address = await stack.enter_async_context(_listening(settings, routes))
        if address:
            record_health_url(address + health.PATH)
        log.info("Serving %s from %s, by %s", account.workspace, store.database.path, transport)
        yield address


def _run_until_exit(stack: AsyncExitStack, work: Coroutine[object, None, None]) -> None:
    task = asyncio.create_task(work)
    stack.callback(task.cancel)


async def _vitals(store: Store, scheduler: Scheduler, socket: Socket | None) -> dict[str, bool]:
    vitals = {
        "scheduler": scheduler.alive,
        "database": await asyncio.to_thread(is_writable, store.database.path),
    }
    if socket:
        vitals["socket"] = await socket.is_open()
    return vitals


async def _learn_names(store: Store, directory: Directory) -> None:
    """The terminal cannot ask Slack, so it has only the names that the bot has learned."""
    members, channels = await asyncio.to_thread(_unnamed, store)
    await directory.learn_names(members)
    for channel in channels:
        await directory.place(channel)


def _unnamed(store: Store) -> tuple[set[str], set[str]]:
    """The members and the channels that an answer may name, and that have no name on record."""
    digests = Digests(store.database).all()
    people = {digest.maker for digest in digests}
    for cluster in store.site.clusters():
        people.update(installation.changed_by for installation in cluster.installations)
        people.update(line.who for line in store.site.log(cluster.name))
    members = set(filter(MEMBER_ID.fullmatch, people))
    channels = {digest.channel for digest in digests}
    named = SlackNames(store.database).all().keys()
    return members - named, channels - named


def _prune(store: Store) -> None:
    now = datetime.now(UTC)
    Conversations(store.database).prune(now)
    SeenMessages(store.database).prune(now)


async def _finish(listeners: Listeners, jobs: Jobs) -> None:
    await listeners.finish(GRACE_SECONDS)
    await jobs.stop()
    # Whoever was waiting for a job is now being told.
    await listeners.finish(3)


async def _sync_followed(store: Store, jobs: Jobs) -> None:
    for product in await asyncio.to_thread(store.follows.all):
        try:
            report = await jobs.run(SyncJob(product))
            log.info("Sync: %s", as_text(report).replace("\n", " "))
        except RelbotError as error:
            log.warning("Sync of %s: %s", product, error)


async def _watch_notes(store: Store, jobs: Jobs, scheduler: Scheduler) -> None:
    """Load new notes and their index before anyone asks, whichever process published them."""
    # Weak, so that the old notes are freed before the new ones are warmed up.
    warmed: weakref.WeakSet[Library] = weakref.WeakSet()
    failure = None
    while True:
        job_finished = jobs.finished.is_set()
        jobs.finished.clear()
        try:
            library = await asyncio.to_thread(store.library)
            if library not in warmed:
                await asyncio.to_thread(warm_up, store)
                titles = ", ".join(notes.product.title for notes in library)
                log.info("%s: %s", READY, titles or "no notes yet")
        except Exception as error:
            if str(error) != failure:
                is_bug = not isinstance(error, RelbotError)
                log.error("The notes cannot be loaded: %s", error, exc_info=is_bug)
            failure = str(error)
        else:
            if job_finished or library not in warmed:
                scheduler.wake()
            warmed.add(library)
            failure = None
        with suppress(TimeoutError):
            await asyncio.wait_for(jobs.finished.wait(), WATCH_SECONDS)


@asynccontextmanager
async def _listening(settings: Settings, routes: list[web.RouteDef]) -> AsyncIterator[str | None]:
    server = web.Application()
    server.add_routes(routes)
    runner = web.AppRunner(server, access_log=None, shutdown_timeout=3)
    await runner.setup()
    host, port = settings.relbot_listen or DEFAULT_ADDRESS
    try:
        site = web.TCPSite(runner, host, port)
        try:
            await site.start()
        except OSError as error:
            fault = (
                f"Cannot listen on {host}:{port} ({error.strerror}). "
                "Set RELBOT_LISTEN to a free port."
            )
            # On a shared machine the default port may be taken, and Socket Mode can do without it.
            if uses_http(settings) or settings.relbot_listen:
                raise RelbotError(fault) from None
            log.warning("There is no health endpoint. %s", fault)
            address = None
        else:
            address = site.name
            log.info("Health is at %s%s", address, health.PATH)
        yield address
    finally:
        await runner.cleanup()
