"""Loading a few lines of notes, and asking about them as a person would."""

from datetime import UTC, datetime

from handlers.model.finding import worst
from handlers.model.question import Asker, Place, Question
from handlers.respond import respond
from handlers.stored_queries import dump_subject, load_subject
from handlers.text.plain import as_text
from store.ingest import loading
from store.model.documents import RawDocument

NOW = datetime(2027, 1, 2, 12, tzinfo=UTC)
ADMIN = Asker("U0ADMIN", admin=True)
IN_PRIVATE = Place(private=True, direct=True)


def news(releases):
    """A NEWS file in Slurm's layout, from entries by version, newest first."""
    return "\n".join(
        f"* Changes in Slurm {version}\n{'=' * 26}\n"
        + "".join(f" -- {entry}\n" for entry in entries)
        for version, entries in releases.items()
    )


def load(store, text, name="NEWS", product=None):
    (outcome,) = loading.ingest(
        store, [RawDocument(f"/notes/{name}", name, text.encode())], product
    )
    return outcome


def ask(store, text, asker=ADMIN, place=IN_PRIVATE, now=NOW, **more):
    return respond(Question(text, asker, place, **more), store, now)


def said(store, text, **more):
    return as_text(ask(store, text, **more))


def stored_subject(store, answer):
    """What a follow-up in Slack gets of an answer: its subject, written out and read back."""
    return load_subject(dump_subject(answer.subject, store))


def change_saying(notes, words):
    (change,) = (change for change in notes.changes if words in change.text)
    return change


def release(notes, label, platform=None):
    return notes.releases.find(notes.product.version(label), platform)


def verdict(notes, words, version):
    """Whether that version has the change with those words, and on what basis."""
    presence = notes.judge.presence(change_saying(notes, words), release(notes, version))
    return presence.has, presence.basis


def state(answer):
    """The worst of its findings, or None if it has none."""
    return worst(finding.state for finding in answer.findings) if answer.findings else None
