"""From a question's words to the changes that answer it. Only `Searcher` needs numpy and the embedding model."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from store.search.searcher import Searcher

__all__ = ["Searcher"]

# numpy would start a spinning thread for each core of a head node, for products too small to gain from a second one.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def __getattr__(name: str) -> object:
    if name != "Searcher":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from store.search.searcher import Searcher

    return Searcher
