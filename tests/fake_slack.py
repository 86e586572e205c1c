"""A small Slack on loopback: the Web API, response URLs, files and Socket Mode.

async with FakeSlack() as slack:
    client = make_client(slack.settings(tmp_path / "relbot.db"))
    slack.fail("chat.postMessage", Fault(drop=True, after=True))
    ...
    assert [post.text for post in slack.posts] == [...]
"""

import asyncio
import itertools
import json
import os
import sys
import time
from collections import defaultdict, deque
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web

from bot.settings import parse_settings

BOT_TOKEN, APP_TOKEN = "xoxb-fake", "xapp-fake"
TEAM, BOT_USER, BOT_ID = "THOME", "UBOT", "BBOT"
ADMIN, MEMBER, GUEST, OUTSIDER = "UADMIN", "UMEMBER", "UGUEST", "UOUTSIDER"
PUBLIC, OPS, PRIVATE, SHARED, UNJOINED = "CPUBLIC", "COPS", "CPRIVATE", "CSHARED", "CUNJOINED"
GROUP_DM = "CGROUPDM"

SCOPES = {
    "chat.postMessage": "chat:write",
    "chat.postEphemeral": "chat:write",
    "conversations.open": "im:write",
    "reactions.add": "reactions:write",
    "users.info": "users:read",
    "files.info": "files:read",
    "files.getUploadURLExternal": "files:write",
    "files.completeUploadExternal": "files:write",
}


def dm_of(user):
    return "D" + user


