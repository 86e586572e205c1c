"""What an option means and what its default is, in the words of the asked release's man page."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

from handlers.model.answer import Answer, Block, Line, Listing, Quote, Strong, note, say
from handlers.model.finding import worst_of_each
from handlers.questions.source import causes
from handlers.questions.source.name_statements import state_in
from handlers.questions.source.question import SourceQuestion
from handlers.questions.source.wording import opening, phrase, ranges, source_link
from handlers.text.wording import dotted
from store.model.changes import Change, Kind
from store.model.facts import Fact
from store.model.versions import Version
from store.rules.facts.history import NameHistory
from store.rules.facts.paragraphs import (
    default_changes,
    default_sentences,
    default_values,
    sentences_of,
)
from store.search.literal import naming

_LONGEST_QUOTE = 900
_LONGEST_HEADLINE_QUOTE = 200


def name_meaning(question: SourceQuestion) -> Answer | None:
    """None if no man page of the asked releases describes the name."""
    history = next((history for history in question.histories if history.paragraphs), None)
    if history is None:
        return None
    versions = sorted({target.exact_version for target in question.targets})
    asks_what_changed = question.topic.asks_what_changed and not versions
    if asks_what_changed and len(history.paragraphs) > 1:
        versions = [paragraph.lifetime.last for paragraph in reversed(history.paragraphs[:2])]
    versions = versions or [history.documented.last]
    older, newer = history.paragraph_in(versions[0]), history.paragraph_in(versions[-1])
    if older is None or newer is None:
        return None
    if len(versions) > 1:
        headline, blocks = _comparison(
            question, history, (versions[0], older), (versions[-1], newer)
        )
    else:
        headline, blocks = _description(question, history, versions[0], newer)
    findings = [target.finding(state_in(target, history)) for target in question.targets]
    return Answer("meaning", opening(headline), tuple(blocks), findings=worst_of_each(findings))


def default_history(question: SourceQuestion, from_notes: Callable[[], Answer]) -> Answer | None:
    """When the documented default changed. None if it did not, or the notes know better."""
    topic = question.topic
    asks_when = topic.asks_what_changed or topic.asks_for_release or Kind.CHANGED in question.seeks
    if not topic.other_words and (question.targets or not asks_when):
        return name_meaning(question)
    changed = [history for history in question.histories if default_changes(history.paragraphs)]
    if not (changed and asks_when):
        return None
    history = changed[0]
    changes = default_changes(history.paragraphs)
    # Of several changes, the last is meant, unless the question has the values of another.
    text = question.query.topic
    before, after = max(reversed(changes), key=lambda change: _values_in(text, *change))
    if topic.other_words:
        matches = from_notes().matches
        if matches and _announces(matches[0], history, after):
            return None
    release = after.lifetime.first
    old, new = default_values(before.detail)[0], default_values(after.detail)[0]
    headline = (
        f"The documented default of {phrase(history.name)} went from {old} to {new} "
        f"in {question.product.title} {release}"
    )
    blocks: list[Block] = []
    for paragraph in (before, after):
        blocks.append(Quote(" ".join(default_sentences(paragraph.detail))))
        blocks.append(_citation(question, paragraph))
    change = causes.entry_for(question, history.name, release, [Kind.DEFAULT], ())
    earlier = _earlier_defaults([other for other in changes if other != (before, after)])
    if change and change.kind is Kind.DEFAULT:
        blocks += causes.entry_blocks(question, change)
        return Answer("meaning", headline, (*blocks, *earlier), matches=(change,))
    doubt = note(
        "The notes do not announce it, so the manual may only have caught up with the code."
    )
    return Answer("meaning", headline, (*blocks, doubt, *earlier), confidence="possible")


def _values_in(text: str, *paragraphs: Fact) -> int:
    """How many of the paragraphs' defaults a text has."""
    words = re.findall(r"[\w/]+", text.lower())
    return sum(default_values(paragraph.detail)[0] in words for paragraph in paragraphs)


def _announces(change: Change, history: NameHistory, paragraph: Fact) -> bool:
    """Whether an entry tells of the default that a paragraph has, or of a later one."""
    if "default" not in change.text.lower() or not naming([change], [history.name.name]):
        return False
    if _values_in(change.text, paragraph):
        return True
    return change.first_entry.release.version > paragraph.lifetime.first


