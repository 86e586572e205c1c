"""Finding version numbers in a sentence, as people type and paste them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from store.catalog.software import software_names
from store.model.product import Product
from store.model.releases import Releases
from store.model.versions import Version

_DOTTED = (
    r"(?:(?P<package>[a-z][a-z_-]{0,40}\d?)[-_])?v?(?P<number>\d{1,4}(?:\.\d{1,4}){1,4})(?!\d)"
    r"(?:\.[x*](?!\w)|(?:-0)?(?P<stage>[-.~ ]?(?:rc|pre|alpha|beta)[-.]?\d{1,3}|[abp]\d{1,2}\b))?"
    r"(?:(?P<build>-\d{1,3})(?!\d*\.\d+\.\d)(?P<distribution>[\w.+~]{0,60}?)(?=[.]?(?![\w.+~])))?"
)
_TAG = r"(?P<tag>[a-z]{2,20}(?:-\d{1,4}){3}-[\w-]{0,8}\d)"
_MENTION = re.compile(rf"(?<![\w.:/\[=+])(?:{_TAG}|{_DOTTED})(?![\w@%]|[.:]\d)", re.I)
_ARCHITECTURE = re.compile(r"[._](?:x86_64|aarch64|ppc64le|noarch|amd64|arm64)\b.*")
_WORD_BEFORE = re.compile(r"([a-z][\w+-]{0,30})(?: (?:to|version|release))?:? $", re.I)


@dataclass(frozen=True, slots=True)
class Mention:
    version: Version
    start: int
    end: int
    is_series: bool = False  # a bare "23.02" names a branch, not its first release
    build: str = ""  # a distribution's whole version, where one was given: "0.5.13-14.el9_7"


def versions_in(text: str, product: Product, releases: Releases | None) -> list[Mention]:
    """What may be the product's versions in a text, known to its notes or not.

    With no notes, any may.
    """
    releases = releases or Releases(product, ())
    mentions = list(_packs(text, product, releases))
    for match in _MENTION.finditer(text):
        version = _version(match, product, releases)
        if version is None or _is_of_other_software(match, product):
            continue
        if _is_plausible(version, releases):
            mention = Mention(version, *match.span(), is_series(version, releases), _build(match))
            mentions.append(mention)
    return sorted(mentions, key=lambda mention: mention.start)


def _packs(text: str, product: Product, releases: Releases) -> Iterator[Mention]:
    """In a product that is at 5.1.0.17, "PTF 12" is 5.1.0.12."""
    newest = releases.latest()
    if not (newest and product.pack_names):
        return
    for match in product.pack_names.finditer(text):
        numbers = (*newest.version.numbers[:-1], int(match[1]))
        if version := product.version(".".join(map(str, numbers))):
            yield Mention(version, *match.span())


def _version(match: re.Match[str], product: Product, releases: Releases) -> Version | None:
    if match["tag"]:
        return product.tag(match["tag"].lower())
    label = match["number"] + (match["stage"] or "").strip()
    plain = product.version(label)
    whole = product.version(match.string[match.start("number") : match.end()])
    respin = product.version(label + (match["build"] or ""))
    # What follows the number is the packager's, unless the notes know a release by it.
    for spelling in filter(None, (whole, respin, plain)):
        known = releases.numbered(spelling)
        if known and plain and len(known[0].version.numbers) <= len(plain.numbers):
            return known[0].version
    return plain


def _build(match: re.Match[str]) -> str:
    if not any(map(str.isalpha, _ARCHITECTURE.sub("", match["distribution"] or ""))):
        return ""
    return _ARCHITECTURE.sub("", match.string[match.start("number") : match.end()])


def is_series(version: Version, releases: Releases) -> bool:
    if not version.is_plain:
        return False
    examples = releases.in_series(version.series) or releases.finals()
    return bool(examples) and len(version.numbers) < len(examples[-1].version.numbers)


def _is_of_other_software(match: re.Match[str], product: Product) -> bool:
    before = _WORD_BEFORE.search(match.string, max(match.start() - 45, 0), match.start())
    name = (match["package"] or (before and before[1]) or "").lower()
    if name not in software_names():
        return False
    own_names = " ".join((product.name, product.title, *product.aliases)).lower()
    return not re.search(rf"\b{re.escape(name)}\b", own_names)


def _is_plausible(version: Version, releases: Releases) -> bool:
    """Of a known series, or shaped like the newest version.

    So not an address, nor a REST API's v0.0.40.
    """
    if version.series == (0, 0):
        return bool(releases.numbered(version))
    newest = releases.latest()
    if newest is None or releases.in_series(version.series):
        return True
    numbers, ours = version.numbers, newest.version.numbers
    return len(numbers) == len(ours) or (len(numbers) == 2 and abs(numbers[0] - ours[0]) <= 3)
