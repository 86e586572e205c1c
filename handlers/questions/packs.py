"""For products with a pack for each platform: whom a pack is for, and which carry a warning."""

from collections.abc import Sequence

from handlers.model.answer import Answer, Block, Listing, Quote, note, say
from handlers.model.finding import State
from handlers.model.query import PlatformPacks
from handlers.model.question import Context
from handlers.model.target import Target
from handlers.text.caveats import missing_version, staleness
from handlers.text.wording import change_lines, dated, dotted, listed
from store.model.changes import Change
from store.model.releases import Release
from store.rules.notes import ProductNotes
from store.rules.notices import warns_off


def platform_packs(query: PlatformPacks, context: Context) -> Answer:
    notes, targets = context.notes(query), context.asked(query)
    installed = (target.platform for target in targets if target.cluster)
    platform = query.platform or next(installed, None)
    pack = next((target for target in targets if not (target.is_series or target.cluster)), None)
    if pack is None:
        return _marked_packs(notes, platform, context)
    packs = notes.releases.numbered(pack.version)
    if not packs:
        return missing_version(context, notes, pack, "platform")
    changes = [change for release in packs for change in notes.changes_in(release)]
    notices = notes.notices.among(changes)
    notices += notes.notices.later_about(packs)
    blocks: list[Block] = [Quote(notice.text) for notice in notices]
    blocks.append(note(*dotted(dated(notes, release) for release in packs)))
    said, state = _fit(notes, pack, platform, packs, notices)
    if platform and state is State.REFUSED:
        nearest = listed(
            dated(notes, release) for release in notes.releases.nearest(pack.version, platform)
        )
        blocks.append(say(f"The nearest packs that fit: {nearest}."))
    headline = f"{notes.product.title} {packs[0].version} {said}"
    return Answer("platform", headline, tuple(blocks), findings=(pack.finding(state),))


def _fit(
    notes: ProductNotes,
    pack: Target,
    platform: str | None,
    packs: Sequence[Release],
    notices: Sequence[Change],
) -> tuple[str, State]:
    title = notes.product.platform_title
    is_general = any(release.platform is None for release in packs)
    whom = "is for every platform"
    if not is_general:
        platforms = listed(title(release.platform) for release in packs if release.platform)
        whom = f"is for {platforms} only"
    if platform and not notes.releases.numbered(pack.version, platform):
        return f"{whom}, not {title(platform)}", State.REFUSED
    if any(map(warns_off, notices)):
        # The notice has a condition, and only the asker knows whether they meet it.
        return 'carries a "do not install" notice', State.UNKNOWN
    mandatory = [notice for notice in notices if notice in notes.notices.mandatory]
    if any(_concerns(notes, notice, platform) for notice in mandatory):
        whom += ", and is marked mandatory"
    if platform or is_general:
        return whom, State.ALLOWED
    return whom, State.UNKNOWN


def _marked_packs(notes: ProductNotes, platform: str | None, context: Context) -> Answer:
    mandatory = [notice for notice in notes.notices.mandatory if _concerns(notes, notice, platform)]
    warnings = [
        notice
        for notice in notes.notices.all
        if warns_off(notice) and _concerns(notes, notice, platform)
    ]
    whom = ""
    if platform:
        whom = f" for {notes.product.platform_title(platform)}"
    headline = f"No {notes.product.title} pack{whom} is marked mandatory"
    if mandatory:
        headline = f"{notes.product.title} {_packs_are(mandatory)} marked mandatory{whom}"
    headline += f'; {_packs_are(warnings)} marked "do not install"'

    shown = [*mandatory, *warnings]
    blocks: list[Block] = [Listing("", change_lines(shown), 10)]
    if platform:
        every_pack = listed(pack.version for pack in notes.releases.finals(None, platform))
        blocks.append(say(f"All packs{whom}: {every_pack}."))
    blocks += staleness(context, notes, even_files=True)
    return Answer("platform", headline, tuple(blocks), matches=tuple(shown))


def _packs_are(notices: Sequence[Change]) -> str:
    versions = dict.fromkeys(notice.first_entry.release.version for notice in notices)
    if len(versions) > 1:
        return f"{listed(versions)} are"
    return f"{listed(versions) or 'none'} is"


def _concerns(notes: ProductNotes, notice: Change, platform: str | None) -> bool:
    named = notes.product.platforms_in(notice.text)
    return platform is None or not named or platform in named
