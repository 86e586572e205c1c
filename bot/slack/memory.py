"""What a follow-up or a click needs to know of earlier answers. Every call here may block."""

from collections.abc import Mapping
from datetime import UTC, datetime

from bot.slack import buttons
from bot.slack.buttons import Action, Button
from bot.slack.destination import Destination
from bot.slack.people import is_direct
from handlers.model.answer import Answer, Subject
from handlers.model.query import Query
from handlers.model.question import Question
from handlers.stored_queries import dump_queries, dump_subject, load_queries, load_subject
from store.db.conversations import KEPT_FOR, Conversations
from store.model.errors import RelbotError
from store.store import Store


class Memory:
    """It stores Queries and fixed commands, and never what was typed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._conversations = Conversations(store.database)

    def subject(self, to: Destination) -> Subject | None:
        """What a question that is answered here may follow on from."""
        return load_subject(self._conversations.subject(_conversations_read(to)))

    def keep(
        self, to: Destination, question: Question, answer: Answer, offered: Mapping[Action, str]
    ) -> list[tuple[str, Button]]:
        """Returns the offered buttons and the answer's suggestions, with their labels."""
        key = ""
        subject = None
        if answer.subject and not answer.reaction:
            subject = dump_subject(answer.subject, self._store)
        if subject or offered:
            queries = dump_queries(answer.queries, self._store)
            # One transaction, since each waits for the disk before the answer can be sent.
            with self._store.database.writing():
                if subject:
                    self._conversations.set_subject(_conversations_written(to), subject, _now())
                if offered:
                    command = _command_of(question, answer)
                    key = self._conversations.keep_question(command, queries, _now())
        own = [(label, Button(action, key)) for action, label in offered.items()]
        return own + buttons.suggested(answer.suggestions)

    def keep_thread_subject(self, channel: str, ts: str, answer: Answer) -> None:
        """For a thread that somebody may begin on the answer itself."""
        if answer.subject:
            subject = dump_subject(answer.subject, self._store)
            self._conversations.set_subject([_conversation(channel, ts)], subject, _now())

    def asked_by(self, button: Button) -> tuple[str, tuple[Query, ...]]:
        """What a button asks: a text, or else Queries."""
        if button.action is Action.ASK:
            return button.detail, ()
        stored = self._conversations.question(button.key)
        if stored is None:
            raise RelbotError(
                f"Buttons work for {KEPT_FOR.days} days, and that one has expired. "
                "Please ask again."
            )
        command, queries = stored
        return command, load_queries(queries)


def _command_of(question: Question, answer: Answer) -> str:
    """Empty for a question, whose words are never stored."""
    if answer.queries:
        return ""
    return question.text


def _conversations_read(to: Destination) -> list[str]:
    """A private reply may follow on from a public one, but never the other way round."""
    if to.ephemeral:
        return [_shared_conversation(to), _own_conversation(to)]
    return [_shared_conversation(to)]


def _conversations_written(to: Destination) -> list[str]:
    if to.ephemeral:
        return [_own_conversation(to)]
    conversations = []
    if is_direct(to.channel):
        conversations.append(_shared_conversation(to))
    if thread := to.thread or to.ts:
        conversations.append(_conversation(to.channel, thread))
    return conversations


def _shared_conversation(to: Destination) -> str:
    """Direct messages follow on from each other. In a channel, each thread stands alone."""
    if is_direct(to.channel):
        return _conversation(to.channel, to.thread)
    return _conversation(to.channel, to.thread or to.ts)


def _own_conversation(to: Destination) -> str:
    return f"{_shared_conversation(to)}/{to.user}"


def _conversation(channel: str, thread: str) -> str:
    return f"{channel}/{thread}"


def _now() -> datetime:
    return datetime.now(UTC)
