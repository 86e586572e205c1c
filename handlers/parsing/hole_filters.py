"""The words that narrow a list of security holes: ratings, dates and bundled libraries."""

import datetime
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

from handlers.model.query import HoleFilter
from handlers.parsing.filters import TYPE_WORDS, dates_in, without_dates
from store.model.advisories import Severity
from store.search.words import plain, stem, topic

_RATED = (Severity.CRITICAL, Severity.HIGH, Severity.MEDIUM, Severity.LOW)
_RATINGS = {
    **dict.fromkeys(("critical", "criticals", "crit"), (Severity.CRITICAL,)),
    **dict.fromkeys(("high", "highs", "important"), (Severity.HIGH,)),
    **dict.fromkeys(("serious", "severe"), (Severity.CRITICAL, Severity.HIGH)),
    **dict.fromkeys(("medium", "mediums", "moderate"), (Severity.MEDIUM,)),
    **dict.fromkeys(("low", "lows"), (Severity.LOW,)),
}
_UPWARDS = {"worse", "above", "higher", "greater", "least", "over", "up", "+", ">"}
_DOWNWARDS = {"below", "lower", "less", "under", "<"}
_BUNDLED = {"bundled", "vendored", "embedded", "dependencies", "libraries"}
_NEGATIONS = {
    *("except", "excluding", "exclude", "without", "not", "no", "non", "apart"),
    *("skip", "ignore", "ignoring", "hide", "drop", "minus", "leave", "leaving"),
}
_ENDS_A_NEGATION = {"only", "just", "which", "what", "any", ".", ",", ";", "?"}
_SCORE_WORDS = {"cvss", "score", "scores", "scored"}
_WORDS_AROUND = {
    *("one", "ones", "out", "severity", "rated", "rating", "risk", "priority", "published"),
    *("disclosed", "open", "show", "list", "issues", "please", "report"),
}
_VOCABULARY = {
    *(*_RATINGS, *_UPWARDS, *_DOWNWARDS, *_BUNDLED, *_NEGATIONS),
    *(*_ENDS_A_NEGATION, *_WORDS_AROUND),
}
_WORD = re.compile(r"\w+(?:'\w+)?|[.,;?+<>]")


def hole_filter_of(text: str, today: datetime.date, topics: Iterable[str] = ()) -> HoleFilter:
    """`topics` are words that may be meant to narrow the list in some other way."""
    words = [plain(word) for word in _WORD.findall(text)]
    ratings: dict[bool, set[Severity]] = {True: set(), False: set()}
    bundled = None
    for place, is_wanted in enumerate(_wanted(words)):
        if words[place] in _RATINGS:
            ratings[is_wanted].update(_ratings_at(place, words))
        elif words[place] in _BUNDLED:
            bundled = is_wanted
    if Severity.HIGH in ratings[True]:
        ratings[True].add(Severity.CRITICAL)  # nobody who asks for "high severity" means less
    severities: tuple[Severity, ...] = ()
    if ratings[True] or ratings[False]:
        wanted = (ratings[True] or set(_RATED)) - ratings[False]
        severities = tuple(severity for severity in _RATED if severity in wanted)
    scores = [word for word in words if word in _SCORE_WORDS]
    unapplied = dict.fromkeys(other_words(" ".join([*topics, *scores[:1]])))
    since, until = dates_in(text, today)
    return HoleFilter(severities, since, until, bundled, tuple(unapplied))


def other_words(text: str) -> list[str]:
    """The words of a text that say more than such a filter can."""
    words = [plain(word) for word in topic(without_dates(text))]
    return [
        word
        for word in words
        if stem(word) not in TYPE_WORDS and not _VOCABULARY.issuperset(word.split("-"))
    ]


def _wanted(words: list[str]) -> Iterator[bool]:
    """For each word, whether it stands outside a negation."""
    is_wanted = True
    for word in words:
        if word in _NEGATIONS:
            is_wanted = False
        elif word in _ENDS_A_NEGATION:
            is_wanted = True
        yield is_wanted


def _ratings_at(place: int, words: list[str]) -> tuple[Severity, ...]:
    """With the graver or milder ones, as in "high or worse" and "below high"."""
    named = _RATINGS[words[place]]
    gravest, mildest = _RATED.index(named[0]), _RATED.index(named[-1])
    before = words[max(place - 2, 0) : place]
    # What follows the next rating belongs to that one.
    after = list(takewhile(lambda word: word not in _RATINGS, words[place + 1 : place + 4]))
    if ("at", "least") in pairwise(before) or _UPWARDS.intersection(after):
        return _RATED[: mildest + 1]
    if _DOWNWARDS.intersection(after):
        return _RATED[gravest:]
    if _UPWARDS.intersection(before):
        return _RATED[: max(gravest, 1)]
    if _DOWNWARDS.intersection(before):
        return _RATED[mildest + 1 :] or named
    return named
