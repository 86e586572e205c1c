"""Since when the manual has a value that a question gives to an option, as in --export=NIL."""

import re
from collections.abc import Callable

from handlers.model.answer import Answer, Quote, note
from handlers.model.target import unknown_findings
from handlers.questions.source.causes import related_entries, search_hits
from handlers.questions.source.question import SourceQuestion
from handlers.questions.source.wording import phrase, source_link
from store.model.facts import lifetime_of
from store.rules.facts.history import NameHistory
from store.rules.facts.paragraphs import sentences_of

_WORD = re.compile(r"[A-Za-z]\w\w+")


def value_history(question: SourceQuestion, from_notes: Callable[[], Answer]) -> Answer | None:
    """None if the notes have an entry for it, or the option's paragraph always had the value."""
    if "=" not in question.query.topic or not question.topic.asks_for_release:
        return None
    if from_notes().subject:
        return None
    for history in question.histories:
        assigned = re.findall(rf"{re.escape(history.name.name)}=(\S+)", question.query.topic)
        for word in _WORD.findall(" ".join(assigned)):
            if answer := _first_documented(question, history, word, from_notes()):
                return answer
    return None


def _first_documented(
    question: SourceQuestion, history: NameHistory, word: str, from_notes: Answer
) -> Answer | None:
    having = [fact for fact in history.paragraphs if word in _WORD.findall(fact.detail)]
    if not having or lifetime_of(having).first == history.documented.first:
        return None
    release = lifetime_of(having).first
    sentence = next(text for text in sentences_of(having[0].detail) if word in text)
    caution = note("The manual can lag behind the code. ", source_link(question.product, having[0]))
    return Answer(
        "when",
        f"{word} is documented for {phrase(history.name)} since {question.product.title} {release}",
        (Quote(sentence), caution),
        confidence="possible",
        matches=from_notes.matches,
        others=related_entries(search_hits(from_notes), ()),
        findings=unknown_findings(question.targets),
    )
