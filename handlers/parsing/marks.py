"""Finding what can be recognised exactly: versions, clusters, products, ids and quotations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from handlers.model.query import LATEST, VersionRef
from handlers.parsing.products import Products, products_in, without_versions_of_others
from store.library import Library
from store.model.clusters import Cluster
from store.rules.notes import ProductNotes
from store.rules.references import advisory_mentions, ticket_mentions
from store.rules.version_mentions import versions_in
from store.search.literal import all_texts

# Between two letters, an arrow is C's.
_RANGE_SIGN = re.compile(
    r" ?(?:(?<![a-z])[-=]+>|[-=]+>(?![a-z_])|→) ?"
    r"|(?<=\d)\.\.\.?(?=v?\d)|(?<=\d) ?[-–] ?(?=\d+\.\d+\.\d+\b)"
)
_PLAIN_QUOTES = str.maketrans("`’“”", ' \'""')
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_QUOTATION = re.compile(r'"[^"]+"')
_QUOTATION_TO_THE_END = re.compile(r'".+"(?=\W*$)', re.S)
_WORDS_OF_A_QUOTATION = 4
_CLAUSE_ENDS = frozenset(",;:.?!")
_COMMIT = re.compile(
    r"\bcommit[ /:]{1,2}([0-9a-f]{6,40})\b"
    r"|(?<![\w.:=-])(?=\d*[a-f])(?=[a-f]*\d)([0-9a-f]{7,40})(?![\w:-])",
    re.I,
)
# Not as part of a name, such as memory.swap.current or ubuntu:latest.
_LATEST = re.compile(r"(?<!\w[./:=])\b(?:latest|newest|current)\b(?![./]\w)", re.I)
_TOKEN = re.compile(
    r"(?i:non)(?=-)|(?<!\w)--?\w[\w-]*|/?\w+(?:[-'/.=:{}]+\w+)*(?:\(\)|=)?|[?.,;:+&!#\n]"
)


class Tag(StrEnum):
    WORD = "word"
    QUOTATION = "quotation"
    VERSION = "version"
    SERIES = "series"
    LATEST = "latest"
    CLUSTER = "cluster"
    PRODUCT = "product"
    PLATFORM = "platform"
    ADVISORY = "advisory"
    TICKET = "ticket"
    COMMIT = "commit"
    API_VERSION = "api"


NAMED_VERSIONS = (Tag.VERSION, Tag.SERIES, Tag.CLUSTER)


class Token(NamedTuple):
    start: int
    end: int
    tag: Tag
    value: str  # a word as typed; else what the mark stands for, such as a version's label
    build: str = ""

    @property
    def is_version(self) -> bool:
        """Whether it may stand for a version."""
        return self.tag in NAMED_VERSIONS or self.tag is Tag.LATEST


@dataclass(frozen=True)
class Marked:
    text: str
    products: Products
    tokens: list[Token]
    quoted_change: str = ""  # the key of the one entry that it quotes whole

    def values(self, tag: Tag) -> tuple[str, ...]:
        return tuple(dict.fromkeys([mark.value for mark in self._marks if mark.tag is tag]))

    @cached_property
    def topic(self) -> str:
        """The text, less its versions and clusters."""
        versions = [mark for mark in self._marks if mark.tag in NAMED_VERSIONS]
        return _SPACES.sub(" ", _blanked(self.text, versions)).strip()

    @cached_property
    def _marks(self) -> list[Token]:
        return [token for token in self.tokens if token.tag is not Tag.WORD]

    def clauses(self) -> list[list[Token]]:
        """Each has the punctuation that ends it."""
        clauses: list[list[Token]] = [[]]
        for token in self.tokens:
            clauses[-1].append(token)
            is_before_a_space = self.text[token.end : token.end + 1].isspace()
            if token.value in _CLAUSE_ENDS and is_before_a_space:
                clauses.append([])
        return clauses

    def as_words(self, tokens: Sequence[Token]) -> "Marked":
        """With these marks taken back, as for the cluster gpu in "gpu jobs hang"."""
        return replace(
            self,
            tokens=[
                token._replace(tag=Tag.WORD) if token in tokens else token for token in self.tokens
            ],
        )

    def version(self, place: int) -> VersionRef:
        """A version's platform is the one that follows it, or else any that the question names."""
        token = self.tokens[place]
        if token.tag is Tag.CLUSTER:
            return VersionRef(cluster=token.value)
        nearest_first = chain(self.tokens[place:], reversed(self.tokens[:place]))
        platform = next((other.value for other in nearest_first if other.tag is Tag.PLATFORM), None)
        return VersionRef(token.value, platform=platform, build=token.build)


