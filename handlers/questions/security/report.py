"""What is open on several installations: a table, and the same for a spreadsheet."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from handlers.model.answer import Answer, File, Line, Listing, Span, Strong, Table, note
from handlers.model.finding import State
from handlers.model.query import HoleFilter
from handlers.model.question import Context
from handlers.model.target import Target
from handlers.questions.security.filtering import filter_remarks, passes
from handlers.questions.security.review import Review, review
from handlers.questions.security.targets import name_with_build, version_label
from handlers.text.advisories import with_freshness
from handlers.text.caveats import staleness_of_several
from handlers.text.cluster_status import security_fixes_phrase
from handlers.text.comparison import version_cell
from handlers.text.remedies import remedy_cell
from handlers.text.spreadsheet import as_csv
from handlers.text.vulnerabilities import (
    advisory_url,
    fixed_in_label,
    linked_id,
    rating,
    short_summary,
)
from handlers.text.wording import Lines, listed, short_list
from store.model.text import count
from store.rules.security.assessment import Assessment, Exposure

_COLUMNS = ("Cluster", "Runs", "Advisory", "Severity", "Fixed in", "Days since the fix")
_CSV_COLUMNS = (
    *("cluster", "product", "version", "advisory", "status", "severity", "score"),
    *("fixed_in", "days_since_fix", "bundled", "aliases", "summary", "link"),
)
_STATUSES = {
    Exposure.EXPOSED: "exposed",
    Exposure.ASSUMED_EXPOSED: "assumed exposed",
    Exposure.NOT_RULED_OUT: "not ruled out",
    Exposure.UNKNOWN: "not judged",
}
_ROWS_SHOWN = 12


@dataclass(frozen=True, slots=True)
class _Row:
    review: Review
    assessment: Assessment

    @property
    def fixed_in(self) -> str:
        return fixed_in_label(self.review.notes, self.assessment)

    def days_since_fix(self, today: datetime.date) -> str:
        assessment, fixed_on = self.assessment, None
        if assessment.fixed_build and assessment.advisory:
            fixed_on = assessment.advisory.published
        elif assessment.fixed_in:
            fixed_on = assessment.fixed_in.date
        if fixed_on is None:
            return ""
        return str(max(0, (today - fixed_on).days))


def security_report(targets: Sequence[Target], wanted: HoleFilter, context: Context) -> Answer:
    # Several parts of a cluster may run one version.
    distinct = {
        (target.cluster, target.product.name, version_label(target)): target for target in targets
    }
    reviews = [review(target, context) for target in distinct.values()]
    rows = [
        _Row(reviewed, assessment) for reviewed in reviews for assessment in reviewed.status.open
    ]
    rows.sort(key=lambda row: row.assessment.gravity)
    # In the order of their gravest holes.
    lacking = list({id(row.review): row.review for row in rows}.values())
    today = context.now.date()

    blocks = filter_remarks([row.assessment.vulnerability for row in rows], wanted)
    if rows:
        updates = Lines(lacking, lambda reviewed: _update_line(reviewed, today))
        blocks.append(Listing("What to install", updates, shown=8))
    shown = [row for row in rows if passes(row.assessment.vulnerability, wanted)]
    if shown:
        blocks.append(_table(shown, reviews, today))
    if len(shown) < len(rows):
        blocks.append(note("The updates are for all that is open, and the file lists it all."))
    if unjudged := [line for reviewed in reviews for line in _unjudged(reviewed)]:
        blocks.append(Listing("Why there may be other holes", unjudged, shown=6))
    if clear := [reviewed for reviewed in reviews if reviewed.finding.state is State.HAS]:
        names = listed(name_with_build(reviewed.target) for reviewed in clear)
        blocks.append(note(f"Nothing known is open on {names}."))
    products = list({reviewed.notes.product.name: reviewed.notes for reviewed in reviews}.values())
    blocks += with_freshness(staleness_of_several(context, products), context, products)

    findings = [reviewed.finding for reviewed in reviews]
    findings.sort(key=lambda finding: finding.state.rank)

    def make_csv() -> bytes:
        return as_csv(_CSV_COLUMNS, _csv_rows(reviews, rows, today))

    file = File(f"security-report-{today}.csv", make_csv)
    headline = _headline(reviews, rows)
    return Answer("security", headline, tuple(blocks), file=file, findings=tuple(findings))


def _update_line(reviewed: Review, today: datetime.date) -> Line:
    remedy = reviewed.remedy
    assert remedy  # since a hole is open
    update = remedy_cell(reviewed.notes, remedy, today)
    if any(assessment.may_be_patched for assessment in reviewed.status.open):
        update += " (this build may be patched already)"
    return (Strong(name_with_build(reviewed.target)), f": {update}")


def _headline(reviews: Sequence[Review], rows: Sequence[_Row]) -> str:
    unjudged = [
        name_with_build(found.target) for found in reviews if found.finding.state is State.UNKNOWN
    ]
    if not rows:
        everyone = short_list(map(_owner, reviews))
        if unjudged and len(reviews) == 1:
            return f"I know of no open CVE on {unjudged[0]}, but could not judge it in full"
        if unjudged:
            return (
                f"I know of no open CVE on {everyone}, "
                f"but could not judge {short_list(unjudged)} in full"
            )
        return f"No security fix that I know of is missing from {everyone}"
    names = list(dict.fromkeys(_owner(row.review) for row in rows))
    fixes = security_fixes_phrase([row.assessment for row in rows])
    if len(names) > 1:
        headline = f"{short_list(names)} together lack {fixes}"
    elif all(row.review is rows[0].review for row in rows):
        headline = f"{name_with_build(rows[0].review.target)} lacks {fixes}"
    else:
        headline = f"{names[0]} lacks {fixes}"
    if unjudged:
        headline += f"; I could not judge {short_list(unjudged)} in full"
    return headline


def _owner(reviewed: Review) -> str:
    return reviewed.target.cluster or name_with_build(reviewed.target)


def _table(rows: Sequence[_Row], reviews: Sequence[Review], today: datetime.date) -> Table:
    """An installation's bundled libraries share the row of their gravest hole."""
    bundled = defaultdict(list)
    for row in rows:
        if row.assessment.vulnerability.bundled:
            bundled[id(row.review)].append(row)
    cells = []
    for row in rows:
        group = bundled[id(row.review)]
        if not row.assessment.vulnerability.bundled or len(group) == 1:
            cells.append(_cells(row, _advisory_cell(row.assessment), row, today))
        elif row is group[0]:
            how_many = f"{len(group)} in bundled libraries"
            cells.append(_cells(row, how_many, _last_fixed(group), today))

    # The headline names a lone cluster or installation, so its rows need not.
    first_column = 0
    if len(reviews) == 1:
        first_column = _COLUMNS.index("Advisory")
    elif len({reviewed.target.cluster for reviewed in reviews}) == 1:
        first_column = _COLUMNS.index("Runs")
    cells = [row_cells[first_column:] for row_cells in cells]
    table = Table("What is open", _COLUMNS[first_column:], cells, _ROWS_SHOWN)
    return table.without_empty_columns()


