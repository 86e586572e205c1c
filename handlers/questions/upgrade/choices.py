"""The three questions about an upgrade, and what to offer when one leaves its target open."""

from dataclasses import replace

from handlers.model.answer import Answer, Block, Listing, Strong, Subject, Suggestion, say
from handlers.model.query import Announcement, Runbook, UpgradePlan
from handlers.model.question import Context
from handlers.questions.upgrade import overview
from handlers.questions.upgrade.announcement import announcement
from handlers.questions.upgrade.narrowed import narrowed_answer
from handlers.questions.upgrade.plan import plan_answer, stoppers
from handlers.questions.upgrade.request import Request, requested, start_of
from handlers.questions.upgrade.runbook import instructions
from handlers.questions.upgrade.stack import installed_on, stack_blocks, stack_headline
from handlers.text.attachments import unused
from handlers.text.remedies import remedy_sentences
from handlers.text.wording import dated, security_fixes
from store.model.clusters import Cluster
from store.model.releases import Release
from store.model.text import count
from store.rules.security.remedies import remedy_for_all
from store.rules.security.status import security_status
from store.rules.upgrade.plan import Plan
from store.rules.upgrade_paths import smallest_safe_update


def upgrade_plan(query: UpgradePlan, context: Context) -> Answer:
    if cluster := _whole_cluster(query, context):
        return _every_product(cluster, query, context)
    return _one_product(query, context)


def runbook(query: Runbook, context: Context) -> Answer:
    request = requested(query, context)
    if isinstance(request, Answer):
        return request
    plan = request.plan
    blocks = [*overview.opening(request), *stoppers(request)]
    if preparation := instructions(plan.notes.product.upgrade.preparation, plan.start, plan.target):
        blocks.append(Listing("Preparation", preparation, 3))
    whole = plan_answer(request, context)
    assert whole.file
    blocks.append(say(f"The whole runbook, hop by hop, is the file {whole.file.name}."))
    blocks += overview.caveats(request, context)
    answer = replace(whole, headline=f"Runbook for {whole.headline}", blocks=tuple(blocks))
    return _in_thread(answer, request)


def announce(query: Announcement, context: Context) -> Answer:
    request = requested(query, context)
    if isinstance(request, Answer):
        return request
    answer = _in_thread(announcement(request), request)
    if uploads := context.question.uploads:
        return answer.followed_by(unused(uploads))
    return answer


def _one_product(query: UpgradePlan, context: Context) -> Answer:
    request = requested(query, context)
    if isinstance(request, Answer):
        return request
    if query.filter:
        return _in_thread(narrowed_answer(request, query.filter, context), request)
    whole = _in_thread(plan_answer(request, context), request)
    if query.end or query.hop:
        return whole
    return _two_ways(request, whole, context)


def _in_thread(answer: Answer, request: Request) -> Answer:
    """With what a follow-up needs, and a remark if it covers only one hop of an earlier plan."""
    answer = replace(answer, subject=Subject(request.query))
    if request.hop_remark:
        return replace(answer, blocks=(say(request.hop_remark), *answer.blocks))
    return answer


def _whole_cluster(query: UpgradePlan, context: Context) -> Cluster | None:
    """The cluster, if the question is about all that it runs and that is more than one product."""
    if query.end or query.hop or query.filter or query.is_product_named:
        return None
    cluster = None
    if query.start and query.start.cluster:
        cluster = context.cluster(query.start.cluster)
    elif start := start_of(query, context):
        cluster = context.cluster(start.cluster)
    if cluster and set(cluster.products) - {query.product}:
        return cluster
    return None


