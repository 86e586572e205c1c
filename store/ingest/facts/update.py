"""Bringing a product's facts up to date after a sync.

Only tags that have not been read are read.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from store.catalog import products_folder
from store.db.facts import FactRows, Reading, TaggedRelease
from store.ingest.facts.extract import Occurrence, Occurrences, add, extract, needs_contents
from store.ingest.facts.rules import Rules, load_rules, readers_fingerprint, rules_file
from store.ingest.facts.suboptions import suboptions
from store.ingest.facts.trees import file_histories
from store.ingest.sources.objects import ObjectSource
from store.ingest.sources.tree import read_tags
from store.model.documents import Progress
from store.model.errors import SourceError
from store.model.facts import Fact, FactKind, Lifetime, Place, runs
from store.model.product import Product
from store.store import Store


def update_facts(store: Store, product: Product, clone_folder: Path, progress: Progress) -> str:
    """Returns what went wrong, if anything did.

    The last good facts then stay, and the next sync tries again.
    """
    path = rules_file(product, products_folder(store.database.path))
    follow = store.follows.all().get(product.name)
    if path is None or follow is None:
        return ""
    try:
        reading = Reading(readers_fingerprint(path), follow.fingerprint)
        if reading != store.facts.rows.reading(product.name):
            mirror = store.follows.mirror_with_login(product.name)
            rules = load_rules(path, product)
            source = ObjectSource(product, mirror, clone_folder, progress)
            _update(store.facts.rows, product, rules, source, reading, progress)
    except re.error as error:
        return f"The source of its releases was not read: {path} has a faulty template: {error}."
    except (SourceError, OSError) as error:
        return f"The source of its releases was not read: {str(error).removesuffix('.')}."
    return ""


def read_facts(
    product: Product, rules: Rules, source: ObjectSource, progress: Progress
) -> list[Fact]:
    """The facts of every release, without a database."""
    releases = _releases_to_read(product, rules, source)
    return _as_facts(_read(dict(enumerate(releases)), rules, source, progress), releases)


def _update(
    rows: FactRows,
    product: Product,
    rules: Rules,
    source: ObjectSource,
    reading: Reading,
    progress: Progress,
) -> None:
    releases = _releases_to_read(product, rules, source)
    last_reading = rows.reading(product.name)
    already_read: Sequence[TaggedRelease] = ()
    if last_reading and last_reading.readers == reading.readers:
        already_read = rows.releases(product.name)
    if not releases:
        return
    if releases == list(already_read):
        rows.note_reading(product.name, reading)
        return
    unread = {
        position: release
        for position, release in enumerate(releases)
        if release not in already_read
    }
    occurrences = _read(unread, rules, source, progress)
    if already_read:
        _add_stored(occurrences, rows.all(product.name), already_read, releases)
    rows.replace(product.name, reading, releases, _as_facts(occurrences, releases))


def _releases_to_read(product: Product, rules: Rules, source: ObjectSource) -> list[TaggedRelease]:
    """Final releases, and the pre-releases that are newer than all of them."""
    if source.repository.is_shallow:
        return []  # tags that were merely cut off would give false dates
    releases = []
    for tag in read_tags(product, source.repository).values():
        version = product.tag(tag.name)
        if version and version >= rules.since:
            releases.append(TaggedRelease(version, tag.name, tag.commit))
    final_versions = [release.version for release in releases if not release.version.is_prerelease]
    newest_final = max(final_versions, default=rules.since)
    return [
        release
        for release in releases
        if not release.version.is_prerelease or release.version > newest_final
    ]


def _read(
    releases: dict[int, TaggedRelease], rules: Rules, source: ObjectSource, progress: Progress
) -> Occurrences:
    progress("Listing the files of each release")
    commits = {position: release.commit for position, release in releases.items()}
    files = file_histories(source.repository, commits)
    source.require(
        [blob for file in files if needs_contents(rules.readers, file.path) for blob in file.blobs]
    )
    return extract(source.repository, rules.readers, files, progress)


def _as_facts(occurrences: Occurrences, releases: Sequence[TaggedRelease]) -> list[Fact]:
    versions = tuple(release.version for release in releases)
    facts = []
    for identity, found in (occurrences | suboptions(occurrences)).items():
        newest = releases[found.present.bit_length() - 1]
        place = Place(newest.tag, found.path, found.line, found.within)
        facts.append(Fact(*identity, Lifetime(versions, found.present), place))
    return facts


def _add_stored(
    occurrences: Occurrences,
    stored: Sequence[Fact],
    old: Sequence[TaggedRelease],
    new: Sequence[TaggedRelease],
) -> None:
    """Positions are translated, since a new tag may sort into the middle and an old one go."""
    new_bits = {release: 1 << position for position, release in enumerate(new)}
    # moved_before[N] has the new bits of the first N old releases.
    moved_before = [0]
    for release in old:
        moved_before.append(moved_before[-1] | new_bits.get(release, 0))
    for fact in stored:
        present = sum(
            moved_before[last + 1] - moved_before[first]
            for first, last in runs(fact.lifetime.present)
        )
        if present and fact.kind != FactKind.SUBOPTION:
            place = fact.place
            identity = (fact.kind, fact.scope, fact.name, fact.detail)
            add(occurrences, identity, Occurrence(present, place.path, place.line, place.within))
