"""`announce NAME [to VERSION]`: a draft of the notice for a cluster's users."""

from handlers.commands.syntax import ANNOUNCE_WORDS
from handlers.model.answer import Answer
from handlers.model.query import LATEST, Announcement, VersionRef
from handlers.model.question import Context
from handlers.questions.dispatch import answer_query
from handlers.text.cluster_names import named_cluster
from store.model.errors import RelbotError


def announce(words: str, context: Context) -> Answer:
    match = ANNOUNCE_WORDS.fullmatch(words)
    assert match
    cluster = named_cluster(match["name"].lower(), context)
    products = map(context.store.product, cluster.products)
    # The users' own product is the one whose commands they type.
    product = max(products, key=lambda product: bool(product.upgrade.topics.users))
    end = None
    if label := (match["version"] or "").lower():
        if label != LATEST and product.version(label) is None:
            raise RelbotError(f'"{match["version"]}" is not a version.')
        end = VersionRef(label)
    query = Announcement(product=product.name, start=VersionRef(cluster=cluster.name), end=end)
    return answer_query(query, context)
