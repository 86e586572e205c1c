"""Reading a Query in the light of the one before it."""

from dataclasses import fields, replace
from typing import TypeGuard, TypeVar

from handlers.model import query as q
from handlers.model.answer import Subject
from handlers.model.query import Filter, FollowUp, MoveQuery, Query, VersionQuery, VersionRef
from store.model.errors import RelbotError
from store.search.words import topic

Move = TypeVar("Move", bound=MoveQuery)

# These mean nothing without a version, so with none of their own they are about the last.
_NEED_A_VERSION = (
    q.OpenVulnerabilities
    | q.ReleaseContents
    | q.KnownRegressions
    | q.ReleaseDate
    | q.NeighbourRelease
    | q.SupportStatus
)
HAVE_A_FILTER = (
    q.ReleaseContents | q.ChangesBetween | q.LostChanges | q.KnownRegressions | q.UpgradePlan
)
JUDGE_SETTINGS = q.StagedMove | q.CheckConfiguration
# A follow-up may repeat these without starting a new subject: "was that fix reverted?".
_NO_NEW_TOPIC = frozenset(
    ["crash", "default", "does", "exist", "mean", "option", "reverted", "safe", "there"]
)


def in_conversation(query: Query, subject: Subject | None) -> Query:
    """The Query with whatever it leaves to the conversation filled in."""
    last = subject and subject.query
    if isinstance(query, FollowUp):
        if not (subject and last):
            raise RelbotError(
                "I have no earlier answer here to follow on from. Please ask the whole question."
            )
        if query.item:
            last = _item(subject, query.item)
        return _edited(last, query)
    if not isinstance(last, q.ProductQuery) or not isinstance(query, q.ProductQuery):
        return query
    if query.product != last.product:
        return query
    if isinstance(query, q.TopicQuery) and not _has_a_new_topic(query):
        return _about_the_same_thing(query, last)
    if isinstance(query, MoveQuery):
        return with_ends_of(last, query)
    if isinstance(query, q.ReleaseDate) and not query.asked and _is_of_a_fix_alone(last):
        return replace(last, asked=())
    if isinstance(query, _NEED_A_VERSION) and not query.asked:
        return replace(query, asked=_versions_meant(last))
    return query


def _is_of_a_fix_alone(last: Query) -> TypeGuard[q.FindChange | q.AdvisoryStatus]:
    """With no version named, "when did that come out?" can only mean the fix."""
    if not isinstance(last, q.FindChange | q.AdvisoryStatus):
        return False
    return all(version.cluster for version in last.asked)


def _has_a_new_topic(query: q.TopicQuery) -> bool:
    return any(word.lower() not in _NO_NEW_TOPIC for word in topic(query.topic))


def _item(subject: Subject, number: int) -> Query:
    if not subject.items:
        raise RelbotError("My last answer here had no numbered list.")
    if number > len(subject.items):
        raise RelbotError(f"I can open only items 1 to {len(subject.items)} of my last answer.")
    return subject.items[number - 1 if number > 0 else number]


def _edited(last: Query, edit: FollowUp) -> Query:
    if edit.is_product_named:
        last = _with_product(last, edit.product)
    if edit.ids:
        last = q.AdvisoryStatus(product=edit.product, asked=_versions_meant(last), ids=edit.ids)
    if edit.api_versions:
        last = q.ApiVersions(
            product=edit.product, asked=_versions_meant(last), api_versions=edit.api_versions
        )
    if isinstance(last, q.OpenVulnerabilities) and not _asks_for_other_changes(edit.filter):
        last = replace(last, holes=_merged_holes(last.holes, edit.holes))
    elif edit.filter:
        last = _filtered(last, edit.filter)
    if isinstance(last, q.StagedMove) and (edit.hop or edit.start or edit.end or edit.asked):
        last = replace(last, hop=edit.hop)
    if isinstance(last, MoveQuery):
        return _with_new_ends(last, edit)
    versions = edit.asked or tuple(filter(None, [edit.end or edit.start]))
    if isinstance(last, q.MixedVersions) and edit.parts:
        return replace(last, parts=tuple((dict(last.parts) | dict(edit.parts)).items()))
    if isinstance(last, VersionQuery) and versions:
        return replace(last, asked=versions)
    return last


def _asks_for_other_changes(wanted: Filter) -> bool:
    """As "and the new features?" does after a list of holes."""
    other_types = set(wanted.types) - {q.ChangeType.SECURITY, q.ChangeType.FIX}
    return bool(other_types or wanted.without_types)


