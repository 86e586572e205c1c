"""Choosing the product, and saying in words what its picture shows."""

from collections import Counter
from collections.abc import Iterator

from handlers.commands.timeline.chart import Chart, chart_of
from handlers.model.answer import Answer, Block, File, note, say
from handlers.model.question import Context
from handlers.text.caveats import staleness
from handlers.text.cluster_status import installation_statuses
from handlers.text.status_table import status_blocks
from store.library import Library
from store.model.clusters import installations_on
from store.model.errors import RelbotError
from store.model.product import Product, name_from_title
from store.model.text import count
from store.rules.notes import ProductNotes


def timeline(words: str, context: Context) -> Answer:
    notes = _choose_product(words.strip(" ?."), context)
    product = notes.product
    today = context.now.date()
    installations = [
        found for found in installations_on(context.clusters) if found.product == product.name
    ]
    chart = chart_of(notes, installations, today)
    if not chart.lanes:
        return _nothing_to_draw(product)

    def make() -> bytes:
        # matplotlib takes longer to import than most answers take.
        from handlers.commands.timeline.drawing import draw

        return draw(chart)

    dates = [dot.date for dot in chart.dots]
    releases = count(len({dot.version for dot in chart.dots}), "release")
    statuses = installation_statuses(context.library, installations)
    blocks = (
        *_summary(chart, notes),
        *status_blocks(statuses, today),
        *_gaps(chart, notes),
        *staleness(context, notes),
    )
    headline = f"{product.title}: {releases} from {min(dates)} to {max(dates)}"
    return Answer("timeline", headline, blocks, file=File(f"{product.name}-timeline.png", make))


def _choose_product(name: str, context: Context) -> ProductNotes:
    """The product that is named; or else the one most installed on the named cluster, or on all."""
    library = context.library
    if not library:
        raise RelbotError("No release notes are loaded yet, so there is nothing to draw.")
    clusters = context.clusters
    if cluster := context.cluster(name):
        clusters = (cluster,)
    elif name:
        return _named_product(name, library)
    installed = Counter(installation.product for installation in installations_on(clusters))
    return max(library, key=lambda notes: (installed[notes.product.name], len(notes.changes)))


def _named_product(name: str, library: Library) -> ProductNotes:
    key = name_from_title(name)
    title = "that product"
    if product := library.catalog.find(name):
        key, title = product.name, product.title
    if key not in library.products:
        loaded = ", ".join(sorted(library.products))
        raise RelbotError(f"I have no notes for {title}. I can draw: {loaded}.")
    return library.products[key]


def _nothing_to_draw(product: Product) -> Answer:
    blocks: list[Block] = [say("The loaded notes give no date for any final release.")]
    if product.upstream:
        blocks.append(note(f"Following {product.title} upstream brings the dates of its tags."))
    headline = f"I cannot draw a timeline of {product.title}."
    return Answer("timeline", headline, tuple(blocks), confidence="none")


def _summary(chart: Chart, notes: ProductNotes) -> Iterator[Block]:
    supported = [
        f"{lane.dots[-1].version} (until {lane.support_end:%Y-%m})"
        for lane in chart.lanes
        if lane.support_end and lane.support_end >= chart.today
    ]
    if supported:
        yield say(f"Newest of each supported series: {', '.join(supported)}.")
    elif newest := notes.releases.latest():
        yield say(f"Newest: {newest.version}.")
    if security := [dot for dot in chart.dots if dot.security]:
        latest_date = max(dot.date for dot in security)
        latest = ", ".join(
            dict.fromkeys(dot.version for dot in security if dot.date == latest_date)
        )
        how_many = count(len({dot.version for dot in security}), "security release")
        yield say(f"Red diamonds mark {how_many}; the latest: {latest} ({latest_date}).")


def _gaps(chart: Chart, notes: ProductNotes) -> Iterator[Block]:
    """What the picture leaves out, so that it is not taken for the whole."""
    drawn = {dot.version for dot in chart.dots}
    others = [release for release in notes.releases.finals() if release.version.label not in drawn]
    left_out = []
    if older := {release.version for release in others if release.date}:
        left_out.append(count(len(older), "older release"))
    if undated := {release.version for release in others if not release.date}:
        left_out.append(f"{len(undated):,} without a date")
    for installation in chart.not_drawn:
        left_out.append(f"{installation.cluster}, as I have no date for {installation.version}")
    if left_out:
        yield note(f"Not drawn: {'; '.join(left_out)}.")
    if unloaded := sum(not dot.listed for dot in chart.dots):
        hollow = count(unloaded, "release")
        yield note(
            f"Hollow dots: the notes of {hollow} are not loaded, "
            "so I cannot tell which fix security holes."
        )
