"""What `relbot sync` does first: get a product's notes as they now stand."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from store.ingest.sources import tree, web
from store.ingest.sources.clone import Clone
from store.ingest.sources.fetched import Fetched
from store.ingest.sources.files import read_file, read_location
from store.ingest.sources.git import Repository, check_version
from store.ingest.sources.locations import existing_path, git_dir_at, is_remote
from store.ingest.sources.refs import Refs, local_refs, open_repository
from store.model.catalog_table import stable_text
from store.model.credentials import public_address
from store.model.documents import Progress, RawDocument, Unreadable, fingerprint, no_progress
from store.model.errors import RelbotError, SourceError
from store.model.product import Product, Upstream


def fetch(
    product: Product, mirror: str | None, folder: Path, known: str, progress: Progress
) -> Fetched | None:
    """The product's notes, from `mirror` if given. None if `known` is still their fingerprint.

    Clones of remote repositories are kept in `folder`. Only one sync at a time may use it.
    """
    with _source(product, mirror, known, progress) as source:
        return source.fetch(folder)


def probe(product: Product, mirror: str | None) -> str:
    """Raise unless the product's source answers.

    Keeps nothing. Returns its address, fit to be shown.
    """
    with _source(product, mirror, "", no_progress) as source:
        source.probe()
        return public_address(source.location)


@contextmanager
def _source(
    product: Product, mirror: str | None, known: str, progress: Progress
) -> Iterator["_Source"]:
    """A failure within is explained with the product's name and address."""
    if product.upstream is None:
        raise SourceError(
            f"{product.title} has no upstream to follow. Load its notes with `relbot ingest`."
        )
    location = mirror or product.upstream.location
    try:
        yield _Source(product, product.upstream, location, known, progress)
    except (RelbotError, OSError) as error:
        cause = str(error).removesuffix(".")
        raise SourceError(
            f"Cannot read {product.title} from {public_address(location)}: {cause}."
        ) from None


