"""Recall and precision of "breaks something" on Slurm's notes, and how long classifying takes.

    RELBOT_DB=notes.db python -m benchmarks.breaks [--misses]

The labels in breaks.tsv are model-labelled, and name each entry by a hash of its wording. "Yes"
means that a site that upgrades may have to change its configuration, scripts, plugins or build.
Bug fixes, additions, and changes to logs, documents and inner workings are "no".

`random` is drawn from all entries but the generated API rows; `major` from RELEASE_NOTES and the
lists of .0 releases. Both were labelled after the rules were written: do not tune on them. The
rules were fitted to `tuned`, which shows only whether a change undoes something.
"""

import csv
import hashlib
import time
from collections import defaultdict
from pathlib import Path

from msgspec import structs

from benchmarks.common import argument_parser, open_store, slurm_notes
from store.ingest.classify.breaking import breaks
from store.ingest.classify.component import component_of
from store.ingest.classify.kinds import kind_of
from store.model.changes import Entry, Kind
from store.model.text import wording
from store.rules.notes import ProductNotes
from store.rules.references import cves_in, tickets_in


def name_of(entry: Entry) -> str:
    return hashlib.sha256(wording(entry.text).encode()).hexdigest()[:12]


def is_called_breaking(entry: Entry) -> bool:
    """By the classifier as it is now, not as it was when the notes were published."""
    if entry.api:
        return breaks(entry)
    kind = kind_of(entry.text, entry.scope, entry.heading, notice=entry.kind is Kind.NOTICE)
    return breaks(structs.replace(entry, kind=kind))


def seconds_to_classify(notes: ProductNotes) -> float:
    start = time.process_time()
    for change in notes.changes:
        for entry in change.entries:
            if not entry.api:
                kind_of(entry.text, entry.scope, entry.heading)
            breaks(entry)
        component_of(change.first_entry, notes.product)
        cves_in(change.text)
        tickets_in(change.text, notes.product)
    return time.process_time() - start


def report(sample: str, labels: list[tuple[Entry | None, bool]], *, misses: bool) -> None:
    """`labels` has None for an entry that the notes lack."""
    results = [(entry, label, is_called_breaking(entry)) for entry, label in labels if entry]
    labelled = sum(label for _, label, _ in results)
    called = sum(call for _, _, call in results)
    right = sum(label and call for _, label, call in results)
    print(
        f"{sample}: {len(results)} of {len(labels)} entries found; "
        f"recall {right}/{labelled} = {right / max(labelled, 1):.2f}, "
        f"precision {right}/{called} = {right / max(called, 1):.2f}"
    )
    if not misses:
        return
    for entry, label, call in results:
        if label and not call:
            print(f"  missed: {entry.text[:150]}")
        elif call and not label:
            print(f"  false alarm: {entry.text[:150]}")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--misses", action="store_true", help="print the entries judged wrongly")
    options = parser.parse_args()
    notes = slurm_notes(open_store())
    entries = [entry for change in notes.changes for entry in change.entries]
    print(f"{len(entries):,} entries classified in {seconds_to_classify(notes):.2f} s")
    by_name = {name_of(entry): entry for entry in entries}
    samples = defaultdict(list)
    with Path(__file__).with_suffix(".tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            samples[row["sample"]].append((by_name.get(row["entry"]), row["breaks"] == "yes"))
    for sample, labels in samples.items():
        report(sample, labels, misses=options.misses)


if __name__ == "__main__":
    main()
