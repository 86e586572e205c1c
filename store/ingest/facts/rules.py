"""A product's `.facts` file, which says what the readers look for. Only a sync parses it."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import store.catalog
from store.catalog.tables import read_table
from store.ingest.facts.readers import READERS
from store.ingest.facts.readers.base import Reader
from store.model.documents import fingerprint
from store.model.errors import RelbotError, SourceError
from store.model.product import Product
from store.model.text import decode
from store.model.versions import Version


@dataclass(frozen=True, slots=True)
class Rules:
    since: Version  # the oldest release to read
    readers: tuple[Reader, ...]


def rules_file(product: Product, site_folder: Path) -> Path | None:
    """The site's own file, or else the built-in one."""
    for folder in (site_folder, Path(store.catalog.__file__).parent):
        path = folder / f"{product.name}.facts"
        if path.is_file():
            return path
    return None


def readers_fingerprint(path: Path) -> str:
    """Changes with the rules and the code that applies them, so that all tags are read again."""
    code = sorted(Path(__file__).parent.rglob("*.py"))
    return fingerprint(*(file.read_bytes() for file in (path, *code)))


def load_rules(path: Path, product: Product) -> Rules:
    try:
        tables = tomllib.loads(decode(path.read_bytes()))
        since = product.version(str(tables.pop("since", "0")))
        if since is None:
            raise RelbotError("`since` is not a version")
        readers = [
            reader for name, settings in tables.items() for reader in _readers(name, settings)
        ]
    except (tomllib.TOMLDecodeError, RelbotError) as error:
        raise SourceError(f"{path} is not valid: {error}.") from error
    return Rules(since, tuple(readers))


def _readers(name: str, tables: object) -> list[Reader]:
    if name not in READERS or not isinstance(tables, list):
        known = ", ".join(f"[[{reader}]]" for reader in READERS)
        raise RelbotError(f"`{name}` is none of {known}")
    return [read_table(table, READERS[name], name) for table in tables]
