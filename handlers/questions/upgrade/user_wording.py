"""A change in words for a cluster's users, who do not read changelogs.

What the source proves is said in relbot's own words. The rest stays upstream's, set out as a
sentence, since rewording it could make it untrue.
"""

import re
import textwrap
from collections import defaultdict
from collections.abc import Sequence

from handlers.model.answer import Line, Span
from handlers.questions.upgrade.lines import as_typed, code_list, text_and_code
from handlers.text.wording import entry_words, listed
from store.model.changes import Change, Kind
from store.model.facts import FactKind, Name
from store.model.product import Product
from store.rules.upgrade.concerns import Concern, RemovedNames
from store.rules.upgrade.profiles import best_entry

_LONGEST_LINE = 260
# What people type: an option and its value, a variable, or a format code.
_TYPED = re.compile(
    r"""((?<![\w-])--[a-z][\w-]*(?:[=>][\w:<>#-]+)?|\b[A-Z]+(?:_[A-Z]+)+\b(?:=[\w:#]+)?"""
    r"""|(?<!\w)%[a-zA-Z]\b)"""
)
_QUOTED = re.compile(rf"""(['"]){_TYPED.pattern}\1""")
# A changelog gives orders ("Remove X"), which a user would take for advice.
_EDITS = (
    "Added", "Adjusted", "Changed", "Deprecated", "Disabled", "Extended", "Fixed", "Improved",
    "Increased", "Moved", "Removed", "Renamed", "Replaced", "Updated",
)  # fmt: skip
_BEHAVIOURS = ("allow", "clear", "create", "disallow", "fail", "print", "reject", "report", "skip")
_AS_REPORTED = {
    **{form.lower(): edit for edit in _EDITS for form in (edit, edit[:-1], edit[:-2])},
    **{verb: f"Now {verb}s" for verb in _BEHAVIOURS},
    "make": "Made",
    "modify": "Modified",
}
_GONE: dict[str, str] = {
    FactKind.FLAG: "no longer take{s}",
    FactKind.SUBOPTION: "no longer document{s}",
    FactKind.FIELD: "no longer know{s} the output field",
}


def concern_for_users(concern: Concern, product: Product) -> Line:
    removed, change = concern.evidence, concern.change
    if isinstance(removed, RemovedNames) and not (change and _says_more(change, removed)):
        return _removal_line(removed.names)
    assert change
    return note_for_users(change, product)


def note_for_users(change: Change, product: Product) -> Line:
    """ "srun/salloc - Modify --x." becomes "srun and salloc: Modified `--x`." """
    text = " ".join(entry_words(best_entry(change)).split())
    label, dash, rest = text.partition(" - ")
    if not dash or " " in label.replace(", ", "/"):
        return _with_code(_shortened(_as_report(text)))
    commands = [name for name in re.split("/|, ", label) if name in product.upgrade.topics.users]
    text = _as_report(rest)
    if commands:
        text = f"{listed(commands)}: {text}"
    return _with_code(_shortened(text))


def _says_more(note: Change, removed: RemovedNames) -> bool:
    """Whether the note may name a replacement, or something else that went."""
    text = best_entry(note).text
    if note.kind is not Kind.REMOVED or ". " in text:
        return True
    covered = {as_typed(name).lower() for name in removed.names}
    has_value = any(name.kind == FactKind.SUBOPTION for name in removed.names)
    return has_value or not covered.issuperset(typed.lower() for typed in _TYPED.findall(text))


def _removal_line(names: Sequence[Name]) -> Line:
    commands_with: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name in names:
        commands_with[name.kind, as_typed(name)].append(name.scope.partition(" ")[0])
    alike: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    for (kind, typed), commands in commands_with.items():
        alike[kind, tuple(dict.fromkeys(commands))].append(typed)
    spans: list[Span] = []
    for (kind, owners), gone in alike.items():
        spans += [*_removal_sentence(kind, owners, gone), " "]
    return tuple(spans[:-1])


def _removal_sentence(kind: str, commands: Sequence[str], gone: Sequence[str]) -> Line:
    if kind == FactKind.VARIABLE:
        return ("No longer set or read in the environment: ", *code_list(gone), ".")
    if kind not in _GONE:
        return ("No longer available: ", *code_list(gone), ".")
    verb = _GONE[kind].format(s="s")
    if len(commands) > 1:
        verb = _GONE[kind].format(s="")
    return (f"{listed(commands)} {verb} ", *code_list(gone, "or"), ".")


def _as_report(text: str) -> str:
    first_word, space, rest = text.partition(" ")
    opening = _AS_REPORTED.get(first_word.lower(), first_word)
    return f"{opening}{space}{rest}"


def _shortened(text: str) -> str:
    """As many whole sentences as fit."""
    if len(text) <= _LONGEST_LINE:
        return text
    whole_sentences, full_stop, _ = text[:_LONGEST_LINE].rpartition(". ")
    if full_stop:
        return f"{whole_sentences}."
    whole_clauses, comma, _ = text[:_LONGEST_LINE].rpartition(", ")
    if comma and whole_clauses.count("(") == whole_clauses.count(")"):
        return f"{whole_clauses} …"
    return textwrap.shorten(text, _LONGEST_LINE, placeholder=" …")


def _with_code(text: str) -> Line:
    unquoted = _QUOTED.sub(r"\2", text)
    return text_and_code(_TYPED.split(unquoted))