def _description(
    question: SourceQuestion, history: NameHistory, version: Version, paragraph: Fact
) -> tuple[str, list[Block]]:
    subject = f"{phrase(history.name)}, in {question.product.title} {version}"
    defaults = default_sentences(paragraph.detail)
    sentences = sentences_of(paragraph.detail)
    gist = sentences[0]
    if Kind.DEFAULT in question.seeks:
        about_default = [sentence for sentence in sentences if "default" in sentence.lower()]
        gist = next(iter(defaults or about_default), "the manual states no default")
    is_gist_whole = len(gist) <= _LONGEST_HEADLINE_QUOTE
    text = paragraph.detail
    if is_gist_whole:
        text = text.removeprefix(gist).strip()  # the headline has just quoted it
    blocks = list(_quoted(text))
    blocks.append(_citation(question, paragraph))
    if defaults and defaults[0] not in paragraph.detail[:_LONGEST_QUOTE]:
        blocks.append(say(Strong("Default: "), " ".join(defaults)))
    if history.working and (gone_in := history.working.removed_in):
        blocks.append(say(f"It is gone from {gone_in} on."))
    blocks += _earlier_defaults(default_changes(history.paragraphs))
    if not is_gist_whole:
        gist = gist[:_LONGEST_HEADLINE_QUOTE].rpartition(" ")[0] + " …"
    return f"{subject}: {gist}", blocks


def _comparison(
    question: SourceQuestion,
    history: NameHistory,
    older: tuple[Version, Fact],
    newer: tuple[Version, Fact],
) -> tuple[str, list[Block]]:
    (old_version, old), (new_version, new) = older, newer
    subject = phrase(history.name)
    versions = f"{question.product.title} {old_version} and {new_version}"
    if old.detail == new.detail:
        headline = f"The manual says the same of {subject} in {versions}"
        return headline, [*_quoted(new.detail), _citation(question, new)]
    headline = f"The manual's text on {subject} differs between {versions}"
    old_values, new_values = default_values(old.detail), default_values(new.detail)
    if old_values and new_values and old_values[0] not in new_values:
        headline += f": the default goes from {old_values[0]} to {new_values[0]}"
    lines = list(_differing_sentences(old.detail, new.detail, old_version, new_version))
    return headline, [
        Listing("", lines, shown=6),
        _citation(question, old),
        _citation(question, new),
        Listing(f"The whole text in {new_version}", [(new.detail,)], shown=0),
    ]


def _differing_sentences(
    old: str, new: str, old_version: Version, new_version: Version
) -> Iterator[Line]:
    old_sentences, new_sentences = sentences_of(old), sentences_of(new)
    matcher = SequenceMatcher(None, old_sentences, new_sentences)
    for action, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if action in ("delete", "replace"):
            yield Strong(f"Only {old_version}: "), " ".join(old_sentences[old_start:old_end])
        if action in ("insert", "replace"):
            yield Strong(f"Only {new_version}: "), " ".join(new_sentences[new_start:new_end])


def _quoted(paragraph: str) -> Iterator[Block]:
    """A long paragraph is cut after a sentence, and the rest is kept behind the button."""
    if not paragraph:
        return
    sentences = sentences_of(paragraph)
    shown = 1
    while shown < len(sentences) and len(" ".join(sentences[: shown + 1])) <= _LONGEST_QUOTE:
        shown += 1
    yield Quote(" ".join(sentences[:shown]))
    if rest := sentences[shown:]:
        yield Listing("More sentences", [(sentence,) for sentence in rest], shown=0)


def _citation(question: SourceQuestion, paragraph: Fact) -> Block:
    page = paragraph.scope.partition(" ")[0]
    link = source_link(question.product, paragraph)
    return note(*dotted([f"man {page}, {ranges(paragraph.lifetime)}", link]))


def _earlier_defaults(changes: Sequence[tuple[Fact, Fact]]) -> list[Block]:
    lines = []
    for before, after in changes:
        old, new = default_values(before.detail)[0], default_values(after.detail)[0]
        lines.append((f"{after.lifetime.first}: from {old} to {new}",))
    if not lines:
        return []
    return [Listing("Changes of the documented default", lines)]
