"""The few words that say what kind of question this is. In these patterns, § stands for a version or a cluster."""

import re
from enum import Enum

_AUX = r"(?:is|are|am|was|were|does|do|did|has|have|had|would|will|can|could|should|must)(?:n'?t)?"
_OPENS = r"(?:^\W*|[.?!;,:] +| - |\b(?:and|so|but|hey|hi|also) )"
_CLAUSE = r"(?:[^.?!]|\.\S){0,250}?"
_HOLDS = (
    r"(?:ha[sv]e?|got|get|includ|contain|carr|cover|affect|impact|expos|vulnerab|safe|patch|need|hit|miss|lack|suffer)"
)


class Cue(Enum):
    YES_NO = rf"{_OPENS}{_AUX}\b|\b(?:whether|(?:know|check|me|wonder\w*|confirm|sure|see) if|confirm)\b"
    # A yes-or-no question about the version, rather than a report that happens to name one.
    OF_VERSION = (
        rf"(?:{_OPENS}{_AUX}|\bwhether|\b(?:know|check|me|wonder\w*|sure|see) if|\bconfirm)\b{_CLAUSE}§"
        rf"|\b{_AUX} (?:we|i|it|(?:that|this|my|our) (?:version|release|one|build))(?: \w+)? {_HOLDS}"
        r"|\bin (?:there|it|ours|mine|(?:that|this|my|our) (?:version|release|one|build))(?: already| yet)? ?\?"
        r"|\b(?:it|that|fix|patch) (?:already )?(?:included|present)\b|\baffects? (?:us|me)\b"
        rf"|^\W*§\W*(?:\w+ )?{_HOLDS}|^(?!.*\b(?:wh(?:en|ich|at|ere|y)|since)\b).*\b(?:in|on) §(?: too| yet| already)? ?\?"
    )
    WHICH_RELEASE = (
        r"\b(?:which|what|first|earliest|oldest)(?: \w+)? (?:versions?|releases?|§)"
        r"|\b(?:when|where) (?:was|were|did|is)\b|\bsince when\b|\bfixed (?:in|where|when)\W*$"
    )
    FIX = r"\b(?:fix\w*|patch\w*|resolved?|solved|corrected|cured|backport\w*|workaround|mitigat\w+|change)\b"
    FAULT = r"\b(?:bugs?|issues?|problems?|crash\w*|leaks?|regressions?|deadlocks?|segfaults?|hangs?|race|broken|breakage)\b"
    EXPOSED = (
        r"\b(?:affect\w*|impacted|exposed|vulnerable|suffers?|susceptible|prone|hit|bitten|at risk|open to|worry)\b"
    )
    LACKS = r"\b(?:lacks?|lacking|unpatched|unfixed)\b|(?:§|we) (?:still )?(?:missing|needs?)\b|\bmissing (?:from|in) §"
    SAFE = r"\b(?:safe|secure|protected|immune|covered|stable|clean|ok|okay|fine)\b"
    SECURITY = r"\b(?:cves?|security|secure|vulnerab\w+|vulns?|holes?|advisor(?:y|ies)|exploits?|exposure|exposed)\b"
    CLOSES = r"\b(?:clos(?:e|es|ed)|address(?:es|ed)?|free of)\b"
    REGRESSIONS = (
        r"\bregress\w+|\bknown (?:bugs?|issues?|problems?|faults?)|\b(?:stable|safe)\b"
        r"|\b(?:broke|broken|wrong|bugs|problems|issues) (?:in|with|by) §|§ (?:break|broke|introduced?)\b"
    )
    REVERTED = r"\b(?:revert\w*|backed out|rolled back|undone|undid|withdrawn)\b"
    LOSES = r"\b(?:los[et]s?|losing|loss|giv(?:e|ing) up|drop(?:s|ped|ping)?|miss(?:es|ing)?|sacrifice|forfeit|left behind)\b"
    UPGRADE = (
        r"\b(?:upgrad\w+|migrat\w+|plan|path|route|hops?|watch out|gotchas?|breaks?|breaking|careful|aware|prepare)\b"
    )
    MOVE = r"\b(?:updat\w+|go|going|mov(?:e|ing)|jump\w*|tak(?:e|ing)|switch\w*|get|bump\w*|skip\w*)\b"
    DOWNGRADE = r"\b(?:downgrad\w+|roll(?:ing)? ?back|go(?:ing)? back|back to §)"
    DIRECT = r"\b(?:straight|direct\w*|(?:one|single|1) (?:step|go|hop|jump|shot|move)|allowed|supported|possible|skip\w*|can (?:we|i|you|§))\b"
    STOPOVER = r"\b(?:intermediate|stepping stones?|stopovers?|in between|go (?:via|through)|stop at)\b"
    CHANGES = (
        r"\b(?:chang(?:ed|es|elog)|diff\w*|new|summar\w+|gain\w*|fixes|fixed|notes|contents?|brings?|compare|highlights"
        r"|what(?:'?s| is| was) in|list)\b"
    )
    DATE = (
        r"\b(?:dates?|released|shipped|ship|published|tagged|c[oa]mes? out|came (?:first|later)|out yet|how old|older"
        r"|newer|earlier|exists?)\b|\bwhen\b"
    )
    SUPPORT = r"\b(?:eol|end.of.(?:life|support)|support(?:ed)?|maintained)\b"
    LATEST = r"\b(?:latest|newest|most recent|current|last|final|up.to.date|behind|outdated)\b"
    NOTICES = r"\b(?:mandatory|notices?|warnings?|(?:not|n't|never|avoid) (?:be )?install\w*|avoid)\b"
    PLATFORMS = r"\b(?:platforms?|architectures?|operating systems?|os)\b"
    HISTORY = r"\b(?:history|happened (?:to|with)|became of|evolution|over time|story)\b"
    API = r"\b(?:rest|apis?|openapi|slurmrestd|endpoints?|schemas?|responses?|json|data_parser|fields?)\b|v0\.0\.\d"
    REMOVAL = r"\b(?:remov\w+|dropped|gone|deleted|renam\w+|deprecat\w+|replaced)\b"
    WE = (
        rf"\b{_AUX} (?:we|ours)\b|\b(?:our|my|which|any|all|the) (?:of (?:our|the) )?clusters\b|\b(?:affects?|for|hits?) us\b"
        r"|\b(?:is|on|in|does) our (?:cluster|site|version)|\b(?:what|how far behind) (?:are )?we\b|^upgrade\W*(?:to\b|$)"
    )


