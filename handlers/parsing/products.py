"""Which product a question is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from store.catalog.mentions import Mention
from store.library import Library
from store.model.clusters import Cluster
from store.model.product import Product
from store.rules.references import advisory_ids_in, tickets_in
from store.rules.security.vulnerabilities import vulnerabilities_named
from store.rules.version_mentions import versions_in
from store.search.logs import logged_lines

# Few products count this high, so such a version tells its product whatever else is named.
_TELLING_MAJOR = 10
_BEFORE_ITS_VERSION = re.compile(r"[-_/@= ]*(?:version |release )?v?(?=\d+\.\d)")


@dataclass(frozen=True, slots=True)
class Products:
    likeliest: Product
    mentions: list[Mention]
    implied: tuple[str, ...]  # those that are named, and those whose commands or packs are

    @property
    def titled(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(mention.product.name for mention in self.mentions))


def products_in(
    text: str, library: Library, clusters: Sequence[Cluster], previous: str
) -> Products:
    """`clusters` are those that the text names. `previous` is the conversation's product."""
    mentions = library.mentions(text)
    named = {mention.product.name: mention.product for mention in mentions}
    loaded = {notes.product.name: notes.product for notes in library}
    words = set(re.findall(r"\w+(?:\.\w+)?", text.lower()))
    implied = [name for name, product in loaded.items() if _is_implied(product, words, text)]
    advisory_ids = advisory_ids_in(text)

    def likelihood(product: Product) -> tuple[int, ...]:
        name, notes = product.name, library.products.get(product.name)
        ours = without_versions_of_others(text, mentions, product)
        versions = versions_in(ours, product, notes.releases if notes else None)
        known = [
            found.version
            for found in versions
            if notes and notes.releases.in_series(found.version.series)
        ]
        own_mentions = [mention for mention in mentions if mention.product == product]
        return (
            any(version.numbers[0] >= _TELLING_MAJOR for version in known),
            any(_is_asked_for(text, mention) for mention in own_mentions),
            any(_version_after(text, mention) for mention in own_mentions),
            name in implied and _logged_it(product, text),
            name in named and (bool(known) or not notes),
            name in named,
            name in implied,
            bool(
                notes and any(vulnerabilities_named(notes, asked_id) for asked_id in advisory_ids)
            ),
            any(cluster.runs(name) for cluster in clusters),
            name == previous and len(known) == len(versions),
            sum(bool(notes and notes.releases.numbered(version)) for version in known),
            len(known),
            len(notes.changes) if notes else 0,
        )

    # A cluster may run a product whose notes are not loaded.
    installed = {
        name: library.notes_for(name).product for cluster in clusters for name in cluster.products
    }
    likeliest, *others = (named | loaded | installed).values()
    if others:
        likeliest = max([likeliest, *others], key=likelihood)
    return Products(likeliest, mentions, tuple(dict.fromkeys([*named, *implied])))


def without_versions_of_others(text: str, mentions: Sequence[Mention], product: Product) -> str:
    """In a question about Slurm, "PMIx 2.1" names no version, though Slurm has a 2.1 too."""
    for mention in mentions:
        if mention.product != product and (start := _version_after(text, mention)):
            text = text[:start] + re.sub(
                r"^\S+", lambda version: " " * len(version[0]), text[start:]
            )
    return text


def _version_after(text: str, mention: Mention) -> int | None:
    gap = _BEFORE_ITS_VERSION.match(text, mention.end)
    return gap.end() if gap else None


def _is_asked_for(text: str, mention: Mention) -> bool:
    """In "MPICH 4.1 no longer builds. Which Slurm did that?" the answer is a version of Slurm."""
    return text[: mention.start].lower().split()[-1:] == ["which"]


def _logged_it(product: Product, text: str) -> bool:
    """ "slurmd: error: Munge decode failed" is a line of Slurm's, and not of MUNGE's."""
    if not logged_lines(text):
        return False
    return any(f"{name}:" in text or f"{name}[" in text for name in product.components)


def _is_implied(product: Product, words: set[str], text: str) -> bool:
    if product.pack_names and product.pack_names.search(text):
        return True
    if not all(ticket.isdigit() for ticket in tickets_in(text, product)):
        return True  # by its tracker's own prefix
    return not words.isdisjoint(map(str.lower, (*product.components, *product.config.files)))
