"""When a release came out, and which is the latest or the next."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

from handlers.model.answer import Answer, Block, Note, Table, say
from handlers.model.finding import Finding, State
from handlers.model.query import LATEST, LatestRelease, NeighbourRelease, ReleaseDate
from handlers.model.question import Context
from handlers.model.target import Target
from handlers.questions.support import supported_now, supported_series_table
from handlers.text.caveats import known_until, missing_version, staleness, unloaded, which_version
from handlers.text.comparison import Claim, joint_headline, target_table
from handlers.text.wording import behind_phrase, dated, listed, short_list
from store.model.releases import Release
from store.model.text import count
from store.model.versions import Version
from store.rules.notes import ProductNotes

_OLDER = "{who} {is} older"


class _Day(NamedTuple):
    date: datetime.date
    version: Version


def release_dates(query: ReleaseDate, context: Context) -> Answer:
    notes, targets = context.notes(query), context.asked(query)
    if not targets:
        return latest_release(LatestRelease(product=query.product), context)
    answers = [_release_date(notes, target, context) for target in targets]
    if len(answers) == 1:
        return answers[0]
    findings = tuple(finding for answer in answers for finding in answer.findings)
    blocks = list(dict.fromkeys(block for answer in answers for block in answer.blocks))
    firsts = [packs[0] for target in targets if (packs := _packs(notes, target))]
    days = sorted(
        _Day(release.date, release.version)
        for release in firsts
        if release.date and release.released
    )
    if len(targets) == 2:
        if len(days) == 2 and (apart := days[1].date - days[0].date):
            blocks.insert(0, say(f"{days[0].version} came first, by {count(apart.days, 'day')}."))
        headline = ". ".join(answer.headline for answer in answers)
        return Answer("date", headline, tuple(blocks), findings=findings)

    releases = f"{len(targets)} releases of {notes.product.title}"
    headline = f"I have a date for {len(days) or 'none'} of those {releases}"
    if len(days) == len(targets):
        headline = f"Those {releases} came out between {days[0].date} and {days[-1].date}"
    table = target_table(["Came out"], [(target, [_day_cell(notes, target)]) for target in targets])
    caveats: list[Block] = [block for block in blocks if isinstance(block, Note)]
    return Answer("date", headline, (table, *caveats), findings=findings)


def _release_date(notes: ProductNotes, target: Target, context: Context) -> Answer:
    packs = _packs(notes, target)
    if not packs:
        return _never_heard_of(notes, target, context)
    release = packs[0]
    name = f"{notes.product.title} {release.version}"
    if not release.released:
        heading = (
            f"The notes have a heading for {release.version}, but upstream has no such release."
        )
        blocks: tuple[Block, ...] = (
            say(heading, _last_of_series(notes, release)),
            *staleness(context, notes, even_files=True),
        )
        findings = (target.finding(State.UNRELEASED),)
        return Answer("date", f"{name} has not been released", blocks, findings=findings)
    headline = f"The notes give no date for {name}"
    if days := _days(notes, packs):
        headline = f"{name} came out on {days}"
    return Answer("date", headline, findings=(target.finding(State.RELEASED),))


def _day_cell(notes: ProductNotes, target: Target) -> str:
    packs = _packs(notes, target)
    if not packs:
        return "the notes have no such release"
    if not packs[0].released:
        return "not released"
    return _days(notes, packs) or "the notes give no date"


def latest_release(query: LatestRelease, context: Context) -> Answer:
    notes = context.notes(query)
    asked = [version for version in query.asked if version.label != LATEST]
    targets = context.targets(query, asked)
    platform = query.platform or next((target.platform for target in targets), None)
    newest = notes.releases.latest(None, platform)
    if newest is None:
        return Answer(
            "latest", f"The notes have no final release of {notes.product.title}", confidence="none"
        )
    if len(targets) == 1 and targets[0].release is None:
        return missing_version(context, notes, targets[0], "latest")

    found, scope = newest, notes.product.title
    if len(targets) == 1 and not notes.product.linear:
        found = notes.releases.latest(targets[0].version.series, platform) or newest
        if found != newest or targets[0].is_series:
            scope += f" {found.version.series_label}"
    headline = f"The latest {scope} release{_as_of(context, notes, found)} is {dated(notes, found)}"
    blocks: list[Block] = []
    if len(targets) > 1:
        blocks += [_how_far_behind(notes, targets), *supported_now(notes, context)]
        if older := [target for target in targets if _is_older(target, newest)]:
            headline += f"; {joint_headline([Claim(target, _OLDER) for target in older])}"
    else:
        blocks += [
            say(_behind_sentence(notes, target, newest))
            for target in targets
            if not target.is_series
        ]
        supported = supported_series_table(notes, context, "Supported series")
        if found != newest and not supported:
            blocks.append(say(f"The newest series is at {dated(notes, newest)}."))
        blocks += supported
    if found in notes.releases.unloaded():
        blocks += unloaded(notes, [found])
    blocks += staleness(context, notes, even_files=True)
    findings = tuple(_is_released(target) for target in targets)
    return Answer("latest", headline, tuple(blocks), findings=findings)


def _is_older(target: Target, newest: Release) -> bool:
    return target.release is not None and target.release.version < newest.version


def _behind_sentence(notes: ProductNotes, target: Target, newest: Release) -> str:
    if target.release == newest:
        return f"I know of nothing newer than {target.name}."
    later = notes.releases.newer_than(target.exact_version, target.platform)
    return f"{target.name} is {behind_phrase(later)}."


def _how_far_behind(notes: ProductNotes, targets: Sequence[Target]) -> Table:
    rows = []
    for target in targets:
        if target.release is None:
            rows.append((target, ["the notes lack this version", ""]))
            continue
        later = notes.releases.newer_than(target.release.version, target.platform)
        behind = ""
        if not target.is_series:
            behind = str(len(later))
        rows.append((target, [dated(notes, [target.release, *later][-1]), behind]))
    return target_table(["Latest of its series", "Releases behind"], rows)


def neighbours(query: NeighbourRelease, context: Context) -> Answer:
    notes, targets = context.notes(query), context.asked(query)
    if not targets:
        return which_version("date", "what came after VERSION")
    if len(targets) == 1:
        return _neighbours_of(notes, targets[0], context)
    rows, clauses = [], []
    is_any_last = False
    for target in targets:
        before, after = _before_and_after(notes, target)
        is_any_last |= after is None or _ends_its_series(notes, target, after)
        rows.append((target, [_neighbour_cell(notes, before), _neighbour_cell(notes, after)]))
        if after:
            clauses.append(f"{after.version} followed {target.name}")
    blocks: list[Block] = [target_table(["Before it", "After it"], rows)]
    if lacking := [target.name for target in targets if target.release is None]:
        blocks.append(say(f"The notes have no {listed(lacking, 'or')}."))
    if is_any_last:
        blocks += staleness(context, notes, even_files=True)
    headline = f"The releases before and after {short_list(target.name for target in targets)}"
    if len(targets) == len(clauses) == 2:
        headline = "; ".join(clauses)
    return Answer("date", headline, tuple(blocks), findings=tuple(map(_is_released, targets)))


def _neighbours_of(notes: ProductNotes, target: Target, context: Context) -> Answer:
    if target.release is None:
        return missing_version(context, notes, target, "date")
    before, after = _before_and_after(notes, target)
    said = [f"I know of no release after {target.name}"]
    if after:
        said = [f"After {target.name} came {dated(notes, after)}"]
    if before:
        said.append(f"before it came {dated(notes, before)}")
    blocks: list[Block] = []
    if after and _ends_its_series(notes, target, after):
        blocks.append(say(f"{target.label} is the last known release of its series."))
    if blocks or not after:
        blocks += staleness(context, notes, even_files=True)
    return Answer("date", "; ".join(said), tuple(blocks), findings=(_is_released(target),))


def _before_and_after(notes: ProductNotes, target: Target) -> tuple[Release | None, Release | None]:
    """A series' neighbours are the first releases of other series."""
    if target.release is None:
        return None, None
    finals = notes.releases.finals(None, target.platform)
    if target.is_series:
        finals = [notes.releases.finals(series)[0] for series in notes.releases.series()]
    others = [release for release in finals if not _is_same(release, target)]
    earlier = [release for release in others if release.version < target.release.version]
    later = [release for release in others if release.version > target.release.version]
    return next(reversed(earlier), None), next(iter(later), None)


