"""The lock that `relbot serve` holds on its database. The file says where the bot's /health is."""

import fcntl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from store.db.files import beside
from store.model.errors import RelbotError


@contextmanager
def only_server(database: Path) -> Iterator[Callable[[str], object]]:
    """Yields a function that records the address of /health.

    A second copy would take part of the questions and post every digest again.
    """
    with _lock_path(database).open("a", buffering=1) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise RelbotError(
                f"Another `relbot serve` is already using {database}. Stop that one first."
            ) from None
        lock.truncate(0)
        yield lambda url: lock.write(f"{url}\n")


def running_server(database: Path) -> str | None:
    """The address of a running bot's /health, "" if it has none, or None if no bot is running."""
    try:
        lock = _lock_path(database).open()
    except OSError:
        return None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return lock.read().strip()
    return None


def _lock_path(database: Path) -> Path:
    return beside(database.resolve(), ".serve.lock")
