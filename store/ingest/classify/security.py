"""Whether the words of an entry tell of a security hole."""

import re

from store.ingest.classify.cues import Cues, words_of
from store.rules.references import cves_in

# These only say "security", so what they say it of matters.
_SECURITY = Cues(
    (
        "security",
        r"security[- ](?:related )?"
        r"(?:bug|hole|flaw|issue|problem|fix|patch|item|advisor|audit|risk)",
    ),
    ("security", r"security[- ](?:related )?update(?! check)"),
    (
        "security",
        r"^security(?: -|:) (?=fix|prevent)"
        r"|\b(?:improved?|better|for) security\b(?! (?:test|polic))",
    ),
)
# These name a hole, wherever they stand.
_HOLE = Cues(
    ("security", r"security/(?:advisories|vulnerab)"),
    (
        "vulnerability vulnerabilities vulnerable exploit exploitable exploited spoofed spoofing",
        "<>",
    ),
    ("xss csrf ghsa cwe attacker malicious", "<>"),
    (
        "escalation escalate injection traversal",
        r"privileges? escalat|escalat\w+ (?:of )?privileg|sql injection",
    ),
    (
        "injection traversal attack",
        r"(?:command|code|shell) injection|(?:path|directory) traversal|\w attack\b",
    ),
    (
        "arbitrary",
        r"(?:users?|anyone) (?:\w+ ){1,3}(?:run|execute|read|overwrite) arbitrary "
        r"(?:code|commands|files)",
    ),
)
# A regression that a security fix caused is not itself a security problem.
_AFTERMATH = re.compile(
    r"\b(?:regression|broken|introduced|caused) (?:from|by|in|with|after) (?:\S+ ){0,4}"
    r"(?:(?:security|CVE-[\d-]+) (?:fix|patch|update)|(?:fix|patch)(?:es)? for CVE-[\d-]+"
    r"|(?:upgrade|update|change) (?:\w+ ){0,3}for (?:\w+ ){0,2}security \w+)",
    re.I,
)
# Labels of a project's own tooling, which no site runs.
_TOOLING = frozenset(
    ("ci", "github", "github actions", "gitlab ci", "jenkins", "workflows", "tests", "testsuite")
)
_BUILD = frozenset(("build", "build system"))


def is_security(text: str) -> bool:
    words = words_of(text)

    def tells_of_security(text: str) -> bool:
        if cves_in(text) or _HOLE.found(text, words):
            return True
        return _SECURITY.found(text, words) and not _is_about_tooling(text, words)

    return tells_of_security(text) and tells_of_security(_AFTERMATH.sub("", text))


def _is_about_tooling(text: str, words: list[str]) -> bool:
    """A build can put a hole into what it builds, so there only a scanner's alerts are let off."""
    label = text.partition(":")[0].lower()
    return label in _TOOLING or (label in _BUILD and "alerts" in words)
