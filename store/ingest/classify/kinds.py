"""The kind of an entry: from what it says, then from what it is filed under."""

import re
from collections.abc import Sequence
from functools import lru_cache

from store.ingest.classify.cues import (
    INTERFACE,
    NAME,
    SOON,
    Cues,
    opening,
    without_prefix,
    words_of,
)
from store.ingest.classify.security import is_security
from store.model.changes import RETIRING_KINDS, Kind

_WARNING = Cues(
    (
        "install mandatory",
        r"\bdo not install\b(?:.{0,30}\d\.\d| this (?:release|version|update)\b)"
        r"|^mandatory (?:service|update|upgrade|fix)",
    )
)
_URGENT = re.compile(r"do not install|mandatory", re.I)

_REMOVE = "remove removed removes removal drop dropped drops eliminate eliminated retire retired"
_BECAME = r"\b(?:ha(?:s|ve) (?:now |also )?be(?:en)?|(?:is|are|was|were)(?: now| also)?)"
_CLAUSE = r"(?:^(?:\w+ly |in \S+ )?|[.;,] +|\band |\balso )"
_OBJECT = (
    r"(?P<object>.{1,160}?)"
    r"(?=\.\s|\.?$|;|(?<!the) \(| (?:from|in|when|if|to|that|which|as|since|so|after)\b)"
)
_REMOVALS = Cues(
    (
        _REMOVE,
        rf"{_CLAUSE}<>:? {_OBJECT}(?P<place> (?:from|in) (?:the )?\S+(?: \S+)?)?",
    ),
    (
        "removed dropped retired",
        rf"(?:^|[.;] +)(?P<object>(?:[^.]|\.\S){{1,160}}?) {_BECAME} <>(?P<place>)",
    ),
    ("removed", r"^(?P<object>(?:\S+ ){1,5})removed\.?$(?P<place>)"),
)
_UNSUPPORTED = Cues(
    ("following", r"^removed? .{0,40}the following .{0,30}(?:parameters|options|plugins|commands)"),
    (
        "longer nolonger",
        r"\b(?:is|are|be) no ?longer (?:supported|available|built|provided|shipped|accepted)",
    ),
    ("longer nolonger", r"\bno ?longer (?:supports?|work\b|provides?|ships?|accepts?)"),
)
# Removing any of these takes no feature away from users.
_INTERNALS = re.compile(
    r"\b(?:race|leaks?|(?:dead)?locks?|unlock|duplicates?|redundant|warnings?|messages?|errors?"
    r"|logs?|logging|debug|checks?|need|requirements?|restrictions?|limit(?:ation)?s?"
    r"|extra(?:neous)?|stray|stale|spurious|erroneous|possib\w+|potential|un(?:needed|necessary"
    r"|safe)|assert\w*|references?|mention|docs?|documentation|comments?|depend[ae]nc\w+|calls? to"
    r"|use of|usage|logic|workarounds?|hard-?coded|tests?|dead|bad|incorrect|invalid"
    r"|unused (?:variables?|code|func\w+)|some|delay|sleep|overhead|requiring|code|thread\w*"
    r"|truncation|\w*declarations?)\b(?![-=])|^(?:an?|jobs?|nodes?|steps?|internal) |\bsrc/"
    r"|\.[ch]\b",
    re.I,
)
_OFFERED = re.compile(
    rf"{INTERFACE}|{NAME}|\b(?:deprecated|obsolete|defunct|ability|access|reporting)\b"
    r"|\b[a-z]\w+(?:\(\)|_\w|\.conf)",
    re.I,
)
_PLAINLY_OFFERED = re.compile(
    r"^support\b|^(?!error|requir)(?:(?! for ).)*\b"
    r"(?:options?|parameters?|plugins?|support|command|fields?)$",
    re.I,
)
# "If a job is requeued, remove its record" is what the program does as it runs.
_CONDITION = re.compile(r"\b(?:when|if|while|after|don't|do not)\b", re.I)
_IN_INTERFACE = re.compile(r"\.conf\b|\.h\b|\bapi\b|param|output|option|\(\)|\brpm", re.I)

