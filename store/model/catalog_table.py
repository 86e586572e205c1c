"""What the tables in a product's TOML files are made of."""

import json
import re

import msgspec

from store.model.versions import parse_version


class CatalogTable(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error. What a key's type cannot say, `__post_init__` checks."""


class BadValueError(ValueError):
    """A table refuses the value of one of its keys."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{key}: {cause}")
        self.key = key
        self.cause = cause


def check_versions(**labels: str | None) -> None:
    for key, label in labels.items():
        if label is not None and parse_version(label) is None:
            raise BadValueError(key, f'"{label}" is not a version')


def check_groups(**patterns: re.Pattern[str] | None) -> None:
    for key, pattern in patterns.items():
        if pattern and not pattern.groups:
            raise BadValueError(key, "it needs a group in brackets")


def stable_text(*values: object) -> str:
    """Tables or their values, as text that is the same in every run."""
    # msgspec's order="deterministic" sorts a dict's keys too, and their order has a meaning here.
    return json.dumps(values, default=_plain)


def _plain(value: object) -> object:
    match value:
        case CatalogTable():
            return msgspec.structs.asdict(value)
        case frozenset():
            return sorted(value)
        case re.Pattern():
            return value.pattern
    return str(value)  # a date or a path
