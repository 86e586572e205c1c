"""Which handler answers a request. The first route that fits wins, and a handler may pass by returning None."""

from collections.abc import Callable
from dataclasses import replace

from handlers.answer import Answer, Subject
from handlers.caveats import not_loaded
from handlers.question import Context
from handlers.questions import (
    api_fields,
    api_versions,
    changes,
    contains,
    history,
    platforms,
    references,
    regressions,
    releases,
    security,
    when,
)
from handlers.routing.cues import Cue
from handlers.routing.request import Request
from handlers.upgrade import plan

Handler = Callable[[Request, Context], Answer | None]


def _spans(r: Request) -> bool:
    """Two versions, and little enough else that they are not just the background to a bug report."""
    return len(r.targets) >= 2 and (r.is_bare or (len(r.topic) <= 3 and not r.has(Cue.WHICH_RELEASE)))


def _of_one(r: Request) -> bool:
    return bool(r.targets) and r.is_bare


def _asks_of_change(r: Request) -> bool:
    return bool(r.asked and (r.topic or r.change)) and r.has(Cue.OF_VERSION)


def _plans(r: Request) -> bool:
    moves = r.has(Cue.UPGRADE, Cue.DOWNGRADE, Cue.STOPOVER) or (r.has(Cue.MOVE) and r.has(Cue.DIRECT, Cue.YES_NO))
    return moves and not r.has(Cue.SECURITY) and (_spans(r) or _of_one(r) or not r.topic)


_ROUTES: list[tuple[Callable[[Request], object], Handler]] = [
    (lambda r: r.cves, security.about_cves),
    (lambda r: r.tickets or r.commits, references.about_reference),
    (lambda r: r.change and r.asked, contains.does_it_have),
    (lambda r: r.change, when.when_changed),
    (lambda r: "=" in r.text and len(r.targets) == 2, plan.for_settings),
    (lambda r: r.has(Cue.API), api_versions.about_api_versions),
    (lambda r: _spans(r) and r.has(Cue.LOSES) and not r.has(Cue.DOWNGRADE), changes.what_is_lost),
    (_plans, plan.plan_upgrade),
    (lambda r: _spans(r) and not r.topic and r.has(Cue.DATE) and not r.has(Cue.CHANGES, Cue.SECURITY), releases.dates),
    (
        lambda r: r.has(Cue.SECURITY) and r.is_bare and len(r.asked) == len(r.targets) and not _lists(r),
        security.open_cves,
    ),
    (lambda r: _spans(r) and not (_asks_of_change(r) and not r.has(Cue.CHANGES)), changes.between),
    (lambda r: r.is_bare and r.notes.product.platforms, platforms.about_packs),
    (lambda r: _of_one(r) and r.has(Cue.REGRESSIONS) and not r.has(Cue.FIX), regressions.known_regressions),
    (lambda r: r.has(Cue.SUPPORT) and not r.topic, releases.support),
    (lambda r: r.has(Cue.LATEST) and not r.topic and not r.has(Cue.CHANGES, Cue.SECURITY), releases.latest),
    (lambda r: _of_one(r) and r.has(Cue.DATE) and not (r.topic and r.has(Cue.FIX)) and not _lists(r), releases.dates),
    (lambda r: r.topic, api_fields.field_history),
    (_asks_of_change, contains.does_it_have),
    (lambda r: r.targets and (not r.topic or (len(r.topic) <= 2 and _lists(r))), changes.in_release),
    (lambda r: not r.topic and _lists(r), changes.in_release),
    (lambda r: r.has(Cue.HISTORY) and r.topic, history.history_of),
]


def _lists(r: Request) -> bool:
    return r.has(Cue.CHANGES) and not r.has(Cue.WHICH_RELEASE)


def answer_request(request: Request, context: Context) -> Answer:
    if request.unloaded and not (request.products or request.targets or request.topic[1:]):
        product = request.unloaded[0]
        verdict = "unknown" if request.has(Cue.YES_NO) else None
        return Answer("unloaded", f"I have no notes of {product.title}", (*not_loaded((product,)),), verdict, "none")
    answers = (handler(request, context) for fits, handler in _ROUTES if fits(request))
    answer = next(filter(None, answers), None) or when.when_changed(request, context)
    subject = answer.subject or Subject(request.notes.product.name)
    return replace(
        answer,
        verdict=answer.verdict if request.has(Cue.YES_NO, Cue.OF_VERSION) else None,
        subject=replace(subject, question=request.text),
        about_site=request.about_site,
    )
