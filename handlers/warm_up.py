"""Doing in advance what the first question of each kind would otherwise wait for."""

import gc
from datetime import UTC, datetime

from handlers.commands.table import COMMANDS
from handlers.model.question import Asker, Place, Question
from handlers.questions.upgrade.request import witnesses_of
from handlers.respond import respond
from store.library import Library
from store.rules.configuration.mentions import changes_by_name
from store.rules.upgrade.plan import warm_plans
from store.rules.upgrade_paths import warm_updates
from store.search.literal import all_texts
from store.store import Store

# Answering these loads their handlers, and leaves the status of every cluster remembered.
# They change nothing, and nobody sees the answers. The typo is for the speller's tables.
_REHEARSAL = (
    "when was the memmory leak fixed",
    "what changed in the last year",
    "upgrade",
    "security report",
    "digest preview",
)


def warm_up(store: Store) -> None:
    library = store.library()
    # All that is made now is kept, so the cycle collector would scan it in vain.
    gc.disable()
    try:
        _build_tables(store, library)
        _rehearse(store)
    finally:
        gc.freeze()
        gc.enable()


def _build_tables(store: Store, library: Library) -> None:
    if library:
        library.searcher.warm()
    for notes in library:
        notes.warm()
        all_texts(notes)
        warm_updates(notes)
        warm_plans(witnesses_of(notes, store, library), store.site.clusters())
        store.facts.difference_history(notes.product)
        if notes.product.config.files:
            changes_by_name(notes)


def _rehearse(store: Store) -> None:
    for command in COMMANDS.values():
        command.load()
    questions = list(_REHEARSAL)
    for cluster in store.site.clusters()[:1]:
        questions += [f"check {cluster.name} against latest", f"upgrade {cluster.name}"]
    for text in questions:
        question = Question(text, Asker("relbot", admin=True), Place(private=True, direct=True))
        respond(question, store, datetime.now(UTC))
