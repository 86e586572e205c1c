"""What an entry points at: a component, CVEs, tickets."""

import re
from functools import cache

from store.catalog.product import Product
from store.classify.cues import opening
from store.model import Entry

# Word processors turn the hyphens into dashes, and wrapping puts a space after one.
_CVE = re.compile(r"CVE[-‐‑–_ ] ?(\d{4})[-‐‑–_] ?(\d{4,7})(?!\d)", re.I)
_HASH_TICKET = re.compile(r"#(?<![\w&/]#)(\d{2,7})\b(?!\.\d)")
_WORDED_TICKET = re.compile(r"\b(?:bug|bugzilla|ticket|issue) ?:? ?(\d{2,7})\b(?![.-]\d)")
_TICKET_WORDS = ("bug", "ticket", "issue")
_WORD = re.compile(r"\w+(?:[.-]\w+)*")
_PART = re.compile(r"[.-]")


def component_of(entry: Entry, product: Product) -> str:
    """The first component that the entry names, or else that it is filed under."""
    components = _lowered(product.components)
    for word in _WORD.findall(f"{opening(entry.text)} {opening(entry.scope)} {entry.heading}".lower()):
        if word in components:
            return components[word]
        if ("." in word or "-" in word) and (part := _PART.split(word)[0]) in components:
            return components[part]
    return ""


@cache
def _lowered(components: tuple[str, ...]) -> dict[str, str]:
    return {component.lower(): component for component in components}


def cves_in(text: str) -> tuple[str, ...]:
    if "cve" not in text.lower():
        return ()
    return tuple(dict.fromkeys(f"CVE-{year}-{number}" for year, number in _CVE.findall(text)))


def tickets_in(text: str, product: Product) -> list[str]:
    """Tickets that the words cite: "slurm/265" with a tracker's prefix, else the bare number of "#123" or "bug 123"."""
    lowered = text.lower()
    found = [
        prefix + number
        for prefix in product.trackers
        if prefix.lower() in lowered
        for number in re.findall(rf"(?<![\w/]){re.escape(prefix.lower())}(\d{{1,9}})\b(?!\.\d)", lowered)
    ]
    found += _HASH_TICKET.findall(text)
    if any(map(lowered.__contains__, _TICKET_WORDS)):
        found += _WORDED_TICKET.findall(lowered)
    return list(dict.fromkeys(found))
