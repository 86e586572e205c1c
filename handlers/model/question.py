"""What comes in: the words, who typed them and where the reply will be seen."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from handlers.model.answer import Subject
from handlers.model.query import ProductQuery, Query, VersionQuery, VersionRef, clusters_of
from handlers.model.target import Target, cluster_targets, targets_of
from store.library import Library
from store.model.clusters import Cluster, Installation
from store.model.documents import Upload
from store.rules.notes import ProductNotes
from store.store import Store


@dataclass(frozen=True, slots=True)
class Asker:
    id: str
    admin: bool = False
    zone: str = "UTC"


@dataclass(frozen=True, slots=True)
class Place:
    """Where a question was asked. The defaults are the cautious ones."""

    channel: str = ""  # empty in the terminal and on App Home
    private: bool = False  # only the asker sees the reply: a command's, a DM, Home, the terminal
    direct: bool = False  # a direct message, so it can never be a team channel
    internal: bool = False  # just now confirmed not to be shared with another organisation
    can_post: bool = True  # whether the bot could post a message of its own there


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    asker: Asker
    place: Place
    uploads: tuple[Upload, ...] = ()
    subject: Subject | None = None  # of the previous answer in this thread or conversation
    queries: tuple[Query, ...] = ()  # what a button asks again, in place of a text


@dataclass(frozen=True, slots=True)
class Context:
    """All that a handler may use."""

    question: Question
    store: Store
    library: Library
    clusters: tuple[Cluster, ...]  # empty wherever site data may not be seen
    now: datetime

    def notes(self, query: ProductQuery) -> ProductNotes:
        return self.library.notes_for(query.product)

    def cluster(self, name: str) -> Cluster | None:
        """None also for one that may not be seen here."""
        for cluster in self.clusters:
            if cluster.name.lower() == name.lower():
                return cluster
        return None

    def installations_of(self, cluster_name: str) -> tuple[Installation, ...]:
        if cluster := self.cluster(cluster_name):
            return cluster.installations
        return ()

    def targets(self, query: ProductQuery, versions: Iterable[VersionRef]) -> list[Target]:
        return targets_of(self.notes(query), versions, self.clusters)

    def target(self, query: ProductQuery, version: VersionRef | None) -> Target | None:
        """Of a cluster that runs several versions of the product, the oldest."""
        targets = self.targets(query, filter(None, [version]))
        return min(targets, key=lambda target: target.version, default=None)

    def asked(self, query: VersionQuery) -> list[Target]:
        return self.targets(query, query.asked)

    def asked_of_every_product(self, query: VersionQuery) -> list[Target]:
        """The same, but a cluster stands for all that it runs, unless a product is named."""
        if query.is_product_named:
            return self.asked(query)
        targets = self.targets(query, [version for version in query.asked if not version.cluster])
        for cluster in self.clusters:
            if cluster.name in clusters_of(query):
                targets += self.targets_on(cluster)
        return targets

    def targets_on(self, cluster: Cluster) -> list[Target]:
        """Every version of every product that it runs."""
        targets = []
        for product in cluster.products:
            targets += cluster_targets(self.library.notes_for(product), [cluster])
        return targets
