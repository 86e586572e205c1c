"""Which release tags contain a commit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations

from store.model.product import Product
from store.model.versions import Series, Version


@dataclass(frozen=True, slots=True)
class Ancestry:
    """The first tag of some series, and the tag from which on every series has it."""

    backports: tuple[Version, ...] = ()
    onward: Version | None = None

    def __str__(self) -> str:
        """As it is stored: "22.05.9 23.02.1+"."""
        labels = " ".join(map(str, self.firsts))
        if self.onward:
            return f"{labels}+"
        return labels

    @classmethod
    def parse(cls, text: str, product: Product) -> "Ancestry":
        versions = tuple(filter(None, map(product.version, text.removesuffix("+").split())))
        if text.endswith("+"):
            return cls(versions[:-1], versions[-1])
        return cls(versions)

    @classmethod
    def union(cls, parts: Iterable["Ancestry"]) -> "Ancestry":
        """The tags that contain any of several commits."""
        parts = list(parts)
        if len(parts) == 1:
            return parts[0]
        onward = min((part.onward for part in parts if part.onward), default=None)
        return cls._of([version for part in parts for version in part.backports], onward)

    @classmethod
    def intersection(cls, parts: Sequence["Ancestry"]) -> "Ancestry":
        """The tags that contain all of several commits."""
        if len(parts) == 1:
            return parts[0]
        firsts = {version for part in parts for version in part.firsts}
        shared = [version for version in firsts if all(part.contains(version) for part in parts)]
        onwards = [part.onward for part in parts if part.onward]
        if len(onwards) < len(parts):
            return cls._of(shared, None)
        return cls._of(shared, max(onwards))

    @staticmethod
    def are_separate(parts: Iterable["Ancestry"]) -> bool:
        """Whether no tag contains two of the commits."""
        return not any(
            one.contains(first) for one, other in permutations(parts, 2) for first in other.firsts
        )

    @classmethod
    def _of(cls, backports: Iterable[Version], onward: Version | None) -> "Ancestry":
        """Keeps only the first tag of each series."""
        firsts: dict[Series, Version] = {}
        for version in sorted(backports):
            if onward and version.series == onward.series:
                onward = min(onward, version)
            elif not onward or version < onward:
                firsts.setdefault(version.series, version)
        return cls(tuple(firsts.values()), onward)

    @property
    def firsts(self) -> tuple[Version, ...]:
        if self.onward:
            return (*self.backports, self.onward)
        return self.backports

    def contains(self, version: Version) -> bool:
        # A move asks this a thousand times, and keys compare faster than their versions.
        if self.onward and self.onward.key <= version.key:
            return True
        for first in self.backports:
            if first.series == version.series and first.key <= version.key:
                return True
        return False
