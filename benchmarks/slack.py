"""Time from question to reply through the tests' fake Slack, with the bot in its own process."""

import asyncio
import os
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.terminal import Timing, milliseconds_since
from benchmarks.workload import SEARCH, Request, Workload
from bot.serve import READY
from tests.fake_slack import ADMIN, FakeSlack

_RELBOT = ("-c", "from bot.cli import main; main()", "serve")
_ECHO = ("-m", "benchmarks.echo_bot")
_PATIENCE_SECONDS = 120


@dataclass(frozen=True, slots=True)
class Served:
    reply_ms: dict[str, list[float]]  # by kind of request
    echo_ms: list[float]
    megabytes: int  # after all of the requests and a timeline


async def time_slack(
    database: Path, workload: Workload, in_terminal: Mapping[str, Sequence[Timing]]
) -> Served:
    """An admin sends each as a direct message. `in_terminal` tells which answers have a file."""
    async with _connected(_ECHO, database) as (slack, _):
        echo_ms = [await _time(slack, request, has_file=False) for request in workload[SEARCH]]

    async with _connected(_RELBOT, database) as (slack, bot):
        await _until_logged(READY, database)
        reply_ms: dict[str, list[float]] = {}
        for kind, requests in workload.items():
            reply_ms[kind] = [
                await _time(slack, request, has_file=timing.file_ms is not None)
                for request, timing in zip(requests, in_terminal[kind], strict=True)
            ]
        await _time(slack, Request("timeline"), has_file=True)
        return Served(reply_ms, echo_ms, _megabytes(bot))


@asynccontextmanager
async def _connected(
    program: Sequence[str], database: Path
) -> AsyncIterator[tuple[FakeSlack, int]]:
    """The bot's Slack, and its process id."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")
    }
    async with FakeSlack() as slack:
        environment = (
            inherited | slack.environment(database) | {"no_proxy": "*", "RELBOT_ADMINS": ADMIN}
        )
        with _log_beside(database).open("wb") as log:
            bot = await asyncio.create_subprocess_exec(
                sys.executable, *program, env=environment, stdout=log, stderr=log
            )
        try:
            await slack.until(lambda: slack.sockets, _PATIENCE_SECONDS)
            yield slack, bot.pid
        finally:
            bot.terminate()
            await bot.wait()


def _log_beside(database: Path) -> Path:
    return database.with_suffix(".log")


async def _until_logged(words: str, database: Path) -> None:
    async with asyncio.timeout(_PATIENCE_SECONDS):
        while words not in _log_beside(database).read_text():
            await asyncio.sleep(0.1)


async def _time(slack: FakeSlack, request: Request, *, has_file: bool) -> float:
    """Until the reply is shown. Its file is then awaited, so that it delays no other reply."""
    if request.after:
        await slack.answer(slack.dm(request.after, ADMIN))
    files = [slack.attach(file.name, file.data) for file in request.files]
    slack.posts.clear()
    started = time.perf_counter()
    await slack.dm(request.text, ADMIN, files=files)
    await slack.until(lambda: any(not post.file for post in slack.posts))
    milliseconds = milliseconds_since(started)
    if has_file:
        # In place of a file that it has sent before, the bot says so.
        await slack.until(lambda: len(slack.posts) > 1, _PATIENCE_SECONDS)
    return milliseconds


def _megabytes(process_id: int) -> int:
    kilobytes = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process_id)]))
    return kilobytes // 1024
