"""When a release came out, which is the latest, and how long a series is supported."""

from handlers.answer import Answer, Block, Line, Listing, note, say
from handlers.caveats import gaps, known_until, missing_version, staleness
from handlers.question import Context
from handlers.questions.evidence import verdict_of
from handlers.routing.request import Request, Target
from handlers.wording import dated, listed
from store.model import Release
from store.notes import ProductNotes
from store.text import count
from store.versions import Series


def dates(request: Request, context: Context) -> Answer:
    notes = request.notes
    if lacking := next((target for target in request.targets if target.release is None), None):
        return missing_version(context, notes, lacking, "date")
    packs = [_packs(notes, target) for target in request.targets]
    sentences = [_came_out(notes, each) for each in packs]
    blocks: list[Block] = []
    if len(packs) == 2 and (one := packs[0][0]).date and (other := packs[1][0]).date and one.date != other.date:
        first = one if one.date < other.date else other
        blocks.append(say(f"{first.version} came first, by {count(abs((one.date - other.date).days), 'day')}."))
    for release in (each[0] for each in packs if not each[0].released):
        last = notes.releases.latest(release.version.series)
        ending = f" The latest release of its series is {dated(notes, last)}." if last else ""
        blocks.append(say(f"The notes have a heading for {release.version}, but upstream has no such release.{ending}"))
    released = verdict_of(packs[0][0].released) if len(packs) == 1 else None
    return Answer("date", "; ".join(sentences), (*blocks, *staleness(context, notes)), released)


def _packs(notes: ProductNotes, target: Target) -> list[Release]:
    if target.is_series:
        return notes.releases.finals(target.version.series, target.platform)[:1]
    return notes.releases.numbered((target.release or target).version, target.platform)


def _came_out(notes: ProductNotes, packs: list[Release]) -> str:
    name, title = f"{notes.product.title} {packs[0].version}", notes.product.platform_title
    if not packs[0].released:
        return f"{name} has not been released"
    days = [f"{pack.date}{f' for {title(pack.platform)}' if pack.platform else ''}" for pack in packs if pack.date]
    return f"{name} came out on {listed(days)}" if days else f"The notes give no date for {name}"


def latest(request: Request, context: Context) -> Answer:
    notes, releases = request.notes, request.notes.releases
    # In "is 23.11.4 the latest?" the version is what is asked about, and "latest" is not a second one.
    target = next(
        (
            t
            for t in request.targets
            if not request.text[t.span[0] : t.span[0] + 1].isalpha()
            or t.cluster
            or request.text[t.span[1] - 1].isdigit()
        ),
        None,
    )
    if target and target.release is None:
        return missing_version(context, notes, target, "latest")
    newest = releases.latest(None, request.platform)
    found = releases.latest(target.version.series, request.platform) if target else newest
    if found is None or newest is None:
        return Answer("latest", f"The notes have no final release of {notes.product.title}", confidence="none")
    until = known_until(context, notes)
    scope = f"{notes.product.title} {found.version.series_label}" if target else notes.product.title
    known = (
        ""
        if until == context.now.date()
        else f" as of {until}"
        if until and (found.date or until) <= until
        else " in the loaded notes"
    )
    headline = f"The latest {scope} release{known} is {dated(notes, found)}"
    blocks: list[Block] = []
    current = None
    for each in request.asked:
        if each.release and not each.is_series and (each.cluster or each.version != found.version):
            behind = [
                r for r in releases.finals(each.version.series, each.platform) if r.version > each.release.version
            ]
            place = (
                f"{count(len(behind), 'release')} behind {behind[-1].version}" if behind else "the latest of its series"
            )
            blocks.append(say(f"{each.name(notes.product)} is {place}."))
            current = False if behind else current
    if target and found != newest:
        blocks += [
            say(*_support_line(notes, found.version.series, context)),
            say(f"The newest series is at {dated(notes, newest)}."),
        ]
    elif supported := _supported(notes, context):
        blocks.append(Listing("Supported series", [_support_line(notes, series, context) for series in supported]))
    doubts = (
        [
            *gaps(notes, min(found, *releases.nearest(found.version), key=lambda r: r.version).version),
            *staleness(context, notes, even_files=True),
        ]
        if releases.nearest(found.version)
        else staleness(context, notes, even_files=True)
    )
    if current is None and not doubts and found == newest:
        current = True
    return Answer("latest", headline, (*blocks, *doubts), verdict_of(current))


def support(request: Request, context: Context) -> Answer:
    notes, today = request.notes, context.now.date()
    months = notes.product.upgrade.support_months
    if not months:
        return Answer(
            "support", f"I know no rule for how long {notes.product.title} is supported", (), "unknown", "none"
        )
    rule = note(f"Support ends {months} months after a series' first release.")
    listing = Listing("Supported series", [_support_line(notes, each, context) for each in _supported(notes, context)])
    caveats = (rule, *staleness(context, notes, even_files=True))
    if not request.asked:
        labels = listed(notes.releases.finals(each)[0].version.series_label for each in _supported(notes, context))
        headline = f"Supported series of {notes.product.title}: {labels or 'none that I know of'}"
        return Answer("support", headline, (listing, *caveats))
    ends = [(target, notes.releases.support_end(target.version.series)) for target in request.asked]
    if lacking := next((target for target, end in ends if end is None), None):
        return missing_version(context, notes, lacking, "support")
    sentences = [
        f"support for {t.name(notes.product)} {'ended' if end < today else 'ends'} in {end:%Y-%m}"
        for t, end in ends
        if end
    ]
    ended = any(end and end < today for _, end in ends)
    asks_if_over = (
        "support" not in request.text.lower().replace("end of support", "").replace("out of support", "")
        and "maintained" not in request.text.lower()
    )
    headline = "; ".join(sentences)
    return Answer(
        "support", headline[0].upper() + headline[1:], (listing, *caveats), verdict_of(ended, inverted=not asks_if_over)
    )


def _supported(notes: ProductNotes, context: Context) -> list[Series]:
    ends = ((series, notes.releases.support_end(series)) for series in reversed(notes.releases.series()))
    return [series for series, end in ends if end and end >= context.now.date()]


def _support_line(notes: ProductNotes, series: Series, context: Context) -> Line:
    last, end = notes.releases.finals(series)[-1], notes.releases.support_end(series)
    until = f", support {'ended' if end < context.now.date() else 'ends'} in {end:%Y-%m}" if end else ""
    return (f"{last.version.series_label}: latest {dated(notes, last)}{until}.",)
