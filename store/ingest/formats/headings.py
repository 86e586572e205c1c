"""Finds release headings by learning their style from the file, and taking the lines that fit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter

from store.ingest.formats.headline import Headline, parse_headline
from store.ingest.formats.outline import is_category
from store.ingest.formats.page import indent_of, line_at
from store.ingest.formats.plain import is_rule
from store.model.versions import UNRELEASED, Version

_NUMBER_HINT = re.compile(r"[0-9](?:[._][0-9]|(?<=[vV].)|(?<=(?:ion|ons|ase|ION|ASE|ITH) .))")
_DECORATION = re.compile(
    r"#{2,6}(?!#)|#(?=[ \d\[vV])|={1,80}|\*{2,80}|-{3,80}|__|[-*+•o](?= )|--(?= )"
)
_LINK_DEFINITION = re.compile(r"\[[^\[\]]*+\]: +\S+$")
_BULLETS = frozenset({"-", "--", "*", "+", "•", "o"})
_SEPARATED = re.compile(r" {0,20}[-–—:,(\[*\"]| {2}")


@dataclass(frozen=True, slots=True)
class Heading:
    index: int  # of its line
    end: int  # of the first line after it and its underline
    headline: Headline
    mark: str  # what sets it off as a heading: "##", "**", or "under =" for an underline
    bullet: str
    indent: int
    starts_paragraph: bool

    @property
    def style(self) -> tuple[str, str, int, str]:
        indent_level = self.indent // 2
        if self.mark:
            indent_level = 0
        return self.mark, self.bullet, indent_level, self.headline.lead

    @property
    def is_numbered(self) -> bool:
        return self.headline.version not in (None, UNRELEASED)

    @property
    def has_entry(self) -> bool:
        """Whether the release's first bullet is on the heading's own line."""
        tail = self.headline.tail
        return tail.startswith(" ") and tail.lstrip().startswith("* ")

    @property
    def weight(self) -> int:
        """How much it looks like a release heading, on its own."""
        headline = self.headline
        signs = [
            (3, self.mark),
            (2, headline.when),
            (1, headline.has_keyword),
            (1, self.starts_paragraph),
            (1, not headline.tail),
            (1, headline.has_keyword or not headline.name),
            (-1, self.indent > 1 and not self.mark),
            (-1, self.bullet),
        ]
        return sum(points for points, applies in signs if applies)

    def names_product_of(self, other: "Heading") -> bool:
        """Whether it names the same product as the other, or none."""
        return self.headline.name.lower() in ("", other.headline.name.lower())


def find_headings(lines: Sequence[str]) -> list[Heading]:
    """The lines that begin a release, and (with no version) those that only end the one before."""
    candidates = list(_candidates(lines))
    numbered = [heading for heading in candidates if heading.is_numbered and _is_plausible(heading)]
    usual = _usual(numbered)
    if not usual:
        return [heading for heading in candidates if _is_marked_unreleased(heading)]
    styles = Counter(heading.style for heading in numbered)
    headings = [heading for heading in numbered if _fits(heading, usual, styles[heading.style])]
    if not headings:
        return []
    first_release = headings[0]
    for candidate in candidates:
        if not candidate.is_numbered and (heading := _numberless(candidate, usual, first_release)):
            headings.append(heading)
    headings.sort(key=attrgetter("index"))
    return sorted([*headings, *_outer_titles(lines, headings)], key=attrgetter("index"))


def _candidates(lines: Sequence[str]) -> Iterator[Heading]:
    fenced = False
    for index, line in enumerate(lines):
        if line.startswith("```") and "`" not in line.lstrip("`") and len(line) < 20:
            fenced = not fenced
        if not line or _is_body_text(line):
            continue
        heading = _candidate(lines, index)
        if heading and (not fenced or heading.mark.startswith("##")):
            fenced = False  # a fence that was never closed must not hide the releases below it
            yield heading


def _is_body_text(line: str) -> bool:
    """A quick test that spares most lines the slow one: indented or long, with no version."""
    return (line[0] == " " or len(line) > 60) and not _NUMBER_HINT.search(line)


def _candidate(lines: Sequence[str], index: int) -> Heading | None:
    text = lines[index].lstrip()
    decoration = ""
    if match := _DECORATION.match(text):
        decoration = match[0]
    headline = parse_headline(text.removeprefix(decoration).strip(" #="))
    if not headline or text.startswith((".. ", "<!--", ">", "|")) or _LINK_DEFINITION.match(text):
        return None
    bullet, mark = "", decoration
    if decoration in _BULLETS:
        bullet, mark = decoration, ""
    above = line_at(lines, index - 1)
    below = line_at(lines, index + 1).strip()
    indent = indent_of(lines[index])
    starts_paragraph = not above or is_rule(above)
    end = index + 1
    if is_rule(below) and not mark and (indent < 4 or starts_paragraph):
        mark = f"under {below[0]}"
        end += 1
    return Heading(index, end, headline, mark, bullet, indent, starts_paragraph)


def _is_plausible(heading: Heading) -> bool:
    """Whether a line with a version could be a heading in any file."""
    headline = heading.headline
    if heading.mark:
        return True
    is_about_version = headline.has_keyword or not headline.name
    if heading.bullet:
        if heading.indent >= 4 or (headline.tail and not headline.when):
            return False
        is_name_and_number = (
            heading.starts_paragraph and not heading.indent and " " not in headline.name
        )
        return is_about_version or is_name_and_number
    if not headline.tail or headline.when:
        return True
    return is_about_version and bool(_SEPARATED.match(headline.tail))


def _usual(headings: list[Heading]) -> Heading | None:
    """The best example of the style that most of the file's releases are headed in."""
    by_style = defaultdict(list)
    for heading in headings:
        by_style[heading.style].append(heading)
    groups = [group for group in by_style.values() if _are_versions(group)]
    if not groups:
        return None
    return max(max(groups, key=_support), key=attrgetter("weight"))


