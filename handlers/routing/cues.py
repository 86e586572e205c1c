"""The few words that say what kind of question this is. In these patterns, § stands for a version or a cluster."""

import re
from enum import Enum


def _words(*alternatives: str) -> str:
    return rf"(?<!\w)(?:{'|'.join(alternatives)})(?!\w)"


_AUX = r"(?:is|are|am|was|were|does|do|did|has|have|had|would|will|can|could|should|must)(?:n'?t)?"
_OPENS = r"(?:^\W*|[.?!;,:] +| - |\b(?:and|so|but|hey|hi|also) )"
_ASKS = rf"{_OPENS}{_AUX}|\bwhether|\bconfirm|\b(?:know|check|me|wonder\w*|sure|see) if"
_SAME_SENTENCE = r"(?:[^.?!]|\.\S){0,250}?"
_HOLDS = (
    r"(?:ha[sv]e?|got|get|includ|contain|carr|cover|affect|impact|expos|vulnerab|safe|patch|need|hit|miss|lack|suffer)"
)
_OURS = r"(?:that|this|my|our) (?:version|release|one|build)"


class Cue(Enum):
    YES_NO = rf"(?:{_ASKS})\b"
    # A yes-or-no question about the version, rather than a report that happens to name one.
    OF_VERSION = "|".join(
        (
            rf"(?:{_ASKS})\b(?! there){_SAME_SENTENCE}§|\b{_AUX} there {_SAME_SENTENCE}\b(?:in|on|for) §",
            rf"(?:{_ASKS}) (?:we|i|it|{_OURS})(?: \w+)? {_HOLDS}",
            rf"\bin (?:there|it|ours|mine|{_OURS})(?: already| yet| too)? ?\?",
            rf"(?:{_ASKS}) (?!there){_SAME_SENTENCE} (?:there|included|present|available)(?: already| yet)? ?\?",
            r"\b(?:affects?|hits?|bites?|appl(?:y|ies) to) (?:us|me)\b",
            rf"^\W*§\W*(?:\w+ )?{_HOLDS}.*\?$",
            r"^(?!.*\b(?:wh(?:en|ich|at|ere|y)|since)\b).*\b(?:in|on) §(?: too| yet| already| or not)? ?\?$",
        )
    )
    WHICH_RELEASE = _words(
        r"(?:which|what|first|earliest|oldest)(?: \w+)? (?:versions?|releases?|§)",
        r"(?:when|where) (?:was|were|did|is)|since when|fixed (?:in|where|when)[ ?.]*$",
    )
    FIX = _words(r"fix(?:e[sd])?|patch\w*|resolved?|solved|corrected|cured|backport\w*|workaround|mitigat\w+|change")
    FAULT = _words(
        r"bugs?|issues?|problems?|crash\w*|leak\w*|regressions?|deadlock\w*|segfault\w*|hang\w*|race|broken|breakage",
        r"fail\w*|errors?|(?:core ?)?dump(?:s|ing)? core",
    )
    EXPOSED = _words(
        r"affect\w*|impacted|exposed|vulnerable|suffers?|susceptible|prone|hits?|bit(?:e|es|ten)|at risk|open to|worry"
    )
    LACKS = _words(
        r"lacks?|lacking|unpatched|unfixed|(?:§|we|i) (?:still )?(?:missing|needs?)|missing (?:from|in) §|still open"
    )
    SAFE = _words("safe|secure|protected|immune|covered|stable|clean|ok|okay|fine|unaffected|free (?:of|from)|clear of")
    SECURITY = _words(r"cves?|security|secure|vulnerab\w+|vulns?|holes?|advisor(?:y|ies)|exploits?|exposure|exposed")
    CLOSES = _words("clos(?:e|es|ed)|address(?:es|ed)?")
    REGRESSIONS = _words(
        r"regress\w+|known (?:bugs?|issues?|problems?|faults?)|stable|safe",
        r"(?:broke|broken|wrong|bugs|problems|issues) (?:\w+ ){0,2}(?:in|with|by) §|§ (?:break|broke|introduce)",
    )
    REVERTED = _words(r"revert\w*|backed out|rolled back|undone|undid|withdrawn")
    LOSES = _words(
        r"los[et]s?|losing|loss|giv(?:e|ing) up|drop(?:s|ped|ping)?|miss(?:es|ing)?|lacks?|sacrifice|forfeit",
        r"left behind|leave behind|disappear|go away|cost|reopen\w*|re-open\w*|reintroduce|but not|regress",
    )
    UPGRADE = _words(
        r"upgrad\w+|migrat\w+|plan|path|route|hops?|watch out|look out|gotchas?|breaks?|breaking|careful|aware|prepare",
        r"pitfalls?|caveats?|risks?|how (?:do|can|to|would|should)(?: \w+)? (?:get|go|move)|know (?:about )?before",
    )
    MOVE = _words(r"updat\w+|go|going|mov(?:e|ing)|jump\w*|leap|tak(?:e|ing)|switch\w*|bump\w*|skip\w*")
    DOWNGRADE = _words(
        r"downgrad\w+|roll(?:ing)? ?back|roll § back|go(?:ing)? back|back (?:down )?to §|revert (?:from )?§ to"
    )
    DIRECT = _words(
        r"straight|direct\w*|(?:one|single|1) (?:step|go|hop|jump|shot|move|upgrade|maintenance)|at once|allowed",
        r"supported|possible|permitted|valid|skip\w*|can (?:we|i|you|one|§)|window|accepts?",
    )
    STOPOVER = _words(
        "intermediate|stepping stones?|stopovers?|(?:stop|step|version|release)s? in between|go (?:via|through)|stop at"
    )
    CHANGES = _words(
        r"chang(?:ed|es|elog)|diff\w*|new|summar\w+|gain\w*|fixes|fixed|notes|contents?|brings?|compare|highlights|delta",
        r"what(?:'?s| is| was)(?: all)? in|(?:went|go|landed|came) in(?:to)?|list|we get",
    )
    DATE = _words(
        r"dates?|released|shipped|ship|published|tagged|c[oa]mes? out|came (?:first|later|earlier)|out yet|how old",
        r"older|newer|earlier|exists?|when|what (?:day|year|month)",
    )
    SUPPORT = _words("eol|end.of.(?:life|support)|(?:un)?support(?:ed)?|maintained")
    RETIRED = _words("eol|end.of.(?:life|support)|out of support|unsupported")
    LATEST = _words("latest|newest|most recent|current|last|final|highest|up.to.date|behind|outdated")
    NOTICES = _words(r"mandatory|notices?|warnings?|(?:not|never|don't) (?:\w+ )?install\w*|avoid|required")
    INSTALL = _words("(?:install|apply|put|deploy|use) §|§ (?:be )?(?:installed|applied|safe|ok)")
    DENIAL = _words(r"no|not|without|\w+n't")
    PLATFORMS = _words("platforms?|architectures?|operating systems?|os|systems|hardware")
    HISTORY = _words("history|happened (?:to|with)|became of|evolution|over time|story")
    API = (
        _words(r"rest|apis?|openapi|slurmrestd|endpoints?|schemas?|responses?|json|data_parser|fields?") + r"|v0\.0\.\d"
    )
    REMOVAL = _words(r"remov\w+|dropped|gone|deleted|renam\w+|deprecat\w+|replaced")
    WE = "|".join(
        (
            rf"(?:{_ASKS}|\b(?:what|which cves?|how far behind)(?: \w+)? {_AUX}) (?:we|ours)\b",
            _words("(?:our|my|which|any|all|the) (?:of (?:our|the) )?clusters|(?:affects?|hits?|open for|new for) us"),
            _words(r"(?:is|on|in|does) our (?:cluster|site|version)(?= *\?| ha| aff| exp| vul)|^upgrade(?= to|\W*$)"),
        )
    )


