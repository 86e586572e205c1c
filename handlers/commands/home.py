"""App Home: where the clusters stand, the digests, and how fresh the notes are."""

from datetime import datetime

from handlers.access import visible_clusters
from handlers.commands.overview import products_in_brief
from handlers.digests.commands import digest_lines
from handlers.model.answer import Answer, Block, Code, Listing, Suggestion, note
from handlers.model.question import Asker, Context, Place, Question
from handlers.text.advisories import freshness
from handlers.text.cluster_status import installation_statuses
from handlers.text.help import QUESTIONS, how_to_start
from handlers.text.status_table import status_listing
from store.model.clusters import installations_on
from store.store import Store

_HEADLINE = "Ask me when something was fixed, whether you have the fix, and what an upgrade breaks"


def home(asker: Asker, store: Store, now: datetime) -> Answer:
    question = Question("", asker, Place(private=True, direct=True))
    clusters = visible_clusters(store.site, asker, question.place)
    context = Context(question, store, store.library(), clusters, now)

    blocks: list[Block] = [*how_to_start(context), *_clusters(context)]
    if digests := digest_lines(context):
        blocks.append(Listing("Digests", digests, len(digests)))
    blocks += products_in_brief(context)
    suggestions = tuple(Suggestion(example, example) for example in QUESTIONS)
    return Answer("home", _HEADLINE, tuple(blocks), suggestions=suggestions)


def _clusters(context: Context) -> list[Block]:
    installations = installations_on(context.clusters)
    if context.question.asker.admin and not installations:
        example = Code("cluster set prod slurm 23.02.5")
        return [note("Tell me what you run, and answers will say where you stand: ", example)]
    if not installations:
        return []
    statuses = installation_statuses(context.library, installations)
    products = dict.fromkeys(installation.product for installation in installations)
    notes = map(context.library.notes_for, products)
    how_fresh = note(freshness(context.store, notes, context.now))
    return [*status_listing(statuses, context.now.date()), how_fresh]
