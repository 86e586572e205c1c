"""Watches: someone is told by direct message, once, of each new entry with their words.

An advisory counts as an entry, since it often comes before the release that fixes it.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from handlers.digests import lines, told
from handlers.digests.drafts import Draft
from handlers.digests.message import DigestMessage
from handlers.digests.news import NewsFinder, Unreported, late_keys, release_keys
from handlers.digests.phrases import unfollowed
from handlers.digests.product_news import changes_in, holes_fixed_by, is_security
from handlers.model.answer import Answer, Block, Code, Line, Listing, note, say
from handlers.model.question import Context
from handlers.text.wording import listed, short_list
from store.catalog import Catalog
from store.db.watches import Watches
from store.model.advisories import Severity
from store.model.changes import Change
from store.model.digests import Receipt, watch_subscription
from store.model.errors import RelbotError
from store.model.text import count, wording
from store.rules.notes import ProductNotes
from store.rules.security.vulnerabilities import Vulnerability
from store.search.words import GRAMMAR, parts, stem, terms, topic
from store.store import Store

MOST_WATCHES = 50
MOST_CHARS = 200
_SHOWN = 5


class Watch:
    """An entry must have every word.

    Of four or more, as a question has, a quarter may be missing.
    """

    def __init__(self, words: str, catalog: Catalog) -> None:
        self.words = words
        self._content = topic(words)
        self._products = {
            word: product.name for word in self._content if (product := catalog.find(word))
        }
        self.needed = math.ceil(len(self._content) * 3 / 4)

    def __str__(self) -> str:
        quoted = listed(f"“{word}”" for word in self._content)
        if self.needed == len(self._content):
            return quoted
        return f"at least {self.needed} of {quoted}"

    def matches(self, product: str, entry_terms: set[str]) -> bool:
        # "pmix" finds PMIx's own entries, and those of Slurm that speak of it.
        sought = [word for word in self._content if self._products.get(word) != product]
        missing = [word for word in sought if not _is_among(word, entry_terms)]
        if any(map(self._is_essential, missing)):
            return False
        return len(self._content) - len(missing) >= self.needed

    def _is_essential(self, word: str) -> bool:
        """No other product, CVE, ticket or version will do."""
        return word in self._products or any(character.isdigit() for character in word)


def watch(words: str, context: Context) -> Answer:
    if not context.question.place.channel:
        raise RelbotError('A watch answers by direct message, so type "watch" in Slack.')
    user = context.question.asker.id
    watches = Watches(context.store.database)
    existing = watches.of(user)
    words = _tidy(words)
    if words.lower() in ("", "list"):
        return _watch_list(f"You have {count(len(existing), 'watch', 'watches')}", existing, "")
    if len(words) > MOST_CHARS:
        raise RelbotError(
            f"A watch has at most {MOST_CHARS} characters. A few telling words work best."
        )
    wanted = Watch(words, context.library.catalog)
    if not wanted.needed:
        raise RelbotError(
            f'"{words}" would match nearly everything. '
            "Name a command, a setting, a symptom or a CVE."
        )

    if same := _find(words, existing):
        words = same
        headline = f"Already watching for “{words}”"
    elif len(existing) >= MOST_WATCHES:
        raise RelbotError(
            f'You have {MOST_WATCHES} watches, which is the limit. End one with "unwatch WORDS".'
        )
    else:
        watches.add(user, words)
        headline = f"Watching for “{words}”"
    if not existing:
        NewsFinder(context.store, context.now).start(watch_subscription(user))

    blocks: list[Block] = [
        say(f"I will send you a direct message of each new entry or advisory with {wanted}.")
    ]
    if not context.store.follows.all():
        blocks.append(unfollowed(None))
    blocks.append(note("To end it: ", Code(f"unwatch {words}")))
    return Answer("watch", headline, tuple(blocks), private=True)


def unwatch(words: str, context: Context) -> Answer:
    user = context.question.asker.id
    watches = Watches(context.store.database)
    existing = watches.of(user)
    words = _tidy(words)
    if not words:
        return _watch_list("Say which watch to end", existing)
    found = _find(words, existing)
    if not found:
        return _watch_list(f"You have no watch for “{words}”", existing)
    watches.remove(user, found)
    return Answer("watch", f"No longer watching for “{found}”", private=True)


def watch_draft(store: Store, user: str, now: datetime) -> Draft | None:
    """All that someone's watches have found, as one message."""
    stored = Watches(store.database)
    watched_words = stored.of(user)
    if not watched_words:
        return None
    finder = NewsFinder(store, now)
    subscription = watch_subscription(user)
    news = [
        unreported
        for unreported in finder.find(subscription).values()
        if unreported.releases or unreported.late or unreported.advisories
    ]
    if not news:
        return None

    watches = [Watch(words, finder.library.catalog) for words in watched_words]
    found, hits = _search(news, watches, stored.hits(user))
    records = [
        told.advisory_record(record)
        for unreported in news
        for hole in unreported.advisories
        for record in hole.advisories
    ]
    receipt = Receipt(
        at=now,
        releases={subscription: release_keys(news)},
        items={subscription: (*late_keys(news), *records)},
        watch_hits=tuple(hits),
    )
    return Draft(_report(found), receipt)


