"""What a move gives up: the fixes of the running release that the target does not have."""

from dataclasses import dataclass

from handlers.model.answer import Answer, Block, Listing, note, say
from handlers.model.finding import State
from handlers.model.query import Filter, LostChanges
from handlers.model.question import Context
from handlers.model.target import release_target
from handlers.questions.lists.filtering import conditions, counted, filtered
from handlers.questions.lists.sections import gravest, move_name, move_remarks, queries_for
from handlers.text.caveats import gaps, missing_version, which_start
from handlers.text.wording import change_lines, release_label
from store.model.changes import Change
from store.model.releases import Release
from store.rules.moves import Move
from store.rules.notes import ProductNotes

_SHOWN = 8


@dataclass(frozen=True, slots=True)
class Losses:
    start: Release
    end: Release
    platform: str | None
    certain: list[Change]
    possible: list[Change]  # the notes cannot tell
    not_found: list[Change]  # the end's series could have taken them, and did not


def losses_of(
    notes: ProductNotes,
    move: Move,
    start: Release,
    end: Release,
    platform: str | None,
    wanted: Filter,
) -> Losses:
    return Losses(
        start,
        end,
        platform,
        certain=filtered(move.lost, wanted, notes),
        possible=filtered(move.maybe_lost, wanted, notes),
        not_found=filtered(move.not_found, wanted, notes),
    )


def lost_changes(query: LostChanges, context: Context) -> Answer:
    notes = context.notes(query)
    start = context.target(query, query.start)
    latest = None
    if start:
        latest = notes.releases.latest(None, start.platform)
    if start is None or latest is None:
        return which_start(query, context, "lost", "what do we lose going from {start} to {end}")
    end = context.target(query, query.end) or release_target(notes, latest, start.platform)
    if start.release is None:
        return missing_version(context, notes, start, "lost")
    if end.release is None:
        return missing_version(context, notes, end, "lost")

    platform = start.platform or end.platform
    # People say "fixes" for whatever they might lose, so that word narrows nothing here.
    wanted = query.filter.without_type_fix()
    move = notes.move(start.release, end.release, platform)
    losses = losses_of(notes, move, start.release, end.release, platform, wanted)
    # What the start has is in its own series' notes; what the end has, in all up to it.
    older, newer = sorted((start.version, end.version))
    missing = gaps(notes, notes.releases.in_series(older.series)[0].version, newer)

    state = State.HAS
    outcome = f"loses {counted(losses.certain, wanted)}"
    if losses.certain:
        state = State.LACKS
    elif losses.possible or missing:
        state = State.UNKNOWN
        outcome = f"may lose changes{conditions(wanted)}: the notes cannot tell"
    else:
        if end.is_series and start.version < end.version:
            outcome += f", from {_first_without_loss(notes, losses, wanted).version} on"
        if losses.not_found:
            outcome += f", apart perhaps from {len(losses.not_found):,} that I did not find there"
    # What the filter hides is lost all the same.
    shown = set(losses.certain)
    if hidden := [change for change in move.lost if change not in shown]:
        state = State.LACKS
        outcome += f"; apart from that it loses {counted(hidden, Filter())}"
    elif move.maybe_lost and state is State.HAS:
        state = State.UNKNOWN
    return Answer(
        "lost",
        f"Moving from {move_name(start, end)} {outcome}",
        (*loss_blocks(notes, losses, _SHOWN), *move_remarks(start, end), *missing),
        matches=tuple(gravest(losses.certain)[:10]),
        findings=(end.finding(state),),
    )


def loss_blocks(notes: ProductNotes, losses: Losses, shown: int) -> list[Block]:
    def listing(title: str, changes: list[Change]) -> list[Block]:
        if not changes:
            return []
        changes = gravest(changes)
        lines = change_lines(changes, losses.start.version)
        return [Listing(f"{title} ({len(changes):,})", lines, shown, queries_for(changes))]

    blocks = listing("Lost in the move", losses.certain)
    blocks += listing("Perhaps lost: the notes cannot tell", losses.possible)
    if blocks and losses.end.version > losses.start.version:
        blocks.append(say(_first_safe_target(notes, losses)))
    if losses.not_found:
        series = losses.end.version.series_label
        blocks += listing(f"Not found in {series}", losses.not_found)
        blocks.append(
            note(f"{series} could have taken these commits and did not, so it may not need them.")
        )
    return blocks


def _first_safe_target(notes: ProductNotes, losses: Losses) -> str:
    safe = notes.first_closing([*losses.certain, *losses.possible], losses.end, losses.platform)
    if safe is None:
        return "No later release is known to have them all."
    return f"The first target that loses none is {release_label(notes, safe)}."


def _first_without_loss(notes: ProductNotes, losses: Losses, wanted: Filter) -> Release:
    """The first release of the end's series that loses nothing."""
    opening = notes.releases.finals(losses.end.version.series, losses.platform)[0]
    early = notes.move(losses.start, opening, losses.platform)
    at_stake = filtered(early.lost + early.maybe_lost, wanted, notes)
    return notes.first_closing(at_stake, opening, losses.platform) or losses.end
