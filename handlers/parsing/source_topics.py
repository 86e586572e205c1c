"""Finding the source's names and messages in a topic, and what the rest of it asks about them."""

import re
from dataclasses import replace
from itertools import pairwise

from handlers.model.source_topic import SourceTopic
from handlers.parsing.marks import Marked
from handlers.parsing.refusals import WORD, is_refused, is_refused_by, words_of
from handlers.parsing.seeks import is_about_a_fix, kinds_sought
from store.facts import Facts
from store.model.changes import Kind
from store.model.facts import PLACE_KINDS, FactKind, Message, Name
from store.model.names import is_distinctive
from store.model.product import Product
from store.model.versions import Version
from store.rules.facts import vocabulary
from store.rules.facts.names import LABELS, LABELS_OF
from store.search.language import CHATTER
from store.search.logs import logged_lines
from store.search.words import FILLER, plain, stem

_MOST_NAMES = 3
_WORDS_OF_A_SUBJECT = 2
_ASKING_WORDS = FILLER.union(
    LABELS,
    vocabulary.LIFETIME_WORDS,
    vocabulary.PRINTING_WORDS,
    vocabulary.MEANING_WORDS,
    ["default"],
)
_IDLE_WORDS = _ASKING_WORDS | CHATTER

_LOG_PREFIX = re.compile(
    r"(?:\b[A-Z][a-z]{2} +\d+ [\d:]{8} \S+ |\[[^\]]*\]:? ?|[\w./-]+(?:\[\d+\])?: )+\W*$"
)
_LONGEST_PREFIX = 200
# A line's last value runs to its end, which may show only as a quote, a dash or a capital.
_LAST_VALUE = re.compile(r"^: [A-Z][a-z/ A-Z]*?(?=$|[\n\"?.]| -| <| [A-Z])")
_ASSIGNMENT = re.compile(r"([\w-]+)=([^\s=]+)")
# What a typed command has besides names: a short option with its number, or a path.
_OPERAND = re.compile(r"(?<![^\s=])(?:-[A-Za-z]\d+\b|\.?/[\w.]+/\S*|\./\S+)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def source_topic(facts: Facts, product: Product, marked: Marked) -> SourceTopic | None:
    """None if the source knows nothing in it."""
    topic = marked.topic
    found = facts.names_in(product, topic)
    names, understood = _chosen(found, facts, product)
    message = facts.message_in(product, topic)
    if not names and not message:
        return None

    told = _without_line(topic, message)
    question = _question_in(told)
    words = set(words_of(told))
    other_words = _other_words(told, understood, product)
    other_words_asked = _other_words(question, understood, product)
    asks_for_fix = is_about_a_fix(told)
    asks_what_changed = any(word.startswith("chang") for word in words)
    asks_how_old = not {product.name, *vocabulary.AGE_WORDS}.isdisjoint(words_of(question))
    seeks = kinds_sought(question)
    if asks_what_changed and "default" in words:
        seeks = (*seeks, Kind.DEFAULT)
    if message:
        refused = [name for name in names if is_refused_by(message, name, topic)]
    else:
        refused = [name for name in names if is_refused(name, topic, asks_for_fix=asks_for_fix)]
    return SourceTopic(
        names=names,
        message=message and replace(message, pasted=""),
        refused=tuple(refused),
        pointed_at=tuple(
            name for name in names if len(other_words_asked) <= 1 and _is_in(question, name)
        ),
        other_words=len(other_words),
        close_words=_count_close_words(other_words, names, marked),
        asks_only_when=not other_words_asked,
        has_other_name=any(is_distinctive(word) and "." not in word for word in other_words),
        seeks=seeks,
        asks_for_fix=asks_for_fix,
        asks_for_release=asks_how_old or not words.isdisjoint(vocabulary.RELEASE_WORDS),
        asks_for_meaning=_asks_for_meaning(words, other_words),
        asks_what_changed=asks_what_changed,
        speaks_of_printing=not words.isdisjoint(vocabulary.PRINTING_WORDS - {"error"}),
        logged_lines=logged_lines(topic),
    )


def is_another_subject(first: str, second: str) -> bool:
    """Whether each text names something that the other does not, in everyday words or not."""
    ones, others = (
        {stem(word) for word in words_of(text) if word not in _IDLE_WORDS}
        for text in (first, second)
    )
    return bool(ones - others) and len(others - ones) >= _WORDS_OF_A_SUBJECT


def _question_in(text: str) -> str:
    """A report tells its story first, and then asks."""
    return " ".join(sentence for sentence in _SENTENCE_END.split(text) if "?" in sentence) or text


def _chosen(
    found: tuple[Name, ...], facts: Facts, product: Product
) -> tuple[tuple[Name, ...], tuple[Name, ...]]:
    """The names to answer about, and those with the ones that could not change that answer."""
    subjects = [name for name in found if _may_be_subject(name, facts, product)] or list(found)
    if len(subjects) > _MOST_NAMES:
        # In a long command line, the one flag that is new decides whether a version takes it.
        subjects.sort(key=lambda name: _last_event(name, facts, product), reverse=True)
    names = tuple(subjects[:_MOST_NAMES])
    always_there = [
        name
        for name in found
        if name not in names and name.name.startswith("-") and not _last_event(name, facts, product)
    ]
    return names, (*names, *always_there)


def _last_event(name: Name, facts: Facts, product: Product) -> list[Version]:
    """Empty if nothing ever happened to it."""
    eventful = [history for history in facts.histories(product, name) if history.is_eventful]
    return sorted(release for history in eventful for release in history.turning_points)[-1:]


def _count_close_words(other_words: list[str], names: tuple[Name, ...], marked: Marked) -> int:
    """Those in a clause that has a name or a version, or that asks. The rest is background."""
    telling_words = {word for word in other_words if plain(word) not in CHATTER}
    close_words = set()
    for clause in marked.clauses():
        words = {word for token in clause for word in WORD.findall(token.value)}
        text = " ".join(token.value for token in clause).lower()
        has_name = any(_short_name(name) in text for name in names)
        if has_name or text.endswith("?") or any(token.is_version for token in clause):
            close_words |= telling_words & words
    return len(close_words)


def _may_be_subject(name: Name, facts: Facts, product: Product) -> bool:
    """Beside another name, "sacct -o" and "scontrol update" only say where that is used."""
    if name.kind == FactKind.MANUAL and not name.name.startswith("-"):
        return any(history.is_eventful for history in facts.histories(product, name))
    return name.kind not in (FactKind.MANUAL, FactKind.WORD, *PLACE_KINDS)


def _without_line(topic: str, message: Message | None) -> str:
    if message is None:
        return topic
    before, _, after = topic.partition(message.pasted)
    if before.count('"') % 2 and '"' in after:
        # Quotation marks show where the line begins and ends.
        before, after = before.rpartition('"')[0], after.partition('"')[2]
    elif any(format.rstrip(".\"')]").endswith(("%s", "%m")) for format in message.formats):
        after = _LAST_VALUE.sub("", after)
    prefix = _LOG_PREFIX.search(before, max(0, len(before) - _LONGEST_PREFIX))
    if prefix:
        before = before[: prefix.start()]
    return f"{before} {after}"


def _other_words(asked: str, names: tuple[Name, ...], product: Product) -> list[str]:
    named = {*product.own_words, *product.aliases, *product.config.files}
    named |= {component for component in product.components if "_" not in component}
    for name in names:
        spelling = name.name.lower()
        named |= {
            spelling.lstrip("-"),
            *spelling.split("/"),
            *name.scope.lower().replace("--", "").split(),
        }
    # What is assigned belongs to its key, and a key that is given one of the names belongs to that.
    for key, value in _ASSIGNMENT.findall(asked):
        if any(_short_name(name) in value.lower() for name in names):
            named.add(key.lstrip("-").lower())
    others = []
    asked = _ASSIGNMENT.sub(_without_plain_value, _OPERAND.sub(" ", asked))
    for word in WORD.findall(asked):
        folded = plain(word.lstrip("-"))
        if folded not in named and _ASKING_WORDS.isdisjoint([folded, folded.removesuffix("s")]):
            others.append(word)
    return others


def _without_plain_value(assignment: re.Match[str]) -> str:
    """A value such as some_mode stays: a release can have the key and not know it."""
    key, value = assignment.groups()
    if "_" in value and value.rstrip(".,?!").isidentifier():
        return f"{key} {value}"
    return key


def _asks_for_meaning(words: set[str], other_words: list[str]) -> bool | None:
    """Unlike "what do we need X for?", "what version do we need for X?" asks for a release."""
    if other_words:
        return None
    if not words.isdisjoint(vocabulary.MEANING_WORDS):
        return True
    if not words.isdisjoint(vocabulary.RELEASE_WORDS) and words.isdisjoint(["does", "default"]):
        return False
    return None


def _short_name(name: Name) -> str:
    return name.name.rpartition("/")[2].lower()


def _is_in(question: str, name: Name) -> bool:
    """By its name, or by its kind: "that plugin"."""
    words = words_of(question)
    pointed_at = [word for before, word in pairwise(words) if before in ("that", "this")]
    return _short_name(name) in question.lower() or not LABELS_OF[name.kind].isdisjoint(pointed_at)
