"""In which releases a change came, for a question that names no version."""

from collections.abc import Sequence

from handlers.model.answer import Answer, Block, Listing
from handlers.model.question import Context
from handlers.model.target import cluster_targets
from handlers.questions.fixes.commits import is_commit
from handlers.questions.fixes.comparing import change_table, in_one_line
from handlers.questions.fixes.evidence import is_workaround, proof, reverted_in
from handlers.questions.fixes.statements import REASSURING, about_the_change
from handlers.text.wording import change_lines, listed, release_label
from store.model.changes import Change, Kind
from store.rules.notes import ProductNotes

_VERBS = {
    Kind.SECURITY: "Fixed",
    Kind.FIX: "Fixed",
    Kind.ADDED: "Added",
    Kind.REMOVED: "Removed",
    Kind.RENAMED: "Renamed",
    Kind.DEPRECATED: "Deprecated",
    Kind.REVERT: "Reverted",
    Kind.NOTICE: "Noted",
}
_IN_FULL = 3


def released_in(notes: ProductNotes, changes: Sequence[Change], context: Context) -> Answer:
    """Each branch's first release of the changes, their proof, and which clusters have them."""
    if len(changes) <= _IN_FULL:
        changes = sorted(changes, key=lambda change: change.first_entry.release.version)
    blocks: list[Block] = []
    for change in changes[:_IN_FULL]:
        blocks += proof(notes, change)
        blocks += _our_clusters(notes, change, context, is_only_change=len(changes) == 1)
    if rest := changes[_IN_FULL:]:
        blocks.append(Listing("Also", change_lines(rest), shown=3))
    return Answer("when", _headline(notes, changes), tuple(blocks), matches=tuple(changes))


def _our_clusters(
    notes: ProductNotes, change: Change, context: Context, *, is_only_change: bool
) -> list[Block]:
    targets = cluster_targets(notes, context.clusters)
    judged = [(target, about_the_change(notes, change, target)) for target in targets]
    if not judged:
        return []
    today = context.now.date()
    is_good_news = all(statement.state in REASSURING for _, statement in judged)
    if is_only_change and len(judged) > 1 and not is_good_news:
        return [change_table(notes, change, judged, today, "Your clusters")]
    return [in_one_line(notes, change, judged, today)]


def _headline(notes: ProductNotes, changes: Sequence[Change]) -> str:
    firsts = {release for change in changes for release in notes.judge.first_releases(change)}
    if not firsts:
        return f"Not in any final release of {notes.product.title} that I know of"
    in_order = sorted(firsts, key=lambda release: (release.version, release.platform or ""))
    releases = listed(release_label(notes, release) for release in in_order)
    where = f"in {notes.product.title} {releases}"
    verb, *other_verbs = {verb_for(change) for change in changes}
    if other_verbs:
        verb = "Changed"
    if len(changes) > 1:
        return f"{verb} {where}, in {len(changes)} separate entries"
    if reverts := reverted_in(notes, changes[0]):
        return f"{verb} {where}, but reverted in {listed(release.version for release in reverts)}"
    if is_commit(changes[0]):
        return f"{verb} {where}, by a commit that has no entry in the notes"
    return f"{verb} {where}"


def verb_for(change: Change) -> str:
    if is_workaround(change):
        return "Worked around"
    return _VERBS.get(change.kind, "Changed")
