"""Remembering which files a conversation has just been sent, so that it gets none twice."""

import time
from typing import NamedTuple

from bot.slack.destination import Destination
from store.model.documents import fingerprint

# After this long the first copy has scrolled away, and whoever asks again wants another.
REMEMBERED_SECONDS = 60 * 60


class SentFile(NamedTuple):
    conversation: str
    name: str
    fingerprint: str

    @staticmethod
    def of(to: Destination, name: str, data: bytes) -> "SentFile":
        conversation = f"{to.channel}/{to.reply_thread}"
        return SentFile(conversation, name, fingerprint(data))


class RecentUploads:
    """It is used only on the event loop, so two clicks at once cannot both claim a file."""

    def __init__(self) -> None:
        self._sent_at: dict[SentFile, float] = {}

    def claim(self, file: SentFile) -> bool:
        """Whether the file is still to be sent. From now on it counts as sent."""
        now = time.monotonic()
        self._sent_at = {
            earlier: moment
            for earlier, moment in self._sent_at.items()
            if now - moment < REMEMBERED_SECONDS
        }
        if file in self._sent_at:
            return False
        self._sent_at[file] = now
        return True

    def release(self, file: SentFile) -> None:
        """It may not have arrived, so it can be asked for again."""
        self._sent_at.pop(file, None)
