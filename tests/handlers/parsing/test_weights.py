import numpy as np
import pytest

from handlers.parsing.weights import UNIT, Model, feature_ids


def model_of(weights_by_feature):
    by_id = {int(feature_ids([name])[0]): row for name, row in weights_by_feature.items()}
    ids = sorted(by_id)
    weights = np.array([by_id[number] for number in ids])
    rarities = np.ones(len(ids), int)
    return Model(["no", "yes"], np.array(ids, np.uint32), rarities, weights, np.array([5, 0]))


def test_unknown_features_leave_only_the_bias():
    model = model_of({"fixed": [0, 50]})
    scores = model.scores(feature_ids(["zebra", "half of a pair: \udc80"]))
    assert scores == pytest.approx({"no": 5 * UNIT, "yes": 0})


def test_all_words_together_weigh_as_much_as_all_phrases():
    words = dict.fromkeys(["when", "was", "it", "fixed"], (0, 10))
    model = model_of(words | {"when was": (0, 10)})
    scores = model.scores(feature_ids([*words, "when was"]), prior={"no": 1})
    assert scores == pytest.approx({"no": 1 + 5 * UNIT, "yes": (4 * 10 / 2 + 10) * UNIT})
    assert list(scores) == ["no", "yes"]
