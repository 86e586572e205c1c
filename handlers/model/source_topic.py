"""What a question's topic has that the source knows, and what it asks of that."""

from dataclasses import dataclass

from store.model.changes import Kind
from store.model.facts import PLACE_KINDS, FactKind, Message, Name


@dataclass(frozen=True, kw_only=True)
class SourceTopic:
    """It holds only the source's words, except for an unknown flag that the asker sets on a key."""

    names: tuple[Name, ...] = ()  # best first
    message: Message | None = None
    refused: tuple[Name, ...] = ()  # those of the names that a quoted error turns down
    # Those that it asks about in so many words: "when did that plugin go?"
    pointed_at: tuple[Name, ...] = ()
    other_words: int = 0  # how many neither name its subject nor merely ask about it
    close_words: int = 0  # how many of those are not in a clause of mere background
    asks_only_when: bool = False  # whatever it tells first, its question has no such words
    has_other_name: bool = False  # an answer about the known ones would pass over it
    seeks: tuple[Kind, ...] = ()  # in its question, leaving aside what it tells first or quotes
    asks_for_fix: bool = False
    asks_for_release: bool = False
    asks_for_meaning: bool | None = None  # None leaves it to the kind of Query
    asks_what_changed: bool = False
    speaks_of_printing: bool = False
    logged_lines: int = 0  # if it is nothing but lines of a log

    @property
    def is_definite(self) -> bool:
        """False for a word that merely occurs in the code, or a command named in passing."""
        if self.message is not None:
            return True
        kind = self.names[0].kind
        return kind != FactKind.WORD and (kind not in PLACE_KINDS or bool(self.pointed_at))

    @property
    def rules_out_the_api(self) -> bool:
        """Whether it is about a configuration key or a command's field."""
        if self.names and self.names[0].kind == FactKind.KEY:
            return True
        if self.other_words:
            return False
        return any(name.kind == FactKind.FIELD and name.scope for name in self.names)
