"""What a digest has to say now. Nothing here uses anything up: that is what a draft's receipt is for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from handlers.answer import Answer, Code, note, say
from handlers.digests.bulletin import Bulletin, bulletin
from handlers.digests.coverage import Coverage, Story
from handlers.digests.news import News, find_news, marks_of
from handlers.digests.overview import Overview
from handlers.digests.phrases import channel_link
from handlers.digests.schedule import Schedule
from store.digests import Digest, Digests
from store.ledgers import Ledgers
from store.library import Library
from store.outbox import Receipt
from store.site import Cluster
from store.store import Store

_WEEK = timedelta(days=7)
# Summer time or a late post must not turn a weekly reminder into a fortnightly one.
_LEEWAY = timedelta(hours=2)


@dataclass(frozen=True, slots=True)
class Draft:
    bulletin: Bulletin | None  # None: there is nothing to say, and the receipt is due at once
    receipt: Receipt
    site_data_for: str = ""  # if it was written with clusters in view: on whose authority


def news_for(store: Store, library: Library, digest: Digest) -> News:
    return find_news(Ledgers(store.database), digest.ledger, library, prereleases=digest.prereleases)


def scheduled(store: Store, coverage: Coverage, news: News, now: datetime) -> Draft:
    """One run of a digest. However many runs were missed, the next is counted from now."""
    digest, overview = coverage.digest, Overview(coverage, store.follows.all(), now)
    next_run = Schedule(digest.cron, digest.zone).after(now)
    stories, warning = coverage.stories(news), overview.warning()
    introducing = not digest.introduced and bool(coverage.products)
    if introducing:
        post = _introduction(overview, stories)
    elif stories:
        post = _news(overview, stories)
    elif warning and _may_remind(store, digest, now + min(_LEEWAY, (next_run - now) / 100)):
        post = Bulletin(Answer("digest", warning, repeatable=False))
    else:
        post = None
    receipt = Receipt(
        at=now,
        marks={digest.ledger: marks_of(news)},
        digests=(digest.id,),
        outcome="posted" if post else "nothing new" if coverage.products else "no notes were loaded",
        next_run=next_run,
        introduced=introducing,
        warned=bool(post and warning),
    )
    return Draft(post, receipt, digest.maker if coverage.clusters else "")


def alert(store: Store, coverages: Sequence[Coverage], news: Mapping[str, News], now: datetime) -> Draft | None:
    """A security release that concerns a cluster: one post, however many of the channel's digests cover it."""
    told = [(coverage, story) for coverage in coverages for story in coverage.stories(news[coverage.digest.ledger])]
    urgent = {
        threat.release.product
        for _, story in told
        for threat in story.threats
        if all(
            threat.release in news[other.digest.ledger].get(threat.release.product, ())
            for other in coverages
            if other.covers(threat.release.product) and any(each.name == threat.cluster for each in other.clusters)
        )
    }
    if not urgent:
        return None
    told = [(coverage, story) for coverage, story in told if story.notes.product.name in urgent]
    stories = [_merged([story for _, story in told if story.notes.product.name == name]) for name in sorted(urgent)]
    speaker = next(coverage for coverage, story in told if story.threats)
    clusters = _distinct([cluster for story in stories for cluster in story.clusters])
    together = Coverage(replace(speaker.digest, cluster="", product=""), speaker.library, clusters)
    receipt = Receipt(
        at=now,
        marks={
            coverage.digest.ledger: marks_of({k: v for k, v in news[coverage.digest.ledger].items() if k in urgent})
            for coverage, _ in told
        },
        digests=tuple(coverage.digest.id for coverage, _ in told),
        outcome="posted",
        warned=True,
    )
    return Draft(_news(Overview(together, store.follows.all(), now), stories), receipt, speaker.digest.maker)


def pause_notice(digests: Sequence[Digest], now: datetime) -> Draft:
    """For the maker of digests whose channel takes no posts. They may no longer be an admin, so no cluster is named."""
    lines = [say(f"Digest {each.id} in ", channel_link(each.channel), f": {each.paused}.") for each in digests]
    advice = note(
        "Nothing is lost: once I can post there again (invite me to the channel), it catches up. To end it, type ",
        Code(f"digest remove {digests[0].id}"),
        ".",
    )
    headline = "A digest of yours is paused" if len(digests) == 1 else f"{len(digests)} digests of yours are paused"
    answer = Answer("digest", headline, (*lines, advice), repeatable=False)
    return Draft(Bulletin(answer), Receipt(at=now, pauses_told=tuple(each.id for each in digests)))


def _news(overview: Overview, stories: Sequence[Story]) -> Bulletin:
    concerned = [installation for story in stories for installation in story.installations]
    return bulletin(stories, [*overview.standings(concerned), *overview.stale()])


def _introduction(overview: Overview, stories: Sequence[Story]) -> Bulletin:
    introduction = overview.introduction()
    if stories:
        # Something came out between setting the digest up and its first run.
        return bulletin(stories, introduction.blocks)
    promise = note("From now on this digest posts only when there is something new.")
    return Bulletin(replace(introduction, blocks=(*introduction.blocks, promise)))


def _may_remind(store: Store, digest: Digest, now: datetime) -> bool:
    siblings = (each for each in Digests(store.database).in_channel(digest.channel) if each.ledger == digest.ledger)
    return all(now - each.warned_at >= _WEEK for each in siblings if each.warned_at)


def _merged(stories: Sequence[Story]) -> Story:
    releases = {release for story in stories for release in story.releases}
    notes, clusters = stories[0].notes, _distinct([cluster for story in stories for cluster in story.clusters])
    return Story(notes, [each for each in notes.releases if each in releases], clusters)


def _distinct(clusters: Sequence[Cluster]) -> list[Cluster]:
    return list({cluster.name: cluster for cluster in clusters}.values())
