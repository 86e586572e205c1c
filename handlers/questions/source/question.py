"""A Query about something that the source knows, with what the source says of it."""

from dataclasses import replace
from functools import cached_property

from handlers.model.query import NameLifetime, NameMeaning, TopicQuery
from handlers.model.question import Context
from handlers.model.source_topic import SourceTopic
from store.model.changes import RETIRING_KINDS, Kind
from store.model.facts import FactKind, Name
from store.rules.facts.handling import HANDLED_KINDS, with_handling
from store.rules.facts.history import NameHistory


class SourceQuestion:
    def __init__(self, query: TopicQuery, topic: SourceTopic, context: Context) -> None:
        self.query = query
        self.topic = topic
        self.context = context
        self.notes = context.notes(query)
        self.product = self.notes.product
        self.facts = context.store.facts
        self.targets = context.asked(query)
        self.seeks = set(topic.seeks)

    def without_versions(self) -> "SourceQuestion":
        return SourceQuestion(replace(self.query, asked=()), self.topic, self.context)

    @property
    def histories(self) -> list[NameHistory]:
        return [history for histories in self._histories.values() for history in histories]

    @cached_property
    def refused_histories(self) -> list[NameHistory]:
        """Of the names that a quoted error turns down, and that not every release has."""
        refused = []
        for name, histories in self._histories.items():
            if name.kind == FactKind.WORD:
                continue
            for history in histories:
                if not history.is_eventful:
                    continue
                is_refused = name in self.topic.refused and not self._is_beside_the_point(history)
                if is_refused or self._announces_end_of(history):
                    refused.append(history)
        return refused

    @property
    def asks_what_prints(self) -> bool:
        """Whether it asks which releases have a message, rather than what to do about it."""
        is_about_the_line = self.topic.speaks_of_printing or Kind.ADDED in self.seeks
        # With a story around it, a version is where the line was seen, and not what is asked.
        asks_of_a_version = bool(self.targets) and self.topic.other_words <= 1
        asks_of_releases = self.topic.asks_for_release or asks_of_a_version
        return is_about_the_line and asks_of_releases and not self.topic.asks_for_fix

    @property
    def asks_for_meaning(self) -> bool:
        if self.topic.asks_for_meaning is None:
            return isinstance(self.query, NameMeaning)
        return self.topic.asks_for_meaning

    @property
    def asks_of_lifetime(self) -> bool:
        seeks_an_event = not self.seeks.isdisjoint((Kind.ADDED, *RETIRING_KINDS))
        return seeks_an_event or isinstance(self.query, NameLifetime)

    @property
    def asks_of_end(self) -> bool:
        return Kind.REMOVED in self.seeks or Kind.DEPRECATED in self.seeks

    def points_at(self, history: NameHistory) -> bool:
        return any(history in self._histories[name] for name in self.topic.pointed_at)

    def refuses(self, history: NameHistory) -> bool:
        return any(history in self._histories[name] for name in self.topic.refused)

    def is_lacked(self, history: NameHistory) -> bool:
        """Whether an asked version lacks it, which explains nearly any trouble with it."""
        return any(history.status(target.exact_version).has is False for target in self.targets)

    def is_answered_by(self, history: NameHistory) -> bool:
        """Whether what happened to a name is the sort of thing that is asked about."""
        if self.asks_of_end and Kind.ADDED not in self.seeks:
            return history.has_ended
        if self.topic.asks_what_changed:
            return history.has_ended or bool(history.redeclarations)
        return history.is_eventful

    @cached_property
    def _histories(self) -> dict[Name, list[NameHistory]]:
        found = {}
        for name in self.topic.names:
            histories = self.facts.histories(self.product, name)
            if name.kind in HANDLED_KINDS:
                reference = self.context.library.config_references.of(self.product)
                histories = [with_handling(history, reference) for history in histories]
            found[name] = histories
        return found

    def _is_beside_the_point(self, history: NameHistory) -> bool:
        """To ask for the fix on a version that has the name is to ask about something else."""
        is_there = bool(self.targets) and not self.is_lacked(history)
        return self.topic.asks_for_fix and is_there and not history.redeclarations

    def _announces_end_of(self, history: NameHistory) -> bool:
        """A line such as "X has been removed" is asked about for X's sake, however it is worded."""
        message = self.topic.message
        if message is None or self.asks_what_prints:
            return False
        return any(fact.detail.endswith(message.formats) for fact in history.retirements)
