"""Which handler answers a Query."""

from dataclasses import replace
from typing import assert_never

from handlers.model import query as q
from handlers.model.answer import Answer, Subject
from handlers.model.query import Query
from handlers.model.question import Context
from handlers.model.target import unknown_findings
from handlers.questions import clusters, packs, releases, small_talk, support
from handlers.questions.api.fields import field_history
from handlers.questions.api.versions import api_versions
from handlers.questions.fixes.history import option_history
from handlers.questions.fixes.references import find_reference
from handlers.questions.fixes.when import find_change
from handlers.questions.lists import changes
from handlers.questions.lists.losses import lost_changes
from handlers.questions.lists.regressions import known_regressions
from handlers.questions.options import option_lifetime
from handlers.questions.preconditions import unanswerable
from handlers.questions.release_history import releases_in_period
from handlers.questions.security.advisories import advisory_status
from handlers.questions.security.open import open_vulnerabilities
from handlers.questions.source.answer import answer_from_source
from handlers.questions.upgrade import compatibility
from handlers.text.help import help_answer
from handlers.text.numbering import numbered
from store.model.changes import Kind


def answer_query(query: Query, context: Context) -> Answer:
    answer = unanswerable(query, context) or _dispatch(query, context)
    blocks, items = numbered((*answer.blocks, *clusters.versions_left_out(query, context)))
    about: Query | None = query
    if answer.subject:
        about = answer.subject.query  # the handler has said more exactly what it was about
    return replace(
        answer,
        blocks=blocks,
        subject=Subject(about, items),
        about_site=answer.about_site or bool(q.clusters_of(query)),
    )


def _dispatch(query: Query, context: Context) -> Answer:
    match query:
        case q.FindChange():
            return answer_from_source(query, context, lambda: find_change(query, context))
        case q.FindReference():
            return find_reference(query, context)
        case q.OptionHistory():
            return answer_from_source(query, context, lambda: _history_in_notes(query, context))
        case q.NameLifetime():
            return answer_from_source(query, context, lambda: _name_in_notes(query, context))
        case q.NameMeaning() | q.LogMessage():
            return answer_from_source(query, context, lambda: _search(query, context))
        case q.AdvisoryStatus():
            return advisory_status(query, context)
        case q.OpenVulnerabilities():
            return open_vulnerabilities(query, context)
        case q.ReleaseContents():
            return changes.release_contents(query, context)
        case q.ChangesBetween():
            return changes.changes_between(query, context)
        case q.LostChanges():
            return lost_changes(query, context)
        case q.KnownRegressions():
            return known_regressions(query, context)
        case q.ReleaseDate():
            return releases.release_dates(query, context)
        case q.LatestRelease() if query.since or query.until:
            return releases_in_period(query, context)
        case q.LatestRelease():
            return releases.latest_release(query, context)
        case q.NeighbourRelease():
            return releases.neighbours(query, context)
        case q.SupportStatus():
            return support.support_status(query, context)
        case q.PlatformPacks():
            return packs.platform_packs(query, context)
        case q.ApiVersions():
            return api_versions(query, context)
        case q.ApiField():
            return field_history(query, context) or _search(query, context)
        case q.UpgradePlan() | q.Runbook() | q.Announcement() | q.CheckConfiguration():
            return _on_upgrading(query, context)
        case q.OneStepReach():
            return compatibility.one_step_reach(query, context)
        case q.Rollback():
            return compatibility.rollback(query, context)
        case q.MixedVersions():
            return compatibility.mixed_versions(query, context)
        case q.RecordUpgrade():
            return clusters.offer_to_record(query, context)
        case q.ShowCluster():
            return clusters.show_clusters(query, context)
        case q.Thanks():
            return small_talk.thanks()
        case q.Help():
            return help_answer("", context)
        case q.NotUnderstood():
            return _sure_match(query, context) or small_talk.not_understood(query, context)
        case q.FollowUp():
            raise AssertionError("the parser applies a follow-up to the Query before it")
    assert_never(query)


def _on_upgrading(
    query: q.UpgradePlan | q.Runbook | q.Announcement | q.CheckConfiguration, context: Context
) -> Answer:
    # These import thirty modules, which no other question from the terminal should wait for.
    from handlers.questions.configuration import check_configuration
    from handlers.questions.upgrade import choices

    match query:
        case q.UpgradePlan():
            return choices.upgrade_plan(query, context)
        case q.Runbook():
            return choices.runbook(query, context)
        case q.Announcement():
            return choices.announce(query, context)
        case q.CheckConfiguration():
            return check_configuration(query, context)


def _search(query: q.TopicQuery, context: Context) -> Answer:
    """The notes' words are the last resort, where no better evidence exists."""
    return find_change(q.as_search(query), context)


def _history_in_notes(query: q.OptionHistory, context: Context) -> Answer:
    return (
        field_history(query, context) or option_history(query, context) or _search(query, context)
    )


def _name_in_notes(query: q.NameLifetime, context: Context) -> Answer:
    if answer := field_history(query, context):
        return answer
    # Where the source knows the name and left the question to the notes, it is about more than the
    # name.
    if query.source is None and (answer := option_lifetime(query, context)):
        return answer
    # To have an entry that merely mentions the name, or removes it, is not to have the thing.
    answer = _search(query, context)
    telling_kinds = [Kind.ADDED]
    if answer.confidence == "sure":
        telling_kinds += [Kind.FIX, Kind.REVERT]
    is_telling = all(change.kind in telling_kinds for change in answer.matches[:1])
    if is_telling or not answer.findings or Kind.FIX in query.seeks:
        return answer
    unknown = unknown_findings(context.asked(query))
    return replace(_search(replace(query, asked=()), context), findings=unknown)


def _sure_match(query: q.NotUnderstood, context: Context) -> Answer | None:
    """A few bare words can pass for small talk.

    An entry that surely has them shows that they were not.
    """
    if query.search is None:
        return None
    answer = answer_query(query.search, context)
    if answer.confidence == "sure":
        return answer
    return None
