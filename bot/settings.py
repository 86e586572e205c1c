"""Settings, from the environment or a .env file in the working directory."""

import os
import re
from pathlib import Path
from typing import Literal, NamedTuple

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FilePath,
    HttpUrl,
    SecretStr,
    ValidationError,
    field_validator,
)

from store.model.advisories import NO_FEEDS, Feeds
from store.model.errors import RelbotError
from store.model.slack_ids import MEMBER_ID


class Address(NamedTuple):
    host: str
    port: int


class Settings(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, frozen=True)

    relbot_db: Path = Field(default_factory=lambda: user_data_path("relbot") / "relbot.db")
    relbot_admins: frozenset[str] = frozenset()
    relbot_sync_minutes: int = Field(default=60, ge=0)
    # "auto" asks the public feeds unless a product is synced from a mirror.
    # A path names a mirrored folder of advisories.
    relbot_advisories: Literal["auto", "feeds", "off"] | Path = Field(
        default="auto", union_mode="left_to_right"
    )
    relbot_osv_url: HttpUrl = HttpUrl("https://api.osv.dev/v1/query")
    relbot_nvd_url: HttpUrl = HttpUrl("https://services.nvd.nist.gov/rest/json/cves/2.0")
    relbot_listen: Address = Address("127.0.0.1", 8390)

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    slack_api_url: HttpUrl = HttpUrl("https://slack.com/api/")

    https_proxy: SecretStr | None = None
    no_proxy: str | None = None
    ssl_cert_file: FilePath | None = None

    @property
    def advisory_feeds(self) -> Feeds:
        if isinstance(self.relbot_advisories, Path):
            return Feeds(folder=self.relbot_advisories)
        if self.relbot_advisories == "off":
            return NO_FEEDS
        despite_mirror = self.relbot_advisories == "feeds"
        return Feeds(None, str(self.relbot_osv_url), str(self.relbot_nvd_url), despite_mirror)

    @field_validator("relbot_advisories")
    @classmethod
    def _word_or_folder(cls, value: str | Path) -> str | Path:
        if isinstance(value, str):
            return value
        if not value.expanduser().is_absolute():
            raise ValueError(
                "it must be auto, feeds, off, or the full path of a folder of advisories"
            )
        return value.expanduser()

    @field_validator("relbot_db")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @field_validator("relbot_admins", mode="before")
    @classmethod
    def _member_ids(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        ids = re.findall(r"""[^\s,;"'\[\]]+""", value)
        for member in ids or [value]:
            if not MEMBER_ID.fullmatch(member):
                where = "in a profile: More, then Copy member ID"
                raise ValueError(f"{member!r} is not a Slack member id such as U012AB3CD ({where})")
        return ids

    @field_validator("relbot_listen", mode="before")
    @classmethod
    def _host_and_port(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        host, _, port = value.strip().rpartition(":")
        if not port.isdecimal() or int(port) > 65535:
            raise ValueError("it must be PORT or HOST:PORT, such as 127.0.0.1:8390")
        return Address(host.strip("[]") or "127.0.0.1", int(port))


def load_settings() -> Settings:
    try:
        settings = Settings.model_validate(_given_values())
    except ValidationError as error:
        faults = "; ".join(
            f"{str(fault['loc'][0]).upper()}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()
        )
        raise RelbotError(f"A setting is not valid. {faults}.") from None
    except (OSError, UnicodeError) as error:
        raise RelbotError(f"The file .env cannot be read as UTF-8 text: {error}.") from None
    _export_network(settings)
    return settings


def _given_values() -> dict[str, str]:
    """The environment wins over the file. An empty value counts as none."""
    # utf-8-sig, because an editor's byte order mark would hide the first setting.
    in_file = dotenv_values(".env", encoding="utf-8-sig")
    given = [*in_file.items(), *os.environ.items()]
    return {name.lower(): value for name, value in given if value}


def _export_network(settings: Settings) -> None:
    """Git and urllib read only the environment, so a proxy or CA from .env is put there."""
    values = {
        "https_proxy": settings.https_proxy and settings.https_proxy.get_secret_value(),
        "no_proxy": settings.no_proxy,
        "SSL_CERT_FILE": settings.ssl_cert_file,
        "GIT_SSL_CAINFO": settings.ssl_cert_file,
    }
    for name, value in values.items():
        if value:
            os.environ.setdefault(name, str(value))
