import pytest

from handlers.commands.configuration import configure
from handlers.model.question import Context, Place, Question
from handlers.respond import respond
from handlers.text.plain import as_text
from store.model.documents import Upload
from store.model.errors import RelbotError
from tests.asking import ask
from tests.digest_site import THE_ADMIN, DigestSite

DM = Place("D1", private=True, direct=True)
TERMINAL = Place(private=True)
MAIN = "SlurmctldHost=head\nSelectType=select/linear\n"


@pytest.fixture
def room(tmp_path):
    room = DigestSite(tmp_path)
    room.cluster("tern", "31.05.1")
    return room


def send(room, files, place=DM):
    uploads = tuple(Upload(name, text.encode()) for name, text in files.items())
    store, clusters = room.store, room.store.site.clusters()
    context = Context(
        Question("", THE_ADMIN, place, uploads), store, store.library(), clusters, room.now
    )
    return as_text(configure(clusters[0], store.product("slurm"), context))


def attach(room, files, text="cluster config tern", place=DM):
    uploads = tuple(Upload(name, content.encode()) for name, content in files.items())
    return as_text(respond(Question(text, THE_ADMIN, place, uploads), room.store, room.now))


def kept(room):
    return {file.name: file.keys for file in room.store.site.clusters()[0].configs}


@pytest.mark.parametrize(
    ("place", "advice"), [(DM, "direct message"), (TERMINAL, "--attach slurm.conf")]
)
def test_without_files_it_says_how_to_send_them(room, place, advice):
    assert advice in send(room, {}, place)


def test_a_password_reaches_neither_the_answer_nor_the_database_nor_the_log(room, tmp_path, caplog):
    caplog.set_level(0)
    answer = attach(room, {"slurm.conf": MAIN + "JobCompPass=wet-otter\nInclude nodes.conf"})
    assert "delete the file from Slack" in answer
    assert "--attach" in answer
    assert "not attached, so not checked: nodes.conf" in answer
    assert "otter" not in answer + caplog.text
    assert not any(b"otter" in file.read_bytes() for file in tmp_path.glob("relbot.db*"))
    assert kept(room) == {"slurm.conf": {"SlurmctldHost", "SelectType", "JobCompPass"}}


def test_the_terminal_leaves_nothing_in_slack_to_delete(room):
    assert "Slack" not in attach(room, {"slurm.conf": MAIN + "JobCompPass=otter"}, place=TERMINAL)


@pytest.mark.parametrize(
    "text", ["cluster config tern", "cluster config nope", "is this one right?", ""]
)
def test_a_file_with_a_password_brings_the_warning_though_it_was_not_read(room, text):
    assert "delete the file from Slack" in attach(room, {".env": "API_TOKEN=otter"}, text)


def test_a_wrong_file_loses_nothing(room):
    send(room, {"slurm.conf": MAIN})
    with pytest.raises(RelbotError, match="not a Slurm configuration"):
        send(room, {"slurm.conf": "Dear all,\nthe cluster is down."})
    assert "Read 1 of 2 files" in send(
        room, {"cgroup.conf": "ConstrainCores=yes", "notes.txt": "hello"}
    )
    assert kept(room) == {
        "cgroup.conf": {"ConstrainCores"},
        "slurm.conf": {"SlurmctldHost", "SelectType"},
    }


def test_a_new_copy_replaces_the_old_but_an_included_part_does_not(room):
    send(room, {"slurm.conf": MAIN})
    send(room, {"slurm (1).conf": "TreeWidth=9\nInclude hosts.conf"})
    send(room, {"hosts.conf": "SlurmctldHost=head"})
    assert kept(room) == {"hosts.conf": {"SlurmctldHost"}, "slurm.conf": {"TreeWidth"}}


def test_two_main_files_at_once_are_not_silently_merged(room):
    assert "a second slurm.conf" in send(
        room, {"other.conf": MAIN + "TreeWidth=9", "slurm.conf": MAIN}
    )
    assert kept(room) == {"slurm.conf": {"SlurmctldHost", "SelectType"}}


@pytest.mark.parametrize("name", ["ha.conf", "slurm.conf.ha"])
@pytest.mark.parametrize("include", ["", "Include {name}"])
def test_a_few_lines_do_not_replace_the_whole(room, name, include):
    send(room, {"slurm.conf": MAIN + include.format(name=name)})
    send(room, {name: "SlurmctldHost=backup"})
    assert kept(room) == {"slurm.conf": {"SlurmctldHost", "SelectType"}, name: {"SlurmctldHost"}}


def test_a_whole_copy_under_another_name_does_replace_it(room):
    send(room, {"slurm.conf": MAIN})
    send(room, {"message.txt": MAIN + "TreeWidth=9"})
    assert kept(room) == {"slurm.conf": {"SlurmctldHost", "SelectType", "TreeWidth"}}


def test_an_included_namesake_does_not_replace_it(room):
    send(room, {"slurm.conf": MAIN + "Include /shared/slurm.conf"})
    send(room, {"slurm.conf": "TreeWidth=9"})
    assert kept(room) == {
        "slurm.conf": {"SlurmctldHost", "SelectType"},
        "/shared/slurm.conf": {"TreeWidth"},
    }


def test_what_is_no_longer_included_is_forgotten_with_all_that_it_included(room):
    parts = {
        "old.conf": "Include older.conf",
        "older.conf": "CacheGroups=0",
        "nodes.conf": "NodeName=n1",
    }
    send(room, {"slurm.conf": MAIN + "Include old.conf\nInclude nodes.conf", **parts})
    answer = send(room, {"slurm.conf": MAIN + "Include nodes.conf"})
    assert "No longer included, so forgotten: old.conf and older.conf" in answer
    assert set(kept(room)) == {"slurm.conf", "nodes.conf"}


def test_a_part_may_arrive_before_the_file_that_includes_it(room):
    assert "No file that I have includes cirrus-nodes.conf" in send(
        room, {"cirrus-nodes.conf": "NodeName=n1"}
    )
    assert "not attached" not in send(
        room, {"slurm.conf": MAIN + "Include /etc/slurm/%c-nodes.conf"}
    )
    assert kept(room)["/etc/slurm/%c-nodes.conf"] == {"NodeName"}


TWO_NAMESAKES = MAIN + "Include cpu/nodes.conf\nInclude gpu/nodes.conf"


def test_two_includes_with_one_name_are_two_files(room):
    answer = send(
        room, {"slurm.conf": TWO_NAMESAKES, "site/gpu/nodes.conf": "NodeName=g1 Gres=gpu"}
    )
    assert "not checked: cpu/nodes.conf" in answer
    assert "not checked" not in send(room, {"site/cpu/nodes.conf": "NodeName=c1"})
    assert (kept(room)["cpu/nodes.conf"], kept(room)["gpu/nodes.conf"]) == (
        {"NodeName"},
        {"NodeName", "Gres"},
    )


def test_namesakes_without_their_folders_must_come_together(room):
    send(
        room,
        {
            "slurm.conf": TWO_NAMESAKES,
            "nodes.conf": "NodeName=c1",
            "nodes (1).conf": "NodeName=g1 Gres=gpu",
        },
    )
    before = kept(room)
    with pytest.raises(RelbotError, match="send them together"):
        send(room, {"nodes.conf": "NodeName=c2 Weight=3"})
    assert (len(before), kept(room)) == (3, before)


def test_a_product_without_known_files_is_refused(room):
    ask(room.store, "cluster set old loadleveler 5.1.0.12")
    answer = ask(room.store, "cluster config old")
    assert answer.headline == "I cannot check the configuration of LoadLeveler."
