"""A digest's first line: the gravest thing that is new, true when read alone."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from handlers.digests.phrases import exposure, release_names, vulnerability_names
from handlers.digests.product_news import ProductNews, changes_in, holes_fixed_by, versions_of
from handlers.digests.threats import Threat
from handlers.text.wording import at_most, short_list
from store.model.releases import Release
from store.rules.notes import ProductNotes
from store.rules.security.remedies import remedy_for
from store.rules.security.vulnerabilities import Vulnerability

_MOST_PRODUCTS = 3


def headline(news: Sequence[ProductNews]) -> str:
    if any(product.threats for product in news):
        return _threat_headline(news)
    if any(product.to_announce for product in news):
        return _release_headline(news)
    if any(product.late_to_announce for product in news):
        return _late_headline(news)
    if with_advisories := [product for product in news if product.advisories_to_announce]:
        holes = vulnerability_names(
            hole for product in with_advisories for hole in product.advisories_to_announce
        )
        titles = short_list(product.title for product in with_advisories)
        return f"New in the advisories for {titles}: {holes}"
    # Another digest of the channel has announced these releases.
    if clusters := [installation.cluster for product in news for installation in product.concerned]:
        updates = releases_named(news, lambda product: product.updates)
        return f"For {short_list(clusters)}: {updates}"
    return f"More on {releases_named(news, lambda product: product.to_describe)}"


def releases_named(
    news: Sequence[ProductNews], releases_of: Callable[[ProductNews], Sequence[Release]]
) -> str:
    names = [
        release_names(product.notes, releases_of(product))
        for product in news
        if releases_of(product)
    ]
    return "; ".join(at_most(_MOST_PRODUCTS, names))


def _threat_headline(news: Sequence[ProductNews]) -> str:
    certain = any(threat.certain for product in news for threat in product.threats)
    holes_by_cluster: dict[str, set[Vulnerability]] = defaultdict(set)
    titles, fixes = [], []
    for product in news:
        threats = [threat for threat in product.threats if threat.certain == certain]
        for threat in threats:
            holes_by_cluster[threat.cluster].add(threat.vulnerability)
        if threats:
            titles.append(product.title)
            fixes.append(_fix_names(product.notes, threats))
    # The table below counts the holes that were known before, too.
    exposed = exposure(holes_by_cluster, certain=certain, noun="new security hole")
    if not all(fixes):
        return f"{exposed} in {short_list(titles)}"
    return f"{exposed}, fixed in {'; '.join(at_most(_MOST_PRODUCTS, fixes))}"


def _fix_names(notes: ProductNotes, threats: Sequence[Threat]) -> str:
    """For each installation, the first release or build without its threats.

    Empty if one has no known fix.
    """
    if not all(threat.fix for threat in threats):
        return ""
    versions, builds = set(), []
    for installation, version in versions_of(notes, {threat.installation for threat in threats}):
        own = [threat for threat in threats if threat.installation == installation]
        lacked = [replace(threat.assessment, fixed_in=threat.fixed_in) for threat in own]
        remedy = remedy_for(notes, lacked, version, installation.platform)
        if remedy.build:
            builds.append(remedy.build)
        elif remedy.first:
            versions.add(remedy.first.version)
    labels = [version.label for version in sorted(versions, reverse=True)]
    return f"{notes.product.title} {short_list([*labels, *sorted(builds)])}"


def _release_headline(news: Sequence[ProductNews]) -> str:
    words = f"New: {releases_named(news, lambda product: product.to_announce)}"
    holes = []
    for product in news:
        holes += holes_fixed_by(product.notes, changes_in(product.notes, product.to_announce))
    if holes:
        return f"{words}, fixing {vulnerability_names(holes)}"
    return words


def _late_headline(news: Sequence[ProductNews]) -> str:
    releases = releases_named(
        news, lambda product: [late.entry.release for late in product.late_to_announce]
    )
    holes = []
    for product in news:
        holes += holes_fixed_by(product.notes, [late.change for late in product.late_to_announce])
    if holes:
        return f"The notes of {releases} now list a fix for {vulnerability_names(holes)}"
    return f"Upstream has added to the notes of {releases}"
