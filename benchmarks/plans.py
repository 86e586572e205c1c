"""How many of the things that matter most in a major upgrade are in a plan's first three groups.

    RELBOT_DB=notes.db python -m benchmarks.plans [tuning] [held-out] [--misses] [--lines]

upgrade-labels/ has twenty things for each of Slurm's last six major upgrades, model-labelled
without sight of the ranking. A line of a plan covers a thing if it has every string of one of its
`any_of` lists, whatever their case. The ranking was tuned on `tuning`. Do not tune on `held-out`.
"""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.common import argument_parser, open_store, slurm_notes
from handlers.questions.upgrade.lines import concern_line
from handlers.questions.upgrade.request import witnesses_of
from handlers.text.plain import line_text
from store.rules.upgrade.concerns import Concern, GeneralAdvice
from store.rules.upgrade.plan import Plan, Witnesses, plan_upgrade

LABELS = Path(__file__).with_name("upgrade-labels")
Label = dict[str, Any]


def covering(label: Label, concerns: list[Concern]) -> list[Concern]:
    found = []
    for concern in concerns:
        text = line_text(concern_line(concern)).lower()
        if any(all(string.lower() in text for string in strings) for strings in label["any_of"]):
            found.append(concern)
    return found


def plan_between(older: str, newer: str, witnesses: Witnesses) -> Plan:
    """Between the latest releases of two series, for a site whose settings are not known."""
    releases = witnesses.notes.releases
    latest = {release.version.series_label: release for release in releases.finals()}
    return plan_upgrade(witnesses, latest[older], latest[newer])


def read_labels(name: str) -> dict[tuple[str, str], list[Label]]:
    """By the older and the newer series."""
    by_upgrade = defaultdict(list)
    for line in (LABELS / f"{name}.jsonl").read_text("utf-8").splitlines():
        label = json.loads(line)
        by_upgrade[label["from"], label["to"]].append(label)
    return by_upgrade


def print_miss(label: Label, concerns: list[Concern]) -> None:
    elsewhere = covering(label, concerns)
    places = [f"{concern.consequence.name} {concern.weight}" for concern in elsewhere]
    print(f"  missed: {label['what']} {places}")


def print_line(concern: Concern) -> None:
    text = line_text(concern_line(concern))
    print(f"  {concern.consequence} {concern.weight:4} {text[:170]}")


def score(name: str, witnesses: Witnesses, *, misses: bool, lines: bool) -> None:
    total = covered = by_advice = anywhere = 0
    for (older, newer), labels in read_labels(name).items():
        plan = plan_between(older, newer, witnesses)
        concerns = plan.concerns
        leading = [concern for hop in plan.hops for concern in hop.short_lists]
        missed = []
        for label in labels:
            found = covering(label, leading)
            if not found:
                missed.append(label)
            by_advice += any(isinstance(concern.evidence, GeneralAdvice) for concern in found)
            anywhere += bool(covering(label, concerns))
        hits = len(labels) - len(missed)
        total += len(labels)
        covered += hits
        print(f"{older} to {newer}: {hits} of {len(labels)} in {len(leading)} lines")
        if misses:
            for label in missed:
                print_miss(label, concerns)
        if lines:
            for concern in leading:
                print_line(concern)
    print(f"{name}: {covered} of {total} = {covered / total:.2f} in the first three groups")
    print(
        f"  {by_advice} of them by the advice that every major upgrade gets; "
        f"{anywhere} are in some group's list"
    )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("sets", nargs="*", default=["tuning"], help="tuning or held-out")
    parser.add_argument("--misses", action="store_true", help="print what is not covered")
    parser.add_argument("--lines", action="store_true", help="print the first three groups")
    options = parser.parse_intermixed_args()
    store = open_store()
    witnesses = witnesses_of(slurm_notes(store), store, store.library())
    for name in options.sets:
        score(name, witnesses, misses=options.misses, lines=options.lines)


if __name__ == "__main__":
    main()
