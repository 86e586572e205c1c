"""What the notes often leave out: defaults that the manual states anew, and changes to a C API."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from store.model.facts import BareFact, Name, is_present, present_in_any, settled_position
from store.model.versions import Version
from store.rules.facts.paragraphs import default_sentences, default_values


@dataclass(frozen=True, slots=True)
class NewDefault:
    name: Name
    since: Version  # the first release after the older one that is like the newer one
    before: str  # the manual's sentences
    after: str


@dataclass(frozen=True, slots=True)
class Differences:
    """Each list is in order of release, and then of name."""

    defaults: Sequence[NewDefault] = ()
    removed: Sequence[str] = ()  # C names
    redeclared: Sequence[str] = ()


class _Paragraph(NamedTuple):
    """Only what it says of a default."""

    name: Name
    present: int
    values: list[str]
    sentences: str


# The lifetime of each declaration that a C name has had.
_Declarations = tuple[int, ...]


class DifferenceHistory:
    """Holds only what ever changed, which is a small part of the manual.

    A paragraph of the manual that speaks of no default comes without its text.
    """

    def __init__(
        self, releases: Sequence[Version], manual: Sequence[BareFact], symbols: Iterable[BareFact]
    ) -> None:
        self._releases = releases
        with_default = Counter(run.name.lower() for run in manual if run.detail)
        reworded = (run for run in manual if with_default[run.name.lower()] > 1)
        items = _wordings_by_name(reworded, fold=str.lower)
        self._items = list(filter(None, map(_with_several_defaults, items)))
        self._symbols: dict[_Declarations, list[BareFact]] = defaultdict(list)
        for wordings in _wordings_by_name(symbols, fold=str):
            declarations = tuple(wording.present for wording in wordings)
            self._symbols[declarations].append(wordings[-1]._replace(detail=""))

    def between(self, older: Version, newer: Version) -> Differences:
        """Empty if the older release predates all that were read."""
        start = bisect_right(self._releases, older) - 1
        end = bisect_right(self._releases, newer) - 1
        if not 0 <= start < end:
            return Differences()
        defaults = [found for item in self._items for found in self._new_default(item, start, end)]
        defaults.sort(key=lambda found: (found.since.key, found.name.scope, found.name.name))
        removed = []
        redeclared = []
        for declarations, symbols in self._symbols.items():
            before = [present for present in declarations if is_present(present, start)]
            after = [present for present in declarations if is_present(present, end)]
            if before and not after:
                since = settled_position(present_in_any(declarations), start, end)
                removed += [(since, symbol.scope, symbol.name) for symbol in symbols]
            elif len(before) == len(after) == 1 and before != after:
                since = settled_position(after[0], start, end)
                redeclared += [(since, symbol.scope, symbol.name) for symbol in symbols]
        return Differences(
            defaults,
            [name for _, _, name in sorted(removed)],
            [name for _, _, name in sorted(redeclared)],
        )

    def _new_default(
        self, item: Sequence[_Paragraph], start: int, end: int
    ) -> Iterator[NewDefault]:
        before = [paragraph for paragraph in item if is_present(paragraph.present, start)]
        after = [paragraph for paragraph in item if is_present(paragraph.present, end)]
        if not len(before) == len(after) == 1:
            return
        (old,), (new,) = before, after
        if old.values and new.values and old.values[0] not in new.values:
            alike = [paragraph.present for paragraph in item if new.values[0] in paragraph.values]
            since = self._releases[settled_position(present_in_any(alike), start, end)]
            yield NewDefault(new.name, since, old.sentences, new.sentences)


def _wordings_by_name(
    runs: Iterable[BareFact], fold: Callable[[str], str]
) -> Iterator[list[BareFact]]:
    """A wording that came back has several runs, which become one fact.

    `fold` gives the spelling by which names are told apart.
    """
    by_name: dict[tuple[str, str], dict[tuple[str, str], BareFact]] = defaultdict(dict)
    for run in runs:
        wordings = by_name[fold(run.scope), fold(run.name)]
        if earlier := wordings.get((run.name, run.detail)):
            run = run._replace(present=run.present | earlier.present)
        wordings[run.name, run.detail] = run
    return (list(wordings.values()) for wordings in by_name.values())


def _with_several_defaults(wordings: Sequence[BareFact]) -> list[_Paragraph]:
    """The paragraphs of one item of the manual, or none if its default never changed."""
    if sum(bool(wording.detail) for wording in wordings) < 2:
        return []
    stated = [default_values(wording.detail) for wording in wordings]
    if len({values[0] for values in stated if values}) < 2:
        return []
    paragraphs = []
    for wording, values in zip(wordings, stated, strict=True):
        name = Name(wording.kind, wording.name, wording.scope)
        sentences = " ".join(default_sentences(wording.detail))
        paragraphs.append(_Paragraph(name, wording.present, values, sentences))
    return paragraphs
