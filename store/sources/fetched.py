"""What a source hands over."""

import datetime
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Progress = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class RawDocument:
    origin: str  # identifies it within its product: a newer document from the same origin replaces it
    name: str  # what to call it in an answer: "NEWS", "slurm-23.11:NEWS"
    data: bytes = field(repr=False)
    url: str | None = None  # where people can read it; may hold "{line}"
    branch: str = ""  # the maintenance branch it was read from; empty for the default branch and for files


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