def _search(
    news: Sequence[Unreported], watches: Sequence[Watch], sent_before: set[str]
) -> tuple[dict[str, list[Line]], list[str]]:
    """The lines that each watch has found, and the wordings to remember as sent."""
    found: dict[str, list[Line]] = defaultdict(list)
    hits: list[str] = []
    for unreported in news:
        for change, text, line in _new_entries(unreported, sent_before):
            if title := _matching_title(watches, change.product, _terms(change)):
                found[title].append(line)
                hits.append(wording(text))
        for hole in unreported.advisories:
            names = [wording(name) for name in (hole.key, *hole.aliases)]
            fixes = [wording(entry.text) for fix in hole.fixes for entry in fix.entries]
            if any(text in sent_before or text in hits for text in (*names, *fixes)):
                continue
            if title := _matching_title(watches, hole.product, _terms_of_hole(hole)):
                found[title].append(lines.advisory_line(unreported.notes, hole))
                hits += names
    return found, hits


def _matching_title(watches: Sequence[Watch], product: str, entry_terms: set[str]) -> str | None:
    """The words of the first watch that matches, in quotes."""
    for candidate in watches:
        if candidate.matches(product, entry_terms):
            return f"“{candidate.words}”"
    return None


def _new_entries(
    unreported: Unreported, sent_before: set[str]
) -> Iterator[tuple[Change, str, Line]]:
    """Each change with its text and its line.

    A backport of one that was sent is not new, but a new id is.
    """
    notes = unreported.notes

    def was_sent(change: Change) -> bool:
        return any(wording(entry.text) in sent_before for entry in change.entries)

    released = [change for change in changes_in(notes, unreported.releases) if not was_sent(change)]
    released.sort(key=lambda change: _gravity(notes, change))
    for change in released:
        yield change, change.text, lines.linked_line(notes, change)

    late_listings = defaultdict(list)
    for late in unreported.late:
        has_unsent_id = bool(late.new_ids) and wording(late.entry.text) not in sent_before
        if late.change not in released and (has_unsent_id or not was_sent(late.change)):
            late_listings[late.change].append(late)
    for change, listings in late_listings.items():
        yield change, listings[0].entry.text, lines.late_line(notes, listings)


def _gravity(notes: ProductNotes, change: Change) -> int:
    """Only the first few lines are shown, so the gravest must be among them."""
    ranks = [hole.severity.rank for hole in holes_fixed_by(notes, [change])]
    return min(ranks, default=len(Severity))


def _report(found: Mapping[str, list[Line]]) -> DigestMessage | None:
    if not found:
        return None
    total = sum(map(len, found.values()))
    watches = "watches"
    if len(found) == 1:
        watches = "watch"
    how_many = count(total, "new entry", "new entries")
    headline = f"{how_many} for your {watches} on {short_list(found)}"
    lists = [Listing(words, entries, _SHOWN) for words, entries in found.items()]
    if len(lists) == 1:
        lists = [Listing("", lists[0].items, _SHOWN)]
    ending = note("To end a watch, type ", Code("unwatch"), " and its words.")
    return DigestMessage(Answer("watch", headline, (*lists, ending), repeatable=False))


def _watch_list(headline: str, existing: Sequence[str], title: str = "Your watches") -> Answer:
    blocks: list[Block] = []
    if existing:
        blocks.append(Listing(title, [(words,) for words in existing], MOST_WATCHES))
    start, end = Code("watch WORDS"), Code("unwatch WORDS")
    blocks.append(note(start, " tells you when a new entry has them; ", end, " ends that."))
    return Answer("watch", headline, tuple(blocks), private=True)


def _tidy(words: str) -> str:
    return " ".join(words.split()).removeprefix("for ").strip("\"'`“”?. ")


def _find(words: str, existing: Sequence[str]) -> str | None:
    return next((stored for stored in existing if wording(stored) == wording(words)), None)


def _terms(change: Change) -> set[str]:
    about = [change.component, *change.cves, *change.tickets]
    if is_security(change):
        about.append("security")
    for entry in change.entries:
        about += [
            entry.scope,
            entry.text,
            entry.release.version.label,
            entry.release.version.series_label,
        ]
    return terms(" ".join(about))


def _terms_of_hole(hole: Vulnerability) -> set[str]:
    summaries = [advisory.summary for advisory in hole.advisories]
    return terms(" ".join(["security", hole.severity, hole.summary, *summaries, *hole.names]))


def _is_among(word: str, entry_terms: set[str]) -> bool:
    """An identifier matches however it is split or joined."""
    pieces = parts(word)
    if stem("".join(pieces)) in entry_terms:
        return True
    return all(stem(piece) in entry_terms for piece in pieces if piece not in GRAMMAR)