def _ends_its_series(notes: ProductNotes, target: Target, after: Release) -> bool:
    if target.is_series or notes.product.linear:
        return False
    return after.version.series != target.version.series


def _neighbour_cell(notes: ProductNotes, release: Release | None) -> str:
    if release is None:
        return "none that I know of"
    return dated(notes, release)


def _is_same(release: Release, target: Target) -> bool:
    if target.is_series:
        return release.version.series == target.version.series
    return release.version == target.exact_version


def _is_released(target: Target) -> Finding:
    if target.release is None:
        return target.finding(State.UNKNOWN)
    if target.release.released:
        return target.finding(State.RELEASED)
    return target.finding(State.UNRELEASED)


def _packs(notes: ProductNotes, target: Target) -> Sequence[Release]:
    if target.is_series:
        return notes.releases.finals(target.version.series, target.platform)[:1]
    return notes.releases.numbered(target.exact_version, target.platform)


def _never_heard_of(notes: ProductNotes, target: Target, context: Context) -> Answer:
    """If every release up to some day is known, any other had not been made by then."""
    until = known_until(context, notes)
    if until is None or notes.releases.numbered(target.version):
        return missing_version(context, notes, target, "date")
    blocks: tuple[Block, ...] = ()
    if latest := _last_of_series(notes, target):
        blocks = (say(latest.strip()),)
    headline = f"{target.name} had not been released as of {until}"
    return Answer("date", headline, blocks, findings=(target.finding(State.UNRELEASED),))


def _last_of_series(notes: ProductNotes, member: Release | Target) -> str:
    if last := notes.releases.latest(member.version.series):
        return f" The latest release of its series is {dated(notes, last)}."
    return ""


def _days(notes: ProductNotes, packs: Sequence[Release]) -> str:
    days = []
    for pack in packs:
        if pack.date and pack.platform:
            days.append(f"{pack.date} for {notes.product.platform_title(pack.platform)}")
        elif pack.date:
            days.append(str(pack.date))
    return listed(days)


def _as_of(context: Context, notes: ProductNotes, release: Release) -> str:
    until = known_until(context, notes)
    if until is None or (release.date or until) > until:
        return " in the loaded notes"
    if until == context.now.date():
        return ""
    return f" as of {until}"
