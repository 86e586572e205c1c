"""Which kinds of change a question looks for. Search weighs them; none rules an entry out."""

import re
from functools import lru_cache

from store.model.changes import Kind


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.M)


_GONE = _any_of(
    r"\b(?:was|were|they|did|release|version)\b.{0,60}"
    r"\b(?:remov|drop|deprecat|t(?:ake|aken|ook) (?:\w+ )?(?:out|away)|get rid|go\b(?! \w)|lose\b)",
    r"\b(?:removed|deprecated|dropped)\W*$|\bhappened to|\bunrecogni[sz]ed",
)
_ASKS_FOR = {
    Kind.FIX: _any_of(
        r"\b(?:fix|bug|regress|patched|cure|known|repair|crash|segf|wrong|broken|hang|deadlock|leak|stuck)",
        r"\b(?:no effect|does nothing|(?:not|n['’]?t) work)",
    ),
    Kind.ADDED: _any_of(
        r"\b(?:add+ed|introduc|earliest|appear|arrive|c[oa]me in|support|possible to)",
        r"\bfirst (?:version|release|g[eo]t|c[oa]me)|\b(?:release|version) (?:has|lets|works with)",
        r"\bwhen did (?:\S+ ){1,3}(?:get|gain)\b",
        r"\bis there an? (?:way|option|setting)|(?:^|when )(?:can|could) ",
    ),
    Kind.REMOVED: _GONE,
    Kind.DEPRECATED: _GONE,
    Kind.RENAMED: _any_of(
        r"\b(?:renam|called now|what (?:is it|should it be|replace[sd])|bec[oa]me|changed to)"
    ),
    Kind.DEFAULT: _any_of(r"\bdefault\b"),
    Kind.REVERT: _any_of(r"\b(?:revert|backed out|undid|undone|rolled back)"),
    Kind.SECURITY: _any_of(r"\b(?:secur|vulnerab|exploit|cve\b)"),
    Kind.CHANGED: _any_of(
        r"\b(?:changed?|used to|any ?more|no longer|now)\b",
        r"\b(?:since (?:when|which)|intended|on purpose)\b",
        r"\bexpected\?|\bwhen did \S+ (?:stop|start)",
    ),
}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=\w)")
_OUTRIGHT = frozenset([Kind.FIX, Kind.ADDED, Kind.REMOVED, Kind.CHANGED])
# The label "fault" is little more than the classifier's default. Search presumes one anyway.
_LABELLED = {
    "addition": (Kind.ADDED,),
    "removal": (Kind.REMOVED, Kind.DEPRECATED),
    "behaviour": (Kind.CHANGED,),
    "revert": (Kind.REVERT,),
}


def kinds_sought(topic: str, label: str = "") -> tuple[Kind, ...]:
    """The classifier's `label` counts where the words say nothing outright."""
    said = _kinds_said(topic)
    if not says_what_it_seeks(topic):
        said += _LABELLED.get(label, ())
    return tuple(dict.fromkeys(said))


def says_what_it_seeks(topic: str) -> bool:
    return not _OUTRIGHT.isdisjoint(_kinds_said(topic))


@lru_cache(maxsize=8)  # each step of parsing asks again
def _kinds_said(text: str) -> tuple[Kind, ...]:
    lowered = text.lower()
    return tuple(kind for kind, pattern in _ASKS_FOR.items() if pattern.search(lowered))


def is_about_a_fix(asked: str) -> bool:
    """Not if it tells of a fault, and its last sentence asks when something came or changed."""
    finally_sought = kinds_sought(_SENTENCE_END.split(asked.strip())[-1])
    if finally_sought and Kind.FIX not in finally_sought and "fix" not in asked.lower():
        return False
    return Kind.FIX in kinds_sought(asked)
