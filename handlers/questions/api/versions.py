"""When a version of the REST API came and went, and which ones a release serves."""

from collections.abc import Iterable, Mapping, Sequence

from handlers.model.answer import Answer, Block, Quote, Span, Table, note, say
from handlers.model.finding import State, worst
from handlers.model.query import ApiVersions, FindChange
from handlers.model.question import Context
from handlers.model.target import Target, release_target, unknown_findings
from handlers.questions.fixes.searching import find
from handlers.text.caveats import how_to_load, missing_version
from handlers.text.comparison import Claim, joint_headline, target_table
from handlers.text.wording import dated, linked, listed
from store.model.changes import Change, Entry
from store.model.releases import Release
from store.rules.notes import ProductNotes
from store.rules.rest_api import Lifetime

_CLAIMS = {
    State.LACKS: "{who} {does} not serve {thing}",
    State.UNKNOWN: "I cannot tell whether {who} serve{s} {thing}",
    State.HAS: "{who} serve{s} {thing}",
}
_CELLS = {State.LACKS: "no", State.UNKNOWN: "unknown", State.HAS: "yes"}


def api_versions(query: ApiVersions, context: Context) -> Answer:
    notes, targets = context.notes(query), context.asked(query)
    lifetimes, latest = notes.api.versions, notes.releases.latest()
    if lacking := next((target for target in targets if target.release is None), None):
        return missing_version(context, notes, lacking, "api")
    unknown = [version for version in query.api_versions if version not in lifetimes]
    if unknown or not lifetimes or not latest:
        return _not_in_notes(notes, unknown, targets)
    if not query.api_versions and len(targets) > 1:
        return _served_by_several(notes, targets)
    if not query.api_versions:
        target = next(iter(targets), release_target(notes, latest))
        return _served_by(notes, target)
    asked = {version: lifetimes[version] for version in query.api_versions}
    lives = [f"REST API v{version} {_life(notes, lifetime)}" for version, lifetime in asked.items()]
    notices = [
        entry
        for lifetime in asked.values()
        for entry in (lifetime.deprecated, lifetime.removed)
        if entry
    ]
    quotes = tuple(block for entry in notices for block in _quoted(notes, entry))
    if not targets:
        others = (say(f"{life}.") for life in lives[1:])
        return Answer("api", lives[0], (*others, *quotes), matches=_entries_about(query, context))

    states = [
        {version: _state(notes, lifetime, target) for version, lifetime in asked.items()}
        for target in targets
    ]
    findings = tuple(
        target.finding(worst(found.values())) for target, found in zip(targets, states, strict=True)
    )
    blocks: list[Block] = [*(say(f"{life}.") for life in lives), *quotes]
    if len(targets) == 1:
        first, *rest = _claims(targets[0], states[0])
        headline = "; ".join([first.about(targets[0].name), *(claim.about("it") for claim in rest)])
        if len(asked) == 1 and findings[0].state is State.LACKS:
            headline += f": it {_life(notes, *asked.values())}"
            blocks = list(quotes)
    else:
        worst_first = sorted(
            zip(targets, states, strict=True), key=lambda pair: worst(pair[1].values()).rank
        )
        headline = joint_headline([_claims(target, found)[0] for target, found in worst_first])
        blocks.insert(0, _matrix(notes, targets, list(asked)))
    return Answer("api", headline, tuple(blocks), findings=findings)


def _quoted(notes: ProductNotes, entry: Entry) -> tuple[Block, Block]:
    """An entry says "now", so it needs its release."""
    source = linked(dated(notes, entry.release), entry.url)
    return Quote(entry.text), note("Notes of ", source)


def _not_in_notes(notes: ProductNotes, unknown: Sequence[str], targets: Sequence[Target]) -> Answer:
    advice: list[Span] = []
    if notes.api.versions:
        advice.append(f"The loaded notes know {_labels(notes.api.versions)}. ")
    if not notes.api.versions or notes.releases.unloaded():
        advice += how_to_load(notes.product)
    headline = f"The notes say nothing of REST API {_labels(unknown) or 'versions'}"
    findings = unknown_findings(targets)
    return Answer("api", headline, (note(*advice),), "none", findings=findings)


def _labels(versions: Iterable[str]) -> str:
    return listed(f"v{version}" for version in versions)


def _claims(target: Target, states: Mapping[str, State]) -> list[Claim]:
    """The worst first."""
    claims = []
    for state, wording in _CLAIMS.items():
        if versions := [f"v{version}" for version in states if states[version] is state]:
            claims.append(Claim(target, wording, f"REST API {listed(versions)}"))
    return claims


