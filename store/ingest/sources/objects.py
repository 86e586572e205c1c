"""A synced repository's objects, for reading more of it than the notes."""

from collections.abc import Sequence
from pathlib import Path

from store.ingest.sources.clone import Clone
from store.ingest.sources.locations import git_dir_at, is_remote
from store.ingest.sources.refs import open_repository
from store.ingest.sources.tree import missing_blobs
from store.model.documents import Progress
from store.model.errors import SourceError
from store.model.product import Product


class ObjectSource:
    """The repository on disk, or else the clone in `folder` that a sync has just updated."""

    def __init__(
        self, product: Product, mirror: str | None, folder: Path, progress: Progress
    ) -> None:
        upstream = product.upstream
        if upstream is None or not (upstream.git and upstream.history):
            raise SourceError("that takes a git upstream with `history = true`")
        location = mirror or upstream.git
        self._clone: Clone | None = None
        if is_remote(location):
            self._clone = Clone(product, upstream, location, folder, progress)
            git_dir = self._clone.path
        else:
            git_dir = git_dir_at(location)
        self.repository, _ = open_repository(product, git_dir)

    def require(self, blobs: Sequence[str]) -> None:
        """Fetch, by id, those of the blobs that a partial clone lacks."""
        missing = missing_blobs(self.repository, blobs)
        if missing and self._clone:
            self._clone.fetch_blobs("the source", missing)
            missing = missing_blobs(self.repository, missing)
        if missing:
            raise SourceError(
                f"the repository lacks {len(missing):,} of the files. Use one made without --filter"
            )
