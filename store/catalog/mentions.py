"""Finding products' names in text. `Catalog.mentions` is the way in."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from store.model.product import Product

# `letters` is the part of a word before any digit, which libmunge and libmunge2 share.
_WORD = re.compile(r"(?=[^\W_])(?P<letters>[^\W\d_]*)[^\W_]*")
_SEPARATORS = (" ", "-")
_JOINED_BEFORE = ("/", ".", "=", "-", "_")
_JOINED_AFTER = re.compile(r"[\w/=]|[.-][a-z]|-\w+\.[a-z]")  # the last as in slurm-4711.out
_POSSESSIVE = re.compile(r"['’]s\b")
_CONTRACTION = re.compile(r"\w['’]")
# What may follow the name in a package's, up to its version: "-libs" in munge-libs-0.5.13.
_REST_OF_PACKAGE = re.compile(
    r"""
    (?P<rest> (?:\d{1,2}(?:t64)?)? (?:-[a-z][a-z\d]{0,20}){0,4} )
    (?:\.(?:x86_64|aarch64|ppc64le|noarch)|:(?:amd64|arm64))?
    (?P<separator>[-_/@=]|[ \t]+)
    v?(?:\d+:)?\d+\.\d
    """,
    re.X,
)
_VERSION_DIGITS = re.compile(r"\d+\.\d")


@dataclass(frozen=True, slots=True)
class Mention:
    product: Product
    start: int
    end: int  # after any "'s", and after a package's whole name, but before its version

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


class NameIndex:
    """Every spelling of some products' names, looked up by its first word."""

    def __init__(self, products: Iterable[Product]) -> None:
        self._spellings: dict[str, dict[str, Product]] = {}
        for product in products:
            for name in (*product.aliases, product.title, product.name):
                for spelling in _spellings_of(name):
                    self._spellings.setdefault(_first_letters(spelling), {})[spelling] = product

    def mentions(self, text: str) -> Iterator[Mention]:
        lowered = _lower_in_place(text)
        position = 0
        for word in _WORD.finditer(lowered):
            if word["letters"] not in self._spellings or word.start() < position:
                continue
            if mention := self._mention_at(lowered, word):
                position = mention.end
                yield mention

    def _mention_at(self, text: str, word: re.Match[str]) -> Mention | None:
        start = word.start()
        spellings = self._spellings[word["letters"]]
        # The longest first, so that flux-sched is not taken for Flux.
        for spelling in sorted(spellings, key=len, reverse=True):
            if not text.startswith(spelling, start):
                continue
            product = spellings[spelling]
            end = start + len(spelling)
            for read in (_as_word, _as_package):
                if mention := read(product, text, start, end):
                    return mention
        return None


def _spellings_of(name: str) -> set[str]:
    """Open MPI is also open-mpi and openmpi. A name is never split: "on demand" names nothing."""
    words = name.lower().replace("-", " ").split()
    return {separator.join(words) for separator in (*_SEPARATORS, "")}


def _first_letters(spelling: str) -> str:
    word = _WORD.match(spelling)
    if word is None:
        return ""
    return word["letters"]


def _lower_in_place(text: str) -> str:
    """Lower case with every character in its place, which str.lower alone does not promise."""
    return text.replace("İ", "I").lower()


def _as_word(product: Product, text: str, start: int, end: int) -> Mention | None:
    """The name as a word of its own: not in auth/slurm or slurm.conf, nor the "ll" of "we'll"."""
    if text.endswith(_JOINED_BEFORE, 0, start) or _JOINED_AFTER.match(text, end):
        return None
    if start >= 2 and _CONTRACTION.match(text, start - 2):
        return None
    package = _REST_OF_PACKAGE.match(text, end)
    if package and not package["separator"].isspace():
        return None
    if possessive := _POSSESSIVE.match(text, end):
        end = possessive.end()
    return Mention(product, start, end)


def _as_package(product: Product, text: str, start: int, end: int) -> Mention | None:
    """The name of a package or module, which a version follows: slurm-23.02.7-1, openmpi/4.1.6."""
    if text.endswith(("-", "_", "."), 0, start):
        return None
    if _VERSION_DIGITS.match(text, end):  # slurm23.02
        return Mention(product, start, end)
    package = _REST_OF_PACKAGE.match(text, end)
    if not package:
        return None
    # In "auth/slurm 23.11" and "MpiDefault=pmix 4.2" it is a plugin.
    if package["separator"].isspace() and text.endswith(_JOINED_BEFORE, 0, start):
        return None
    return Mention(product, start, package.end("rest"))