def _last_fixed(group: Sequence[_Row]) -> _Row:
    fixed = [(row.assessment.fixed_in.version, row) for row in group if row.assessment.fixed_in]
    if not fixed:
        return group[0]
    return max(fixed, key=lambda pair: pair[0])[1]


def _cells(row: _Row, advisory: Span, fix: _Row, today: datetime.date) -> tuple[Span, ...]:
    target, assessment = row.review.target, row.assessment
    severity = rating(assessment.vulnerability) or "unrated"
    fixed_in = fix.fixed_in or "no release"
    if assessment.exposure is Exposure.ASSUMED_EXPOSED:
        fixed_in += " (assumed exposed)"
    days = fix.days_since_fix(today)
    return target.cluster, version_cell(target), advisory, severity, fixed_in, days


def _advisory_cell(assessment: Assessment) -> Span:
    if assessment.vulnerability.id:
        return linked_id(assessment.vulnerability)
    return short_summary(assessment.vulnerability, 50)


def _unjudged(reviewed: Review) -> Iterator[Line]:
    clauses = list(reviewed.doubts)
    if unsure := reviewed.status.unsure:
        ids = [assessment.vulnerability.id for assessment in unsure if assessment.vulnerability.id]
        if unnamed := len(unsure) - len(ids):
            ids.append(count(unnamed, "hole with no id", "holes with no id"))
        clauses.append(f"I cannot rule out {short_list(ids)}")
    if clauses:
        yield (Strong(name_with_build(reviewed.target)), f": {'; '.join(clauses)}.")


def _csv_rows(
    reviews: Sequence[Review], rows: Sequence[_Row], today: datetime.date
) -> Iterator[list[str]]:
    """Every installation: first what is open, then what was not judged, then what is clear."""
    unsure = [
        _Row(reviewed, assessment) for reviewed in reviews for assessment in reviewed.status.unsure
    ]
    records = [(row.review, _csv_fields(row, today)) for row in (*rows, *unsure)]
    for reviewed in reviews:
        if reviewed.doubts:
            records.append(
                (reviewed, {"status": "not judged", "summary": "; ".join(reviewed.doubts)})
            )
    for reviewed in reviews:
        if reviewed.finding.state is State.HAS:
            records.append((reviewed, {"status": "nothing known is open"}))
    for reviewed, fields in records:
        target = reviewed.target
        fields |= {
            "cluster": target.cluster,
            "product": target.product.title,
            "version": version_label(target),
        }
        yield [fields.get(column, "") for column in _CSV_COLUMNS]


def _csv_fields(row: _Row, today: datetime.date) -> dict[str, str]:
    assessment, vulnerability = row.assessment, row.assessment.vulnerability
    fields = {
        "advisory": vulnerability.id,
        "status": _STATUSES[assessment.exposure],
        "severity": vulnerability.severity.value,
        "fixed_in": row.fixed_in,
        "days_since_fix": row.days_since_fix(today),
        "aliases": " ".join(vulnerability.aliases),
        "summary": vulnerability.summary,
        "link": advisory_url(vulnerability),
    }
    if assessment.may_be_patched:
        fields["status"] += "; the build may be patched"
    if vulnerability.score is not None:
        fields["score"] = str(vulnerability.score)
    if vulnerability.bundled:
        fields["bundled"] = "yes"
    if assessment.change and not fields["link"]:
        fields["link"] = assessment.change.first_entry.url or ""
    return fields
