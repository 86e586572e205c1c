import os
import re
import subprocess
import sys
from collections import Counter
from datetime import date
from operator import attrgetter
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from store.catalog import Catalog
from store.catalog.tables import read_table
from store.ingest.publish.publisher import reader_of
from store.model.errors import RelbotError
from store.model.product import Product

CATALOG = Catalog()
RULE = "[[config.rules]]\neffect = 'fatal'\n"


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Open MPI", "openmpi"), ("open-mpi", "openmpi"), ("OOD", "ondemand"), ("SLURM", "slurm")],
)
def test_a_product_is_found_however_it_is_typed(typed, name):
    assert CATALOG.find(typed).name == name


def test_every_name_leads_to_its_own_product():
    assert all(CATALOG.find(name) is p for p in CATALOG for name in (p.name, p.title, *p.aliases))


def test_no_two_products_share_a_component():
    owners = Counter(component.lower() for product in CATALOG for component in product.components)
    assert [component for component, number in owners.items() if number > 1] == []


@pytest.mark.parametrize(
    ("name", "tag", "version"),
    [
        ("slurm", "slurm-23-02-7-1", "23.02.7"),
        ("slurm", "slurm-21-08-8-2", "21.08.8-2"),
        ("slurm", "slurm-2-4-0-0-ll1", None),
        ("apptainer", "v1.5.0-rc.2", "1.5.0-rc.2"),
        ("easybuild", "easybuild-framework-v5.2.1", "5.2.1"),
        ("hwloc", "hwloc-2.14-branch", None),
        ("lustre", "2.15.8", "2.15.8"),
        ("lustre", "2.17.57", None),
        ("mpich", "v4.1a1", "4.1a1"),
        ("openmpi", "v5.0.9amzn1", None),
        ("xdmod", "v11.0.2-3", "11.0.2"),
        ("xdmod", "v11.0.2-access-p1", None),
    ],
)
def test_only_release_tags_give_a_version(name, tag, version):
    found = CATALOG.find(name).tag(tag)
    assert (found and found.label) == version


def test_slurms_release_dates_ship_with_it():
    slurm = CATALOG.find("slurm")
    assert slurm.tag_dates["25.11.0"] == date(2025, 11, 6)
    assert max(slurm.tag_dates.values()) <= slurm.tag_dates_as_of


def test_an_unknown_product_gets_defaults():
    assert CATALOG.product("My Tool").name == "my-tool"
    with pytest.raises(RelbotError, match="cannot name a product"):
        CATALOG.product("../tool")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_site_adds_and_replaces_products(tmp_path, encoding):
    (tmp_path / "Tool.toml").write_text(
        '[upstream]\r\nfolder = "/srv/notes"\r\n', encoding=encoding
    )
    (tmp_path / "munge.toml").write_text('title = "Our MUNGE"')
    (tmp_path / "._munge.toml").write_bytes(b"\0\5")
    catalog = Catalog(tmp_path)
    assert catalog.find("tool").upstream.location == "/srv/notes"
    assert catalog.find("munge").upstream is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title = ", "cannot be read"),
        ("titel = 'x'", "titel: there is no such key, only name, title"),
        ("name = 'My Tool'", "name: it must be lower-case"),
        ("config = 3", "config: it must be a table"),
        ("linear = 'maybe'", "linear: it must be true or false"),
        ("aliases = 'x'", "aliases: it must be a list"),
        ("aliases = ['x', 2]", "aliases.1: it must be text"),
        ("ticket_ids = 3", "ticket_ids: it must be a regular expression"),
        ("ticket_ids = 'a{99999999999999999999}'", "ticket_ids: it is not a regular expression"),
        ("platforms.aix.title = 'AIX'", "platforms.aix.words: it is missing"),
        ("tag_dates = { first = 'soon' }", "tag_dates.first: it must be a date"),
        ("tag_dates_as_of = 2020-01-02T10:00:00", "tag_dates_as_of: it must be a date"),
        ("upgrade.support_months = 1.5", "support_months: it must be a whole number"),
        ("upgrade.sections.news = []", "sections.news: it must be one of notices, "),
        ("config.formats.main.syntax = 'ini'", "main.syntax: it must be one of pairs, yaml"),
        ("config.wildcards_pass_if = 'a = b'", "wildcards_pass_if: .*not a condition"),
        ("config.rules = [{ when = ['Key'], effect = 'bad' }]", "effect: it must be one of"),
        (f"{RULE}when = []", "when: it needs at least one"),
        ("[upstream]", "exactly one of"),
        ("[upstream]\ngit = 'x'", "which files are the notes"),
        ("[upstream]\nfolder = 'x'\nnotes = ['../NEWS']", "within the repository or folder"),
        ("[upstream]\ngit = 'x'\nnotes = ['NEWS']\ntags = 'v.*'", "needs a group"),
        ("[upstream]\ngit = 'x'\nnotes = ['NEWS']\nbranches = '('", "upstream.branches"),
        ("pack_names = 'ptf'", "pack_names: it needs a group"),
        ("[config]\nplugin_keys = '.+type'", "plugin_keys: it needs a group"),
        ("[config]\nfirst_release = 'old'", '"old" is not a version'),
        ("[upgrade]\nwindows = [{ since = '', accepts = 2 }]", "since.*not a version"),
        (f"{RULE}when = ['Key = word']", "rules.0.when: .*not a condition"),
        (f"{RULE}when = ['Key<many']", "rules.0.when: .*whole number"),
        (f"{RULE}when = ['Key']\nuntil = '24,05'", "until.*not a version"),
    ],
)
def test_a_faulty_product_file_is_named_with_its_fault(tmp_path, text, cause):
    (tmp_path / "tool.toml").write_text(text)
    with pytest.raises(RelbotError, match=rf"tool\.toml.*{cause}"):
        Catalog(tmp_path)


