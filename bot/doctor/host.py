"""The checks that need no Slack: git, the database and the sources of notes."""

import shutil
import stat
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from bot.doctor.check import Check, failed, passed
from bot.settings import Settings
from handlers.digests.clock import times_in_future
from handlers.text.wording import listed
from store.db.health import is_writable
from store.ingest.sources.git import check_version
from store.ingest.sources.upstream import probe
from store.model.advisories import Feeds
from store.model.documents import Follow
from store.model.errors import RelbotError
from store.store import Store

LEAST_FREE_BYTES = 500_000_000
LOAD_NOTES = "Run `relbot sync slurm` or `relbot ingest FILE`."
# A firewall that drops packets makes each probe wait for minutes, so they wait together.
_PROBES_AT_ONCE = 8


def check_host() -> Iterator[Check]:
    try:
        check_version()
    except RelbotError as error:
        yield failed(str(error), "Install a recent git. Only `relbot sync` needs it.")
    else:
        yield passed("git is installed")
    env_file = Path(".env")
    if env_file.is_file() and env_file.stat().st_mode & stat.S_IRWXO:
        yield failed("Every user of this machine has access to .env", "Run `chmod 600 .env`.")


def check_database(store: Store) -> Iterator[Check]:
    path = store.database.path
    store.database.check()
    yield passed(f"The database {path} is sound")
    if not is_writable(path):
        remedy = (
            "End any program that holds it locked, free some space, "
            "and run relbot as the user that owns it."
        )
        yield failed("The database cannot be written", remedy)
    if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        yield failed("Other users have access to the database", f"Run `chmod 600 {path}*`.")
    if (free := shutil.disk_usage(path.parent).free) < LEAST_FREE_BYTES:
        yield failed(f"Only {free // 1_000_000} MB is free beside the database", "Free some space.")
    if titles := ", ".join(notes.product.title for notes in store.library()):
        yield passed(f"Notes are loaded for {titles}")
    else:
        yield failed("No notes are loaded", LOAD_NOTES)


def check_clock(store: Store) -> Iterator[Check]:
    now = datetime.now(UTC)
    if ahead := times_in_future(store, now):
        what = f"The clock says {now:%Y-%m-%d %H:%M %Z}, which is too early for {listed(ahead)}"
        yield failed(
            what, "Check the machine's clock. If it is right, `relbot serve` resets those times."
        )


def check_sources(store: Store, settings: Settings) -> Iterator[Check]:
    follows = list(store.follows.all().values())
    with ThreadPoolExecutor(_PROBES_AT_ONCE) as threads:
        probes = threads.map(partial(_reachable, store), follows)
        for follow, reachable in zip(follows, probes, strict=True):
            yield reachable
            yield _last_sync(follow, settings.relbot_sync_minutes)
    yield from _advisory_feeds(store, follows, settings.advisory_feeds)


def _reachable(store: Store, follow: Follow) -> Check:
    try:
        mirror = store.follows.mirror_with_login(follow.product)
        address = probe(store.product(follow.product), mirror)
    except RelbotError as error:
        remedy = (
            "Check the firewall and HTTPS_PROXY, or name a mirror: "
            f"`relbot sync {follow.product} --repo ...`."
        )
        return failed(str(error).removesuffix("."), remedy)
    return passed(f"{follow.product} can be read from {address}")


def _last_sync(follow: Follow, sync_minutes: int) -> Check:
    retry = f"`relbot sync {follow.product}` tries it now, and --repo names a mirror."
    if follow.failing_since:
        what = f"Syncing {follow.product} has failed since {follow.failing_since:%Y-%m-%d %H:%M %Z}"
        return failed(what, f"{follow.error} {retry}")
    if not follow.synced_at:
        return failed(f"{follow.product} is followed but has never been synced", retry)
    what = f"{follow.product} was last synced at {follow.synced_at:%Y-%m-%d %H:%M %Z}"
    age = datetime.now(UTC) - follow.synced_at
    if sync_minutes and age > timedelta(days=1, minutes=sync_minutes):
        return failed(what, f"Check that `relbot serve` is running. {retry}")
    return passed(what)


def _advisory_feeds(store: Store, follows: Sequence[Follow], feeds: Feeds) -> Iterator[Check]:
    """As the last sync found them. A probe would use up NVD's small allowance of requests."""
    errors = {}
    for follow in follows:
        # A feed that was turned off keeps its last error until the next sync.
        goes_online = feeds.despite_mirror or not follow.mirror
        in_use = {
            "folder": feeds.folder,
            "OSV": goes_online and feeds.osv_url,
            "NVD": goes_online and feeds.nvd_url,
        }
        for feed, state in store.advisories.feed_states(follow.product).items():
            if state.error and in_use.get(feed):
                errors[feed] = state.error
    for feed, error in errors.items():
        remedy = "Check the firewall and HTTPS_PROXY, or the folder that RELBOT_ADVISORIES names."
        yield failed(f"The last sync read no advisories ({feed}: {error})", remedy)
