"""Finding the entries that name an option, and those that bring it in or take it out."""

import re
from collections.abc import Sequence

from handlers.configs.statements import sentences, statements_in
from handlers.configs.vocabulary import Vocabulary, term
from handlers.routing.cues import Cue
from handlers.routing.request import Request
from store.model import Change, Genre, Kind
from store.notes import ProductNotes


def option_names(request: Request) -> list[str]:
    """The identifiers in a question, other than the product's commands and files."""
    product = request.notes.product
    familiar = {name.lower() for name in (*product.components, *product.config.files) if "_" not in name}
    return [name for name in request.names if name.lower() not in familiar]


def mentioning(notes: ProductNotes, names: Sequence[str]) -> list[Change]:
    """In version order. The REST API's notes have an index of their own."""
    patterns = [re.compile(rf"(?<![^\W_]){re.escape(name)}(?!\w)", re.I) for name in names]
    first = names[0].lower()
    found = (change for change in notes.changes if first in change.text.lower() and change.genre is not Genre.API)
    named = (change for change in found if all(pattern.search(change.text) for pattern in patterns))
    return sorted(named, key=lambda change: change.entries[0].release.version)


def decides_presence(request: Request) -> Change | None:
    """For "does 23.02 have rl_enable?": the entry that took the option away by then, or else brought it in."""
    names, notes, target = option_names(request), request.notes, request.asked[0]
    if (
        request.change
        or request.has(Cue.FIX, Cue.FAULT, Cue.EXPOSED)
        or not names
        or len(request.topic) > len(names) + 1
    ):
        return None
    mentions = mentioning(notes, names[-1:])
    removal = next((change for change in mentions if _removes(notes, change, names[-1])), None)
    if removal and target.release and notes.judge.presence(removal, target.release, target.platform).has is not False:
        return removal
    birth = mentions[0] if mentions and mentions[0].kind is Kind.ADDED else None
    return removal if request.has(Cue.REMOVAL) else birth or removal


def _removes(notes: ProductNotes, change: Change, name: str) -> bool:
    if change.kind is not Kind.REMOVED:
        return False
    vocabulary = Vocabulary(notes.product.config)
    said = (each for sentence in sentences(change.text) for each in statements_in(sentence, vocabulary))
    return any(
        each.effect is Kind.REMOVED and each.term.rpartition("/")[2] == term(name).rpartition("/")[2] for each in said
    )
