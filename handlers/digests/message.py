"""The news as one short message, the most urgent first, and its detail for the thread."""

from collections.abc import Sequence
from dataclasses import dataclass

from handlers.digests.headline import headline, releases_named
from handlers.digests.product_news import ProductNews
from handlers.digests.sections import GENERAL, Sections
from handlers.model.answer import Answer, Block, Code, Line, Link, Listing, Span, note, say
from handlers.text.plain import line_text
from handlers.text.wording import listed, release_label
from store.model.releases import Release
from store.model.text import count
from store.rules.notes import ProductNotes

_FEW = 5  # so many changes are listed rather than counted
_COMPONENTS_NAMED = 3
_RELEASES_LINKED = 8
_DETAIL_CHARS = 12_000  # about three replies


@dataclass(frozen=True, slots=True)
class DigestMessage:
    """The thread has whatever the summary's lists hold back, and then the detail."""

    summary: Answer
    detail: Answer | None = None


def news_message(
    news: Sequence[ProductNews], cluster_status: Sequence[Block] = ()
) -> DigestMessage:
    sections = Sections(news)
    security = sections.security()
    warnings = sections.warnings()
    urgent = [*security, *warnings, *sections.notices()]
    # Taken before what breaks, since "your setting is removed" says more.
    configured = sections.configuration()
    notable = [*sections.breaking(), *configured]
    is_major = any(
        release.version.opens_series for product in news for release in product.to_describe
    )
    if not is_major and len(_lines_of(sections.the_rest())) > _FEW:
        notable += sections.serious_fixes()

    blocks: list[Block] = [*urgent, *cluster_status, *notable]
    rest = sections.the_rest()
    other_lines = _lines_of(rest)
    how_many = count(len(other_lines), "change")
    if urgent or notable:
        how_many = count(len(other_lines), "other change")
    detail = None
    if len(other_lines) > _FEW:
        in_thread = _as_much_as_fits(rest)
        left_out = len(other_lines) - len(_lines_of(in_thread))
        blocks.append(say(_thread_sentence(how_many, in_thread, left_out)))
        detail = _detail(in_thread, left_out, news)
    elif other_lines:
        blocks.append(Listing(how_many, other_lines, _FEW))
    blocks += [_sources(product) for product in news if _has_sources(product)]

    first_line = headline(news)
    if warnings:
        first_line += "; read the warning before you install"
    return DigestMessage(Answer("digest", first_line, tuple(blocks), repeatable=False), detail)


def _lines_of(groups: Sequence[Listing]) -> list[Line]:
    return [line for group in groups for line in group.items]


def _as_much_as_fits(groups: Sequence[Listing]) -> list[Listing]:
    """The groups take turns, so that a large one does not crowd out the others."""
    kept: dict[str, list[Line]] = {group.title: [] for group in groups}
    room = _DETAIL_CHARS
    for position in range(max(group.length for group in groups)):
        for group in groups:
            if position < group.length and room > 0:
                room -= len(line_text(group.items[position]))
                kept[group.title].append(group.items[position])
    return [Listing(title, lines, len(lines)) for title, lines in kept.items() if lines]


def _thread_sentence(how_many: str, in_thread: Sequence[Listing], left_out: int) -> str:
    if left_out:
        return f"There are {how_many}. The thread lists {len(_lines_of(in_thread))} of them."
    names = [group.title for group in in_thread]
    if 1 < len(names) <= _COMPONENTS_NAMED and GENERAL not in names:
        return f"{how_many}, to {listed(names)}, follow in the thread."
    return f"{how_many} follow in the thread."


def _has_sources(news: ProductNews) -> bool:
    """With no date and no link, the line would only repeat the headline."""
    return any(
        release.date or isinstance(_link_to_notes(news.notes, release), Link)
        for release in news.to_announce
    )


def _sources(news: ProductNews) -> Block:
    """Each release with its date, linked to its notes."""
    newest_first = news.to_announce[::-1]
    spans: list[Span] = [f"Notes of {news.title} "]
    for position, release in enumerate(newest_first[:_RELEASES_LINKED]):
        if position:
            spans.append(" · ")
        spans.append(_link_to_notes(news.notes, release))
        if release.date:
            spans.append(f" ({release.date})")
    if older := newest_first[_RELEASES_LINKED:]:
        spans.append(f" and {len(older)} more")
    return note(*spans)


def _link_to_notes(notes: ProductNotes, release: Release) -> Span:
    label = release_label(notes, release)
    for change in notes.changes_in(release):
        for entry in change.entries:
            if entry.release == release and entry.url:
                return Link(label, entry.url)
    return label


def _detail(groups: Sequence[Listing], left_out: int, news: Sequence[ProductNews]) -> Answer:
    blocks: list[Block] = [*groups]
    if left_out:
        largest = _largest_release(news)
        question = Code(f"what is in {largest.product} {largest.version}")
        blocks.append(say(f"And {left_out:,} more. For a whole release, ask me ", question, "."))
    releases = releases_named(news, lambda product: product.to_describe)
    return Answer("digest", f"In detail: {releases}", tuple(blocks), repeatable=False)


def _largest_release(news: Sequence[ProductNews]) -> Release:
    sizes = {
        release: len(product.notes.changes_in(release))
        for product in news
        for release in product.to_describe
    }
    return max(sizes, key=lambda release: sizes[release])
