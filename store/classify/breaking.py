"""Whether a site that upgrades may have to change its configuration, scripts, plugins or build."""

import re
from functools import lru_cache

from store.classify.cues import INTERFACE, NAME, SOON, Cues, gist, opening, words_of
from store.model import Entry, Kind

_BY_NATURE = (Kind.REMOVED, Kind.RENAMED, Kind.DEPRECATED, Kind.DEFAULT)
_BREAKING_HEADING = re.compile(
    r"(?:^| / )(?:\W*|backwards?[- ])(?:breaking|incompatib|changed behaviou?r|behaviou?r(?:al)? changes"
    r"|changed? (?:the following|members)|upgrade notes|migration)",
    re.I,
)
_ADDS = re.compile(r"\b(?:add(?:ed|s)?|new)\b", re.I)
_ALTERS = re.compile(r"\b(?:chang|remov|renam|replac|requir|must|no longer|default)", re.I)
# What a project changes for itself.
_HOUSEKEEPING = re.compile(
    r"(?:docs?|documentation|tests?|testsuite|ci|docker|github|t\d{4}\S*)(?::| -) "
    r"|(?:update|improve|clarify|correct)\w* (?:\S+ ){0,2}(?:documentation|docs|man ?pages?)\b|document\b",
    re.I,
)
_HOUSEKEEPING_HEADING = re.compile(
    r"(?:^| / )(?:(?:docs?|documentation|tests?|testing|testsuite|ci|qa)/?)+(?:$| /)", re.I
)
# Signs of an entry that is about the inner workings, or only puts something right.
_HARMLESS = re.compile(
    r"\b(?:(?<!completion )log(?:s|ged|ging)?|debug\d?|messages?|warnings?|"
    r"sview|smap|performance|correct(?:ly|ions?)?|internal(?:ly)?"
    r"|data structures?|lock(?:s|ing)?|efficien\w+|scalab\w+|faster|rpcs?|untrusted|can now|now can|to avoid)\b"
    r"|(?-i:\b(?:REQUEST|RESPONSE|AC)_)",
    re.I,
)
_COSMETIC_API = re.compile(r"descri|typo|spell|summary|\.info\b|\btags?\b|^(?:add|new|correct|fix)", re.I)

