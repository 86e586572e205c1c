"""New releases as one short message, the most urgent first, and their detail for its thread."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from handlers.answer import Answer, Block, Code, Line, Link, Listing, Span, note, say
from handlers.digests.coverage import Story, is_security
from handlers.digests.phrases import named, some
from handlers.plain import line_text
from handlers.wording import change_line
from store.model import Change, Kind, Release
from store.text import count

_SHOWN = 3  # of each list, in the channel
_FEW = 5  # so many changes are listed rather than counted
_COMPONENTS = 6
_THREAD_CHARS = 12_000  # about three replies


@dataclass(frozen=True, slots=True)
class Bulletin:
    message: Answer
    thread: Answer | None = None


def bulletin(stories: Sequence[Story], standings: Sequence[Block] = ()) -> Bulletin:
    lists = _Lists(stories)
    urgent = [
        lists.take("Security", is_security, shown=5, everywhere=True),
        lists.take("Before you install", lambda change: change.kind is Kind.NOTICE, everywhere=True),
    ]
    notable = [lists.take("May break something", lambda change: change.breaks)]
    highlights = [each for each in (*urgent, *notable) if each.items]
    rest = lists.by_component()
    if sum(len(each.items) for each in rest) <= _FEW:
        lines = [line for each in rest for line in each.items]
        summary: list[Block] = [Listing("Other changes" if highlights else "Changes", lines)] if lines else []
        rest = []
    else:
        summary = [say(_counts(rest, other=bool(highlights)))]
    held_back = [Listing(f"{each.title}, continued", each.items[each.shown :]) for each in highlights]
    thread = _thread([*held_back, *rest], stories)
    blocks = (
        *(each for each in urgent if each.items),
        *standings,
        *(each for each in notable if each.items),
        *summary,
        *map(_sources, stories),
        *([note("The detail is in the thread.")] if thread else []),
    )
    matches = tuple(change for story in stories for change in story.changes(story.releases))
    return Bulletin(Answer("digest", _headline(stories), blocks, matches=matches, repeatable=False), thread)


class _Lists:
    """Deals the changes out, so that none is in two lists."""

    def __init__(self, stories: Sequence[Story]) -> None:
        self._stories = stories
        self._taken: set[Change] = set()

    def take(
        self, title: str, wanted: Callable[[Change], bool], *, shown: int = _SHOWN, everywhere: bool = False
    ) -> Listing:
        changes = [change for _, change in self._left(everywhere) if wanted(change)]
        self._taken.update(changes)
        return Listing(title, [change_line(change) for change in changes], shown)

    def by_component(self) -> list[Listing]:
        groups = defaultdict(list)
        for story, change in self._left():
            # With several products, the product tells a reader more than its parts do.
            group = story.notes.product.title if len(self._stories) > 1 else change.component
            groups[group].append(change_line(change))
        ordered = sorted(groups.items(), key=lambda group: (not group[0], -len(group[1])))
        return [Listing(name or "general", lines) for name, lines in ordered]

    def _left(self, everywhere: bool = False) -> Iterator[tuple[Story, Change]]:
        for story in self._stories:
            for change in story.changes(story.releases if everywhere else story.featured):
                if change not in self._taken:
                    yield story, change


def _headline(stories: Sequence[Story]) -> str:
    threats = [(story, threat) for story in stories for threat in story.threats]
    if threats := [pair for pair in threats if pair[1].certain] or threats:
        clusters = list(dict.fromkeys(threat.cluster for _, threat in threats))
        verb = ("is" if len(clusters) == 1 else "are") if threats[0][1].certain else "may be"
        holes = _holes(threat.cve for _, threat in threats)
        # For each cluster and hole, the smallest update that closes it.
        updates = {(threat.cluster, threat.cve): threat.release for _, threat in reversed(threats)}
        return f"{some(clusters)} {verb} exposed to {holes}, fixed in {_names(stories, updates.values())}"
    names = _names(stories, (release for story in stories for release in story.releases))
    fixes = [change for story in stories for change in story.changes(story.releases) if is_security(change)]
    if fixes:
        return f"New: {names}, with a fix for {_holes(cve for fix in fixes for cve in fix.cves)}"
    return f"New: {names}"


def _holes(cves: Iterable[str]) -> str:
    named_cves = sorted(set(filter(None, cves)))
    return count(len(named_cves), "CVE") if len(named_cves) > 2 else some(named_cves) or "a security hole"


def _names(stories: Sequence[Story], releases: Iterable[Release]) -> str:
    wanted = set(releases)
    chosen = [(story.notes, [each for each in story.releases if each in wanted]) for story in stories]
    return some([named(notes, own) for notes, own in chosen if own], separator="; ", last="; ")


def _counts(groups: Sequence[Listing], *, other: bool) -> str:
    total = count(sum(len(each.items) for each in groups), "other change" if other else "change")
    if len(groups) == 1:
        return f"{total}."
    parts = [f"{each.title} {len(each.items)}" for each in groups[:_COMPONENTS]]
    if elsewhere := sum(len(each.items) for each in groups[_COMPONENTS:]):
        parts.append(f"elsewhere {elsewhere}")
    return f"{total}: {', '.join(parts)}."


def _sources(story: Story) -> Block:
    """Each release with its date, linked to its notes."""
    spans: list[Span] = [f"{story.notes.product.title} "]
    for release in reversed(story.releases[-8:]):
        changes = story.notes.changes_in(release)
        url = next((entry.url for change in changes for entry in change.entries if entry.release == release), None)
        platform = release.platform and story.notes.product.platform_title(release.platform)
        facts = filter(None, (platform, str(release.date or ""), count(len(changes), "change")))
        spans += [Link(release.version.label, url) if url else release.version.label, f" ({', '.join(facts)})", " · "]
    older = len(story.releases[:-8])
    return note(*spans, f"and {older} more") if older else note(*spans[:-1])


def _thread(lists: Sequence[Listing], stories: Sequence[Story]) -> Answer | None:
    featured = [(story.notes, release) for story in stories for release in story.featured]
    _, largest = max(featured, key=lambda pair: len(pair[0].changes_in(pair[1])))
    advice = ("For a whole release, ask me ", Code(f"what is in {largest.product} {largest.version}"), ".")
    return in_thread(f"In detail: {_names(stories, (release for _, release in featured))}", lists, advice)


def in_thread(headline: str, lists: Sequence[Listing], advice: Line) -> Answer | None:
    """As much of the lists as a few replies hold. The advice says how to see what is left out."""
    blocks: list[Block] = []
    room, left_out = _THREAD_CHARS, 0
    for listing in lists:
        kept = []
        for line in listing.items:
            room -= len(line_text(line))
            if room >= 0:
                kept.append(line)
        left_out += len(listing.items) - len(kept)
        if kept:
            blocks.append(Listing(listing.title, kept, len(kept)))
    if left_out:
        blocks.append(say(f"And {left_out:,} more. ", *advice))
    return Answer("digest", headline, tuple(blocks), repeatable=False) if blocks else None
