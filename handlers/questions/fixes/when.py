"""Which change a description means, and so which answer it gets.

Search says how certain its first hit is. A sure or likely one is the answer, unless that would
reassure a version which lacks another fix that fits as well. Otherwise the candidates are listed.
"""

from collections.abc import Sequence
from dataclasses import replace

from handlers.model.answer import Answer, Block, Subject, note, say
from handlers.model.finding import Finding, State
from handlers.model.query import FindChange
from handlers.model.question import Context
from handlers.model.target import Target
from handlers.questions.fixes import unsure
from handlers.questions.fixes.commits import better_commit
from handlers.questions.fixes.contains import judge
from handlers.questions.fixes.matches import match_list
from handlers.questions.fixes.released_in import released_in
from handlers.questions.fixes.searching import likelier_product, results_of, search_query
from handlers.questions.fixes.statements import (
    REASSURING,
    MakeStatement,
    about_the_change,
    about_the_fault,
    about_the_thing,
    state_of,
)
from handlers.questions.fixes.unnamed import fixes_of_source
from handlers.text.caveats import not_loaded
from handlers.text.wording import listed
from store.model.changes import Change, Kind
from store.model.text import count
from store.rules.faults import is_feature, is_of_release, may_fix
from store.rules.notes import ProductNotes
from store.search.query import Certainty, Results, SearchQuery

_RUNNERS_UP_SHOWN = 2
_TOO_OLD = note(
    "You say that this began lately, so a fix from years ago is unlikely to be yours. "
    "Name your version, and I can tell which it lacks."
)


def find_change(query: FindChange, context: Context) -> Answer:
    if answer := fixes_of_source(query, context):
        return answer
    query = _about_the_version_mentioned(query, context)
    search = search_query(query, context)
    results = results_of(search, query, context)
    if product := likelier_product(search, query, results, context):
        query = _about_product(query, product, context)
        search = search_query(query, context)
        results = results_of(search, query, context)
    answer = _answer(query, search, results, context)
    return answer.followed_by(*_remarks(query, results, context))


def _about_the_version_mentioned(query: FindChange, context: Context) -> FindChange:
    """Whoever tells of a fault on one release wants to know about that release."""
    if query.asked or query.sources or Kind.FIX not in query.seeks:
        return query
    mentioned = context.targets(query, query.mentioned)
    if len(mentioned) != 1 or mentioned[0].is_series or mentioned[0].release is None:
        return query
    return replace(query, asked=query.mentioned, mentioned=())


def _about_product(query: FindChange, product: str, context: Context) -> FindChange:
    running = {cluster.name for cluster in context.clusters if cluster.runs(product)}
    asked = tuple(version for version in query.asked if version.cluster in running)
    return replace(query, product=product, is_product_named=True, asked=asked)


def _answer(query: FindChange, search: SearchQuery, results: Results, context: Context) -> Answer:
    if commit := better_commit(search, results, context.notes(query), context):
        return _from_commit(query, commit, results, context)
    if results.certainty is Certainty.NONE:
        return unsure.nothing_found(query, context, results)
    if _is_identified(results, context.notes(query), context.asked(query)):
        return _from_best(query, search, results, context)
    is_feature_meant = is_feature(results.best[0]) and not results.rules_out_features
    if search.is_about_fault and not is_feature_meant:
        answer = unsure.fixes_like_this(query, context, results)
        if answer:
            return answer
    entries = list(results.near)
    if results.rules_out_features:
        entries = [change for change in entries if not is_feature(change)]
    if not entries:
        return unsure.nothing_found(query, context, results)
    return unsure.closest_entries(query, context, results, entries)


def _is_identified(results: Results, notes: ProductNotes, targets: Sequence[Target]) -> bool:
    if results.certainty < Certainty.LIKELY:
        return False
    for target in targets:
        if state_of(notes, results.best[0], target) not in REASSURING:
            continue
        if not results.may_reassure:
            return False
        if any(unsure.may_need(notes, rival, target) for rival in results.lookalikes):
            return False
    return True


