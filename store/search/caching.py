"""A cache for one object's method that does not keep the object alive."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast
from weakref import WeakMethod

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def cached_method(method: Callable[Arguments, Result], size: int) -> Callable[Arguments, Result]:
    """For the method's own object to keep.

    A plain `lru_cache` of the method would make a cycle. `serve` freezes what it has loaded, so
    that cycle would hold all the old notes in memory after a sync.
    """
    reference = WeakMethod(method)

    @lru_cache(size)
    def cached(*arguments: Hashable) -> Result:
        return cast("Callable[..., Result]", reference())(*arguments)

    return cast("Callable[Arguments, Result]", cached)
