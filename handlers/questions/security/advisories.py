"""Whether a version or a cluster is exposed to the vulnerabilities that are asked about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from handlers.model.answer import Answer, Block, Listing, note, say
from handlers.model.finding import Finding, State, worst_of_each
from handlers.model.query import AdvisoryStatus, clusters_of
from handlers.model.question import Context
from handlers.model.target import Target, unknown_findings
from handlers.questions.security.asked_ids import (
    MOST_IN_HEADLINE,
    answer_about,
    capitalised,
    caveats_about,
    look_up,
    nothing_said_of,
    unknown_ids,
)
from handlers.questions.security.evidence import description, grounds
from handlers.questions.security.targets import STATES, name_with_build
from handlers.questions.security.verdicts import (
    AskedVulnerability,
    Verdict,
    advice,
    by_target,
    leaves_out_ids,
    sentence_about_one,
    sentence_about_several,
    verdict_table,
    verdicts_on,
    why_assumed,
)
from handlers.questions.security.where_fixed import where_fixed
from handlers.text.caveats import end_of_life, nearest_loaded
from handlers.text.wording import listed


@dataclass(frozen=True, slots=True)
class _Doubt:
    """Why an id says nothing of what was asked about."""

    sentence: str
    findings: tuple[Finding, ...]


def advisory_status(query: AdvisoryStatus, context: Context) -> Answer:
    holes = look_up(query, context)
    query = _about_the_owner(query, holes)
    if not query.asked:
        return where_fixed(query, holes, context)
    targets = context.asked_of_every_product(query)
    verdicts = verdicts_on(targets, holes)
    doubts = _not_judged(query, targets, holes, context)
    shown = list(dict.fromkeys(verdict.hole for verdict in verdicts)) or holes

    said, blocks = _verdicts_worded(verdicts, context)
    doubt_sentences = list(dict.fromkeys(doubt.sentence for doubt in doubts))
    if len(doubt_sentences) > MOST_IN_HEADLINE:
        lines = [(f"{capitalised(sentence)}.",) for sentence in doubt_sentences]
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
    blocks += caveats_about(query, shown, unknown_ids(query, holes), context)
    return replace(answer_about(said, blocks, shown), findings=worst_of_each(findings))


def _verdicts_worded(
    verdicts: Sequence[Verdict], context: Context
) -> tuple[list[str], list[Block]]:
    """For the headline, and for right below it."""
    if not verdicts:
        return [], []
    today = context.now.date()
    if len(by_target(verdicts)) > 1:
        headline = sentence_about_several(verdicts)
        return [headline], [verdict_table(verdicts, today), *why_assumed(verdicts)]
    blocks: list[Block] = []
    if leaves_out_ids(verdicts):
        blocks.append(verdict_table(verdicts, today))
    if update := advice(verdicts, today):
        blocks.append(say(update))
    return [sentence_about_one(verdicts)], [*blocks, *why_assumed(verdicts)]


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
    unknown = unknown_ids(query, holes)
    if unknown:
        findings = unknown_findings(targets)
        doubts.append(_Doubt(nothing_said_of(unknown), findings))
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
