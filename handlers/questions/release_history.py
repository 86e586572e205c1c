"""Which releases came out in a period, and which was the latest at its end."""

import datetime

from handlers.model.answer import Answer, Block, Listing, say
from handlers.model.query import LATEST, LatestRelease
from handlers.model.question import Context
from handlers.questions.lists.filtering import period_phrase
from handlers.text.caveats import staleness
from handlers.text.wording import dated
from store.model.text import count

_SHOWN = 12


def releases_in_period(query: LatestRelease, context: Context) -> Answer:
    notes = context.notes(query)
    asked = [version for version in query.asked if version.label != LATEST]
    series = {
        target.version.series: target.version.series_label
        for target in context.targets(query, asked)
    }
    today = context.now.date()
    since, until = query.since or datetime.date.min, min(query.until or today, today)
    finals = notes.releases.finals(None, query.platform)
    if series:
        finals = [release for release in finals if release.version.series in series]
    out_by_then = [release for release in finals if release.date and release.date <= until]
    within = [release for release in out_by_then if release.date and release.date >= since]
    within.sort(key=lambda release: (release.date, release.version), reverse=True)

    scope = f"{notes.product.title} {', '.join(series.values())}".strip()
    period = period_phrase(query.since, query.until)
    headline = f"I know of no release of {scope}{period}"
    if within:
        headline = f"I know of {count(len(within), 'release')} of {scope}{period}"
    if out_by_then:
        newest = max(out_by_then, key=lambda release: release.version)
        headline += f". On {until} the newest was {dated(notes, newest)}"
    blocks: list[Block] = []
    if within:
        blocks.append(Listing("", [(dated(notes, release),) for release in within], _SHOWN))
    # Releases from before the first known date are too old to matter, unless the period is too.
    undated = [release for release in finals if release.date is None]
    if earlier := [release.version for release in out_by_then if release not in within]:
        undated = [release for release in undated if release.version > max(earlier)]
    if undated:
        blocks.append(say(f"This leaves out {count(len(undated), 'release')} with no known date."))
    return Answer("latest", headline, (*blocks, *staleness(context, notes, even_files=True)))
