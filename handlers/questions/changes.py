"""What is in a release, what changed between two, and what a move would lose."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from handlers.answer import Answer, Block, Listing, note, say
from handlers.caveats import gaps, missing_version, staleness
from handlers.question import Context
from handlers.questions.evidence import verdict_of
from handlers.routing.cues import Cue
from handlers.routing.request import Request, Target
from handlers.wording import change_lines, dated, dotted, listed, release_label
from store.model import Change, Genre, Kind, Release
from store.notes import Move, ProductNotes
from store.search.words import terms
from store.text import count
from store.versions import Version

_ALL_IF_AT_MOST = 12
_SEVERITY = {Kind.SECURITY: 0, Kind.NOTICE: 1}


def in_release(request: Request, context: Context) -> Answer | None:
    notes, target = request.notes, next(iter(request.targets), None)
    latest = notes.releases.latest(None, request.platform)
    if target is None and latest:
        target = Target(latest.version, latest, request.platform)
    if target is None or target.release is None:
        return target and missing_version(context, notes, target, "release")
    if target.is_series:
        packs = notes.releases.finals(target.version.series, target.platform)
    else:
        packs = notes.releases.numbered(target.release.version, target.platform)
    name = f"{notes.product.title} {target.label}"
    changes, about = _narrowed(request, list(dict.fromkeys(c for pack in packs for c in notes.changes_in(pack))))
    if about and request.topic and not changes:
        return None  # the words may describe a symptom, which search can find
    missing = [pack for pack in packs if pack in notes.releases.unloaded()]
    if missing and not changes:
        return Answer(
            "release",
            f"The changes of {name} are not loaded",
            (*gaps(notes, _before(notes, packs[0]), packs[-1].version),),
            "unknown",
            "none",
        )
    state = "" if packs[0].released else ", which has not been released,"
    headline = f"{name}{state} lists {count(len(changes), 'change')}{about}" + (
        " in the part that is loaded" if missing else ""
    )
    dates = [note(*dotted(dated(notes, pack) for pack in packs))] if len(packs) <= 4 and packs[0].date else []
    caveats = (
        *gaps(notes, _before(notes, packs[0]), packs[-1].version),
        *staleness(context, notes, even_files=not request.targets),
    )
    blocks = (*dates, *sections(changes, packs[-1].version), *caveats)
    return Answer("release", headline, blocks, "yes" if changes else "unknown", matches=tuple(_gravest(changes)[:10]))


def between(request: Request, context: Context) -> Answer:
    return _of_move(request, context, losses_first=False)


def what_is_lost(request: Request, context: Context) -> Answer:
    return _of_move(request, context, losses_first=True)


def ends_of(request: Request) -> tuple[Target, Target]:
    """Where a move starts and ends. "To B from A" and "what does B have over A" name the end first."""
    start, end = request.targets[0], request.targets[-1]
    if start.cluster and not end.cluster:
        return start, end
    from_last = (
        request.text[: end.span[0]]
        .lower()
        .rstrip()
        .endswith(("from", "over", "since", "than", "we are on", "we're on"))
    )
    return (end, start) if (end.cluster and not start.cluster) or from_last else (start, end)


def assumptions(*targets: Target) -> list[Block]:
    taken = [f"{t.label} as its latest release, {t.release.version}" for t in targets if t.is_series and t.release]
    return [note(f"I took {listed(taken)}.")] if taken else []


def _of_move(request: Request, context: Context, *, losses_first: bool) -> Answer:
    notes, intent = request.notes, "lost" if losses_first else "between"
    start, end = ends_of(request)
    if not losses_first and start.version > end.version:
        start, end = end, start
    if start.release is None or end.release is None:
        return missing_version(context, notes, end if start.release else start, intent)
    move = notes.move(start.release, end.release, request.platform)
    (gained, about), (lost, _), (maybe, _) = (
        _narrowed(request, each) for each in (move.gained, move.lost, move.maybe_lost)
    )
    missing = gaps(notes, *sorted((_before(notes, start.release) if losses_first else start.version, end.version)))
    way = f"{start.name(notes.product)} to {end.name(notes.product) if end.cluster else end.label}"
    losses = loss_blocks(
        notes, Move([], lost, maybe), start.release, end.release, request.platform, shown=8 if losses_first else 3
    )
    unreleased = [] if end.release.released else [say(f"{end.version} has not been released.")]
    caveats = (*unreleased, *assumptions(start, end), *missing, *staleness(context, notes))
    if losses_first:
        trouble = True if lost else None if maybe or missing else False
        headline = f"Moving from {way} " + (
            f"loses {count(len(lost), 'change')}{about}{_of_which_security(lost)}"
            if lost
            else f"loses no change{about}"
            if trouble is False
            else f"may lose changes{about}: the notes cannot tell"
        )
        verdict = verdict_of(trouble, inverted=request.has(Cue.SAFE))
        return Answer(intent, headline, (*losses, *caveats), verdict, matches=tuple(_gravest(lost)[:10]))
    headline = f"{way}: {count(len(gained), 'change')}{about}{'' if about else _of_which_security(gained)}"
    headline += (f"; {len(lost):,} would be lost" if lost else "") + ("; some notes are missing" if missing else "")
    blocks = sections(gained, end.version)
    # Losses come straight after the security fixes.
    place = int(any(change.kind is Kind.SECURITY for change in gained))
    verdict = "yes" if gained else "unknown" if missing else "no"
    return Answer(
        intent,
        headline,
        (*blocks[:place], *losses, *blocks[place:], *caveats),
        verdict,
        matches=tuple(_gravest(gained)[:10]),
    )


def loss_blocks(
    notes: ProductNotes, move: Move, start: Release, end: Release, platform: str | None, *, shown: int
) -> list[Block]:
    if not (move.lost or move.maybe_lost):
        return []
    lists = [
        Listing(f"Lost in the move ({len(move.lost):,})", change_lines(_gravest(move.lost), start.version), shown),
        Listing(
            f"Perhaps lost: the notes cannot tell ({len(move.maybe_lost):,})",
            change_lines(_gravest(move.maybe_lost), start.version),
            min(shown, 3),
        ),
    ]
    safe = notes.first_closing([*move.lost, *move.maybe_lost], end, platform)
    advice = (
        f"The first target that loses none is {release_label(notes, safe)}."
        if safe
        else "No later release is known to have them all."
    )
    return [*(each for each in lists if each.items), *([say(advice)] if end.version > start.version else [])]


def sections(changes: Sequence[Change], upto: Version) -> list[Block]:
    """Security first, then notices and what breaks, then fixes by component, then the rest."""
    groups: dict[str, list[Change]] = {
        title: []
        for title in ("Security", "Notices", "May break something", "Fixes", "New", "REST API", "Other changes")
    }
    for change in changes:
        groups[_section_of(change)].append(change)
    components = Counter(change.component for change in groups["Fixes"] if change.component)
    groups["Fixes"].sort(key=lambda change: (-components[change.component], change.component))
    few = len(changes) <= _ALL_IF_AT_MOST
    shown = {"Security": 8, "Notices": 3, "May break something": 4, "Fixes": 4, "New": 2}
    blocks: list[Block] = []
    for title, members in groups.items():
        if members:
            blocks.append(
                Listing(
                    f"{title} ({len(members):,})",
                    change_lines(members, upto),
                    len(members) if few else shown.get(title, 0),
                )
            )
        if title == "Fixes" and len(components) > 1 and not few:
            blocks.append(note("Fixes by component: ", *dotted(f"{name} {n}" for name, n in components.most_common(8))))
    return blocks


def _section_of(change: Change) -> str:
    if change.kind in _SEVERITY:
        return "Security" if change.kind is Kind.SECURITY else "Notices"
    if change.genre is Genre.API:
        return "REST API"
    if change.breaks:
        return "May break something"
    return {Kind.FIX: "Fixes", Kind.REVERT: "Fixes", Kind.ADDED: "New"}.get(change.kind, "Other changes")


def _narrowed(request: Request, changes: Sequence[Change]) -> tuple[list[Change], str]:
    """Only the changes that the question asks for, and a phrase that says so."""
    if request.has(Cue.SECURITY, Cue.CLOSES):
        return [change for change in changes if change.kind is Kind.SECURITY], " for security"
    words = request.names or request.about
    if not words:
        return list(changes), ""
    # Several names are alternatives ("sacct and sreport"), but several plain words are one phrase.
    wanted = [terms(word) for word in words] if request.names else [terms(" ".join(words))]
    stems = [min(each, key=len)[:3] for each in wanted if each]

    def matches(change: Change) -> bool:
        text = f"{change.component} {change.entries[0].scope} {change.text}"
        return any(stem in text.lower() for stem in stems) and any(each <= terms(text) for each in wanted)

    return list(filter(matches, changes)), f" about {listed(words, 'or') if request.names else ' '.join(words)}"


def _gravest(changes: Sequence[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: (_SEVERITY.get(change.kind, 2), not change.breaks))


def _of_which_security(changes: Sequence[Change]) -> str:
    number = sum(change.kind is Kind.SECURITY for change in changes)
    return (
        f", {number:,} of them for security"
        if number and number < len(changes)
        else ", all for security"
        if number
        else ""
    )


def _before(notes: ProductNotes, release: Release) -> Version:
    """The version after which a release's series, or the release itself if it opens one, begins."""
    earlier = [each.version for each in notes.releases if each.version < release.version]
    return earlier[-1] if earlier else replace(release.version, key=((), 0, 0, ()))