def _support(group: list[Heading]) -> int:
    weights: dict[Version | None, int] = {
        heading.headline.version: max(heading.weight, 0) for heading in group
    }
    # Cubed, so that a few clear headings outweigh a list of version numbers within one release.
    return sum(weight**3 for weight in weights.values())


def _are_versions(group: list[Heading]) -> bool:
    """Whole numbers are versions only if they fall down the page; steps and chapters rise."""
    if not all(heading.headline.bare for heading in group):
        return True
    prominent = [
        heading.headline for heading in group if heading.starts_paragraph and heading.indent < 2
    ]
    versions = [headline.version for headline in prominent if headline.version]
    return len(versions) > 3 and all(upper > lower for upper, lower in pairwise(versions))


def _fits(heading: Heading, usual: Heading, same_style: int) -> bool:
    """Files change their style over the years, so a heading need not be just like the usual one.

    `same_style` is how many of the file's lines are styled as this one is.
    """
    headline = heading.headline
    if heading.style == usual.style:
        if heading.mark or heading.starts_paragraph or headline.when:
            return True
        # A wrapped line may begin with a version, but it weighs less than the real headings.
        tolerance = 1
        if headline.has_keyword:
            tolerance = 2
        return heading.weight >= usual.weight - tolerance
    if headline.bare:
        return False
    if _is_outline_heading(heading):
        return same_style > 1 or not usual.mark
    if heading.mark:
        return _fits_marked(heading, usual, same_style)
    return _fits_unmarked(heading, usual, same_style)


def _is_outline_heading(heading: Heading) -> bool:
    """As in "* Noteworthy changes in release 1.12"."""
    is_top_level = bool(heading.bullet) and heading.starts_paragraph and not heading.indent
    return is_top_level and "changes in" in heading.headline.lead and not heading.headline.tail


