"""The judging of an upgrade, on a made-up source tree and made-up notes."""

from dataclasses import replace
from itertools import pairwise

import pytest

from handlers.questions.upgrade.lines import concern_line
from handlers.questions.upgrade.request import witnesses_of
from handlers.text.plain import line_text
from store.ingest import loading
from store.rules.upgrade.concerns import Consequence
from store.rules.upgrade.for_users import user_news
from store.rules.upgrade.plan import plan_upgrade
from store.rules.upgrade.ranking import MOST_LINES
from store.store import Store
from tests.asking import load, news, release
from tests.repos import Repo

SPEC = (
    "%bcond_with {option}\n{more}%if %{{with x}}\nRequires: {optional}\n%endif\n"
    "%package {package}\n"
)
FLAG = 'static slurm_cli_opt_t o = {{\n\t.name = "{}",\n\t.set_func_sbatch = f,\n}};\n'
KEYS = 's_p_options_t slurm_conf_options[] = {\n\t{"QuietHours", S_P_STRING},\n\t{NULL}\n};\n'
NOTES = {
    "31.11.0": [
        "sbatch - Remove --gather.",
        "Validate the hours in QuietHours.",
        "A job with --alone is now rejected if it asks to share.",
        "Improve the debug message about idle nodes.",
    ],
    "31.05.0": ["sbatch - Change how --brief-lived counts its tasks, which is now required."],
    "30.11.0": ["Tidy the build."],
}
FLAGS = {
    "30.11.0": ["gather", "unsung", "comes-back", "alone"],
    "31.05.0": ["gather", "unsung", "brief-lived", "alone"],
    "31.11.0": ["other", "comes-back", "alone"],
}


def unit(name, after="a", account="", flags="-D"):
    start = f"ExecStart=@sbindir@/{name} {flags} $OPTIONS"
    return f"[Unit]\nAfter={after}\n[Service]\n{account}{start}\n"


def tree(version):
    is_new = version == "31.11.0"
    files = {
        "NEWS": news({number: entries for number, entries in NOTES.items() if number <= version}),
        "src/common/slurm_opt.c": "".join(map(FLAG.format, FLAGS[version])),
        "src/common/read_config.c": KEYS,
        "src/slurmctld/main.c": "int main(void)\n{\n\trun();\n}\n",
        "etc/slurmctld.service.in": unit("slurmctld"),
        "etc/slurmd.service.in": unit("slurmd"),
        "etc/slurmdbd.service.in": unit("slurmdbd"),
        "slurm.spec": SPEC.format(option="oldsql", more="", optional="libold", package="torque"),
        "src/plugins/data_parser/v0.0.61/api.c": "int api;\n",
        "src/plugins/data_parser/v0.0.60/api.c": "int api;\n",
    }
    if is_new:
        files |= {
            "src/slurmctld/main.c": (
                'int main(void)\n{\n\tfatal("QuietHours has no such hour");\n}\n'
            ),
            "etc/slurmctld.service.in": unit("slurmctld", account="User=warden\n"),
            "etc/slurmd.service.in": unit("slurmd", flags="--managed"),
            "etc/slurmdbd.service.in": unit("slurmdbd", after="b"),
            "slurm.spec": SPEC.format(
                option="yaml", more="Requires: libnew\n", optional="libother", package="gate"
            ),
            "src/plugins/data_parser/v0.0.60/api.c": None,
        }
    return files


def plan_of(store, start, target):
    library = store.library()
    notes = library.products["slurm"]
    return plan_upgrade(
        witnesses_of(notes, store, library), release(notes, start), release(notes, target)
    )


def lines(concerns):
    return [line_text(concern_line(concern)) for concern in concerns]


def groups_of(plan):
    """Each line, with the group that it stands in."""
    (hop,) = plan.hops
    return [(line, group) for group in Consequence for line in lines(hop.having(group))]


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plan")
    repo = Repo(folder / "upstream")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    for version in sorted(NOTES):
        repo.commit(
            tree(version), f"Work towards {version}", date=f"20{version[:2]}-{version[3:5]}-01"
        )
        repo.tag(f"slurm-{version.replace('.', '-')}-1")
    store = Store(folder / "relbot.db")
    loading.sync(store, "slurm", str(repo.path))
    return plan_of(store, "30.11.0", "31.11.0")


