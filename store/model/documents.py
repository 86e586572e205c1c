"""Documents as they arrive, and the products that are followed for more."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime

Progress = Callable[[str], None]


def no_progress(_: str) -> None:
    """For work that nobody is watching."""


@dataclass(frozen=True, slots=True)
class RawDocument:
    # Identifies it within its product: a newer document from the same origin replaces it.
    origin: str
    name: str  # what to call it in an answer: "NEWS", "slurm-23.11:NEWS"
    data: bytes = field(repr=False)
    url: str | None = None  # where people can read it; may hold "{line}"
    branch: str = ""  # the maintenance branch or tag it was read from, if any


@dataclass(frozen=True, slots=True)
class Upload:
    """A file that came with a question. It may hold a password, so it is only ever in memory."""

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Unreadable:
    name: str
    reason: str  # a clause: "it does not exist"


def fingerprint(*parts: str | bytes) -> str:
    whole = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            part = ascii(part).encode()
        whole.update(hashlib.sha256(part).digest())
    return whole.hexdigest()[:24]


def origin_of_query(address: str, data: bytes) -> str:
    """The origin of a download whose URL had a query string.

    The query may be a secret, so it cannot be kept. It may also choose the document, so the
    address alone would let one document replace another.
    """
    return f"{address}#{fingerprint(data)}"


def is_one_off(origin: str) -> bool:
    """Whether the origin was made from the content, so that no later version will share it."""
    is_download = origin.startswith(("http://", "https://"))
    return origin.startswith(("stdin:", "slack:")) or (is_download and "#" in origin)


@dataclass(frozen=True, slots=True)
class DocumentInfo:
    product: str
    origin: str
    name: str
    synced: bool  # came from a sync, and is replaced by the next
    sha256: str
    loaded_at: datetime


@dataclass(frozen=True, slots=True)
class Follow:
    product: str
    mirror: str | None  # without its login and query string
    fingerprint: str
    newest_commit: date | None
    synced_at: datetime | None  # the last success
    failing_since: datetime | None
    error: str | None