def _merged_holes(old: q.HoleFilter, new: q.HoleFilter) -> q.HoleFilter:
    merged = replace(old, severities=new.severities or old.severities, unapplied=new.unapplied)
    if new.since or new.until:
        merged = replace(merged, since=new.since, until=new.until)
    if new.bundled is not None:
        merged = replace(merged, bundled=new.bundled)
    return merged


def _with_product(last: Query, product: str) -> Query:
    """A product narrows a list or a search. Otherwise it asks the same of that product."""
    if not isinstance(last, q.ProductQuery):
        return last
    if last.product == product:
        # A cluster stood for all its products, if that one was only guessed.
        return replace(last, is_product_named=True)
    if isinstance(last, HAVE_A_FILTER):
        return _filtered(last, Filter(only=(product,)))
    if isinstance(last, q.TopicQuery):
        return replace(last, topic=f"{last.topic} {product}")
    if isinstance(last, VersionQuery):
        last = replace(last, asked=tuple(version for version in last.asked if version.cluster))
    return replace(last, product=product, is_product_named=True)


def _with_new_ends(last: Move, edit: FollowUp) -> Move:
    """A cluster takes the place of the start, and a version that of the end."""
    start, end = edit.start or last.start, edit.end or last.end
    for version in edit.asked:
        if version.cluster:
            start = version
        else:
            end = version
    moved = replace(last, start=start, end=end)
    is_other_cluster = start is not None and start.cluster and start != last.start
    if is_other_cluster and isinstance(moved, JUDGE_SETTINGS):
        return replace(moved, settings=(), attached="")
    return moved


def _filtered(last: Query, new: Filter) -> Query:
    if isinstance(last, q.Runbook | q.Announcement | q.CheckConfiguration):
        last = with_ends_of(last, q.UpgradePlan(product=last.product))
    if isinstance(last, q.OpenVulnerabilities) and len(last.asked) == 1:
        last = q.ChangesBetween(product=last.product, start=last.asked[0], end=VersionRef(q.LATEST))
    if isinstance(last, q.LatestRelease) and new == Filter(since=new.since, until=new.until):
        return replace(last, since=new.since, until=new.until)
    if isinstance(last, q.FindChange) and new.only:
        return replace(last, topic=" ".join([last.topic, *new.only]), change="", source=None)
    if not isinstance(last, HAVE_A_FILTER):
        raise RelbotError("My last answer here was not a list that I can narrow down.")
    return replace(last, filter=_merged(last.filter, new))


def _merged(old: Filter, new: Filter) -> Filter:
    """What is left out stays so, unless it is now asked for. The rest is replaced if given."""
    given = {
        field.name: getattr(new, field.name) for field in fields(new) if getattr(new, field.name)
    }
    merged = replace(old, **given)
    return replace(
        merged,
        only=tuple(word for word in merged.only if word not in new.without),
        types=tuple(kind for kind in merged.types if kind not in new.without_types),
        without=tuple(
            word for word in dict.fromkeys(old.without + new.without) if word not in new.only
        ),
        without_types=tuple(
            kind
            for kind in dict.fromkeys(old.without_types + new.without_types)
            if kind not in new.types
        ),
    )


def _about_the_same_thing(query: Query, last: Query) -> Query:
    """ "Is 24.05.2 affected?" and "what does it mean?" name nothing of their own."""
    asked = _versions_meant(query) or _versions_meant(last)
    if isinstance(last, q.TopicQuery) and isinstance(query, q.NameMeaning | q.OptionHistory):
        source = last.source and replace(
            last.source, other_words=0, seeks=query.seeks, asks_for_meaning=None
        )
        return replace(query, topic=last.topic, source=source, asked=asked)
    if isinstance(last, q.TopicQuery | q.AdvisoryStatus | q.FindReference | q.ApiVersions):
        return replace(last, asked=asked)
    return query


def with_ends_of(last: Query, query: Move) -> Move:
    """With a start of its own, it is a new move."""
    if query.start:
        return query
    if isinstance(last, JUDGE_SETTINGS) and isinstance(query, JUDGE_SETTINGS):
        query = replace(query, settings=query.settings or last.settings, attached=last.attached)
    if isinstance(last, MoveQuery):
        return replace(query, start=last.start, end=query.end or last.end)
    versions = _versions_meant(last)
    return replace(query, start=versions[0]) if len(versions) == 1 else query


def _versions_meant(last: Query) -> tuple[VersionRef, ...]:
    """After a move, "it" is where the move ends, or the cluster that makes it."""
    if isinstance(last, MoveQuery):
        cluster = last.start if last.start and (last.start.cluster or not last.end) else None
        return tuple(filter(None, [cluster, last.end]))
    return last.asked if isinstance(last, VersionQuery) else ()