def _from_best(
    query: FindChange, search: SearchQuery, results: Results, context: Context
) -> Answer:
    best = results.best
    notes = context.library.products[best[0].product]
    targets = context.asked(query)
    if targets:
        answer = judge(notes, targets, best, context, _how_to_state(query, search, results))
    else:
        answer = released_in(notes, best, context)

    blocks = list(answer.blocks)
    if Kind.REVERT in search.kinds:
        blocks += _no_revert_known(best)
    one_has_it = any(finding.state is State.HAS for finding in answer.findings)
    if one_has_it and may_fix(best[0]) and not query.change:
        blocks.append(note("If the fault shows even with this fix, it has a different cause."))
    if results.certainty < Certainty.SURE:
        answer = _as_likely(answer)

    rest = [change for change in results.similar if change not in best]
    lacked = _lacked_fixes(rest, notes, targets)
    if lacked and one_has_it and len(targets) == 1:
        # Whoever reads only the first line must not miss them.
        others_lacked = count(len(lacked), "other fix", "other fixes")
        answer = replace(answer, headline=f"{answer.headline}. It lacks {others_lacked} like this")
    title, worth_showing = _runners_up(results, rest, lacked)
    if worth_showing:
        blocks.append(match_list(title, worth_showing, query, context, _RUNNERS_UP_SHOWN))
    if hidden := [change for change in rest if change not in worth_showing]:
        others = match_list("Other matches", hidden, query, context, len(hidden))
        answer = replace(answer, others=others)
    if len(best) == 1:
        about_best = replace(query, product=best[0].product, change=best[0].key)
        answer = replace(answer, subject=Subject(about_best))
    return replace(answer, blocks=tuple(blocks), matches=tuple(results.changes))


def _how_to_state(query: FindChange, search: SearchQuery, results: Results) -> MakeStatement:
    if query.change:
        return about_the_change
    if results.rules_out_features or (Kind.FIX in search.kinds and may_fix(results.best[0])):
        return about_the_fault
    return about_the_thing


def _lacked_fixes(
    changes: Sequence[Change], notes: ProductNotes, targets: Sequence[Target]
) -> list[Change]:
    return [
        change
        for change in filter(may_fix, changes)
        if any(state_of(notes, change, target) is State.LACKS for target in targets)
    ]


def _runners_up(
    results: Results, rest: Sequence[Change], lacked: list[Change]
) -> tuple[str, list[Change]]:
    """Those that belong in the first message, and what to call them."""
    if lacked:
        return "Other fixes like this", lacked
    if sequels := [change for change in results.changes if _follows_on(change, results.best[0])]:
        return "Later, and perhaps related", sequels
    if results.certainty < Certainty.SURE or results.lookalikes:
        return "Or perhaps", list(rest[:_RUNNERS_UP_SHOWN])
    return "", []


def _from_commit(query: FindChange, commit: Change, results: Results, context: Context) -> Answer:
    """A commit's subject can suggest that a version lacks a fix, but never that it is safe."""
    notes, targets = context.notes(query), context.asked(query)
    answer = _as_likely(released_in(notes, [commit], context))
    if targets:
        judged = judge(notes, targets, [commit], context, about_the_change)
        findings = tuple(map(_without_reassurance, judged.findings))
        answer = replace(judged, headline=answer.headline, confidence="possible", findings=findings)
    if results.near:
        closest = match_list("The closest entries", results.near, query, context, _RUNNERS_UP_SHOWN)
        answer = answer.followed_by(closest)
    return replace(answer, matches=(commit, *results.changes))


def _without_reassurance(finding: Finding) -> Finding:
    if finding.state in REASSURING:
        return replace(finding, state=State.UNKNOWN)
    return finding


def _as_likely(answer: Answer) -> Answer:
    if answer.confidence != "sure":
        return answer
    headline = f"Likeliest match: {answer.headline}"
    if answer.intent == "when":
        headline = f"Probably {answer.headline[0].lower()}{answer.headline[1:]}"
    return replace(answer, headline=headline, confidence="possible")


def _no_revert_known(changes: Sequence[Change]) -> list[Block]:
    if any(change.reverted or change.kind is Kind.REVERT for change in changes):
        return []
    if changes[0].shipped:
        return [say("I know of no revert of it.")]
    return [say("Without git history, I cannot rule out a revert.")]


def _follows_on(later: Change, change: Change) -> bool:
    """Whether another match blames the release that brought this change."""
    if later is change or later.product != change.product or later.key == change.reverted_by:
        return False
    brought = {entry.release.version.base for entry in change.entries}
    return any(origin.base in brought for origin in later.introduced)


def _remarks(query: FindChange, results: Results, context: Context) -> list[Block]:
    """What was not taken as it was typed."""
    remarks: list[Block] = []
    if results.repairs:
        readings = listed(f'"{typed}" as "{meant}"' for typed, meant in results.repairs)
        remarks.append(note(f"I read {readings}."))
    if results.is_too_old and results.certainty is not Certainty.NONE:
        remarks.append(_TOO_OLD)
    for source in context.targets(query, query.sources):
        is_found = any(is_of_release(change, source.version) for change in results.near)
        if results.near and not (source.is_series or is_found or query.change):
            remarks.append(
                note(f"No entry of {source.label} fits, so this is from another release.")
            )
    missing = [name for name in query.titled if name not in context.library.products]
    return [*remarks, *not_loaded(tuple(map(context.library.catalog.product, missing)))]
