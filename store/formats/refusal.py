"""Tells release notes from other text that mentions versions.

An accepted file is stored whole, so a configuration file, with its passwords, must never pass.
"""

import re
from collections.abc import Sequence

from store.errors import NotNotesError
from store.formats.document import Section
from store.formats.headings import Heading
from store.formats.page import Page

_SETTING = re.compile(r" {0,8}(?:export )?[\w.\[\]-]{1,60} ?[:+?]?=(?!=)| {0,8}[a-z_][\w.-]{0,60}:(?: \S+)?$")
_CODE = re.compile(
    r"[;{}]$|^ {0,16}(?:def|class|import|from|return|if|fi|#include|#define|func|function|local)\b.*[^\w.,]$"
)
_BULLET = re.compile(r" *+(?:[-*+o•·◦▪–]|--|[a-z] -|\d{1,2}[.)]) ")
_NOTES_WORDS = re.compile(r"change|release|news\b|history|what.s new|fixed", re.I)
_SAMPLE = 2000


def check_text(page: Page) -> None:
    lines, fenced = [], False
    for line in page.lines[:_SAMPLE]:
        fenced ^= line.lstrip().startswith("```")
        if line and not fenced and not line.lstrip().startswith(("#", ";", "//")):
            lines.append(line[:300])
    unbulleted = [line for line in lines if not _BULLET.match(line)]
    settings = sum(bool(_SETTING.match(line)) for line in unbulleted)
    code = sum(bool(_CODE.search(line)) for line in unbulleted)
    if page.text.startswith("#!") or (settings + code > len(lines) / 4 and code > settings / 2):
        raise NotNotesError("it looks like source code, not release notes")
    if settings + code > len(lines) / 3:
        raise NotNotesError("it looks like a configuration file, not release notes")


def check_releases(page: Page, headings: Sequence[Heading], sections: Sequence[Section]) -> None:
    if not _is_convincing(page, headings, sections):
        raise NotNotesError("no release headings found")


def _is_convincing(page: Page, headings: Sequence[Heading], sections: Sequence[Section]) -> bool:
    preamble, notes = page.lines[: headings[0].index], page.lines[headings[0].index :]
    explicit = any(_NOTES_WORDS.search(each.says.lead) and each.mark and not each.says.tail for each in headings)
    filled = sum(bool(section.items) for section in sections)
    if not filled:
        return explicit  # the stub of a series that has just been opened
    # A manual with a word on its history is still a manual.
    before, after = sum(map(bool, preamble)), sum(map(bool, notes))
    if before > 40 and before > after:
        return False
    # "2.1 Installing" numbers a chapter.
    telling = [
        each
        for each in headings
        if each.says.when or each.says.has_keyword or not each.says.tail or str(each.says.version).count(".") > 1
    ]
    if 2 * len(telling) < len(headings) or 4 * filled < len(sections):
        return False
    bulleted = any(_BULLET.match(line) for index, line in enumerate(notes[:_SAMPLE]) if index)
    titled = any(len(line) < 80 and _NOTES_WORDS.search(line) for line in [line for line in preamble if line][:3])
    best = max(headings, key=lambda each: each.weight)
    signs = [
        bulleted,
        titled or bool(_NOTES_WORDS.search(best.says.lead)),
        any(section.date for section in sections),
        bool(best.mark) and not best.says.tail and (best.says.has_keyword or not best.says.name),
        len({section.version for section in sections if section.items}) > 1 and not best.says.tail,
        filled > 4 and best.opens,
    ]
    return sum(signs) >= 2
