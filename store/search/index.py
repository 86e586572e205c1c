"""A product's changes as sequences of word stems, made and stored when its notes are published."""

import io
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import chain
from typing import Self

import numpy as np

from store.model.changes import Change, DocumentKind
from store.search.arrays import Ints
from store.search.words import WORD, parts, stem, stems

GAP = 0  # the token that ends a field

_MOST_WORDS = 300  # of one field: what follows is a list of paths or a pasted trace
_TRAILERS_AND_LINKS = re.compile(
    r"^(?:[\w-]+-by|cherry.picked|ticket|issue|bug|svn merge|git-svn-id)\b.*"
    r"|\(cherry picked.*|https?://\S+",
    re.I | re.M,
)


class Field(IntEnum):
    TEXT = 0  # the entry's own words
    CONTEXT = 1  # what it stands under, and its other wordings
    COMMITS = 2


@dataclass(frozen=True, slots=True)
class ProductIndex:
    stems: list[str]  # by token
    forms: list[str]  # the commonest word of each stem that an entry has; those stems come first
    # Every word and identifier of the entries as it is written, the commonest first.
    words: list[str]
    tokens: Ints  # the stems of every field of every change, one after another

    def to_bytes(self) -> bytes:
        lists = json.dumps([self.stems, self.forms, self.words]).encode()
        file = io.BytesIO()
        np.savez(file, lists=np.frombuffer(lists, np.uint8), tokens=self.tokens)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            all_stems, forms, words = json.loads(arrays["lists"].tobytes())
            return cls(all_stems, forms, words, arrays["tokens"])

    def with_commit_text(self, texts: Mapping[int, str]) -> Self:
        """A copy with more words in the commit field of some changes, which are given by number."""
        tokens_by_stem = dict(zip(self.stems, range(len(self.stems)), strict=True))
        field_ends = np.flatnonzero(self.tokens == GAP)[Field.COMMITS :: len(Field)]
        places, added = [], []
        for number, text in texts.items():
            for word_stem in stems(" ".join(_words(text))):
                places.append(field_ends[number])
                added.append(tokens_by_stem.setdefault(word_stem, len(tokens_by_stem)))
        tokens = np.insert(self.tokens, np.array(places, int), added)
        return replace(self, stems=list(tokens_by_stem), tokens=tokens)


def build_index(changes: Sequence[Change], messages: Mapping[str, str]) -> bytes:
    """`messages` has the commit messages of each change, by its key."""
    fields: list[list[str]] = []
    written: Counter[str] = Counter()
    for change in changes:
        text, context = _words(change.text), _words(_context(change))
        fields += [text, context, _words(_commit_prose(change, messages.get(change.key, "")))]
        written.update(text + context)
    words = [word for word, _ in written.most_common()]

    forms = {"": ""}  # the gap's
    for part in dict.fromkeys(chain.from_iterable(map(parts, words))):
        forms.setdefault(stem(part), part)

    tokens_by_stem = {word_stem: token for token, word_stem in enumerate(forms)}

    def token_of(word_stem: str) -> int:
        return tokens_by_stem.setdefault(word_stem, len(tokens_by_stem))

    tokens_by_word: dict[str, list[int]] = {}
    for word in dict.fromkeys(chain.from_iterable(fields)):
        tokens_by_word[word] = [token_of(word_stem) for word_stem in stems(word)]

    tokens: list[int] = []
    for field in fields:
        for word in field:
            tokens += tokens_by_word[word]
        tokens.append(GAP)
    token_array = np.array(tokens, np.int32)
    return ProductIndex(list(tokens_by_stem), list(forms.values()), words, token_array).to_bytes()


def _words(text: str) -> list[str]:
    return WORD.findall(text)[:_MOST_WORDS]


def _context(change: Change) -> str:
    texts = []
    for entry in change.entries:
        texts.append(entry.scope)
        if entry.document_kind is change.document_kind:
            texts.append(entry.heading)
        texts.append(entry.text)
    others = dict.fromkeys(text for text in texts if text != change.text)
    return " ".join([*others, *change.tickets])


def _commit_prose(change: Change, message: str) -> str:
    # A summary's commit is a write-up of many changes, and says nothing of this one.
    if change.document_kind is not DocumentKind.CHANGES:
        return ""
    return _TRAILERS_AND_LINKS.sub("", message)
