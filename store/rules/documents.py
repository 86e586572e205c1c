"""Which stored documents a person means."""

from collections.abc import Sequence
from pathlib import Path

from store.model.credentials import public_address
from store.model.documents import DocumentInfo
from store.model.errors import RelbotError


class SeveralDocumentsError(RelbotError):
    """Its message lists their origins, which may be paths on the bot's host."""


def documents_named(
    what: str, ingested: Sequence[DocumentInfo], *, folders: bool = True
) -> list[DocumentInfo]:
    """By origin, URL, name or, with `folders`, a path that leads to them.

    Raises if there are none.
    """
    if by_origin := [info for info in ingested if info.origin == what]:
        return by_origin
    if "://" in what:
        what = public_address(what)
        candidates = [info for info in ingested if public_address(info.origin) == what]
    elif what and folders and (below := _below(Path(what).resolve(), ingested)):
        return below
    else:
        candidates = [info for info in ingested if info.name == what]
    if not candidates:
        raise RelbotError(f'No document or product is called "{what}". "status" lists them.')
    if len(candidates) > 1:
        origins = ", ".join(info.origin for info in candidates)
        raise SeveralDocumentsError(
            f'Several documents are called "{what}". Name one of: {origins}'
        )
    return candidates


def _below(path: Path, ingested: Sequence[DocumentInfo]) -> list[DocumentInfo]:
    return [info for info in ingested if Path(info.origin).is_relative_to(path)]
