"""The base of every table in a product's TOML files."""

from pydantic import BaseModel, ConfigDict, ValidationError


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
