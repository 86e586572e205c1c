"""The history of a REST field or endpoint, across renames and moves."""

from collections.abc import Sequence

from handlers.model.answer import Answer, Block, Line, Link, Listing, Quote, Span, Strong, note, say
from handlers.model.finding import State
from handlers.model.query import ApiField, ApiVersions, TopicQuery, as_search
from handlers.model.question import Context
from handlers.model.target import Target
from handlers.questions.api.versions import api_versions
from handlers.questions.fixes.searching import find
from handlers.text.caveats import how_to_load
from handlers.text.comparison import HAVING, Claim, joint_headline
from handlers.text.wording import Lines, change_lines, dated, dotted
from store.model.changes import Change, DocumentKind, Kind
from store.model.text import count
from store.rules.notes import ProductNotes
from store.rules.rest_api import Event
from store.rules.rest_api_lookup import field_events
from store.search.literal import all_naming
from store.search.query import Certainty

_ACTIONS = {
    Kind.ADDED: "added",
    Kind.REMOVED: "removed",
    Kind.DEPRECATED: "marked",
    Kind.RENAMED: "renamed",
}


def field_history(query: TopicQuery, context: Context) -> Answer | None:
    """None if the API's notes know no field that the topic names."""
    notes, targets = context.notes(query), context.asked(query)
    name, events = field_events(notes, query.topic)
    written = [event for event in events if not _is_generated(event)]
    # A generated diff has thousands of ordinary names, so it answers only what is asked of the API.
    if not (written or (events and isinstance(query, ApiField))):
        return None
    versions = tuple(notes.product.api.versions_in(query.topic))
    if name.startswith("/") and versions and not _is_of_versions(events, versions):
        # A path with a version in it comes and goes with that version.
        of_versions = ApiVersions(product=query.product, asked=query.asked, api_versions=versions)
        return api_versions(of_versions, context)
    search = as_search(query)
    results = find(search, context)
    is_only_generated = not written and not name.startswith("/")
    if is_only_generated and results.certainty is Certainty.SURE:
        best = results.hits[0].change
        if best.document_kind is not DocumentKind.API and name not in best.text:
            return None  # somebody's own words about it beat a generated diff
    main = _main_event(events, search.seeks, targets, results.changes)
    entry = main.entries[0]
    action = main.action.replace(f" from {name} to", " to").removesuffix(f" to {name}")
    headline = f"{name} was {action} in {notes.product.title} {main.release.version}"
    if entry.scope:
        headline += f" ({entry.scope})"
    states = [(target, _state(target, name, events)) for target in targets]
    states.sort(key=lambda pair: pair[1].rank)
    blocks = _evidence(notes, name, main, events)
    if any(state is not State.UNKNOWN for _, state in states):
        claims = [Claim(target, HAVING[state], name) for target, state in states]
        blocks = (say(f"{joint_headline(claims)}."), *blocks)
    findings = tuple(target.finding(state) for target, state in states)
    return Answer("api", headline, blocks, matches=tuple(results.changes), findings=findings)


def _is_of_versions(events: Sequence[Event], versions: Sequence[str]) -> bool:
    scopes = [entry.scope for event in events for entry in event.entries]
    return any(version in scope for version in versions for scope in scopes)


def _evidence(
    notes: ProductNotes, name: str, main: Event, events: Sequence[Event]
) -> tuple[Block, ...]:
    entry = main.entries[0]
    blocks: list[Block] = []
    if entry.heading and not _is_generated(main):
        blocks.append(Quote(entry.heading))
    rows = [(row.text,) for row in main.entries if row.text != entry.heading]
    blocks.append(Listing("", rows, shown=2))
    source: Span = entry.source.name
    if entry.url:
        source = Link("source", entry.url)
    blocks.append(note(*dotted([dated(notes, main.release), source])))
    if others := [event for event in events if event is not main]:
        blocks.append(Listing("Its other changes", Lines(others, _event_line), shown=5))
    if not name.isalpha():
        naming = all_naming(notes, [name])
        lists = [change for change in naming if change.document_kind is not DocumentKind.API]
        if lists:
            blocks.append(Listing("In the change lists", change_lines(lists), shown=3))
    if any(_is_generated(event) and event.action == "removed" for event in events):
        caveat = (
            'In the generated diffs, "removed" can also mean that a schema was moved or inlined.'
        )
        blocks.append(note(caveat))
    if notes.releases.unloaded():
        caveat = "Some notes are not loaded, so more may have happened to it. "
        blocks.append(note(caveat, *how_to_load(notes.product)))
    return tuple(blocks)


def _main_event(
    events: Sequence[Event],
    seeks: Sequence[Kind],
    targets: Sequence[Target],
    matches: Sequence[Change],
) -> Event:
    """The one that is asked about; else a rename or move, which breaks clients; else the latest."""
    versions = {target.version for target in targets}
    events = [event for event in events if event.release.version in versions] or events
    written = [event for event in events if not _is_generated(event)]
    asked = [_ACTIONS[kind] for kind in seeks if kind in _ACTIONS]
    wanted = [
        event
        for action in (*asked, "renamed", "moved")
        for event in events
        if event.action.startswith(action)
    ]
    described = [
        event for change in matches[:3] for event in written if event.entries[0] in change.entries
    ]
    both = [event for event in described if event in wanted]
    if ranked := [*both, *wanted, *described]:
        return ranked[0]
    return (written or events)[-1]


def _state(target: Target, name: str, events: Sequence[Event]) -> State:
    """Each API version has its own fields, so only events on the target's series are certain."""
    series = target.version.series
    is_only_added = all(event.action == "added" for event in events)
    is_all_later = all(event.release.version.series > series for event in events)
    if is_only_added and is_all_later and name.startswith("/"):
        return State.LACKS
    own = [event for event in events if event.release.version.series == series]
    past = [event for event in own if event.release.version <= target.version]
    if any(_takes_away(event, name) for event in past):
        if any(map(_is_generated, own)):
            return State.UNKNOWN
        return State.LACKS
    if own and is_only_added:
        return State.of_presence(bool(past))
    return State.UNKNOWN


def _takes_away(event: Event, name: str) -> bool:
    return event.action == "removed" or event.action.startswith(f"renamed from {name} ")


def _is_generated(event: Event) -> bool:
    return any(entry.is_generated for entry in event.entries)


def _event_line(event: Event) -> Line:
    entry = event.entries[0]
    detail = entry.heading
    if _is_generated(event):
        detail = f"{count(len(event.entries), 'row')} of the generated diff"
    return (Strong(event.release.version.label), f" {entry.scope}: {event.action} ({detail})")
