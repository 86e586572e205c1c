"""Whether a quoted error turns a name down, as "unrecognized option '--exact'" does."""

import re

from store.model.facts import C_KINDS, Message, Name
from store.rules.facts.vocabulary import REFUSING_MESSAGE_WORDS, REFUSING_WORDS
from store.search.words import plain

WORD = re.compile(r"-{0,2}[^\W\d]\w*(?:[-./'’]\w+)*")
# How many words may stand between "unrecognized" and the name that it turns down.
_REACH = 4


def words_of(text: str) -> list[str]:
    return [plain(word) for word in WORD.findall(text)]


def is_refused(name: Name, text: str, *, asks_for_fix: bool) -> bool:
    """By a compiler, a linker or a library, whose messages are not in the source."""
    spelling = re.escape(name.name)
    if name.kind in C_KINDS and re.search(rf"(?:error|warning): .*['‘`]{spelling}['’]", text):
        return True
    is_in_an_error = ": " in text and re.search(rf"\w: [^.?]*{spelling}", text, re.I)
    if asks_for_fix and not is_in_an_error:
        return False
    words = words_of(text)
    places = [place for place, word in enumerate(words) if word == name.name.lower()]
    # The name itself is left out: the state INVALID does not turn itself down.
    surroundings = [
        words[max(0, place - _REACH) : place] + words[place + 1 : place + _REACH + 1]
        for place in places
    ]
    return any(not REFUSING_WORDS.isdisjoint(nearby) for nearby in surroundings)


def is_refused_by(message: Message, name: Name, text: str) -> bool:
    fixed_words = WORD.findall(" ".join(message.formats).lower())
    # Before the line stands the name of whatever prints it, and just after it its last value.
    _, line, after = text.partition(message.pasted)
    values = {*words_of(line), *words_of(after)[:2]}.difference(fixed_words)
    return name.name.lower() in values and not REFUSING_MESSAGE_WORDS.isdisjoint(fixed_words)