def tidy(text: str) -> str:
    text = _RANGE_SIGN.sub(" to ", text.translate(_PLAIN_QUOTES))
    return _SPACES.sub(" ", text).strip()


def mark(
    text: str, library: Library, clusters: Sequence[Cluster], previous_product: str = ""
) -> Marked:
    """`text` is tidy. Where marks overlap, the first to be found stands."""
    marks = list(_quotations(text))
    unquoted = _blanked(text, marks)
    marks += _clusters(unquoted, clusters)
    named = [cluster for cluster in clusters if any(found.value == cluster.name for found in marks)]
    rest = _blanked(text, marks)
    products = products_in(rest, library, named, previous_product)
    for found in _exact(rest, products, library):
        is_same_list = found.tag is Tag.ADVISORY
        if is_same_list or not any(
            found.start < other.end and other.start < found.end for other in marks
        ):
            marks.append(found)
    words = [
        Token(*word.span(), Tag.WORD, word[0]) for word in _TOKEN.finditer(_blanked(text, marks))
    ]
    tokens = sorted(marks + words, key=lambda token: token.start)
    return Marked(
        text, products, tokens, _quoted_change(tokens, library.notes_for(products.likeliest.name))
    )


def _quoted_change(tokens: Sequence[Token], notes: ProductNotes) -> str:
    quoted = {" ".join(token.value[1:-1].split()) for token in tokens if token.tag is Tag.QUOTATION}
    if not quoted:
        return ""
    longest_words = [max(quotation.lower().split(), key=len) for quotation in quoted]
    changes = chain.from_iterable(map(all_texts(notes).containing, longest_words))
    keys = {change.key for change in changes if " ".join(change.text.split()) in quoted}
    return keys.pop() if len(keys) == 1 else ""


def _exact(text: str, products: Products, library: Library) -> Iterator[Token]:
    product = products.likeliest
    notes = library.products.get(product.name)
    for advisory in advisory_mentions(text):
        yield Token(advisory.start, advisory.end, Tag.ADVISORY, advisory.id)
    for ticket in ticket_mentions(text, product):
        yield Token(ticket.start, ticket.end, Tag.TICKET, ticket.ticket)
    for commit in _COMMIT.finditer(text):
        yield Token(*commit.span(), Tag.COMMIT, (commit[1] or commit[2]).lower())
    for label in product.api.versions_in(text):
        for found in re.finditer(rf"(?<!\S)(?:\w+/)?[a-z]*{re.escape(label)}(?![\w/])", text):
            yield Token(*found.span(), Tag.API_VERSION, label)
    ours = without_versions_of_others(text, products.mentions, product)
    for version in versions_in(ours, product, notes.releases if notes else None):
        tag = Tag.SERIES if version.is_series else Tag.VERSION
        yield Token(version.start, version.end, tag, version.version.label, version.build)
    for mention in products.mentions:
        yield Token(*mention.span, Tag.PRODUCT, mention.product.name)
    for name, platform in product.platforms.items():
        for found in platform.words.finditer(text.lower()):
            yield Token(*found.span(), Tag.PLATFORM, name)
    for found in _LATEST.finditer(text):
        yield Token(*found.span(), Tag.LATEST, LATEST)


def _quotations(text: str) -> Iterator[Token]:
    """A quoted entry or log line holds none of the asker's versions. It may hold more quotes."""
    found = list(_QUOTATION.finditer(text))
    whole = _QUOTATION_TO_THE_END.search(text)
    if whole and len(found) > 1 and found[0][0][-2] in " =(":
        found = [whole]
    for quotation in found:
        if len(quotation[0].split()) >= _WORDS_OF_A_QUOTATION:
            yield Token(*quotation.span(), Tag.QUOTATION, quotation[0])


def _clusters(text: str, clusters: Sequence[Cluster]) -> Iterator[Token]:
    lowered = text.lower()
    for cluster in clusters:
        if cluster.name.lower() not in lowered:
            continue
        name = re.escape(cluster.name)
        for found in re.finditer(rf"(?<![\w/.=:-]){name}(?:'s)?(?![\w/=]|[.:-]\w)", text, re.I):
            yield Token(*found.span(), Tag.CLUSTER, cluster.name)


def _blanked(text: str, tokens: Sequence[Token]) -> str:
    for token in tokens:
        text = text[: token.start] + " " * (token.end - token.start) + text[token.end :]
    return text
