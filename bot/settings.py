"""Settings, from the environment or a .env file in the working directory."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from dotenv import dotenv_values
from platformdirs import user_data_path

from store.model.advisories import NO_FEEDS, Feeds
from store.model.errors import RelbotError
from store.model.slack_ids import MEMBER_ID

_HOST = re.compile(r"[\w.:-]+")
_URL_SIGNS = "%/:?#[]@!$&'()*+,;="


class Address(NamedTuple):
    host: str
    port: int


DEFAULT_ADDRESS = Address("127.0.0.1", 8390)


@dataclass(frozen=True, slots=True)
class Secret:
    """Text that stays out of every repr, and so out of logs."""

    value: str = field(repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    relbot_db: Path = field(default_factory=lambda: user_data_path("relbot") / "relbot.db")
    relbot_admins: frozenset[str] = frozenset()
    relbot_sync_minutes: int = 60
    # "auto" asks the public feeds unless a product is synced from a mirror.
    # A path names a mirrored folder of advisories.
    relbot_advisories: str | Path = "auto"
    relbot_osv_url: str = "https://api.osv.dev/v1/query"
    relbot_nvd_url: str = "https://services.nvd.nist.gov/rest/json/cves/2.0"
    relbot_listen: Address | None = None  # None tries DEFAULT_ADDRESS

    slack_bot_token: Secret | None = None
    slack_app_token: Secret | None = None
    slack_signing_secret: Secret | None = None
    slack_api_url: str = "https://slack.com/api/"

    https_proxy: Secret | None = None
    no_proxy: str | None = None
    ssl_cert_file: Path | None = None

    @property
    def advisory_feeds(self) -> Feeds:
        if isinstance(self.relbot_advisories, Path):
            return Feeds(folder=self.relbot_advisories)
        if self.relbot_advisories == "off":
            return NO_FEEDS
        despite_mirror = self.relbot_advisories == "feeds"
        return Feeds(None, self.relbot_osv_url, self.relbot_nvd_url, despite_mirror)


def load_settings() -> Settings:
    try:
        given = _given_values()
    except (OSError, UnicodeError) as error:
        raise RelbotError(f"The file .env cannot be read as UTF-8 text: {error}.") from None
    settings = parse_settings(given)
    _export_network(settings)
    return settings


def parse_settings(given: Mapping[str, str]) -> Settings:
    """From the variables' text, by their names in lower case. Other names are passed over."""
    values = {}
    faults = []
    for name, parse in _PARSERS.items():
        if name not in given:
            continue
        try:
            values[name] = parse(given[name].strip())
        except ValueError as error:
            faults.append(f"{name.upper()}: {error}")
    if faults:
        raise RelbotError(f"A setting is not valid. {'; '.join(faults)}.")
    return Settings(**values)


def _given_values() -> dict[str, str]:
    """The environment wins over the file. An empty value counts as none."""
    # utf-8-sig, because an editor's byte order mark would hide the first setting.
    in_file = dotenv_values(".env", encoding="utf-8-sig")
    given = [*in_file.items(), *os.environ.items()]
    return {name.lower(): value for name, value in given if value}


def _export_network(settings: Settings) -> None:
    """Git and urllib read only the environment, so a proxy or CA from .env is put there."""
    values = {
        "https_proxy": settings.https_proxy and settings.https_proxy.value,
        "no_proxy": settings.no_proxy,
        "SSL_CERT_FILE": settings.ssl_cert_file,
        "GIT_SSL_CAINFO": settings.ssl_cert_file,
    }
    for name, value in values.items():
        if value:
            os.environ.setdefault(name, str(value))


def _path(text: str) -> Path:
    try:
        return Path(text).expanduser()
    except RuntimeError:
        raise ValueError("the home folder that its ~ stands for is not known") from None


def _database_path(text: str) -> Path:
    return _path(text).absolute()


def _existing_file(text: str) -> Path:
    with suppress(OSError):
        if Path(text).is_file():
            return Path(text)
    raise ValueError("it must be the path of a file that relbot can read")


def _word_or_folder(text: str) -> str | Path:
    if text in ("auto", "feeds", "off"):
        return text
    folder = _path(text)
    if not folder.is_absolute():
        raise ValueError("it must be auto, feeds, off, or the full path of a folder of advisories")
    return folder


def _member_ids(text: str) -> frozenset[str]:
    ids = re.findall(r"""[^\s,;"'\[\]]+""", text)
    for member in ids or [text]:
        if not MEMBER_ID.fullmatch(member):
            where = "in a profile: More, then Copy member ID"
            raise ValueError(f"{member!r} is not a Slack member id such as U012AB3CD ({where})")
    return frozenset(ids)


def _minutes(text: str) -> int:
    with suppress(ValueError):
        number = float(text)
        if number.is_integer() and number >= 0:
            return int(number)
    raise ValueError("it must be a whole number of minutes, 0 or more")


def _host_and_port(text: str) -> Address:
    host, _, port = text.rpartition(":")
    if not port.isdecimal() or int(port) > 65535:
        raise ValueError("it must be PORT or HOST:PORT, such as 127.0.0.1:8390")
    return Address(host.strip("[]") or DEFAULT_ADDRESS.host, int(port))


def _web_address(text: str) -> str:
    # urllib's own errors quote the text, which may hold a password.
    with suppress(ValueError):
        url = urlsplit(text)
        has_host = _HOST.fullmatch(url.hostname or "")
        # Reading the port is what checks it.
        if url.scheme in ("http", "https") and has_host and url.port != 0:
            path = quote(url.path or "/", safe=_URL_SIGNS)
            query = quote(url.query, safe=_URL_SIGNS)
            return url._replace(path=path, query=query).geturl()
    raise ValueError("it must be a URL such as https://HOST/PATH or http://HOST:PORT/PATH")


def _secret(text: str) -> Secret | None:
    if not text:
        return None
    return Secret(text)


_PARSERS: dict[str, Callable[[str], Any]] = {
    "relbot_db": _database_path,
    "relbot_admins": _member_ids,
    "relbot_sync_minutes": _minutes,
    "relbot_advisories": _word_or_folder,
    "relbot_osv_url": _web_address,
    "relbot_nvd_url": _web_address,
    "relbot_listen": _host_and_port,
    "slack_bot_token": _secret,
    "slack_app_token": _secret,
    "slack_signing_secret": _secret,
    "slack_api_url": _web_address,
    "https_proxy": _secret,
    "no_proxy": str,
    "ssl_cert_file": _existing_file,
}
