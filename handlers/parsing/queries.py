"""From a marked question and its labels to a Query."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import Any

from handlers.model import query as q
from handlers.model.query import LATEST, Filter, Query, VersionRef
from handlers.parsing.classify import Labels
from handlers.parsing.filters import (
    TOPIC_ENDING,
    TYPE_WORDS,
    dates_in,
    filter_of,
    future_day_in,
    hop_in,
    is_in_the_future,
    item_in,
    only_names_a_hop,
)
from handlers.parsing.hole_filters import hole_filter_of
from handlers.parsing.marks import Marked, Tag, Token
from handlers.parsing.parts import PARTS
from handlers.parsing.seeks import kinds_sought
from store.library import Library
from store.model.clusters import Cluster
from store.model.product import Product
from store.rules.configuration.parser import typed_settings
from store.search.logs import without_noise
from store.search.words import stem

# The table's name for each kind.
KINDS: dict[str, type[Query]] = {
    "change": q.FindChange,
    "name": q.NameLifetime,
    "meaning": q.NameMeaning,
    "message": q.LogMessage,
    "history": q.OptionHistory,
    "reference": q.FindReference,
    "advisory": q.AdvisoryStatus,
    "open_security": q.OpenVulnerabilities,
    "contents": q.ReleaseContents,
    "between": q.ChangesBetween,
    "lost": q.LostChanges,
    "regressions": q.KnownRegressions,
    "date": q.ReleaseDate,
    "latest": q.LatestRelease,
    "next": q.NeighbourRelease,
    "support": q.SupportStatus,
    "packs": q.PlatformPacks,
    "api_version": q.ApiVersions,
    "api_field": q.ApiField,
    "plan": q.UpgradePlan,
    "runbook": q.Runbook,
    "announce": q.Announcement,
    "reach": q.OneStepReach,
    "rollback": q.Rollback,
    "mixed": q.MixedVersions,
    "check": q.CheckConfiguration,
    "record": q.RecordUpgrade,
    "show_cluster": q.ShowCluster,
    "follow": q.FollowUp,
    "thanks": q.Thanks,
    "help": q.Help,
    "other": q.NotUnderstood,
}
_OF_ONE_THING = ("change", "name", "message", "advisory", "reference")
_OF_WORDS = ("change", "name", "message", "between")


class QueryBuilder:
    def __init__(
        self,
        marked: Marked,
        labels: Labels,
        library: Library,
        clusters: Sequence[Cluster],
        today: datetime.date,
    ) -> None:
        self._marked, self._labels = marked, labels
        self._library, self._clusters, self._today = library, clusters, today
        self._product = self._product_meant()
        self._topic = marked.topic

    def build(self, kind: str = "") -> Query:
        """A field means the same in every kind of Query, so each is filled by its name."""
        marked, product, topic = self._marked, self._product, self._topic
        values: dict[str, Callable[[], Any]] = {
            "product": lambda: product.name,
            "is_product_named": lambda: product.name in marked.products.implied,
            "titled": lambda: marked.products.titled,
            "implied": lambda: marked.products.implied,
            "asked": self._asked,
            "start": lambda: self._ends()[0],
            "end": lambda: self._ends()[1],
            "sources": lambda: self._with_role("source"),
            "mentioned": self._mentioned,
            "parts": self._parts,
            "platform": lambda: next(iter(marked.values(Tag.PLATFORM)), None),
            "topic": lambda: topic,
            "seeks": lambda: kinds_sought(without_noise(topic), self._labels.seeks),
            "change": lambda: marked.quoted_change,
            "search": lambda: self.build("change"),
            "tickets": lambda: marked.values(Tag.TICKET),
            "commits": lambda: marked.values(Tag.COMMIT),
            "ids": lambda: marked.values(Tag.ADVISORY),
            "api_versions": lambda: tuple(product.api.versions_in(marked.text)),
            # Keys and flags only: a value may be a password.
            "settings": lambda: typed_settings(marked.text, product),
            "filter": self._filter,
            "holes": self._holes,
            "future_day": lambda: future_day_in(topic, self._today),
            "since": lambda: self._period()[0],
            "until": lambda: self._period()[1],
            "hop": lambda: hop_in(topic),
            "item": lambda: None if self._filter() else item_in(topic),
        }
        query_class = KINDS[kind or self._labels.kind]
        names = [field.name for field in fields(query_class) if field.name in values]
        return query_class(**{name: values[name]() for name in names})

    def _product_meant(self) -> Product:
        """The one that is named, unless it is only a word in another's notes: "pmix fixes"."""
        marked, loaded, kind = self._marked, self._library.products, self._labels.kind
        named = marked.products.likeliest
        # "PMIx 6.0 breaks our Slurm" can be looked for in Slurm's notes when PMIx's are not loaded.
        others = [loaded[name].product for name in marked.products.implied if name in loaded]
        if kind == "change" and others and named.name not in loaded:
            return others[0]
        if kind not in _OF_WORDS or marked.values(Tag.VERSION) or marked.values(Tag.SERIES):
            return named
        cluster_names = marked.values(Tag.CLUSTER)
        clusters = [cluster for cluster in self._clusters if cluster.name in cluster_names]
        if any(cluster.runs(named.name) for cluster in clusters):
            return named
        if not clusters and (named.name in loaded or kind == "between"):
            return named
        candidates = [name for name in loaded if all(cluster.runs(name) for cluster in clusters)]
        if not candidates:
            return named
        largest = max(candidates, key=lambda name: len(loaded[name].changes))
        return loaded[largest].product

    def _mentioned(self) -> tuple[VersionRef, ...]:
        asked = self._asked()
        return tuple(
            version for version in self._with_role("start", "aside") if version not in asked
        )

    def _parts(self) -> tuple[tuple[str, VersionRef], ...]:
        return tuple((part, version) for part in PARTS for version in self._with_role(part))

    def _with_role(self, *roles: str) -> tuple[VersionRef, ...]:
        places = [place for place, role in self._labels.roles.items() if role in roles]
        return tuple(dict.fromkeys(map(self._marked.version, places)))

    def _ours(self) -> tuple[VersionRef, ...]:
        """What "we" stands for: the clusters that run the product, or all if it names none."""
        if not self._labels.is_ours or self._with_role("asked", "start", *PARTS):
            return ()
        running = [cluster for cluster in self._clusters if cluster.runs(self._product.name)]
        is_named = self._product.name in self._marked.products.implied
        is_about_security = self._labels.kind in ("advisory", "open_security", "show_cluster")
        clusters = self._clusters if is_about_security and not is_named else running
        return tuple(VersionRef(cluster=cluster.name) for cluster in clusters)

    def _asked(self) -> tuple[VersionRef, ...]:
        """Of a move, it is the end that is asked about."""
        match self._labels.kind:
            case "meaning":
                return self._with_role("asked", "start", "end")
            case "mixed":
                return self._with_role("asked", "start", "end") or self._ours()
            case "follow":
                return self._with_role("asked", "source", "aside", *PARTS) or self._ours()
        asked = (
            self._with_role("asked", *PARTS)
            or self._with_role("end")
            or self._ours()
            or self._with_role("start")
        )
        if asked or self._labels.kind in _OF_ONE_THING:
            return asked
        return self._with_role("source", "aside")

    def _ends(self) -> tuple[VersionRef | None, VersionRef | None]:
        starts, ends = list(self._with_role("start")), list(self._with_role("end"))
        undecided = [*self._with_role("asked", *PARTS), *starts[1:], *ends[:-1]]
        if self._labels.kind == "follow":
            return next(iter(starts), None), next(iter(ends), None)
        undecided.sort(key=lambda version: (not version.cluster, version.label == LATEST))
        if not starts and undecided:
            starts.append(undecided.pop(0))
        if not ends and undecided:
            ends.append(undecided.pop())
        if not starts and len(ours := self._ours()) == 1:
            starts += ours
        return next(iter(starts), None), next(reversed(ends), None)

    def _holes(self) -> q.HoleFilter:
        tokens = [self._marked.tokens[place] for place in self._labels.filter_words]
        topics = [token.value for token in tokens if token.tag is Tag.WORD]
        since, until = self._period()
        return replace(hole_filter_of(self._topic, self._today, topics), since=since, until=until)

    def _period(self) -> tuple[datetime.date | None, datetime.date | None]:
        return dates_in(self._dates(), self._today)

    def _dates(self) -> str:
        """The words of the question that say which period is wanted."""
        periods = self._labels.periods
        return ", ".join(period for period in periods if not is_in_the_future(period, self._today))

    def _filter(self) -> Filter:
        tokens, chosen = self._marked.tokens, self._labels.filter_words
        words: dict[str, bool] = {}
        for place, wanted in chosen.items():
            phrase = TOPIC_ENDING.sub("", tokens[place].value)
            # "power saving" is one topic, but "sacct sreport" is two.
            if chosen.get(place - 1) == wanted and all(
                map(self._is_plain_word, tokens[place - 1 : place + 1])
            ):
                phrase = f"{words.popitem()[0]} {phrase}"
            words[phrase] = wanted
        words.pop(self._product.name, None)
        if words and typed_settings(self._marked.text, self._product):
            # In "TreeWidth=50 in slurm.conf", the file only says where the setting stands.
            for file in self._product.config.files:
                words.pop(file, None)
        if hop_in(self._topic):
            for phrase in list(words):
                if only_names_a_hop(phrase.lower().split()):
                    del words[phrase]
        # Another product that is named beside this one's versions can only be a topic.
        words = {
            name: True for name in self._marked.products.titled if name != self._product.name
        } | words
        return filter_of(words, self._dates(), self._today)

    def _is_plain_word(self, token: Token) -> bool:
        word = token.value.lower()
        return (
            token.tag is Tag.WORD
            and word not in self._product.components
            and stem(word) not in TYPE_WORDS
        )
