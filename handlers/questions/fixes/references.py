"""Which release has a ticket or a commit."""

from dataclasses import replace
from itertools import chain

from handlers.model.answer import Answer
from handlers.model.query import FindReference
from handlers.model.question import Context
from handlers.model.target import unknown_findings
from handlers.questions.fixes.commits import changes_of
from handlers.questions.fixes.contains import judge
from handlers.questions.fixes.released_in import released_in
from handlers.questions.fixes.statements import about_the_change
from handlers.text.caveats import gaps, staleness
from handlers.text.wording import listed
from store.model.changes import Change
from store.rules.notes import ProductNotes


def find_reference(query: FindReference, context: Context) -> Answer:
    asked_of = context.notes(query)
    searched = [asked_of]
    if not (query.is_product_named or query.asked):
        searched += [notes for notes in context.library if notes is not asked_of]
    for notes in searched:
        found = _cited(query, notes, context)
        if any(found.values()):
            return _answer(query, notes, found, context)
    caveats = (*gaps(asked_of), *staleness(context, asked_of, even_files=True))
    headline = f"I found no {listed(found, 'or')} in the notes or their commits"
    findings = unknown_findings(context.asked(query))
    return Answer("reference", headline, caveats, "none", findings=findings)


def _answer(
    query: FindReference, notes: ProductNotes, found: dict[str, list[Change]], context: Context
) -> Answer:
    changes = list(dict.fromkeys(chain.from_iterable(found.values())))
    if targets := context.asked(query):
        answer = judge(notes, targets, changes, context, about_the_change, needs_all=True)
    else:
        answer = replace(released_in(notes, changes, context), intent="reference")
    absent = [reference for reference in found if not found[reference]]
    if not absent:
        return answer
    return replace(
        answer,
        headline=f"{answer.headline}; I found no {listed(absent)}",
        findings=answer.findings + unknown_findings(targets),
    )


def _cited(query: FindReference, notes: ProductNotes, context: Context) -> dict[str, list[Change]]:
    """The changes of each reference, by a label such as "ticket 1234"."""
    commits = context.store.commits
    found = {}
    for ticket in query.tickets:
        citing = commits.citing(notes.product, ticket)
        in_notes = notes.by_reference.get(ticket, ())
        found[f"ticket {ticket}"] = changes_of(notes, citing, in_notes)
    for prefix in query.commits:
        matching = commits.starting_with(notes.product, prefix)
        found[f"commit {prefix}"] = changes_of(notes, matching)
    return found
