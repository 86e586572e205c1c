"""The way out to Slack: its address, the site's proxy and its CA."""

import ssl
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit
from urllib.request import proxy_bypass

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.http_retry import HttpRequest, HttpResponse, RetryState
from slack_sdk.http_retry.async_handler import AsyncRetryHandler
from slack_sdk.http_retry.builtin_async_handlers import (
    AsyncConnectionErrorRetryHandler,
    AsyncRateLimitErrorRetryHandler,
)
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.webhook.async_client import AsyncWebhookClient

from bot.settings import Settings
from store.model.credentials import without_credentials
from store.model.errors import RelbotError

# Whatever a call raises when Slack refuses it or cannot be reached.
CALL_FAILURES = (SlackClientError, aiohttp.ClientError, TimeoutError)

# Made twice, these show twice.
_POSTING_METHODS = ("/chat.postMessage", "/chat.postEphemeral", "/files.completeUploadExternal")
# Slack may give these codes after the call has taken effect.
_DOUBTFUL_CODES = ("internal_error", "fatal_error", "service_unavailable", "request_timeout")


class SetupError(RelbotError):
    """A setting keeps relbot from Slack."""

    def __init__(self, fault: str, remedy: str) -> None:
        super().__init__(f"{fault}. {remedy}")
        self.fault = fault
        self.remedy = remedy


class ResponseUrlError(SlackClientError):
    def __init__(self, status: int, body: str) -> None:
        super().__init__(f"status {status}, {body[:200]}")
        self.status = status


class _RetryUnlessPosting(AsyncRetryHandler):
    """After a lost connection or a server error, repeats a call that is safe to make twice."""

    async def _can_retry_async(
        self,
        *,
        state: RetryState,
        request: HttpRequest,
        response: HttpResponse | None = None,
        error: Exception | None = None,
    ) -> bool:
        if request.url.endswith(_POSTING_METHODS):
            return False
        if response:
            return response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR
        return isinstance(error, aiohttp.ClientConnectionError)


def make_client(
    settings: Settings, *, retries: bool = True, session: aiohttp.ClientSession | None = None
) -> AsyncWebClient:
    """No retry can post twice. A session keeps connections open."""
    token = None
    if settings.slack_bot_token:
        token = settings.slack_bot_token.value
    handlers = []
    if retries:
        handlers = [*_retries_of_what_never_arrived(), _RetryUnlessPosting()]
    client = AsyncWebClient(
        token,
        base_url=settings.slack_api_url,
        ssl=_trust(settings),
        session=session,
        retry_handlers=handlers,
    )
    # Set afterwards: the SDK's constructor takes a proxy from the environment and ignores NO_PROXY.
    client.proxy = _proxy(settings)
    return client


async def post_to_response_url(client: AsyncWebClient, url: str, body: dict[str, Any]) -> None:
    retries = _retries_of_what_never_arrived()
    webhook = AsyncWebhookClient(
        url, ssl=client.ssl, session=client.session, retry_handlers=retries
    )
    webhook.proxy = client.proxy
    result = await webhook.send_dict(body)
    if result.status_code != HTTPStatus.OK:
        raise ResponseUrlError(result.status_code, result.body)


def cause(error: BaseException) -> str:
    """Slack's error code, or what kept the call from getting one."""
    if isinstance(error, SlackApiError):
        return _error_code(error) or "an answer that is not Slack's"
    return without_credentials(str(error)) or "no answer in time"


def was_refused(error: BaseException) -> bool:
    """Whether a failed call certainly took no effect. After a timeout or a 5xx, it may have."""
    match error:
        case SlackApiError():
            code = _error_code(error)
            if not code or code in _DOUBTFUL_CODES:
                return False
            return bool(error.response.status_code < HTTPStatus.INTERNAL_SERVER_ERROR)
        case ResponseUrlError():
            return error.status < HTTPStatus.INTERNAL_SERVER_ERROR
        case SlackClientError():
            return True  # the SDK gave up before the post
    return isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)


def _error_code(error: SlackApiError) -> str:
    data = getattr(error.response, "data", None)
    if not isinstance(data, dict):
        return ""
    return str(data.get("error", ""))


def _retries_of_what_never_arrived() -> list[AsyncRetryHandler]:
    return [
        AsyncConnectionErrorRetryHandler(error_types=[aiohttp.ClientConnectorError]),
        AsyncRateLimitErrorRetryHandler(max_retry_count=10),
    ]


def _proxy(settings: Settings) -> str | None:
    if not settings.https_proxy or proxy_bypass(urlsplit(settings.slack_api_url).hostname or ""):
        return None
    proxy = settings.https_proxy.value
    if "://" not in proxy:
        return f"http://{proxy}"
    return proxy


def _trust(settings: Settings) -> ssl.SSLContext | None:
    if not settings.ssl_cert_file:
        return None
    try:
        return ssl.create_default_context(cafile=settings.ssl_cert_file)
    except OSError:
        fault = f"{settings.ssl_cert_file} holds no readable certificate"
        raise SetupError(fault, "Set SSL_CERT_FILE to a PEM bundle.") from None