@pytest.mark.parametrize(
    ("key", "written", "meant"),
    [
        ("tag_dates_as_of", "2020-01-02", date(2020, 1, 2)),
        ("tag_dates_as_of", "'2020-01-02'", date(2020, 1, 2)),
        ("tag_dates_as_of", "2020-01-02T00:00:00", date(2020, 1, 2)),
        ("linear", "'Yes'", True),
        ("linear", "1", True),
        ("upgrade.downgrades", "'off'", False),
        ("upgrade.support_months", "'18'", 18),
        ("upgrade.support_months", "18.0", 18),
    ],
)
def test_a_value_may_be_spelt_in_any_way_that_leaves_no_doubt(tmp_path, key, written, meant):
    (tmp_path / "tool.toml").write_text(f"{key} = {written}")
    assert attrgetter(key)(Catalog(tmp_path).product("tool")) == meant


@pytest.mark.parametrize("text", ["switches = ", "switches = 3"])
def test_a_faulty_file_of_configuration_rules_is_named(tmp_path, text):
    (tmp_path / "tool.toml").touch()
    (tmp_path / "configuration").mkdir()
    (tmp_path / "configuration/tool.toml").write_text(text)
    with pytest.raises(RelbotError, match=r"configuration/tool\.toml"):
        Catalog(tmp_path)


def test_a_product_with_another_main_file_is_not_taken_for_the_same():
    first, second = (
        read_table({"name": "tool", "title": "Tool", "config": {"keys": keys}}, Product)
        for keys in ({"a.conf": "", "b.conf": ""}, {"b.conf": "", "a.conf": ""})
    )
    assert reader_of(first) != reader_of(second)


def keys_in(kind):
    for argument in get_args(kind):
        yield from keys_in(argument)
    if isinstance(kind, msgspec.StructMeta):
        for field in msgspec.structs.fields(kind):
            yield field.encode_name
            yield from keys_in(field.type)


def test_the_manual_names_every_product_and_every_key():
    docs = Path(__file__).parents[2] / "docs"
    manual = (docs / "sources.md").read_text() + (docs / "configuration-check.md").read_text()
    keys = set(keys_in(Product))
    assert {"title", "effect", "accepts"} <= keys
    names = keys | {product.name for product in CATALOG}
    assert [name for name in names if not re.search(rf"`\[?{name}\b|\b{name} = ", manual)] == []


def test_a_sites_copy_keeps_the_names_under_which_packages_and_advisories_know_it(tmp_path):
    (tmp_path / "munge.toml").write_text('title = "Our MUNGE"')
    product = Catalog(tmp_path).product("munge")
    assert (product.title, product.packages.rpm[0]) == ("Our MUNGE", "munge")
    assert product.advisories == Catalog().product("munge").advisories


def test_every_process_takes_an_unchanged_product_for_the_same():
    program = (
        "from store.catalog import Catalog;"
        "from store.ingest.publish.publisher import reader_of;"
        "print(*map(reader_of, Catalog()))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second


def test_only_the_first_group_of_a_pattern_counts(tmp_path):
    (tmp_path / "tool.toml").write_text(r"api.versions = 'v(\d+)(beta)?'")
    api = Catalog(tmp_path).product("tool").api
    assert api.versions_in("from v2 to v3beta") == ["2", "3"]
