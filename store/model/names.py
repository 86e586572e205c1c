"""Telling the names of things in a program from ordinary words."""

import re
from functools import lru_cache

_CODE_LIKE = re.compile(r"\w[_/]\w|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|^--\w|\w\.so$|[a-z]-[a-z]+-[a-z]")


@lru_cache(maxsize=4096)
def is_distinctive(name: str) -> bool:
    """Whether this can only be a name: `bf_window` and `MaxTime`, but not `Comment`."""
    return bool(_CODE_LIKE.search(name))
