"""The one way in, for Slack and the terminal alike."""

from dataclasses import replace
from datetime import datetime

from handlers.access import private_context, sees_site, visible_clusters
from handlers.ask import ask
from handlers.commands.overview import nothing_loaded
from handlers.commands.table import Command, find_command, meant_command
from handlers.model.answer import Answer, Code, Suggestion, say
from handlers.model.question import Context, Question
from handlers.text.attachments import leak_warnings, unused
from handlers.text.names import with_names
from store.db.slack_names import SlackNames
from store.library import Library
from store.model.errors import RelbotError
from store.model.limits import MAX_QUESTION_CHARS
from store.rules.configuration.secrets import holds_secret
from store.rules.references import advisory_ids_in
from store.store import Store

_LINE_BREAKS_OF_A_LISTING = 2


def respond(question: Question, store: Store, now: datetime) -> Answer:
    try:
        if not question.queries and (found := find_command(question.text)):
            context = _context(question, store, store.library(), now)
            answer = _named(_answer_command(*found, context), store)
        else:
            # A question only reads, so one snapshot serves all of it.
            with store.snapshot() as library:
                context = _context(question, store, library, now)
                answer = _named(_answer_question(context), store)
    except RelbotError as error:
        answer = _failure(error)
    if warnings := leak_warnings(question, as_notes=answer.intent == "ingest"):
        return replace(answer, blocks=(*warnings, *answer.blocks))
    return answer


def is_command(text: str) -> bool:
    return find_command(text) is not None


def _context(question: Question, store: Store, library: Library, now: datetime) -> Context:
    clusters = visible_clusters(store.site, question.asker, question.place)
    return Context(question, store, library, clusters, now)


def _named(answer: Answer, store: Store) -> Answer:
    return with_names(answer, SlackNames(store.database).all())


def _answer_question(context: Context) -> Answer:
    question = context.question
    meant = None
    if not question.queries:
        meant = meant_command(question.text)
    if meant:
        _refuse_passwords(question.text)
    if question.text.count("\n") >= _LINE_BREAKS_OF_A_LISTING and not question.queries:
        # Few questions have so many lines, and the others need not wait for this import.
        from handlers.commands.inventory import stray_listing

        if listing := stray_listing(context):
            return listing
    if len(question.text) > MAX_QUESTION_CHARS:
        raise RelbotError(
            f"That is over {MAX_QUESTION_CHARS:,} characters. Send only the lines that matter."
        )
    if meant:
        return _did_you_mean(meant, question)
    if context.library or _names_an_advisory_and_product(context):
        return ask(context)
    return nothing_loaded(context)


def _names_an_advisory_and_product(context: Context) -> bool:
    """Advisories can speak of a product that has no notes."""
    text = context.question.text
    return bool(advisory_ids_in(text) and context.library.mentions(text))


def _text_that_may_be_kept(text: str, command: Command) -> str:
    """Of a pasted listing only what is recognised is kept, so only its first line matters."""
    if command.reads_files:
        return text.strip().partition("\n")[0]
    return text


def _refuse_passwords(text: str) -> None:
    if holds_secret(text):
        raise RelbotError(
            "That seems to hold a password, so I did nothing with it. "
            "Delete your message if others can see it."
        )


def _did_you_mean(meant: str, question: Question) -> Answer:
    answer = _failure(RelbotError("That is not quite a command"))
    answer = answer.followed_by(say("Did you mean ", Code(meant), "?"))
    if question.uploads:
        return answer  # a button could not send the files again
    return replace(answer, suggestions=(Suggestion("Yes, do that", meant),))


def _failure(error: RelbotError) -> Answer:
    return Answer("error", str(error), confidence="none", repeatable=False)


def _answer_command(command: Command, words: str, context: Context) -> Answer:
    _refuse_passwords(_text_that_may_be_kept(context.question.text, command))
    asker = context.question.asker
    if command.admin and not asker.admin:
        how = say(
            f"Your id is {asker.id}. Whoever runs me can add it to the setting ",
            Code(f"RELBOT_ADMINS={asker.id}"),
            " (ids are separated by commas).",
        )
        return _failure(RelbotError("Only an admin can do that")).followed_by(how)
    private = private_context(context)
    if private and not (command.site or (command.repeatable and _names_a_cluster(words, private))):
        private = None
    if command.site and not (private or sees_site(context)):
        raise RelbotError("I speak of clusters only to admins, and in team channels.")
    try:
        run = command.load()
        answer = run(words, private or context)
    except RelbotError as error:
        answer = _failure(error)
    if context.question.uploads and not command.reads_files:
        answer = answer.followed_by(unused(context.question.uploads))
    return replace(
        answer,
        private=answer.private or private is not None,
        about_site=answer.about_site or command.site,
        repeatable=answer.repeatable and command.repeatable,
    )


def _names_a_cluster(words: str, context: Context) -> bool:
    return any(cluster.name in words.lower().split() for cluster in context.clusters)
