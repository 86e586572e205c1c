"""Replies to what is no question about releases."""

from handlers.access import sees_site
from handlers.model.answer import Answer, Block, Code, Suggestion, note, say
from handlers.model.query import NotUnderstood
from handlers.model.question import Context
from handlers.text.wording import listed


def thanks() -> Answer:
    return Answer(
        "thanks", "You are welcome.", confidence="none", reaction="thumbsup", repeatable=False
    )


def not_understood(query: NotUnderstood, context: Context) -> Answer:
    if query.unknown_cluster:
        return _unknown_cluster(query.unknown_cluster, context)
    scope = say(
        "I answer about releases: fixes, options, security and upgrades. ",
        Code("help"),
        " has examples.",
    )
    suggestions: tuple[Suggestion, ...] = ()
    if query.search:
        suggestions = (Suggestion("Search the notes for it", f"search {query.search.topic}"),)
    headline = "That is not a kind of question that I can answer"
    return Answer("unknown", headline, (scope,), "none", suggestions=suggestions)


def _unknown_cluster(name: str, context: Context) -> Answer:
    """Where the site may not be seen, a real cluster gets this answer too."""
    blocks: list[Block] = []
    if context.clusters:
        names = listed(cluster.name for cluster in context.clusters)
        blocks.append(say(f"Your clusters are {names}."))
    if sees_site(context):
        blocks.append(note("To add one: ", Code(f"cluster set {name} PRODUCT VERSION")))
    else:
        how = ("Name a version instead. An admin adds clusters with ", Code("cluster set"))
        blocks.append(note(*how, ", and I speak of them only to admins and in team channels."))
    return Answer("cluster", f'I know no cluster called "{name}" here', tuple(blocks), "none")
