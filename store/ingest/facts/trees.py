"""Which versions each file had across a list of releases."""

from typing import NamedTuple

from store.ingest.sources.git import Repository
from store.ingest.sources.tree import differences, empty_tree
from store.model.facts import bits


class FileHistory(NamedTuple):
    path: str
    blobs: dict[str, int]  # for each blob id, a bit for each release that has it


def file_histories(repository: Repository, commits: dict[int, str]) -> list[FileHistory]:
    """`commits` are by their release's position.

    Each tree is compared with the one before, so few files are listed.
    """
    positions = sorted(commits)
    wanted = sum(1 << position for position in positions)
    histories: dict[str, dict[str, int]] = {}
    previous = empty_tree(repository)
    for position in positions:
        from_here_on = wanted & bits(position, positions[-1])
        for path, old_blob, new_blob in differences(repository, previous, commits[position]):
            blobs = histories.setdefault(path, {})
            if old_blob:
                blobs[old_blob] &= ~from_here_on
            if new_blob:
                blobs[new_blob] = blobs.get(new_blob, 0) | from_here_on
        previous = commits[position]
    return [FileHistory(path, blobs) for path, blobs in sorted(histories.items()) if blobs]
