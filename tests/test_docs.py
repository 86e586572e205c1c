"""The manual's examples work, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from bot.cli import app
from handlers.model.question import Place
from handlers.text.help import QUESTIONS
from tests.asking import ask

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ASKING = (ROOT / "docs" / "asking.md").read_text()


def test_each_example_question_gets_the_kind_of_answer_that_is_promised(sample_store):
    examples = re.findall(
        r"^\| `(\w+)` \| `([^`]+)` \| [A-Z]", ASKING.partition("## The command line")[0], re.M
    )
    answers = [(question, ask(sample_store, question)) for _, question in examples]
    assert len(examples) > 20
    assert [(answer.intent, question) for question, answer in answers] == examples
    assert [question for question, answer in answers if answer.confidence == "none"] == []


def test_the_readmes_and_helps_examples_work(sample_store):
    typed = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1].splitlines()
    place = Place("C0OPS", private=True, internal=True)
    assert {ask(sample_store, text, place=place).confidence for text in (*typed, *QUESTIONS)} == {
        "sure"
    }


def test_every_command_is_in_the_manual():
    commands = list(app.commands)
    assert [name for name in commands if not re.search(rf"`(relbot )?{name}\b", ASKING)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
