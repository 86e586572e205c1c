"""The way in: one database, its catalog, and the notes held in memory."""

import threading
from pathlib import Path

from store import edition
from store.catalog import Catalog
from store.catalog.product import Product
from store.commits import Commits
from store.database import Database
from store.documents import Documents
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
        self.documents = Documents(self.database)
        self.commits = Commits(self.database)
        self.reload_catalog()
        self._library = Library(self.catalog, {}, {})
        self._reloading = threading.Lock()

    def reload_catalog(self) -> None:
        self.catalog = Catalog(self.folder / "products")

    def product(self, name: str) -> Product:
        """A product of the catalog, or else one that is known only by the title it was loaded under."""
        with self.database.reading() as db:
            row = db.execute("SELECT title FROM products WHERE product = ?", [name]).fetchone()
        return self.catalog.find(name) or (Product(name=name, title=row[0]) if row else self.catalog.product(name))

    def library(self) -> Library:
        """The notes as they now stand. Only products that were published since the last call are read again."""
        with self._reloading, self.database.reading() as db:
            old = self._library
            generations = dict(db.execute("SELECT product, generation FROM products ORDER BY product").fetchall())
            if generations != old.generations:
                if old.generations:
                    self.reload_catalog()  # a product may have come with a new file of the site's own
                products = {
                    name: old.products[name]
                    if old.generations.get(name) == new
                    else edition.read(db, self.product(name))
                    for name, new in generations.items()
                }
                self._library = Library(self.catalog, products, generations)
            return self._library
