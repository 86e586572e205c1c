"""GNU ChangeLogs: a block for each day's work, newest first, some of which announce a release."""

import re
from dataclasses import replace

from store.formats.bodies import read_items
from store.formats.dates import DATE, read_dates
from store.formats.document import Item, Section
from store.formats.headline import NOT_YET, parse_headline
from store.formats.page import Page
from store.versions import UNRELEASED, Version

_AUTHOR = re.compile(r" +[^\W\d]")
_FILES = re.compile(r"^[\w./, -]{1,80}(?:\([\w, ]{1,40}\))?: ")
_ANNOUNCEMENT = re.compile(
    r"\W{0,8}(?:(?:released?|version|tagged)\b.{0,30}\d"
    r"|(?:\S+ ){0,2}\S*\d\S*(?: \w+ \d+)? (?:is )?released?\b)",
    re.I,
)
_NOT_A_RELEASE = re.compile(r"\W*(?:branch|of\b|is\b(?! released)|has\b|will\b|and\b|or\b)", re.I)


def read(page: Page) -> tuple[Section, ...]:
    """Each entry goes to the nearest release announced above it, and so to none that came before it."""
    days = [(index, when) for index, line in enumerate(page.lines) if (when := _day(line))]
    if not days or sum(map(bool, page.lines[: days[0][0]])) > 40:
        return ()
    groups: list[tuple[Section, list[Item]]] = [(Section(UNRELEASED, (), released=False), [])]
    ends = [*(index for index, _ in days[1:]), len(page.lines)]
    for (index, when), end, date in zip(days, ends, read_dates([when for _, when in days]), strict=True):
        for item in read_items(page[index + 1 : end]):
            version, says_more = _announced(item.text) if not item.scope else (None, False)
            if version and version != groups[-1][0].version:
                groups.append((Section(version, (), date, released=not NOT_YET.search(when)), []))
            if says_more or not version:
                groups[-1][1].append(item)
    if len(groups) == 1 or not any(items for _, items in groups):
        return ()
    return tuple(replace(each, items=tuple(items)) for each, items in groups if items or each.version is not UNRELEASED)


def _day(line: str) -> str:
    """The date of a line such as "2024-03-01  A. Maintainer  <address>"."""
    if not line or line[0] in " -*" or len(line) > 200:
        return ""
    when = DATE.match(line) or NOT_YET.match(line)
    return when[0] if when and _AUTHOR.match(line, when.end()) else ""


def _announced(text: str) -> tuple[Version | None, bool]:
    """The release that an entry announces, and whether it says anything besides."""
    for opening in (text[:120], _FILES.sub("", text[:200])[:120]):
        says = parse_headline(opening) if _ANNOUNCEMENT.match(opening) else None
        if says and says.released and not _NOT_A_RELEASE.match(says.tail) and len(says.name.split()) < 2:
            return says.version, len(says.tail.split()) > 2
    return None, False
