import json
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

import store.catalog
from bot.cli import app
from tests.checking import QUIET


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RELBOT_DB", str(tmp_path / "data" / "relbot.db"))


@pytest.fixture
def run(tmp_path):
    def run(files, *arguments):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return CliRunner().invoke(app, ["check", *arguments])

    return run


def test_a_fatal_setting_gives_its_place_and_exit_status_1(run):
    text = QUIET.replace("cons_tres", "cons_res") + "JobCompPass=otter\n"
    result = run({"slurm.conf": text}, "slurm.conf", "--version", "25.11.7", "--json")
    record = json.loads(result.stdout)
    assert (result.exit_code, record["version"]) == (1, "25.11.7")
    assert record["settings"] == [
        {
            "file": "slurm.conf",
            "line": 5,
            "setting": "SelectType=select/cons_res",
            "effect": "fatal",
            "since": "23.11.0",
            "advice": "This plugin was removed. Write select/cons_tres instead.",
        }
    ]
    assert "otter" not in result.output


def test_a_warning_does_not_fail_and_no_database_is_made(run, tmp_path):
    result = run({"slurm.conf": QUIET + "FastSchedule=1"}, "slurm.conf", "--version", "24.11")
    assert result.exit_code == 0
    assert "on Slurm 24.11.7: I found nothing fatal; 1 warning" in result.stdout
    assert "which I know from 17.11.0 to" in result.stdout
    assert not (tmp_path / "data").exists()


def test_every_finding_is_printed(run):
    text = QUIET + "".join(f"Zebra{number}=1\nProlog=/p\n" for number in range(30))
    assert (
        run({"slurm.conf": text}, "slurm.conf", "--version", "24.11").stdout.count("No release")
        == 30
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nothing.conf --version 24.11", "nothing.conf cannot be read"),
        (
            "slurm.conf letter.txt --version 24.11",
            "letter.txt: not read: it is not a Slurm configuration",
        ),
        ("slurm.conf other/slurm.conf --version 24.11", "a second slurm.conf"),
        ("slurm.conf --version soon", '"soon" is not a version'),
        ("slurm.conf --version 99.05", "relbot sync slurm"),
        ("slurm.conf --version 15.08", "from 17.11.0"),
        ("slurm.conf", "--version"),
    ],
)
def test_what_cannot_be_checked_gives_the_cause_and_exit_status_2(run, arguments, cause):
    result = run(
        {"slurm.conf": QUIET, "other/slurm.conf": QUIET, "letter.txt": "Dear all"},
        *arguments.split(),
    )
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_folder_is_read_with_the_includes_that_lie_in_it(run):
    includes = "".join(
        f"Include /etc/slurm/{path}\n" for path in ("a/nodes.conf", "b/nodes.conf", "far.conf")
    )
    files = {
        "site/slurm.conf": QUIET + includes,
        "site/cgroup.conf": "TaskAffinity=no",
        "site/a/nodes.conf": "NodeName=a1",
        "site/b/nodes.conf": "NodeName=b1\nInclude /etc/slurm/b/old.conf",
        "site/b/old.conf": "CacheGroups=0",
        "site/README": "Our cluster",
    }
    record = json.loads(run(files, "site", "--version", "24.11.7", "--json").stdout)
    assert [(found["file"], found["setting"]) for found in record["settings"]] == [
        ("site/b/old.conf", "CacheGroups"),
        ("site/cgroup.conf", "TaskAffinity"),
    ]
    assert record["unchecked"] == ["Not checked: far.conf, included but not attached."]


@pytest.mark.parametrize("line", ["Include /etc/slurm/nodes.conf", "TaskPlugin={{ task_plugin }}"])
def test_a_check_that_leaves_something_out_does_not_pass(run, line):
    result = run({"slurm.conf": QUIET + line}, "slurm.conf", "--version", "24.11")
    assert (result.exit_code, "Not checked" in result.stdout, "--partial" in result.stderr) == (
        2,
        True,
        True,
    )
    assert run({}, "slurm.conf", "--version", "24.11", "--partial").exit_code == 0
    assert (
        run(
            {"slurm.conf": f"{QUIET}CacheGroups=0\n{line}"}, "slurm.conf", "--version", "24.11"
        ).exit_code
        == 1
    )


def test_a_sites_own_product_file_counts(run):
    built_in = (Path(store.catalog.__file__).parent / "slurm.toml").read_text()
    files = {
        "data/products/slurm.toml": (
            f'{built_in}\n[config.advice]\nCacheGroups = "Ask the storage team."\n'
        ),
        "slurm.conf": QUIET + "CacheGroups=0",
    }
    assert "Ask the storage team." in run(files, "slurm.conf", "--version", "24.11.7").stdout


def test_an_indented_include_is_fatal_unless_the_whole_file_is_indented(run):
    files = {"slurm.conf": QUIET + "  Include nodes.conf", "nodes.conf": "NodeName=a1"}
    result = run(files, "slurm.conf", "--version", "24.11")
    assert (result.exit_code, "start of its line" in result.stdout) == (1, True)
    files["slurm.conf"] = textwrap.indent(QUIET + "Include nodes.conf", "    ")
    assert run(files, "slurm.conf", "--version", "24.11").exit_code == 0


def test_a_newer_patch_release_is_judged_by_the_last_known_one_and_says_so(run):
    assert (
        "judged by 24.05.8"
        in run({"slurm.conf": QUIET}, "slurm.conf", "--version", "24.05.99").stdout
    )


def test_from_leaves_out_the_defaults_that_had_already_changed(run):
    files = {"slurm.conf": QUIET.replace("TreeWidth=16\n", "")}
    assert "TreeWidth" in run(files, "slurm.conf", "--version", "24.05", "--from", "23.02.5").output
    assert "TreeWidth" not in run({}, "slurm.conf", "--version", "24.05", "--from", "23.11").output


def test_a_file_can_come_from_standard_input():
    text = QUIET.replace("cons_tres", "cons_res")
    result = CliRunner().invoke(app, ["check", "-", "--version", "24.05"], input=text)
    assert result.exit_code == 1
    assert "standard input:5" in result.output


def test_a_folder_without_configuration_cannot_pass(run):
    result = run({"empty/README": "Nothing here.\n"}, "empty", "--version", "24.05")
    assert result.exit_code == 2
    assert "holds none of slurm.conf" in result.output


@pytest.mark.parametrize(
    ("line", "status"),
    [
        pytest.param("Include {{ folder }}/nodes.conf", 0, id="only its folder is computed"),
        pytest.param("Include {{ file }}", 2, id="it may be any file"),
    ],
)
def test_an_include_that_a_template_computes(run, line, status):
    files = {"slurm.conf.j2": f"{QUIET}{line}\n", "nodes.conf": "NodeName=n1 CPUs=4\n"}
    assert run(files, "slurm.conf.j2", "--version", "24.05").exit_code == status
