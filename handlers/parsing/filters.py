"""The words of a list's filter: kinds of change, dates, and the number of an item."""

import calendar
import datetime
import re
from collections.abc import Iterable, Mapping
from itertools import pairwise

from handlers.model.query import ChangeType, Filter
from store.search.words import stem

_TYPES = {
    ChangeType.SECURITY: "security sec cve vuln vulnerability hole advisory",
    ChangeType.FIX: "fix bugfix bug correction patch",
    ChangeType.FEATURE: "feature addition added enhancement functionality",
    ChangeType.BREAKING: "breaking incompatible",
    ChangeType.REMOVAL: "removal removed dropped deprecated",
    ChangeType.FATAL: "fatal start showstopper blocker",
}
TYPE_WORDS = {
    stem(word): change_type for change_type, words in _TYPES.items() for word in words.split()
}

TOPIC_ENDING = re.compile(r"-(?:related|wise|specific)$")

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_PERIOD = re.compile(
    r"(?:\b(?P<bound>since|after|before|until|by)(?: the (?:end|start) of)? )?"
    r"(?:\b(?P<iso>20\d\d-\d\d-\d\d)\b"
    r"|(?:\b(?P<day>\d\d?) )?"
    rf"(?:\b(?P<month>{'|'.join(_MONTHS)})[a-z]* |\bq(?P<quarter>[1-4]) (?:of )?)?"
    r"(?<![\w.:-])(?P<year>20\d\d|(?:this|last) year)(?![\w:-]|\.\d)"
    r"|\b(?:last|past) (?P<count>\d{1,3} )?(?P<unit>day|week|month|year)s?\b)"
)
_DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}
_ORDINALS = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
]
_HOP_WORDS = ("hop", "leg", "stage")
_ITEM = re.compile(
    rf"\b({'|'.join(_ORDINALS)}|last|top)\b|(?<![\w.-])(\d\d?)(?:st|nd|rd|th)?(?![\w-]|\.\d)"
)


def filter_of(words: Mapping[str, bool], dates: str, today: datetime.date) -> Filter:
    """`words` are those that the classifier chose, each with whether it is wanted or left out."""
    topics: dict[bool, list[str]] = {True: [], False: []}
    types: dict[bool, list[ChangeType]] = {True: [], False: []}
    for word, wanted in words.items():
        if change_type := TYPE_WORDS.get(stem(word.lower())):
            types[wanted].append(change_type)
        else:
            topics[wanted].append(word)
    # In "security fixes" and "non-security fixes" alike, the first word says it all.
    for wanted in types:
        if ChangeType.FIX in types[wanted] and len({*types[wanted]}) > 1:
            types[wanted] = [
                change_type for change_type in types[wanted] if change_type is not ChangeType.FIX
            ]
    wanted_types, unwanted_types = (tuple(sorted({*types[wanted]})) for wanted in (True, False))
    return Filter(
        tuple(topics[True]),
        tuple(topics[False]),
        wanted_types,
        unwanted_types,
        *dates_in(dates, today),
    )


def item_in(text: str) -> int | None:
    """The number of a list's item, from 1. The last is -1."""
    found = _ITEM.search(text.lower())
    if not found:
        return None
    numbers = {"top": 1, "last": -1} | {word: number for number, word in enumerate(_ORDINALS, 1)}
    return numbers[found[1]] if found[1] else int(found[2])


def hop_in(text: str) -> int | None:
    """The number of an upgrade's hop, as in "the second hop" and "hop 2"."""
    words = re.findall(r"[\w.]*\w", text.lower().replace("final", "last"))
    for first, second in pairwise(words):
        if second in _HOP_WORDS and not first.isdigit() and (number := item_in(first)):
            return number
        if first in _HOP_WORDS and second.isdigit():
            return item_in(second)
    return None


def only_names_a_hop(words: Iterable[str]) -> bool:
    return all(word in _HOP_WORDS or item_in(word) for word in words)


def periods_in(text: str) -> list[re.Match[str]]:
    return list(_PERIOD.finditer(text.lower()))


def is_in_the_future(period: str, today: datetime.date) -> bool:
    """Such a date is a deadline or a downtime, for nothing was released in it."""
    return future_day_in(period, today) is not None


def future_day_in(text: str, today: datetime.date) -> datetime.date | None:
    """The latest day still to come on which a period starts, or by which something is wanted."""
    bounds = [dates_in(period[0], today) for period in periods_in(text)]
    days = filter(None, (since or until for since, until in bounds))
    return max((day for day in days if day > today), default=None)


def without_dates(text: str) -> str:
    return _PERIOD.sub(" ", text.lower())


def dates_in(text: str, today: datetime.date) -> tuple[datetime.date | None, datetime.date | None]:
    since = until = None
    for period in periods_in(text):
        try:
            first, last = _days_of(period, today)
        except ValueError:  # the 31st of June
            continue
        match period["bound"]:
            case "since":
                since = first
            case "after":
                since = last + datetime.timedelta(days=1)
            case "before" if "end of" not in period[0]:
                until = first - datetime.timedelta(days=1)
            case "before" | "until" | "by":
                until = last
            case _:
                since, until = since or first, last
    return since, until


def _days_of(period: re.Match[str], today: datetime.date) -> tuple[datetime.date, datetime.date]:
    if period["iso"]:
        day = datetime.date.fromisoformat(period["iso"])
        return day, day
    if period["unit"]:
        days = int(period["count"] or 1) * _DAYS[period["unit"]]
        return today - datetime.timedelta(days=days), today
    named_years = {"this year": today.year, "last year": today.year - 1}
    year = named_years.get(period["year"]) or int(period["year"])
    first_month, last_month = 1, 12
    if period["quarter"]:
        last_month = 3 * int(period["quarter"])
        first_month = last_month - 2
    elif period["month"]:
        first_month = last_month = _MONTHS.index(period["month"]) + 1
        if period["day"]:
            day = datetime.date(year, first_month, int(period["day"]))
            return day, day
    last_day = calendar.monthrange(year, last_month)[1]
    return datetime.date(year, first_month, 1), datetime.date(year, last_month, last_day)
