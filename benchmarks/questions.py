"""Fit the parser to the table of questions, and score it on those that it was not fitted on.

    python -m benchmarks.questions [--cross-validate] [--misses] [--write]

Fitting needs scikit-learn (`pip install '.[fit]'`). docs/parsing.md describes the table.
"""

import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from benchmarks.common import argument_parser
from benchmarks.question_table import FOLDER, UNSEEN, Part, Row, Table, score
from benchmarks.question_variants import variant_rows
from handlers.parsing.classify import DATED_KINDS, FILTERED_KINDS, may_be_a_word, may_filter
from handlers.parsing.features import Features, word_of
from handlers.parsing.filters import periods_in
from handlers.parsing.marks import Tag
from handlers.parsing.weights import (
    FILE,
    UNIT,
    Model,
    Weights,
    feature_ids,
    feature_values,
)
from store.search.arrays import known_places

Example = tuple[set[str], str]

MANUAL_REPEATS = 2  # what the manual shows must work
COMMON_FROM = 6  # rows with a word
FREEDOM = 1.0  # how weakly a model is regularised
SMALLEST_WEIGHT = 4  # in UNITs
QUESTION_WORDS = {
    "any",
    "are",
    "can",
    "did",
    "do",
    "does",
    "has",
    "how",
    "in",
    "is",
    "was",
    "what",
    "when",
    "which",
}
JOINTS = (
    "? also ",
    "? and ",
    ", and ",
    " and ",
    ". also ",
    " + ",
    "? ",
    "; ",
    ". and ",
    "? btw ",
    ". Also, ",
)


def fit(table: Table, rows: Sequence[Row]) -> Weights:
    rows = [*rows, *(row for row in rows if row.voice == "manual" for _ in range(MANUAL_REPEATS))]
    parts = [part for row in rows for part in row.parts]
    marked = [table.mark(part.question) for part in parts]
    uses = Counter(word for question in marked for word in set(map(word_of, question.tokens)))
    common = frozenset(word for word, count in uses.items() if count >= COMMON_FROM)
    examples: dict[str, list[Example]] = defaultdict(list)
    for part in parts:
        for model, example in part_examples(table, part, common):
            examples[model].append(example)
    for row in variant_rows(short_parts(rows)):
        examples["split"] += split_examples(table, row, common)
        for model, example in part_examples(table, row.parts[0], common):
            examples[model].append(example)
    for row in symptom_rows():
        examples["kind"].append(
            (set(Features(table.mark(row.question), common).of_question()), "change")
        )
    for row in [*rows, *symptom_rows(), *joined_rows(rows), *rows_with_background(rows)]:
        examples["split"] += split_examples(table, row, common)
    return Weights(common, {name: fit_model(found) for name, found in examples.items()})


def part_examples(table, part, common) -> Iterator[tuple[str, Example]]:
    every_mark = table.mark(part.question)
    marked, labels = table.labelled(part)
    features = Features(marked, common)
    for place, token in enumerate(every_mark.tokens):
        if may_be_a_word(token, every_mark):
            is_cluster = marked.tokens[place].tag is Tag.CLUSTER
            yield (
                "cluster",
                (set(Features(every_mark, common).of_cluster(place)), yes_or_no(is_cluster)),
            )
    yield "kind", (set(features.of_question()), labels.kind)
    if labels.seeks:
        yield "seeks", (set(features.of_question()), labels.seeks)
    if not any(role in ("asked", "start") for role in labels.roles.values()):
        yield "ours", (set(features.of_question()), yes_or_no(labels.is_ours))
    if labels.kind in DATED_KINDS:
        for period in periods_in(marked.text):
            facts = set(features.of_period(*period.span(), labels.kind))
            yield "period", (facts, yes_or_no(period[0] in labels.periods))
    for place, token in enumerate(marked.tokens):
        if token.is_version:
            yield "role", (set(features.of_version(place, labels.kind)), labels.roles[place])
        elif labels.kind in FILTERED_KINDS and may_filter(token):
            use = {True: "only", False: "except", None: "none"}[labels.filter_words.get(place)]
            yield "filter", (set(features.of_filter_word(place, labels.kind)), use)


def symptom_rows() -> list[Row]:
    """The questions that search is fitted on show how varied a symptom can be."""
    files = [FOLDER.with_name("search-questions") / name for name in ("slurm.jsonl", "stack.jsonl")]
    questions = [
        json.loads(line)["question"]
        for file in files
        for line in file.read_text("utf-8").splitlines()
    ]
    return [Row("search", (Part("change", question, {}),)) for question in questions]


