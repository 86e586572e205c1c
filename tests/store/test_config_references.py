"""Releases that are newer than the shipped names are judged once a sync has read their source."""

import pytest

from bot.check import run_check
from handlers.digests import commands
from store.ingest import loading
from store.model.config_names import NameTable
from tests.asking import ask, news
from tests.checking import REFERENCE, SLURM, check, gist, uploads
from tests.digest_site import DigestSite
from tests.repos import Repo

PARSER = """
s_p_options_t slurm_conf_options[] = {
	{"ClusterName", S_P_STRING},
	{"DebugFlags", S_P_STRING},
	{"KillWait", S_P_UINT16, _defunct_option},
	{"MailProg", S_P_STRING},
	{"OrbitWidth", S_P_UINT16},
	{"SelectType", S_P_STRING},
	{"TmpFS", S_P_STRING},
	{"TreeWidth", S_P_UINT16},
	{NULL}
};

static int _validate(slurm_conf_t *conf, s_p_hashtbl_t *table)
{
	s_p_get_string(&conf->name, "ClusterName", table);
	s_p_get_string(&flags, "DebugFlags", table);
	s_p_get_string(&conf->select, "SelectType", table);
	s_p_get_uint16(&conf->orbit, "OrbitWidth", table);
	if (s_p_get_string(&text, "MailProg", table))
		fatal("Mail is gone.");
	if (!s_p_get_uint16(&conf->width, "TreeWidth", table))
		conf->width = DEFAULT_TREE_WIDTH;
}

extern int debug_str2flags(char *text)
{
	if (!xstrcasecmp(word, "Backfill"))
		return 1;
}
"""
SOURCE = {
    "NEWS": news({"31.05.0": ["Tidy the parser."]}),
    "src/common/read_config.c": PARSER,
    "src/common/read_config.h": "#define DEFAULT_TREE_WIDTH 64\n",
    "src/plugins/select/orbit/orbit.c": "int x;\n",
}
SETTINGS = """ClusterName=tern
WaitTime=5
MailProg=/bin/mail
SelectType=select/cons_tres
DebugFlags=Backfill,Gres
KillWait=9
TmpFS=/tmp
OrbitWidth=3
"""


@pytest.fixture
def upstream(tmp_path):
    repo = Repo(tmp_path / "upstream")
    repo.commit(SOURCE)
    repo.tag("slurm-31-05-0-1")
    return repo


def sync(store, upstream):
    assert not loading.sync(store, "slurm", str(upstream.path)).problem
    return store.config_references.of(store.product("slurm"))


def test_a_new_tag_is_judged_by_its_own_source(store, upstream):
    assert check(SETTINGS, "31.05", reference=store.config_references.of(SLURM)) is None
    result = check(SETTINGS, "31.05", current="26.05.3", reference=sync(store, upstream))
    assert gist(result) == [
        ("WaitTime", "fatal", "31.05.0"),
        ("MailProg", "fatal", "31.05.0"),
        ("SelectType=select/cons_tres", "fatal", "31.05.0"),
        ("DebugFlags=Gres", "fatal", "31.05.0"),
        ("KillWait", "warning", "31.05.0"),
        ("TmpFS", "ignored", "31.05.0"),
    ]
    new_default = result.effects[-1].default
    assert (new_default.key, new_default.old, new_default.new) == ("TreeWidth", "16", "64")


def test_the_command_line_uses_what_a_sync_has_read(store, upstream, tmp_path, monkeypatch, capsys):
    sync(store, upstream)
    monkeypatch.setenv("RELBOT_DB", str(store.database.path))
    (tmp_path / "slurm.conf").write_text(SETTINGS)
    assert (
        run_check(
            [str(tmp_path / "slurm.conf")], "31.05.0", None, as_json=False, allow_partial=False
        )
        == 1
    )
    assert "from 17.11.0 to 31.05.0" in capsys.readouterr().out


def test_the_shipped_releases_are_still_judged_after_a_sync(store, upstream):
    assert gist(check(SETTINGS, "24.11", reference=sync(store, upstream))) == [
        ("OrbitWidth", "fatal", None)
    ]


def test_a_release_whose_parser_was_not_found_is_not_called_clean(store, upstream):
    upstream.commit({"src/common/read_config.c": None})
    upstream.tag("slurm-31-11-0-1")
    assert check(SETTINGS, "31.11", reference=sync(store, upstream)) is None


def test_a_digest_says_what_a_new_release_does_to_a_clusters_settings(tmp_path, upstream):
    site = DigestSite(tmp_path)
    site.release("26.05.3")
    site.team()
    site.cluster("prod", "26.05.3")
    ask(site.store, "cluster config prod", uploads=uploads({"slurm.conf": SETTINGS}))
    site.ask(commands.add, "daily")
    site.next_day()
    upstream.commit({"README": "31.05.0"}, date="2031-03-04")
    upstream.git("tag", "--force", "slurm-31-05-0-1")
    sync(site.store, upstream)
    text = site.next_day()
    assert (
        "WaitTime (slurm.conf:2), since 31.05.0"
        in text.partition("Touches the configuration of prod")[2]
    )


def test_the_names_survive_being_written_and_read():
    table = REFERENCE.table
    assert set(NameTable.from_text(table.as_text()).names) == set(table.names)


def test_the_names_are_derived_again_only_after_a_new_tag(store, upstream):
    first = sync(store, upstream)
    store.reload_catalog()
    assert store.config_references.of(store.product("slurm")) is first

    upstream.commit({"README": "Another release.\n"})
    upstream.tag("slurm-31-05-1-1")
    assert sync(store, upstream).releases[-1].label == "31.05.1"
