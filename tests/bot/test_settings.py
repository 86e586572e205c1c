import os
import traceback
from dataclasses import fields
from unittest import mock

import pytest

from bot.settings import Settings, load_settings, parse_settings
from bot.slack.client import make_client
from store.model.errors import RelbotError


@pytest.fixture
def dot_env(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(os.environ, {"HOME": str(tmp_path)}, clear=True):
        yield tmp_path / ".env"


@pytest.mark.parametrize("written", ["U01,W02", "U01, W02", '"U01 W02"', '["U01", "W02"]'])
def test_admins_are_a_list_however_it_is_punctuated(dot_env, written):
    dot_env.write_text(f"RELBOT_ADMINS={written}\r\n", encoding="utf-8-sig")
    assert load_settings().relbot_admins == {"U01", "W02"}


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("RELBOT_ADMINS=@ann", "'@ann' is not a Slack member id"),
        pytest.param(
            "RELBOT_ADMINS=,",
            "not a Slack member id",
            id="would fall back to the workspace's admins",
        ),
        ("RELBOT_SYNC_MINUTES=-1", "RELBOT_SYNC_MINUTES"),
        ("RELBOT_SYNC_MINUTES=1.5", "RELBOT_SYNC_MINUTES: it must be a whole number"),
        ("RELBOT_DB=~no-such-user/relbot.db", "RELBOT_DB: the home folder"),
        ("RELBOT_OSV_URL=ftp://localhost/", "RELBOT_OSV_URL: it must be a URL"),
        ("RELBOT_NVD_URL=http://localhost:99999/", "RELBOT_NVD_URL: it must be a URL"),
        ("RELBOT_LISTEN=x\nSLACK_API_URL=x", "RELBOT_LISTEN: .*; SLACK_API_URL: "),
        ("RELBOT_LISTEN=localhost", "HOST:PORT"),
        ("SLACK_API_URL=nowhere", "SLACK_API_URL"),
        ("SSL_CERT_FILE=missing.pem", "SSL_CERT_FILE"),
    ],
)
def test_a_wrong_setting_is_named(dot_env, line, said):
    dot_env.write_text(line)
    with pytest.raises(RelbotError, match=said):
        load_settings()


def test_a_name_may_be_in_any_case_and_a_value_padded(dot_env):
    dot_env.write_text('Relbot_Sync_Minutes=" 05 "\nslack_bot_token=" xoxb-1 "\nHTTPS_PROXY=" "')
    settings = load_settings()
    assert settings.relbot_sync_minutes == 5
    assert settings.slack_bot_token.value == "xoxb-1"
    assert settings.https_proxy is None


@pytest.mark.parametrize("name", [field.name for field in fields(Settings)])
def test_every_setting_can_be_given(name):
    values = {
        "relbot_admins": "U01",
        "relbot_sync_minutes": "5",
        "relbot_listen": "9000",
    }
    value = values.get(name, __file__)
    if name.endswith("_url"):
        value = "http://localhost/"
    assert parse_settings({name: value}) != Settings()


@pytest.mark.parametrize(
    "name", ["slack_bot_token", "slack_app_token", "slack_signing_secret", "https_proxy"]
)
def test_a_secret_is_not_printed(name):
    settings = parse_settings({name: "hunter2"})
    assert "hunter2" not in f"{settings} {settings!r} {getattr(settings, name)}"


@pytest.mark.parametrize("url", ["http://ann:hunter2", "http://ann:hunter2@[localhost/"])
def test_a_wrong_url_is_not_echoed(url):
    with pytest.raises(RelbotError, match="SLACK_API_URL") as raised:
        parse_settings({"slack_api_url": url})
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("url", ["http://localhost:1/api", "http://localhost:1/api/"])
def test_slacks_address_needs_no_final_slash(url):
    client = make_client(parse_settings({"slack_api_url": url}))
    assert client.base_url == "http://localhost:1/api/"


def test_health_stays_on_loopback_when_only_a_port_is_given(dot_env):
    dot_env.write_text("RELBOT_LISTEN=9000")
    assert load_settings().relbot_listen == ("127.0.0.1", 9000)


def test_a_proxy_and_ca_in_the_file_reach_git_but_tokens_do_not(dot_env):
    dot_env.write_text(
        f"HTTPS_PROXY=http://127.0.0.1:3128\nSSL_CERT_FILE={dot_env}\nSLACK_BOT_TOKEN=xoxb-secret"
    )
    assert "xoxb-secret" not in repr(load_settings()) + repr(os.environ)
    assert (os.environ["https_proxy"], os.environ["GIT_SSL_CAINFO"]) == (
        "http://127.0.0.1:3128",
        str(dot_env),
    )


@pytest.mark.parametrize(
    ("no_proxy", "proxy"), [("other.example", "http://127.0.0.1:3128"), ("localhost", None)]
)
def test_no_proxy_is_obeyed(dot_env, no_proxy, proxy):
    dot_env.write_text(
        f"HTTPS_PROXY=127.0.0.1:3128\nNO_PROXY={no_proxy}\nSLACK_API_URL=http://localhost:1/api/"
    )
    assert make_client(load_settings()).proxy == proxy
