"""The table of labelled questions, which is the parser's specification."""

import datetime
import tempfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TextIO

from bot.demo import SAMPLE
from handlers.model.query import NotUnderstood
from handlers.parsing.classify import Labels, may_be_a_word
from handlers.parsing.features import word_of
from handlers.parsing.filters import TYPE_WORDS, dates_in, periods_in
from handlers.parsing.marks import Marked, Tag, Token, mark, tidy
from handlers.parsing.parser import Parser
from handlers.parsing.parts import PARTS, parts_by_order
from handlers.parsing.queries import KINDS
from handlers.parsing.weights import Weights
from store.ingest import loading
from store.ingest.sources.files import read_location
from store.model.clusters import Cluster, Installation
from store.search.words import stem
from store.store import Store

FOLDER = Path(__file__).with_name("questions")
UNSEEN = FOLDER / "unseen.tsv"
NOW = datetime.datetime(2027, 1, 4, tzinfo=datetime.UTC)
ROLES = ("asked", "start", "end", "source", "aside", "slurmdbd", "slurmctld", "slurmd", "client")
SITE = dict.fromkeys(("prod", "gpu", "teach", "rocky"), ("slurm", "23.02.5")) | {
    "legacy": ("loadleveler", "5.1.0.12")
}


@dataclass(frozen=True)
class Part:
    """One question of a row."""

    kind: str
    question: str
    slots: dict[str, list[str]]

    def with_question(self, question: str) -> "Part":
        return replace(self, question=question)


@dataclass(frozen=True)
class Row:
    voice: str
    parts: tuple[Part, ...]

    @property
    def question(self) -> str:
        return " ".join(part.question for part in self.parts)


class Table:
    """Reads rows at the site that they were written for, with the demo's notes loaded."""

    def __init__(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            store = Store(Path(folder, "sample.db"))
            loading.ingest(store, read_location(str(SAMPLE)))
            self.library = store.library()
        self.clusters = [
            Cluster(name, (Installation(name, product, version, None, "", NOW),))
            for name, (product, version) in SITE.items()
        ]
        self.mark = cache(lambda question: mark(tidy(question), self.library, self.clusters))

    def read(self, path: Path) -> list[Row]:
        rows = []
        for line in path.read_text("utf-8").splitlines():
            kinds, questions, slots = line.split("\t")
            columns = zip(kinds.split("+"), questions.split("¦"), slots.split("¦"), strict=True)
            rows.append(
                Row(
                    path.stem,
                    tuple(Part(kind, text.strip(), read_slots(its)) for kind, text, its in columns),
                )
            )
        return rows

    def labelled(self, part: Part) -> tuple[Marked, Labels]:
        """What a classifier that made no mistake would give."""
        marked = self.mark(part.question)
        roles = roles_in(part, marked)
        mere_words = [
            place
            for place in roles
            if roles[place] == "none" and may_be_a_word(marked.tokens[place], marked)
        ]
        marked = marked.as_words([marked.tokens[place] for place in mere_words])
        roles = {place: role for place, role in roles.items() if place not in mere_words}
        seeks = part.slots.get("seeks", [""])[0] if part.kind == "change" else ""
        words, is_ours = filter_words(part, marked), "ours" in part.slots
        return marked, Labels(part.kind, roles, words, is_ours, seeks, periods(part, marked))


def read_slots(column: str) -> dict[str, list[str]]:
    slots: dict[str, list[str]] = {}
    for slot in column.split():
        name, _, values = slot.partition("=")
        slots.setdefault(name, []).extend(values.split(","))
    return slots


def roles_in(part: Part, marked: Marked) -> dict[int, str]:
    """In "dbd 24.05, ctld 24.05" one version has two roles. The order says which is which."""
    versions = {
        place: roles_of(token, part, marked)
        for place, token in enumerate(marked.tokens)
        if token.is_version
    }
    of_parts = [place for place, roles in versions.items() if roles[0] in PARTS]
    by_order = parts_by_order([word_of(token) for token in marked.tokens], of_parts)
    return {
        place: by_order[place] if by_order.get(place) in roles else roles[0]
        for place, roles in versions.items()
    }


def roles_of(token: Token, part: Part, marked: Marked) -> list[str]:
    def same(label: str) -> bool:
        version = marked.products.likeliest.version(label.removesuffix(".x"))
        return label == token.value or bool(
            version and version == marked.products.likeliest.version(token.value)
        )

    return [role for role in ROLES if any(map(same, part.slots.get(role, ())))] or ["none"]


def filter_words(part: Part, marked: Marked) -> dict[int, bool]:
    found = {}
    for place, token in enumerate(marked.tokens):
        word = stem(token.value.lower())
        for wanted, topics, types in ((True, "only", "type"), (False, "except", "not_type")):
            is_topic = word in [stem(topic.lower()) for topic in part.slots.get(topics, ())]
            if token.tag in (Tag.WORD, Tag.PRODUCT) and (
                is_topic or TYPE_WORDS.get(word) in part.slots.get(types, ())
            ):
                found[place] = wanted
    return found


def periods(part: Part, marked: Marked) -> tuple[str, ...]:
    """Those of the question's dates that give one end of the row's period."""
    ends = {*part.slots.get("from", ()), *part.slots.get("until", ())}
    return tuple(
        period[0]
        for period in periods_in(marked.text)
        if not ends.isdisjoint(map(str, dates_in(period[0], NOW.date())))
    )


def score(
    table: Table, rows: list[Row], weights: Weights, misses: TextIO | None = None
) -> dict[str, float]:
    """The shares of rows with the right kinds, with those at least offered, and wholly right."""
    parser = Parser(table.library, table.clusters, NOW.date(), weights)
    right_kinds = offered = right_queries = 0
    for row in rows:
        wanted = [parser.query_of(*table.labelled(part)) for part in row.parts]
        readings = parser.readings(row.question, in_conversation=row.parts[0].kind == "follow")
        kinds = [part.kind for part in row.parts]
        right_kinds += [reading.kind for reading in readings] == kinds
        offered += len(readings) == len(kinds) and all(
            KINDS[kind] in (type(reading.query), type(reading.other_query))
            for kind, reading in zip(kinds, readings, strict=True)
        )
        found = [reading.query for reading in readings]
        is_right = list(map(without_topic, found)) == list(map(without_topic, wanted))
        right_queries += is_right
        if misses and not is_right:
            print(
                row.question,
                *(f"    {query}" for query in (*wanted, *found)),
                sep="\n",
                file=misses,
            )
    counts = {"kind": right_kinds, "kind or its button": offered, "whole query": right_queries}
    return {"rows": len(rows)} | {
        name: round(count / len(rows), 3) for name, count in counts.items()
    }


def without_topic(query: object) -> object:
    """The table does not say where a topic begins and ends."""
    if isinstance(query, NotUnderstood):
        return NotUnderstood()
    return replace(query, topic="", seeks=()) if hasattr(query, "topic") else query
