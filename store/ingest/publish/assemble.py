"""From a product's documents and commits to its changes."""

import datetime
import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from store.ingest.classify.breaking import breaks
from store.ingest.classify.component import component_of
from store.ingest.link.collector import collector_paused
from store.ingest.link.commit_index import CommitIndex
from store.ingest.link.grouping import EntryGrouper
from store.ingest.link.linker import Link, Linker
from store.ingest.link.origins import origins_in
from store.ingest.publish.copies import ReadDocument, merge_copies
from store.model.ancestry import Ancestry
from store.model.changes import Change, DocumentKind, Entry, Kind
from store.model.commits import Commit
from store.model.product import Product
from store.model.releases import Releases
from store.model.text import wording
from store.model.versions import Version
from store.rules.notes import ProductNotes
from store.rules.references import commit_tickets, cves_in, tickets_in
from store.search.index import build_index

_DOCUMENT_ORDER = {document_kind: place for place, document_kind in enumerate(DocumentKind)}
_KEY_LENGTH = 12


@collector_paused()
def assemble(
    product: Product,
    documents: Sequence[ReadDocument],
    tags: Mapping[Version, datetime.date] | None,
    commits: Sequence[Commit],
) -> ProductNotes:
    found_releases, every_entry = merge_copies(product, documents, tags)
    releases = Releases(product, found_releases)
    generated = [entry for entry in every_entry if entry.is_generated]
    entries = [entry for entry in every_entry if not entry.is_generated]

    index = CommitIndex(commits)
    linker = Linker(product, releases, index, entries)
    links = [linker.link(entry) for entry in entries]
    groups = _by_key(map(_ordered, EntryGrouper(product, releases, links).groups()))

    maker = _ChangeMaker(product, releases, index, linker, groups)
    changes = [maker.change(key, links) for key, links in groups.items()]
    messages = {key: maker.commit_messages(links) for key, links in groups.items()}
    search_index = build_index(changes, messages)
    return ProductNotes(product, releases, changes, lambda: generated, search_index)


class _ChangeMaker:
    def __init__(
        self,
        product: Product,
        releases: Releases,
        index: CommitIndex,
        linker: Linker,
        groups: Mapping[str, Sequence[Link]],
    ) -> None:
        self._product = product
        self._releases = releases
        self._index = index
        self._linker = linker
        self._key_by_family = {
            family: key
            for key, links in groups.items()
            for link in links
            for family in link.code[:1]
        }

    def change(self, key: str, links: Sequence[Link]) -> Change:
        entries = tuple(link.entry for link in links)
        words = " ".join(dict.fromkeys(entry.text for entry in entries))
        deciding = _deciding(links)
        families = dict.fromkeys(family for link in deciding for family in link.code)
        commits = [commit for family in families for commit in self._index.members(family)]

        tickets = tickets_in(words, self._product)
        for commit in (*_sole_writers(deciding), *commits):
            tickets += commit_tickets(commit.body, self._product)
        origins = {
            origin
            for entry in entries
            for origin in origins_in(entry, self._product, self._releases, self._index.firsts_of)
        }
        reverted, reverted_by = self._reverted(deciding)
        return Change(
            key,
            entries,
            _kind(entries),
            breaks=any(map(breaks, entries)),
            component=component_of(entries[0], self._product),
            cves=cves_in(words),
            tickets=tuple(dict.fromkeys(tickets)),
            commits=tuple(commit.sha for commit in commits),
            introduced=tuple(sorted(origins)),
            shipped=self._linker.shipped(deciding),
            reverted=reverted,
            reverted_by=reverted_by,
        )

    def commit_messages(self, links: Sequence[Link]) -> str:
        """What the commits say of a change, for search."""
        deciding = _deciding(links)
        commits = [self._index.members(family)[0] for family in _main_families(deciding)]
        by_family = {commit.family: commit for commit in (*_sole_writers(deciding), *commits)}
        return "\n".join(f"{commit.subject}\n{commit.body}" for commit in by_family.values())

    def _reverted(self, links: Sequence[Link]) -> tuple[Ancestry | None, str]:
        """The tags in which a change is undone, and the key of the change that says so."""
        # A feature of many commits outlives the revert of one of them. A fix may not.
        fragile = [
            link
            for link in links
            if len(link.code) == 1 or link.entry.kind in (Kind.FIX, Kind.SECURITY)
        ]
        families = _main_families(fragile)
        reverts = [
            revert.family for family in families for revert in self._index.reverts_in_force(family)
        ]
        if not reverts:
            return None, ""
        announcements = (
            self._key_by_family[family] for family in reverts if family in self._key_by_family
        )
        return Ancestry.union(map(self._index.ancestry, reverts)), next(announcements, "")


def _ordered(links: Sequence[Link]) -> list[Link]:
    """The most trusted entries first."""
    listings = [link.entry for link in links if link.entry.document_kind is DocumentKind.CHANGES]
    versions = [entry.release.version for entry in listings if not entry.doubtful]
    maintained = {version.series for version in versions if not version.opens_series}
    checked = []
    for link in links:
        # A summary is headed by its series' first release, but may take in what a
        # later one brought.
        is_summary = link.entry.document_kind is DocumentKind.SUMMARY
        if is_summary and link.entry.release.version.series in maintained:
            link = replace(link, entry=structs.replace(link.entry, doubtful=True))
        checked.append(link)
    return sorted(checked, key=lambda link: _trust_order(link.entry))


def _trust_order(entry: Entry) -> tuple[bool, int, Version]:
    return entry.doubtful, _DOCUMENT_ORDER[entry.document_kind], entry.release.version


def _by_key(groups: Iterable[list[Link]]) -> dict[str, list[Link]]:
    """Each change is named after its earliest listing, which a later backport does not alter."""
    uses: Counter[str] = Counter()
    by_key = {}
    for links in groups:
        earliest = min(
            (link.entry for link in links),
            key=lambda entry: entry.release.date or datetime.date.max,
        )
        content = f"{earliest.release.version} {wording(earliest.scope)} {wording(earliest.text)}"
        uses[content] += 1
        key = hashlib.sha256(f"{content} {uses[content]}".encode()).hexdigest()[:_KEY_LENGTH]
        by_key[key] = links
    return by_key


def _kind(entries: Sequence[Entry]) -> Kind:
    if any(entry.kind is Kind.SECURITY for entry in entries):
        return Kind.SECURITY
    return entries[0].kind


def _deciding(links: Sequence[Link]) -> Sequence[Link]:
    """A summary's commit usually writes up many changes, so it counts only if it is alone."""
    return [link for link in links if link.entry.document_kind is DocumentKind.CHANGES] or links


def _main_families(links: Iterable[Link]) -> list[str]:
    return list(dict.fromkeys(link.code[0] for link in links if link.code))


def _sole_writers(links: Iterable[Link]) -> list[Commit]:
    """The commits that wrote one of these entries and no other, and so speak only of it."""
    return [link.origin for link in links if link.origin and len(link.origin.notes) == 1]