_PATTERNS = {cue: re.compile(cue.value) for cue in Cue}

# Words that only frame a question about versions, and so are never its topic.
_FRAME = """
    accept accepts advisories advisory affect affected affects after against all allowed anywhere apply architecture
    architectures avoid aware back backport backported before behind between branch branches break breaking breaks
    bring brings broke broken build careful carry carries caveats check close closed closes cluster clusters compare
    compared confirm contents cost covered current currently cve cves date dates day delta diff difference differences
    different direct directly down downgrade downgrading drop dropped dropping earlier end eol everything exist exists
    exposed exposure far fault faults final fine first gain gained giving go goes going gotcha gotchas highest
    highlights hit holes hop hops immune impacted install installed installing intended intermediate jump jumping lack
    lacks last later latest life line linux list listed look lose loses losing loss lost made maintained major make
    mandatory many meant migrate migrating migration minor miss missing more most move moving much must new newer
    newest next not notice notices okay old older once one open os out outdated outstanding pack packs path pick picked
    picks pitfalls plan platform platforms point prepare present protected ptf published put recent regressed
    regression regressions rhel rhel6 risk risks roll rollback route run running runs safe secure security series
    service show single sles sles11 skip skipping stable step steps straight stuck suitable summarise summarize summary
    support supported tagged take taking unfixed unpatched unsupported up update updated updates updating upgrade
    upgraded upgrades upgrading use using versus via vs vulnerabilities vulnerability vulnerable vulns warning warnings
    watch without worry wrong
"""
FRAME = frozenset(_FRAME.split())


def cues_in(masked: str) -> frozenset[Cue]:
    """`masked` is the question in lower case, with § for each version."""
    return frozenset(cue for cue, pattern in _PATTERNS.items() if pattern.search(masked))
