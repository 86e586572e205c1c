"""What there is to search for in a question's text."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from store.search.language import SOFTWARE
from store.search.logs import without_noise
from store.search.words import WORD, Phrase, plain, stems

_LONGEST = 4000  # characters

# It says that something is wrong, but not what.
_STOPPED_WORKING = re.compile(r"\b(?:stop(?:s|ped)?|no longer) work\w*", re.I)
_WHOSE_RELEASE = re.compile(
    r"\b[Ww]h(?:ich|at) ((?!REST|API|LTS)[A-Z]\w+(?: [A-Z]\w+)?) (?:release|version)"
)
_QUOTATION = re.compile(r'["“`]([^"“”`]+)["”`]')
_OPTION = re.compile(r"(?<!\w)(?:--\w[\w-]*|\w+=)")


@dataclass(frozen=True, slots=True)
class Topic:
    text: str  # without the noise of log lines
    quotations: set[Phrase]  # each of them, and the whole text
    # In lower case, with the dashes or the sign that tell --priority from a priority.
    options: set[str]
    software: set[str]  # any that it names, loaded or not
    subjects: set[str]  # the software that it opens with, or whose release it asks for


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
    )
