"""How long a series is supported."""

from collections.abc import Sequence
from datetime import date

from handlers.model.answer import Answer, Block, Table, note, say
from handlers.model.finding import State
from handlers.model.query import SupportStatus
from handlers.model.question import Context
from handlers.model.target import Target, unknown_findings
from handlers.text.caveats import missing_version, staleness
from handlers.text.comparison import Claim, joint_headline, target_table
from handlers.text.wording import dated, listed, support_phrase
from store.model.releases import Release
from store.rules.notes import ProductNotes

_CLAIMS = {
    State.UNSUPPORTED: "{who} {is} out of support",
    State.UNKNOWN: "I cannot tell whether {who} {is} supported",
    State.SUPPORTED: "{who} {is} supported",
}


def support_status(query: SupportStatus, context: Context) -> Answer:
    notes, targets = context.notes(query), context.asked(query)
    title, months = notes.product.title, notes.product.upgrade.support_months
    if not months:
        unknown = unknown_findings(targets)
        headline = f"I know no rule for how long {title} is supported"
        return Answer("support", headline, confidence="none", findings=unknown)
    rule = note(f"Support usually ends {months} months after a series' first release.")
    if not targets:
        series = listed(release.version.series_label for release in _supported(notes, context))
        headline = f"Supported series of {title}: {series or 'none that I know of'}"
        table = supported_series_table(notes, context, "")
        caveats = staleness(context, notes, even_files=True)
        return Answer("support", headline, (*table, rule, *caveats))

    today = context.now.date()
    day = max(query.future_day or today, today)
    findings = tuple(target.finding(_state(notes, target, day)) for target in targets)
    if len(targets) > 1:
        headline, comparison = _compared(notes, targets, day, today)
        if day > today:
            headline = f"In {day:%Y-%m}, {headline}"
        blocks = (comparison, *supported_now(notes, context), rule)
        return Answer("support", headline, blocks, findings=findings)
    (target,) = targets
    end = notes.releases.support_end(target.version.series)
    if end is None:
        return missing_version(context, notes, target, "support")
    headline = f"Support for {target.name} {support_phrase(end, today)}"
    if today <= end < day:
        headline += f", so before {day:%Y-%m}"
    return Answer("support", headline, (*supported_now(notes, context), rule), findings=findings)


def supported_series_table(notes: ProductNotes, context: Context, title: str) -> list[Block]:
    rows = [
        (release.version.series_label, dated(notes, release), _last_month(notes, release))
        for release in _supported(notes, context)
    ]
    if not rows:
        return []
    return [Table(title, ("Series", "Latest release", "Support ends"), rows)]


def supported_now(notes: ProductNotes, context: Context) -> list[Block]:
    """The same in a sentence, for an answer that is about something else."""
    series = [
        f"{release.version.series_label} (until {_last_month(notes, release)})"
        for release in _supported(notes, context)
    ]
    if not series:
        return []
    return [say(f"Supported now: {listed(series)}.")]


def _compared(
    notes: ProductNotes, targets: Sequence[Target], day: date, today: date
) -> tuple[str, Table]:
    claims, rows = [], []
    for target in sorted(targets, key=lambda target: _state(notes, target, day).rank):
        claims.append(Claim(target, _CLAIMS[_state(notes, target, day)]))
        support = "the notes lack this series"
        if end := notes.releases.support_end(target.version.series):
            support = support_phrase(end, today)
        rows.append((target, [support]))
    return joint_headline(claims), target_table(["Support"], rows)


def _state(notes: ProductNotes, target: Target, day: date) -> State:
    end = notes.releases.support_end(target.version.series)
    if end is None:
        return State.UNKNOWN
    if end < day:
        return State.UNSUPPORTED
    return State.SUPPORTED


def _supported(notes: ProductNotes, context: Context) -> list[Release]:
    """The latest release of each supported series, the newest first."""
    releases = []
    for series in reversed(notes.releases.series()):
        end = notes.releases.support_end(series)
        if end and end >= context.now.date():
            releases.append(notes.releases.finals(series)[-1])
    return releases


def _last_month(notes: ProductNotes, release: Release) -> str:
    return f"{notes.releases.support_end(release.version.series):%Y-%m}"
