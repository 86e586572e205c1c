"""From a question's words to the changes that answer it. Only `Searcher` needs numpy and the embedding model."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from store.search.searcher import Searcher

__all__ = ["Searcher"]


def __getattr__(name: str) -> object:
    if name != "Searcher":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from store.search.searcher import Searcher

    return Searcher
