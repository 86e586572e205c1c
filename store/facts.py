"""What the source says at each release. Rows are read only when a look-up needs them."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial

from store.db.database import Database
from store.db.facts import FactRows, Reading
from store.model.facts import (
    INTERFACE_KINDS,
    PLACE_KINDS,
    Fact,
    FactKind,
    Message,
    Name,
)
from store.model.product import Product
from store.model.versions import Version
from store.rules.facts import messages, names
from store.rules.facts.history import MessageHistory, NameHistory, histories_of, newest_first
from store.rules.facts.message_index import MessageIndex
from store.rules.facts.vocabulary import LIFETIME_WORDS
from store.rules.upgrade.differences import DifferenceHistory
from store.rules.upgrade.source import SHIPPED_KINDS, SourceHistory
from store.search.words import FILLER

_REMEMBERED_NAMES = 1024


class _Cache:
    """What is held in memory of one reading of a product's source.

    Each part is loaded when it is first needed.
    """

    def __init__(self, rows: FactRows, product: Product, reading: Reading | None) -> None:
        self._rows = rows
        self._product = product
        self.reading = reading
        self.named = lru_cache(_REMEMBERED_NAMES)(partial(_facts_named, rows, product.name))

    @cached_property
    def releases(self) -> tuple[Version, ...]:
        return tuple(release.version for release in self._rows.releases(self._product.name))

    @cached_property
    def known(self) -> names.Known:
        product = self._product
        return names.Known(
            named=self.named,
            plugins=self._by_short_name(FactKind.PLUGIN),
            places=self._by_short_name(*PLACE_KINDS),
            structs=self._by_short_name(FactKind.STRUCT_TAG),
            lists=self._rows.scopes(product.name, FactKind.SUBOPTION),
            main_file=next(iter(product.config.files), ""),
            filler=FILLER | LIFETIME_WORDS | product.own_words,
        )

    @cached_property
    def message_index(self) -> MessageIndex:
        return self._rows.message_index(self._product.name)

    @cached_property
    def history(self) -> SourceHistory:
        name = self._product.name
        facts = []
        for kind in INTERFACE_KINDS:
            facts += self._rows.bare(name, kind)
        for kind in SHIPPED_KINDS:
            facts += self._rows.bare(name, kind, details_like="%")
        for call in self._product.upgrade.fatal_calls:
            facts += self._rows.bare(name, FactKind.MESSAGE, detail=call)
        manual = self._rows.names_by_run(name, FactKind.MANUAL)
        return SourceHistory(self.releases, facts, manual, self._product.api)

    @cached_property
    def differences(self) -> DifferenceHistory:
        name = self._product.name
        manual = self._rows.bare(name, FactKind.MANUAL, details_like="%default%")
        symbols = self._rows.bare(name, FactKind.SYMBOL, details_like="%")
        return DifferenceHistory(self.releases, manual, symbols)

    def _by_short_name(self, *kinds: str) -> dict[str, list[Fact]]:
        facts = [fact for kind in kinds for fact in self._rows.of_kind(self._product.name, kind)]
        return names.by_short_name(newest_first(facts))


def _facts_named(rows: FactRows, product: str, name: str) -> Sequence[Fact]:
    return newest_first(rows.named(product, name))


class Facts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.rows = FactRows(database)
        self._caches: dict[str, _Cache] = {}

    def releases(self, product: Product) -> tuple[Version, ...]:
        """The releases whose source was read, in version order."""
        return self._cache_of(product).releases

    def names_in(self, product: Product, text: str) -> tuple[Name, ...]:
        """The names that a question is about, best first."""
        cache = self._cache_of(product)
        if cache.reading is None:
            return ()
        return names.names_in(text, cache.known)

    def message_in(self, product: Product, text: str) -> Message | None:
        """What printed a line that the text quotes."""
        with self._database.reading():
            numbers = messages.likely_formats(text, self._cache_of(product).message_index)
            return messages.best_message(text, self.rows.formats(product.name, numbers))

    def histories(self, product: Product, name: Name) -> list[NameHistory]:
        """One for each scope that the name may stand for."""
        cache = self._cache_of(product)
        return histories_of(name, cache.named(name.name.lower()), cache.releases)

    def printers(self, product: Product, message: Message) -> MessageHistory:
        """The places that print a message, and in which releases."""
        formats = self.rows.named(product.name, *message.formats, kinds=[FactKind.MESSAGE])
        errors = self.rows.named(product.name, message.error_text, kinds=[FactKind.ERROR_TEXT])
        return MessageHistory(newest_first(formats), newest_first(errors))

    def difference_history(self, product: Product) -> DifferenceHistory:
        """What a runbook's appendix needs."""
        return self._cache_of(product).differences

    def source_history(self, product: Product) -> SourceHistory:
        """What upgrade plans need."""
        return self._cache_of(product).history

    def clear_cache(self, product: str) -> None:
        """The facts stay in the database, and are loaded again when they are next needed."""
        self._caches.pop(product, None)

    def _cache_of(self, product: Product) -> _Cache:
        reading = self.rows.reading(product.name)
        cache = self._caches.get(product.name)
        if cache is None or cache.reading != reading:
            cache = self._caches[product.name] = _Cache(self.rows, product, reading)
        return cache
