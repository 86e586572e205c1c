"""Sorting the news into a digest's lists, the most urgent first, so that no change is in two."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from handlers.digests import lines
from handlers.digests.news import LateChange
from handlers.digests.product_news import ProductNews, changes_in, is_security
from handlers.model.answer import Line, Listing
from handlers.text.configuration import explained_line, named_settings
from handlers.text.wording import how_many_to_show
from store.model.advisories import Severity
from store.model.changes import Change, DocumentKind, Kind
from store.rules.notices import warns_off
from store.rules.security.vulnerabilities import Vulnerability, vulnerabilities_fixed_by

GENERAL = "General"  # the group of changes that name no component

_SHOWN = 3  # of each list, in the channel
_URGENT_SHOWN = 8
_SERIOUS = re.compile(
    r"\b(crash|seg ?fault|segv|deadlock|hang(s|ing)?\b|hung\b|corrupt|data loss)", re.I
)


class _Rating(NamedTuple):
    """Sorts the gravest first."""

    severity_rank: int
    bundled: bool
    negated_score: float


class Sections:
    """Each method returns its list, unless it is empty, and keeps its changes out of later ones."""

    def __init__(self, news: Sequence[ProductNews]) -> None:
        self._news = news
        self._listed: set[Change] = set()
        self._lines_by_product = {product.title: _plain_lines(product) for product in news}

    def security(self) -> list[Listing]:
        """The gravest first.

        Fixes in bundled libraries come in dozens, so they get a list of their own.
        """
        rated: list[tuple[_Rating, Line]] = []
        for news in self._news:
            fixed = set()
            for change, line in self._take_urgent(news, is_security, with_new_ids=True):
                holes = vulnerabilities_fixed_by(news.notes, change)
                fixed.update(holes)
                rated.append((_rating(holes), line))
            for hole in news.advisories_to_announce:
                if hole not in fixed:
                    rated.append((_rating([hole]), lines.advisory_line(news.notes, hole)))
        rated.sort(key=lambda pair: pair[0])
        own = [line for rating, line in rated if not rating.bundled]
        bundled = [line for rating, line in rated if rating.bundled]
        return [
            *_listing("Security", own, _URGENT_SHOWN),
            *_listing("Security of bundled libraries", bundled, _SHOWN),
        ]

    def warnings(self) -> list[Listing]:
        found = [line for news in self._news for _, line in self._take_urgent(news, warns_off)]
        return _listing("Warning", found, _URGENT_SHOWN)

    def notices(self) -> list[Listing]:
        found = []
        for news in self._news:
            notices = news.notes.notices
            # A notice that every major release repeats is no news.
            unusual = {notice for notice in notices.all if not notices.is_routine(notice)}
            unusual.update(late.change for late in news.late_to_announce)
            found += [line for _, line in self._take_urgent(news, unusual.__contains__)]
        return _listing("Before you install", found, _SHOWN)

    def configuration(self) -> list[Listing]:
        """For each cluster, what becomes of its settings, and the changes that name them."""
        by_cluster: dict[str, list[Line]] = defaultdict(list)
        named = set()
        for news in self._news:
            for cluster in news.clusters:
                found = [
                    explained_line(effect, news.notes)
                    for effect in news.setting_effects_for(cluster)
                ]
                changes = self._unlisted(news.changes_for(cluster))
                for mention in named_settings(cluster.configs, news.reference, changes):
                    found.append(mention.line)
                    named.add(mention.change)
                by_cluster[cluster.name] += [(f"{news.title}: ", *line) for line in found]
        self._listed |= named
        listings = []
        for name, found in by_cluster.items():
            listings += _listing(f"Touches the configuration of {name}", found, _SHOWN)
        return listings

    def breaking(self) -> list[Listing]:
        found = self._take_described(lambda change: change.breaks)
        return _listing("May break something", found, _SHOWN)

    def serious_fixes(self) -> list[Listing]:
        return _listing("Crashes, hangs and corruption", self._take_described(_is_serious), _SHOWN)

    def the_rest(self) -> list[Listing]:
        """All that is left, by component and the largest group first. It takes nothing."""
        groups = defaultdict(list)
        for news in self._news:
            for change, line in self._described(news):
                group = change.component or GENERAL
                if len(self._news) > 1:
                    # With several products, their names tell a reader more than their parts do.
                    group = news.title
                groups[group].append(line)
        names = sorted(groups, key=lambda name: (name == GENERAL, -len(groups[name])))
        return [Listing(name, groups[name]) for name in names]

    def _take_urgent(
        self, news: ProductNews, wanted: Callable[[Change], bool], *, with_new_ids: bool = False
    ) -> list[tuple[Change, Line]]:
        """From every release that is announced, and from the late entries."""
        taken = {}
        for change in self._unlisted(changes_in(news.notes, news.to_announce)):
            if wanted(change):
                taken[change] = lines.linked_line(news.notes, change)
        late_listings: dict[Change, list[LateChange]] = defaultdict(list)
        for late in news.late_to_announce:
            is_wanted = wanted(late.change) or (with_new_ids and late.new_ids)
            if is_wanted and late.change not in self._listed:
                late_listings[late.change].append(late)
        for change, listings in late_listings.items():
            taken.setdefault(change, lines.late_line(news.notes, listings))

        # What another digest of the channel has announced must not come back in a lesser list.
        announced_earlier = [
            release for release in news.releases if release not in news.to_announce
        ]
        self._listed.update(taken, filter(wanted, changes_in(news.notes, announced_earlier)))
        return list(taken.items())

    def _take_described(self, wanted: Callable[[Change], bool]) -> list[Line]:
        taken = {
            change: line
            for news in self._news
            for change, line in self._described(news)
            if wanted(change)
        }
        self._listed.update(taken)
        # A row of an API table says little without the table, so those go last.
        ordered = sorted(taken, key=lambda change: change.document_kind is DocumentKind.API)
        return [taken[change] for change in ordered]

    def _described(self, news: ProductNews) -> list[tuple[Change, Line]]:
        worded = self._lines_by_product[news.title]
        return [(change, worded[change]) for change in self._unlisted(worded)]

    def _unlisted(self, changes: Iterable[Change]) -> list[Change]:
        return [change for change in changes if change not in self._listed]


def _plain_lines(news: ProductNews) -> dict[Change, Line]:
    """Every change that the post describes, the newest release's first."""
    releases_with = defaultdict(list)
    for release in news.to_describe:
        for change in news.notes.changes_in(release):
            releases_with[change].append(release)
    return {
        change: lines.plain_line(news.notes, change, releases_with[change])
        for change in changes_in(news.notes, news.to_describe)
    }


def _rating(holes: Sequence[Vulnerability]) -> _Rating:
    if not holes:
        return _Rating(Severity.UNRATED.rank, bundled=False, negated_score=0)
    return _Rating(*min(hole.gravity for hole in holes))


def _is_serious(change: Change) -> bool:
    return change.kind is Kind.FIX and bool(_SERIOUS.search(change.text))


def _listing(title: str, items: Sequence[Line], shown: int) -> list[Listing]:
    if not items:
        return []
    return [Listing(title, items, how_many_to_show(len(items), shown))]
