"""Which of a repository's branches and tags matter to a product."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from store.ingest.sources.git import Repository, read_git
from store.model.errors import SourceError
from store.model.product import Product

_ORIGIN = "refs/remotes/origin/"


@dataclass(frozen=True, slots=True)
class Refs:
    """Object ids by short name."""

    # The default branch, then the maintenance branches from the newest down.
    heads: Mapping[str, str]
    tags: Mapping[str, str]
    # The last tag of each series that has no branch, from the newest down.
    # Upstream may have deleted it.
    branchless: tuple[str, ...] = ()

    @property
    def by_full_name(self) -> dict[str, str]:
        heads = {f"refs/heads/{name}": oid for name, oid in self.heads.items()}
        tags = {f"refs/tags/{name}": oid for name, oid in self.tags.items()}
        return heads | tags


def choose_refs(product: Product, refs: Mapping[str, str], head: str) -> Refs:
    """Pick from object ids by full ref name.

    `head` is the branch that the repository calls its default.
    """
    branches = _under("refs/heads/", refs)
    maintenance = sorted(
        filter(product.is_maintenance_branch, branches), key=_in_number_order, reverse=True
    )
    # HEAD may dangle, or be whichever maintenance branch somebody last checked out.
    candidates = ["main", "master", *maintenance]
    if head not in maintenance:
        candidates.insert(0, head)
    default = next((name for name in candidates if name in branches), None)
    if default is None:
        raise SourceError("it has no default branch")
    tags = {
        name: oid for name, oid in sorted(_under("refs/tags/", refs).items()) if product.tag(name)
    }
    return Refs(
        heads={name: branches[name] for name in (default, *maintenance)},
        tags=tags,
        branchless=_last_tags_without_branch(product, tags, maintenance),
    )


def open_repository(product: Product, git_dir: Path) -> tuple[Repository, Refs]:
    """A repository on disk, seen through the refs that matter to the product."""
    refs = local_refs(product, git_dir)
    return Repository(git_dir, refs.heads, refs.tags), refs


def local_refs(product: Product, git_dir: Path) -> Refs:
    """The refs of a repository on disk.

    Of a branch and its namesake under origin/, the later commit counts.
    """
    fields = "--format=%(refname) %(objectname) %(symref) %(HEAD)"
    listing = read_git(
        git_dir, "for-each-ref", "--sort=committerdate", fields, "refs/heads", "refs/tags", _ORIGIN
    )
    refs = {}
    checked_out = origin_head = ""
    for line in listing.decode(errors="replace").splitlines():
        name, oid, target, mark = line.split(" ", 3)
        if name == f"{_ORIGIN}HEAD":
            origin_head = target.removeprefix(_ORIGIN)
        else:
            refs[name.replace(_ORIGIN, "refs/heads/", 1)] = oid
        if mark == "*":
            checked_out = name.removeprefix("refs/heads/")
    return choose_refs(product, refs, origin_head or checked_out)


def _last_tags_without_branch(
    product: Product, tags: Iterable[str], branches: Iterable[str]
) -> tuple[str, ...]:
    if not product.upstream or not product.upstream.branches:
        return ()  # every release is made from the default branch
    with_branch = {_numbers(name)[:2] for name in branches}
    names = {version: name for name in tags if (version := product.tag(name))}
    last_of_series = {version.series: names[version] for version in sorted(names)}
    return tuple(
        name for series, name in reversed(last_of_series.items()) if series not in with_branch
    )


def _under(prefix: str, refs: Mapping[str, str]) -> dict[str, str]:
    return {name.removeprefix(prefix): oid for name, oid in refs.items() if name.startswith(prefix)}


def _numbers(name: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", name)))


def _in_number_order(name: str) -> tuple[tuple[int, ...], str]:
    return _numbers(name), name
