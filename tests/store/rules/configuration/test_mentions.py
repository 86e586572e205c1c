import pytest

from store.rules.configuration.mentions import explanation, mentions
from store.rules.configuration.settings import Settings
from tests.asking import load, news
from tests.checking import QUIET, REFERENCE, check, read

SETTINGS = read(
    QUIET + "JobCompType=jobcomp/kafka\nSwitchType=switch/none\nSchedulerParameters=bf_continue"
)


def notes_of(store, releases):
    load(store, news(releases), product="slurm")
    return store.library().products["slurm"]


@pytest.mark.parametrize(
    ("entry", "named"),
    [
        ("Fix a leak in jobcomp/kafka.", ["JobCompType=jobcomp/kafka"]),
        ("Fix a stall of the kafka thread.", ["JobCompType=jobcomp/kafka"]),
        ("Fix a crash with bf_continue.", ["SchedulerParameters=bf_continue"]),
        ("Change the default TreeWidth to 64.", ["TreeWidth"]),
        ("Fix a leak in select/linear.", []),
        ("Fix a leak in switch/none.", []),
        ("Fix a leak when ClusterName is long.", []),
        ("Remove support for select/cons_tres together with topology/hypercube.", []),
    ],
)
def test_a_note_is_for_a_cluster_only_if_it_uses_what_the_note_names(store, entry, named):
    notes = notes_of(store, {"31.05.0": [entry]})
    assert [
        found.setting for found in mentions(Settings([SETTINGS], REFERENCE), notes.changes)
    ] == named


def test_an_effect_is_explained_by_the_note_of_the_series_where_it_began(store):
    notes = notes_of(
        store,
        {
            "23.11.0": ["Remove the select/cons_res plugin."],
            "23.02.0": ["Deprecate the select/cons_res plugin."],
        },
    )
    removal = check("ClusterName=tern\nSelectType=select/cons_res", "24.05").effects[0]
    assert explanation(removal, notes).text == "Remove the select/cons_res plugin."
