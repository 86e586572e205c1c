"""Finding the cluster that a command names, and one way to say that there is none."""

from handlers.model.question import Context
from handlers.text.wording import listed
from store.model.clusters import Cluster
from store.model.errors import RelbotError


def named_cluster(name: str, context: Context) -> Cluster:
    if cluster := context.cluster(name):
        return cluster
    raise RelbotError(no_such_cluster(name, context))


def no_such_cluster(name: str, context: Context) -> str:
    """Where the site may not be seen, this is said of a real cluster too."""
    problem = "Name a cluster."
    if name:
        problem = f'I know no cluster called "{name}" here.'
    if not context.clusters:
        return f'{problem} An admin adds one with "cluster set NAME PRODUCT VERSION".'
    return f"{problem} You have {listed(cluster.name for cluster in context.clusters)}."
