"""The `relbot` command.

Each command imports what it needs, so that `--help` and `ask` start quickly.
"""

import gc
import io
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from store.model.errors import RelbotError

if TYPE_CHECKING:
    from store.model.documents import RawDocument
    from store.model.outcome import Outcome
    from store.store import Store


_INTERRUPTED = 130  # as a shell reports Ctrl-C


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # click would exit with 1, which for `check` means that a daemon would not start.
            sys.exit(_INTERRUPTED)


@click.group(cls=_Commands)
def app() -> None:
    """Ask release notes when something was fixed, whether you have it, and what upgrades break."""


def main() -> None:
    # By default the cycle collector runs hundreds of times before the first answer, to no purpose.
    gc.set_threshold(1_000_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # under cron or LANG=C, it may be ASCII
    try:
        app()
    except RelbotError as error:
        from handlers.text.plain import printable

        sys.exit(printable(f"relbot: {error}"))
    finally:
        gc.freeze()  # or Python would search every object for cycles on its way out


@app.command()
@click.argument("notes", nargs=-1)
def demo(notes: Sequence[str]) -> None:
    """Show a few answers, from a throw-away database.

    NOTES are real notes to use instead of the sample.
    """
    from bot.demo import run_demo

    run_demo(notes)


@app.command()
@click.argument("locations", metavar="PATH_OR_URL...", nargs=-1, required=True)
@click.option("--product", metavar="NAME", help="The product, where the notes do not name it.")
def ingest(locations: Sequence[str], product: str | None) -> None:
    """Read release notes, and advisories from OSV or NVD.

    Give files, folders, URLs, or - for standard input.
    """
    from bot.terminal.progress import progress
    from store.ingest import loading
    from store.ingest.sources.files import read_location

    store = _store()
    documents = (document for location in locations for document in read_location(location))
    with progress() as show:
        outcomes = loading.ingest(store, documents, product, show)
    _report(outcomes, store)


@app.command()
@click.argument("products", metavar="[PRODUCT]...", nargs=-1)
@click.option("--repo", metavar="URL_OR_PATH", help="A mirror to use from now on.")
def sync(products: Sequence[str], repo: str | None) -> None:
    """Follow products upstream, and bring them up to date.

    With no product, all that are followed.
    """
    from bot.settings import load_settings
    from bot.terminal.progress import progress
    from store.ingest import loading

    if repo and len(products) != 1:
        raise RelbotError(
            "--repo is the mirror of one product. Name it: relbot sync slurm --repo ..."
        )
    store = _store()
    names = products or list(store.follows.all())
    if not names:
        known = ", ".join(product.name for product in store.catalog if product.upstream)
        raise RelbotError(f"Nothing is followed yet. Name a product: {known}.")
    feeds = load_settings().advisory_feeds
    with progress() as show:
        outcomes = [loading.sync(store, name, repo, show, feeds) for name in names]
    _report(outcomes, store)


@app.command()
@click.argument("what", metavar="DOCUMENT_OR_PRODUCT")
def forget(what: str) -> None:
    """Undo an ingest or a sync. Clusters and digests stay."""
    from bot.terminal.output import warn
    from store.ingest import loading

    store = _store()
    _report(loading.forget(store, what, progress=warn), store)


@app.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each question.")
@click.option("--attach", metavar="FILE", multiple=True, help="A file to send with the question.")
@click.option("--all", "whole", is_flag=True, help="Show every item of long lists.")
@click.option("--save", metavar="FILE", type=Path, help="Write the full report, plan or picture.")
def ask(
    words: Sequence[str], as_json: bool, attach: Sequence[str], whole: bool, save: Path | None
) -> None:
    """Ask anything that can be typed in Slack.

    If TEXT is -, each line of standard input is a question.
    """
    from bot.terminal.output import warn
    from bot.terminal.session import Session

    attached = _attachments(attach)
    session = Session(_store())
    is_batch = list(words) == ["-"]
    questions: Iterable[str] = [" ".join(words)]
    if is_batch:
        questions = filter(str.strip, _standard_input())
    failed = False
    for text in questions:
        answer = session.ask(text, attached)
        failed = answer.intent == "error" and not is_batch
        if as_json:
            session.show_json(answer)
        else:
            session.show(answer, whole=whole, more="--all")
        if save and not failed:
            session.save(answer, save)
            warn(f"Wrote {save}.")
        elif answer.file and not as_json:
            warn(f"Add --save {answer.file.name} to write it to a file.")
    sys.exit(int(failed))


@app.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--version", metavar="V", required=True, help="The release, or series, to check for.")
@click.option("--from", "current", metavar="V", help="Leave out older changes of defaults.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--partial", is_flag=True, help="Pass even if an Include or a line was not checked.")
def check(
    files: Sequence[str], version: str, current: str | None, as_json: bool, partial: bool
) -> None:
    """Say what a release does with each setting.

    Give configuration files or templates, or their folder.
    Exits with 1 if a daemon would not start, 2 if it cannot check.
    """
    from bot.check import run_check

    sys.exit(run_check(files, version, current, as_json=as_json, allow_partial=partial))


@app.command()
def chat() -> None:
    """Ask as a conversation, with follow-up questions."""
    from bot.terminal.session import Session

    Session(_store()).chat()


@app.command()
@click.option("--product", metavar="NAME", help="Only this product.")
def export(product: str | None) -> None:
    """Print every entry as JSON Lines."""
    from bot.terminal.records import entry_record

    store = _store()
    chosen = list(store.library())
    if product:
        chosen = [notes for notes in chosen if notes.product.name == store.product(product).name]
        if not chosen:
            raise RelbotError(f'No notes of "{product}" are loaded.')
    for notes in chosen:
        sys.stdout.writelines(json.dumps(entry_record(entry)) + "\n" for entry in notes.entries)


@app.command()
def serve() -> None:
    """Run the Slack bot, its digests and its syncing."""
    from bot import serve as server
    from bot.settings import load_settings

    server.serve(load_settings())


@app.command()
@click.option("--http-url", metavar="URL", help="Where Slack reaches the bot, in HTTP mode.")
def manifest(http_url: str | None) -> None:
    """Print the Slack app's manifest, and a link to create it."""
    from bot.slack.manifest import create_link
    from bot.slack.manifest import manifest as app_manifest

    described = app_manifest(http_url)
    print(json.dumps(described, indent=2))
    print(f"\nCreate the app from it: {create_link(described)}", file=sys.stderr)


@app.command()
def doctor() -> None:
    """Check the set-up, and say how to mend each fault."""
    from bot.doctor import diagnose
    from bot.settings import load_settings
    from bot.terminal.output import say

    healthy = True
    for check in diagnose(load_settings()):
        if check.ok:
            say(f"ok    {check.what}")
        else:
            say(f"FAULT {check.what}\n      {check.remedy}")
            healthy = False
    sys.exit(int(not healthy))


@app.command()
@click.argument("file", type=Path)
def backup(file: Path) -> None:
    """Write a checked copy of the database, even while it is in use."""
    from datetime import UTC, datetime

    from bot.settings import load_settings
    from bot.terminal.output import say
    from handlers.released_conversations import convert_conversations

    path = load_settings().relbot_db
    if not path.exists():
        raise RelbotError(f"There is no database at {path} to back up. Check RELBOT_DB.")
    store = _store()
    convert_conversations(store, datetime.now(UTC))  # or the copy would hold old questions as typed
    store.database.backup(file)
    say(f"Wrote {file}. To restore it, stop the bot and put it in place of {path}.")


def _store() -> "Store":
    from bot.settings import load_settings
    from bot.terminal.output import warn
    from store.opening import open_store

    return open_store(load_settings().relbot_db, say=warn)


def _attachments(locations: Sequence[str]) -> list["RawDocument"]:
    if not locations:
        return []
    from store.ingest.sources.files import read_location
    from store.model.documents import Unreadable

    documents = []
    for location in locations:
        for found in read_location(location):
            if isinstance(found, Unreadable):
                raise RelbotError(f"{found.name} cannot be attached: {found.reason}.")
            documents.append(found)
    return documents


def _standard_input() -> Iterator[str]:
    return (line.decode(errors="replace") for line in sys.stdin.buffer)


def _report(outcomes: Sequence["Outcome"], store: "Store") -> None:
    from bot.terminal.output import say, warn
    from handlers.commands.loading import outcome_line
    from handlers.text.plain import line_text, one_line
    from store.model.outcome import Result

    for outcome in outcomes:
        line = one_line(line_text(outcome_line(outcome)))
        if outcome.result is Result.FAILED:
            warn(line)
        else:
            say(line)
    say(f"Database: {store.database.path}")
    has_failure = any(outcome.result is Result.FAILED for outcome in outcomes)
    sys.exit(int(has_failure))
