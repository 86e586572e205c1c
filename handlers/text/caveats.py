"""What the loaded notes cannot vouch for: gaps, age, and versions that they lack."""

import datetime
from collections.abc import Sequence

from handlers.model.answer import Answer, Block, Code, Line, Note, StaleNote, Suggestion, note, say
from handlers.model.finding import State
from handlers.model.query import LATEST, MoveQuery
from handlers.model.question import Context
from handlers.model.target import Target
from handlers.text.updates import is_out_of_support
from handlers.text.wording import listed, release_label
from store.model.documents import Follow
from store.model.product import Product
from store.model.releases import Release
from store.model.versions import Version
from store.rules.notes import ProductNotes

_A_CLUSTER_WILL_DO = "A cluster's name will do for an admin, or in a team channel."
_MOST_NAMED = 3
_STALE = datetime.timedelta(days=2)
_IDLE_MIRROR = datetime.timedelta(days=60)
# A series may get one more release just after its support has ended.
_LAST_RELEASE_WITHIN = datetime.timedelta(days=90)


def how_to_load(product: Product) -> Line:
    if product.upstream:
        sync, follow = Code(f"relbot sync {product.name}"), Code(f"follow {product.name}")
        return (sync, " (in Slack, ", follow, ") loads its notes.")
    ingest = Code("relbot ingest FILE")
    return (ingest, " (in Slack, ", Code("ingest"), " with the file) loads more.")


def known_until(context: Context, notes: ProductNotes) -> datetime.date | None:
    """The day up to which every release is known. None where only files tell."""
    follow = context.store.follows.all().get(notes.product.name)
    if not (follow and follow.synced_at):
        return notes.product.tag_dates_as_of
    return idle_since(follow) or follow.synced_at.date()


def idle_since(follow: Follow) -> datetime.date | None:
    """The day of a mirror's newest commit, if that is so old that it seems to get no more."""
    if not (follow.mirror and follow.synced_at and follow.newest_commit):
        return None
    if follow.synced_at.date() - follow.newest_commit > _IDLE_MIRROR:
        return follow.newest_commit
    return None


def is_sync_overdue(follow: Follow, now: datetime.datetime) -> bool:
    # A time in the future was stored while the clock was wrong, so it vouches for nothing.
    return follow.synced_at is not None and abs(now - follow.synced_at) > _STALE


def is_finished(context: Context, notes: ProductNotes, release: Release) -> bool:
    """Whether its series was over before the notes end, so that newer notes can add nothing."""
    until = known_until(context, notes)
    return until is not None and is_out_of_support(notes, release, until - _LAST_RELEASE_WITHIN)


def staleness(context: Context, notes: ProductNotes, *, even_files: bool = False) -> list[Note]:
    """With `even_files`, also warn that notes from files never learn of a newer release."""
    product = notes.product
    follow = context.store.follows.all().get(product.name)
    if even_files and not (follow and follow.synced_at):
        warning = f"{product.title} is not synced, so newer releases may exist. "
        return [note(warning, *how_to_load(product))]
    if how := _how_stale(context, notes):
        return [StaleNote((f"These notes {how}.",))]
    return []


def staleness_of_several(context: Context, products: Sequence[ProductNotes]) -> list[Note]:
    """One note, however many products it concerns."""
    if len(products) == 1:
        return staleness(context, products[0])
    stale = [notes for notes in products if _how_stale(context, notes)]
    if not stale:
        return []
    titles = listed(notes.product.title for notes in stale)
    return [StaleNote((f"The notes of {titles} may be stale. ", Code("status"), " has more."))]


def _how_stale(context: Context, notes: ProductNotes) -> str:
    """What follows "These notes". Empty if they are fresh, or were never synced."""
    follow = context.store.follows.all().get(notes.product.name)
    if not (follow and follow.synced_at):
        return ""
    if is_sync_overdue(follow, context.now):
        warning = f"are stale: last synced {follow.synced_at:%Y-%m-%d}"
        if follow.failing_since:
            warning += ", and syncing has failed since"
        return warning
    if day := idle_since(follow):
        return f"may be stale: the mirror's newest commit is from {day}"
    return ""


