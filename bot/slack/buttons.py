"""The buttons under an answer. None holds an answer: a click asks again, as whoever clicked."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from bot.slack import blocks
from bot.slack.richtext import Json, packed, plain, size
from handlers.model.answer import Suggestion

_LABEL_CHARS = 75
_MOST_BUTTONS = 25
# What is left of a message's footer after two lines of small print.
_ROOM = blocks.FOOTER_SIZE - 600


class Action(StrEnum):
    MORE = "more"
    OTHERS = "others"
    SHARE = "share"
    REPORT = "report"
    ASK = "ask"


@dataclass(frozen=True, slots=True)
class Button:
    action: Action
    key: str  # of a stored question and subject
    detail: str = ""  # a page number, or the question to ask

    @staticmethod
    def clicked(action: Json) -> "Button":
        key, _, detail = action["value"].partition("/")
        return Button(Action(action["action_id"].partition("-")[0]), key, detail)


def offered(first: blocks.FirstMessage, *, shareable: bool) -> dict[Action, str]:
    """The labels of the buttons that would ask this answer's question again."""
    labels = {}
    answer, has_rest = first.answer, first.has_rest
    if has_rest:
        labels[Action.MORE] = "More"
    if answer.others and answer.others.length:
        labels[Action.OTHERS] = f"Other matches ({answer.others.length})"
    # An answer's own file comes unasked.
    if has_rest and not answer.file:
        labels[Action.REPORT] = "Full report"
    if shareable:
        labels[Action.SHARE] = "Share"
    return labels


def suggested(suggestions: Sequence[Suggestion]) -> list[tuple[str, Button]]:
    """These carry their own question, which may be a command, and commands are never stored."""
    return [
        (suggestion.label, Button(Action.ASK, "", suggestion.question))
        for suggestion in suggestions
    ]


def row(buttons: Sequence[tuple[str, Button]]) -> list[Json]:
    """An actions block, or none. The first buttons are the ones kept if not all fit."""
    elements = []
    for number, (label, button) in enumerate(buttons):
        element = _element(number, label, button)
        if label.strip() and size(element) <= _ROOM // 2:
            elements.append(element)
    if not elements:
        return []
    return [{"type": "actions", "elements": next(packed(elements, _ROOM, _MOST_BUTTONS))}]


def _element(number: int, label: str, button: Button) -> Json:
    if len(label) > _LABEL_CHARS:
        label = label[: _LABEL_CHARS - 1] + "…"
    action_id = str(button.action)
    if button.action is Action.ASK:
        action_id += f"-{number}"  # each must be unique in its block
    return {
        "type": "button",
        "text": plain(label),
        "action_id": action_id,
        "value": f"{button.key}/{button.detail}",
    }
