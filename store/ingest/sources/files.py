"""What `relbot ingest` is given: a file, a folder, standard input or a URL."""

import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from store.ingest.sources.locations import local_path
from store.ingest.sources.web import download, is_web_address
from store.model import limits
from store.model.credentials import public_address
from store.model.documents import RawDocument, Unreadable, fingerprint
from store.model.errors import RelbotError

_STANDARD_INPUT = "standard input"


def read_location(location: str) -> Iterator[RawDocument | Unreadable]:
    """Every document at a location. One that cannot be read does not stop the rest."""
    path = local_path(location)
    if location == "-":
        yield _attempt(_STANDARD_INPUT, _read_standard_input)
    elif is_web_address(location):
        yield _attempt(public_address(location), lambda: download(location).document)
    elif "://" in location:
        yield Unreadable(public_address(location), "only http and https URLs can be read")
    elif not location:
        yield Unreadable('""', "the path is empty")
    elif os.path.isdir(path):  # noqa: PTH112 (pathlib's raises where permission is denied)
        yield from _read_folder(path)
    else:
        yield read_file(path, path.name)


def read_file(path: Path, name: str) -> RawDocument | Unreadable:
    return _attempt(_printable(name), partial(_read_file, path, _printable(name)))


def _visible_files(folder: Path, on_fault: Callable[[OSError], None]) -> Iterator[Path]:
    visited = set()
    for parent, folders, names in os.walk(folder, onerror=on_fault, followlinks=True):
        target = os.path.realpath(parent)
        if target in visited:  # a link leads back to it
            folders.clear()
            continue
        visited.add(target)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in names if not name.startswith("."))


def _read_folder(folder: Path) -> Iterator[RawDocument | Unreadable]:
    faults: list[OSError] = []
    paths = sorted(_visible_files(folder, faults.append))
    yield from (Unreadable(_printable(str(fault.filename)), _reason(fault)) for fault in faults)
    if not paths and not faults:
        yield Unreadable(_printable(str(folder)), "the folder has no files in it")
    seen = set()
    for path in paths:
        name = str(path.relative_to(folder))
        # Opening a pipe would wait for ever. Path.is_file raises where permission is denied.
        if not os.path.isfile(path):  # noqa: PTH113
            yield Unreadable(_printable(name), "it is not an ordinary file")
        elif (target := path.resolve()) not in seen:
            seen.add(target)
            yield read_file(path, name)


def _read_file(path: Path, name: str) -> RawDocument:
    limits.check_document_size(path.stat().st_size)
    with path.open("rb") as stream:
        if not path.is_file():  # <(command), whose path means nothing afterwards
            return _read_pipe(stream, name)
        return RawDocument(origin=_printable(str(path.resolve())), name=name, data=stream.read())


def _read_standard_input() -> RawDocument:
    return _read_pipe(sys.stdin.buffer, _STANDARD_INPUT)


def _read_pipe(stream: BinaryIO, name: str) -> RawDocument:
    data = stream.read(limits.MAX_DOCUMENT_BYTES + 1)
    limits.check_document_size(len(data))
    return RawDocument(origin=f"stdin:{fingerprint(data)}", name=name, data=data)


def _attempt(name: str, read: Callable[[], RawDocument]) -> RawDocument | Unreadable:
    try:
        return read()
    except RelbotError as error:
        return Unreadable(name, str(error))
    except OSError as error:
        return Unreadable(name, _reason(error))


def _reason(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "it does not exist"
    return (error.strerror or str(error)).lower()


def _printable(name: str) -> str:
    """A file name in another encoding, made fit for a terminal and for SQLite."""
    return os.fsencode(name).decode(errors="backslashreplace")
