"""What is known of each product's configuration, as shipped and as syncs have added to it."""

from typing import NamedTuple

from store.db.facts import FactRows, TaggedRelease
from store.model.facts import Fact, FactKind
from store.model.product import Product
from store.rules.configuration.derivation import FACT_KINDS, MENTION_KINDS, derive_names
from store.rules.configuration.reference import Reference, shipped_reference


class _Made(NamedTuple):
    synced: tuple[TaggedRelease, ...]
    reference: Reference


class ConfigReferences:
    def __init__(self, facts: FactRows) -> None:
        self._facts = facts
        self._made: dict[str, _Made] = {}

    def of(self, product: Product) -> Reference:
        """It is made again only after a new tag, or an edit of the product's file."""
        if not product.config.formats:
            return shipped_reference(product)
        synced = self._facts.releases(product.name)
        made = self._made.get(product.name)
        if made is None or made.synced != synced or made.reference.product != product:
            made = _Made(synced, self._make(product, synced))
            self._made[product.name] = made
        return made.reference

    def _make(self, product: Product, synced: tuple[TaggedRelease, ...]) -> Reference:
        shipped = shipped_reference(product)
        versions = {release.version for release in synced if release.version.is_plain}
        if versions.issubset(shipped.table.releases):
            return shipped
        names = derive_names(self._facts_for_names(product), product.config)
        # Where both know a release, the synced names count, so that old and new are read alike.
        return Reference(product, names.extended_by(shipped.table))

    def _facts_for_names(self, product: Product) -> list[Fact]:
        facts = [fact for kind in FACT_KINDS for fact in self._facts.of_kind(product.name, kind)]
        flags = {
            fact.name
            for fact in facts
            if fact.kind == FactKind.SUBOPTION and fact.scope.split()[0] in product.config.files
        }
        return facts + self._facts.named(product.name, *flags, kinds=MENTION_KINDS)
