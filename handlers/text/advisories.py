"""What a load of advisories brought, and how fresh a product's are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from handlers.model.answer import Note, note
from handlers.model.question import Context
from handlers.text.wording import listed
from store.catalog.advisories import shipped_advisories
from store.model.advisories import AdvisoryTally
from store.model.text import count
from store.rules.notes import ProductNotes
from store.store import Store

_PROBLEMS_NAMED = 3
_STALE_AFTER = timedelta(days=7)


def ingested_sentences(tally: AdvisoryTally) -> str:
    read = f"read {count(tally.records, 'record')}"
    kept = sum(tally.kept.values())
    if kept:
        products = listed(f"{title} ({number})" for title, number in sorted(tally.kept.items()))
        sentences = [f"{read}, and kept {kept:,}, for {products}."]
    else:
        sentences = [f"{read}; none is about a product that I know."]
    if kept and not tally.changed:
        sentences.append("None is new.")
    if tally.other_files:
        sentences.append(
            f"Passed over {count(tally.other_files, 'other file')} in the same folder."
        )
    return " ".join([*sentences, *_problems("Not read", tally)])


def synced_sentences(tally: AdvisoryTally) -> list[str]:
    sentences = []
    if tally.changed:
        sentences.append(f"{count(tally.changed, 'advisory', 'advisories')} new or revised.")
    return [*sentences, *_problems("Advisories may be missing", tally)]


def _problems(lead: str, tally: AdvisoryTally) -> list[str]:
    if not tally.problems:
        return []
    named = tally.problems[:_PROBLEMS_NAMED]
    if more := len(tally.problems) - len(named):
        named.append(f"and {more:,} more")
    return [f"{lead}: {'; '.join(named)}."]


def with_freshness(
    caveats: Sequence[Note], context: Context, products: Iterable[ProductNotes]
) -> list[Note]:
    """The caveats about the notes, and how fresh the advisories are, on the last one's line."""
    sentences = freshness(context.store, products, context.now)
    if not caveats:
        return [note(sentences)]
    *earlier, last = caveats
    return [*earlier, replace(last, line=(*last.line, f" {sentences}"))]


def freshness(store: Store, products: Iterable[ProductNotes], now: datetime) -> str:
    """How far the advisories can be trusted to be complete.

    Products that are alike share a sentence.
    """
    titles = defaultdict(list)
    for notes in products:
        titles[_freshness_template(store, notes, now)].append(notes.product.title)
    return " ".join(template.format(titles=listed(alike)) for template, alike in titles.items())


def _freshness_template(store: Store, notes: ProductNotes, now: datetime) -> str:
    states = store.advisories.feed_states(notes.product.name).values()
    checks = [state.synced_at for state in states if state.synced_at]
    failing = [state.feed for state in states if state.error]
    if checks:
        # The feed that was reached longest ago is the one that may hide something.
        said = f"Advisories for {{titles}} were last checked {_when(min(checks), now)}"
    elif ingested := store.advisories.last_ingested(notes.product.name):
        said = f"Advisories for {{titles}} come from files, last read {_when(ingested, now)}"
    elif notes.product.name in shipped_advisories():
        said = "For {titles} I have only the advisories that ship with relbot"
    else:
        said = "No advisories for {titles} are loaded"
    if failing:
        return f"{said}; the last check of {listed(failing)} failed."
    return f"{said}."


def _when(moment: datetime, now: datetime) -> str:
    age = now - moment
    if age > _STALE_AFTER:
        return f"on {moment:%Y-%m-%d}, {age.days} days ago"
    return f"on {moment:%Y-%m-%d}"
