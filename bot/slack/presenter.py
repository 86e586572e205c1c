"""Showing an answer in Slack: its message, its buttons, its file, and the report of its job."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.jobs import Jobs
from bot.slack import blocks, buttons
from bot.slack.client import CALL_FAILURES, cause
from bot.slack.destination import Destination
from bot.slack.memory import Memory
from bot.slack.people import is_direct
from bot.slack.replies import Replier, Uploaded
from bot.slack.richtext import Json
from bot.slack.workers import in_thread
from handlers.access import is_team_channel
from handlers.model.answer import Answer, File
from handlers.model.question import Place, Question
from handlers.text.plain import full_report
from store.model.errors import RelbotError
from store.store import Store

_NOTICES = {
    Uploaded.EARLIER: "{name} is above, and has not changed.",
    Uploaded.NOW_DIRECTLY: "I sent you {name} as a direct message.",
    Uploaded.EARLIER_DIRECTLY: "{name} is in your direct messages, and has not changed.",
}


class _Reply(NamedTuple):
    shown: Answer
    message: Json
    file: File | None


class Presenter:
    def __init__(
        self,
        store: Store,
        replier: Replier,
        memory: Memory,
        jobs: Jobs,
        on_command: Callable[[], object],
    ) -> None:
        self._site = store.site
        self._replier = replier
        self._memory = memory
        self._jobs = jobs
        self._on_command = on_command

    async def conclude(self, to: Destination, question: Question, answer: Answer) -> None:
        """Show the answer, and then run its job and report on that."""
        try:
            await self.show(to, question, answer)
        finally:
            # The command has taken effect, even if its reply was lost.
            if not answer.repeatable:
                self._on_command()
        if answer.job:
            report = await self._jobs.run(answer.job, question.uploads)
            if report.private:
                to = to.privately()
            await self.show(to, question, replace(report, repeatable=False))

    async def show(
        self, to: Destination, question: Question, answer: Answer, footer: Sequence[Json] = ()
    ) -> None:
        reply = await in_thread(self._prepare, to, question, answer)
        ts = await self._replier.send(to, blocks.with_footer(reply.message, footer))
        if ts and not to.reply_thread:
            await in_thread(self._memory.keep_thread_subject, to.channel, ts, reply.shown)
        if reply.file:
            await self.attach(to, reply.file)

    async def say(self, to: Destination, answer: Answer) -> None:
        """A message with no buttons, which no follow-up takes up."""
        await self._replier.send(to, blocks.message(answer))

    async def attach(self, to: Destination, file: File) -> None:
        data = await in_thread(file.make)
        try:
            uploaded = await self._replier.upload(to, file.name, data)
        except CALL_FAILURES as error:
            raise RelbotError(f"Slack did not accept {file.name} ({cause(error)}).") from None
        if notice := _NOTICES.get(uploaded):
            await self.say(to.privately(), Answer("file", notice.format(name=file.name)))

    def may_share(self, place: Place, answer: Answer) -> bool:
        if answer.private:
            return False
        return not answer.about_site or is_team_channel(self._site, place)

    def _prepare(self, to: Destination, question: Question, answer: Answer) -> _Reply:
        """What a follow-up or a click will need is stored first."""
        first, file = blocks.first_message(answer), answer.file
        offered = {}
        if answer.repeatable and not question.uploads:
            shareable = self._offers_share(to, question.place, answer)
            offered = buttons.offered(first, shareable=shareable)
        elif first.has_rest:
            # No button can ask for the rest, so it goes in the message, or else in a file.
            if whole := blocks.whole_message(answer):
                first = whole
            else:
                file = full_report(answer)
        row = buttons.row(self._memory.keep(to, question, first.answer, offered))
        return _Reply(first.answer, blocks.with_footer(first.arguments, row), file)

    def _offers_share(self, to: Destination, place: Place, answer: Answer) -> bool:
        has_audience = to.ephemeral and not is_direct(to.channel)
        is_worth_sharing = answer.confidence != "none" and not answer.reaction
        return has_audience and is_worth_sharing and self.may_share(place, answer)
