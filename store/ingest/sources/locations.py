"""Where a location that somebody gave points: to this machine, or to a server."""

import os
import re
from pathlib import Path

from store.model.errors import SourceError

# As git has it: a colon before the first slash makes it host:path.
_SSH_ADDRESS = re.compile(r"[^/]+:")


def local_path(location: str) -> Path:
    # Path.expanduser raises for a file named "~notes".
    return Path(os.path.expanduser(location))  # noqa: PTH111


def is_remote(location: str) -> bool:
    if "://" in location:
        return True
    return bool(_SSH_ADDRESS.match(location)) and not local_path(location).exists()


def existing_path(location: str) -> Path:
    path = local_path(location)
    if not path.exists():
        raise SourceError("it does not exist")
    return path


def git_dir_at(location: str) -> Path:
    """The git folder of a bare repository or a work tree."""
    path = existing_path(location)
    if (path / ".git").exists():
        path /= ".git"
    if not (path.is_file() or (path / "HEAD").exists()):
        raise SourceError("it is not a git repository. Load plain files with `relbot ingest`")
    return path
