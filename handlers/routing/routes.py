"""Which handler answers a request. The first route that fits wins, and a handler may pass by returning None."""

from collections.abc import Callable
from dataclasses import replace

from handlers.answer import Answer, Subject
from handlers.caveats import not_loaded
from handlers.overview import help_answer
from handlers.question import Context
from handlers.questions import (
    api_fields,
    api_versions,
    changes,
    contains,
    cves,
    history,
    open_cves,
    platforms,
    references,
    regressions,
    releases,
    when,
)
from handlers.routing.cues import Cue
from handlers.routing.request import Request
from handlers.upgrade import choices, plan
from store.search import words

Handler = Callable[[Request, Context], Answer | None]


def answer_request(request: Request, context: Context) -> Answer:
    answers = (handler(request, context) for fits, handler in _ROUTES if fits(request))
    answer = next(filter(None, answers), None) or when.when_changed(request, context)
    return replace(
        answer,
        verdict=answer.verdict if request.has(Cue.YES_NO, Cue.OF_VERSION) else None,
        subject=replace(answer.subject or Subject(request.notes.product.name), question=request.text),
        about_site=request.about_site,
    )


def _nothing_of(request: Request, _: Context) -> Answer:
    product = request.unloaded[0]
    return Answer("unloaded", f"I have no notes of {product.title}", tuple(not_loaded((product,))), "unknown", "none")


def _spans(r: Request) -> bool:
    """Two versions, and little enough else that they are not just the background to a bug report."""
    if len(r.targets) < 2 or r.targets == r.asked or (_asks_of_change(r) and not r.is_range):
        return r.is_range and (not r.topic or (_lists(r) and len(r.topic) <= 3)) and not r.asked[-1].cluster
    return r.is_bare or (len(r.topic) <= 3 and not r.has(Cue.WHICH_RELEASE))


def _of_one(r: Request) -> bool:
    return bool(r.targets) and r.is_bare


def _asks_of_change(r: Request) -> bool:
    return bool(r.asked and r.topic) and r.has(Cue.OF_VERSION) and not r.has(Cue.REVERTED)


def _lists(r: Request) -> bool:
    return r.has(Cue.CHANGES) and not r.has(Cue.WHICH_RELEASE)


def _plans(r: Request) -> bool:
    moves = r.has(Cue.UPGRADE, Cue.DOWNGRADE, Cue.STOPOVER) or (r.has(Cue.MOVE) and r.has(Cue.DIRECT, Cue.YES_NO))
    moves = moves or (r.has(Cue.DIRECT) and _spans(r) and not _lists(r))
    blames = r.has(Cue.REGRESSIONS) and len(r.targets) == 1 and not r.has(Cue.SAFE)
    about_versions = _spans(r) or _of_one(r) or len(r.topic) <= (len(r.targets) == 2 and not r.has(Cue.FIX, Cue.WE))
    return moves and about_versions and not (blames or r.has(Cue.SECURITY))


def _asks_latest(r: Request) -> bool:
    other = _lists(r) or r.is_range or r.has(Cue.FIX, Cue.FAULT, Cue.SECURITY, Cue.REGRESSIONS)
    return r.has(Cue.LATEST) and r.is_bare and not other and not (r.topic and r.targets and r.targets[-1].is_latest)


def _is_about_unloaded(r: Request) -> bool:
    return bool(r.unloaded) and not r.products and len(r.topic) <= 1 and all(each.is_latest for each in r.targets)


def _of_fixes_in(r: Request) -> bool:
    """ "Which CVEs does 23.02.7 fix?" asks what a release closes, not what it leaves open."""
    closes = r.has(Cue.FIX, Cue.CLOSES) and not r.has(Cue.LACKS, Cue.LOSES, Cue.EXPOSED, Cue.OF_VERSION)
    return closes and bool(r.targets) and not r.about_site


def _of_a_fix(r: Request) -> bool:
    return bool(r.topic) and r.has(Cue.OF_VERSION) and r.has(Cue.FIX, Cue.FAULT, Cue.EXPOSED) and not r.has(Cue.CHANGES)


def _asks_what_is_newer(r: Request) -> bool:
    starts = len(r.targets) == 1 and (r.about_site or r.before(r.targets[0]).lower().endswith(("since ", "after ")))
    return starts and _lists(r) and len(r.topic) <= 2 and not r.has(Cue.YES_NO, Cue.FAULT)


def _asks_dates(r: Request) -> bool:
    of_release = r.has(Cue.DATE) and not (_lists(r) or r.has(Cue.SECURITY, Cue.FIX))
    return of_release and bool(r.targets) and (not r.topic or (r.is_bare and not r.has(Cue.OF_VERSION) and not r.about))


_ROUTES: list[tuple[Callable[[Request], object], Handler]] = [
    (lambda r: r.cves, cves.about_cves),
    (_is_about_unloaded, _nothing_of),
    (lambda r: r.tickets or r.commits, references.about_reference),
    (lambda r: r.change and r.asked and not r.has(Cue.REVERTED), contains.does_it_have),
    (lambda r: r.change, when.when_changed),
    (lambda r: r.topic and r.is_range and len(r.targets) == 2, plan.for_settings),
    (lambda r: r.has(Cue.API), api_versions.about_api_versions),
    (lambda r: _spans(r) and r.has(Cue.LOSES), changes.what_is_lost),
    (_plans, choices.plan_upgrade),
    (lambda r: r.has(Cue.SUPPORT) and not r.topic and not (r.platform and r.targets), releases.support),
    (lambda r: r.has(Cue.SECURITY) and r.is_bare and not _spans(r) and not _of_fixes_in(r), open_cves.open_cves),
    (_asks_latest, releases.latest),
    (lambda r: _spans(r) and _asks_dates(r), releases.dates),
    (_spans, changes.between),
    (lambda r: r.notes.product.platforms and (r.is_bare or r.has(Cue.INSTALL)), platforms.about_packs),
    (lambda r: _of_one(r) and r.has(Cue.REGRESSIONS) and not _of_a_fix(r), regressions.known_regressions),
    (_asks_dates, releases.dates),
    (_asks_what_is_newer, changes.since),
    (lambda r: r.topic, api_fields.field_history),
    (lambda r: _asks_of_change(r) and not (_lists(r) and r.has(Cue.SECURITY)), contains.does_it_have),
    (lambda r: (r.targets or _lists(r)) and not r.topic, changes.in_release),
    (lambda r: r.targets and len(r.topic) <= 2 and _lists(r), changes.in_release),
    (lambda r: r.has(Cue.HISTORY) and r.topic, history.history_of),
    (lambda r: not words.topic(r.text), lambda _, context: help_answer("", context)),
]
