"""A configuration file beside one version asks for a check, whatever the words."""

from handlers.model import query as q
from handlers.model.question import Context
from handlers.parsing.parser import Reading
from handlers.text.config_files import read_files


def with_check(readings: list[Reading], context: Context) -> list[Reading]:
    """The parser sees no files.

    What it read is answered too if it is clear, and otherwise offered.
    """
    if len(readings) > 1 or not context.question.uploads:
        return readings
    (reading,) = readings
    query = reading.query
    version = _only_version(query, context)
    if version is None or not isinstance(query, q.ProductQuery):
        return readings
    reference = context.store.config_references.of(context.store.product(query.product))
    if not (reference.releases and read_files(context.question.uploads, reference).files):
        return readings
    check = q.CheckConfiguration(product=query.product, end=version)
    if reading.stands_alone and not isinstance(query, q.UpgradePlan):
        return [Reading("check", reading.score, check), reading]
    return [Reading("check", reading.score, check, other_query=query)]


def _only_version(query: q.Query, context: Context) -> q.VersionRef | None:
    if isinstance(query, q.UpgradePlan):
        # A plan judges the files itself, but it needs a start. The site's only cluster is one.
        running = [cluster for cluster in context.clusters if cluster.runs(query.product)]
        if query.start is None and len(running) != 1:
            return query.end
        return None
    if not isinstance(query, q.VersionQuery) or isinstance(query, q.TopicQuery):
        return None
    if len(query.asked) != 1:
        return None
    return query.asked[0]
