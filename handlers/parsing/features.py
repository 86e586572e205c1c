"""What each fitted model sees of a marked question. A feature is a name that is there or not."""

import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from itertools import chain, pairwise

from handlers.parsing.filters import TOPIC_ENDING, TYPE_WORDS
from handlers.parsing.marks import NAMED_VERSIONS, Marked, Tag, Token
from handlers.parsing.seeks import kinds_sought
from store.search.words import plain, stem

# The first that fits is an identifier's shape.
_SHAPES = {
    "<flag>": r"--?[a-zA-Z].*",
    "<topic>": rf"\w.*{TOPIC_ENDING.pattern}",
    "<endpoint>": r"/\w+/v?\d.*|/\w+",
    "<file>": r"/.*|.*\.(?:conf|log|yaml|so|h)",
    "<time>": r".*\d\d:\d\d.*",
    "<year>": r"20\d\d(?:-\d\d){0,2}",
    "<number>": r"\d[\d.]*",
    "<setting>": r".*=.*",
    "<variable>": r"[A-Z0-9]+_[A-Z0-9_]+",
    "<c-name>": r".*(?:\(\)|_t)",
    "<plugin>": r"[a-z_]{3,}/\w{2,}",
    "<snake>": r".*_.*",
    "<camel>": r"[A-Z]\w*[a-z][A-Z]\w*|[A-Z]{2,}[a-z]{3}\w*",
}
_ANY_SHAPE = re.compile("|".join(f"({pattern})" for pattern in _SHAPES.values()))
TOPIC_SHAPES = {*_SHAPES, "<quotation>"} - {"<number>", "<year>", "<time>"}
_NEGATING = """
    apart aside besides but drop except exclude hide ignore leave minus no non not omit other skip
    without
"""
_NEGATIONS = frozenset(map(stem, _NEGATING.split()))
_BOUNDARIES = frozenset("?.,;:+&!\n")
_JOINTS = _BOUNDARIES | {"and", "also", "plus"}
_ENDS_OF_A_CLAUSE = _BOUNDARIES | {"so", "but"}
_LIST_JOINTS = frozenset([",", "&", "+", "and", "or"])
_LIST_ITEMS = ({"<cluster>"}, {"<version>", "<series>"}, {"<advisory>"}, {"<ticket>"})
_MOST_TOKENS = 120


