import json
import sys

import pytest

from bot import cli
from bot.demo import SAMPLE


@pytest.fixture
def relbot(tmp_path, monkeypatch, capsys):
    """Runs the command, and gives its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RELBOT_DB", str(tmp_path / "data" / "relbot.db"))

    def run(*args, stdin=b""):
        (tmp_path / "stdin").write_bytes(stdin)
        monkeypatch.setattr(sys, "argv", ["relbot", *map(str, args)])
        with (tmp_path / ("stdin")).open() as stream, pytest.raises(SystemExit) as exit:  # noqa: PT012
            monkeypatch.setattr(sys, "stdin", stream)
            cli.main()
        return exit.value.code, *capsys.readouterr()

    return run


def test_the_demo_answers_and_leaves_the_real_database_alone(relbot, tmp_path):
    status, output, _ = relbot("demo")
    assert status == 0
    assert "Fixed in Slurm 0.2.17" in output
    assert "abridged" in output
    assert (
        "Slurm 21.08.8 does not have SBATCH_OUTPUT: it came in 22.05.1\n"
        "The notes of 22.05.1 are not" in output
    )
    assert "From the source of every release" in output
    assert "1 setting would stop a daemon from starting" in output
    assert "preview of a first digest" in output
    assert not (tmp_path / "data").exists()


def test_ingest_reports_each_file_and_fails_if_one_is_not_notes(relbot, tmp_path):
    (tmp_path / "todo.txt").write_text("buy milk\n")
    status, output, errors = relbot("ingest", SAMPLE / "NEWS", "todo.txt")
    assert status == 1
    assert "NEWS: Slurm, " in output
    assert "Database: " in output
    assert "todo.txt: not read: " in errors


def test_notes_can_be_piped_in(relbot):
    assert relbot("ingest", "-", stdin=(SAMPLE / "NEWS").read_bytes())[0] == 0
    assert relbot("ask", "when was the SIGPIPE bug fixed")[1].startswith(
        "Fixed in Slurm 0.2.17\n> "
    )


def test_json_has_one_object_for_each_question(relbot):
    relbot("ingest", SAMPLE)
    _, output, _ = relbot(
        "ask",
        "--json",
        "-",
        stdin=b"when was the SIGPIPE bug fixed\n\xff\nis rl_enable in 23.02.5\n",
    )
    first, _, last = map(json.loads, output.splitlines())
    assert (first["intent"], first["confidence"], first["findings"]) == ("when", "sure", [])
    assert first["matches"][0]["releases"] == [
        {"version": "0.2.17", "platform": None, "date": None}
    ]
    assert [finding["state"] for finding in last["findings"]] == ["has"]


def test_a_question_may_hold_what_looks_like_an_option(relbot):
    relbot("ingest", SAMPLE)
    assert "23.11.0" in relbot("ask", "--external-launcher", "added", "when")[1]


def test_export_gives_every_entry(relbot):
    relbot("ingest", SAMPLE)
    entries = [json.loads(line) for line in relbot("export", "--product", "LL")[1].splitlines()]
    wanted = {
        "product": "loadleveler",
        "version": "5.1.0.16",
        "platform": "bluegene",
        "date": "2013-07-30",
    }
    assert (wanted | {"released": True, "kind": "added"}).items() <= entries[-1].items()


def test_a_plan_and_a_picture_can_be_saved(relbot, tmp_path):
    relbot("ingest", SAMPLE)
    relbot("ask", "upgrade 23.02.5 to 23.11.4", "--save", "plan.md")
    relbot("ask", "timeline slurm", "--save", "timeline.png")
    assert "- [ ] " in (tmp_path / "plan.md").read_text()
    assert (tmp_path / "timeline.png").read_bytes().startswith(b"\x89PNG")


def test_an_attached_configuration_leaves_no_password_on_disk(relbot, tmp_path):
    (tmp_path / "slurm.conf").write_text(
        "ClusterName=prod\nSlurmctldHost=head\nJobCompPass=hunter2\n"
    )
    relbot("ask", "cluster set prod slurm 23.02.5")
    status, output, errors = relbot("ask", "cluster config prod", "--attach", "slurm.conf")
    assert status == 0
    assert "hunter2" not in output + errors
    assert not any(b"hunter2" in file.read_bytes() for file in (tmp_path / "data").iterdir())


def test_chat_keeps_the_subject(relbot):
    relbot("ingest", SAMPLE)
    _, output, _ = relbot(
        "chat", stdin=b"when was the scrontab month bug fixed\nis that in 23.02.6?\n"
    )
    assert "Slurm 23.02.6 lacks this fix" in output


def test_notes_cannot_send_control_codes_to_the_terminal(relbot):
    relbot(
        "ingest", "-", stdin=b"* Changes in Slurm 23.02.7\n====\n -- Fix \x1b[2J the [bold]title.\n"
    )
    output = relbot("ask", "23.02.7")[1]
    assert "\x1b" not in output
    assert "[bold]title" in output


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["sync"], "Nothing is followed"),
        (["forget", "x"], "No document"),
        (["backup", "b.db"], "no database"),
    ],
)
def test_a_failure_is_one_sentence(relbot, args, cause):
    assert cause in relbot(*args)[0]


def test_control_characters_in_names_and_notes_reach_neither_the_terminal_nor_a_saved_file(
    relbot, tmp_path
):
    nasty = "\x1b]0;title\x07\x9b2J\u202e"
    news = f"* Changes in Slurm 22.05.3\n====\n -- Fix the {nasty} okapi plugin.\n"
    (tmp_path / f"NEWS{nasty}").write_text(news)
    (tmp_path / f"todo{nasty}").write_text("buy milk\n")
    shown = []
    for command in (
        ("ingest", f"NEWS{nasty}", f"todo{nasty}", f"missing{nasty}"),
        ("ask", "what changed in 22.05.3", "--save", f"report{nasty}.md"),
        ("ask", "status"),
        ("ask", "status", "--attach", f"missing{nasty}"),
        ("forget", f"missing{nasty}"),
        ("forget", f"NEWS{nasty}"),
    ):
        shown += map(str, relbot(*command))
    shown.append((tmp_path / f"report{nasty}.md").read_text())
    assert "okapi" in shown[-1]
    assert "".join(shown).replace("\n", "").isprintable()


def test_an_interrupted_check_does_not_exit_as_if_a_daemon_would_not_start(relbot, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("bot.check.run_check", interrupt)
    assert relbot("check", "slurm.conf", "--version", "24.05")[0] == 130