# These say so outright, whatever else the entry is.
_DECLARED = Cues(
    ("breaking break breaks", r"\bbreaking(?: change|:)|\b(?:will|may|might|this) breaks?\b"),
    ("incompatible compatible", r"\b(?:backwards?[- ]incompatible|not backwards?[- ]compatible|incompatible change)"),
    ("recompiled rebuilt recompile relink relinked", r"\b(?:must|needs? to|have to) (?:be )?<>"),
    (
        "need needs must",
        rf"\b(?:you|sites?|users|scripts|plugins?|applications|clients)\b{SOON}\b(?:will need to|MUST c)",
    ),
    (
        "need needs must",
        r"\b(?:must now|now must|now needs? to|will need to be|need to (?:change|be (?:changed|updated)))",
    ),
    ("require requires required", r"\bnow <>|\b(?:release|version) requires"),
    ("fatal", r"\b(?:now|will)(?: \w+){0,4} fatal"),
    ("api abi", r"\b(?:api|abi) (?:change|break)|\bchanged? (?:\S+ ){0,2}(?:api|abi)\b"),
    ("behavior behaviour", r"\b(?:old|previous|prior|original|former|pre-\S+) <> (?:can|is|use|may)"),
    ("behavior behaviour", r"\b(?:to|can) (?:restore|revert to|get|keep|retain|go back to) the \S+ <>"),
    ("refuses rejects", r"\bnow <>"),
    ("longer", r"\bnow\b.{0,80}\bno longer\b.{0,40}\b(?:default|option|param|work)"),
    ("changes", r"\bthis changes (?:the|how)\b"),
    ("updated", r"\b(?:api|abi|interface) has been updated"),
    ("cold startclean state", r"\bcold.start\b.{0,60}required|startclean\W+ when|restart without preserving"),
    ("upgrade upgrading", r"\b(?:may|will) need\b.{0,60}\b(?:after|when|before) upgrad"),
    (
        "argument parameter",
        r"\b(?:argument|parameter)s? (?:was |were )?added to \w+\(\)|^add\w* .{0,40}argument to \w+\(\)",
    ),
    ("signature signatures prototype", r"\b(?:function|api|call) <>|\bchang\w+ (?:the )?<>"),
)
_MODIFY = "change changed changes modify modified alter altered switch switched convert converted adjust standardize"
_MODIFY += " rearrange rearranged tweak reformat reorder revise revised overhaul overhauled"
_SHAPE = (
    r"\b(?:output|formats?|formatting|columns?|headings?|headers?|titles?|fields?|syntax|behaviou?r|meaning|semantics"
    r"|units?|(?:exit|return|error) (?:codes?|status|values?)|environment variables?|env vars?|arguments?|options?"
    r"|parameters?|struct\w*|enums?|interface|location|formula|separator|delimiter|response|paths|types?|dependency)\b"
)
_SHOWS = r"(?:print|show|display|report|return|output|dump|emit|record|sort|list)"
# These mean it only of an entry that is not a fix or an addition.
_IMPLIED = Cues(
    (_MODIFY, rf"^<>\b(?!{SOON}\bto (?:support|accept|allow|permit|use|work|handle|avoid|prevent)){SOON}{_SHAPE}"),
    ("changed modified", rf"(?:{_SHAPE}|{NAME}){SOON}\b(?:ha(?:s|ve)(?: been)?|was|were) <>|{_SHAPE} <>"),
    ("changed", rf"{_SHAPE}{SOON}\bchanged from\b"),
    ("changed change", r"\w_\w+\W{0,3} <>\b|^<> \w+_\w+ (?:from|to)\b|<> (?:from|to) (?:type|u?int|\d+.bit)"),
    ("now", rf"(?:{NAME}|{_SHAPE}){SOON}\bnow (?:\w+ly |only |always |be )?(?:{_SHOWS}|impl|appl|treat|ignor|mean)"),
    ("will", rf"\bwill be (?:{_SHOWS}ed as|rejected|an error)|\bwill result in an error"),
    ("install installed", rf"^install\b{SOON}\b(?:in|into|under) /"),
    ("zero nonzero", r"\b(?:exit|return)s? (?:with )?(?:an? )?non-?zero"),
    ("rejected", r"\b(?:to be|are now|is now) rejected"),
    ("accept allow", r"\b(?:will only|to not|will now \W?not\W?) <>|^accept only"),
    ("format", r"\bformat changes\b|\bformat (?:of|for)\b.{0,120}\b(?:is|was) (?:modified|changed)"),
    ("use", rf"\buse\b{SOON}(?:{NAME}|{INTERFACE}){SOON}\brather than"),
    ("replace", r"^replace \w+\(\).{0,200}\bplugin"),
    ("switch", r"^switch to return"),
    ("return", r"^(?:always )?return (?:an? )?(?:error|non-?zero|failure)\b"),
    ("fail error", r"^(?:fail|error) (?:\w+ ){0,2}(?:when|if|on)\b"),
    ("disable", rf"^disable {SOON}(?:--\w|\bcommand\b|\boption\b|\bsupport\b)"),
    ("now", r"\bnow (?:be )?(?:reject|fail|refus|den[iy]|an error|error)"),
    (
        "instead rather",
        rf"(?:\b{_SHOWS}(?:s|ed)?\b|{_SHAPE}|\bnow\b|\bspecify|\bname the){SOON}\b(?:instead of|rather than)",
    ),
    ("instead", r"\b(?:use|using) (?:\S+ ){1,4}instead(?! of)|\bused instead\b"),
    ("fatal", r"^fatal\b|^(?:treat|make|generate|cause)\b.{0,120}\bfatal|\bwith (?:a )?fatal"),
    ("disallow forbid reject refuse refuses deny prohibit", r"^(?:\w+ and |now )?<>|^now refuses"),
    ("require requires", r"^require|\bto require\b"),
    ("set export", rf"^(?:do not|don't|stop) <>{SOON}(?:environment|(?-i:[A-Z]_[A-Z]))"),
    ("minimum", r"\b(?:rais|bump|increas|updat)\w* (?:the )?minimum (?:\S+ ){0,3}version"),
    ("should", r"\bshould (?:now )?use\b"),
    ("treat", r"^treat .{0,120}\b(?:as|to be)\b.{0,80}\b(?:instead|rather|error)"),
)
# These are as often the description of a fix, which is what maintenance releases are made of.
_HINTED = Cues(
    ("change changed", rf"^<> (?:\S+ ){{0,3}}\S*?{NAME}{SOON} to\b"),
    (
        "longer nolonger anymore",
        r"\b(?:no ?longer(?! (?:need|requir|ha(?:ve|s) to|crash|hang|fail|leak|caus))|anymore)",
    ),
    ("now", rf"\bwill now (?:\w+ly |only |always )?(?:{_SHOWS}|cause|convert|use|set|be (?:set|{_SHOWS}))"),
    ("now", rf"\b(?:is|are) now (?:\w+ed (?:as|in|using|with)|an? )|\bnow (?:ha(?:s|ve)|{_SHOWS}s? as|uses?)\b"),
    ("must", rf"(?:{NAME}|{INTERFACE}){SOON}\bmust\b|\bmay now \w+ only"),
    ("output", rf"^(?:use|make|remove|stop)\b{SOON}\b(?:in|from) {SOON}\boutputs?\b"),
    ("previously", r"\bnow\b.{0,300}\bpreviously\b|\bpreviously\b.{0,300}\bnow\b"),
    ("allow permit", rf"^(?:do not|don't|only) <>{SOON}(?:{NAME}|{INTERFACE})"),
    ("strictly stricter", "<>"),
    ("display print show", rf"^(?:do not|don't) <>{SOON}(?:{NAME}|output)"),
    (
        "move moved",
        rf"^<> {SOON}{INTERFACE}{SOON}\b(?:to|into)\b|{INTERFACE} (?:has been |have been |was |were )?moved",
    ),
    ("now", r"\bnow (?:be )?(?:run|start|load|install|reset|only|exit|enforc)"),
    ("enforce", r"^enforce (?:an? )?(?:valid|spec|having|that)"),
)


def breaks(entry: Entry) -> bool:
    """Whether a site may have to change its configuration, scripts, plugins or build because of it."""
    text = opening(entry.text)
    if entry.api:
        return entry.kind in _BY_NATURE or (entry.kind is Kind.CHANGED and not _COSMETIC_API.search(text))
    if (filed := _filed_as_breaking(opening(entry.heading), opening(entry.scope))) is not None:
        return filed and (not _ADDS.search(text) or bool(_ALTERS.search(text)))
    if _HOUSEKEEPING.match(text):
        return False
    if entry.kind in _BY_NATURE:
        return True
    said = gist(text)
    words = words_of(said)
    if _DECLARED.found(said, words):
        return True
    if entry.kind in (Kind.FIX, Kind.ADDED):
        return False
    suggested = _IMPLIED.found(said, words) or (entry.release.version.opens_series and _HINTED.found(said, words))
    return suggested and not _HARMLESS.search(text.partition(". ")[0])


@lru_cache(maxsize=1024)
def _filed_as_breaking(heading: str, scope: str) -> bool | None:
    if _BREAKING_HEADING.search(heading) or _BREAKING_HEADING.search(scope):
        return True
    return False if _HOUSEKEEPING_HEADING.search(heading) else None
