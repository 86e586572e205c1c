"""Reading a message as one question or two."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace

from handlers.model import query as q
from handlers.model.query import NotUnderstood, Query, clusters_of
from handlers.model.source_topic import SourceTopic
from handlers.parsing.classify import DATED_KINDS, FILTERED_KINDS, Classifier, Labels
from handlers.parsing.filters import TYPE_WORDS, is_in_the_future, periods_in
from handlers.parsing.marks import Marked, mark, tidy
from handlers.parsing.queries import QueryBuilder
from handlers.parsing.source_topics import is_another_subject, source_topic
from handlers.parsing.weights import Weights, shipped_weights
from store.facts import Facts
from store.library import Library
from store.model.clusters import Cluster
from store.model.product import Product
from store.search.words import stem, topic

_SEARCH = "search "  # before any words, it means that they are to be searched for
_CLEAR_FROM = -0.3
# These have no topic, so a strange word where a cluster would stand must be meant for one.
_OF_CLUSTERS = (
    q.OpenVulnerabilities | q.AdvisoryStatus | q.ShowCluster | q.SupportStatus | q.MoveQuery
)


@dataclass(frozen=True, slots=True)
class Reading:
    kind: str
    score: float
    query: Query
    other_query: Query | None = None  # another way to read it, if that is nearly as likely
    # A word that the answer passes over, and that may be meant for a cluster.
    unknown_cluster: str = ""
    # Words and dates that a list was not narrowed by, though they may be meant to narrow it.
    passed_over: tuple[str, ...] = ()

    @property
    def stands_alone(self) -> bool:
        """Whether it is clearly a question, and not the background to one."""
        return self.score > _CLEAR_FROM and self.kind not in ("follow", "thanks", "help", "other")


class Parser:
    def __init__(
        self,
        library: Library,
        clusters: Sequence[Cluster],
        today: datetime.date,
        weights: Weights | None = None,
        facts: Facts | None = None,
    ) -> None:
        self._library, self._clusters, self._today = library, clusters, today
        self._weights = weights or shipped_weights()
        self._facts = facts
        self._source_topics: dict[str, SourceTopic | None] = {}

    def readings(
        self, text: str, *, in_conversation: bool = False, previous_product: str = ""
    ) -> list[Reading]:
        """One for each question of the message."""
        text = tidy(text)
        if text.lower().startswith(_SEARCH):
            return [Reading("change", 1, self.as_search(text[len(_SEARCH) :]))]
        classifier = self._classifier(text, previous_product)
        if halves := self._two_questions(classifier):
            return halves
        return [self._with_unknown_cluster(classifier, self._reading(classifier, in_conversation))]

    def as_search(self, text: str) -> Query:
        classifier = self._classifier(tidy(text), "")
        return self._query(classifier, "change")

    def query_of(self, marked: Marked, labels: Labels) -> Query:
        return QueryBuilder(marked, labels, self._library, self._clusters, self._today).build()

    def _query(self, classifier: Classifier, kind: str) -> Query:
        labels = classifier.labels(kind, has_clusters=bool(self._clusters))
        return self.query_of(classifier.marked, labels)

    def _two_questions(self, whole: Classifier) -> list[Reading]:
        """Empty unless each half is a question of its own."""
        split, source = whole.second_question(), self._source_topic(whole.marked)
        if not split or (source and source.message):
            return []
        text, product = whole.marked.text, whole.marked.products.likeliest.name
        first = self._classifier(text[:split], product)
        second = self._classifier(text[split:], product)
        halves = [self._reading(first, False), self._reading(second, False)]
        # "Is it fixed in ours?" has no topic but what came before it.
        leans_on_first = isinstance(halves[1].query, q.TopicQuery) and not (
            second.has_a_topic() or is_another_subject(first.marked.topic, second.marked.topic)
        )
        if leans_on_first or not all(half.stands_alone for half in halves):
            return []
        return halves

    def _with_unknown_cluster(self, classifier: Classifier, reading: Reading) -> Reading:
        """Look for a word that would make this a clear question, if it were a cluster's name."""
        name = classifier.possible_cluster()
        has_version = getattr(reading.query, "asked", None) or getattr(reading.query, "start", None)
        if not name or has_version or isinstance(reading.query, q.FollowUp):
            return reading
        may_be_a_topic = not isinstance(reading.query, _OF_CLUSTERS)
        if may_be_a_topic and self._library.searcher.recognised(name).lower() == name:
            return reading
        marked = mark(classifier.marked.text, self._library, [*self._clusters, Cluster(name, ())])
        supposed = self._reading(Classifier(marked, self._weights), False)
        if supposed.score < 0 or name not in clusters_of(supposed.query):
            return reading
        if isinstance(supposed.query, _OF_CLUSTERS):
            return Reading("other", 1, NotUnderstood(unknown_cluster=name))
        return replace(reading, unknown_cluster=name)

    def _source_topic(self, marked: Marked) -> SourceTopic | None:
        if self._facts is None or marked.quoted_change:
            return None
        if marked.text not in self._source_topics:
            product = self._searched_product(marked)
            self._source_topics[marked.text] = source_topic(self._facts, product, marked)
        return self._source_topics[marked.text]

    def _searched_product(self, marked: Marked) -> Product:
        """One with no notes can only be a word in another's: "can we drop munge for sackd?"."""
        named = marked.products.likeliest
        if named.name in self._library.products or not self._library:
            return named
        return max(self._library, key=lambda notes: len(notes.changes)).product

    def _classifier(self, text: str, previous_product: str) -> Classifier:
        marked = mark(text, self._library, self._clusters, previous_product)
        return Classifier(marked, self._weights)

    def _reading(self, classifier: Classifier, in_conversation: bool) -> Reading:
        source = self._source_topic(classifier.marked)
        scores = classifier.kinds(in_conversation=in_conversation, source=source)
        best = next(iter(scores))
        queries = [self._query(classifier, kind) for kind in scores]
        query, *others = (_with_source(query, source) for query in queries)
        passed_over = self._passed_over(classifier, best)
        return Reading(best, scores[best], query, next(iter(others), None), passed_over=passed_over)

    def _passed_over(self, classifier: Classifier, kind: str) -> tuple[str, ...]:
        if kind not in DATED_KINDS:
            return ()
        text = classifier.marked.text
        periods = periods_in(text)
        dates = []
        if periods and kind != "plan":  # when an upgrade takes place has no bearing on its plan
            used = classifier.periods(kind)
            dates = [
                text[period.start() : period.end()]
                for period in periods
                if period[0] not in used and not is_in_the_future(period[0], self._today)
            ]
        words = []
        if kind in FILTERED_KINDS:
            for word in classifier.doubtful_filter_words(kind):
                is_of_a_date = any(word.lower() in period[0].split() for period in periods)
                if topic(word) and stem(word.lower()) not in TYPE_WORDS and not is_of_a_date:
                    words.append(word)
        return tuple(dict.fromkeys([*words, *dates]))


def _with_source(query: Query, source: SourceTopic | None) -> Query:
    if source and isinstance(query, q.TopicQuery):
        return replace(query, source=source)
    return query
