"""What is in a release, and what changed between two."""

from dataclasses import replace

from handlers.model.answer import Answer, Block, note
from handlers.model.query import ChangesBetween, Filter, ReleaseContents
from handlers.model.question import Context
from handlers.model.target import Target, release_target
from handlers.questions.lists.filtering import counted, filtered
from handlers.questions.lists.losses import loss_blocks, losses_of
from handlers.questions.lists.sections import move_name, move_remarks, sections
from handlers.text.caveats import gaps, missing_version, staleness, unloaded, which_start
from handlers.text.wording import dated, dotted
from store.model.changes import Kind
from store.model.releases import Release
from store.rules.notes import ProductNotes

_MOST_DATES = 4
_LOSSES_SHOWN = 3


def release_contents(query: ReleaseContents, context: Context) -> Answer:
    notes, targets = context.notes(query), context.asked(query)
    if len(targets) > 1 and len(query.asked) > 1:
        first, *_, last = query.asked
        between = ChangesBetween(product=query.product, start=first, end=last, filter=query.filter)
        return changes_between(between, context)
    if oldest := min(targets, key=lambda target: target.version, default=None):
        return _in_release(notes, oldest, query.filter, context)
    latest = notes.releases.latest()
    if query.filter or latest is None:
        return _in_any_release(notes, query.filter, context)
    answer = _in_release(notes, release_target(notes, latest), query.filter, context)
    return answer.followed_by(*staleness(context, notes, even_files=True))


def changes_between(query: ChangesBetween, context: Context) -> Answer:
    notes = context.notes(query)
    start, end = context.target(query, query.start), context.target(query, query.end)
    if start is None:
        return _without_a_start(query, context)
    if end is None and start.release is None:
        return missing_version(context, notes, start, "between")
    caveats: list[Block] = []
    if end is None:
        end = _up_to_date(notes, start)
        caveats += staleness(context, notes, even_files=True)
    if end is None:
        return Answer("between", f"I know of no release after {start.name}", tuple(caveats))
    start, end = sorted((start, end), key=lambda target: target.version)
    if start.release is None:
        return missing_version(context, notes, start, "between")
    if end.release is None:
        return missing_version(context, notes, end, "between")

    platform = start.platform or end.platform
    move = notes.move(start.release, end.release, platform)
    gained = filtered(move.gained, query.filter, notes)
    losses = losses_of(notes, move, start.release, end.release, platform, query.filter)
    missing = gaps(notes, start.version, end.version)
    facts = [counted(gained, query.filter)]
    if losses.certain:
        facts.append(f"{len(losses.certain):,} would be lost")
    if query.end is None and query.filter:
        later = _in_later_series(notes, end.release, platform, query.filter)
        if later:
            facts.append(f"later series have {later:,} more")
    if missing:
        facts.append("some notes are missing")

    blocks, first = sections(notes, gained, end.version)
    lost = loss_blocks(notes, losses, _LOSSES_SHOWN)
    if not (losses.certain or losses.possible):
        blocks += lost
    elif first and first[0].kind is Kind.SECURITY:
        blocks[1:1] = lost  # only security fixes matter more than losses
    else:
        blocks = [*lost, *blocks]
    blocks += [*move_remarks(start, end), *missing, *caveats]
    headline = f"{move_name(start, end)}: {'; '.join(facts)}"
    return Answer("between", headline, tuple(blocks), matches=first)


def _in_release(notes: ProductNotes, target: Target, wanted: Filter, context: Context) -> Answer:
    if target.release is None:
        return missing_version(context, notes, target, "release")
    if target.is_series:
        releases = notes.releases.finals(target.version.series, target.platform)
    else:
        releases = notes.releases.numbered(target.version, target.platform)
    name = f"{notes.product.title} {target.label}"
    listings = (change for release in releases for change in notes.changes_in(release))
    every_change = list(dict.fromkeys(listings))
    without_notes = [release for release in releases if release in notes.releases.unloaded()]
    missing = unloaded(notes, without_notes)
    if missing and not every_change:
        return Answer("release", f"The changes of {name} are not loaded", tuple(missing), "none")

    changes = filtered(every_change, wanted, notes)
    is_one_release = len(releases) == 1 and not (target.is_series or releases[0].platform)
    if not releases[0].released:
        name += ", which has not been released,"
    elif is_one_release and releases[0].date:
        name += f" ({releases[0].date})"
    headline = f"{name} lists {counted(changes, wanted)}"
    if missing:
        headline += " in the part that is loaded"
    blocks: list[Block] = []
    if not is_one_release and len(releases) <= _MOST_DATES and releases[0].date:
        blocks.append(note(*dotted(dated(notes, release) for release in releases)))
    lists, first = sections(notes, changes, releases[-1].version)
    return Answer("release", headline, (*blocks, *lists, *missing), matches=first)


def _in_any_release(notes: ProductNotes, wanted: Filter, context: Context) -> Answer:
    changes = filtered(notes.changes, wanted, notes)
    changes.sort(key=lambda change: change.first_entry.release.version.key, reverse=True)
    lists, first = sections(notes, changes, None)
    caveats = (*gaps(notes), *staleness(context, notes, even_files=True))
    headline = f"The notes of {notes.product.title} list {counted(changes, wanted)}"
    return Answer("release", headline, (*lists, *caveats), matches=first)


def _in_later_series(
    notes: ProductNotes, release: Release, platform: str | None, wanted: Filter
) -> int:
    """How many such changes it would still be missing at the end of its own series."""
    latest = notes.releases.latest(None, platform)
    if latest is None or latest.version <= release.version:
        return 0
    return len(filtered(notes.move(release, latest, platform).gained, wanted, notes))


def _without_a_start(query: ChangesBetween, context: Context) -> Answer:
    """An end alone is a release to list, and dates alone are a period."""
    contents = ReleaseContents(product=query.product, filter=query.filter)
    if query.end:
        return release_contents(replace(contents, asked=(query.end,)), context)
    if query.filter.since or query.filter.until:
        return release_contents(contents, context)
    return which_start(query, context, "between", "what changed since {start}")


def _up_to_date(notes: ProductNotes, start: Target) -> Target | None:
    """Where "since" ends: the series' latest release or, if that is the start, the newest."""
    if newer := notes.releases.newer_than(start.version, start.platform):
        return release_target(notes, newer[-1], start.platform)
    latest = notes.releases.latest(None, start.platform)
    if latest and latest.version > start.version:
        return release_target(notes, latest, start.platform)
    return None
