"""What a source hands over."""

import datetime
import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from store.sources.git import Repository

Progress = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class RawDocument:
    origin: str  # identifies it within its product: a newer document from the same origin replaces it
    name: str  # what to call it in an answer: "NEWS", "slurm-23.11:NEWS"
    data: bytes = field(repr=False)
    url: str | None = None  # where people can read it; may hold "{line}"
    branch: str = ""  # the maintenance branch it was read from; empty for the default branch and for files


@dataclass(frozen=True, slots=True)
class Unreadable:
    name: str
    reason: str  # a clause: "it does not exist"


@dataclass(frozen=True, slots=True)
class Tag:
    name: str
    commit: str
    date: datetime.date


@dataclass(frozen=True, slots=True)
class Fetched:
    """A product's notes as they now stand upstream."""

    documents: tuple[RawDocument, ...]
    # Changes whenever the notes or the release tags do.
    fingerprint: str
    # By version label. None where the source has no tags to go by.
    tags: Mapping[str, Tag] | None = None
    # The date of a repository's newest commit, which shows a mirror that nobody updates.
    newest_commit: datetime.date | None = None
    # For linking entries to commits. None unless the product asks for history and the source has all of it.
    repository: Repository | None = None


def fingerprint(*parts: str | bytes) -> str:
    digests = (hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest() for part in parts)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:24]
