"""A plan's items, narrowed down: "only the slurmdbd ones", "which of those are fatal"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from handlers.model.answer import Answer, note, say
from handlers.model.query import ChangeType, Filter
from handlers.model.question import Context
from handlers.questions.lists.filtering import (
    NOUNS,
    conditions,
    filtered,
    of_any_type,
)
from handlers.questions.upgrade import overview
from handlers.questions.upgrade.lines import TITLES, concern_line, concern_listing
from handlers.questions.upgrade.request import Request
from handlers.text.plain import line_text
from handlers.text.wording import listed
from store.model.changes import Change
from store.model.product import Product
from store.model.text import count
from store.rules.upgrade.concerns import (
    Concern,
    Consequence,
    Evidence,
    GeneralAdvice,
    RemovedApi,
    RemovedNames,
    RetiredSettings,
)
from store.rules.upgrade.plan import Plan

_SHOWN = 8
_SHOWN_OF_THE_REST = 3
_STOPPERS = ("thing that could stop {} from starting", "things that could stop {} from starting")


def narrowed_answer(request: Request, wanted: Filter, context: Context) -> Answer:
    plan = request.plan
    groups = _kept(plan, wanted)
    kept = [concern for concerns in groups.values() for concern in concerns]
    blocks = overview.opening(request)
    kept_stoppers = len(groups[Consequence.STOPS])
    if hidden := len(plan.stoppers) - kept_stoppers:
        things = count(hidden, "thing")
        blocks.append(say(f"This leaves out {things} that could stop a daemon from starting."))
    for consequence, title in TITLES.items():
        concerns = groups[consequence]
        shown = _SHOWN
        if consequence is Consequence.OTHER and len(concerns) < len(kept):
            shown = _SHOWN_OF_THE_REST
            if wanted.types == (ChangeType.FATAL,):
                title = "Less likely to matter"
        elif consequence is Consequence.OTHER:
            title = "Changes"
        if concerns:
            blocks.append(concern_listing(title, concerns, request, shown))
    if _unplaced_stoppers(kept, wanted, plan.notes.product):
        blocks.append(note("I kept the notes that tell of a daemon stopping and do not say which."))
    if not kept:
        blocks.append(note("That none is listed does not prove that there is none."))
    return Answer(
        "upgrade",
        f"{request.way}: {_counted(len(kept), wanted)}",
        (*blocks, *overview.about_settings(request), *overview.caveats(request, context)),
        matches=tuple(concern.change for concern in kept[:10] if concern.change),
        repeatable=not context.question.uploads,
        findings=(overview.finding(request),),
    )


def _kept(plan: Plan, wanted: Filter) -> dict[Consequence, list[Concern]]:
    """Of all that the move brings, by group, with the site's own first."""
    product = plan.notes.product
    others = [*plan.security, *plan.notices]
    others += [change for hop in plan.hops for change in hop.routine]
    noted = [concern.change for concern in plan.concerns if concern.change]
    untyped = replace(wanted, types=(), without_types=())
    passing = set(filtered([*noted, *others], untyped, plan.notes))
    unplaced = _unplaced_stoppers(plan.concerns, wanted, product)
    passing.update(filtered(unplaced, replace(untyped, only=()), plan.notes))

    groups = {}
    for consequence in Consequence:
        concerns = [concern for hop in plan.hops for concern in hop.having(consequence)]
        if consequence is not Consequence.OTHER:
            concerns = sorted(_without_repeated_advice(concerns), key=_is_not_own)
        kept = [concern for concern in concerns if _passes(concern, passing, wanted, product)]
        groups[consequence] = _of_wanted_types(kept, wanted)
    # None of these stops a daemon, or it would be a concern.
    others = [change for change in others if change in passing]
    if wanted.types:
        others = of_any_type(others, _without_fatal(wanted.types))
    unwanted_types = Filter(without_types=_without_fatal(wanted.without_types))
    others = filtered(others, unwanted_types, plan.notes)
    rest = Consequence.OTHER
    groups[rest] += [Concern(rest, 0, None, change) for change in others]
    return groups