def joined_rows(rows: Sequence[Row]) -> Iterator[Row]:
    """Few rows hold two questions, so more are made by joining short ones."""
    chance = random.Random(0)
    parts = [part for part in short_parts(rows) if not is_a_symptom(part)]
    for _ in range(len(rows) // 4):
        first, second = chance.sample(parts, 2)
        yield Row(
            "joined",
            (
                first.with_question(first.question.rstrip("?.") + chance.choice(JOINTS).rstrip()),
                second,
            ),
        )


def rows_with_background(rows: Sequence[Row]) -> Iterator[Row]:
    """A symptom before or after a question is its background, and no second question."""
    chance = random.Random(0)
    parts = short_parts([*rows, *symptom_rows()])
    symptoms = [part.question for part in parts if is_a_symptom(part)]
    questions = [part for part in parts if not is_a_symptom(part)]
    for _ in range(len(rows) // 4):
        part, symptom = chance.choice(questions), chance.choice(symptoms)
        question = part.question.rstrip("?.")
        texts = [
            f"{question}? {symptom}",
            f"{symptom}{chance.choice('.;,')} {question}?",
            f"{symptom} and {chance.choice(symptoms)}. {question}?",
        ]
        yield Row("background", (part.with_question(chance.choice(texts)),))


def short_parts(rows: Sequence[Row]) -> list[Part]:
    """The questions of one clause that stand alone."""
    parts = [
        row.parts[0] for row in rows if len(row.parts) == 1 and 3 < len(row.question.split()) < 14
    ]
    parts = [part for part in parts if part.kind not in ("follow", "thanks", "help", "other")]
    return [part for part in parts if not any(stop in part.question for stop in (". ", "? ", ", "))]


def is_a_symptom(part: Part) -> bool:
    first_word = part.question.lower().split()[0]
    return (
        part.kind in ("change", "message")
        and first_word not in QUESTION_WORDS
        and "?" not in part.question
    )


def split_examples(table: Table, row: Row, common) -> Iterator[Example]:
    marked = table.mark(row.question)
    features = Features(marked, common)
    second_start = None
    if len(row.parts) > 1:
        second_start = len(table.mark(row.parts[0].question).tokens)
    for place in features.boundaries():
        is_split = False
        if second_start:
            # Whether "and also" ends the first question or begins the second makes no difference.
            between = features.words[min(place, second_start) : max(place, second_start)]
            is_split = all(word in ("and", "also", "plus", "btw", "+", ",") for word in between)
        yield set(features.of_boundary(place)), yes_or_no(is_split)


def fit_model(examples: Sequence[Example]) -> Model:
    ids_by_example = [feature_ids(features) for features, _ in examples]
    ids, uses = np.unique(np.concatenate(ids_by_example), return_counts=True)
    ids, uses = ids[uses > 1], uses[uses > 1]
    rarities = np.rint((1 + np.log(len(examples) / uses)) / UNIT).astype(np.int16)

    rows = []
    for example_ids in ids_by_example:
        places = known_places(ids, example_ids)
        values = feature_values(ids[places], rarities[places])
        rows.append(dict(zip(places.tolist(), values.tolist(), strict=True)))
    matrix = DictVectorizer().fit_transform(rows)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    machine = LinearSVC(C=FREEDOM, random_state=0).fit(matrix, [label for _, label in examples])

    table = np.column_stack([machine.coef_, machine.intercept_])
    if len(table) == 1:  # of two labels, it scores the second
        table = np.vstack([-table, table])
    weights = np.rint(table.T / UNIT).astype(np.int16, order="C")
    weights[abs(weights) < SMALLEST_WEIGHT] = 0
    return Model(machine.classes_.tolist(), ids, rarities, weights[:-1], biases=weights[-1])


def yes_or_no(fact: bool) -> str:
    return "yes" if fact else "no"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--cross-validate", action="store_true", help="also score a fifth of the fitted rows"
    )
    parser.add_argument("--misses", action="store_true", help="print that fifth's misses")
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    options = parser.parse_args()
    table = Table()
    rows = [
        row for path in sorted(FOLDER.glob("*.tsv")) if path != UNSEEN for row in table.read(path)
    ]
    if options.cross_validate:
        weights = fit(table, [row for number, row in enumerate(rows) if number % 5])
        print("held out", score(table, rows[::5], weights, sys.stderr if options.misses else None))
    if options.write or not options.cross_validate:
        weights = fit(table, rows)
        print("unseen", score(table, table.read(UNSEEN), weights))
    if options.write:
        weights.save(FILE)


if __name__ == "__main__":
    main()