_DEPRECATIONS = Cues(
    ("deprecate deprecates deprecating", "<>"),
    (
        "deprecated obsolete obsoleted",
        rf"^deprecated\b|(?:{_BECAME}|\bas|\bmarked|\btagged|\bnow|^tag .{{1,80}}) <>",
    ),
    ("deprecation", r"(?:its|for|add\w*) deprecation"),
    ("removed", r"\bwill be removed in\b"),
)
_RENAMINGS = Cues(
    ("rename renamed renames", r"(?:^|[.;,:] +|\band )<> (?!src/|internal|some|_)|\w renamed\b"),
    (
        "name names named",
        rf"\bchanged? (?:the )?(?:\S+ ){{0,3}}names? (?:of|from|to)\b"
        rf"|\bchanged? {SOON} to be named",
    ),
    ("name names", r"\bnames? (?:has |have |was |were )?(?:been )?changed"),
    (
        "replaced superseded",
        rf"(?:{NAME}|{INTERFACE}){SOON}(?<!will be)(?<!that is) <> (?:by|with)\b",
    ),
    (
        "replace replaced",
        rf"^(?:in [^.,]{{1,40}}, )?<> (?=(?:\S+ ){{0,3}}\S*?(?:{NAME}|{INTERFACE})){SOON} "
        r"(?:with|by)\b",
    ),
    ("now", r"[\"'][\w/]+[\"'] is now [\"']"),
    ("merged", r"\bha(?:s|ve) been merged into\b"),
    ("replaces", rf"{NAME}\S* replaces\b"),
)
_CHANGE = (
    "change changed changes increase increased decrease decreased reduce reduced raise "
    "raised lower lowered"
)
_DEFAULTS = Cues(
    (f"{_CHANGE} switch switched update updated bump", r"<> (?:\S+ ){0,4}defaults?\b"),
    (
        "default defaults",
        rf"\bdefault\b{SOON}\b"
        r"(?:is now|will now|will be set|now is|(?:been|was|is|value) (?:chang|increas|reduc))",
    ),
    (
        "default defaults",
        r"\bdefault (?:\w+ )?changed|\b(?:now|longer) (?:the |be the )?defaults?\b|^default to\b",
    ),
    (
        "default",
        rf"\b(?:now|no ?longer)\b{SOON}\bby default|\bby default{SOON}\b(?:now|no longer)\b",
    ),
    ("default", r"^by default"),
    (
        "default",
        r"^(?:disabled?|enabled?|do not|don't|stop|turn|load|build|limit|set"
        rf"|change)\w*\b{SOON}\bby default",
    ),
    ("default", r"\b(?:been (?:dis|en)abled by|mak(?:e|ing) it(?: the)?) default"),
)
_SETS_DEFAULT = Cues(
    ("default", rf"^(?:ma[kd]e|set|use)\b(?! sure| it so){SOON}\bdefault\b(?! only)")
)

_FIXING = frozenset(
    words_of(
        "fix fixed fixes fixing bugfix prevent prevented prevents avoid avoided avoids "
        "correct corrected corrects correction corrections correctly properly "
        "ensure insure resolve resolved repair handle plug workaround"
    )
)
_ADDING = frozenset(
    words_of(
        "add added adds adding new introduce introduced implement implemented support allow "
        "permit enable enabled create created provide expose"
    )
)
_FAULTS = Cues(
    (
        "fix fixed fixes bug bugs regression leak leaks deadlock segfault crash crashes "
        "race incorrectly",
        "<>",
    ),
    ("correctly properly", "<>"),
    ("sure", "^make sure"),
)
_ADDITIONS = Cues(
    ("added", "<>"), ("new", r"^an? new\b"), ("now", r"\bcan now\b|\bnow (?:supports?|accepts?)\b")
)

