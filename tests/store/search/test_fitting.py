import json

import numpy as np
import pytest

from benchmarks.search import ask, fit_confidence, fit_rankings, key_of, read_cases
from benchmarks.search_fitting import fit_odds
from store.search.weights import Weights


def test_regression_recovers_the_weights_that_made_the_data():
    chance = np.random.default_rng(0)
    rows = chance.normal(size=(3000, 2))
    right = chance.random(3000) < 1 / (1 + np.exp(-rows @ [2, -1]))
    assert fit_odds(list(zip(rows, right, strict=True))) == pytest.approx([2, -1], abs=0.2)


def test_a_refit_gives_a_weight_for_just_what_the_shipped_file_has(library, tmp_path):
    rows = [{"question": c.text, "answers": [{"key": key_of(c.text)}]} for c in library.products["slurm"].changes]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cases, notes = list(read_cases(tmp_path / "cases.jsonl", fitted=True)), list(library)
    rankings = fit_rankings(notes, cases)
    confidence = fit_confidence(list(ask(notes, cases, rankings)), without=0)
    assert (rankings[-1].keys(), confidence.keys()) == (Weights.load().ranking.keys(), Weights.load().confidence.keys())
