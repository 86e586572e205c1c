import subprocess
from dataclasses import replace

import pytest

from store.ingest import loading
from store.model.facts import Name
from store.rules.upgrade.differences import Differences
from tests.source_repo import synced_store

LOST = "JobId=%s lost the thread of the queue after %u steps"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return synced_store(tmp_path_factory.mktemp("facts"))


@pytest.fixture
def slurm(store):
    return store.catalog.product("slurm")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("since when is there quiethours", None),
        ("since when is there QuietHours", Name("key", "QuietHours", "slurm.conf")),
        ("QuietHours in /etc/slurm/slurm.conf", Name("key", "QuietHours", "slurm.conf")),
        ("Colour on a PartitionName line", Name("key", "Colour", "slurm.conf PartitionName")),
        ("what colour are the nodes", None),
        (
            "SchedulerParameters=greedy",
            Name("suboption", "greedy", "slurm.conf SchedulerParameters"),
        ),
        (
            "SchedulerParameters=queue_depth=5",
            Name("suboption", "queue_depth", "slurm.conf SchedulerParameters"),
        ),
        (
            "the lazy_start option of SchedulerParameters",
            Name("suboption", "lazy_start", "slurm.conf SchedulerParameters"),
        ),
        (
            "SchedulerParameters=made_up",
            Name("suboption", "made_up", "slurm.conf SchedulerParameters"),
        ),
        ("SelectType=select/old_fit", Name("plugin", "select/old_fit")),
        ("when did old_fit go", Name("plugin", "select/old_fit")),
        ("sbatch's --spread-out", Name("flag", "--spread-out", "sbatch")),
        ("the spread-out option of sbatch", Name("flag", "--spread-out", "sbatch")),
        ("does sinfo have --spread-out", Name("flag", "--spread-out", "sinfo")),
        ("who has --job-name", Name("flag", "--job-name")),
        ("the queued column of sacct", Name("field", "Queued", "sacct")),
        ('sacct: error: Invalid field requested: "waited"', Name("field", "Waited", "sacct")),
        ("sacct says that my job was queued twice", None),
        ("'struct job_form' has no member named 'wishes'", Name("member", "wishes", "job_form_t")),
        ("job_form_t.wishes", Name("member", "wishes", "job_form_t")),
        ("undefined symbol: slurm_peek_queue", Name("symbol", "slurm_peek_queue")),
        ("when was the sinfo command added", Name("program", "sinfo")),
        ("sinfo --no-such-flag since when", None),
        ("sinfo hangs", None),
    ],
)
def test_names_are_resolved_with_their_context(store, slurm, text, expected):
    assert store.facts.names_in(slurm, text) == tuple(filter(None, [expected]))


@pytest.mark.parametrize(
    ("text", "formats", "error_text"),
    [
        (
            (
                "[2026-01-02T03:04:05] error: walk_queue: "
                "JobId=7 lost the thread of the queue after 12 steps"
            ),
            (LOST,),
            "",
        ),
        ("what is 'JobId=7_2(9) lost the thread of the'", (LOST,), ""),
        ('it says "... the thread of the queue after 12 steps"', (LOST,), ""),
        (
            "sbatch: error: Job was turned away: No node has room for this request",
            ("Job was turned away: %m",),
            "No node has room for this request",
        ),
        (
            "users keep getting No node has room for this request",
            (),
            "No node has room for this request",
        ),
    ],
)
def test_a_pasted_line_leads_to_its_format(store, slurm, text, formats, error_text):
    message = store.facts.message_in(slurm, text)
    assert (message.formats, message.error_text) == (formats, error_text)
    assert message.pasted in text


@pytest.mark.parametrize(
    "text",
    [
        "a gres of unknown type crashes it",
        "my job was turned away today",
        "we lost the thread",
        '" OR * NEAR(',
        "",
    ],
)
def test_prose_is_not_a_message(store, slurm, text):
    assert store.facts.message_in(slurm, text) is None


def differences(store, slurm, older, newer):
    history = store.facts.difference_history(slurm)
    return history.between(slurm.version(older), slurm.version(newer))


def test_differences_between_two_releases(store, slurm):
    found = differences(store, slurm, "22.05.1", "23.11.0")
    assert "queue_t" in found.redeclared
    (default,) = found.defaults
    assert (default.name.name, default.since.label) == ("queue_depth", "23.02.0")
    assert (default.before, default.after) == ("The default is 100.", "The default is 500.")


def test_there_are_no_differences_within_a_run_or_before_the_first_release_read(store, slurm):
    assert differences(store, slurm, "23.02.0", "23.02.1") == Differences([], [], [])
    assert differences(store, slurm, "20.02.0", "23.02.1") == Differences()


def test_nothing_is_remembered_after_a_sync_or_a_forget(tmp_path):
    store = synced_store(tmp_path)
    slurm = store.catalog.product("slurm")
    line = "error: JobId=7 lost the thread of the queue after 12 steps"
    assert store.facts.message_in(slurm, line)
    (name,) = store.facts.names_in(slurm, "QuietHours")

    upstream = tmp_path / "upstream"
    subprocess.run(["git", "-C", upstream, "tag", "slurm-24-05-0-1"], check=True)
    loading.sync(store, "slurm", str(upstream))
    (fact,) = store.facts.rows.named("slurm", name.name, kinds=[name.kind])
    assert fact.lifetime.last == slurm.version("24.05.0")

    loading.forget(store, "slurm")
    assert store.facts.names_in(slurm, "QuietHours") == ()
    assert store.facts.message_in(slurm, line) is None


def test_another_products_formats_do_not_crowd_out_ones_own(tmp_path):
    store = synced_store(tmp_path)
    rows, line = store.facts.rows, "error: JobId=7 lost the thread of the queue after 3 steps"
    lost = rows.named("slurm", LOST)[0]
    shorter = replace(lost, name="lost the thread of the queue after %d steps")
    rows.replace("other", rows.reading("slurm"), rows.releases("slurm"), [shorter])

    assert store.facts.message_in(store.product("slurm"), line).formats == (LOST,)
    assert store.facts.message_in(store.product("other"), line).formats == (shorter.name,)


def test_a_short_message_is_found_among_many_that_begin_like_it(tmp_path):
    store = synced_store(tmp_path)
    rows = store.facts.rows
    lost = rows.named("slurm", LOST)[0]
    formats = [f"Invalid queue name (rule {number}) for %s" for number in range(100)]
    facts = [replace(lost, name=format) for format in [*formats, "Invalid queue name: %s"]]
    rows.replace("other", rows.reading("slurm"), rows.releases("slurm"), facts)

    message = store.facts.message_in(store.product("other"), "error: Invalid queue name: short")
    assert message.formats == ("Invalid queue name: %s",)
