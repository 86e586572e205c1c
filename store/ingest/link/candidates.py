"""The commits that an entry may lead to, by each of the methods that a catalog file can choose."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property

from store.ingest.classify.cues import without_prefix
from store.ingest.link.commit_index import CommitIndex, is_own_change
from store.ingest.link.likeness import most_alike
from store.ingest.link.write_ups import pull_request_of
from store.model.commits import Commit
from store.model.product import LinkMethod, Upstream
from store.model.text import wording
from store.model.versions import Version
from store.rules.references import ABBREVIATED_COMMIT

# How like an entry a commit's words must be, when both came out in the same release.
_REWORDED_ENTRY = 75
_REWORDED_SUBJECT = 85
# "[v2.5.x] " or " (#123)"
_SUBJECT_LABEL = re.compile(r"^\[[^]]*\]:? *| *\(#\d+\)$")

_ByWording = Mapping[str, Sequence[Commit]]


class Candidates:
    def __init__(
        self, upstream: Upstream, index: CommitIndex, listed_wordings: Collection[str]
    ) -> None:
        """`listed_wordings` are those of all the entries in the notes."""
        self._upstream = upstream
        self._index = index
        self._listed_wordings = listed_wordings
        self._subjects = cache(self._index_subjects)
        self._writers: dict[str, list[Commit]] = defaultdict(list)
        for commit in index:
            for note in commit.notes:
                self._writers[wording(note)].append(commit)

    def writers(self, text: str) -> Sequence[Commit]:
        """The commits that wrote an entry in these very words."""
        return self._writers.get(wording(text), ())

    def others(self, text: str, release: Version) -> Iterator[Sequence[Commit]]:
        """What each further method finds, in the catalog's order.

        A change takes all of one method's commits.
        """
        for method in self._upstream.link_by:
            match method:
                case LinkMethod.ENTRY:
                    yield self._reworded_entry(text, release)
                case LinkMethod.COMMIT:
                    cited = self._index.ids.cited(ABBREVIATED_COMMIT, text)
                    yield [self._index.commit(sha) for sha in cited]
                case LinkMethod.PULL_REQUEST:
                    yield self._pull_requests(text)
                case LinkMethod.SUBJECT:
                    yield self._like_subject(text, release)

    def is_listed(self, note: str) -> bool:
        return wording(note) in self._listed_wordings

    def _reworded_entry(self, text: str, release: Version) -> Sequence[Commit]:
        pool = self._unlisted_notes.get(release.base, {})
        like = most_alike(wording(text), pool, _REWORDED_ENTRY)
        if like is None:
            return []
        return pool[like][-1:]

    def _pull_requests(self, text: str) -> Sequence[Commit]:
        numbers = [match[1] for match in self._upstream.pull_requests.finditer(text)]
        return [commit for number in numbers for commit in self._by_pull_request.get(number, ())]

    def _like_subject(self, text: str, release: Version) -> Sequence[Commit]:
        pool = self._subjects(release.base)
        words = wording(text)
        if words in pool:
            return pool[words]
        like = most_alike(words, pool, _REWORDED_SUBJECT)
        if like is not None and have_same_numbers(words, like):
            return pool[like]
        return []

    @cached_property
    def _unlisted_notes(self) -> Mapping[tuple[int, ...], _ByWording]:
        """By release: what its commits wrote that the notes do not have in those words."""
        found: dict[tuple[int, ...], dict[str, list[Commit]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for words, commits in self._writers.items():
            if words not in self._listed_wordings:
                for commit in commits:
                    for version in commit.ancestry.firsts:
                        found[version.base][words].append(commit)
        return found

    def _index_subjects(self, release_base: tuple[int, ...]) -> _ByWording:
        """Notes often leave off the component that a subject starts with."""
        found = defaultdict(list)
        for commit in self._unnoted_by_release.get(release_base, ()):
            subject = _SUBJECT_LABEL.sub("", commit.subject)
            for words in dict.fromkeys(map(wording, (subject, without_prefix(subject)))):
                found[words].append(commit)
        return found

    @cached_property
    def _unnoted_by_release(self) -> Mapping[tuple[int, ...], Sequence[Commit]]:
        """A commit that wrote an entry is left out, because it is about that one."""
        found = defaultdict(list)
        for commit in self._index:
            if not commit.notes and is_own_change(commit):
                for version in commit.ancestry.firsts:
                    found[version.base].append(commit)
        return found

    @cached_property
    def _by_pull_request(self) -> Mapping[str, Sequence[Commit]]:
        found = defaultdict(list)
        for commit in self._index:
            if number := pull_request_of(commit.subject):
                found[number].append(commit)
        return found


def have_same_numbers(text: str, other: str) -> bool:
    """Entries for two versions of a plugin or an API are alike in all but a number."""
    return re.findall(r"\d+", text) == re.findall(r"\d+", other)
