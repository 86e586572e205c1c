"""Pasted log lines, without what differs from one site or one day to the next."""

import re
from functools import lru_cache

from store.search.words import topic

_STAMP = r"\b[A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d|\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d"
# A paste may have lost its line breaks on the way.
_LINE_START = re.compile(rf"\n|(?={_STAMP})")
_LONGEST_LINE = 400
_LOGGED = re.compile(_STAMP)
_PROBLEM = re.compile(
    r"error|fatal|warn|fail|segf|abort|panic|assert|denied|invalid|unable|cannot|can't", re.I
)
# Only a time, a host and programs' names stand before the level.
_ERROR_LINE = re.compile(rf"\W*(?:(?:{_STAMP})\S* (?:[\w.-]+ )?)?(?:\S+: )*(?:error|fatal): ", re.I)
# Where a paste has lost its line break, only the asker's way of speaking shows where it ends.
_ADDS_A_REMARK = re.compile(r"\?| -- |\. [A-Za-z]| (?:I|we|our|my|got|had) ")
_NOISE = re.compile(
    r"""
      \b[a-z]{3}\ +\d\d?\ \d\d:\d\d:\d\d
      (?:\ [\w.-]+(?=\ [\w./-]+(?:\[\d+\])?:))?  # syslog's time and host
    | \b\d{4}-\d\d-\d\d (?:[T\ ]\d\d:\d\d[\d:.,+Z-]*)? | \b\d\d?:\d\d:\d\d[\d.]*
    | \[\d+(?:\.\w+)?\]  # a process, or a job's step
    | \b(?:job|step)_?id=\d[\w.+]* | (?:(?<=\bjob\ )|(?<=\b[ugp]id[=\ ])) \d{3}[\w.+]*
    | \b\d{1,3}(?:\.\d{1,3}){3}:\d+ | \b(?:10|127|172|192)(?:\.\d{1,3}){3}\b  # network addresses
    | \b0x[\da-f]+\b
    | \b[a-z][\w-]{0,30}\[\d[\d,-]*\](?!:)  # a range of hosts
    | (?<=\bon\ ) [a-z][a-z-]{0,20} (?:0\d+|\d{3,})\b  # a host, unlike "on rhel10"
    | \bhttps?://\S+ | \b(?:debug\d?|info|verbose):
    """,
    re.I | re.X,
)


@lru_cache(maxsize=4)  # both parsing and search ask
def without_noise(text: str) -> str:
    """Of a longer log, only the lines that report a problem are kept, and each of them once."""
    lines = _LINE_START.split(text)
    logged = set(filter(_LOGGED.match, lines))
    routine = {line for line in logged if not _PROBLEM.search(line)}
    if len(logged) > 2 and routine != logged:
        lines = [line for line in lines if line not in routine]
    cleaned = [_NOISE.sub(" ", line).strip() for line in lines]
    return "\n".join(dict.fromkeys(filter(None, cleaned)))


def logged_lines(text: str) -> int:
    """How many lines a text has, if it is a log of errors and says nothing of its own. Else 0."""
    if ": " not in text:
        return 0
    logged = 0
    for line in text.splitlines():
        if _ERROR_LINE.match(line) and not _ADDS_A_REMARK.search(line):
            logged += 1
        elif topic(line) and not _LOGGED.search(line):
            return 0
    return logged


def problem_lines(log: str) -> list[str]:
    """The lines of a log that report a problem. Of those that repeat, the last is kept."""
    by_wording: dict[str, str] = {}
    for line in filter(_PROBLEM.search, log.splitlines()):
        wording = re.sub(r"\d+", "", line)
        by_wording.pop(wording, None)
        by_wording[wording] = line[:_LONGEST_LINE]
    return list(by_wording.values())