def _every_product(cluster: Cluster, query: UpgradePlan, context: Context) -> Answer:
    stack = installed_on(cluster, context)
    headline = stack_headline(cluster.name, stack)
    answer = Answer("upgrade", headline, tuple(stack_blocks(stack, context)))
    plans = []
    for item in stack:
        if item.remedy and item.remedy.recommended and not item.remedy.build:
            product, version = item.notes.product, item.remedy.recommended.version
            question = f"upgrade {product.name} on {cluster.name} to {version}"
            plans.append(Suggestion(f"Plan {product.title} {version}", question))
    answer = replace(answer, suggestions=tuple(dict.fromkeys(plans))[:4], about_site=True)
    if not (cluster.runs(query.product) and query.product in context.library.products):
        return answer
    request = requested(query, context)
    if isinstance(request, Answer):
        return answer.followed_by(say(f"{request.headline}."))
    plan = request.plan
    whole = _in_thread(plan_answer(request, context), request)
    small = smallest_safe_update(plan.notes, plan.start, plan.platform)
    blocks = (*answer.blocks, *_staying(plan, small), say(Strong(whole.headline)), *whole.blocks)
    return replace(
        whole,
        headline=answer.headline,
        blocks=blocks,
        suggestions=answer.suggestions,
        about_site=True,
    )


def _two_ways(request: Request, whole: Answer, context: Context) -> Answer:
    """The smallest safe update on the same series, and the whole plan for the newest release."""
    plan, start = request.plan, request.start
    small = smallest_safe_update(plan.notes, plan.start, plan.platform)
    if small == plan.target or plan.notes.product.linear:
        return whole
    choices = f"move to {plan.target.version}"
    if len(plan.hops) > 1:
        choices += f" in {len(plan.hops)} hops"
    suggestions = whole.suggestions
    if small:
        choices = f"update to {small.version}, or {choices}"
        who = start.cluster or f"{plan.notes.product.name} {start.label}"
        if start.runs_other_products:
            who = f"{plan.notes.product.name} on {who}"
        small_plan = Suggestion(f"Plan {small.version}", f"upgrade {who} to {small.version}")
        suggestions = (small_plan, *suggestions)
    blocks = (
        *_staying(plan, small),
        *_closing_all(plan, context),
        say(Strong(whole.headline)),
        *whole.blocks,
    )
    return replace(
        whole, headline=f"{start.name}: {choices}", blocks=blocks, suggestions=suggestions
    )


def _staying(plan: Plan, small: Release | None) -> list[Block]:
    if plan.notes.product.linear or small == plan.target:
        return []
    outlook = "no newer release."
    if small:
        outlook = f"{dated(plan.notes, small)} {_merits(plan, small)}"
    return [say(Strong(f"Staying on {plan.start.version.series_label}:"), " ", outlook)]


def _closing_all(plan: Plan, context: Context) -> list[Block]:
    """The least that closes every hole, where that takes another series."""
    remedy = remedy_for_all(plan.notes, plan.start.version, plan.platform)
    if remedy is None or remedy.recommended is None:
        return []
    if remedy.recommended.version.series == plan.start.version.series:
        return []
    sentences = remedy_sentences(plan.notes, remedy, context.now.date())
    return [say(Strong("For security, leave the series."), " ", sentences)]


def _merits(plan: Plan, update: Release) -> str:
    notes, platform = plan.notes, plan.platform
    if notes.releases.unloaded(plan.start.version, update.version):
        return (
            "is its latest release. "
            "Some of its notes are not loaded, so I cannot vouch for an earlier one."
        )
    sentences = [
        "is the smallest update with the series' fixes for security and known regressions."
    ]
    still_there = notes.open_regressions(update, platform)
    brought = [fix for fix in still_there if not notes.judge.has_fault(fix, plan.start, platform)]
    if brought:
        regressions = count(len(brought), "regression")
        example = brought[0].text
        sentences.append(f"But it brings {regressions} that this series never fixed: “{example}”")
    if lacked := security_status(notes, update, platform).open:
        fixes = security_fixes(len(lacked))
        sentences.append(f"It still lacks {fixes} that only newer series got.")
    return " ".join(sentences)
