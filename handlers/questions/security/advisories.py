"""Where a vulnerability was fixed, and whether a version or a cluster is exposed to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from handlers.model.answer import Answer, Block, Listing, Strong, Table, note, say
from handlers.model.finding import Finding, State, worst_of_each
from handlers.model.query import AdvisoryStatus, clusters_of
from handlers.model.question import Context
from handlers.model.target import Target, cluster_targets
from handlers.questions.security.evidence import description, fixed_builds, grounds
from handlers.questions.security.targets import STATES, name_with_build
from handlers.questions.security.verdicts import (
    IDS_NAMED,
    AskedVulnerability,
    Verdict,
    advice,
    by_target,
    sentence_about_one,
    sentence_about_several,
    verdict_table,
    verdicts_on,
)
from handlers.text.advisories import with_freshness
from handlers.text.caveats import (
    end_of_life,
    gaps,
    nearest_loaded,
    not_loaded,
    staleness,
    staleness_of_several,
)
from handlers.text.vulnerabilities import rating
from handlers.text.wording import listed, short_list
from store.rules.security.assessment import Exposure
from store.rules.security.changelogs import is_package_changelog
from store.rules.security.vulnerabilities import (
    Vulnerability,
    first_fixed_versions,
    vulnerabilities_named,
)

_MOST_IN_HEADLINE = 2


@dataclass(frozen=True, slots=True)
class _Doubt:
    """Why an id says nothing of what was asked about."""

    sentence: str
    findings: tuple[Finding, ...]


def advisory_status(query: AdvisoryStatus, context: Context) -> Answer:
    holes = _look_up(query, context)
    query = _about_the_owner(query, holes)
    if not query.asked:
        return _where_fixed(query, holes, context)
    targets = context.asked_of_every_product(query)
    verdicts = verdicts_on(targets, holes)
    doubts = _not_judged(query, targets, holes, context)
    shown = list(dict.fromkeys(verdict.hole for verdict in verdicts)) or holes

    said, blocks = _verdicts_worded(verdicts, context)
    doubt_sentences = list(dict.fromkeys(doubt.sentence for doubt in doubts))
    if len(doubt_sentences) > _MOST_IN_HEADLINE:
        lines = [(f"{_capitalised(sentence)}.",) for sentence in doubt_sentences]
        blocks.append(Listing("Not judged", lines, shown=10))
        doubt_sentences = ["I could not judge all that you asked"]
    if verdicts and verdicts[0].assessment.is_clear:
        said = [*doubt_sentences, *said]  # good news never leads a doubt
    else:
        said += doubt_sentences
    blocks += [block for hole in shown for block in description(hole.notes, hole.vulnerability)]
    if len(verdicts) == 1:
        blocks += _about_one(verdicts[0], context)
    else:
        blocks += _dissents(verdicts)
    findings = [verdict.target.finding(STATES[verdict.assessment.exposure]) for verdict in verdicts]
    findings += [finding for doubt in doubts for finding in doubt.findings]
    blocks += _caveats(query, shown, _unknown_ids(query, holes), context)
    return replace(_answer(said, blocks, shown), findings=worst_of_each(findings))


def _verdicts_worded(
    verdicts: Sequence[Verdict], context: Context
) -> tuple[list[str], list[Block]]:
    """For the headline, and for right below it."""
    if not verdicts:
        return [], []
    today = context.now.date()
    if len(by_target(verdicts)) > 1:
        headline = sentence_about_several(verdicts)
        return [headline], [verdict_table(verdicts, today), *_why_assumed(verdicts)]
    blocks: list[Block] = []
    if len(verdicts) > IDS_NAMED:
        blocks.append(verdict_table(verdicts, today))
    if update := advice(verdicts, today):
        blocks.append(say(update))
    return [sentence_about_one(verdicts)], [*blocks, *_why_assumed(verdicts)]


def _why_assumed(verdicts: Sequence[Verdict]) -> list[Block]:
    assumed = [
        verdict for verdict in verdicts if verdict.assessment.exposure is Exposure.ASSUMED_EXPOSED
    ]
    if not assumed:
        return []
    series = listed((verdict.target.version.series_label for verdict in assumed), "or")
    why = f"no {series} release got the fix, and nothing says that it is not needed"
    return [note(f"Assumed, because {why}.")]


def _look_up(query: AdvisoryStatus, context: Context) -> list[AskedVulnerability]:
    """In every product, since one id may be in several products' notes.

    A library's own comes first.
    """
    products = [
        notes
        for notes in context.library.with_security_data()
        if not is_package_changelog(notes.product.name)
        or (query.is_product_named and notes is context.notes(query))
    ]
    holes: dict[Vulnerability, AskedVulnerability] = {}
    for asked_id in query.ids:
        for notes in products:
            for vulnerability in vulnerabilities_named(notes, asked_id):
                holes.setdefault(vulnerability, AskedVulnerability(asked_id, notes, vulnerability))
    return sorted(
        holes.values(), key=lambda hole: (hole.vulnerability.bundled, hole.vulnerability.gravity)
    )


def _about_the_owner(query: AdvisoryStatus, holes: Sequence[AskedVulnerability]) -> AdvisoryStatus:
    """A product that was only guessed gives way to the one whose hole it is.

    One that was named never does.
    """
    owners = [hole.notes.product.name for hole in holes]
    if query.is_product_named or not owners or query.product in owners:
        return query
    return replace(query, product=owners[0])


def _not_judged(
    query: AdvisoryStatus,
    targets: Sequence[Target],
    holes: Sequence[AskedVulnerability],
    context: Context,
) -> list[_Doubt]:
    """The ids that say nothing of what was asked about."""
    doubts = []
    clusters = [cluster for cluster in context.clusters if cluster.name in clusters_of(query)]
    unknown = _unknown_ids(query, holes)
    if unknown:
        findings = tuple(target.finding(State.UNKNOWN) for target in targets)
        doubts.append(_Doubt(_silence(unknown), findings))
    for target in targets:
        if target.cluster and not query.is_product_named:
            continue
        known_here = {
            hole.asked_id for hole in holes if hole.notes.product.name == target.product.name
        }
        if elsewhere := [hole for hole in holes if hole.asked_id not in known_here]:
            ids = listed(hole.asked_id for hole in elsewhere)
            titles = listed(hole.notes.product.title for hole in elsewhere)
            sentence = (
                f"nothing that I have ties {ids} to {name_with_build(target)}; "
                f"I know it only of {titles}"
            )
            doubts.append(_Doubt(sentence, (target.finding(State.UNKNOWN),)))
    if query.is_product_named:
        return doubts
    for cluster in clusters:
        judged = {hole.asked_id for hole in holes if cluster.runs(hole.notes.product.name)}
        for hole in holes:
            product = hole.notes.product
            # Open MPI's being unaffected says nothing of a PMIx that was never registered.
            matters = not hole.vulnerability.bundled or hole.asked_id not in judged
            if matters and not cluster.runs(product.name):
                sentence = (
                    f"{hole.label} is in {product.title}, "
                    f"and I know of no {product.title} on {cluster.name}"
                )
                finding = Finding(product.name, "", cluster.name, State.UNKNOWN)
                doubts.append(_Doubt(sentence, (finding,)))
    return doubts


def _unknown_ids(query: AdvisoryStatus, holes: Sequence[AskedVulnerability]) -> list[str]:
    known = {name.upper() for hole in holes for name in hole.vulnerability.names}
    return [asked_id for asked_id in query.ids if asked_id.upper() not in known]


def _silence(ids: Sequence[str]) -> str:
    return f"the loaded notes and advisories say nothing of {listed(ids)}"


def _capitalised(sentence: str) -> str:
    """Unless it starts with a name, which keeps its case."""
    if sentence.startswith(("the ", "nothing ")):
        return sentence[0].upper() + sentence[1:]
    return sentence


def _about_one(verdict: Verdict, context: Context) -> list[Block]:
    notes, target = verdict.hole.notes, verdict.target
    blocks = grounds(notes, target, verdict.assessment)
    if verdict.assessment.may_be_patched:
        blocks.append(
            note(
                "I have no advisory of its distribution for this build. "
                "Its package's changelog can tell."
            )
        )
    if target.release:
        return [*blocks, *end_of_life(context, notes, target.release)]
    if notes.releases:
        blocks.append(note(f"The notes have no {notes.product.title} {target.version}."))
    return [*blocks, *nearest_loaded(notes, target.version, target.platform)]


def _dissents(verdicts: Sequence[Verdict]) -> list[Block]:
    disputed = (verdict for verdict in verdicts if verdict.assessment.dissent)
    return [
        grounds(verdict.hole.notes, verdict.target, verdict.assessment)[-1] for verdict in disputed
    ]


def _where_fixed(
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
    if len(holes) > _MOST_IN_HEADLINE:
        said.append(_fixes_summary(holes))
        blocks.append(_fixes_table(holes))
    else:
        said += [_fixed_sentence(hole) for hole in holes]
    if unknown := _unknown_ids(query, holes):
        said.append(_silence(unknown))
    for hole in holes:
        blocks += [*description(hole.notes, hole.vulnerability), *fixed_builds(hole.vulnerability)]
    blocks += _our_clusters(holes, context)
    blocks += _caveats(query, holes, unknown, context)
    return _answer(said, blocks, holes)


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
        return [verdict_table(verdicts, today, "Your clusters"), *_why_assumed(verdicts)]
    if verdicts:
        sentences = f"{sentence_about_one(verdicts)}. {advice(verdicts, today)}"
        return [say(sentences.rstrip()), *_why_assumed(verdicts)]
    return []


def _answer(
    said: Sequence[str], blocks: Sequence[Block], holes: Sequence[AskedVulnerability]
) -> Answer:
    fixes = tuple(dict.fromkeys(fix for hole in holes for fix in hole.vulnerability.fixes))
    answer = Answer("security", _capitalised("; ".join(said)), tuple(blocks), matches=fixes)
    if not holes:
        return replace(answer, confidence="none")
    return answer


def _caveats(
    query: AdvisoryStatus,
    holes: Sequence[AskedVulnerability],
    unknown: Sequence[str],
    context: Context,
) -> list[Block]:
    products = list(dict.fromkeys(hole.notes for hole in holes)) or [context.notes(query)]
    caveats = not_loaded(tuple(notes.product for notes in products if not notes.releases))
    only = products[0]
    if len(products) == 1 and only.releases and not any(hole.vulnerability.fixes for hole in holes):
        # Notes that are missing or old may be why they do not have the fix.
        caveats += gaps(only) or staleness(context, only, even_files=True)
    else:
        caveats += staleness_of_several(context, products)
    if unknown or any(hole.vulnerability.advisories for hole in holes):
        caveats = with_freshness(caveats, context, products)
    if unknown:
        warning = say(
            f"That is no sign of safety: I cannot tell who is exposed to {listed(unknown)}."
        )
        return [warning, *caveats]
    return list(caveats)