_PATTERNS = {cue: re.compile(cue.value) for cue in Cue}

# Words that only frame a question about versions, and so are never its topic.
_FRAME = """
    advisories advisory affect affected affects after against all allowed anywhere apply architecture architectures
    avoid aware back backport backported before behind between branch branches break breaking breaks bring brings broke
    broken build careful carry carries check close closed closes cluster clusters compare compared confirm contents
    covered current currently cve cves date dates day diff difference differences different direct directly down
    downgrade downgrading drop dropped dropping earlier end eol everything exist exists exposed exposure far fault
    faults final fine first gain gained go goes going gotcha gotchas highlights hit holes hop hops immune impacted
    install installed installing intended intermediate jump jumping lack lacks last later latest life line linux list
    listed lose loses losing loss lost made maintained major make mandatory many meant migrate migrating migration minor
    miss missing more most move moving much must new newer newest next not notice notices okay old older one open os
    out outdated pack packs path pick picked picks plan platform platforms point prepare present protected ptf published
    put recent regressed regression regressions rhel rhel6 risk roll rollback route run running runs safe secure
    security series service show single sles sles11 skip skipping stable step steps straight stuck suitable summarise
    summarize summary support supported tagged take taking up update updated updates updating upgrade upgraded upgrades
    upgrading use using versus via vs vulnerabilities vulnerability vulnerable warning warnings watch worry wrong
"""
FRAME = frozenset(_FRAME.split())


def cues_in(masked: str) -> frozenset[Cue]:
    """`masked` is the question in lower case, with § for each version."""
    return frozenset(cue for cue, pattern in _PATTERNS.items() if pattern.search(masked))