_HEADING_START = r"(?:various |other |minor |major |small )*"
# Each matches a whole heading, because "Bug fixes and enhancements" says nothing of one entry.
_HEADINGS = [
    (kind, re.compile(rf"{_HEADING_START}(?:{pattern})(?:, including)?\W*", re.I))
    for kind, pattern in (
        (
            Kind.SECURITY,
            r"security(?: (?:fix(?:es)?|updates?|items?|issues?|advisor\w+|notes?|related \w+))*",
        ),
        (Kind.REMOVED, r"remov(?:ed?|als?)\b.*"),
        (Kind.DEPRECATED, r"deprecat.*"),
        (Kind.FIX, r"(?:bugs? ?)?fix(?:e[sd])?(?: for .*)?|bugs|resolved issues"),
        (Kind.FIX, r"(?:\w+ )?(?:issues|problems) (?:that (?:are|were) )?(?:fixed|resolved)"),
        (Kind.ADDED, r"added\b.*|additions|(?:new )?features|enhancements"),
        (Kind.NOTICE, r"known (?:issues|problems|bugs)"),
    )
]


def kind_of(
    text: str,
    scope: str = "",
    heading: str = "",
    *,
    notice: bool = False,
    named_defaults: Sequence[str] = (),
) -> Kind:
    """`named_defaults` are the product's, as its catalog file gives them."""
    said = without_prefix(text)
    words = words_of(said)
    if (notice and _URGENT.search(text)) or _WARNING.found(said, words):
        return Kind.NOTICE
    filed = _filed_under(opening(scope)) or _filed_under(opening(heading))
    if filed is Kind.SECURITY or is_security(text):
        return Kind.SECURITY
    if notice:
        # "NOTE: X has been removed" is a removal, however it is set out.
        said, filed = said.partition(". ")[0], Kind.NOTICE
        words = words_of(said)
    stated = _stated(said, words, named_defaults)
    if filed in (Kind.REMOVED, Kind.DEPRECATED, Kind.NOTICE) and stated not in RETIRING_KINDS:
        return filed
    return stated or filed or _implied(said, words)


def _stated(said: str, words: list[str], named_defaults: Sequence[str]) -> Kind | None:
    """The kind that the words say outright."""
    if not words:
        return None
    verb = words[0]
    if "revert" in verb or words[:2] in (["partially", "revert"], ["back", "out"]):
        return Kind.REVERT
    if verb in _FIXING:
        return Kind.FIX
    if verb not in _ADDING and _removes(said, words):
        return Kind.REMOVED
    if _DEPRECATIONS.found(said, words):
        return Kind.DEPRECATED
    if _RENAMINGS.found(said, words):
        return Kind.RENAMED
    if "default" in said.lower() and _changes_default(said, words, named_defaults):
        return Kind.DEFAULT
    return None


def _changes_default(said: str, words: list[str], named_defaults: Sequence[str]) -> bool:
    if _DEFAULTS.found(said, words):
        return True
    # "Use the default account if ..." is what the program does as it runs.
    for name in named_defaults:
        said = re.sub(f"default (?={re.escape(name)})", "", said, flags=re.I)
    return _SETS_DEFAULT.found(said, words)


def _removes(said: str, words: list[str]) -> bool:
    for match in _REMOVALS.matches(said, words):
        thing, place = match["object"].strip(), match["place"] or ""
        if _CONDITION.search(said[: match.end("object")].rpartition(". ")[2]):
            continue
        offered = _OFFERED.search(thing) or _IN_INTERFACE.search(place)
        if offered and (_PLAINLY_OFFERED.search(thing) or not _INTERNALS.search(thing)):
            return True
    return _UNSUPPORTED.found(said, words)


def _implied(said: str, words: list[str]) -> Kind:
    if words and words[0] in _ADDING:
        return Kind.ADDED
    # Later sentences give reasons: "This fixes ...", "A new option was added".
    first = said.partition(". ")[0]
    if _FAULTS.found(first, words):
        return Kind.FIX
    if _ADDITIONS.found(first, words):
        return Kind.ADDED
    return Kind.CHANGED


@lru_cache(maxsize=1024)
def _filed_under(heading: str) -> Kind | None:
    """The innermost heading that names a kind decides."""
    for part in reversed(heading.split(" / ")):
        for kind, pattern in _HEADINGS:
            if pattern.fullmatch(part):
                return kind
    return None
