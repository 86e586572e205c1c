"""What there is to search for in a question's text."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from store.search.language import ONSET, RECENCY, SOFTWARE
from store.search.logs import logged_lines, without_noise
from store.search.words import WORD, Phrase, plain, stems

_LONGEST = 4000  # characters

# It says that something is wrong, but not what.
_STOPPED_WORKING = re.compile(r"\b(?:stop(?:s|ped)?|no longer) work\w*", re.I)
_WHOSE_RELEASE = re.compile(
    r"\b[Ww]h(?:ich|at) ((?!REST|API|LTS)[A-Z]\w+(?: [A-Z]\w+)?) (?:release|version)"
)
_QUOTATION = re.compile(r'["“`]([^"“”`]+)["”`]')
_RECENCY = re.compile(rf"\b(?:{'|'.join(RECENCY)})\b")
_ONSET = re.compile(rf"\b(?:{'|'.join(ONSET)})(?:s|ed)?\b")
_OPTION = re.compile(r"(?<!\w)(?:--\w[\w-]*|\w+=)")


@dataclass(frozen=True, slots=True)
class Topic:
    text: str  # without the noise of log lines
    quotations: set[Phrase]  # each of them, and the whole text
    # In lower case, with the dashes or the sign that tell --priority from a priority.
    options: set[str]
    software: set[str]  # any that it names, loaded or not
    subjects: set[str]  # the software that it opens with, or whose release it asks for
    is_only_a_log: bool
    is_recent: bool  # it says that the trouble began only lately


@lru_cache(maxsize=4)  # an answer may search in several ways
def read_topic(typed: str) -> Topic:
    text = without_noise(typed)[:_LONGEST]
    words = [plain(word) for word in WORD.findall(text)]
    subjects = {name.lower() for name in _WHOSE_RELEASE.findall(text)}
    subjects |= SOFTWARE.intersection(words[:1])
    joined_pairs = [first + second for first, second in pairwise(words)]
    quotations = [typed[:_LONGEST], *_QUOTATION.findall(typed[:_LONGEST])]
    return Topic(
        text=_STOPPED_WORKING.sub(" ", text),
        quotations={stems(quotation) for quotation in quotations},
        options=set(_OPTION.findall(text.lower())),
        software=subjects | SOFTWARE.intersection([*words, *joined_pairs]),
        subjects=subjects,
        is_only_a_log=bool(logged_lines(typed[:_LONGEST])),
        is_recent=_began_lately(text.lower()),
    )


def _began_lately(text: str) -> bool:
    """Unlike "was it fixed recently?", which says nothing of when the fault began."""
    if not any(phrase in text for phrase in RECENCY):
        return False
    sentences = re.split(r"[.?!] ", text)
    return any(_RECENCY.search(sentence) and _ONSET.search(sentence) for sentence in sentences)
