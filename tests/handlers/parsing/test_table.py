"""The table of questions is the parser's specification."""

import sys

import pytest

from benchmarks.question_table import FOLDER, UNSEEN, Table, score
from handlers.model import query as q
from handlers.parsing.parser import Parser
from handlers.parsing.weights import shipped_weights
from handlers.text.phrasing import WORDINGS, suggestion_for
from tests.asking import NOW


@pytest.fixture(scope="module")
def table():
    return Table()


def test_every_example_of_the_manual_gets_its_query(table, capsys):
    figures = score(table, table.read(FOLDER / "manual.tsv"), shipped_weights(), misses=sys.stdout)
    assert (capsys.readouterr().out, figures["whole query"]) == ("", 1)


def test_wordings_that_were_misread_stay_mended(table):
    rows = table.read(FOLDER / "retold.tsv")
    assert score(table, rows, shipped_weights())["whole query"] > 0.98


def test_an_advisory_is_not_passed_over_for_the_daemons_beside_it(table):
    question = "can slurmd 23.02.5 run with slurmctld 23.02.7, CVE-2023-49935"
    readings = Parser(table.library, table.clusters, NOW.date()).readings(question)
    assert any(isinstance(reading.query, q.AdvisoryStatus) for reading in readings)


def test_the_shipped_weights_are_fitted_to_the_table(table):
    rows = [row for path in FOLDER.glob("*.tsv") if path != UNSEEN for row in table.read(path)]
    assert len(rows) > 1500
    assert score(table, rows[::10], shipped_weights())["whole query"] > 0.96


def test_questions_that_were_not_fitted_on_are_read_well(table):
    assert score(table, table.read(UNSEEN), shipped_weights())["whole query"] > 0.9


@pytest.mark.parametrize("kind", WORDINGS, ids=lambda kind: kind.__name__)
def test_the_button_for_a_reading_asks_for_that_reading(table, kind):
    version = q.VersionRef(cluster="prod") if kind is q.ShowCluster else q.VersionRef("23.02.7")
    fields = {"asked": (version,)}
    if issubclass(kind, q.MoveQuery):
        fields = {"start": version, "end": q.VersionRef("24.05.8")}
    if issubclass(kind, q.TopicQuery):
        fields["topic"] = "TreeWidth"
    question = suggestion_for(kind(product="slurm", **fields)).question
    (reading,) = Parser(table.library, table.clusters, NOW.date()).readings(question)
    assert type(reading.query) is kind
