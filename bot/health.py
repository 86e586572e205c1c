"""GET /health: 200 while every part of the bot is alive, and 503 when one is not."""

from collections.abc import Awaitable, Callable, Mapping

from aiohttp import web

PATH = "/health"


def route(vitals: Callable[[], Awaitable[Mapping[str, bool]]]) -> web.RouteDef:
    async def health(_: web.Request) -> web.Response:
        parts = await vitals()
        healthy = all(parts.values())
        return web.json_response({"healthy": healthy, **parts}, status=200 if healthy else 503)

    return web.get(PATH, health)
