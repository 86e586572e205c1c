"""How notes say that something works differently, short of removing or renaming it.

Changes to C declarations, units and packages need no pattern: plans find them in the source.
"""

import re

from store.ingest.classify.cues import INTERFACE, NAME, SOON, Cues

# A sentence starts here, perhaps after a phrase that sets the scene: "In sbatch, change ...".
_START = r"(?:^|\. +|^(?:in|for|on|with) [^.,:]{1,60}[,:] )"
_MODIFY = (
    "change changed changes modify modified alter altered switch switched convert converted "
    "adjust standardize "
    "standardized rearrange rearranged tweak reformat reorder revise revised overhaul overhauled"
)
# What scripts and plugins depend on.
_SHAPE = (
    r"\b(?:output|formats?|formatting|columns?|headings?|headers?|titles?|fields?|syntax"
    r"|behaviou?r|meaning|semantics|units?|(?:exit|return|error) (?:codes?|status|values?)"
    r"|environment variables?|env vars?|arguments?|options?|parameters?|struct\w*|enums?|interface"
    r"|location|formula|separator|delimiter|response|paths|types?|dependency|commands?|flags?)\b"
)
_SHOW = r"(?:print|show|display|report|return|output|dump|emit|record|sort|list|suppress)"

# These say so outright, whatever else the entry is.
DECLARED = Cues(
    ("breaking break breaks", r"\bbreaking(?: change|:)|\b(?:will|may|might|this) breaks?\b"),
    (
        "incompatible compatible",
        r"\b(?:backwards?[- ]incompatible|not backwards?[- ]compatible|incompatible change)",
    ),
    ("api abi", r"\b<> (?:change|break|has been updated)|\bchanged? (?:\S+ ){0,2}<>"),
    (
        "changes change",
        r"\bthis changes (?:the|how)\b|\bbecause of this change|\bchange in behaviou?r",
    ),
    # The reader has work to do.
    ("recompiled rebuilt recompile relink relinked", r"\b(?:must|needs? to|have to) (?:be )?<>"),
    (
        "need",
        rf"\b(?:you|sites?|users|scripts|plugins?|applications|clients)\b{SOON}\bwill need to",
    ),
    (
        "need needs must",
        r"\b(?:must now|now \W?must|now needs? to|need to (?:change|be (?:changed|updated)))",
    ),
    ("must", r"\b(?:administrators|sites|applications|scripts)\b.{0,40}\bmust\b"),
    ("you", r"\bif you (?:were|are|use|have|rely)\b.{0,150}\b(?:should|need to)\b"),
    ("upgrade upgrading", r"\b(?:may|will) need\b.{0,60}\b(?:after|when|before) upgrad"),
    (
        "cold startclean state",
        r"\bcold.start\b.{0,60}required|startclean\W+ when|restart without preserving",
    ),
    (
        "require requires required refuses rejects",
        r"\bnow <>|\b(?:release|version) requires|\bas (?:a )?required field",
    ),
    ("disabled ignored", r"\b(?:is|are) now disabled|\bwill be (?:silently )?ignored"),
    ("rejected", r"\bnow (?:be|get) rejected"),
    ("fatal", r"\b(?:now|will)(?: \w+){0,4} fatal"),
    # There is a way back, so something has gone.
    (
        "behavior behaviour",
        r"\b(?:old|previous|prior|original|former|pre-\S+) <> (?:can|is|use|may)",
    ),
    (
        "behavior behaviour",
        r"\b(?:to|can) (?:restore|revert to|get|keep|retain|go back to) the \S+ <>",
    ),
)

