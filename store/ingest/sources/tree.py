"""Reading notes and tags out of a repository, in batches."""

import datetime
import io
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from store.ingest.sources.fetched import Tag
from store.ingest.sources.git import Repository, lines
from store.ingest.sources.refs import Refs
from store.model.documents import RawDocument
from store.model.errors import RelbotError, SourceError
from store.model.limits import check_document_size
from store.model.product import Product
from store.model.versions import Version

# Bounds the memory that one git process's output takes.
_BLOBS_AT_ONCE = 64


class FileDifference(NamedTuple):
    """A blob id is empty where the path is absent, a symlink or a submodule."""

    path: str
    old_blob: str
    new_blob: str


@dataclass(frozen=True, slots=True)
class NotesFile:
    ref: str  # the branch or tag that has it
    commit: str
    path: str
    blob: str


def empty_tree(repository: Repository) -> str:
    return repository.run("hash-object", "-t", "tree", "--stdin").decode().strip()


def differences(
    repository: Repository, older: str, newer: str, patterns: Sequence[str] = ()
) -> list[FileDifference]:
    """The paths that differ between two trees, or those of them that match the glob patterns."""
    pathspecs = [f":(glob){pattern}" for pattern in patterns]
    listing = repository.run("diff-tree", "-r", "-z", older, newer, "--", *pathspecs)
    fields = listing.decode(errors="replace").split("\0")
    found = []
    for summary, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old_blob, new_blob, _status = summary.removeprefix(":").split()
        found.append(
            FileDifference(path, _if_file(old_mode, old_blob), _if_file(new_mode, new_blob))
        )
    return found


def _if_file(mode: str, blob: str) -> str:
    if mode.startswith("100"):
        return blob
    return ""


def notes_files(
    repository: Repository, commits: Mapping[str, str], patterns: Sequence[str]
) -> list[NotesFile]:
    """Each distinct notes file once, under the first ref that has it.

    `commits` are by the ref's name.
    """
    # Unlike ls-tree, a diff against the empty tree understands globs.
    nothing = empty_tree(repository)
    files: dict[str, NotesFile] = {}
    for ref, commit in commits.items():
        for path, _, blob in differences(repository, nothing, commit, patterns):
            if blob:
                files.setdefault(blob, NotesFile(ref, commit, path, blob))
    return list(files.values())


def branchless_commits(repository: Repository, refs: Refs) -> dict[str, str]:
    """The last release of each series that has no branch, by the name of its tag."""
    commits = _peeled(repository, [refs.tags[name] for name in refs.branchless])
    return {name: commit for name, commit in zip(refs.branchless, commits, strict=True) if commit}


def lacks_notes(repository: Repository, commit: str, patterns: Sequence[str]) -> bool:
    """Whether a partial clone lacks any of a commit's notes files, or the trees that list them."""
    if missing_trees(repository, [commit]):
        return True
    blobs = {file.blob for file in notes_files(repository, {commit: commit}, patterns)}
    return bool(missing_blobs(repository, blobs))


def read_documents(
    product: Product, repository: Repository, files: Sequence[NotesFile]
) -> Iterator[RawDocument]:
    blobs = [file.blob for file in files]
    sizes = _object_sizes(repository, blobs)
    for file in files:
        _check_readable(file, sizes.get(file.blob))
    for file, data in zip(files, contents(repository, blobs), strict=True):
        yield _document(product, file, data)


def contents(repository: Repository, blobs: Sequence[str]) -> Iterator[bytes]:
    for start in range(0, len(blobs), _BLOBS_AT_ONCE):
        batch = blobs[start : start + _BLOBS_AT_ONCE]
        output = io.BytesIO(repository.run("cat-file", "--batch", "--buffer", stdin=lines(batch)))
        for _ in batch:
            size = int(output.readline().split()[-1])
            yield output.read(size)
            output.readline()


def _document(product: Product, file: NotesFile, data: bytes) -> RawDocument:
    branch, name = "", file.path
    if product.is_maintenance_branch(file.ref) or product.tag(file.ref):
        branch, name = file.ref, f"{file.ref}:{file.path}"
    url = None
    if template := product.links.file:
        url = template.replace("{ref}", file.commit).replace("{path}", quote(file.path))
    return RawDocument(origin=f"git:{name}", name=name, data=data, url=url, branch=branch)


def _check_readable(file: NotesFile, size: int | None) -> None:
    if size is None:
        raise SourceError(
            f"it is a partial clone that lacks {file.ref}:{file.path}. "
            "Use one made without --filter"
        )
    try:
        check_document_size(size)
    except RelbotError as error:
        raise SourceError(f"{file.ref}:{file.path}: {error}") from error


def _object_sizes(repository: Repository, oids: Iterable[str]) -> dict[str, int]:
    """The sizes of those of the objects that are present."""
    listing = repository.run(
        "cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)", stdin=lines(oids)
    )
    sizes = {}
    for line in listing.decode().splitlines():
        oid, size = line.split()
        if size != "missing":
            sizes[oid] = int(size)
    return sizes


def missing_blobs(repository: Repository, blobs: Collection[str]) -> list[str]:
    return sorted(set(blobs) - _object_sizes(repository, blobs).keys())


def missing_history(repository: Repository, paths: Sequence[str]) -> list[str]:
    """The trees, and past versions of some files, that a partial clone lacks."""
    if not repository.is_partial:
        return []
    every_commit = ("--full-history", "--sparse", "--all")
    if paths:
        return _missing_objects(repository, *every_commit, "--", *paths)
    return _missing_objects(repository, *every_commit, "--filter=blob:none")


def missing_trees(repository: Repository, commits: Iterable[str]) -> list[str]:
    return _missing_objects(repository, "--filter=blob:none", "--no-walk", *commits)


def _missing_objects(repository: Repository, *selection: str) -> list[str]:
    listing = repository.run("rev-list", "--objects", "--quiet", "--missing=print", *selection)
    return [line[1:] for line in listing.decode().splitlines() if line.startswith("?")]


def read_tags(product: Product, repository: Repository) -> dict[str, Tag]:
    """Release tags by version label, each dated the day it was made in its maker's time zone.

    Of two tags for one version the earlier counts: either may be installed, and only what the
    earlier has is in both.
    """
    fields = "--format=%(objectname) %(refname:strip=2) %(creatordate:short)"
    listing = repository.run("for-each-ref", "--sort=creatordate", fields, "refs/tags")
    rows = [line.split(" ") for line in listing.decode().splitlines()]
    commits = _peeled(repository, [oid for oid, _, _ in rows])
    tags: dict[Version, Tag] = {}
    for (_, name, date), commit in zip(rows, commits, strict=True):
        version = product.tag(name)
        if not version or not commit:
            continue
        if date:
            day = datetime.date.fromisoformat(date)
        else:  # the oldest annotated tags have no tagger
            day = newest_commit(repository, [commit])
        tags.setdefault(version, Tag(name, commit, day))
    return {version.label: tags[version] for version in sorted(tags)}


def _peeled(repository: Repository, tags: Sequence[str]) -> list[str | None]:
    """The commit that each tag object leads to, if it leads to one."""
    request = lines(f"{oid}^{{commit}}" for oid in tags)
    listing = repository.run("cat-file", "--batch-check=%(objectname)", stdin=request)
    answers = listing.decode().splitlines()
    return [None if answer.endswith("missing") else answer for answer in answers]


def newest_commit(repository: Repository, commits: Iterable[str]) -> datetime.date:
    day = repository.run("log", "--no-walk", "--format=%cs", *commits, "--").split()[0]
    return datetime.date.fromisoformat(day.decode())
