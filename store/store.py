"""The way in: one database, its catalog, and the notes held in memory."""

import threading
from pathlib import Path

from store import edition
from store.catalog import Catalog
from store.database import Database
from store.follows import Follows
from store.library import Library
from store.site import Site


class Store:
    """Safe to share between threads."""

    def __init__(self, path: Path) -> None:
        self.database = Database(path)
        # Clones and the site's own product files live beside the database.
        self.folder = path.parent
        self.site = Site(self.database)
        self.follows = Follows(self.database)
        self._library = Library(self._read_catalog(), {}, {})
        self._reloading = threading.Lock()

    @property
    def catalog(self) -> Catalog:
        return self._library.catalog

    def library(self) -> Library:
        """The notes as they now stand. Only products that were published since the last call are read again."""
        with self._reloading, self.database.reading() as db:
            old = self._library
            rows = db.execute("SELECT product, title, generation FROM products ORDER BY product").fetchall()
            generations = {name: generation for name, _, generation in rows}
            if generations != old.generations:
                # A product may have come with a new file of the site's own.
                catalog = self._read_catalog() if old.generations else old.catalog
                products = {
                    name: old.products[name]
                    if old.generations.get(name) == generation
                    else edition.read(db, catalog.find(name) or catalog.product(title))
                    for name, title, generation in rows
                }
                self._library = Library(catalog, products, generations)
            return self._library

    def _read_catalog(self) -> Catalog:
        return Catalog(self.folder / "products")
