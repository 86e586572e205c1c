"""What each button does. A click asks the question again, as whoever clicked."""

from dataclasses import replace

from bot.slack import blocks, buttons
from bot.slack.asking import Asking
from bot.slack.buttons import Action, Button
from bot.slack.destination import Destination
from bot.slack.memory import Memory
from bot.slack.people import Directory
from bot.slack.presenter import Presenter
from bot.slack.replies import Replier
from bot.slack.richtext import Json, draw
from bot.slack.workers import in_thread
from handlers.model.answer import Answer, Code, note, say
from handlers.model.question import Question
from handlers.text.plain import full_report

_NOT_SHARED = Answer(
    "share",
    "That is about your clusters, so I share it only in a team channel.",
    (
        say(
            "An admin can make this one with ",
            Code("team here"),
            ", unless it is shared externally.",
        ),
    ),
)


class Clicks:
    def __init__(
        self,
        directory: Directory,
        asking: Asking,
        memory: Memory,
        presenter: Presenter,
        replier: Replier,
    ) -> None:
        self._directory = directory
        self._asking = asking
        self._memory = memory
        self._presenter = presenter
        self._replier = replier

    async def click(self, to: Destination, button: Button, name: str) -> None:
        if not to.channel:
            to = await self._replier.to_person(to.user)
        text, queries = await in_thread(self._memory.asked_by, button)
        question = replace(await self._asking.question(to, text, None), queries=queries)
        answer = await self._asking.answer(question)
        if answer.private:
            to = to.privately()
        match button.action:
            case Action.ASK:
                await self._presenter.conclude(to, question, answer)
            case Action.MORE | Action.OTHERS:
                await self._replier.send(to, await in_thread(_page, answer, button))
            case Action.REPORT if not (answer.file or blocks.first_message(answer).has_rest):
                # Its notes or its cluster have gone since, or may no longer be spoken of here.
                await self._presenter.say(to.privately(), answer)
            case Action.REPORT:
                await self._presenter.attach(to, full_report(answer))
            case Action.SHARE:
                await self._share(to, question, answer, name)

    async def _share(
        self, to: Destination, question: Question, private_answer: Answer, name: str
    ) -> None:
        place = replace(await self._directory.place(to.channel), private=False)
        question = replace(question, place=place)
        public_answer = await self._asking.answer(question)
        for answer in (private_answer, public_answer):
            if not await in_thread(self._presenter.may_share, place, answer):
                await self._presenter.say(to, _NOT_SHARED)
                return
        channel = Destination(to.user, to.channel, thread=to.thread)
        if not (place.internal and place.can_post):
            channel = replace(channel, response_url=to.response_url)
        footer = draw(note(f"Shared by {name[:40]}"))
        await self._presenter.show(channel, question, public_answer, footer)


def _page(answer: Answer, button: Button) -> Json:
    pages = _pages(answer, button.action)
    number = int(button.detail or 1)
    if number > len(pages):
        # The notes have changed since, or what may be seen here has.
        headline = "The answer has changed since then. Please ask again."
        return blocks.message(Answer(answer.intent, headline))
    footer = []
    if len(pages) > 1:
        footer += draw(note(f"Page {number} of {len(pages)}"))
    if number < len(pages):
        footer += buttons.row([("More", replace(button, detail=str(number + 1)))])
    return blocks.with_footer(pages[number - 1], footer)


def _pages(answer: Answer, action: Action) -> list[Json]:
    if action is Action.MORE:
        return blocks.rest(answer)
    if not answer.others:
        return []
    headline = answer.others.title or "Other matches"
    return blocks.pages(Answer(answer.intent, headline, (replace(answer.others, title=""),)))
