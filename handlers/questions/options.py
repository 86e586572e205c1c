"""The entries that name an option, and those that bring it in or take it out."""

from collections.abc import Sequence

from handlers.configs.statements import sentences, statements_in
from handlers.configs.vocabulary import Vocabulary, term
from handlers.questions.mentions import naming
from handlers.routing.cues import Cue
from handlers.routing.request import Request
from store.model import Change, Genre, Kind
from store.notes import ProductNotes

_LABELS = {"option", "parameter", "setting", "flag", "keyword", "plugin", "feature"}


def option_names(request: Request) -> list[str]:
    """The identifiers in a question, other than the product's commands and files."""
    product = request.notes.product
    familiar = {name.lower() for name in (*product.components, *product.config.files) if "_" not in name}
    return [name for name in request.names if name.lower() not in familiar]


def is_only_an_option(request: Request) -> bool:
    rest = [word for word in request.topic if word not in request.names and word.lower() not in _LABELS]
    return bool(option_names(request)) and not rest and not request.has(Cue.FAULT)


def mentioning(notes: ProductNotes, names: Sequence[str]) -> list[Change]:
    """In version order. The REST API's notes have an index of their own."""
    found = (change for change in naming(notes.changes, names) if change.genre is not Genre.API)
    return sorted(found, key=lambda change: change.entries[0].release.version)


def decides_presence(request: Request) -> Change | None:
    """For "does 23.02 have rl_enable?": the entry that took the option away by then, or else brought it in."""
    if request.change or request.has(Cue.FIX) or request.of_fault or not is_only_an_option(request):
        return None
    names, notes, target = option_names(request), request.notes, request.asked[0]
    mentions = mentioning(notes, names) or mentioning(notes, names[-1:])
    removal = next((change for change in mentions if _removes(notes, change, names[-1])), None)
    if removal and target.release and notes.judge.presence(removal, target.release, target.platform).has is not False:
        return removal
    birth = mentions[0] if mentions and (mentions[0].kind is Kind.ADDED or len(mentions) == 1) else None
    return removal if request.has(Cue.REMOVAL) else birth or removal


def _removes(notes: ProductNotes, change: Change, name: str) -> bool:
    if change.kind is not Kind.REMOVED:
        return False
    vocabulary, wanted = Vocabulary(notes.product.config), term(name).rpartition("/")[2]
    said = (each for sentence in sentences(change.text) for each in statements_in(sentence, vocabulary))
    return any(each.effect is Kind.REMOVED and each.term.rpartition("/")[2] == wanted for each in said)
