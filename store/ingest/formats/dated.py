"""GNU ChangeLogs: a block for each day's work, some of which announce a release."""

import datetime
import re
from dataclasses import replace
from typing import NamedTuple

from store.ingest.formats.bodies import read_items
from store.ingest.formats.dates import DATE, read_dates
from store.ingest.formats.document import Item, Section
from store.ingest.formats.headline import NOT_YET, parse_headline
from store.ingest.formats.page import Page
from store.model.errors import NotNotesError
from store.model.versions import UNRELEASED, Version

_BANNER = re.compile(r"^( ++)={2,9} (.{1,80}) =+$")
# With more blocks than this to a release, most announcements must be missing.
_MOST_DAYS = 80
_AUTHOR = re.compile(r" +[^\W\d]")
_FILES = re.compile(r"^[\w./, -]{1,80}(?:\([\w, ]{1,40}\))?: ")
_ANNOUNCEMENT = re.compile(
    r"\W{0,8}(?:(?:released?|version|tagged)\b.{0,30}\d"
    r"|(?:\S+ ){0,2}\S*\d\S*(?: \w+ \d+)? (?:is )?released?\b)",
    re.I,
)
_NOT_A_RELEASE = re.compile(r"\W*(?:branch|of\b|is\b(?! released)|has\b|will\b|and\b|or\b)", re.I)


class _Day(NamedTuple):
    date: datetime.date | None
    is_past: bool  # False where "TBD" stands for the date
    items: tuple[Item, ...]


def read(page: Page, release_headings: int) -> tuple[Section, ...]:
    """Each entry goes to the next release that was announced after it.

    A page with more ordinary `release_headings` than announcements is not read this way.
    """
    needed = max(release_headings, 1)
    dates = {index: when for index, line in enumerate(page.lines) if (when := _date_of_block(line))}
    if len(dates) < needed or not page.is_near_top(min(dates)):
        return ()
    unreleased, *releases = _grouped(_newest_first(page, dates))
    released_entries = sum(len(release.items) for release in releases)
    too_many_days = len(dates) > _MOST_DAYS * max(len(releases), needed)
    mostly_unreleased = len(unreleased.items) > max(100, released_entries)
    if too_many_days or (mostly_unreleased and len(releases) > release_headings):
        raise NotNotesError("it is a log of commits that names too few releases to sort them into")
    if len(releases) < needed or not released_entries:
        return ()
    if unreleased.items:
        return unreleased, *releases
    return tuple(releases)


def _newest_first(page: Page, written: dict[int, str]) -> list[_Day]:
    """`written` has each block's date as the file spells it, by the index of its line."""
    days = []
    spans = page.spans(list(written))
    for (start, end), date in zip(spans, read_dates(list(written.values())), strict=True):
        body = page[start + 1 : end]
        banners_as_bullets = [_BANNER.sub(r"\1* \2", line) for line in body.lines]
        items = read_items(replace(body, lines=banners_as_bullets))
        days.append(_Day(date, not NOT_YET.search(written[start]), items))
    dates = [day.date for day in days if day.date]
    if dates and dates[0] < dates[-1]:
        days.reverse()
    return days


def _grouped(days: list[_Day]) -> list[Section]:
    """What is not released yet, and then each release."""
    section = Section(UNRELEASED, (), released=False)
    items: list[Item] = []
    groups = [(section, items)]
    for day in days:
        for item in day.items:
            version, says_more = _announced(item.text)
            if says_more and item.scope:
                version = None  # a detail of some other change
            if version and version != section.version:
                section, items = Section(version, (), day.date, released=day.is_past), []
                groups.append((section, items))
            if says_more or not version:
                items.append(item)
    return [replace(section, items=tuple(items)) for section, items in groups]


def _date_of_block(line: str) -> str:
    """The date of a line such as "2024-03-01  A. Maintainer  <address>"."""
    if not line or line[0] in " -*" or len(line) > 200:
        return ""
    when = DATE.match(line) or NOT_YET.match(line)
    if when and _AUTHOR.match(line, when.end()):
        return when[0]
    return ""


def _announced(text: str) -> tuple[Version | None, bool]:
    """The release that an entry announces, and whether it says anything besides."""
    without_file_names = _FILES.sub("", text[:200])
    for opening in (text[:120], without_file_names[:120]):
        if not _ANNOUNCEMENT.match(opening):
            continue
        headline = parse_headline(opening)
        if not headline or not headline.released or headline.bare:
            continue
        if len(headline.name.split()) < 2 and not _NOT_A_RELEASE.match(headline.tail):
            return headline.version, len(headline.tail.split()) > 2
    return None, False
