"""Advisories among the files that `ingest` is given, and forgetting them again."""

import datetime
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePath

from store.db.advisories import EVERYTHING, AdvisoryCopy
from store.ingest.advisories.records import advisories_in, records_in
from store.ingest.advisories.subjects import Subjects
from store.model.advisories import AdvisoryTally
from store.model.documents import Progress, RawDocument, Unreadable
from store.model.errors import RelbotError
from store.model.outcome import Outcome, Result
from store.model.product import Product
from store.store import Store

# With this many advisories, a folder is a database's checkout.
# Its other files are its code and its README.
_DATABASE_FILES = 100
_NOTES_NAMES = ("news", "change", "release", "history")


class AdvisoryFiles:
    """Takes the advisories out of a stream of files, and keeps those of known products."""

    def __init__(self, store: Store, product: Product | None = None) -> None:
        self._store = store
        if product:
            self._subjects = Subjects([product])
        else:
            self._subjects = Subjects(store.catalog)
        self._copies: list[AdvisoryCopy] = []
        self._files_by_folder: Counter[str] = Counter()
        self.tally = AdvisoryTally()

    def take_from(
        self, found: Iterable[RawDocument | Unreadable], progress: Progress
    ) -> list[RawDocument | Unreadable]:
        """Returns the files that may be release notes."""
        others: list[RawDocument | Unreadable] = []
        for number, raw in enumerate(found, start=1):
            if number % 1000 == 0:
                progress(f"Looked through {number:,} files")
            try:
                if isinstance(raw, Unreadable) or not self._take(raw):
                    others.append(raw)
            except RelbotError as error:
                others.append(Unreadable(raw.name, str(error)))
        notes = [raw for raw in others if not self._belongs_to_a_database(raw)]
        self.tally.other_files = len(others) - len(notes)
        return notes

    def save(self, now: datetime.datetime) -> list[Outcome]:
        """One outcome for all of them, or none if there were none."""
        if not self._files_by_folder:
            return []
        self.tally.changed = self._store.advisories.add(self._copies, now)
        distinct = {(copy.advisory.product, copy.advisory.id) for copy in self._copies}
        self.tally.kept = Counter(self._subjects.products[product].title for product, _ in distinct)
        return [Outcome("Advisories", Result.ADVISORIES, advisories=self.tally)]

    def _take(self, raw: RawDocument) -> bool:
        records = records_in(raw.data)
        if records is None:
            return False
        self._files_by_folder[_folder_given(raw)] += 1
        self.tally.records += len(records)
        for record in records:
            try:
                advisories = advisories_in(record, self._subjects)
            except RelbotError as error:
                self.tally.problems.append(f"{raw.name}: {error}")
            else:
                self._copies += [
                    AdvisoryCopy(advisory, raw.origin, raw.name) for advisory in advisories
                ]
        return True

    def _belongs_to_a_database(self, raw: RawDocument | Unreadable) -> bool:
        if isinstance(raw, Unreadable):
            return False
        if self._files_by_folder[_folder_given(raw)] < _DATABASE_FILES:
            return False
        return not PurePath(raw.name).name.lower().startswith(_NOTES_NAMES)


def forget_advisories(store: Store, what: str) -> int:
    """Drop those of a product, of a file, or of a folder. Returns how many there were."""
    if what.lower() == EVERYTHING:
        return store.advisories.drop_all()
    if product := store.catalog.find(what):
        return store.advisories.drop_product(product.name)
    if not what:
        return 0
    files = store.advisories.files()
    path = Path(what).resolve()
    by_path = [origin for origin in files if origin == what or Path(origin).is_relative_to(path)]
    by_name = [origin for origin, name in files.items() if name == what]
    return store.advisories.drop_files(by_path or by_name)


def _folder_given(raw: RawDocument) -> str:
    """A file's name is its path from the folder that was given."""
    return raw.origin.removesuffix(raw.name)
