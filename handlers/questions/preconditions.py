"""What keeps a Query of any kind from being answered."""

from handlers.model import query as q
from handlers.model.answer import Answer, Code, say
from handlers.model.query import Query
from handlers.model.question import Context
from handlers.text.caveats import how_to_load
from handlers.text.wording import listed

# These can speak of a product whose notes are not loaded.
_NEED_NO_NOTES = (
    q.AdvisoryStatus
    | q.OpenVulnerabilities
    | q.ShowCluster
    | q.RecordUpgrade
    | q.CheckConfiguration
)


def unanswerable(query: Query, context: Context) -> Answer | None:
    if not isinstance(query, q.ProductQuery):
        return None
    visible = {cluster.name: cluster for cluster in context.clusters}
    names = q.clusters_of(query)
    if any(name not in visible for name in names):
        # A button or a thread has outlived the cluster, or the right to see it here.
        headline = "That is about a cluster that is gone, or that I may not speak of here."
        return Answer("error", headline, confidence="none")
    product = context.notes(query).product
    if product.name not in context.library.products and not isinstance(query, _NEED_NO_NOTES):
        how = say(*how_to_load(product))
        return Answer("unloaded", f"I have no notes of {product.title}", (how,), "none")
    without = [name for name in names if not visible[name].runs(product.name)]
    may_mean_any = isinstance(query, _NEED_NO_NOTES) and not query.is_product_named
    if without and not may_mean_any and not isinstance(query, q.RecordUpgrade | q.ShowCluster):
        command = Code(f"cluster set {without[0]} {product.name} VERSION")
        how = say("Tell me with ", command, ", or name a version.")
        headline = f"I know of no {product.title} on {listed(without, 'or')}"
        return Answer("cluster", headline, (how,), "none")
    return None