# These mean it only of an entry that is not a fix or an addition.
IMPLIED = Cues(
    # Something changes shape.
    (_MODIFY, rf"{_START}<>\b(?!{SOON}\bto (?:use|work|handle|avoid|prevent)){SOON}{_SHAPE}"),
    (
        "changed modified altered",
        rf"(?:{_SHAPE}|{NAME}){SOON}\b(?:ha(?:s|ve)(?: been)?|was|were) <>|{_SHAPE} <>",
    ),
    (
        "change changed",
        r"<>.{0,100}[\"'](?:\S+ ){1,3}to [\"']|<>.{0,80}\b(?:from|to) (?:type|u?int|\d+.bit)",
    ),
    (
        "change changed",
        rf"{_SHAPE}{SOON}\bchanged from\b|\w_\w+\W{{0,3}} <>\b|^<> [a-z]\w+_\w+ (?:from|to)\b",
    ),
    (
        "format",
        r"\bformat changes\b|\bformat (?:of|for)\b.{0,120}\b(?:is|was) (?:modified|changed)",
    ),
    (
        "now",
        rf"(?:{NAME}|{_SHAPE}){SOON}\bnow (?:\w+ly |only |always |be )?"
        rf"(?:{_SHOW}|impl|appl|treat|ignor|mean)",
    ),
    ("now", rf"\boutput\b{SOON}\bnow\b"),
    ("will", rf"\bwill (?:be (?:{_SHOW}ed|considered|treated)|{_SHOW} \S+) as\b"),
    (
        "instead rather",
        rf"(?:\b{_SHOW}(?:s|ed)?\b|{_SHAPE}|\bspecify|\bname the){SOON}\b"
        r"(?:instead of|rather than)",
    ),
    (
        "instead should",
        r"\b(?:use|using) (?:\S+ ){1,4}instead(?! of)|\bused instead\b|\bshould (?:now )?use\b",
    ),
    ("install installed", rf"^install\b{SOON}\b(?:in|into|under) /"),
    (
        "set export",
        rf"^(?:do not|don't|stop) (?:set|export){SOON}(?:environment|(?-i:[A-Z]_[A-Z]))",
    ),
    ("switch", r"^switch to return"),
    # What was allowed is not.
    ("zero nonzero", r"\b(?:exit|return)s? (?:with )?(?:an? )?non-?zero"),
    (
        "rejected error",
        r"\b(?:to be|will be|are now|is now) (?:rejected|an error)|\bwill result in an error",
    ),
    ("now", r"\bnow (?:be )?(?:reject|fail|refus|den[iy]|an error|error|exits? with)"),
    ("accept allow", r"\b(?:will only|to not|will now \W?not\W?) <>|^accept only"),
    (
        "fatal",
        r"^fatal\W* (?:error )?(?:if|on|when)\b|^(?:treat|make|generate|cause)\b.{0,120}\bfatal"
        r"|\bwith (?:a )?fatal",
    ),
    ("disallow forbid prohibit", r"^(?:\w+ and )?<>"),
    ("reject refuse deny fail error", rf"^<> {SOON}(?:{NAME}|\bto run\b|\bconfig)"),
    (
        "disable disabled",
        rf"^disable {SOON}(?:--\w|\b(?:command|option|support)\b)|\bha(?:s|ve) been disabled",
    ),
    ("require requires", r"^require|\bto require\b"),
    ("minimum", r"\b(?:rais|bump|increas|updat)\w* (?:the )?minimum (?:\S+ ){0,3}version"),
    ("exclusive", r"^ma[kd]e .{0,120}\bmutually.exclusive"),
)

# These as often describe a fix, which is what maintenance releases are made of.
HINTED = Cues(
    ("change changed", rf"^<> (?:\S+ ){{0,3}}\S*?{NAME}{SOON} to\b"),
    (
        "longer nolonger",
        r"\bno ?longer(?! (?:need|requir|ha(?:ve|s) to|crash|hang|fail|leak|caus|exist))",
    ),
    ("anymore strictly stricter", "<>"),
    (
        "now",
        r"\bwill now (?:\w+ly |only |always )?"
        rf"(?:{_SHOW}|cause|convert|use|set|be (?:set|{_SHOW}))",
    ),
    (
        "now",
        r"\b(?:is|are) now \w+ed (?:as|in|using|with|off)\b"
        rf"|\bnow (?:has|have|{_SHOW}s? as|\w+ only)\b",
    ),
    (
        "now",
        r"\bnow (?:be )?(?:run|start|load|install|only|exit|enforc)"
        r"|\bnow\b.{0,120}\b(?:instead of|rather than)",
    ),
    ("previously", r"\b(?:now|will)\b.{0,300}\bpreviously\b|\bpreviously\b.{0,300}\bnow\b"),
    ("default", r"\bby default\b"),
    ("must should", rf"(?:{NAME}|{INTERFACE}){SOON}\b(?:(?<!you )must|should be \S+ not)\b"),
    ("output", rf"^(?:use|make|remove|stop)\b{SOON}\b(?:in|from) {SOON}\boutputs?\b"),
    ("instead", rf"(?:{NAME}|\.so\b|^use \S+\d) {SOON}instead of"),
    ("allow permit", rf"^(?:do not|don't|only) <>{SOON}(?:{NAME}|{INTERFACE})"),
    ("display print show", rf"^(?:do not|don't) <>{SOON}(?:{NAME}|output)"),
    (
        "move moved",
        rf"^<> {SOON}{INTERFACE}{SOON}\b(?:to|into)\b|{INTERFACE} (?:has been |was |were )?moved",
    ),
    ("enforce", r"^enforce (?:an? )?(?:valid|spec|having|that)"),
)

# Signs of an entry that is about the inner workings, only puts something right, or
# only allows more.
HARMLESS = re.compile(
    r"\b(?:(?<!completion )log(?:s|ged|ging)?|debug\d?|messages?|warnings?|performance"
    r"|correct(?:ly|ions?)?|internal(?:ly)?|data structures?|lock(?:s|ing)?|efficien\w+|scalab\w+"
    r"|faster|rpcs?|cache|untrusted|can now|now can|to avoid|to (?:accept|support|allow|permit"
    r"|include)|in addition to|clean(?:er|ed))\b|(?-i:\b(?:REQUEST|RESPONSE|AC)_)|\.c\b",
    re.I,
)
