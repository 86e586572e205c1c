"""A Query has room for one product, and a move for one start and one end.

What did not fit is named as left out.
"""

from collections.abc import Sequence

from handlers.model import query as q
from handlers.model.answer import Answer, Block, say
from handlers.model.question import Context
from handlers.parsing.marks import NAMED_VERSIONS, Marked, mark, tidy
from handlers.text.wording import listed


def unused_names(answer: Answer, context: Context) -> list[Block]:
    if context.question.queries:
        return []
    moves = [query for query in answer.queries if isinstance(query, q.MoveQuery)]
    about_security = [
        query
        for query in answer.queries
        if isinstance(query, q.OpenVulnerabilities | q.AdvisoryStatus)
    ]
    left_out = []
    if len(moves) == len(answer.queries):
        left_out = _unused_versions(moves, context)
    elif about_security and answer.findings:
        left_out = _unjudged_products(about_security[0].product, answer, context)
    if not left_out:
        return []
    names = listed(left_out)
    return [say(f"You also named {names}, which this answer does not take into account.")]


def _marked(product: str, context: Context) -> Marked:
    return mark(tidy(context.question.text), context.library, context.clusters, product)


def _unjudged_products(product: str, answer: Answer, context: Context) -> list[str]:
    used = {finding.product for finding in answer.findings}
    used.update(query.product for query in answer.queries if isinstance(query, q.ProductQuery))
    if isinstance(answer.queries[0], q.AdvisoryStatus):
        # "Does the PMIx hole CVE-2023-41915 affect Open MPI?" names PMIx only as the hole's home.
        is_of_a_cluster = any(map(q.clusters_of, answer.queries))
        used.update(change.product for change in answer.matches if not is_of_a_cluster)
    named = [mention.product for mention in _marked(product, context).products.mentions]
    return list(dict.fromkeys(other.title for other in named if other.name not in used))


def _unused_versions(moves: Sequence[q.MoveQuery], context: Context) -> list[str]:
    tokens = _marked(moves[0].product, context).tokens
    named = dict.fromkeys(token.value for token in tokens if token.tag in NAMED_VERSIONS)
    used = {name for move in moves for name in _names_in(move, context)}
    return [name for name in named if name not in used]


def _names_in(move: q.MoveQuery, context: Context) -> set[str]:
    """A cluster and the version that it runs are two names for one start."""
    ends = [end for end in (move.start, move.end) if end]
    names = {end.label for end in ends} | {end.cluster for end in ends}
    for target in context.targets(move, ends):
        names |= {target.version.label, target.version.series_label}
    for cluster in context.clusters:
        running = {
            installed.version
            for installed in cluster.installations
            if installed.product == move.product
        }
        if move.start and move.start.label in running:
            names.add(cluster.name)
    if isinstance(move, q.UpgradePlan | q.ChangesBetween | q.LostChanges):
        names.update(move.filter.only, move.filter.without)
    return names
