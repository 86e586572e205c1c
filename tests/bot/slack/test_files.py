import logging

import pytest
from yarl import URL

from bot.slack.files import may_have_token
from store.model.limits import MAX_DOCUMENT_BYTES
from tests.asking import news
from tests.fake_slack import ADMIN, MEMBER, FakeSlack


def news_file(version, entry):
    return news({version: [entry]}).encode()


async def test_attached_notes_are_read_and_a_namesake_does_not_replace_them(slack):
    for version, entry in (
        ("22.05.3", "Fix the zebra daemon hanging."),
        ("22.05.4", "Fix the okapi plugin."),
    ):
        files = [slack.attach("NEWS", news_file(version, entry))]
        report = await slack.answer(
            slack.dm("ingest", ADMIN, subtype="file_share", files=files), count=2
        )
        assert version in report.text
    assert "22.05.3" in (await slack.answer(slack.dm("when was the zebra daemon hang fixed"))).text


async def test_only_an_admin_can_ingest(slack, sample_store):
    before = sample_store.documents.all()
    post = await slack.answer(
        slack.dm("ingest", MEMBER, files=[slack.attach("NEWS", news_file("22.05.3", "Fix it."))])
    )
    assert "RELBOT_ADMINS" in post.text
    assert sample_store.documents.all() == before


async def test_a_password_in_an_upload_is_not_stored_logged_or_echoed(
    slack, site, sample_store, caplog
):
    file = slack.attach(
        "slurmdbd.conf", b"StorageType=accounting_storage/mysql\nStoragePass=hunter2\n"
    )
    stub = {"id": file["id"], "file_access": "check_file_info"}
    with caplog.at_level(logging.INFO):
        await slack.answer(slack.dm("cluster config hal", ADMIN, files=[stub]))
        await slack.answer(slack.dm("ingest", ADMIN, files=[file]), count=2)
    assert site.clusters()[0].configs
    stored = b"".join(path.read_bytes() for path in sample_store.folder.glob("sample.db*"))
    assert b"hunter2" not in stored
    assert "hunter2" not in caplog.text + str(slack.posts)


async def test_the_token_goes_to_no_other_host(slack):
    async with FakeSlack() as elsewhere:
        post = await slack.answer(slack.dm("ingest", ADMIN, files=[elsewhere.attach("NEWS", b"x")]))
    assert "not stored in Slack" in post.text
    assert not elsewhere.scopes_used


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"is_external": True}, "not stored in Slack"),
        ({"size": MAX_DOCUMENT_BYTES + 1}, "larger than"),
    ],
)
async def test_a_file_that_is_unfit_is_refused_before_it_is_fetched(slack, change, said):
    post = await slack.answer(
        slack.dm("ingest", ADMIN, files=[slack.attach("NEWS", b"x") | change])
    )
    assert said in post.text
    assert "files:read" not in slack.scopes_used


async def test_a_sign_in_page_is_not_taken_for_the_file(slack):
    slack.withheld.add("files:read")
    post = await slack.answer(
        slack.dm("ingest", ADMIN, files=[slack.attach("NEWS", news_file("22.05.3", "Fix it."))])
    )
    assert "files:read" in post.text


async def test_an_answers_file_is_uploaded(slack):
    post = await slack.answer(slack.dm("can we go straight from 20.11.9 to 24.05.8"), count=2)
    assert post.file[0].endswith(".md")
    assert b"- [ ]" in post.file[1]


async def test_a_refused_upload_is_reported(slack):
    slack.withheld.add("files:write")
    post = await slack.answer(slack.dm("can we go straight from 20.11.9 to 24.05.8"), count=2)
    assert "missing_scope" in post.text


async def test_a_redirect_within_slack_is_followed_with_the_token(slack):
    slack.file_redirects = [slack.url, ""]
    files = [slack.attach("NEWS", news_file("22.05.3", "Fix the okapi plugin."))]
    assert "22.05.3" in (await slack.answer(slack.dm("ingest", ADMIN, files=files), count=2)).text


async def test_a_redirect_out_of_slack_is_not_followed_and_no_scope_is_blamed(slack):
    async with FakeSlack() as elsewhere:
        slack.file_redirects = [elsewhere.url]
        post = await slack.answer(slack.dm("ingest", ADMIN, files=[slack.attach("NEWS", b"x")]))
    assert "not one of its own hosts" in post.text
    assert not elsewhere.scopes_used


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("https://files.slack.com/f", True),
        ("https://files-origin.slack.com/f", True),
        ("https://acme.enterprise.slack.com/f", True),
        ("http://files.slack.com/f", False),
        ("https://files.slack.com:8443/f", False),
        ("https://notslack.com/f", False),
        ("https://files.slack.com.example.org/f", False),
    ],
)
def test_which_hosts_may_have_the_token(url, trusted):
    assert may_have_token(URL(url), URL("https://slack.com/api/")) is trusted


async def test_a_file_with_a_password_sent_to_ingest_is_warned_of(slack):
    files = [
        slack.attach(
            "slurmdbd.conf", b"StorageType=accounting_storage/mysql\nStoragePass=hunter2\n"
        )
    ]
    await slack.answer(slack.dm("ingest", ADMIN, files=files), count=2)
    assert sum("slurmdbd.conf seems to hold a password" in post.text for post in slack.posts) == 1


async def test_a_command_that_takes_no_file_says_so(slack):
    post = await slack.answer(
        slack.dm("status", files=[slack.attach("slurmctld.log", b"error: it broke")])
    )
    assert "did not use slurmctld.log" in post.text


async def test_a_forwarded_file_is_ingested_whatever_was_said_with_it(slack):
    forward = {
        "is_share": True,
        "text": "new notes",
        "files": [slack.attach("NEWS", news_file("22.05.3", "Fix it."))],
    }
    report = await slack.answer(slack.dm("ingest", ADMIN, attachments=[forward]), count=2)
    assert "Slurm, 1 entry" in report.text
