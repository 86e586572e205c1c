"""Tells release notes from other text that mentions versions.

An accepted file is stored whole, so a configuration file, with its passwords, must never pass.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from store.errors import NotNotesError
from store.formats.document import Section
from store.formats.headings import Heading
from store.formats.outline import is_category
from store.formats.page import Page

_SETTING = re.compile(r" {0,8}(?:export )?[\w.\[\]-]{1,60} ?[:+?]?=(?!=)| {0,8}[a-z_][\w.-]{0,60}:(?: \S+)?$")
_CODE = re.compile(
    r"[;{}]$|^ {0,16}(?:def|class|import|from|return|if|fi|#include|#define|func|function|local)\b.*[^\w.,]$"
)
_COMMIT = re.compile(r"commit [0-9a-f]{40}")
_BULLET = re.compile(r" *+(?:[-*+o•·◦▪–]|--|[a-z] -|\d{1,2}[.)]) ")
_NOTES_WORDS = re.compile(r"change|release|news\b|history|what.s new|fixed", re.I)
_SAMPLE = 2000
_LONGEST_RELEASE = 600  # lines, on average


def check_text(page: Page) -> None:
    lines, fenced = [], False
    for line in page.lines[:_SAMPLE]:
        fenced ^= line.lstrip().startswith("```")
        if line and not fenced and not line.lstrip().startswith(("#", ";", "//")):
            lines.append(line[:300])
    if sum(bool(_COMMIT.match(line)) for line in lines) > 2:
        raise NotNotesError("it is a log of commits, not release notes")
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
    telling = [each for each in headings if _is_telling(each)]
    # A line here and there that begins with a number, in a long log.
    if not any(each.mark or each.says.when for each in headings) and after > _LONGEST_RELEASE * len(headings):
        return False
    descends = filled > 4 and sum(a.version > b.version for a, b in pairwise(sections)) > 3 * len(sections) / 4
    if (2 * len(telling) < len(headings) and not descends) or 4 * filled < len(sections):
        return False
    bulleted = any(_BULLET.match(line) for index, line in enumerate(notes[:_SAMPLE]) if index)
    titled = any(len(line) < 80 and _NOTES_WORDS.search(line) for line in [line for line in preamble if line][:3])
    best = max(headings, key=lambda each: each.weight)
    signs = [
        bulleted,
        titled or bool(_NOTES_WORDS.search(best.says.lead)),
        any(section.date for section in sections),
        bool(best.mark) and not best.says.tail and (best.says.has_keyword or not best.says.name),
        len({section.version for section in sections if section.items}) > 1 and _is_alone(best),
        descends,
    ]
    return sum(signs) >= 2


def _is_alone(heading: Heading) -> bool:
    """Whether no title follows the number; a first bullet or a category on the same line is none."""
    return not heading.says.tail or is_category(heading.says.tail) or bool(_BULLET.match(heading.says.tail))


def _is_telling(heading: Heading) -> bool:
    says = heading.says
    return bool(says.when) or says.has_keyword or _is_alone(heading) or str(says.version).count(".") > 1
