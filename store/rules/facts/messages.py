"""Which format printed a pasted line.

People cut lines short, and prose can happen to read like a short format.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from store.model.facts import FactKind, Message
from store.model.printf import CONVERSION, WORD, format_words
from store.rules.facts.message_index import MessageIndex, word_pairs

_MOST_WORDS = 250
_MOST_CANDIDATES = 30
_LEAST_PAIRS_IN_PROSE = 2
_MOST_WORDS_IN_A_VALUE = 14
_USUAL_WORDS_IN_A_VALUE = 4
_WORDS_IN_A_SHORT_VALUE = 2
_LONGEST_FIRST_VALUE = 60  # characters
# What stands before a pasted line: a prefix such as "error:", a time stamp, or a quote.
_OPENING = re.compile(r"""[:\]]\s+["'`]?|["“`]\W?|(?<!\w)['‘]""")
_OPENING_JUST_BEFORE = re.compile(rf"(?:{_OPENING.pattern})[-_\[(<*/$]*$")
_CUT_OPENING = re.compile(r"""(?:["“`…]|\.\.\.) ?$""")
_CLOSING = re.compile(r"""\S*\s*(?:$|\n|["”`]|\.\.\.|…)""")
_LEADING_VALUES = re.compile(rf"^(?:{CONVERSION.pattern}|\W)+")

_format_words = lru_cache(maxsize=4096)(format_words)


class _Enough(NamedTuple):
    words: int
    letters: int


# How much must fit, by whether the whole format does and whether the line looks pasted.
_ENOUGH = {
    (True, True): _Enough(2, 12),
    (True, False): _Enough(5, 25),
    (False, True): _Enough(4, 20),
    (False, False): _Enough(7, 35),
}


@dataclass(frozen=True, slots=True)
class _Fit:
    """A run of a format's words that the text has in order, with only values between them."""

    kind: str
    format: str
    words: int
    letters: int
    start: int  # offsets in the text
    end: int
    has_beginning: bool
    has_ending: bool

    @property
    def is_whole(self) -> bool:
        return self.has_beginning and self.has_ending

    @property
    def is_short(self) -> bool:
        """Whether it has too few words to convince unless it looks pasted."""
        return self.words < _ENOUGH[True, False].words


class _Run(NamedTuple):
    letters: int
    first_word: int  # in the format
    first_position: int  # in the text


def likely_formats(text: str, index: MessageIndex) -> list[int]:
    """The numbers of those that may have printed it. A value may stand between two words."""
    words = WORD.findall(text.lower())[:_MOST_WORDS]
    pairs = word_pairs(words)
    if _may_be_pasted(text):
        for value_words in range(1, _USUAL_WORDS_IN_A_VALUE + 1):
            pairs |= word_pairs(words, apart=value_words + 1)
        return index.best(pairs, least=1, limit=_MOST_CANDIDATES)
    pairs |= word_pairs([word for word in words if word.replace("_", "").isalpha()])
    return index.best(pairs, least=_LEAST_PAIRS_IN_PROSE, limit=_MOST_CANDIDATES)


def best_message(text: str, candidates: Sequence[tuple[str, str]]) -> Message | None:
    """`candidates` are pairs of a kind and a format."""
    if not candidates:
        return None
    words = list(re.finditer(WORD.pattern, text, re.I | re.A))[:_MOST_WORDS]
    positions: dict[str, list[int]] = defaultdict(list)
    for position, word in enumerate(words):
        positions[word[0].lower()].append(position)
    least_words = _ENOUGH[True, _may_be_pasted(text)].words
    fits = []
    for kind, format in candidates:
        if sum(word.text in positions for word in _format_words(format)) < least_words:
            continue
        fit = _fit(kind, format, words, positions)
        if fit and _is_convincing(fit, text):
            fits.append(fit)
    if not fits:
        return None
    fits.sort(key=lambda fit: _merit(fit, text), reverse=True)
    errors = [fit for fit in _best_of(fits, text) if fit.kind == FactKind.ERROR_TEXT]
    if errors:
        formats = _best_of([fit for fit in fits if _leads_to(fit, errors[0], text)], text)
    else:
        formats = _best_of([fit for fit in fits if fit.kind == FactKind.MESSAGE], text)
        error_texts = [fit for fit in fits if fit.kind == FactKind.ERROR_TEXT]
        errors = [fit for fit in error_texts if _leads_to(formats[0], fit, text)]
    parts = formats[:1] + errors[:1]
    return Message(
        formats=tuple(fit.format for fit in formats),
        error_text=next((fit.format for fit in errors), ""),
        pasted=text[parts[0].start : parts[-1].end],
        is_whole=all(fit.has_ending or _CLOSING.match(text, fit.end) for fit in parts),
    )


def _may_be_pasted(text: str) -> bool:
    return bool(_OPENING.search(text)) or "…" in text or "..." in text


def _best_of(fits: Sequence[_Fit], text: str) -> list[_Fit]:
    return [fit for fit in fits if _merit(fit, text) == _merit(fits[0], text)]


def _leads_to(fit: _Fit, error: _Fit, text: str) -> bool:
    """Whether a format's last value is an error's text."""
    takes_a_text = fit.kind == FactKind.MESSAGE and fit.format.rstrip(".)").endswith(("%m", "%s"))
    is_before = fit.end <= error.start and "\n" not in text[fit.end : error.start]
    return takes_a_text and fit.has_ending and is_before


def _merit(fit: _Fit, text: str) -> tuple[int, bool, int]:
    """Of formats with the same words, the one whose case and punctuation fit too is better."""
    return fit.letters, fit.is_whole, _exact_length(fit.format, text)


def _exact_length(format: str, text: str) -> int:
    """The length of a format's fixed text, if the text has all of it just so. Otherwise 0."""
    worded = _LEADING_VALUES.sub("", format.replace("%%", "%"))
    pieces = [piece.strip(" .") for piece in CONVERSION.split(worded)]
    offset = 0
    for piece in pieces:
        offset = text.find(piece, offset)
        if offset < 0:
            return 0
        offset += len(piece)
    return sum(map(len, pieces))


def _is_convincing(fit: _Fit, text: str) -> bool:
    before = text[max(0, fit.start - _LONGEST_FIRST_VALUE) : fit.start]
    if not fit.has_beginning:
        # The line may have lost its start, but then nothing of another line can stand there.
        looks_pasted = bool(_CUT_OPENING.search(before))
    elif _format_words(fit.format)[0].follows_value:
        looks_pasted = _follows_an_opening(fit, before)
    else:
        looks_pasted = bool(_OPENING_JUST_BEFORE.search(before))
    enough = _ENOUGH[fit.is_whole, looks_pasted]
    letters = fit.letters
    if fit.is_whole and looks_pasted:
        # Spaces and signs that fit too make up for short words: "cannot stat '%s': %m".
        letters = max(letters, _exact_length(fit.format, text))
    if fit.words < enough.words or letters < enough.letters:
        return False
    return not fit.is_short or not _goes_on_as_prose(fit, text)


def _follows_an_opening(fit: _Fit, before: str) -> bool:
    """Whether only its first value stands between them. A few words could end any long line."""
    *earlier, value = _OPENING.split(before)
    return bool(earlier) and not (fit.is_short and len(value.split()) > _WORDS_IN_A_SHORT_VALUE)


def _goes_on_as_prose(fit: _Fit, text: str) -> bool:
    """Whether the sentence continues in words that the format has no value for."""
    ends_in_value = fit.has_ending and bool(re.search(rf"(?:{CONVERSION.pattern})\W*$", fit.format))
    if ends_in_value:
        return not _exact_length(fit.format, text)
    return bool(re.match(r" [a-z]", text[fit.end :]))


def _fit(
    kind: str, format: str, words: Sequence[re.Match[str]], positions: dict[str, list[int]]
) -> _Fit | None:
    fixed_words = _format_words(format)
    best: tuple[_Run, int, int] | None = None
    # Runs that end at the previous word, by its position in the text.
    previous: dict[int, _Run] = {}
    for number, word in enumerate(fixed_words):
        reach = 1
        if word.follows_value:
            reach += _MOST_WORDS_IN_A_VALUE
        current = {}
        for position in positions.get(word.text, ()):
            earlier = [previous[at] for at in range(position - reach, position) if at in previous]
            run = max(earlier, default=_Run(0, number, position))
            current[position] = run = run._replace(letters=run.letters + len(word.text))
            if best is None or run.letters > best[0].letters:
                best = (run, number, position)
        previous = current
    if best is None:
        return None
    run, last_word, last_position = best
    return _Fit(
        kind=kind,
        format=format,
        words=last_word - run.first_word + 1,
        letters=run.letters,
        start=words[run.first_position].start(),
        end=words[last_position].end(),
        has_beginning=run.first_word == 0,
        has_ending=last_word == len(fixed_words) - 1,
    )