def nodes(value):
    """Every JSON object in a value."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from nodes(each)


def words(blocks):
    """The text of some blocks, a line for each paragraph, item or button."""
    lines = []
    for node in nodes(blocks):
        if node.get("type") in ("rich_text_section", "rich_text_quote"):
            lines.append(
                "".join(part.get("text") or f"<#{part['channel_id']}>" for part in node["elements"])
            )
        elif node.get("type") in ("plain_text", "mrkdwn", "raw_text"):
            lines.append(node["text"])
    return "\n".join(lines)


@dataclass(frozen=True)
class Fault:
    """How a call fails: an error code, an HTTP status (429 is a rate limit) or a cut connection."""

    error: str = ""
    status: int = 200
    drop: bool = False
    after: bool = False  # the call takes effect first
    retry_after: int = 0


@dataclass(frozen=True)
class Post:
    """Anything that the bot showed: a message, a file, or App Home (which has no channel)."""

    channel: str
    ts: str
    body: dict
    only_for: str | None = None
    file: tuple[str, bytes] | None = None

    @property
    def text(self):
        return words(self.body["blocks"]) if self.body.get("blocks") else self.body.get("text", "")

    @property
    def thread(self):
        return self.body.get("thread_ts")

    @property
    def buttons(self):
        return {
            node["text"]["text"]: node for node in nodes(self.body) if node.get("type") == "button"
        }


@asynccontextmanager
async def served(slack, database):
    """`relbot serve` in a process of its own, which is killed at the end if it still runs."""
    bot = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from bot.cli import main; main()", "serve"),
        env={
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(Path(__file__).parents[1]),
            **slack.environment(database),
        },
        cwd=database.parent,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        yield bot
    finally:
        with suppress(ProcessLookupError):
            bot.kill()
        await bot.communicate()


class RefusedError(Exception):
    pass


class FakeSlack:
    """Tests may change `users`, `channels`, `withheld` (scopes), `most_blocks` and `clock`."""

    def __init__(self, clock=time.time):
        self.clock = clock
        self.users = {
            ADMIN: {
                "team_id": TEAM,
                "is_admin": True,
                "tz": "Europe/Berlin",
                "profile": {"display_name": "Ada"},
            },
            MEMBER: {"team_id": TEAM, "tz": "America/Chicago"},
            GUEST: {"team_id": TEAM, "is_restricted": True},
            OUTSIDER: {"team_id": "TELSEWHERE", "is_admin": True},
        }
        joined = {"is_member": True, "is_ext_shared": False}
        self.channels = {
            PUBLIC: {**joined},
            OPS: {**joined, "name": "hpc-ops"},
            PRIVATE: {**joined, "is_private": True},
            SHARED: {**joined, "is_ext_shared": True},
            UNJOINED: {**joined, "is_member": False},
            GROUP_DM: {**joined, "is_mpim": True, "name": "mpdm-admin--member--relbot-1"},
        } | {dm_of(user): {**joined, "is_im": True} for user in self.users}
        self.withheld = set()
        self.most_blocks = 50
        self.posts = []
        self.said = []  # people's mentions and direct messages
        self.reactions = []
        self.file_redirects = []  # the origins to which the next downloads are sent on
        self.calls = []  # method names, in order
        self.scopes_used = set()
        self.unacknowledged = set()
        self.sockets = []
        self.socket_attempts = 0
        self.blocks_sockets = False  # as a proxy may
        self._faults = defaultdict(deque)
        self._files = {}
        self._responses = {}
        self._numbers = itertools.count(1)
        self._micros = 0
        self._changed = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(client_max_size=1 << 26)
        app.router.add_route("*", "/api/{method}", self._api)
        app.router.add_post("/response/{key}", self._response)
        app.router.add_route("*", "/file/{id}", self._file)
        app.router.add_get("/socket", self._socket)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def environment(self, database):
        return {
            "RELBOT_ADVISORIES": "off",
            "RELBOT_DB": str(database),
            "RELBOT_LISTEN": "127.0.0.1:0",
            "RELBOT_SYNC_MINUTES": "0",
            "SLACK_API_URL": f"{self.url}/api/",
            "SLACK_APP_TOKEN": APP_TOKEN,
            "SLACK_BOT_TOKEN": BOT_TOKEN,
        }

    def settings(self, database, **changes):
        values = {name.lower(): value for name, value in self.environment(database).items()}
        values |= changes
        given = {name: str(value) for name, value in values.items() if value is not None}
        return parse_settings(given)

    def fail(self, method, fault, times=1):
        """Fail the next calls of an API method, or of "response_url"."""
        self._faults[method].extend([fault] * times)

    async def until(self, condition, seconds=20):
        async with asyncio.timeout(seconds):
            while not condition():
                self._changed.clear()
                await self._changed.wait()

    async def answer(self, sending, count=1):
        """Send something, and wait for that many posts. Returns the last."""
        before = len(self.posts)
        await sending
        await self.until(lambda: len(self.posts) >= before + count)
        return self.posts[before + count - 1]

    # What people do

    def command_payload(self, text, user=MEMBER, channel=PUBLIC):
        who = {"team_id": TEAM, "user_id": user, "channel_id": channel}
        who["channel_name"] = self.channels.get(channel, {}).get("name", "")
        return {
            "command": "/relbot",
            "text": text,
            "response_url": self._response_url(user, channel),
            **who,
        }

    async def command(self, text, user=MEMBER, channel=PUBLIC):
        await self._send("slash_commands", self.command_payload(text, user, channel))

    async def mention(self, text, user=MEMBER, channel=PUBLIC, **fields):
        await self.event(
            type="app_mention", text=f"<@{BOT_USER}> {text}", user=user, channel=channel, **fields
        )

    async def dm(self, text, user=MEMBER, **fields):
        await self.event(
            type="message", channel_type="im", text=text, user=user, channel=dm_of(user), **fields
        )

    async def open_home(self, user=MEMBER):
        await self.event(type="app_home_opened", tab="home", user=user, channel=dm_of(user))

    async def event(self, **event):
        payload = {
            "type": "event_callback",
            "team_id": TEAM,
            "event_id": f"Ev{next(self._numbers)}",
        }
        event = {"ts": self._ts()} | event
        if "text" in event:
            self.said.append(event)
        await self._send("events_api", payload | {"event": event})

    async def click(self, post, label, user=MEMBER):
        who = {"id": user, "username": user[1:].lower(), "team_id": self.users[user]["team_id"]}
        payload = {
            "type": "block_actions",
            "team": {"id": TEAM},
            "user": who,
            "actions": [post.buttons[label]],
        }
        if post.channel:
            payload["container"] = {
                "channel_id": post.channel,
                "message_ts": post.ts,
                "is_ephemeral": bool(post.only_for),
            }
            payload["response_url"] = self._response_url(user, post.channel)
            if not post.only_for:
                payload["message"] = self._in_history(post)
        else:
            payload["container"] = {"type": "view"}
        await self._send("interactive", payload)

    def attach(self, name, data):
        """A file, for the `files` of a mention or a DM."""
        key = f"F{next(self._numbers)}"
        self._files[key] = name, data
        return self._files_info({"file": key})["file"]

    def cut_sockets(self):
        for _, request in self.sockets:
            request.transport.abort()
        self.sockets.clear()

    async def _send(self, kind, payload):
        await self.until(lambda: self.sockets)
        key = str(next(self._numbers))
        self.unacknowledged.add(key)
        await self.sockets[-1][0].send_json({"type": kind, "envelope_id": key, "payload": payload})

    def _response_url(self, user, channel):
        key = str(next(self._numbers))
        self._responses[key] = user, channel
        return f"{self.url}/response/{key}"

    # What the bot reaches

    async def _socket(self, request):
        self.socket_attempts += 1
        if self.blocks_sockets:
            raise web.HTTPForbidden
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.sockets) + 1})
        self.sockets.append((socket, request))
        self._changed.set()
        async for frame in socket:
            self.unacknowledged.discard(frame.json()["envelope_id"])
            self._changed.set()
        self.sockets = [each for each in self.sockets if each[0] is not socket]
        return socket

    async def _api(self, request):
        method = request.match_info["method"]
        is_json = request.content_type == "application/json" and request.can_read_body
        args = {**request.query, **(await request.json() if is_json else await request.post())}

        def act():
            token = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
            if request.headers.get("Authorization") != f"Bearer {token}":
                raise RefusedError("invalid_auth")
            if method in SCOPES:
                self._need(SCOPES[method])
            return getattr(self, "_" + method.replace(".", "_").lower())(args)

        return self._call(request, method, act, refusal_status=200)

    async def _response(self, request):
        user, channel = self._responses[request.match_info["key"]]
        body = await request.json()
        only_for = None if body.get("response_type") == "in_channel" else user
        return self._call(
            request, "response_url", lambda: self._show(channel, body, only_for), refusal_status=400
        )

    async def _file(self, request):
        key = request.match_info["id"]
        name, data = self._files[key]
        if request.method == "POST":
            self._files[key] = name, await request.read()
            return web.Response(text="OK")
        if self.file_redirects:
            raise web.HTTPFound(f"{self.file_redirects.pop(0)}/file/{key}?signed=a%2Fb")
        self.scopes_used.add("files:read")
        if (
            request.headers.get("Authorization") != f"Bearer {BOT_TOKEN}"
            or "files:read" in self.withheld
        ):
            return web.Response(text="<html>Sign in</html>", content_type="text/html")
        return web.Response(body=data)

    def _call(self, request, method, act, refusal_status):
        self.calls.append(method)
        self._changed.set()
        fault = self._faults[method].popleft() if self._faults[method] else Fault(after=True)
        try:
            result = act() if fault.after else {}
            if fault.error:
                raise RefusedError(fault.error)
        except RefusedError as refusal:
            return web.json_response({"ok": False, "error": str(refusal)}, status=refusal_status)
        if fault.drop:
            request.transport.abort()
        if fault.status == 429:
            headers = {"Retry-After": str(fault.retry_after)}
            return web.json_response(
                {"ok": False, "error": "ratelimited"}, status=429, headers=headers
            )
        if fault.status != 200:
            return web.Response(
                status=fault.status, text="<html>Trouble</html>", content_type="text/html"
            )
        return web.json_response(
            {"ok": True, **result}, headers={"X-OAuth-Scopes": ",".join(self._granted())}
        )

    def _granted(self):
        reading = (
            f"{kind}:{what}" for kind in ("channels", "groups") for what in ("read", "history")
        )
        return {
            *SCOPES.values(),
            *reading,
            "im:history",
            "commands",
            "app_mentions:read",
        } - self.withheld

    def _need(self, scope):
        self.scopes_used.add(scope)
        if scope not in self._granted():
            raise RefusedError("missing_scope")

    def _ts(self):
        self._micros = max(self._micros + 1, round(self.clock() * 1e6))
        return f"{self._micros // 10**6}.{self._micros % 10**6:06}"

    def _channel(self, channel, access=None):
        about = self.channels.get(channel)
        if about is None or (about.get("is_private") and not about["is_member"]):
            raise RefusedError("channel_not_found")
        for kind, flag in (
            ("im", "is_im"),
            ("mpim", "is_mpim"),
            ("groups", "is_private"),
            ("channels", None),
        ):
            if access and (flag is None or about.get(flag)):
                self._need(f"{kind}:{access}")
                break
        return about

    def _post(self, channel, body, only_for=None, file=None):
        about = self._channel(channel)
        if about.get("is_archived"):
            raise RefusedError("is_archived")
        if not about["is_member"]:
            raise RefusedError("not_in_channel")
        return self._show(channel, body, only_for, file)

    def _show(self, channel, body, only_for=None, file=None):
        if channel and len(body.get("blocks", ())) > self.most_blocks:
            raise RefusedError("msg_blocks_too_long")
        self.posts.append(Post(channel, self._ts(), body, only_for, file))
        return {"channel": channel, "ts": self.posts[-1].ts}

    def _in_history(self, post, metadata=False):
        kept = ("text", "blocks", "thread_ts", *(["metadata"] if metadata else []))
        return {"ts": post.ts, "user": BOT_USER, "bot_id": BOT_ID} | {
            k: post.body[k] for k in kept if post.body.get(k)
        }

    def _history(self, args, wanted, order):
        if not self._channel(args["channel"], "history")["is_member"]:
            raise RefusedError("not_in_channel")
        found = [
            self._in_history(post, args.get("include_all_metadata") in ("1", "true", True))
            for post in self.posts[::order]
            if post.channel == args["channel"] and not post.only_for and wanted(post)
            if float(post.ts) > float(args.get("oldest") or 0)
        ]
        start = int(args.get("cursor") or 0)
        end = start + int(args.get("limit") or 100)
        cursor = str(end) if end < len(found) else ""
        return {
            "messages": found[start:end],
            "has_more": bool(cursor),
            "response_metadata": {"next_cursor": cursor},
        }

    def _auth_test(self, args):
        return {
            "team": "Home",
            "team_id": TEAM,
            "user": "relbot",
            "user_id": BOT_USER,
            "bot_id": BOT_ID,
        }

    def _apps_connections_open(self, args):
        return {"url": self.url.replace("http", "ws") + "/socket"}

    def _chat_postmessage(self, args):
        return self._post(
            dm_of(args["channel"]) if args["channel"] in self.users else args["channel"], args
        )

    def _chat_postephemeral(self, args):
        return self._post(args["channel"], args, args["user"])

    def _conversations_history(self, args):
        return self._history(args, lambda post: not post.thread, order=-1)

    def _conversations_replies(self, args):
        page = self._history(args, lambda post: args["ts"] in (post.ts, post.thread), order=1)
        asked = [
            event
            for event in self.said
            if (event["channel"], event["ts"]) == (args["channel"], args["ts"])
        ]
        return page | {"messages": asked[:1] + page["messages"]}

    def _reactions_add(self, args):
        self.reactions.append((args["channel"], args["timestamp"], args["name"]))
        return {}

    def _conversations_info(self, args):
        return {"channel": {"id": args["channel"], **self._channel(args["channel"], "read")}}

    def _conversations_open(self, args):
        return {"channel": {"id": dm_of(self._users_info({"user": args["users"]})["user"]["id"])}}

    def _users_info(self, args):
        if args["user"] not in self.users:
            raise RefusedError("user_not_found")
        return {"user": {"id": args["user"], **self.users[args["user"]]}}

    def _views_publish(self, args):
        return self._show("", args["view"], args["user_id"])

    def _files_info(self, args):
        key = args["file"]
        name, data = self._files[key]
        return {
            "file": {
                "id": key,
                "name": name,
                "size": len(data),
                "url_private": f"{self.url}/file/{key}",
            }
        }

    def _files_getuploadurlexternal(self, args):
        file = self.attach(args["filename"], b"")
        return {"file_id": file["id"], "upload_url": file["url_private"]}

    def _files_completeuploadexternal(self, args):
        files = json.loads(args["files"])
        self._post(args["channel_id"], args, file=self._files[files[0]["id"]])
        return {"files": files}
