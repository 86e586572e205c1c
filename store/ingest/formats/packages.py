"""The changelogs of Debian and RPM packages.

They are the packager's notes, so they get a product of their own.
"""

import datetime
import re
from dataclasses import replace

from store.catalog import Catalog
from store.ingest.formats.bodies import read_items
from store.ingest.formats.dates import DATE, find_date, read_date
from store.ingest.formats.document import Document, Item, Section, Skipped
from store.ingest.formats.page import Page
from store.model.changes import DocumentKind
from store.model.errors import NotNotesError
from store.model.versions import UNRELEASED, Version, parse_version

_DEBIAN_HEADING = re.compile(
    r"(?P<package>[a-z0-9][a-z0-9+.-]*+) \((?P<version>\d[^()\s]*+)\) "
    r"(?P<suite>[\w ./+-]++); *urgency=",
    re.I,
)
_DEBIAN_TRAILER = re.compile(r" ?-- [^<>]*+<[^<>]*+>")
_DEBIAN_AUTHOR = re.compile(r" *+\[ [^\[\]]++\]")
_RPM_HEADING = re.compile(r"\* +(?=(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )", re.I)
_RPM_VERSION = re.compile(r"(?:^|[\s\[(-])v?((?:\d+:)?\d[\w.+~^-]{0,60})(?![^\s\]):,])")
_RPM_NAME = re.compile(r"^Name *: *([\w.+-]+)$", re.M | re.I)
_MACRO = re.compile(r"%\{\??dist\}")


def read(page: Page, name: str, catalog: Catalog) -> Document | None:
    if document := _debian(page):
        return document
    sections = _rpm(page)
    if not sections:
        return None
    product = ""
    if package := _rpm_package(page, name, catalog):
        product = f"{package}-rpm"
    return Document(DocumentKind.CHANGES, sections, product, packaging="rpm")


def _debian(page: Page) -> Document | None:
    headings = {
        index: match
        for index, line in enumerate(page.lines)
        if (match := _DEBIAN_HEADING.match(line))
    }
    if not headings or not page.is_near_top(min(headings)):
        return None
    sections, skipped = [], []
    for start, end in page.spans(list(headings)):
        heading = headings[start]
        items, date = _debian_upload(page[start + 1 : end])
        version = parse_version(heading["version"])
        if not version:
            skipped.append(Skipped(heading["version"], len(items)))
        elif heading["suite"].upper() == "UNRELEASED":
            sections.append(Section(version, items, released=False))
        else:
            sections.append(Section(version, items, date))
    if not sections:
        return None
    product = headings[min(headings)]["package"].lower() + "-debian"
    return Document(
        DocumentKind.CHANGES, tuple(sections), product, packaging="debian", skipped=tuple(skipped)
    )


def _debian_upload(body: Page) -> tuple[tuple[Item, ...], datetime.date | None]:
    """The entries of one upload, and the date in the line that signs it."""
    date = None
    for index, line in enumerate(body.lines):
        if _DEBIAN_TRAILER.match(line):
            date = read_date(find_date(line.partition(">")[2]))
            body = body[:index]
            break
    return read_items(body.without_lines(_DEBIAN_AUTHOR.fullmatch)), date


def _rpm(page: Page) -> tuple[Section, ...]:
    """A spec file's %changelog, or what `rpm -q --changelog` prints."""
    dates = {index: date for index, line in enumerate(page.lines) if (date := _rpm_date(line))}
    if not dates:
        return ()
    preamble = page[: min(dates)]
    is_spec_file = "%changelog" in preamble.text.lower()
    if not is_spec_file and not page.is_near_top(min(dates)):
        return ()
    builds: list[tuple[Section, list[Item]]] = []
    for start, end in page.spans(list(dates)):
        date = dates[start]
        if version := _rpm_version(page.lines[start][date.end() :]):
            builds.append((Section(version, (), read_date(date[0])), []))
        elif not builds:
            builds.append((Section(UNRELEASED, (), released=False), []))
        # An entry with no version of its own first shipped in the build above it.
        _, items = builds[-1]
        items.extend(_rpm_items(page[start + 1 : end]))
    if all(section.version is UNRELEASED for section, _ in builds):
        if is_spec_file or not preamble.text.strip():
            raise NotNotesError("its changelog entries name no versions")
        return ()
    return tuple(replace(section, items=tuple(items)) for section, items in builds)


def _rpm_date(line: str) -> re.Match[str] | None:
    if star := _RPM_HEADING.match(line):
        return DATE.match(line, star.end())
    return None


def _rpm_items(body: Page) -> tuple[Item, ...]:
    body = body.without_lines(lambda line: line.startswith("#"))
    return read_items(replace(body, lines=[line.replace("%%", "%") for line in body.lines]))


def _rpm_package(page: Page, name: str, catalog: Catalog) -> str:
    """A spec file names its package. The output of `rpm -q` does not, so its file's name must."""
    if stated := _RPM_NAME.search(page.text):
        return stated[1].lower()
    for part in reversed(name.split("/")[-2:]):
        if product := catalog.in_file_name(part):
            return product.name.removesuffix("-rpm")
    return ""


def _rpm_version(byline: str) -> Version | None:
    after_address = byline[:300].rpartition(">")[2]
    written = _RPM_VERSION.search(_MACRO.sub("", after_address))
    if not written:
        return None
    return parse_version(written[1].replace("^", "+").replace("_", "."))
