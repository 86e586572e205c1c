"""Queries as they are stored for follow-ups and buttons.

Only what is recognised is kept: versions, ids, and words that the notes or the source use. So a
secret need not be found in order to be left out. The names of the Query classes and their fields
are part of the stored format.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any, get_args

import msgspec

from handlers.model.answer import Subject
from handlers.model.query import FindReference, NotUnderstood, Query
from store.search.searcher import Searcher
from store.search.topic import read_topic
from store.search.words import WORD, parts
from store.store import Store

Json = dict[str, Any]

# All but the signs that search takes notice of.
_OTHER_SIGNS = re.compile(r"""[^\w\s"“”`'’=/.,:()%-]""")
_NO_COMMIT = "0000000"
_CLASSES = {query_class.__name__: query_class for query_class in get_args(Query)}


def dump_query(query: Query, store: Store) -> Json:
    kept = _recognised(query, store)
    return {"kind": type(kept).__name__, **msgspec.to_builtins(kept)}


def load_query(stored: Json) -> Query:
    query: Query = msgspec.convert(stored, _CLASSES[stored["kind"]])
    return query


def dump_queries(queries: Sequence[Query], store: Store) -> Json:
    return {"queries": [dump_query(query, store) for query in queries]}


def load_queries(stored: Json) -> tuple[Query, ...]:
    return tuple(map(load_query, stored["queries"]))


def dump_subject(subject: Subject | None, store: Store) -> Json:
    if subject is None:
        return {}
    return {
        "query": subject.query and dump_query(subject.query, store),
        "items": [dump_query(item, store) for item in subject.items],
        "was_told_of_stale_notes": subject.was_told_of_stale_notes,
        "move": subject.move and dump_query(subject.move, store),
    }


def load_subject(stored: Json) -> Subject | None:
    if not stored:
        return None
    query = stored["query"] and load_query(stored["query"])
    items = tuple(map(load_query, stored["items"]))
    move = stored["move"] and load_query(stored["move"])
    return Subject(query, items, stored["was_told_of_stale_notes"], move)


def _recognised(query: Any, store: Store) -> Any:
    if isinstance(query, NotUnderstood):
        return NotUnderstood()
    library = store.library()
    if getattr(query, "topic", ""):
        query = replace(query, topic=_redacted(query.topic, library.searcher))
    if source := getattr(query, "source", None):
        is_all_known = all(
            store.facts.rows.named(query.product, name.name) for name in source.names
        )
        if not is_all_known:
            query = replace(query, source=None)
    if isinstance(query, FindReference):
        query = replace(query, commits=tuple(_known_commit(sha, store) for sha in query.commits))
    if getattr(query, "holes", None):
        unapplied = tuple(filter(None, map(library.searcher.recognised, query.holes.unapplied)))
        query = replace(query, holes=replace(query.holes, unapplied=unapplied))
    if getattr(query, "filter", None):
        # A word that the notes lack filters as any other such word would.
        only = tuple(library.searcher.recognised(word) or "…" for word in query.filter.only)
        without = tuple(filter(None, map(library.searcher.recognised, query.filter.without)))
        query = replace(query, filter=replace(query.filter, only=only, without=without))
    return query


def _redacted(topic: str, searcher: Searcher) -> str:
    """Each unknown word leaves a stand-in.

    Without one, what is left could be a sure match for another fault.
    """
    stand_ins = (f"redacted{number}" for number in count(1))

    def redact(match: re.Match[str]) -> str:
        word = match[0]
        known = searcher.recognised(word)
        if len(parts(known)) >= len(parts(word)):
            return known
        separator = next((sign for sign in word if sign in "/_-."), "_")
        return separator.join([*known.split(), next(stand_ins)])

    text = _OTHER_SIGNS.sub(" ", read_topic(topic).text)
    return WORD.sub(redact, text)


def _known_commit(sha: str, store: Store) -> str:
    """A password can look like a commit's hash."""
    if any(store.commits.starting_with(notes.product, sha) for notes in store.library()):
        return sha
    return _NO_COMMIT