def _fits_marked(heading: Heading, usual: Heading, same_style: int) -> bool:
    headline = heading.headline
    same_product = heading.names_product_of(usual)
    if headline.when:
        return True
    if heading.mark == usual.mark:
        return same_product or (not headline.tail and (same_style > 1 or headline.has_keyword))
    if same_product:
        return not headline.tail or same_style > 2
    return same_style > 2 and headline.has_keyword and not headline.tail


def _fits_unmarked(heading: Heading, usual: Heading, same_style: int) -> bool:
    headline = heading.headline
    same_product = heading.names_product_of(usual)
    is_repeated = same_style > 2
    stands_alone = heading.has_entry or not (heading.indent or headline.tail)
    if same_style > 4 and same_product and stands_alone and not heading.bullet:
        return True  # many of the old releases are headed in a plainer style

    margin = usual.indent
    if usual.mark:
        margin = 0
    if heading.indent > margin + 1 or heading.bullet not in ("", usual.bullet):
        is_worded_as_usual = headline.lead == usual.headline.lead and headline.has_keyword
        is_plain = not (headline.tail or heading.bullet)
        return is_worded_as_usual and heading.starts_paragraph and is_plain
    if headline.when and is_repeated:
        return True
    if not heading.starts_paragraph:
        return False
    if headline.when:
        return same_product and not headline.tail
    if headline.tail:
        return same_product and is_repeated and not usual.mark
    return same_product or (is_repeated and not usual.mark)


def _numberless(heading: Heading, usual: Heading, first_release: Heading) -> Heading | None:
    """What to make of "Unreleased", "5.0.x series", "Changes since 1.2" or a date alone."""
    headline = heading.headline
    on_top = heading.index < first_release.index
    if headline.version is UNRELEASED:
        is_prominent = _is_set_like(heading, usual) or heading.mark.startswith("##")
        if _is_marked_unreleased(heading) or (on_top and is_prominent):
            return heading
        return None
    # The text under it is left out, so a mere mention of "1.x", or a release's
    # date, must not count.
    if not _is_set_like(heading, usual) or headline.tail or not heading.names_product_of(usual):
        return None
    if headline.since and not on_top:
        return None  # "Fixes since 1.2" is a part of 1.3
    same_first_word = headline.lead.split()[:1] == usual.headline.lead.split()[:1]
    if not heading.mark and (headline.when or not same_first_word):
        return None
    if on_top and not headline.released:
        return replace(heading, headline=replace(headline, version=UNRELEASED))
    return heading


def _is_set_like(heading: Heading, usual: Heading) -> bool:
    """Whether it is laid out as the usual heading is, whatever its words."""
    is_marked_alike = heading.mark == usual.mark and heading.bullet == usual.bullet
    if not is_marked_alike or heading.indent > usual.indent:
        return False
    return bool(heading.mark or heading.starts_paragraph)


def _is_marked_unreleased(heading: Heading) -> bool:
    """Whether it is a marked heading that says "unreleased" or "not released", not "next"."""
    headline = heading.headline
    return bool(heading.mark) and headline.version is UNRELEASED and "released" in headline.lead


def _outer_titles(lines: Sequence[str], headings: list[Heading]) -> Iterator[Heading]:
    """A title that outranks the release above it, such as a closing "Licence", ends it."""
    ends = [*(heading.index for heading in headings[1:]), len(lines)]
    for heading, end in zip(headings, ends, strict=True):
        if not heading.mark.startswith("##"):
            continue
        fenced = False
        for index in range(heading.end, end):
            fenced ^= lines[index].lstrip().startswith("```")
            mark, _, title = lines[index].partition(" ")
            outranks = mark and heading.mark.startswith(mark + "#")
            if outranks and not fenced and not is_category(title):
                yield Heading(index, index + 1, Headline(None), mark, "", 0, starts_paragraph=True)
                break
