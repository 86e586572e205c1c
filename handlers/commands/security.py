"""The command `security report [NAME] [FILTER]`."""

from dataclasses import replace

from handlers.model.answer import Answer, Code, Subject, say
from handlers.model.query import OpenVulnerabilities, VersionRef
from handlers.model.question import Context
from handlers.parsing.hole_filters import hole_filter_of, other_words
from handlers.questions.security.report import security_report
from handlers.text.cluster_names import no_such_cluster
from store.model.clusters import installations_on
from store.model.errors import RelbotError


def report(words: str, context: Context) -> Answer:
    if not context.clusters:
        how = say("Register one with ", Code("cluster set NAME"), ".")
        return Answer("security", "There is no cluster to report on", (how,), confidence="none")
    typed = words.lower().replace(",", " , ").split()
    known = [cluster.name for cluster in context.clusters]
    names = [name for name in known if name in typed] or known
    rest = " ".join(word for word in typed if word not in known)
    products = [installation.product for installation in installations_on(context.clusters)]
    components = {
        component
        for product in products
        for component in context.library.notes_for(product).product.components
    }
    topics = other_words(rest)
    if unknown := [word for word in topics if word not in components]:
        raise RelbotError(
            f"{no_such_cluster(unknown[0], context)} "
            'A filter may follow, such as "high or worse", "since 2025" or "except bundled".'
        )
    query = OpenVulnerabilities(
        product=_main_product(products, context),
        asked=tuple(VersionRef(cluster=name) for name in names),
        holes=hole_filter_of(rest, context.now.date(), topics),
    )
    answer = security_report(context.asked_of_every_product(query), query.holes, context)
    return replace(answer, subject=Subject(query))


def _main_product(installed: list[str], context: Context) -> str:
    """The report covers them all, but a next question that names no product is about this one."""

    def prominence(product: str) -> tuple[bool, int, int]:
        changes = len(context.library.notes_for(product).changes)
        return changes > 0, installed.count(product), changes

    return max(dict.fromkeys(installed), key=prominence)
