"""Choosing a question's kind, each version's role and the words of its filter."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from handlers.model.source_topic import SourceTopic
from handlers.parsing.features import TOPIC_SHAPES, Features
from handlers.parsing.filters import periods_in
from handlers.parsing.marks import Marked, Tag, Token
from handlers.parsing.parts import PARTS, parts_by_order
from handlers.parsing.seeks import is_about_a_fix, says_what_it_seeks
from handlers.parsing.weights import Weights, feature_ids
from store.model.changes import Kind
from store.model.facts import FactKind
from store.model.names import is_distinctive
from store.search.language import SOFTWARE
from store.search.logs import without_noise
from store.search.words import stem, topic

FILTERED_KINDS = ("contents", "between", "lost", "regressions", "plan", "follow")
DATED_KINDS = (*FILTERED_KINDS, "open_security", "latest")
_NEVER = -math.inf
# These are in the units of a model's scores.
# Follow-ups are a twentieth of the table, but a third of what is said after an answer.
_FOLLOW_UP_BONUS = 0.4
_OTHER_PENALTY = 0.2  # wrongly saying "not understood" costs more than searching in vain
# An id, or a name that the source knows, makes it likely that the question is about it.
_EVIDENCE_BONUS = 0.4
_TOPIC_KINDS = ("change", "name", "meaning", "message", "history", "api_field")
_CLOSE = 0.15
_CLEARLY_NO_FILTER = 0.6
_MOST_RARE_WORDS_OF_A_FOLLOW_UP = 3
_BEFORE_A_CLUSTER = {
    stem(word)
    for word in ("is", "on", "for", "of", "does", "has", "from", "upgrade", "patch", "cluster")
}
_USUAL_CLUSTERS = {"dev", "prod", "production", "staging", "test"}
_UPGRADE_COMMAND = re.compile(r"(?:<product> )?(?:from )?<\w+>(?: to <\w+>)?")
_SYSTEMS = {"alma", "centos", "debian", "fedora", "rhel", "rocky", "sles", "ubuntu"}


@dataclass(frozen=True, slots=True)
class Labels:
    """A row of the table of questions. Tokens are known by their places."""

    kind: str
    roles: dict[int, str] = field(default_factory=dict)
    # Whether each is wanted, or left out.
    filter_words: dict[int, bool] = field(default_factory=dict)
    is_ours: bool = False  # it means the site's clusters, and names none
    seeks: str = ""  # for a question about a change: a fault, an addition, a removal and so on
    periods: tuple[str, ...] = ()  # the dates that narrow a list; any other is background


class Classifier:
    def __init__(self, marked: Marked, weights: Weights) -> None:
        self._models = weights.models
        features = Features(marked, weights.common_words)
        mere_words = [
            token
            for place, token in enumerate(marked.tokens)
            if may_be_a_word(token, marked)
            and self._best("cluster", features.of_cluster(place)) == "no"
        ]
        if mere_words:
            marked = marked.as_words(mere_words)
            features = Features(marked, weights.common_words)
        self.marked = marked
        self._features = features
        self._question = feature_ids(features.of_question())

    def _best(self, model: str, features: Iterable[str]) -> str:
        return self._models[model].best(feature_ids(features))

    def kinds(
        self, *, in_conversation: bool, source: SourceTopic | None = None
    ) -> dict[str, float]:
        """The likeliest kind with its score, and then the next if that is close."""
        if self.marked.quoted_change:
            return {"change": 1}
        starts_with_upgrade = self.marked.text.lower().startswith("upgrade ")
        if starts_with_upgrade and _UPGRADE_COMMAND.fullmatch(" ".join(self._features.words[1:])):
            return {"plan": 1}
        prior = self._prior(in_conversation, source)
        first, second, *_ = self._models["kind"].scores(self._question, prior).items()
        if first[1] - second[1] < _CLOSE:
            return dict([first, second])
        return dict([first])

    def _prior(self, in_conversation: bool, source: SourceTopic | None) -> dict[str, float]:
        """What is known besides the wording, as an addition to each kind's score."""
        prior = {"other": -_OTHER_PENALTY, "follow": -_FOLLOW_UP_BONUS, "advisory": _NEVER}
        if in_conversation:
            prior["follow"] = _FOLLOW_UP_BONUS
        if len(self._features.rare_places()) > _MOST_RARE_WORDS_OF_A_FOLLOW_UP:
            prior["follow"] = _NEVER
        if source and source.is_definite:
            prior |= self._source_prior(source)
        asks_for_fix = source.asks_for_fix if source else is_about_a_fix(self.marked.text)
        if asks_for_fix:
            prior["name"] = _NEVER  # having the name is not having the fix
        has = self.marked.values
        if has(Tag.ADVISORY):
            prior["advisory"] = _EVIDENCE_BONUS
            prior["mixed"] = _NEVER  # "they can run together" would pass for an answer about the id
        if has(Tag.API_VERSION):
            prior["api_version"] = _EVIDENCE_BONUS
        if not (has(Tag.TICKET) or has(Tag.COMMIT)):
            prior["reference"] = _NEVER
        return prior

    def _source_prior(self, source: SourceTopic) -> dict[str, float]:
        prior = dict.fromkeys(_TOPIC_KINDS, _EVIDENCE_BONUS)
        if source.names and is_distinctive(source.names[0].name):
            prior["plan"] = -_EVIDENCE_BONUS  # a plan would pass over the name
        is_a_file = any(name.kind == FactKind.FILE for name in source.names)
        if not (source.other_words or is_a_file or "=" in self.marked.text):
            prior["check"] = _NEVER  # a name alone is no configuration
        if source.asks_for_meaning or (Kind.DEFAULT in source.seeks and not source.other_words):
            prior["between"] = _NEVER  # it is one option's text that is compared
        if source.rules_out_the_api:
            prior["api_field"] = _NEVER
        return prior

    def labels(self, kind: str, *, has_clusters: bool) -> Labels:
        roles, filter_words = {}, {}
        for place, token in enumerate(self.marked.tokens):
            if token.is_version:
                roles[place] = self._best("role", self._features.of_version(place, kind))
            elif kind in FILTERED_KINDS and may_filter(token):
                use = self._best("filter", self._features.of_filter_word(place, kind))
                if use != "none":
                    filter_words[place] = use == "only"
                elif self._is_insisted_on(token):
                    filter_words[place] = True
        roles |= self._asked_together(roles)
        if kind == "open_security":
            filter_words = self._words_that_narrow_holes()
        if kind == "mixed":
            of_parts = [place for place, role in roles.items() if role in PARTS]
            roles |= parts_by_order(self._features.words, of_parts)
        is_ours = has_clusters and self._models["ours"].best(self._question) == "yes"
        seeks = ""
        if kind == "change" and not says_what_it_seeks(without_noise(self.marked.topic)):
            seeks = self._models["seeks"].best(self._question)
        return Labels(kind, roles, filter_words, is_ours, seeks, self.periods(kind))

    def _is_insisted_on(self, token: Token) -> bool:
        """A word that ends the message after "only" narrows it, whatever the model makes of it."""
        ending = self.marked.text.lower().rstrip("?.! ")
        is_last = token.end == len(ending) and ending.endswith(f"only {token.value.lower()}")
        return is_last and bool(topic(token.value))

    def periods(self, kind: str) -> tuple[str, ...]:
        """The dates that narrow a question of this kind."""
        if kind not in DATED_KINDS:
            return ()
        return tuple(
            period[0]
            for period in periods_in(self.marked.text)
            if self._best("period", self._features.of_period(*period.span(), kind)) == "yes"
        )

    def doubtful_filter_words(self, kind: str) -> list[str]:
        """The words that were not taken for a filter, but might have been."""
        doubtful = []
        components = self.marked.products.likeliest.components
        for place, token in self._words_that_may_filter():
            ids = feature_ids(self._features.of_filter_word(place, kind))
            use, score = next(iter(self._models["filter"].scores(ids).items()))
            is_a_name = token.value in components or self._features.words[place] in TOPIC_SHAPES
            if use == "none" and (is_a_name or score < _CLEARLY_NO_FILTER):
                doubtful.append(token.value)
        return doubtful

    def _asked_together(self, roles: dict[int, str]) -> dict[int, str]:
        """None of a list may go unjudged while the next one is reassured."""
        asked: dict[int, str] = {}
        for places in self._features.lists_of_versions():
            found = {roles[place] for place in places}
            if "asked" in found and found <= {"asked", "source", "aside", "none"}:
                is_a_list = len(places) > 2 or self._features.words[places[-1] - 1] != ","
                if is_a_list:
                    asked |= dict.fromkeys(places, "asked")
        return asked

    def _words_that_narrow_holes(self) -> dict[int, bool]:
        """Components, and what would filter a list of changes. They are only named as unapplied."""
        components = self.marked.products.likeliest.components
        places = []
        for place, token in self._words_that_may_filter():
            use = self._best("filter", self._features.of_filter_word(place, "between"))
            if use != "none" or token.value.lower() in components:
                places.append(place)
        return dict.fromkeys(places, True)

    def _words_that_may_filter(self) -> Iterator[tuple[int, Token]]:
        """With their places. Products' names are left out."""
        for place, token in enumerate(self.marked.tokens):
            if token.tag is Tag.WORD and may_filter(token):
                yield place, token

    def has_a_topic(self) -> bool:
        names = [word for word in self._features.words if word in TOPIC_SHAPES]
        return bool(names or self._features.rare_places())

    def possible_cluster(self) -> str:
        """The last rare word, or usual name for a cluster, that stands where a name would."""
        words, rare = ["", *self._features.words, ""], self._features.rare_places()
        for place, token in reversed(list(enumerate(self.marked.tokens))):
            is_usual = token.tag is Tag.WORD and token.value.lower() in _USUAL_CLUSTERS
            is_in_place = words[place] in _BEFORE_A_CLUSTER or words[place + 2] == "cluster"
            if is_in_place and (is_usual or place in rare):
                return token.value.lower()
        return ""

    def second_question(self) -> int | None:
        """Where in the text a second question seems to begin."""
        model = self._models["split"]
        scores = {
            place: model.scores(feature_ids(self._features.of_boundary(place)))["yes"]
            for place in self._features.boundaries()
        }
        place = max(scores, key=scores.__getitem__, default=None)
        if place is None or scores[place] < 0:
            return None
        return self.marked.tokens[place].start


def may_be_a_word(token: Token, marked: Marked) -> bool:
    """Whether a cluster's name is also an everyday word of the trade, as gpu and rocky are."""
    if token.tag is not Tag.CLUSTER:
        return False
    glossary = marked.products.likeliest.glossary
    return token.value in SOFTWARE | _SYSTEMS or any(token.value in line for line in glossary)


def may_filter(token: Token) -> bool:
    return token.tag in (Tag.WORD, Tag.PRODUCT) and any(map(str.isalpha, token.value))
