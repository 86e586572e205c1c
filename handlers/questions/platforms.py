"""For products that ship a pack for each platform: whom a pack is for, and which carry a warning."""

from handlers.answer import Answer, Block, Listing, Quote, note, say
from handlers.caveats import missing_version, staleness
from handlers.question import Context
from handlers.questions.evidence import verdict_of
from handlers.routing.cues import Cue
from handlers.routing.request import Request, Target
from handlers.wording import change_lines, dated, dotted, listed
from store.model import Change, Kind
from store.notes import ProductNotes
from store.notices import DO_NOT_INSTALL, MANDATORY
from store.search.words import terms


def about_packs(request: Request, context: Context) -> Answer | None:
    target = next((each for each in request.asked if not each.is_series), None)
    if target is None:
        return _warnings(request, context) if request.has(Cue.NOTICES) else None
    about_fit = request.has(Cue.PLATFORMS, Cue.NOTICES, Cue.INSTALL) or (
        request.has(Cue.YES_NO) and not request.has(Cue.FIX, Cue.FAULT)
    )
    if (
        not about_fit
        or request.has(Cue.LATEST, Cue.CHANGES)
        or (request.has(Cue.DATE) and not request.has(Cue.PLATFORMS))
    ):
        return None
    return _fit(request, context, target)


def _fit(request: Request, context: Context, target: Target) -> Answer:
    notes, title = request.notes, request.notes.product.platform_title
    packs = notes.releases.numbered(target.version)
    if not packs:
        return missing_version(context, notes, target, "platform")
    name = f"{notes.product.title} {packs[0].version}"
    notices = list(dict.fromkeys(c for pack in packs for c in notes.changes_in(pack) if c.kind is Kind.NOTICE))
    platforms = [title(pack.platform) for pack in packs if pack.platform]
    headline = (
        f"{name} is for {listed(platforms)} only" if len(platforms) == len(packs) else f"{name} is for every platform"
    )
    blocks: list[Block] = [
        *(Quote(notice.text) for notice in notices),
        note(*dotted(dated(notes, pack) for pack in packs)),
    ]
    if target.platform and target.release is None:
        nearest = listed(dated(notes, each) for each in notes.releases.nearest(target.version, target.platform))
        return Answer(
            "platform",
            f"{headline}, not {title(target.platform)}",
            (*blocks, say(f"Nearest for {title(target.platform)}: {nearest}.")),
            "no",
        )
    if MANDATORY.search(request.text):
        mandatory = [
            each for each in notices if MANDATORY.search(each.text) and _concerns(notes, each, target.platform)
        ]
        whom = f" for {title(target.platform)}" if target.platform else ""
        headline = f"{name} is {'' if mandatory else 'not '}marked mandatory{whom}"
        return Answer("platform", headline, tuple(blocks), "yes" if mandatory else "no")
    if forbidden := [notice.text for notice in notices if DO_NOT_INSTALL.search(notice.text)]:
        # The notice has a condition. If the question repeats it, the asker meets it.
        applies = terms(" ".join(request.topic)) & terms(" ".join(forbidden)) and not request.has(Cue.DENIAL)
        verdict = verdict_of(
            True if applies or request.has(Cue.NOTICES) else None, inverted=not request.has(Cue.NOTICES)
        )
        return Answer("platform", f'{name} carries a "do not install" notice', tuple(blocks), verdict)
    fits = (target.platform or len(platforms) < len(packs)) and not request.has(Cue.SAFE, Cue.NOTICES)
    return Answer("platform", headline, tuple(blocks), "yes" if fits else "unknown")


def _warnings(request: Request, context: Context) -> Answer:
    notes, platform = request.notes, request.platform
    kinds = {"marked mandatory": MANDATORY, 'marked "do not install"': DO_NOT_INSTALL}
    kinds = {label: pattern for label, pattern in kinds.items() if pattern.search(request.text)} or kinds
    notices = [notice for notice in notes.notices.all if _concerns(notes, notice, platform)]
    found = {label: [notice for notice in notices if pattern.search(notice.text)] for label, pattern in kinds.items()}
    whom = f" for {notes.product.platform_title(platform)}" if platform else ""
    sentences = [
        f"{label}: {listed(c.entries[0].release.version for c in changes) or 'none'}"
        for label, changes in found.items()
    ]
    shown = [change for changes in found.values() for change in changes]
    blocks: tuple[Block, ...] = (
        Listing("", change_lines(shown), shown=10),
        *staleness(context, notes, even_files=True),
    )
    return Answer(
        "platform",
        f"{notes.product.title} packs{whom} {'; '.join(sentences)}",
        blocks,
        "yes" if shown else "unknown",
        matches=tuple(shown),
    )


def _concerns(notes: ProductNotes, notice: Change, platform: str | None) -> bool:
    named = notes.product.platforms_in(notice.text)
    return platform is None or not named or platform in named
