import pytest

from handlers.digests import watching
from handlers.digests.watching import MOST_WATCHES
from handlers.model.question import Asker, Place
from handlers.text.plain import as_text
from store.model.errors import RelbotError
from tests.fake_slack import ADMIN, MEMBER


def watch(site, words, user=MEMBER):
    return site.ask(watching.watch, words, asker=Asker(user))


def told(site, user=MEMBER):
    return "\n".join(as_text(post.summary) for post in site.messages_to(user))


@pytest.mark.parametrize(
    ("words", "entry", "matches"),
    [
        pytest.param("scrontab crashes", "Fix a crash in scrontab.", True, id="endings"),
        pytest.param("scrontab crash", "Fix a crash in sview.", False, id="every word of a few"),
        pytest.param("maxjobcount", "Honour MaxJobCount on restart.", True, id="identifier"),
        pytest.param("--ntasks-per-node", "Check ntasks_per_node early.", True, id="option"),
        pytest.param("slurmd", "Fix a leak in slurmdbd.", False, id="no near words"),
        pytest.param(
            "slurmctld deadlock reservations upgrade",
            "slurmctld - Fix a deadlock on a reservation.",
            True,
        ),
        pytest.param(
            "slurmctld deadlock reservations upgrade", "slurmctld - Fix a deadlock.", False
        ),
        pytest.param("CVE-2031-1001", "Close a hole. CVE-2031-1001.", True, id="CVE"),
        pytest.param(
            "sbcast forged token CVE-2031-1002",
            "sbcast refuses a forged token. CVE-2031-1001.",
            False,
        ),
        pytest.param("security", "Close a hole. CVE-2031-1001.", True, id="kind"),
        pytest.param(
            "slurm backfill 30.05", "Fix a stall in backfill.", True, id="product and series"
        ),
        pytest.param(
            "pmix hang", "mpi/pmix - Fix a hang on abort.", True, id="another product, named"
        ),
        pytest.param(
            "loadleveler backfill", "Fix a stall in backfill.", False, id="another product"
        ),
    ],
)
def test_what_a_watch_matches(site, words, entry, matches):
    watch(site, words)
    site.release("30.05.2", entry)
    assert (entry in told(site)) is matches


def test_an_entry_is_told_once_though_two_watches_match_and_it_is_backported(site):
    watch(site, "backfill")
    watch(site, "stall")
    site.release("30.11.1", "Fix a stall in backfill.")
    assert told(site).count("Fix a stall in backfill.") == 1
    site.release("30.05.2", "Fix a stall in backfill.")
    assert told(site) == ""
    site.release("30.05.3", "Let backfill skip drained nodes.")
    assert "drained" in told(site)


def test_what_is_loaded_already_history_and_prereleases_tell_nobody(site):
    watch(site, "logs")
    site.releases({"29.05.0": ["Rotate the logs."], "31.05.0rc1": ["Compress the logs."]})
    assert told(site) == ""
    site.release("31.05.0")
    assert "Compress the logs." in told(site)


def test_watches_are_each_persons_own(site):
    watch(site, "backfill")
    assert "backfill" in as_text(watch(site, ""))
    assert "backfill" not in as_text(watch(site, "", ADMIN))
    assert "no watch" in site.ask(watching.unwatch, "backfill").headline
    assert watch(site, "list") == watch(site, "")
    assert watch(site, "").private


def test_an_ended_watch_tells_nothing(site):
    watch(site, "Backfill stall")
    assert "Already" in watch(site, '"backfill  stall"').headline
    site.ask(watching.unwatch, "backfill STALL", asker=Asker(MEMBER))
    site.release("30.05.2", "Fix a stall in backfill.")
    assert told(site) == ""


@pytest.mark.parametrize(
    ("words", "cause"), [("the bug", "nearly everything"), ("x" * 201, "at most 200")]
)
def test_a_useless_watch_is_refused(site, words, cause):
    with pytest.raises(RelbotError, match=cause):
        watch(site, words)


def test_watches_have_a_limit(site):
    for number in range(MOST_WATCHES):
        watch(site, f"node{number}")
    with pytest.raises(RelbotError, match="limit"):
        watch(site, "backfill")


def test_the_terminal_has_nobody_to_tell(site):
    with pytest.raises(RelbotError, match="in Slack"):
        site.ask(watching.watch, "backfill", place=Place(private=True))


def test_a_watch_tells_once_of_an_advisory_that_comes_before_any_release(site):
    watch(site, "forged message")
    watch(site, "backfill", user=ADMIN)
    site.advisory("CVE-2031-1001")
    assert "A forged message gets past the check (1001)" in told(site)
    assert told(site, ADMIN) == ""
    site.advisory("CVE-2031-1001", summary="A forged message, worded anew.", database="NVD")
    assert told(site) == ""


def test_a_watch_finds_an_advisory_by_its_id(site):
    watch(site, "CVE-2031-1002")
    site.advisory("CVE-2031-1001")
    site.advisory("CVE-2031-1002")
    message = told(site)
    assert "CVE-2031-1002" in message
    assert "CVE-2031-1001" not in message


def test_an_advisory_is_no_news_to_a_watch_that_was_sent_its_fix(site):
    watch(site, "CVE-2031-1001")
    site.release("30.05.2", "Close a hole. CVE-2031-1001.")
    assert told(site)
    site.advisory("CVE-2031-1001")
    assert told(site) == ""


def test_an_advisory_from_before_the_watch_is_history(site):
    site.advisory("CVE-2031-1001")
    watch(site, "forged message")
    assert told(site) == ""