@dataclass(frozen=True)
class _Source:
    product: Product
    upstream: Upstream
    location: str
    known: str
    progress: Progress

    def fetch(self, folder: Path) -> Fetched | None:
        if not self.upstream.git:
            return self._without_git()
        check_version()
        if is_remote(self.location):
            return self._from_remote_git(folder)
        return self._from_local_git()

    def probe(self) -> None:
        if not self.upstream.git:
            self._without_git()
        elif is_remote(self.location):
            self._clone(Path(os.devnull)).advertised()
        else:
            local_refs(self.product, git_dir_at(self.location))

    def _without_git(self) -> Fetched | None:
        if is_remote(self.location):
            return self._from_url()
        return self._from_files(existing_path(self.location))

    def _clone(self, folder: Path) -> Clone:
        return Clone(self.product, self.upstream, self.location, folder, self.progress)

    def _fingerprint(self, *parts: str | bytes) -> str:
        """Covers the settings too, so that an edited product file takes effect at the next sync."""
        product = self.product
        settings = stable_text(product.upstream, product.links, product.renamed_series)
        return fingerprint(settings, *parts)

    def _from_local_git(self) -> Fetched | None:
        repository, refs = open_repository(self.product, git_dir_at(self.location))
        state = self._fingerprint(repr(refs), str(repository.is_shallow))
        if state == self.known:
            return None
        if repository.is_shallow:
            return self._read_shallow(repository, refs, state)
        history = self.upstream.history
        if history and tree.missing_history(repository, self.upstream.entry_files):
            self.progress(
                "This partial clone lacks past versions of the notes, so its history is not used"
            )
            history = False
        return self._read(repository, refs, state, history)

    def _from_remote_git(self, folder: Path) -> Fetched | None:
        clone = self._clone(folder)
        advertised = clone.advertised()
        state = self._fingerprint(repr(advertised))
        if state == self.known:
            return None
        clone.update(advertised)
        repository, refs = open_repository(self.product, clone.path)
        if self.upstream.history and repository.is_shallow:
            return self._read_shallow(repository, refs, state)
        return self._read(repository, refs, state, history=self.upstream.history)

    def _read_shallow(self, repository: Repository, refs: Refs, state: str) -> Fetched:
        """A shallow clone lacks some tags and commits.

        Their releases would seem never made, or to lack a fix.
        """
        self.progress("The repository is a shallow clone, so its tags and history are not used")
        return self._read(repository, Refs(refs.heads, {}), state, history=False)

    def _read(self, repository: Repository, refs: Refs, state: str, history: bool) -> Fetched:
        files = tree.notes_files(repository, refs.heads, self.upstream.notes)
        on_branches = {file.blob for file in files}
        at_tags, unread = self._files_at_tags(repository, refs)
        files += [file for file in at_tags if file.blob not in on_branches]
        fetched = Fetched(
            documents=self._all_of(tree.read_documents(self.product, repository, files)),
            fingerprint=state,
            newest_commit=tree.newest_commit(repository, repository.heads),
            unread_tags=unread,
        )
        if refs.tags:
            fetched = replace(fetched, tags=tree.read_tags(self.product, repository))
        if history:
            fetched = replace(fetched, repository=repository)
        return fetched

    def _files_at_tags(
        self, repository: Repository, refs: Refs
    ) -> tuple[list[tree.NotesFile], tuple[str, ...]]:
        """The notes of series without a branch, and the tags whose notes a partial clone lacks."""
        files: dict[str, tree.NotesFile] = {}
        unread = []
        for tag, commit in tree.branchless_commits(repository, refs).items():
            if repository.is_partial and tree.lacks_notes(repository, commit, self.upstream.notes):
                unread.append(tag)
                continue
            for file in tree.notes_files(repository, {tag: commit}, self.upstream.notes):
                files.setdefault(file.blob, file)
        return list(files.values()), tuple(unread)

    def _from_url(self) -> Fetched | None:
        """Its fingerprint joins the address's, the content's, and the next request's conditions."""
        if not web.is_web_address(self.location):
            raise SourceError("only http and https URLs can be read")
        # Neither a query nor its hash is stored, so a URL with one is always downloaded.
        address = self._fingerprint(public_address(self.location))
        known_address, _, rest = self.known.partition(" ")
        known_content, conditions = "", None
        if known_address == address:
            known_content, _, stored = rest.partition(" ")
            if "?" not in self.location:
                conditions = json.loads(stored)
        try:
            download = web.download(self.location, conditions)
        except web.NotModifiedError:
            return None
        content = fingerprint(download.document.data)
        if content == known_content:
            return None
        return Fetched(
            (download.document,), f"{address} {content} {json.dumps(download.conditions)}"
        )

    def _from_files(self, path: Path) -> Fetched | None:
        if self.upstream.notes and path.is_dir():
            matches = {file for pattern in self.upstream.notes for file in path.glob(pattern)}
            files = [
                file for file in sorted(matches) if file.is_file() and not file.name.startswith(".")
            ]
            documents = self._all_of(read_file(file, str(file.relative_to(path))) for file in files)
        else:
            documents = self._all_of(read_location(str(path.absolute())))
        state = self._fingerprint(
            *(part for document in documents for part in (document.origin, document.data))
        )
        if state == self.known:
            return None
        return Fetched(documents, state)

    def _all_of(self, results: Iterable[RawDocument | Unreadable]) -> tuple[RawDocument, ...]:
        """A sync replaces all that the last brought, so skipping a file would lose its notes."""
        documents = []
        for result in results:
            if isinstance(result, Unreadable):
                raise SourceError(f"{result.name}: {result.reason}")
            documents.append(result)
        if not documents:
            raise SourceError(f"it has no file that matches {', '.join(self.upstream.notes)}")
        return tuple(documents)
