"""What the tables in a product's TOML files are made of."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from store.model.versions import parse_version


def _checked_version(label: str) -> str:
    if parse_version(label) is None:
        raise ValueError(f'"{label}" is not a version')
    return label


def _checked_group(pattern: re.Pattern[str]) -> re.Pattern[str]:
    if not pattern.groups:
        raise ValueError("it needs a group in brackets")
    return pattern


VersionLabel = Annotated[str, AfterValidator(_checked_version)]
PatternWithGroup = Annotated[re.Pattern[str], AfterValidator(_checked_group)]


class CatalogTable(BaseModel):
    """A misspelt key is an error. Validators are built on first use, which keeps starts quick."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def faults_in(error: ValidationError, *table: str) -> str:
    """Each faulty key and what is wrong with it. `table` is the path to the keys in their file."""
    faults = []
    for fault in error.errors():
        key = ".".join(map(str, (*table, *fault["loc"])))
        faults.append(f"{key}: {fault['msg'].removeprefix('Value error, ')}")
    return "; ".join(faults)
