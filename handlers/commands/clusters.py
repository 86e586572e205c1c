"""The site's clusters, and the channels that may hear about them."""

from handlers.commands.configuration import configure
from handlers.model.answer import Answer, Code, Listing, Person, note, say
from handlers.model.query import ShowCluster, VersionRef
from handlers.model.question import Context
from handlers.questions.clusters import show_clusters
from handlers.text.cluster_names import named_cluster, no_such_cluster
from handlers.text.cluster_status import installation_statuses
from handlers.text.status_table import exposure_clause, one_cluster_blocks, status_blocks
from handlers.text.wording import listed
from store.model.clusters import installations_on
from store.model.errors import RelbotError
from store.model.text import count


def listing(_: str, context: Context) -> Answer:
    if not context.clusters:
        example = Code("cluster set prod slurm 23.02.5")
        how = say("Add one with ", example, ", or with a list of its packages.")
        return Answer("cluster", "No cluster is registered", (how,))
    installations = installations_on(context.clusters)
    statuses = installation_statuses(context.library, installations)
    last = max(installations, key=lambda installation: installation.changed_at)
    changed = note("Last changed by ", Person(last.changed_by), f" on {last.changed_at:%Y-%m-%d}.")
    today = context.now.date()
    if len(statuses) == 1:
        headline = f"Your one cluster, {last.cluster}, runs {statuses[0].title}"
        return Answer("cluster", headline, (*one_cluster_blocks(statuses, today), changed))
    headline = count(len(context.clusters), "cluster")
    if exposure := exposure_clause(statuses):
        headline += f"; {exposure}"
    return Answer("cluster", headline, (*status_blocks(statuses, today, ""), changed))


def show(words: str, context: Context) -> Answer:
    if not words:
        return listing(words, context)
    cluster = named_cluster(words, context)
    query = ShowCluster(product=cluster.products[0], asked=(VersionRef(cluster=cluster.name),))
    return show_clusters(query, context)


def log(words: str, context: Context) -> Answer:
    name = words.lower()
    lines = [
        (f"{line.at:%Y-%m-%d %H:%M} UTC, ", Person(line.who), f": {line.action}")
        for line in context.store.site.log(name)
    ]
    if not lines:
        raise RelbotError(no_such_cluster(words, context))
    return Answer("cluster", f"Changes to {name}", (Listing("", lines, shown=10),))


def remove(words: str, context: Context) -> Answer:
    name, _, what = words.partition(" ")
    cluster = named_cluster(name, context)
    site, who = context.store.site, context.question.asker.id
    if not what:
        site.remove(cluster.name, None, who, context.now)
        return Answer("cluster", f"Removed {cluster.name}")
    product = context.store.product(what)
    if not cluster.runs(product.name):
        raise RelbotError(f"{cluster.name} does not run {product.title}.")
    site.remove(cluster.name, product.name, who, context.now)
    return Answer("cluster", f"Removed {product.title} from {cluster.name}")


def config(words: str, context: Context) -> Answer:
    cluster = named_cluster(words, context)
    products = list(map(context.store.product, cluster.products))
    for product in products:
        if product.config.files:
            return configure(cluster, product, context)
    titles = listed(product.title for product in products)
    raise RelbotError(f"I cannot check the configuration of {titles}.")


def team_here(_: str, context: Context) -> Answer:
    place = context.question.place
    where = 'Type "team here" in the Slack channel that your team uses.'
    if not place.channel:
        raise RelbotError(where)
    if place.direct:
        raise RelbotError(f"A direct message or a group DM cannot be a team channel. {where}")
    if not place.internal:
        raise RelbotError(
            "This cannot be a team channel: it is shared with another organisation, "
            "or I could not confirm that it is not. If it is private, invite me first."
        )
    context.store.site.mark_team(place.channel, context.question.asker.id, context.now)
    warning = say(
        "Everyone who can read this channel will see your clusters' versions and the holes "
        "that they have open. ",
        Code("team off"),
        " undoes it.",
    )
    return Answer("team", "This is now a team channel", (warning,))


def team_off(_: str, context: Context) -> Answer:
    context.store.site.unmark_team(context.question.place.channel)
    promise = say("I will say nothing about your clusters here. Earlier messages stay.")
    return Answer("team", "This is not a team channel", (promise,))
