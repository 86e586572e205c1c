"""Where things stand: a digest's first post, and the weekly reminder while something is wrong."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from handlers.digests.coverage import Coverage
from handlers.digests.outages import Outage, outage_warnings, outages
from handlers.digests.phrases import exposure, vulnerability_names
from handlers.digests.product_news import ProductNews, holes_fixed_by
from handlers.model.answer import Answer, Block, Line, Listing, Strong, note, say
from handlers.text.advisories import freshness
from handlers.text.cluster_status import InstallationStatus, installation_statuses
from handlers.text.remedies import remedy_sentences
from handlers.text.status_table import status_blocks, worst_first
from handlers.text.wording import dated, release_name, short_list
from store.model.releases import Release
from store.model.text import count
from store.rules.notes import ProductNotes
from store.rules.security.vulnerabilities import Vulnerability
from store.store import Store

_LINES_SHOWN = 12
_NAMES_SHOWN = 8
_IDS_SHOWN = 3


class Overview:
    def __init__(self, store: Store, coverages: Sequence[Coverage], now: datetime) -> None:
        self._store = store
        self._now = now
        self._library = coverages[0].library
        self._follows = store.follows.all()
        self._today = now.date()
        covered = (notes for coverage in coverages for notes in coverage.products)
        self._products = list(dict.fromkeys(covered))
        installations = (found for coverage in coverages for found in coverage.installations)
        self._statuses = installation_statuses(self._library, dict.fromkeys(installations))
        exposed = [status for status in self._statuses if status.security.open]
        self._exposed = sorted(exposed, key=worst_first)
        self._outages = [outage for outage in outages(store, now) if _is_covered(outage, coverages)]

    def introduction(self) -> Answer:
        blocks = status_blocks(self._statuses, self._today, "")
        if self._exposed:
            lines = [_open_holes(status) for status in self._exposed]
            blocks.append(Listing("Open holes", lines, _LINES_SHOWN))
        if latest := [line for notes in self._products for line in self._latest(notes)]:
            blocks.append(Listing("Latest releases", latest, _LINES_SHOWN))
        blocks += _outage_notes(self._outages)
        installed = dict.fromkeys(status.installation.product for status in self._statuses)
        if installed:
            installed_notes = map(self._library.notes_for, installed)
            blocks.append(note(freshness(self._store, installed_notes, self._now)))
        unfollowed = [notes for notes in self._products if notes.product.name not in self._follows]
        if unfollowed:
            titles = short_list((notes.product.title for notes in unfollowed), _NAMES_SHOWN)
            blocks.append(note(f"Not followed, so newer releases may exist: {titles}."))
        return Answer("digest", self._headline(), tuple(blocks), repeatable=False)

    def beside(self, news: Sequence[ProductNews]) -> list[Block]:
        """The clusters that the news concerns, and any exposed one: news puts off its reminder."""
        concerned = {installation for product in news for installation in product.concerned}
        chosen = [
            status
            for status in self._statuses
            if status.installation in concerned or status.security.open
        ]
        return [*status_blocks(chosen, self._today), *_outage_notes(self._outages)]

    def reminder(self, recently_warned: Sequence[Coverage]) -> Answer | None:
        """Whatever is wrong and was not in a recent warning."""
        warned_of = {
            installation for coverage in recently_warned for installation in coverage.installations
        }
        exposed = [status for status in self._exposed if status.installation not in warned_of]
        untold = [outage for outage in self._outages if not _is_covered(outage, recently_warned)]
        blocks = _outage_notes(untold)
        if len(exposed) > 1:
            headline = f"Reminder: {_exposure(exposed)}"
            blocks = [*status_blocks(exposed, self._today, ""), *blocks]
        elif exposed:
            headline = _single_reminder(exposed[0])
            blocks = [*self._what_to_install(exposed[0]), *blocks]
        elif untold:
            headline, *other_warnings = outage_warnings(untold)
            blocks = [note(warning) for warning in other_warnings]
        else:
            return None
        return Answer("digest", headline, tuple(blocks), repeatable=False)

    def has_warning_for(self, coverage: Coverage) -> bool:
        is_exposed = any(status.installation in coverage.installations for status in self._exposed)
        return is_exposed or any(_is_covered(outage, [coverage]) for outage in self._outages)

    def _headline(self) -> str:
        if self._exposed:
            return _exposure(self._exposed)
        clusters = list(dict.fromkeys(status.installation.cluster for status in self._statuses))
        if len(clusters) == 1:
            return f"Where {clusters[0]} stands"
        if clusters:
            return f"Where {short_list(clusters)} stand"
        newest = [
            release_name(notes, last)
            for notes in self._products
            if (last := notes.releases.latest())
        ]
        if newest:
            return f"Latest: {short_list(newest)}"
        return "The loaded notes hold no release yet"

    def _what_to_install(self, status: InstallationStatus) -> list[Block]:
        if status.remedy is None:
            return []
        return [say(remedy_sentences(status.notes, status.remedy, self._today))]

    def _latest(self, notes: ProductNotes) -> list[Line]:
        """The newest release: of all, of each supported series, and of those with loaded notes."""
        releases = notes.releases
        finals = releases.finals()
        listed = [release for release in finals if release.listed]
        wanted = {*finals[-1:], *listed[-1:]}
        for series in releases.series():
            support_end = releases.support_end(series)
            if support_end and support_end >= self._today:
                wanted.add(releases.finals(series)[-1])
        newest_first = [release for release in reversed(finals) if release in wanted]
        lines = [_release_line(notes, release) for release in newest_first if release.listed]
        if unloaded := [release for release in newest_first if not release.listed]:
            lines.insert(0, _unloaded_line(notes, unloaded))
        return lines


def _is_covered(outage: Outage, coverages: Sequence[Coverage]) -> bool:
    return any(coverage.covers(outage.product.name) for coverage in coverages)


def _outage_notes(found: Sequence[Outage]) -> list[Block]:
    return [note(warning) for warning in outage_warnings(found)]


def _holes(status: InstallationStatus) -> list[Vulnerability]:
    return [assessment.vulnerability for assessment in status.security.open]


def _may_be_patched(status: InstallationStatus) -> bool:
    return all(assessment.may_be_patched for assessment in status.security.open)


def _exposure(exposed: Sequence[InstallationStatus]) -> str:
    """Names the clusters that certainly are exposed, or else those whose builds may be."""
    certain = [status for status in exposed if not _may_be_patched(status)]
    holes_by_cluster = defaultdict(set)
    for status in certain or exposed:
        holes_by_cluster[status.installation.cluster].update(_holes(status))
    words = exposure(holes_by_cluster, certain=bool(certain))
    # A graver hole must not drop out of the headline because its build may be patched.
    named = set().union(*holes_by_cluster.values())
    if others := {hole for status in exposed for hole in _holes(status)} - named:
        return f"{words}; also open, unless the builds are patched: {vulnerability_names(others)}"
    return words


def _open_holes(status: InstallationStatus) -> Line:
    """As many as the status counts: those without an id are counted here too."""
    holes = _holes(status)
    ids = [hole.id for hole in holes if hole.id]
    names = ids[:_IDS_SHOWN]
    others = len(holes) - len(names)
    if not names:
        names = [f"{count(others, 'hole')} without an id"]
    elif others and len(ids) <= _IDS_SHOWN:
        names.append(f"{others} without an id")
    elif others:
        names.append(f"{others} more")
    words = f" ({status.title}): {short_list(names, len(names))}."
    return Strong(status.installation.cluster), words


def _single_reminder(status: InstallationStatus) -> str:
    cluster = f"{status.installation.cluster} ({status.title})"
    verb = "is still"
    if _may_be_patched(status):
        verb = "may still be"
    return f"Reminder: {cluster} {verb} exposed to {vulnerability_names(_holes(status))}"


def _release_line(notes: ProductNotes, release: Release) -> Line:
    date = ""
    if release.date:
        date = f" ({release.date})"
    changes = notes.changes_in(release)
    words = f"{date}: {count(len(changes), 'change')}"
    if holes := holes_fixed_by(notes, changes):
        words += f", fixing {vulnerability_names(holes)}"
    return Strong(release_name(notes, release)), words


def _unloaded_line(notes: ProductNotes, releases: Sequence[Release]) -> Line:
    newest, *older = releases
    labels = short_list([dated(notes, newest), *(release.version.label for release in older)])
    return Strong(notes.product.title), f" {labels}: the notes are not loaded"
