"""Building a product's search index."""

from collections.abc import Mapping, Sequence

from store.catalog.product import Product
from store.model import Change


def build_index(product: Product, changes: Sequence[Change], messages: Mapping[str, str]) -> bytes:
    """`messages` has the commit messages of each change, by its key."""
    return b""
