"""The way in: one database, its catalog, and the notes held in memory."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from store.catalog import Catalog, products_folder
from store.config_references import ConfigReferences
from store.db import notes as stored_notes
from store.db.advisories import Advisories
from store.db.commits import Commits
from store.db.database import Database
from store.db.documents import Documents
from store.db.follows import Follows
from store.db.products import Products
from store.db.site import Site
from store.facts import Facts
from store.held_settings import HeldSettings
from store.library import Library
from store.model.product import Product, name_from_title


class Store:
    """Safe to share between threads."""

    def __init__(self, path: Path) -> None:
        self.database = Database(path)
        # Clones and the site's own product files live beside the database.
        self.folder = path.parent
        self.site = Site(self.database)
        self.follows = Follows(self.database)
        self.documents = Documents(self.database)
        self.products = Products(self.database)
        self.commits = Commits(self.database)
        self.facts = Facts(self.database)
        self.config_references = ConfigReferences(self.facts.rows)
        self.held_settings = HeldSettings()
        self.advisories = Advisories(self.database)
        self.reload_catalog()
        self._library = Library(self.catalog, self.config_references, {}, {})
        self._advisory_generation = 0
        self._has_given_a_library = False
        self._reloading = threading.Lock()

    def reload_catalog(self) -> None:
        self.catalog = Catalog(products_folder(self.database.path))

    def product(self, name: str) -> Product:
        """A product of the catalog, or else one known only by the title it was loaded under."""
        if known := self.catalog.find(name):
            return known
        if loaded := self.products.all().get(name):
            return Product(name=name, title=loaded.title)
        return self.catalog.product(name)

    def loaded_product(self, name: str) -> Product | None:
        """The product that a person means by this name, if it has notes or is followed."""
        if known := self.catalog.find(name):
            name = known.name
        else:
            name = name_from_title(name)
        if name in self.products.all() or name in self.follows.all():
            return self.product(name)
        return None

    @contextmanager
    def snapshot(self) -> Iterator[Library]:
        """The notes, and the rest of the database as it stood with them. It is only for reading.

        SQLite fixes a snapshot at its first read, which `library` makes under its lock. A snapshot
        from before that could be older than the notes in memory, and would replace them.
        """
        with self.database.reading():
            yield self.library()

    def library(self) -> Library:
        """The notes as they now stand. Within a transaction, use `snapshot`.

        Only products that were published since the last call are read again.
        """
        with self._reloading, self.database.reading() as db:
            old = self._library
            is_reload = self._has_given_a_library
            self._has_given_a_library = True
            generations = {name: loaded.generation for name, loaded in self.products.all().items()}
            advisory_generation = self.advisories.generation()
            if generations == old.generations and advisory_generation == self._advisory_generation:
                return old
            if is_reload:
                self.reload_catalog()  # a product may have come with a new file of the site's own
            products = {}
            with _long_lived(is_reload=is_reload):
                for name, generation in generations.items():
                    if old.generations.get(name) == generation:
                        products[name] = old.products[name]
                    else:
                        products[name] = stored_notes.read(db, self.product(name))
                        self.facts.clear_cache(name)  # its product file may have been edited
            self._library = Library(
                self.catalog,
                self.config_references,
                products,
                generations,
                self.advisories.by_product(),
            )
            self._advisory_generation = advisory_generation
            return self._library


@contextmanager
def _long_lived(*, is_reload: bool) -> Iterator[None]:
    """Keep the cycle collector off the notes.

    They hold no cycles, and scanning them took a third of each load.
    """
    if is_reload:
        gc.unfreeze()
        gc.collect()  # whatever else was frozen along with the last load
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