@pytest.mark.parametrize(
    ("words", "consequence"),
    [
        pytest.param(
            "slurmctld.service has User=warden", Consequence.STOPS, id="a unit needs an account"
        ),
        pytest.param(
            "Validate the hours in QuietHours",
            Consequence.STOPS,
            id="a new fatal message bears a note out",
        ),
        pytest.param(
            "slurmd.service has ExecStart=… --managed",
            Consequence.NEEDS_ACTION,
            id="a new command line",
        ),
        pytest.param(
            "v0.0.60 is removed in 31.11.0", Consequence.NEEDS_ACTION, id="a REST version is gone"
        ),
        pytest.param(
            "lose slurm-torque, and gain slurm-gate", Consequence.NEEDS_ACTION, id="packages"
        ),
        pytest.param("lose --with oldsql", Consequence.NEEDS_ACTION, id="a build option"),
        pytest.param("gain libnew by", Consequence.NEEDS_ACTION, id="a requirement of every build"),
        pytest.param("Rebuild SPANK", Consequence.NEEDS_ACTION, id="what every new series needs"),
        pytest.param(
            "--gather",
            Consequence.USERS_NOTICE,
            id="a removal in the source and the notes, listed once",
        ),
        pytest.param(
            "--unsung of sbatch", Consequence.USERS_NOTICE, id="a removal that no note tells of"
        ),
        pytest.param("debug message", Consequence.OTHER, id="inner workings"),
    ],
)
def test_each_thing_stands_under_its_consequence(plan, words, consequence):
    (found,) = (group for line, group in groups_of(plan) if words in line)
    assert found is consequence


@pytest.mark.parametrize("words", ["slurmdbd.service", "libother", "v0.0.61"])
def test_a_units_order_an_optional_requirement_and_what_stays_are_no_concern(plan, words):
    assert words not in " ".join(lines(plan.concerns))


def test_users_hear_nothing_of_an_option_that_came_and_went_on_the_way(plan):
    assert "--brief-lived" in " ".join(lines(plan.concerns))
    told = user_news(plan)
    assert {line.partition(" (")[0] for line in lines(told.to_change + told.different)} == {
        "sbatch - Remove --gather.",
        "A job with --alone is now rejected if it asks to share.",
        "Options that left the source in 31.11.0: --unsung of sbatch.",
    }


def test_users_hear_nothing_of_an_option_that_a_later_hop_brings_back(plan):
    notes = plan.notes
    stops = [release(notes, label) for label in sorted(NOTES)]
    hops = [
        hop
        for start, end in pairwise(stops)
        for hop in plan_upgrade(plan.witnesses, start, end).hops
    ]
    by_way_of = replace(plan, hops=hops)
    assert "--comes-back" in " ".join(lines(by_way_of.concerns))
    assert "--comes-back" not in " ".join(lines(user_news(by_way_of).to_change))


def test_the_short_lists_are_capped_and_the_overflow_is_kept(store):
    removals = [f"Remove the --{'x' * n}-mode option of tool{n}." for n in range(1, 61)]
    load(store, news({"31.05.0": removals, "30.11.0": ["Fix a leak."]}))
    (hop,) = plan_of(store, "30.11.0", "31.05.0").hops
    short = hop.short_lists
    assert len(short) == MOST_LINES
    assert {concern.change.text for concern in short + hop.smaller_risks if concern.change} == set(
        removals
    )


@pytest.mark.parametrize(
    ("name", "summary"),
    [
        (
            "RELEASE_NOTES",
            "RELEASE NOTES FOR SLURM VERSION 31.05\n\nHIGHLIGHTS\n==========\n -- {}\n",
        ),
        (
            "RELEASE_NOTES.md",
            "# Release Notes for Slurm 31.05\n\n## Configuration Changes - slurm.conf\n\n* {}\n",
        ),
    ],
)
def test_what_upstream_singles_out_outranks_the_full_list_in_either_layout(store, name, summary):
    load(store, news({"31.05.0": ["Idle nodes are counted afresh."], "30.11.0": ["Fix a leak."]}))
    load(store, summary.format("Queues are walked from the back."), name, "slurm")
    groups = groups_of(plan_of(store, "30.11.0", "31.05.0"))
    placed = {line.partition(" (")[0]: group for line, group in groups}
    assert placed["Queues are walked from the back."] is Consequence.NEEDS_ACTION
    assert placed["Idle nodes are counted afresh."] is Consequence.OTHER