class Features:
    """`common` has the words that the table uses often. Any other is rare, as a symptom's are."""

    def __init__(self, marked: Marked, common: Container[str]) -> None:
        self._marked = marked
        self._tokens = marked.tokens
        self._components = _stems_of((marked.products.likeliest.components,))
        self._common = common
        self.words = [word_of(token) for token in marked.tokens]
        self._classes = [self._class_of(word) for word in self.words]
        self._named_versions = [token for token in marked.tokens if token.tag in NAMED_VERSIONS]

    def of_question(self) -> list[str]:
        words, classes = self._ends(self.words), self._ends(self._classes)
        typed = [token.value.lower() for token in self._tokens]
        features = [*words, *classes]
        # A stem hides the tense, and "upgrade prod" is not "upgraded prod".
        features += [f"{word}." for word in typed if word.endswith(("ed", "ing"))]
        features += [f"{word[:4]}~" for word in words if word.isalpha() and len(word) > 3]
        for sequence in (["^", *words, "$"], ["^", *classes, "$"]):
            features += map(" ".join, pairwise(sequence))
        features += map(" ".join, zip(classes, classes[1:], classes[2:], strict=False))
        features += map(" _ ".join, zip(classes, classes[2:], strict=False))
        features += [f"asks {word}" for word in self._last_clause()]

        versions = min(len(self._named_versions), 3)
        rare = min(classes.count("<rare>"), 4)
        features += [
            f"versions {versions}",
            f"rare {rare}",
            f"versions {versions} rare {min(rare, 2)}",
            f"length {min(len(words).bit_length(), 5)}",
            f"platforms {bool(self._marked.products.likeliest.platforms)}",
        ]
        features += [f"versions {versions} {word}" for word in set(classes)]
        features += [f"seeks:{kind}" for kind in kinds_sought(self._marked.text)]
        for quotation in self._marked.values(Tag.QUOTATION):
            quoted_words = re.findall(r"[a-z]+:?", quotation.lower())
            features += [f"quoted {word}" for word in quoted_words[:8]]
        return features

    def of_version(self, place: int, kind: str) -> Iterator[str]:
        """For the role of a version or cluster in a question of this kind."""
        token = self._tokens[place]
        others = self._named_versions
        position = (
            f"{others.index(token)} of {len(others)}"
            if token in others
            else f"latest and {len(others)}"
        )
        numbers = sorted({_numbers(other) for other in others if other.tag is not Tag.CLUSTER})
        order = numbers.index(_numbers(token)) if _numbers(token) in numbers else token.tag
        facts = [
            position,
            f"order {order} of {len(numbers)}",
            f"{token.tag} of {len(others)}",
            *self._around(place),
        ]
        facts += [f"left {word}" for word in self._up_to_a_version(range(place - 1, -1, -1))]
        facts += [
            f"right {word}" for word in self._up_to_a_version(range(place + 1, len(self.words)))
        ]
        yield from facts
        yield from (f"{kind}: {fact}" for fact in ("", *facts))

    def of_cluster(self, place: int) -> Iterator[str]:
        yield from self._around(place)
        yield f"versions {min(sum(token.is_version for token in self._tokens), 3)}"
        yield f"length {min(len(self.words).bit_length(), 5)}"

    def of_filter_word(self, place: int, kind: str) -> Iterator[str]:
        word = self.words[place]
        before = self._clause_before(place)
        glossary = _stems_of(self._marked.products.likeliest.glossary)
        sort = TYPE_WORDS.get(word) or ("<term>" if word in glossary else self._classes[place])
        negations = [
            distance for distance, other in enumerate(reversed(before)) if other in _NEGATIONS
        ]
        negation = min(negations[0], 4) if negations else None
        yield from (f"word {word}", f"sort {sort}", f"{kind} {sort}", f"negation {negation}")
        yield f"{sort} negation {negation}"
        yield from (
            f"{word in TYPE_WORDS} {fact}"
            for fact in (f"negation {negation}", *self._around(place))
        )

    def of_period(self, start: int, end: int, kind: str) -> Iterator[str]:
        """For whether the date between these offsets narrows a list, or is only background."""
        places = [at for at, token in enumerate(self._tokens) if start < token.end <= end]
        if not places:
            return
        first, last = places[0], places[-1]
        stops = [at for at, word in enumerate(self.words) if word in _ENDS_OF_A_CLAUSE]
        opening = max((at for at in stops if at < first), default=-1) + 1
        closing = min((at for at in stops if at > last), default=len(self.words))
        clause = [*self._classes[opening:first], *self._classes[last + 1 : closing]]
        has_type = not TYPE_WORDS.keys().isdisjoint(clause)
        has_version = any(token.is_version for token in self._tokens[opening:closing])
        is_only_clause = closing - opening >= len(self.words) - 1
        yield from (f"kind {kind}", f"opens {self.words[first]}", f"only clause {is_only_clause}")
        yield from (f"type {has_type}", f"version {has_version}", f"{has_type} {has_version}")
        yield from (f"clause {word}" for word in clause)
        yield from (fact for fact in self._around(first) if "before" in fact)
        yield from (fact for fact in self._around(last) if fact.startswith("after"))

    def of_boundary(self, place: int) -> Iterator[str]:
        """For whether a second question begins with this token."""
        yield from self._around(place)
        yield f"first {self._classes[place]}"
        yield f"across {' '.join(self._classes[place - 1 : place + 1])}"
        yield f"opens {' '.join(self._classes[place : place + 2])}"
        yield f"question opens {' '.join(self._classes[:2])}"
        yield from (f"left {word}" for word in self._classes[:place])
        yield from (f"right {word}" for word in self._classes[place:])

    def rare_places(self) -> list[int]:
        return [place for place, word in enumerate(self._classes) if word == "<rare>"]

    def boundaries(self) -> list[int]:
        inner = range(2, min(len(self.words) - 1, _MOST_TOKENS))
        words = self.words
        places = [
            at
            for at in inner
            if (words[at - 1] in _JOINTS or words[at] in _JOINTS) and words[at] not in ",.?;:!"
        ]
        return [place for place in places if not self._is_within_a_list(place)]

    def lists_of_versions(self) -> list[list[int]]:
        """The places of the versions and clusters that stand in a row, with only joints between."""
        lists: list[list[int]] = [[]]
        for place, token in enumerate(self._tokens):
            if token.tag in NAMED_VERSIONS:
                lists[-1].append(place)
            elif lists[-1] and self.words[place] not in _LIST_JOINTS:
                lists.append([])
        return [places for places in lists if len(places) > 1]

    def _is_within_a_list(self, place: int) -> bool:
        """As between "prod and gpu", or in a row of versions or CVEs."""
        before = [word for word in self.words[:place] if word not in _LIST_JOINTS][-1:]
        after = [word for word in self.words[place:] if word not in _LIST_JOINTS][:1]
        sides = {*before, *after}
        return bool(before and after) and any(sides <= items for items in _LIST_ITEMS)

    def _around(self, place: int) -> Iterator[str]:
        padded = ["^", "^", "^", *self._classes, "$", "$", "$"]
        before, after = padded[place : place + 3], padded[place + 4 : place + 7]
        yield from (
            f"before {before[2]}",
            f"before {before[1]} {before[2]}",
            f"second before {before[1]}",
        )
        yield from (
            f"after {after[0]}",
            f"after {after[0]} {after[1]}",
            f"between {before[2]} {after[0]}",
        )
        yield from (f"near before {word}" for word in self._clause_before(place)[-5:])
        yield from (f"near after {word}" for word in self.words[place + 1 : place + 4])

    def _up_to_a_version(self, places: range) -> Iterator[str]:
        """The nearest words on one side, each with whether it is the very next."""
        for place in places[:4]:
            if self._tokens[place].is_version or self.words[place] in _BOUNDARIES:
                return
            yield self.words[place]
            if place == places[0]:
                yield f"next {self.words[place]}"

    def _clause_before(self, place: int) -> list[str]:
        stops = [at for at in range(place) if self.words[at] in ".?;!\n"]
        return self.words[max(stops, default=-1) + 1 : place]

    def _last_clause(self) -> list[str]:
        return self._clause_before(len(self.words) - 1) + self.words[-1:]

    def _class_of(self, word: str) -> str:
        if word in self._components:
            return "<component>"
        return word if word in self._common or not word[0].isalnum() else "<rare>"

    @staticmethod
    def _ends(words: list[str]) -> list[str]:
        """The question stands before or after a long log, and not inside it."""
        half = _MOST_TOKENS // 2
        return words if len(words) <= _MOST_TOKENS else words[:half] + words[-half:]


def word_of(token: Token) -> str:
    if token.tag is not Tag.WORD:
        return f"<{token.tag}>"
    return _shape_or_stem(token.value)


@lru_cache(maxsize=4096)
def _shape_or_stem(word: str) -> str:
    if match := _ANY_SHAPE.fullmatch(word):
        matched = zip(_SHAPES, match.groups(), strict=True)  # each shape is one group
        return next(shape for shape, text in matched if text is not None)
    return stem(plain(word)) or word


@cache
def _stems_of(lines: tuple[tuple[str, ...], ...]) -> frozenset[str]:
    return frozenset(stem(term.lower()) for term in chain.from_iterable(lines))


def _numbers(token: Token) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", token.value))) if token.tag is not Tag.CLUSTER else ()
