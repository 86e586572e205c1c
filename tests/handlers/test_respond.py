"""Commands, and who may see what."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from handlers.model.answer import Answer, Quote, SyncJob
from handlers.model.question import Asker, Place
from handlers.text.plain import as_markdown, as_text
from tests.asking import ADMIN, IN_PRIVATE, ask, said, state

MEMBER = Asker("U0MEMBER")
TEAM, OPEN = Place("C0TEAM", internal=True), Place("C0OPEN", internal=True)
TEAM_NOW_SHARED = Place("C0TEAM", internal=False)


@pytest.fixture
def site(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.5")
    ask(sample_store, "team here", place=TEAM)
    return sample_store


@pytest.mark.parametrize(
    "question",
    [
        "is prod exposed to CVE-2023-49933",
        "are we exposed to CVE-2023-49933",
        "cluster list",
        "upgrade prod",
    ],
)
@pytest.mark.parametrize(
    ("asker", "place", "told", "privately"),
    [
        (ADMIN, IN_PRIVATE, True, False),
        (ADMIN, TEAM, True, False),
        (ADMIN, OPEN, True, True),
        (ADMIN, TEAM_NOW_SHARED, True, True),
        (MEMBER, IN_PRIVATE, False, False),
        (MEMBER, TEAM, True, False),
        (MEMBER, OPEN, False, False),
        (MEMBER, TEAM_NOW_SHARED, False, False),
    ],
)
def test_site_data_goes_by_destination(site, question, asker, place, told, privately):
    answer = ask(site, question, asker, place)
    assert ("23.02.5" in as_text(answer), answer.private) == (told, privately)


def test_an_outsider_cannot_tell_whether_a_cluster_exists(site, store):
    answers = [
        said(site, f"is {name} exposed to CVE-2023-49933", asker=MEMBER)
        for name in ("prod", "nope")
    ]
    assert answers[0] == answers[1].replace("nope", "prod")


def test_a_public_answer_mentions_clusters_only_where_they_may_be_seen(site):
    assert "prod (23.02.5) lacks this fix" in said(
        site, "when was the scrontab month bug fixed", place=TEAM
    )
    assert "prod" not in said(site, "when was the scrontab month bug fixed", place=OPEN)


@pytest.mark.parametrize(
    "command",
    [
        "cluster set x slurm 24.05.1",
        "cluster remove prod",
        "team here",
        "team off",
        "follow munge",
        "ingest",
        "digest add daily at 9",
    ],
)
def test_only_admins_change_anything_and_a_refusal_says_how_to_become_one(site, command):
    assert "RELBOT_ADMINS=U0MEMBER" in said(site, command, asker=MEMBER, place=TEAM)
    assert [cluster.name for cluster in site.site.clusters()] == ["prod"]


def test_a_shared_channel_cannot_become_a_team_channel(sample_store):
    assert ask(sample_store, "team here", place=Place("C0SHARED")).intent == "error"
    assert not sample_store.site.team_channels()


def test_a_cluster_runs_several_products_and_keeps_who_changed_what(site):
    ask(site, "cluster set prod LoadLeveler 5.1.0.14 on AIX")
    ask(site, "cluster set prod slurm slurm-23.2.7-1.el8.x86_64")
    (cluster,) = site.site.clusters()
    assert [(each.version, each.platform) for each in cluster.installations] == [
        ("5.1.0.14", "aix"),
        ("23.02.7", None),
    ]
    assert "(U0ADMIN): set slurm 23.02.5" in said(site, "cluster log prod")
    ask(site, "cluster remove prod")
    assert not site.site.clusters()


def test_a_version_newer_than_the_notes_is_accepted_and_never_called_safe(site):
    ask(site, "cluster set prod slurm 99.05.1")
    assert state(ask(site, "which CVEs are open on prod")) == "unknown"
    assert ask(site, "is prod exposed to CVE-2023-49933").headline.endswith(
        "going by the advisory's range alone"
    )


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("cluster set prod slurm", "no version"),
        ("cluster set prod slurm 23.02", "whole series"),
        ("cluster set prod nonesuch 1.0", "no product"),
        ("cluster set srun slurm 23.02.5", "already means something"),
        ("cluster set prod ll 5.1.0.14 solaris", "not a platform"),
        ("cluster remove dev", 'no cluster called "dev"'),
        ("follow https://example.org/x", "a product that I can follow"),
        ("x" * 4001, "4,000 characters"),
    ],
)
def test_bad_input_names_its_cause(site, command, cause):
    answer = ask(site, command)
    assert answer.intent == "error"
    assert cause in answer.headline


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("clsuter list", "cluster list"),
        ("cluster add a slurm 23.02.5", "cluster set a slurm 23.02.5"),
        ("stauts", "status"),
    ],
)
def test_a_mistyped_command_gets_the_right_one_suggested(site, typed, meant):
    assert f"Did you mean {meant}?" in said(site, typed)


@pytest.mark.parametrize(
    "question",
    [
        "cluster name mismatch on restart",
        "status of the SIGPIPE fix",
        "batch jobs hang",
        "help output is wrong",
    ],
)
def test_a_question_may_start_like_a_command(site, question):
    assert ask(site, question).intent == "when"


def test_follow_only_records_what_to_sync(store):
    assert ask(store, "follow Open MPI").job == SyncJob("openmpi")
    assert "Last synced: never" in said(store, "status")


def test_an_empty_database_says_how_to_load_notes(store):
    assert "relbot sync slurm" in said(store, "when was the SIGPIPE bug fixed")


def test_a_password_in_a_question_is_not_repeated(site):
    answer = ask(site, "slurmdbd fails with StoragePass=hunter2 set")
    assert "hunter2" not in as_text(answer) + repr(answer.suggestions)


def test_a_report_keeps_upstreams_words_from_becoming_markup():
    answer = Answer("when", "Fixed", (Quote("Fix <b> and [a](b) in *my_job*."),))
    assert as_markdown(answer) == "# Fixed\n\n> Fix \\<b\\> and \\[a\\](b) in \\*my_job\\*.\n"


PIECES = """is does which between to from and in on ? 23.02.5 23.11 \
21.08.9 0.2.17 5.1.0.14 99.9.9 latest prod we
lose CVE-2023-49933 CVEs slurm/265 ticket 12 commit abc1234 v0.0.37 \
standard_out API regressions released AIX LL safe
upgrade SelectType=select/cons_res sattach crash fix reverted history supported mandatory that
downgrade munge " ( \\ \0 §"""


