"""A pasted log line: what prints it, in which releases, and which entries mention it."""

from collections.abc import Iterator

from handlers.model.answer import Answer, Block, Code, Confidence, Line, Listing, note, say
from handlers.model.finding import State, worst_of_each
from handlers.model.target import Target
from handlers.questions.source.causes import related_entries, search_hits
from handlers.questions.source.question import SourceQuestion
from handlers.questions.source.wording import basis, cluster_summary, ranges, source_link
from handlers.text.comparison import Claim, joint_headline
from handlers.text.wording import change_lines, dotted, listed
from store.model.changes import Change
from store.model.facts import Fact, Lifetime, Message
from store.model.printf import CONVERSION, literal_words
from store.model.text import wording
from store.rules.facts.history import MessageHistory
from store.search.literal import all_texts

# Less of a format than this would be found in entries that are about something else.
_SHORTEST_MENTION = 18
_PRINTS = {
    True: "{who} can print it",
    False: "{who} {does} not print it",
    None: "I have not read the source of {who}",
}
_VANISHED = (
    "That it is no longer printed does not mean that its cause was fixed: "
    "it may only have been reworded."
)
_ONLY_ONE_LINE = (
    "This is about only one of your lines. The first error is often the cause of the others, "
    "so send that by itself too."
)
_MANY_CAUSES = (
    "Many causes end in this text, most of them no bug. "
    "Tell me what led up to it, and I will search."
)


def message_answer(
    question: SourceQuestion, message: Message, history: MessageHistory, from_notes: Answer
) -> Answer:
    lifetime = history.lifetime
    headline = _statement(question, history)
    findings = []

    def claim(target: Target) -> Claim:
        return Claim(target, _PRINTS[lifetime.has(target.exact_version)])

    # "We see this on 23.02" asks for help, and "has" would read as good news.
    if question.asks_what_prints and question.targets:
        for target in question.targets:
            findings.append(target.finding(State.of_presence(lifetime.has(target.exact_version))))
        headline += f"; {joint_headline(list(map(claim, question.targets)))}"

    blocks = list(_origin(question, message, history))
    if question.targets and not question.asks_what_prints:
        blocks.append(say(f"{joint_headline(list(map(claim, question.targets)))}."))
    if question.topic.logged_lines > 1:
        blocks.append(say(_ONLY_ONE_LINE))
    mentions = _mentions(question, message)
    searched = search_hits(from_notes)
    is_confirmed = from_notes.confidence == "sure" and not message.error_text
    if is_confirmed:
        mentions = list(dict.fromkeys([*searched[:1], *mentions]))
    if mentions:
        blocks.append(Listing("Entries that mention it", change_lines(mentions), shown=3))
    else:
        blocks.append(say("No entry of the notes quotes it."))
    blocks += cluster_summary(question, claim, lifetime)
    blocks.append(basis(question.product, lifetime.releases, None))
    confidence: Confidence = "possible"
    if message.is_whole:
        confidence = "sure"
    return Answer(
        intent="message",
        headline=headline,
        blocks=tuple(blocks),
        confidence=confidence,
        matches=tuple(dict.fromkeys([*searched, *mentions])),
        others=related_entries(searched, mentions),
        findings=worst_of_each(findings),
    )


def with_origin(answer: Answer, question: SourceQuestion, history: MessageHistory) -> Answer:
    """The notes' answer about a fix, and under it where the line comes from."""
    link = source_link(question.product, (history.formats or history.errors)[0])
    origin = note(*dotted([_statement(question, history), link]))
    return answer.followed_by(origin)


def _statement(question: SourceQuestion, history: MessageHistory) -> str:
    releases = _releases(question.product.title, history.lifetime)
    if history.errors:
        text = history.errors[0].name
        return f'"{text}" is a standard error text, not one bug; it is printed by {releases}'
    last = history.lifetime.last
    programs = sorted({fact.scope for fact in history.formats if fact.lifetime.last == last})
    if len(programs) <= 3 and all(_is_program_or_plugin(question, scope) for scope in programs):
        return f"This message comes from {listed(programs)}, in {releases}"
    return f"This message is printed by {releases}"


def _is_program_or_plugin(question: SourceQuestion, scope: str) -> bool:
    return "/" in scope or scope in question.product.components


def _releases(title: str, lifetime: Lifetime) -> str:
    if not lifetime.predates_reading:
        return f"{title} {ranges(lifetime)}"
    oldest = str(lifetime.releases[0])
    return f"{title} {ranges(lifetime)}".replace(oldest, f"{oldest} (or earlier)", 1)


def _origin(question: SourceQuestion, message: Message, history: MessageHistory) -> Iterator[Block]:
    lines = [_place(question, fact) for fact in (*history.errors[:1], *history.formats)]
    yield Listing("", lines, shown=3)
    if not message.is_whole:
        yield say("Only part of your line fits this format, so it may be another's.")
    if message.error_text:
        yield say(_MANY_CAUSES)
    if removed_in := history.lifetime.removed_in:
        yield say(f"It is gone in {removed_in}. {_VANISHED}")


def _place(question: SourceQuestion, fact: Fact) -> Line:
    call = fact.detail
    if call and fact.place.within and not call.isupper():
        call = f"{call}() in {fact.place.within}"
    link = source_link(question.product, fact)
    return dotted([Code(fact.name), call, ranges(fact.lifetime), link])


def _mentions(question: SourceQuestion, message: Message) -> list[Change]:
    """The changes that quote the message's longest fixed part, newest first."""
    pieces = CONVERSION.split(message.error_text or message.formats[0])
    piece = max(pieces, key=lambda piece: len(wording(piece)))
    letters = wording(piece)
    if len(letters) < _SHORTEST_MENTION:
        return []
    # Entries cut a message short too.
    beginning = letters[: max(_SHORTEST_MENTION, len(letters) * 2 // 3)]
    # A plain substring rules most entries out before the slower test.
    telling_word = max(literal_words(piece)[:3], key=len)
    candidates = all_texts(question.notes).containing(telling_word)
    found = [change for change in candidates if beginning in wording(change.text)]
    return sorted(found, key=lambda change: change.first_entry.release.version, reverse=True)
