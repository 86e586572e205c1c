"""The versions that a question is about, and so which product it is about."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from handlers.routing.request import Target
from store.catalog.product import Product
from store.classify import cves_in
from store.library import Library
from store.mentions import versions_in
from store.notes import ProductNotes
from store.site import Cluster, Installation

_LATEST_BEFORE = re.compile(r"\b(?:latest|newest|last|final|current|most recent)(?: \w+){0,3}? $", re.I)
_LATEST = re.compile(r"\b(?:to|in|and|vs|on|does|is|has)(?: the)? (latest|newest|current (?:version|release))\b", re.I)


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
            found.append(Target(latest.version, latest, platform, span, is_latest=True))
        else:
            found.append(Target(latest.version if latest else version, latest, platform, span, is_series=True))
    # "The latest 23.11" has been read above.
    match, newest = _LATEST.search(text), releases.latest(None, platform)
    if match and newest and not any(each.is_latest or 0 <= each.span[0] - match.end() < 12 for each in found):
        found.append(Target(newest.version, newest, platform, match.span(1), is_latest=True))
    return sorted(found, key=lambda target: target.span)


def likeliest_product(text: str, library: Library, clusters: Sequence[Cluster]) -> tuple[ProductNotes, set[str]]:
    """The product that a question is about, and all the loaded ones that it points to."""
    mentions = {each.product.name: versions_in(text, each.product, each.releases) for each in library}
    named = {each.product.name for each in library if name_pattern(each.product).search(text)}
    implied = {each.product.name for each in library if is_implied(each.product, text)}
    if named:
        # "pmix jobs fail on 23.11.4" names PMIx, but few products have numbers that high.
        implied |= {name for name, found in mentions.items() if found and found[0].version.numbers[0] >= 10}
    on_named = {each.product for cluster, _ in clusters_in(text, clusters) for each in cluster.installations}
    on_site = {each.product for cluster in clusters for each in cluster.installations}
    cves = cves_in(text)

    def likelihood(notes: ProductNotes) -> tuple[int, ...]:
        name = notes.product.name
        return (
            any(cve in notes.by_cve for cve in cves),
            bool(mentions[name]) and name in named | implied,
            name in named,
            name in implied,
            name in on_named,
            sum(bool(notes.releases.numbered(mention.version)) for mention in mentions[name]),
            len(mentions[name]),
            name in on_site,
            len(notes.changes),
        )

    return max(library, key=likelihood), named | implied
