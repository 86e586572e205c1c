"""Which advisories have only just come out.

Loading an archive of old ones makes none of them new.
"""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from store.model.advisories import Advisory
from store.rules.notes import ProductNotes
from store.rules.security.vulnerabilities import Vulnerability, vulnerabilities

# A record can take this long to get from its publisher to a feed or a mirror.
_FEED_DELAY = timedelta(days=30)
# For so long after it was loaded, a corrected range or a new cluster can still raise an alert.
_NEW_FOR = timedelta(days=90)
# Files that are loaded one after another count as one load.
_ONE_LOAD = timedelta(hours=1)


def new_advisories(notes: ProductNotes, now: datetime) -> dict[Vulnerability, list[Advisory]]:
    """By the hole that they are about, the gravest first."""
    if not notes.advisories:
        return {}
    loads = sorted(filter(None, (advisory.first_loaded for advisory in notes.advisories)))
    found = {}
    for hole in vulnerabilities(notes):
        published = hole.published
        new = [advisory for advisory in hole.advisories if _is_new(advisory, published, loads, now)]
        if new:
            found[hole] = new
    return found


def _is_new(
    advisory: Advisory, hole_published: date | None, loads: Sequence[datetime], now: datetime
) -> bool:
    loaded = now  # for one that ships with relbot
    previous_load = None
    if advisory.first_loaded:
        loaded = min(advisory.first_loaded, now)  # the clock may have been ahead
        previous_load = _load_before(loaded, loads)
    if now - loaded > _NEW_FOR:
        return False
    published = advisory.published or hole_published
    if published is None:
        return previous_load is not None
    # A site that refreshes its mirror once a quarter must hear of the whole quarter.
    earliest = (previous_load or loaded) - _FEED_DELAY
    return earliest.date() <= published <= (now + _FEED_DELAY).date()


def _load_before(loaded: datetime, loads: Sequence[datetime]) -> datetime | None:
    """`loads` are in order."""
    earlier = bisect_left(loads, loaded - _ONE_LOAD)
    if not earlier:
        return None
    return loads[earlier - 1]