def gaps(
    notes: ProductNotes, after: Version | None = None, upto: Version | None = None
) -> list[Note]:
    """Name what is missing from a stretch of releases, and how to load it."""
    if after and upto and (jumps := notes.releases.skipped(after, upto)):
        between = "; ".join(
            f"{low.version} and {high.version}" for low, high in jumps[:_MOST_NAMED]
        )
        warning = f"Perhaps incomplete: nothing is loaded between {between}. "
        return [note(warning, *how_to_load(notes.product))]
    return unloaded(notes, notes.releases.unloaded(after, upto))


def unloaded(notes: ProductNotes, missing: Sequence[Release]) -> list[Note]:
    if not missing:
        return []
    title = notes.product.title
    versions = [release.version for release in missing]
    if len(versions) <= _MOST_NAMED:
        which = f"{title} {listed(versions)}"
    else:
        which = f"{len(versions)} releases of {title}, {versions[0]} to {versions[-1]},"
    warning = f"Incomplete: the changes of {which} are not loaded. "
    if all(release.tagged for release in missing):
        return [note(warning, "The repository that I sync has tags for them, and no notes.")]
    return [note(warning, *how_to_load(notes.product))]


def end_of_life(context: Context, notes: ProductNotes, release: Release) -> list[Note]:
    end = notes.releases.support_end(release.version.series)
    if not end or end >= context.now.date():
        return []
    series = release.version.series_label
    return [note(f"Support for {series} ended in {end:%Y-%m}: it gets no more security fixes.")]


def missing_version(
    context: Context, notes: ProductNotes, target: Target, intent: str, *extra: Block
) -> Answer:
    """The answer about a version that the notes do not have, or not for this platform."""
    title = f"{notes.product.title} {target.version}"
    packs = notes.releases.numbered(target.version)
    platforms = [notes.product.platform_title(pack.platform) for pack in packs if pack.platform]
    if platforms:
        headline = f"{title} is for {listed(platforms)} only"
    elif packs and not any(pack.released for pack in packs):
        headline = f"{title} has not been released"
    elif target.cluster:
        headline = f"The notes have no {title}, which {target.cluster} runs"
    else:
        headline = f"The notes have no {title}"
    near = nearest_loaded(notes, target.version, target.platform)
    blocks = (*near, *extra, *staleness(context, notes, even_files=True))
    return Answer(intent, headline, blocks, "none", findings=(target.finding(State.UNKNOWN),))


def which_version(intent: str, example: str) -> Answer:
    return Answer(intent, "Which version do you mean?", (_how_to_ask(example),), "none")


def _how_to_ask(example: str) -> Block:
    return say("Ask ", Code(example), ". ", _A_CLUSTER_WILL_DO)


def which_start(query: MoveQuery, context: Context, intent: str, wording: str) -> Answer:
    """For a move that has no start.

    `wording` asks it again, with a {start} and perhaps an {end}.
    """
    end = LATEST
    if query.end and query.end.label:
        end = query.end.label
    ours = [cluster.name for cluster in context.clusters if cluster.runs(query.product)]
    questions = [wording.format(start=name, end=end) for name in ours or ["VERSION"]]
    headline = "From which version?"
    if len(ours) > 1:
        headline = f"For which cluster: {listed(ours, 'or')}?"
    how = _how_to_ask(questions[0])
    if ours:
        how = say("Ask, for example, ", Code(questions[0]), ".")
    choices = tuple(map(Suggestion, ours[:5], questions))
    return Answer(intent, headline, (how,), "none", suggestions=choices)


def nearest_loaded(notes: ProductNotes, version: Version, platform: str | None) -> list[Block]:
    nearest = notes.releases.nearest(version, platform)
    if not nearest:
        return []
    labels = listed(release_label(notes, release) for release in nearest)
    return [say(f"Nearest in the notes: {labels}.")]


def not_loaded(products: tuple[Product, ...]) -> list[Note]:
    return [
        note(f"No notes of {product.title} are loaded. ", *how_to_load(product))
        for product in products
    ]
