"""Putting a question to search."""

from dataclasses import replace

from handlers.model.query import FindChange
from handlers.model.question import Context
from handlers.model.target import Target
from store.model.changes import Change, Kind
from store.model.releases import Release
from store.model.versions import Version
from store.rules.notes import ProductNotes
from store.search.query import Certainty, Hit, Results, SearchQuery


def find(query: FindChange, context: Context) -> Results:
    return results_of(search_query(query, context), query, context)


def results_of(search: SearchQuery, query: FindChange, context: Context) -> Results:
    if query.change and (chosen := context.notes(query).change(query.change)):
        return _only(chosen)
    results = context.library.searcher.search(search)
    if results.certainty is Certainty.SURE or query.asked:
        return results
    return _from_other_products(search, results, context) or results


def likelier_product(
    search: SearchQuery, query: FindChange, results: Results, context: Context
) -> str | None:
    """A fault "on prod" may be that of any product there, and not of the one that was guessed."""
    if query.change or results.certainty >= Certainty.LIKELY:
        return None
    names = {version.cluster for version in query.asked}
    if not all(names) or query.sources or query.mentioned:
        return None
    clusters = [cluster for cluster in context.clusters if cluster.name in names]
    others = {product for cluster in clusters for product in cluster.products} - {query.product}
    others &= context.library.products.keys()
    if query.is_product_named:
        others &= set(query.implied)  # as Slurm is in "slurmstepd hangs with PMIx"
    if not others:
        return None
    wider = replace(search, products=frozenset(others), running={}, versions={})
    found = context.library.searcher.search(wider)
    if found.certainty < max(results.certainty, Certainty.POSSIBLE):
        return None
    if results.hits and found.hits[0].score < results.hits[0].score:
        return None
    return found.hits[0].change.product


def _only(change: Change) -> Results:
    """The results for a follow-up, which already says which change is meant."""
    hits = (Hit(change, 0.0),)
    return Results(hits, Certainty.SURE, equals=1, near=(change,), words_found=1, may_reassure=True)


def search_query(query: FindChange, context: Context) -> SearchQuery:
    asked = context.asked(query)
    sources = context.targets(query, query.sources)
    products = frozenset(query.implied).intersection(context.library.products)
    if query.asked:
        products = frozenset([query.product])
    installed = [part.product for cluster in context.clusters for part in cluster.installations]
    search = SearchQuery(
        _without_products(query.topic, products, context),
        kinds=frozenset(query.seeks),
        titled=frozenset(query.titled),
        named=frozenset(query.implied),
        products=products,
        preferred=frozenset(installed),
    )
    if running := _running(context.notes(query), asked):
        search = replace(search, running={query.product: running})
    if cited := [source.version for source in sources if not source.is_series]:
        search = replace(search, cited={query.product: cited})

    hints = sources or context.targets(query, query.mentioned)
    # That somebody runs a version says when a fault was there, but not when a feature came.
    if not sources and (hints or not search.asks_for(Kind.ADDED)):
        hints += asked
    if hints:
        newest = max(oldest_meant(context.notes(query), target) for target in hints)
        search = replace(search, versions={query.product: newest})
    return search


def _without_products(text: str, searched: frozenset[str], context: Context) -> str:
    """A product that is not searched stays, as a word: Slurm's notes speak of PMIx."""
    for mention in reversed(context.library.mentions(text)):
        if mention.product.name in (searched or context.library.products):
            text = f"{text[: mention.start]} {text[mention.end :]}"
    return text


def _running(notes: ProductNotes, targets: list[Target]) -> list[Release]:
    releases = []
    for target in targets:
        if release := notes.releases.find(oldest_meant(notes, target), target.platform):
            releases.append(release)
    return releases


def oldest_meant(notes: ProductNotes, target: Target) -> Version:
    """Whoever sees a fault "on 25.11" may be running any release of it."""
    finals = notes.releases.finals(target.version.series, target.platform)
    if target.is_series and finals:
        return finals[0].version
    return target.version


def _from_other_products(search: SearchQuery, results: Results, context: Context) -> Results | None:
    """One product's name is often a word in another's notes: "pmix", "munge"."""
    if not 0 < len(search.products) < len(context.library):
        return None
    wider = context.library.searcher.search(replace(search, products=frozenset()))
    if not wider.hits:
        return None
    best = wider.hits[0]
    if not any(name in best.change.text.lower() for name in search.products):
        return None
    if wider.certainty is Certainty.SURE or not results.hits or best.score > results.hits[0].score:
        return wider
    return None
