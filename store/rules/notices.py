"""What a vendor's notice asks of those who install a release."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from store.model.changes import Change, Kind
from store.model.product import Product
from store.model.releases import Release
from store.model.text import wording
from store.model.versions import Series, Version

MANDATORY = re.compile(r"\bmandatory\b", re.I)
DO_NOT_INSTALL = re.compile(
    r"(?:\bnot|n['’]t|\bnever) (?:\w+ )?(?:install|apply|upgrade to|use this)|\bwithdrawn\b"
    r"|\byanked\b",
    re.I,
)
_URGENT = re.compile(rf"{DO_NOT_INSTALL.pattern}|{MANDATORY.pattern}|incompatib|no longer", re.I)
_TEMPLATE_LETTERS = 60


def is_warning(change: Change) -> bool:
    """Upstream sometimes words a notice as an ordinary entry."""
    if change.kind is Kind.ADDED:
        return "incompatibilit" in change.text.lower()
    return change.kind is Kind.NOTICE


def warns_off(change: Change) -> bool:
    """Whether it says not to install its release."""
    return change.kind is Kind.NOTICE and bool(DO_NOT_INSTALL.search(change.text))


class Notices:
    def __init__(self, product: Product, changes: Iterable[Change]) -> None:
        self._product = product
        self.all = list(filter(is_warning, changes))
        self.mandatory = [notice for notice in self.all if MANDATORY.search(notice.text)]
        # The releases that upstream says not to install. They are never recommended.
        self.warned_off = {
            entry.release for notice in filter(warns_off, self.all) for entry in notice.entries
        }
        self._templates = {notice: _template(notice) for notice in self.all}
        self._template_uses = Counter(self._templates.values())
        self._urgent = {notice for notice in self.all if _URGENT.search(notice.text)}
        self._by_series: dict[Series, list[Change]] = defaultdict(list)
        for notice in self.all:
            self._by_series[notice.first_entry.release.version.series].append(notice)

    def __contains__(self, change: Change) -> bool:
        return change in self._templates

    def is_routine(self, notice: Change) -> bool:
        """Whether release after release says the same, but for the numbers."""
        return self._template_uses[self._templates[notice]] > 1 and notice not in self._urgent

    def later_about(self, releases: Iterable[Release]) -> list[Change]:
        """Warnings that name one of these releases, from later in its series."""
        found = [
            notice
            for version in {release.version for release in releases}
            for notice in self._by_series.get(version.series, ())
            if notice.first_entry.release.version > version and self._names(notice, version)
        ]
        return list(dict.fromkeys(found))

    def among(self, changes: Sequence[Change]) -> list[Change]:
        """The urgent ones first, and last the routine ones, of which only the newest."""
        wanted = set(filter(self._templates.__contains__, changes))
        found = [notice for notice in self.all if notice in wanted]
        newest_routine = {
            self._templates[notice]: notice for notice in found if self.is_routine(notice)
        }
        others = [notice for notice in found if not self.is_routine(notice)]
        others.sort(key=lambda notice: notice not in self._urgent)
        return [*others, *newest_routine.values()]

    def _names(self, notice: Change, version: Version) -> bool:
        """Whether it names a release, by its number or as a pack."""
        if re.search(rf"\b{re.escape(version.label)}\b(?!\.\d)", notice.text, re.I):
            return True
        pack_names = self._product.pack_names
        if pack_names is None:
            return False
        packs = [int(match[1]) for match in pack_names.finditer(notice.text)]
        return version.numbers[-1] in packs


def _template(notice: Change) -> str:
    """Its opening words, without the numbers."""
    return re.sub(r"\d", "", wording(notice.text))[:_TEMPLATE_LETTERS]
