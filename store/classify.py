"""What kind of change an entry describes, read from its words."""

import re

from store.catalog.product import Product
from store.model import Entry, Kind

_CVE = re.compile(r"\bCVE-\d{4}-\d{4,7}\b", re.I)
_KINDS = [
    (Kind.SECURITY, r"\bcve-\d|security (?:bug|issue|hole|vulnerab)|vulnerabilit"),
    (Kind.REVERT, r"^(?:\S+ - )?(?:partially )?revert"),
    (Kind.FIX, r"^(?:\S+ - )?(?:fix|prevent|avoid|correct)"),
    (Kind.DEPRECATED, r"deprecat"),
    (Kind.RENAMED, r"\brenam"),
    (Kind.REMOVED, r"\bremov"),
    (Kind.DEFAULT, r"chang.*default"),
    (Kind.FIX, r"\bfix"),
    (Kind.ADDED, r"\badd"),
]


def kind_of(text: str, scope: str = "", heading: str = "", *, notice: bool = False) -> Kind:
    if notice:
        return Kind.NOTICE
    return next((kind for kind, pattern in _KINDS if re.search(pattern, text, re.I)), Kind.CHANGED)


def breaks(entry: Entry) -> bool:
    """Whether a site may have to change its configuration, scripts or plugins because of it."""
    return entry.kind in (Kind.REMOVED, Kind.RENAMED, Kind.DEPRECATED, Kind.DEFAULT)


def component_of(entry: Entry, product: Product) -> str:
    words = re.findall(r"\w+", entry.text.lower())
    return next((word for word in words if word in product.components), "")


def cves_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(cve.upper() for cve in _CVE.findall(text)))


def tickets_in(text: str, product: Product) -> list[str]:
    """Tickets that the words cite: "slurm/265" with a tracker's prefix, else the bare number of "#123" or "bug 123"."""
    prefixed = [found for prefix in product.trackers for found in re.findall(rf"{re.escape(prefix)}\d+\b", text)]
    return prefixed + re.findall(r"(?:#|\b(?:bug|ticket) #?)(\d{2,7})\b(?!\.\d)", text, re.I)
