"""The settings that were attached to a plan, held for the follow-ups in its thread.

They are only in memory: a file that was not sent with `cluster config` never reaches the disk.
"""

import secrets
import threading
from collections.abc import Sequence
from datetime import datetime, timedelta

from store.model.configuration import ConfigFile

HELD_FOR = timedelta(hours=24)
_MOST_HELD = 32


class HeldSettings:
    def __init__(self) -> None:
        self._held: dict[str, tuple[datetime, Sequence[ConfigFile]]] = {}  # the oldest first
        self._lock = threading.Lock()

    def hold(self, files: Sequence[ConfigFile], now: datetime) -> str:
        """Returns a key that says nothing of the settings, for a Query to carry."""
        key = secrets.token_hex(8)
        with self._lock:
            self._held[key] = (now, files)
            self._drop_old(now)
        return key

    def get(self, key: str, now: datetime) -> Sequence[ConfigFile]:
        """Empty once they are dropped, and after a restart."""
        with self._lock:
            self._drop_old(now)
            _, files = self._held.get(key, (now, ()))
        return files

    def _drop_old(self, now: datetime) -> None:
        newest = list(self._held.items())[-_MOST_HELD:]
        self._held = {
            key: (since, files) for key, (since, files) in newest if now - since < HELD_FOR
        }
