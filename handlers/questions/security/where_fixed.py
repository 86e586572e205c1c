"""Which releases fix the vulnerabilities that are asked about."""

from collections.abc import Sequence

from handlers.model.answer import Answer, Block, Strong, Table, say
from handlers.model.query import AdvisoryStatus
from handlers.model.question import Context
from handlers.model.target import cluster_targets
from handlers.questions.security.asked_ids import (
    MOST_IN_HEADLINE,
    answer_about,
    caveats_about,
    nothing_said_of,
    unknown_ids,
)
from handlers.questions.security.evidence import description, fixed_builds
from handlers.questions.security.verdicts import (
    AskedVulnerability,
    advice,
    by_target,
    sentence_about_one,
    verdict_table,
    verdicts_on,
    why_assumed,
)
from handlers.text.vulnerabilities import rating
from handlers.text.wording import listed, short_list
from store.rules.security.vulnerabilities import first_fixed_versions


def where_fixed(
    query: AdvisoryStatus, holes: Sequence[AskedVulnerability], context: Context
) -> Answer:
    said = []
    if query.is_product_named:
        own = [hole for hole in holes if hole.notes.product.name == query.product]
        own_ids = {hole.asked_id for hole in own}
        others = [hole for hole in holes if hole.asked_id not in own_ids]
        if others:
            ids = listed(hole.asked_id for hole in others)
            said.append(f"nothing that I have ties {ids} to {context.notes(query).product.title}")
        holes = [*own, *others]
    blocks: list[Block] = []
    if len(holes) > MOST_IN_HEADLINE:
        said.append(_fixes_summary(holes))
        blocks.append(_fixes_table(holes))
    else:
        said += [_fixed_sentence(hole) for hole in holes]
    if unknown := unknown_ids(query, holes):
        said.append(nothing_said_of(unknown))
    for hole in holes:
        blocks += [*description(hole.notes, hole.vulnerability), *fixed_builds(hole.vulnerability)]
    blocks += _our_clusters(holes, context)
    blocks += caveats_about(query, holes, unknown, context)
    return answer_about(said, blocks, holes)


def _fixed_sentence(hole: AskedVulnerability) -> str:
    title = hole.notes.product.title
    if hole.vulnerability.never_affected:
        return f"{title} is not affected by {hole.label}"
    if versions := first_fixed_versions(hole.notes, hole.vulnerability):
        return f"{hole.label} is fixed in {title} {listed(versions)}"
    return f"I know of no release of {title} that fixes {hole.label}"


def _fixes_table(holes: Sequence[AskedVulnerability]) -> Table:
    has_several_products = len({hole.notes for hole in holes}) > 1
    rows = []
    for hole in holes:
        versions = first_fixed_versions(hole.notes, hole.vulnerability)
        fixed_in = listed(versions) or "no release that I know of"
        if hole.vulnerability.never_affected:
            fixed_in = "not affected"
        title = ""
        if has_several_products:
            title = hole.notes.product.title
        rows.append((Strong(hole.label), title, rating(hole.vulnerability), fixed_in))
    return Table("", ("Advisory", "Product", "Severity", "Fixed in"), rows).without_empty_columns()


def _fixes_summary(holes: Sequence[AskedVulnerability]) -> str:
    affected = [hole for hole in holes if not hole.vulnerability.never_affected]
    unfixed = [
        hole for hole in affected if not first_fixed_versions(hole.notes, hole.vulnerability)
    ]
    if unfixed:
        return f"I know of no release that fixes {_labels(unfixed)}"
    if not affected:
        return f"{listed(hole.notes.product.title for hole in holes)} never had {_labels(holes)}"
    titles = listed(hole.notes.product.title for hole in affected)
    return f"There are fixes in {titles} for {_labels(affected)}"


def _labels(holes: Sequence[AskedVulnerability]) -> str:
    return short_list(hole.label for hole in holes)


def _our_clusters(holes: Sequence[AskedVulnerability], context: Context) -> list[Block]:
    products = dict.fromkeys(hole.notes for hole in holes)
    targets = [target for notes in products for target in cluster_targets(notes, context.clusters)]
    verdicts = verdicts_on(targets, holes)
    today = context.now.date()
    if len(by_target(verdicts)) > 1:
        return [verdict_table(verdicts, today, "Your clusters"), *why_assumed(verdicts)]
    if verdicts:
        sentences = f"{sentence_about_one(verdicts)}. {advice(verdicts, today)}"
        return [say(sentences.rstrip()), *why_assumed(verdicts)]
    return []
