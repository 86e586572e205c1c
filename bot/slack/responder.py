"""From a request in Slack to the answer in Slack."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from slack_sdk.web.async_client import AsyncWebClient

from bot.jobs import Jobs
from bot.slack import blocks, buttons, files
from bot.slack.asking import Asking
from bot.slack.clicks import Clicks
from bot.slack.destination import Destination
from bot.slack.inbound import Message
from bot.slack.inbox import Inbox
from bot.slack.memory import Memory
from bot.slack.people import Directory
from bot.slack.presenter import Presenter
from bot.slack.replies import Replier
from bot.slack.richtext import draw
from bot.slack.workers import in_thread
from handlers.commands.home import home
from handlers.model.answer import Answer, note
from handlers.model.question import Asker, Question
from handlers.respond import is_command
from handlers.text.attachments import unseen_media
from handlers.text.names import with_names
from store.db.slack_names import SlackNames
from store.store import Store


class Responder:
    def __init__(
        self,
        store: Store,
        client: AsyncWebClient,
        directory: Directory,
        jobs: Jobs,
        on_command: Callable[[], object],
    ) -> None:
        self._store = store
        self._client = client
        self._directory = directory
        self._memory = Memory(store)
        self._replier = Replier(client, directory)
        self._asking = Asking(store, directory)
        self._presenter = Presenter(store, self._replier, self._memory, jobs, on_command)
        self.inbox = Inbox(store.database, client, self._replier)
        self.clicks = Clicks(directory, self._asking, self._memory, self._presenter, self._replier)

    async def message(self, to: Destination, message: Message) -> None:
        """A mention or a DM."""
        await self.inbox.once(to, lambda: self.ask(to, message))

    async def ask(self, to: Destination, message: Message) -> None:
        uploads, media = await files.download(self._client, message.files)
        # Beside a forward or a screenshot, "this" does not mean the last answer.
        follows_on = not (message.has_forward or media)
        subject = None
        if follows_on:
            subject = await in_thread(self._memory.subject, to)
        question = replace(await self._asking.question(to, message.text, subject), uploads=uploads)
        answer = await self._asking.answer(question)
        if follows_on and question.asker.admin and not to.private and not is_command(message.text):
            question, answer = await self._following_on_in_private(to, question, answer)
        if answer.private:
            to = to.privately()
        if media:
            answer = replace(answer, blocks=(unseen_media(media), *answer.blocks), reaction="")
        if answer.reaction and await self._replier.react(to, answer.reaction):
            return
        await self._presenter.conclude(to, question, answer)

    async def show_home(self, user: str) -> None:
        asker = await self._directory.asker(user)
        answer = await in_thread(self._home, asker)
        footer = buttons.row(buttons.suggested(answer.suggestions))
        if footer:
            hint = draw(note("Answers arrive under Messages, above."))
            footer = [*blocks.heading("Questions to try"), *footer, *hint]
        await self._client.views_publish(user_id=user, view=blocks.home(answer, footer))

    async def apologise(self, to: Destination, sentence: str, *, at_home: bool = False) -> None:
        answer = Answer("error", sentence)
        if at_home:
            await self._client.views_publish(user_id=to.user, view=blocks.home(answer))
        elif to.channel:
            await self._presenter.say(to.privately(), answer)
        else:
            await self._presenter.say(await self._replier.to_person(to.user), answer)

    async def _following_on_in_private(
        self, to: Destination, question: Question, answer: Answer
    ) -> tuple[Question, Answer]:
        """An admin's question about a cluster may follow on from what they alone were told."""
        own_subject = await in_thread(self._memory.subject, to.privately())
        if own_subject == question.subject:
            return question, answer
        private_place = replace(question.place, private=True)
        own_question = replace(question, subject=own_subject, place=private_place)
        own_answer = await self._asking.answer(own_question)
        needs_own_subject = answer.confidence == "none" and own_answer.about_site
        if answer.private or needs_own_subject:
            return own_question, replace(own_answer, private=True)
        return question, answer

    def _home(self, asker: Asker) -> Answer:
        answer = home(asker, self._store, datetime.now(UTC))
        return with_names(answer, SlackNames(self._store.database).all())
