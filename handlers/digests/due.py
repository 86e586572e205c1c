"""Who is owed a post, and what it is.

The scheduler asks every few seconds, so finding nothing must be cheap.
"""

import weakref
from collections.abc import Mapping, Sequence
from datetime import datetime

from handlers.digests import drafts
from handlers.digests.coverage import Coverage, merged_news
from handlers.digests.drafts import Draft
from handlers.digests.news import NewsFinder
from handlers.digests.watching import watch_draft
from store.db.digests import Digests
from store.db.outbox import Outbox
from store.db.reported import Reported
from store.db.watches import Watches
from store.model.clusters import Cluster
from store.model.digests import Digest
from store.store import Store


class DuePosts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._digests = Digests(store.database)
        self._last_state: object = None

    def channels_and_people(self, now: datetime) -> tuple[set[str], set[str]]:
        """Those who may be owed a post.

        Those whom new notes or clusters concern are returned only once.
        """
        store = self._store
        digests = self._digests.all()
        channels = {
            digest.channel
            for digest in digests
            if digest.next_run <= now or digest.paused or digest.delayed
        }
        people = {digest.maker for digest in _untold_pauses(digests)}
        for post in Outbox(store.database).all():
            if post.recipient == post.channel:
                channels.add(post.recipient)
            else:
                people.add(post.recipient)

        library = weakref.ref(store.library())  # so that a sync frees the old notes at once
        # The date is part of it, because whether an advisory is new depends on that.
        state = (library, store.site.clusters(), store.site.team_channels(), now.date())
        if state != self._last_state:
            channels |= self._threatened_channels(digests, now)
            people |= set(Watches(store.database).all())
            self._last_state = state
        return channels, people

    def for_channel(
        self, digests: Sequence[Digest], visible: Mapping[str, Sequence[Cluster]], now: datetime
    ) -> Draft | None:
        """The next post of a channel's digests.

        `visible` has the clusters that each maker's may show there.
        """
        finder = NewsFinder(self._store, now)
        coverages = [coverage_of(digest, finder, visible[digest.maker]) for digest in digests]
        if due := [coverage for coverage in coverages if coverage.digest.next_run <= now]:
            return drafts.scheduled(self._store, due, now)
        if coverages:
            return drafts.alert(self._store, coverages, now)
        return None

    def for_person(self, user: str, now: datetime) -> Draft | None:
        untold = _untold_pauses(self._digests.all())
        if paused := [digest for digest in untold if digest.maker == user]:
            return drafts.pause_notice(paused, now)
        return watch_draft(self._store, user, now)

    def _threatened_channels(self, digests: Sequence[Digest], now: datetime) -> set[str]:
        """Those owed an alert if they may see the clusters, which only Slack can confirm."""
        if not digests:
            return set()
        finder = NewsFinder(self._store, now)
        clusters = self._store.site.clusters()
        channels = set()
        # Every digest's news is looked for, so that a product's first load is its history and its
        # second is news.
        for digest in digests:
            already_told = Reported(self._store.database).items(digest.channel)
            news = merged_news([coverage_of(digest, finder, clusters)], already_told)
            if any(product_news.threats for product_news in news):
                channels.add(digest.channel)
        return channels


def coverage_of(digest: Digest, finder: NewsFinder, visible: Sequence[Cluster]) -> Coverage:
    news = finder.find(digest.subscription, prereleases=digest.prereleases)
    return Coverage(digest, finder.library, visible, news)


def _untold_pauses(digests: Sequence[Digest]) -> list[Digest]:
    return [digest for digest in digests if digest.paused and not digest.maker_told]
