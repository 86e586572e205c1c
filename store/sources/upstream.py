"""What `relbot sync` does first: get a product's notes as they now stand."""

import os
from pathlib import Path

from store.catalog.product import Product, Upstream
from store.errors import RelbotError, SourceError
from store.sources import tree
from store.sources.credentials import without_credentials
from store.sources.fetched import Fetched, Progress, fingerprint
from store.sources.git import Repository
from store.sources.refs import local_refs


def fetch(product: Product, mirror: str | None, folder: Path, known: str, progress: Progress) -> Fetched | None:
    """The product's notes, from `mirror` if one is given, or None if `known` is still their fingerprint.

    Clones of remote repositories are kept in `folder`.
    """
    upstream = product.upstream
    if upstream is None:
        raise SourceError(f"{product.title} has no upstream to follow. Load its notes with `relbot ingest`.")
    location = mirror or upstream.git or upstream.url or upstream.folder or ""
    try:
        return _from_local(product, upstream, location, known, progress)
    except (RelbotError, OSError) as error:
        raise SourceError(f"Cannot read {product.title} from {without_credentials(location)}. {error}") from None


def _from_local(product: Product, upstream: Upstream, location: str, known: str, progress: Progress) -> Fetched | None:
    path = Path(os.path.expanduser(location)).absolute()
    git_dir = path / ".git" if (path / ".git").exists() else path
    refs = local_refs(product, git_dir)
    mark = fingerprint(product.model_dump_json(include={"upstream", "links"}), repr(refs))
    if mark == known:
        return None
    repository = Repository(git_dir, refs.heads, refs.tags)
    files = tree.notes_files(repository, refs, upstream.notes)
    return Fetched(
        documents=tuple(tree.read_documents(product, repository, files)),
        fingerprint=mark,
        tags=tree.read_tags(product, repository) or None,
        newest_commit=tree.newest_commit(repository, repository.heads),
        repository=repository if upstream.history and not repository.is_shallow else None,
    )
