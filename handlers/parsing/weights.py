"""The parser's fitted models. benchmarks/questions.py fits them to the table of questions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from store.search.arrays import Floats, Ints, known_places

FILE = Path(__file__).with_suffix(".npz")
UNIT = 0.02  # weights and rarities are stored as whole numbers of this


@dataclass(frozen=True, slots=True)
class Model:
    """A linear support vector machine. A sure label scores about 1, and one ruled out -1."""

    labels: list[str]
    features: Ints  # from `feature_ids`, in order
    rarities: Ints  # by feature
    weights: Ints  # by feature and label
    biases: Ints  # by label

    def scores(self, ids: Ints, prior: Mapping[str, float] | None = None) -> dict[str, float]:
        """The best label first."""
        scores = dict(zip(self.labels, (UNIT * self._sums(ids)).tolist(), strict=True))
        for label, addition in (prior or {}).items():
            if label in scores:
                scores[label] += addition
        return {label: scores[label] for label in sorted(scores, key=scores.__getitem__)[::-1]}

    def best(self, ids: Ints) -> str:
        return self.labels[self._sums(ids).argmax()]

    def _sums(self, ids: Ints) -> Floats:
        known = known_places(self.features, ids)
        values = feature_values(self.features.take(known), self.rarities.take(known))
        sums: Floats = values @ self.weights.take(known, axis=0) + self.biases
        return sums


@dataclass(frozen=True, slots=True)
class Weights:
    common_words: frozenset[str]
    models: dict[str, Model]

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"common_words": sorted(self.common_words)}
        for name, model in self.models.items():
            for field in fields(Model):
                arrays[f"{name}.{field.name}"] = getattr(model, field.name)
        np.savez(path, **arrays)  # unpacking it would add 15 ms to every start


def feature_ids(features: Iterable[str]) -> Ints:
    """A number for each, which is odd for a phrase. Numbers load at once, and names would not."""
    # The checksum's lowest bit is cleared, and then set if the name has a space.
    ids = {(crc32(name.encode(errors="replace")) & ~1) | (" " in name) for name in features}
    return np.array(sorted(ids), np.uint32)


def feature_values(ids: Ints, rarities: Ints) -> Floats:
    """Rare features count for more. All single words weigh as much as all phrases."""
    is_phrase = ids & 1
    lengths = np.sqrt(np.bincount(is_phrase, np.square(rarities, dtype=float)))
    values: Floats = rarities / lengths.take(is_phrase)
    return values


@cache
def shipped_weights() -> Weights:
    with np.load(FILE, allow_pickle=False) as arrays:
        names = [key.removesuffix(".labels") for key in arrays if key.endswith(".labels")]
        models = {name: _model(name, arrays) for name in names}
        return Weights(frozenset(arrays["common_words"].tolist()), models)


def _model(name: str, arrays: Mapping[str, Any]) -> Model:
    labels, *numbers = (arrays[f"{name}.{field.name}"] for field in fields(Model))
    return Model(labels.tolist(), *numbers)
