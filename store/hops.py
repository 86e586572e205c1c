"""The way from one release to another that a product's compatibility windows allow."""

from store.model import Release
from store.notes import ProductNotes
from store.versions import Series


def accepted_by(notes: ProductNotes, series: Series) -> list[Series] | None:
    """The earlier series whose state a series takes over. None where the catalog has no rule."""
    product = notes.product
    windows = [(since, each.accepts) for each in product.upgrade.windows if (since := product.version(each.since))]
    accepts = next((accepts for since, accepts in sorted(windows, reverse=True) if since.series <= series), None)
    return None if accepts is None else [each for each in notes.releases.series() if each < series][-accepts:]


def hops(notes: ProductNotes, start: Release, target: Release) -> list[Release] | None:
    """Each stop is the furthest series within reach, at its latest release. None if no rule gives a way."""
    stops, here, goal = [], start.version.series, target.version.series
    while here != goal:
        onward = [each for each in notes.releases.series() if here < each < goal] + [goal]
        reachable = [each for each in onward if here in (accepted_by(notes, each) or ())]
        if not reachable:
            return None
        here = reachable[-1]
        if here != goal:
            stops.append(notes.releases.finals(here)[-1])
    return [*stops, target]
