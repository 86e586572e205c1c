"""Which release has a ticket or a commit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from handlers.answer import Answer
from handlers.caveats import gaps, staleness
from handlers.question import Context
from handlers.questions.contains import judge
from handlers.questions.when import tell
from handlers.routing.cues import Cue
from handlers.routing.request import Request
from store.ancestry import Ancestry
from store.commits import Commit
from store.model import Change, Entry, Genre, Kind, Release, Source
from store.notes import ProductNotes
from store.versions import UNRELEASED


def about_reference(request: Request, context: Context) -> Answer | None:
    for notes in dict.fromkeys([request.notes, *(() if request.products or request.targets else context.library)]):
        if changes := _changes(request, context, notes):
            request = replace(request, notes=notes)
            asks = request.asked and request.has(Cue.OF_VERSION, Cue.YES_NO) and not request.has(Cue.WHICH_RELEASE)
            return (
                judge(request, context, changes)
                if asks
                else replace(tell(request, context, changes), intent="reference")
            )
    if len(request.topic) > 2:
        return None  # a log line's hexadecimal word, or a report that cites a ticket in passing
    cited = f"ticket {request.tickets[0]}" if request.tickets else f"commit {request.commits[0]}"
    caveats = (*gaps(request.notes), *staleness(context, request.notes, even_files=True))
    return Answer("reference", f"I found no {cited} in the notes or their commits", caveats, "unknown", "none")


def _changes(request: Request, context: Context, notes: ProductNotes) -> list[Change]:
    """The changes that the notes list for the reference. Failing those, its commits stand in for them."""
    product, stored = notes.product, context.store.commits
    commits = [commit for ticket in request.tickets for commit in stored.citing(product, ticket)]
    commits += [commit for prefix in request.commits for commit in stored.starting_with(product, prefix)]
    cited = [*request.tickets, *(commit.sha for commit in commits)]
    listed = dict.fromkeys(change for reference in cited for change in notes.by_reference.get(reference, ()))
    if listed:
        return list(listed)
    families = defaultdict(list)
    for commit in commits:
        families[commit.family].append(commit)
    return [_unlisted(notes, family) for family in families.values()]


def _unlisted(notes: ProductNotes, family: Sequence[Commit]) -> Change:
    """A commit that has no entry, under the first release that has it."""
    commit, ancestry = family[0], Ancestry.union(commit.ancestry for commit in family)
    first = next(filter(None, map(notes.releases.find, ancestry.firsts)), None)
    release = first or Release(notes.product.name, UNRELEASED, released=False)
    entry = Entry(release, Genre.CHANGES, Kind.CHANGED, commit.subject, Source("no entry in the notes"))
    since = notes.product.upstream and notes.product.upstream.ancestry_since
    shipped = None if since and commit.date < since else ancestry
    return Change("", (entry,), Kind.CHANGED, commits=tuple(each.sha for each in family), shipped=shipped)
