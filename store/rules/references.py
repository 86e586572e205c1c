"""Finding advisory ids and ticket numbers in an entry, a commit message or a question."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from store.model.product import Product

_DIGIT = re.compile(r"\d")  # most texts have none, which spares them the slower patterns
# Word processors turn the hyphens into dashes, and wrapping puts a space after one.
_CVE = re.compile(r"CVE[-‐‑–_ ] ?(\d{4})[-‐‑–_] ?(\d{4,7})(?!\d)", re.I)
# People drop the hyphens, and give the year only once: "cve 2023-49933, 49935 or 49936".
_TYPED_CVES = re.compile(
    r"\bcves?[-‐‑–_ ]{0,2}(?P<year>\d{4})[-‐‑–_ ] ?(?P<first>\d{4,7})(?!\d)"
    r"(?P<more>(?:(?:,? and |,? or |, ?|/| & )(?:\d{4}-)?\d{4,7}\b(?![-.]\d))*)",
    re.I,
)
_GHSA = re.compile(r"\bGHSA((?:-[0-9a-z]{4}){3})\b", re.I)
# Distributions' updates, and the Go and Python databases: "ALSA-2026:3034",
# "USN-6458-1", "GO-2023-1965".
_OTHER_ADVISORY = re.compile(
    r"\b(?:(?:ALSA|RHSA|RLSA|ELSA)-\d{4}[-:]\d{3,6}|(?:USN|DSA|DLA)-\d{3,5}-\d{1,2}"
    r"|(?:GO|PYSEC)-\d{4}-\d{1,5})\b",
    re.I,
)

# It must hold a digit, or it could be a word.
ABBREVIATED_COMMIT = re.compile(r"\b(?=[a-f]{0,39}\d)[0-9a-f]{7,40}\b")

_TICKET_WORDS = ("bugzilla", "bug", "ticket", "issue", "pr")
_NUMBER = r"(?P<ticket>\d{2,7})\b(?![.-]\d)"
# "#123"
_HASH_TICKET = re.compile(r"#(?<![\w&/]#)(?P<ticket>\d{2,7})\b(?!\.\d)")
# "ticket #123", "bug id 123", "PR: 123"
_WORDED_TICKET = re.compile(
    rf"\b(?:{'|'.join(_TICKET_WORDS)})(?: ?(?:id|number|no\.?))?[ :#=]{{0,3}}{_NUMBER}", re.I
)
# A link to Bugzilla, GitHub or GitLab.
_LINKED_TICKET = re.compile(
    rf"(?<!\S)\S{{0,200}}?(?:show_bug\.cgi\?id=|/issues/|/pull/){_NUMBER}\S*"
)
# What follows the tracker's name in a commit message: " 14044", ": 25668, 25670", "s 12 and 13".
_NUMBER_LIST = r"s?[: #]{1,3}(?P<numbers>\d{2,7}(?:(?:, ?| and |/)\d{2,7})*)\b(?!\.\d)"


class TicketMention(NamedTuple):
    ticket: str  # "123", or as the product's notes write it: "slurm/265", "IV12345"
    start: int  # the span takes in the words that introduce the number
    end: int


class AdvisoryMention(NamedTuple):
    id: str  # as its issuer spells it
    start: int  # the ids of one list share its span
    end: int


def advisory_ids_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(mention.id for mention in advisory_mentions(text)))


def advisory_mentions(text: str) -> list[AdvisoryMention]:
    """The CVE, GHSA and distribution ids in what somebody typed, in order."""
    if not (_DIGIT.search(text) or "ghsa" in text.lower()):
        return []
    mentions = []
    for match in _TYPED_CVES.finditer(text):
        year = match["year"]
        mentions.append(AdvisoryMention(f"CVE-{year}-{match['first']}", *match.span()))
        for own_year, number in re.findall(r"(?:(\d{4})-)?(\d{4,7})", match["more"]):
            year = own_year or year
            mentions.append(AdvisoryMention(f"CVE-{year}-{number}", *match.span()))
    for match in _GHSA.finditer(text):
        mentions.append(AdvisoryMention(f"GHSA{match[1].lower()}", *match.span()))
    for match in _OTHER_ADVISORY.finditer(text):
        # Errata pages write ALSA-2026-3034 for ALSA-2026:3034.
        spelt = re.sub(r"(?<=SA-\d{4})-(?=\d{3})", ":", match[0].upper())
        mentions.append(AdvisoryMention(spelt, *match.span()))
    return sorted(mentions, key=lambda mention: mention.start)


def ghsas_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"GHSA{code.lower()}" for code in _GHSA.findall(text)))


def cves_in(text: str) -> tuple[str, ...]:
    if "cve" not in text.lower():
        return ()
    return tuple(dict.fromkeys(f"CVE-{year}-{number}" for year, number in _CVE.findall(text)))


def tickets_in(text: str, product: Product) -> list[str]:
    return list(dict.fromkeys(mention.ticket for mention in ticket_mentions(text, product)))


def ticket_mentions(text: str, product: Product) -> list[TicketMention]:
    """In the order of the text. Of two readings that overlap, the one that starts first counts."""
    if not _DIGIT.search(text):
        return []
    mentions: list[TicketMention] = []
    for mention in sorted(_every_reading(text, product), key=lambda mention: mention.start):
        if not mentions or mention.start >= mentions[-1].end:
            mentions.append(mention)
    return mentions


def commit_tickets(message: str, product: Product) -> list[str]:
    """The tickets that a commit's message cites.

    One in a private tracker has its name, as in "issue:123".
    """
    lowered = message.lower()
    if not any(word in lowered for word in ("bug", "ticket", *product.private_trackers)):
        return []  # most commits cite none, and this is much faster than the pattern
    trackers = [r"\b(?:bug|ticket)"]
    trackers += [f"^{re.escape(name)}" for name in product.private_trackers]
    tickets = []
    for match in re.finditer(f"(?P<tracker>{'|'.join(trackers)}){_NUMBER_LIST}", lowered, re.M):
        tracker, numbers = match["tracker"], re.findall(r"\d+", match["numbers"])
        if tracker in product.private_trackers:
            tickets += [f"{tracker}:{number}" for number in numbers]
        else:
            tickets += numbers
    return list(dict.fromkeys(tickets))


def _every_reading(text: str, product: Product) -> Iterator[TicketMention]:
    lowered = text.lower()
    for prefix in product.trackers:
        if prefix.lower() in lowered:
            prefixed = rf"(?<![\w/]){re.escape(prefix)}(\d{{1,9}})\b(?!\.\d)"
            for match in re.finditer(prefixed, text, re.I):
                yield TicketMention(prefix + match[1], *match.span())
    if product.ticket_ids:
        for match in product.ticket_ids.finditer(text):
            # The id is the pattern's last group, or all of it.
            yield TicketMention(match[match.lastindex or 0].upper(), *match.span())
    patterns = [_HASH_TICKET, _WORDED_TICKET]
    if "/" in text or "?" in text:
        patterns.append(_LINKED_TICKET)
    for pattern in patterns:
        for match in pattern.finditer(text):
            yield TicketMention(match["ticket"], *match.span())