def _state(notes: ProductNotes, lifetime: Lifetime, target: Target) -> State:
    if target.release is None:
        return State.UNKNOWN
    return State.of_presence(_serves(notes, lifetime, target.release))


def _matrix(notes: ProductNotes, targets: Sequence[Target], versions: Sequence[str]) -> Table:
    lifetimes = [notes.api.versions[version] for version in versions]
    rows = [
        (target, [_CELLS[_state(notes, lifetime, target)] for lifetime in lifetimes])
        for target in targets
    ]
    return target_table([f"v{version}" for version in versions], rows)


def _served_by_several(notes: ProductNotes, targets: Sequence[Target]) -> Answer:
    states = {
        version: {_state(notes, lifetime, target) for target in targets}
        for version, lifetime in notes.api.versions.items()
    }
    common = _labels(version for version in states if states[version] == {State.HAS})
    wording = "{who} share{s} no REST API version that I know of"
    if common:
        wording = "{who} {has} {thing} in common"
    headline = joint_headline([Claim(target, wording, f"REST API {common}") for target in targets])
    served_by_any = [version for version in states if states[version] != {State.LACKS}]
    return Answer("api", headline, (_matrix(notes, targets, served_by_any),))


def _entries_about(query: ApiVersions, context: Context) -> tuple[Change, ...]:
    topic = " ".join(f"v{version}" for version in query.api_versions) + " plugin"
    results = find(FindChange(product=query.product, topic=topic, seeks=query.seeks), context)
    return tuple(hit.change for hit in results.hits)


def _served_by(notes: ProductNotes, target: Target) -> Answer:
    lifetimes, release = notes.api.versions, target.release
    serves = {
        version: release and _serves(notes, lifetime, release)
        for version, lifetime in lifetimes.items()
    }
    served = _labels(version for version in serves if serves[version])
    is_complete = target.version.series in notes.api.series and None not in serves.values()
    headline = f"I know of no REST API version that {target.name} serves"
    if served and is_complete:
        headline = f"{target.name} serves REST API {served}"
    elif served:
        headline = f"{target.name} serves at least REST API {served}"
    rows = [
        (
            f"v{version}",
            _first_release(lifetime),
            _when(lifetime.deprecated),
            _when(lifetime.removed),
        )
        for version, lifetime in lifetimes.items()
        if serves[version] is not False
    ]
    blocks: list[Block] = []
    if rows:
        blocks.append(Table("", ("API", "First seen", "Deprecated", "Removed"), rows))
    if not is_complete:
        blocks.append(note("Some REST API notes are missing. ", *how_to_load(notes.product)))
    return Answer("api", headline, tuple(blocks))


def _serves(notes: ProductNotes, lifetime: Lifetime, release: Release) -> bool | None:
    first, series = lifetime.first.version.series, release.version.series
    if lifetime.removed and lifetime.removed.release.version.series <= series:
        return False
    if series < first:
        if _is_known_start(notes, lifetime):
            return False
        return None
    between = (other for other in notes.releases.series() if first <= other <= series)
    if lifetime.removed or notes.api.series.issuperset(between):
        return True
    return None


def _is_known_start(notes: ProductNotes, lifetime: Lifetime) -> bool:
    """The first mention is its birth only if the notes of the series before were read too."""
    first = lifetime.first.version.series
    earlier = [series for series in notes.releases.series() if series < first]
    is_oldest = first == min(notes.api.series) and not notes.releases.unloaded()
    return is_oldest or not earlier or earlier[-1] in notes.api.series


def _life(notes: ProductNotes, lifetime: Lifetime) -> str:
    came = "first seen"
    if _is_known_start(notes, lifetime):
        came = "added"
    parts = [f"{came} in {notes.product.title} {_first_release(lifetime)}"]
    parts += [
        f"{entry.kind} in {_when(entry)}"
        for entry in (lifetime.deprecated, lifetime.removed)
        if entry
    ]
    said = f"was {listed(parts)}"
    if lifetime.removed:
        removed_in = lifetime.removed.release.version.series
        served = [series for series in notes.releases.series() if series < removed_in]
        if served:
            said += f" (last served by {notes.releases.finals(served[-1])[0].version.series_label})"
    return said


def _first_release(lifetime: Lifetime) -> str:
    version = lifetime.first.version
    if version.opens_series:
        return version.label
    return version.series_label


def _when(entry: Entry | None) -> str:
    if entry:
        return entry.release.version.label
    return "-"
