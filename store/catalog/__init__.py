"""The products that relbot knows by name: a TOML file each, here or in the site's own folder."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from store.catalog.mentions import Mention, NameIndex
from store.catalog.tables import read_table
from store.model.catalog_table import BadValueError
from store.model.errors import RelbotError
from store.model.product import Product, name_from_title
from store.model.text import decode

_BUILT_IN = Path(__file__).parent


def products_folder(database: Path) -> Path:
    """Where a site keeps product files of its own."""
    return database.parent / "products"


class Catalog:
    def __init__(self, site_folder: Path | None = None) -> None:
        files = _product_files(_BUILT_IN)
        if site_folder:
            files += _product_files(site_folder)
        # A site's file replaces the built-in one of the same name.
        self._products = {product.name: product for product in map(_load, files)}
        self._by_alias: dict[str, Product] = {}
        for product in self:
            for alias in (*product.aliases, product.title, product.name):
                self._by_alias[_plain(alias)] = product

    def __iter__(self) -> Iterator[Product]:
        return iter(self._products.values())

    def find(self, name: str) -> Product | None:
        """The product with this name, title or alias, however it is spaced or capitalised."""
        return self._products.get(name) or self._by_alias.get(_plain(name))

    def product(self, name: str) -> Product:
        """The named product. One that has no file gets the defaults."""
        if known := self.find(name):
            return known
        try:
            return Product(name=name_from_title(name), title=name)
        except BadValueError:
            raise RelbotError(
                f'"{name}" cannot name a product: use letters, digits and hyphens.'
            ) from None

    def mentions(self, text: str, also: Iterable[Product] = ()) -> list[Mention]:
        """Where a text names products, in order. `also` adds products that have notes but no file.

        A name counts as a word of its own, or as the package in munge-libs-0.5.13-14.el9. It does
        not count in auth/slurm or slurm.conf.
        """
        names = self._names
        if others := [product for product in also if product.name not in self._products]:
            names = NameIndex([*others, *self])
        return list(names.mentions(text))

    def in_file_name(self, name: str) -> Product | None:
        """The product that a file is named after. There, signs and digits only part the words."""
        mentions = self.mentions(" ".join(re.findall(r"[a-z]+", name.lower())))
        if not mentions:
            return None
        return mentions[0].product

    @cached_property
    def _names(self) -> NameIndex:
        return NameIndex(self)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _product_files(folder: Path) -> list[Path]:
    # Editors and macOS leave hidden files that end in .toml.
    return sorted(folder.glob("[!.]*.toml"))


def _load(path: Path) -> Product:
    table: dict[str, Any] = {"name": path.stem.lower(), "title": path.stem} | _read_toml(path)
    table = _inherited_names(path) | table
    tag_dates = path.with_suffix(".tags")
    if tag_dates.exists():
        table |= _read_toml(tag_dates)
    config = table.get("config", {})
    if isinstance(config, dict):
        table["config"] = _config_table(path) | config
    try:
        return read_table(table, Product)
    except RelbotError as error:
        raise RelbotError(f"The product file {_with_parts(path)} is not valid: {error}.") from None


def _with_parts(product_file: Path) -> str:
    """A fault may be in any of the files that a product is read from."""
    parts = (
        product_file.with_suffix(".tags"),
        product_file.parent / "configuration" / product_file.name,
    )
    return " or ".join(str(path) for path in (product_file, *parts) if path.exists())


def _inherited_names(product_file: Path) -> dict[str, Any]:
    """Without its package and advisory names, a site's copy would silently match nothing."""
    built_in = _BUILT_IN / product_file.name
    if product_file == built_in or not built_in.exists():
        return {}
    return {
        key: value
        for key, value in _read_toml(built_in).items()
        if key in ("packages", "advisories")
    }


def _config_table(product_file: Path) -> dict[str, Any]:
    """The product's file in the folder `configuration`. The site's keys replace built-in ones."""
    table: dict[str, Any] = {}
    for folder in dict.fromkeys((_BUILT_IN, product_file.parent)):
        rules = folder / "configuration" / product_file.name
        if rules.exists():
            table |= _read_toml(rules)
        if rules.with_suffix(".names").exists():
            table["shipped_names"] = rules.with_suffix(".names")
    return table


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(path.read_bytes()))
    except (OSError, tomllib.TOMLDecodeError, RelbotError) as error:
        raise RelbotError(f"The product file {path} cannot be read: {error}.") from error