@settings(
    max_examples=600,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.lists(
        st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=7), min_size=1, max_size=2
    )
)
def test_any_jumble_of_words_gets_an_answer(site, conversation):
    subject = None
    for words in conversation:
        answer = ask(site, " ".join(words), subject=subject)
        subject = answer.subject
        assert as_text(answer).startswith(answer.headline)


@pytest.mark.parametrize(
    "text",
    [
        "watch StoragePass=otter",
        "cluster config prod ```StoragePass=otter```",
        "digest preview for StoragePass=otter",
        "wacth SLURM_JWT=otter",
        "watch mysql -u slurm -potter",
    ],
)
def test_a_command_with_a_password_is_neither_run_nor_echoed(site, text):
    answer = ask(site, text)
    assert (answer.intent, answer.suggestions) == ("error", ())
    assert "otter" not in as_text(answer) + said(site, "watches")


@pytest.mark.parametrize("text", ["timeline prod", "digest preview for prod"])
def test_a_command_that_names_a_cluster_is_answered_aside_in_an_open_channel(site, text):
    answer = ask(site, text, ADMIN, OPEN)
    assert answer.private
    assert answer.intent != "error"


@pytest.mark.parametrize("text", ["watch command hangs in sinfo?", "follow up: sattach crash"])
def test_a_question_that_starts_like_a_command_is_a_question(site, text):
    assert ask(site, text).intent == "when"


def test_a_mistyped_upgrade_is_offered_again(site):
    assert [each.question for each in ask(site, "upgarde prod").suggestions] == ["upgrade prod"]


def test_it_after_a_plan_covers_the_cluster(site):
    plan = ask(site, "upgrade prod to 24.05")
    assert "prod" in ask(site, "is it vulnerable?", subject=plan.subject).headline


@pytest.mark.parametrize("text", ["help", "status", "timeline", "timeline slurm"])
def test_a_command_that_names_no_cluster_is_answered_in_the_open(site, text):
    answer = ask(site, text, ADMIN, OPEN)
    assert not answer.private
    assert "prod runs" not in as_text(answer)


def test_a_log_line_of_the_jwt_plugin_is_no_password(site):
    assert "password" not in said(site, "error: auth/jwt: Could not load key file")