def _is_not_own(concern: Concern) -> bool:
    return not concern.is_own


def _without_repeated_advice(concerns: Sequence[Concern]) -> Iterator[Concern]:
    """Every hop has the same general advice."""
    given = set()
    for concern in concerns:
        if isinstance(concern.evidence, GeneralAdvice):
            if concern.evidence in given:
                continue
            given.add(concern.evidence)
        yield concern


def _passes(concern: Concern, passing: set[Change], wanted: Filter, product: Product) -> bool:
    if concern.evidence:
        return _evidence_passes(concern, wanted, product)
    return concern.change in passing


def _unplaced_stoppers(
    concerns: Sequence[Concern], wanted: Filter, product: Product
) -> list[Change]:
    """A note of something fatal often names only a plugin or a key.

    Narrowing to one daemon must not hide it.
    """
    daemons = product.daemons
    if not any(product.component_meant(topic) in daemons for topic in wanted.only):
        return []
    return [
        concern.change
        for concern in _of_any_type(concerns, [ChangeType.FATAL])
        if concern.change and not concern.evidence and concern.parts.isdisjoint(daemons)
    ]


def _of_wanted_types(concerns: list[Concern], wanted: Filter) -> list[Concern]:
    if wanted.types:
        concerns = _of_any_type(concerns, wanted.types)
    if wanted.without_types:
        unwanted = set(map(id, _of_any_type(concerns, wanted.without_types)))
        concerns = [concern for concern in concerns if id(concern) not in unwanted]
    return concerns


def _of_any_type(concerns: Sequence[Concern], types: Sequence[ChangeType]) -> list[Concern]:
    """What is fatal goes by the plan's judgement, and not by a note's words."""
    changes = [concern.change for concern in concerns if concern.change]
    of_type = set(of_any_type(changes, _without_fatal(types)))
    wants_stoppers = ChangeType.FATAL in types
    return [
        concern
        for concern in concerns
        if concern.change in of_type
        or (wants_stoppers and concern.consequence is Consequence.STOPS)
        or (concern.evidence and _proves_any(concern.evidence, types))
    ]


def _proves_any(evidence: Evidence, types: Sequence[ChangeType]) -> bool:
    is_removal = isinstance(evidence, RetiredSettings | RemovedNames | RemovedApi)
    return ChangeType.BREAKING in types or (is_removal and ChangeType.REMOVAL in types)


def _without_fatal(types: Sequence[ChangeType]) -> tuple[ChangeType, ...]:
    return tuple(change_type for change_type in types if change_type is not ChangeType.FATAL)


def _evidence_passes(item: Concern, wanted: Filter, product: Product) -> bool:
    """The source has no dates, so a filter by date never hides what it proves."""
    text = line_text(concern_line(item)).lower()

    def is_about(topic: str) -> bool:
        if component := product.component_meant(topic):
            words = {word.strip(".,:;()") for word in text.split()}
            return component.lower() in item.parts | words
        return all(word in text for word in topic.lower().split())

    # A setting that two daemons read still matters when one of them is left out.
    unwanted = {(product.component_meant(topic) or topic).lower() for topic in wanted.without}
    is_shared = not item.parts.isdisjoint(unwanted) and bool(item.parts - unwanted)
    if any(map(is_about, wanted.without)) and not is_shared:
        return False
    return not wanted.only or any(map(is_about, wanted.only))


def _counted(number: int, wanted: Filter) -> str:
    singular, plural = "change", "changes"
    about = conditions(wanted)
    if wanted.types == (ChangeType.FATAL,):
        daemons = " or ".join(wanted.only) or "a daemon"
        singular, plural = (noun.format(daemons) for noun in _STOPPERS)
        about = conditions(replace(wanted, only=()))
    elif wanted.types:
        singulars, plurals = zip(*(NOUNS[kind] for kind in wanted.types), strict=True)
        singular, plural = listed(singulars), listed(plurals)
    if number == 0:
        return f"I found no {plural}{about}"
    return f"{count(number, singular, plural)}{about}"
