"""The versions that a question is about, and so which product it is about."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from handlers.routing.request import Target
from store.catalog.product import Product
from store.library import Library
from store.mentions import versions_in
from store.notes import ProductNotes
from store.site import Cluster, Installation

_LATEST_BEFORE = re.compile(r"\b(?:latest|newest|last|final|current|most recent)(?: \w+){0,3}? $", re.I)
_LATEST = re.compile(
    r"\b(?:to|in|and|vs|on|does|is|has)(?: the)? (latest|newest|current (?:version|release))\b(?: \w+)??(?! \w* ?\d)",
    re.I,
)


@lru_cache(maxsize=256)
def _any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    spelt = (re.escape(word).replace(r"\ ", "[ -]?") for word in sorted(words, key=len, reverse=True))
    return re.compile(rf"(?<![\w/.=-])(?:{'|'.join(spelt)})(?![\w/=]|[.-][a-z])", re.I)


def name_pattern(product: Product) -> re.Pattern[str]:
    return _any_of((product.name, product.title, *product.aliases))


def is_implied(product: Product, text: str) -> bool:
    """Whether a text names one of the product's commands or files."""
    words = (*product.components, *product.config.files)
    return bool(words and _any_of(words).search(text))


def clusters_in(text: str, clusters: Sequence[Cluster]) -> Iterator[tuple[Cluster, re.Match[str]]]:
    for cluster in clusters:
        if match := _any_of((cluster.name,)).search(text):
            yield cluster, match


def cluster_target(notes: ProductNotes, installation: Installation, span: tuple[int, int] = (0, 0)) -> Target | None:
    version = notes.product.version(installation.version)
    if installation.product != notes.product.name or version is None:
        return None
    release = notes.releases.find(version, installation.platform)
    return Target(version, release, installation.platform, cluster=installation.cluster, span=span)


def site_targets(notes: ProductNotes, clusters: Sequence[Cluster]) -> list[Target]:
    """Every cluster that runs the product."""
    found = (cluster_target(notes, each) for cluster in clusters for each in cluster.installations)
    return [target for target in found if target]


def targets_in(
    text: str, notes: ProductNotes, clusters: Sequence[Cluster], platform: str | None, *, lenient: bool
) -> list[Target]:
    releases = notes.releases
    found = [
        target
        for cluster, match in clusters_in(text, clusters)
        for installation in cluster.installations
        if (target := cluster_target(notes, installation, match.span()))
    ]
    platform = platform or next((target.platform for target in found), None)
    for mention in versions_in(text, notes.product, releases, lenient=lenient):
        span, version = (mention.start, mention.end), mention.version
        if not mention.is_series:
            found.append(Target(version, releases.find(version, platform), platform, span=span))
        elif (latest := releases.latest(version.series, platform)) and _LATEST_BEFORE.search(text, 0, mention.start):
            found.append(Target(latest.version, latest, platform, span=span))
        else:
            found.append(Target(latest.version if latest else version, latest, platform, is_series=True, span=span))
    if (match := _LATEST.search(text)) and (latest := releases.latest(None, platform)):
        # "the latest 23.11" and "the latest release of 23.11" have been read above.
        if not any(0 <= target.span[0] - match.end() < 15 and not target.cluster for target in found):
            found.append(Target(latest.version, latest, platform, span=match.span(1)))
    return sorted(found, key=lambda target: target.span)


def likeliest_product(text: str, library: Library, clusters: Sequence[Cluster]) -> tuple[ProductNotes, set[str]]:
    """The product that a question is about, and all the loaded ones that it points to."""
    named = {each.product.name for each in library if name_pattern(each.product).search(text)}
    implied = {each.product.name for each in library if is_implied(each.product, text)}
    on_named = {each.product for cluster, _ in clusters_in(text, clusters) for each in cluster.installations}
    on_site = {each.product for cluster in clusters for each in cluster.installations}
    pointed_to = named | implied
    cves = {cve.upper() for cve in re.findall(r"cve-\d+-\d+", text, re.I)}

    def likelihood(notes: ProductNotes) -> tuple[int, ...]:
        name, mentions = notes.product.name, versions_in(text, notes.product, notes.releases)
        exact = sum(bool(notes.releases.numbered(mention.version)) for mention in mentions)
        # "pmix jobs fail on 23.11.4" names PMIx, and is about Slurm.
        if mentions and named and all(each.version.numbers[0] >= 10 for each in mentions):
            pointed_to.add(name)
        of_version = bool(mentions) and name in pointed_to
        has_cve = bool(cves) and not cves.isdisjoint(notes.by_cve)
        return has_cve, of_version, name in named, name in implied, name in on_named, exact, len(mentions), name in on_site, len(notes.changes)  # fmt: skip

    return max(library, key=likelihood), pointed_to
