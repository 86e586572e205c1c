"""Checking the tokens, and saying where to get the right ones."""

from dataclasses import dataclass

from slack_sdk.web.async_client import AsyncWebClient

from bot.settings import Secret, Settings
from bot.slack.client import CALL_FAILURES, SetupError, cause

_APPS = "https://api.slack.com/apps"
_WHERE = {
    "SLACK_BOT_TOKEN": (
        f"Copy the Bot User OAuth Token (xoxb-...) from {_APPS}, your app, OAuth & Permissions. "
        "If there is no app yet, `relbot manifest` prints a link that creates it."
    ),
    "SLACK_APP_TOKEN": (
        f"Generate one (xapp-...) with the scope connections:write at {_APPS}, your app, Basic "
        "Information, App-Level Tokens. For HTTP mode, set SLACK_SIGNING_SECRET in its place."
    ),
}
_REFUSALS = (
    "invalid_auth",
    "not_authed",
    "account_inactive",
    "missing_scope",
    "not_allowed_token_type",
    "token_",
)


@dataclass(frozen=True, slots=True)
class Account:
    workspace: str
    team: str
    user: str
    bot: str
    scopes: frozenset[str] | None  # None if Slack did not say


async def sign_in(client: AsyncWebClient, settings: Settings) -> Account:
    _token("SLACK_BOT_TOKEN", settings.slack_bot_token, "xoxb-")
    try:
        return await look_up_account(client)
    except CALL_FAILURES as error:
        raise _failure("SLACK_BOT_TOKEN", client, error) from None


async def look_up_account(client: AsyncWebClient) -> Account:
    reply = await client.auth_test()
    scopes = None
    if granted := reply.headers.get("x-oauth-scopes"):
        scopes = frozenset(scope.strip() for scope in granted.split(","))
    return Account(reply["team"], reply["team_id"], reply["user_id"], reply["bot_id"], scopes)


def uses_http(settings: Settings) -> bool:
    return bool(settings.slack_signing_secret) and not settings.slack_app_token


async def check_app_token(client: AsyncWebClient, settings: Settings) -> str:
    """Return the token. This opens no socket, so it is safe beside a running bot."""
    token = _token("SLACK_APP_TOKEN", settings.slack_app_token, "xapp-")
    try:
        await client.apps_connections_open(app_token=token)
    except CALL_FAILURES as error:
        raise _failure("SLACK_APP_TOKEN", client, error) from None
    return token


def _token(name: str, secret: Secret | None, prefix: str) -> str:
    if not secret:
        raise SetupError(f"{name} is not set", _WHERE[name])
    token = secret.value
    if not token.startswith(prefix) or not token.isascii() or not token.isprintable():
        raise SetupError(f"{name} is not a token that begins with {prefix}", _WHERE[name])
    return token


def _failure(name: str, client: AsyncWebClient, error: Exception) -> SetupError:
    if cause(error).startswith(_REFUSALS):
        return SetupError(f"Slack refused {name} ({cause(error)})", _WHERE[name])
    return SetupError(
        f"Slack cannot be reached at {client.base_url} ({cause(error)})",
        "Check the network. "
        "A proxy is set with HTTPS_PROXY, and a site's own CA with SSL_CERT_FILE.",
    )
