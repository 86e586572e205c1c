"""Putting a question to the handlers as the right person, for the right place."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

from bot.slack.destination import Destination
from bot.slack.people import Directory, is_direct
from bot.slack.workers import in_thread
from handlers.model.answer import Answer, Subject
from handlers.model.question import Asker, Place, Question
from handlers.respond import is_command, respond
from handlers.text.names import unnamed_people, with_names
from store.store import Store


class Asking:
    def __init__(self, store: Store, directory: Directory) -> None:
        self._store = store
        self._directory = directory

    async def question(self, to: Destination, text: str, subject: Subject | None) -> Question:
        """Slack is asked only what could change the answer; the rest keeps its cautious default."""
        command = is_command(text)
        has_clusters, team_channels = await in_thread(self._site_summary)
        role_matters = command or (has_clusters and not self._directory.names_admins)
        place_matters = command or to.channel in team_channels
        asker, place = await asyncio.gather(
            self._asker(to, role_matters), self._place(to, place_matters)
        )
        return Question(text, asker, place, subject=subject)

    async def answer(self, question: Question) -> Answer:
        answer = await in_thread(respond, question, self._store, datetime.now(UTC))
        if answer.queries:
            return answer  # only commands name people, and a question's lists may be very long
        unnamed = await in_thread(unnamed_people, answer)
        return with_names(answer, await self._directory.learn_names(unnamed))

    def _site_summary(self) -> tuple[bool, frozenset[str]]:
        site = self._store.site
        return bool(site.clusters()), site.team_channels()

    async def _asker(self, to: Destination, matters: bool) -> Asker:
        if matters:
            return await self._directory.asker(to.user)
        return self._directory.presumed(to.user)

    async def _place(self, to: Destination, matters: bool) -> Place:
        if to.is_group_dm:
            return Place(to.channel, private=to.private, direct=True, can_post=False)
        if not matters:
            return Place(to.channel, private=to.private, direct=is_direct(to.channel))
        place = await self._directory.place(to.channel)
        if place.direct and to.ephemeral:
            # A command can be typed in a conversation between other people.
            own_channel = await self._directory.direct_channel(to.user)
            place = replace(place, can_post=to.channel == own_channel)
        return replace(place, private=to.private)
