"""Taking a question apart: its product, versions, references, cues and topic."""

import re
from collections.abc import Sequence
from dataclasses import replace

from handlers.question import Context
from handlers.routing.cues import FRAME, Cue, cues_in
from handlers.routing.request import Request, Target
from handlers.routing.targets import likeliest_product, name_pattern, site_targets, targets_in
from store.classify import tickets_in
from store.notes import ProductNotes
from store.search import words

_CVE = re.compile(r"\bcve[- _]?(\d{4})[- _](\d{4,7})\b", re.I)
_TICKET = re.compile(
    r"(?:\b(?:ticket|bug|issue|pr)(?: ?(?:id|number|no\.?))?[ :#=]{0,3}|show_bug\.cgi\?id=)(\d{2,7})\b(?!\.\d)", re.I
)
_COMMIT = re.compile(
    r"\bcommit[ /:]{1,2}([0-9a-f]{6,40})\b|(?<![\w.:-])(?=[0-9]*[a-f])(?=[a-f]*\d)([0-9a-f]{7,40})(?![\w:-])", re.I
)
_RANGE_SIGN = re.compile(r" ?(?:-+>|=>|→) ?|(?<=\d)\.\.\.?(?=v?\d)|(?<=\d) ?[-–] ?(?=\d+\.\d+\.\d+\b)")
# What marks a version as where a fix is, rather than the one that is asked about.
_SOURCE_BEFORE = re.compile(
    r"\b(?:(?:fix|patch|change|one|feature)\w* (?:\w+ ){0,3}?(?:from|of)|(?:that|which) (?:\w+ ){1,2}?(?:in|into|with)"
    r"|(?:listed|mentioned|announced) (?:in|under|for)|(?:introduced|broke|broken|regression) (?:in|by|from)|since)"
    r" (?:\w+ )?$",
    re.I,
)
_SOURCE_AFTER = re.compile(
    r"(?:'s)? (?:fix|patch|regression)\b|'s\b| (?:fixes|fixed|addresses|added|introduced|got)\b", re.I
)
_ELLIPSIS = re.compile(r"^\W*(?:and|(?:what|how) about|same for|also|or|on|in|for)\b", re.I)
_PRONOUN = re.compile(r"\b(?:that|it|this|those|them|the (?:same|fix|bug))\b", re.I)


def read(context: Context) -> Request:
    text = _tidy(context.question.text)
    subject = context.question.subject
    earlier = subject and context.library.products.get(subject.product)
    if subject and earlier and (follow_up := _follow_up(_read(text, context, earlier), context)):
        return follow_up
    return _read(text, context)


def _tidy(text: str) -> str:
    text = _RANGE_SIGN.sub(" to ", " ".join(text.replace("`", " ").replace("’", "'").split()))
    return _CVE.sub(r"CVE-\1-\2", text)


def _read(text: str, context: Context, notes: ProductNotes | None = None) -> Request:
    library = context.library
    likeliest, products = likeliest_product(text, library, context.clusters)
    notes = notes if notes and products <= {notes.product.name} else likeliest
    product = notes.product
    named = [each for each in library.catalog if name_pattern(each).search(text)]
    unloaded = tuple(each for each in named if each.name not in library.products)
    platform = next(iter(product.platforms_in(text)), None)
    targets = targets_in(text, notes, context.clusters, platform, lenient=not unloaded)

    masked = text
    for start, end in sorted({target.span for target in targets}, reverse=True):
        masked = f"{masked[:start]}§{masked[end:]}"
    masked = " ".join(name_pattern(product).sub("", masked).split())
    cues = cues_in(masked.lower()) | {Cue.LATEST for target in targets if target.is_latest}
    if Cue.WE in cues and all(re.search(r"\b(?:to|with) (?:the |\w+ )?$", text[: each.span[0]]) for each in targets):
        targets = site_targets(notes, context.clusters) + targets

    cves = tuple(dict.fromkeys(f"CVE-{year}-{number}" for year, number in _CVE.findall(text)))
    cited = [ticket for ticket in tickets_in(text.lower(), product) if not ticket.isdigit() or f"#{ticket}" in text]
    rest = _COMMIT.sub(" ", _TICKET.sub(" ", _CVE.sub(" ", masked)))
    for each in product.platforms.values():
        rest = re.sub(each.words.pattern, " ", rest, flags=re.I)
    return Request(
        text,
        notes,
        cues,
        topic=tuple(word for word in words.topic(rest) if word.lower() not in FRAME and word.lower() not in cited),
        targets=tuple(targets),
        asked=_asked(text, targets),
        platform=platform or next((target.platform for target in targets), None),
        products=frozenset(products),
        unloaded=() if product in named else unloaded,
        cves=cves,
        tickets=tuple(dict.fromkeys([*cited, *_TICKET.findall(text)])),
        commits=tuple((cued or bare).lower() for cued, bare in _COMMIT.findall(text)),
    )


def _asked(text: str, targets: Sequence[Target]) -> tuple[Target, ...]:
    """ "Is the fix from 24.05.7 in 24.11.3?" asks about 24.11.3, and "is it in A or B?" about both."""
    if clusters := tuple(target for target in targets if target.cluster):
        return clusters
    plain = [
        t for t in targets if not (_SOURCE_BEFORE.search(text, 0, t.span[0]) or _SOURCE_AFTER.match(text, t.span[1]))
    ]
    candidates = plain or list(targets)
    asked = candidates[:1]
    for target in candidates[1:]:
        if re.fullmatch(r",? (?:(?:and|or) )?(?:in |on )?", text[asked[-1].span[1] : target.span[0]]):
            asked.append(target)
    return tuple(asked)


def _follow_up(request: Request, context: Context) -> Request | None:
    """ "Is that in 23.11.4?" keeps the last answer's change, and "and on prod?" the last question."""
    subject = context.question.subject
    if subject is None or request.topic or request.cves or request.tickets or request.commits:
        return None
    pronoun = _PRONOUN.search(request.text) and not request.has(Cue.SECURITY, Cue.UPGRADE, Cue.SUPPORT, Cue.LATEST)
    elliptic = (
        _ELLIPSIS.match(request.text)
        and request.targets
        and request.cues <= {Cue.OF_VERSION, Cue.WHICH_RELEASE, Cue.WE, Cue.LATEST}
    )
    if not (pronoun or elliptic):
        return None
    before = _read(subject.question, context, request.notes)
    change = request.notes.change(subject.change)
    if not (change or before.cves or before.tickets or before.commits or before.topic):
        return _retargeted(before, request, context) if elliptic else None
    # "And on prod?" keeps the sense of the question before it: exposed, or patched.
    cues = (before.cues | {Cue.YES_NO, Cue.OF_VERSION}) - {Cue.WHICH_RELEASE} if elliptic else request.cues
    if elliptic and not change and len(before.targets) > 1:
        return _retargeted(before, request, context)
    spanless = tuple(replace(target, span=(0, 0)) for target in request.asked)
    return replace(before, cues=cues, targets=spanless, asked=spanless, change=change)


def _retargeted(before: Request, request: Request, context: Context) -> Request | None:
    """The earlier question with the new version in it. A cluster takes the place of the start, a version the end's."""
    new = request.targets[0]
    if not before.targets:
        return None
    old = before.targets[0 if new.cluster else -1]
    if old.cluster and not new.cluster and before.has(Cue.UPGRADE):
        return _read(f"{before.text} to {new.label}", context, request.notes)
    text = f"{before.text[: old.span[0]]} {new.cluster or new.label} {before.text[old.span[1] :]}"
    return _read(" ".join(text.split()), context, request.notes)
