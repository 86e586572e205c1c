"""A question without what differs from one log to the next, and its hints about where to look."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from store.catalog.product import Product
from store.mentions import versions_in
from store.model import Kind
from store.notes import ProductNotes
from store.search.words import WORD
from store.versions import Version

_LONGEST = 4000  # characters; a pasted log repeats itself long before that


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I | re.M)


_LOG_NOISE = _any_of(
    r"\b[a-z]{3} +\d\d? \d\d:\d\d:\d\d(?: [\w.-]+(?= [\w./-]+(?:\[\d+\])?:))?",  # syslog's time and host
    r"\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.,+Z-]*)?|\b\d\d?:\d\d:\d\d[\d.]*",
    r"\[\d+(?:\.\w+)?\]",  # a process, or a job's step
    r"\b(?:job|step)_?id=\d[\w.+]*|(?:(?<=\bjob )|(?<=\b[ugp]id[= ]))\d{3}[\w.+]*",
    r"\b\d{1,3}(?:\.\d{1,3}){3}:\d+|\b(?:10|127|172|192)(?:\.\d{1,3}){3}\b|\b0x[\da-f]+\b",
    r"\b[a-z][\w-]{0,30}\[\d[\d,-]*\]",  # a range of hosts
    r"\bhttps?://\S+|\b(?:debug\d?|info|verbose):",
)
_QUOTED = _any_of(
    r"""(?<!\w)["'“‘`](.{3,300}?)["'”’`](?!\w)""",
    r"""\b(?:error|fatal|warning): (.{8,200}?)(?:  |$|['"])""",
)
_ASKS_FOR = {
    Kind.FIX: _any_of(r"\b(?:fix|bug|regress|patched|cure|known|repair|crash|segf|wrong|broken)"),
    Kind.ADDED: _any_of(
        r"\b(?:add+ed|introduc|earliest|appear|arrive|c[oa]me in|support|possible to)",
        r"\bfirst (?:version|release|g[eo]t|c[oa]me)|\b(?:release|version) (?:has|lets|works with)",
        r"\bwhen did (?:\S+ ){1,3}(?:get|gain)\b|\bis there an? (?:way|option|setting)|(?:^|when )(?:can|could) ",
    ),
    Kind.REMOVED: _any_of(
        r"\b(?:was|were|they|did|release|version)\b.{0,60}"
        r"\b(?:remov|drop|deprecat|t(?:ake|aken|ook) (?:\w+ )?(?:out|away)|get rid|go\b(?! \w)|lose\b)",
        r"\b(?:removed|deprecated|dropped)\W*$|\bhappened to|\bunrecogni[sz]ed",
    ),
    Kind.RENAMED: _any_of(r"\b(?:renam|called now|what (?:is it|should it be|replace[sd])|bec[oa]me|changed to)"),
    Kind.DEFAULT: _any_of(r"\bdefault\b"),
    Kind.REVERT: _any_of(r"\b(?:revert|backed out|undid|undone|rolled back)"),
    Kind.SECURITY: _any_of(r"\b(?:secur|vulnerab|exploit|cve\b|get root)"),
    Kind.CHANGED: _any_of(
        r"\b(?:changed?|used to|any ?more|no longer|now|since (?:when|which)|intended|on purpose)\b",
        r"\bexpected\?|\bwhen did \S+ (?:stop|start)",
    ),
}


@dataclass(frozen=True, slots=True)
class Reading:
    text: str  # what is left to search for
    quoted: list[str]  # the messages that it quotes
    kinds: frozenset[Kind]  # of change that it asks for
    versions: dict[str, Version]  # the latest that it mentions, for each product that has such a version
    titled: list[str]  # the products that it calls by name
    named: set[str]  # those, and the ones whose commands or daemons it names


def read(question: str, notes: Sequence[ProductNotes]) -> Reading:
    text = _LOG_NOISE.sub(" ", question[:_LONGEST])
    words = {word.lower() for word in WORD.findall(text)}
    titles = {each.product.name: _title_pattern(each.product) for each in notes}
    titled = [name for name, title in titles.items() if title.search(text)]
    named = [n for n in notes if n.product.name in titled or words & set(map(str.lower, n.product.components))]
    mentions = {each.product.name: versions_in(text, each.product, each.releases) for each in named or notes}
    for mention in {mention for found in mentions.values() for mention in found}:
        text = text[: mention.start] + " " * (mention.end - mention.start) + text[mention.end :]
    kinds = frozenset(kind for kind, pattern in _ASKS_FOR.items() if pattern.search(text))
    for name in titled:
        text = titles[name].sub(" ", text)
    return Reading(
        text,
        quoted=["".join(groups) for groups in _QUOTED.findall(text)],
        kinds=kinds,
        versions={name: max(mention.version for mention in found) for name, found in mentions.items() if found},
        titled=titled,
        named={each.product.name for each in named},
    )


def _title_pattern(product: Product) -> re.Pattern[str]:
    """As a word of its own, and not in auth/slurm or slurm.conf."""
    names = sorted({product.name, product.title, *product.aliases}, key=len, reverse=True)
    return _any_of(rf"(?<![\w/.=-])(?:{'|'.join(map(re.escape, names))})(?:['’]s)?(?![\w/=-]|\.\w)")
