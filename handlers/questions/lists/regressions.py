"""A release's known faults, which only later releases' notes tell."""

from collections.abc import Sequence
from dataclasses import dataclass

from handlers.model.answer import Answer, Block, Line, Listing, note, say
from handlers.model.finding import Finding, State
from handlers.model.query import Filter, KnownRegressions
from handlers.model.question import Context
from handlers.model.target import Target
from handlers.questions.lists.filtering import conditions, filtered
from handlers.questions.lists.sections import queries_for
from handlers.text.caveats import gaps, missing_version, staleness, which_version
from handlers.text.comparison import Claim, joint_headline, target_table, version_cell
from handlers.text.wording import Lines, entry_words, release_label, security_fixes
from store.model.changes import Change
from store.model.releases import Release
from store.model.text import count
from store.model.versions import Version
from store.rules.notes import ProductNotes
from store.rules.security.status import security_status

_SHOWN = 8
_FEW_SHOWN = 3
_INCOMPLETE = note(
    "Only fixes that name the release they blame are counted. Most do not, so there may be others."
)


@dataclass(frozen=True, slots=True)
class _Faults:
    """The fixes that show what is wrong with one version."""

    target: Target
    since: Release  # the first release that it stands for
    own: list[Change]  # of faults that came in with it
    older: list[Change]
    open_holes: int
    left_out: list[Change]  # by the filter

    @property
    def fixes(self) -> list[Change]:
        return [*self.own, *self.older]

    @property
    def finding(self) -> Finding:
        if self.open_holes or (self.fixes and not self.target.is_series):
            return self.target.finding(State.LACKS)
        return self.target.finding(State.UNKNOWN)


def known_regressions(query: KnownRegressions, context: Context) -> Answer:
    notes, targets = context.notes(query), context.asked(query)
    if not targets:
        return which_version("regressions", "known regressions in VERSION")
    found = []
    for target in targets:
        if target.release is None:
            return missing_version(context, notes, target, "regressions")
        found.append(_faults(notes, target, target.release, query.filter))

    condition = conditions(query.filter)
    if len(found) == 1:
        headline, blocks = _headline(found[0], condition), _lists(notes, found[0])
    else:
        headline, blocks = _compared(notes, found, condition)
    if left_out := {fix for faults in found for fix in faults.left_out}:
        others = count(len(left_out), "other known regression")
        blocks.append(say(f"This leaves out {others}. An entry may not name all that it affects."))
    oldest = min(faults.since.version for faults in found)
    blocks += [_INCOMPLETE, *gaps(notes, oldest), *staleness(context, notes, even_files=True)]
    fixes = dict.fromkeys(fix for faults in found for fix in faults.fixes)
    findings = tuple(faults.finding for faults in found)
    return Answer(
        "regressions", headline, tuple(blocks), matches=tuple(fixes)[:10], findings=findings
    )


def _lists(notes: ProductNotes, faults: _Faults) -> list[Block]:
    older_shown = _SHOWN
    if faults.own:
        older_shown = _FEW_SHOWN
    return [
        *_listing(notes, faults, f"Came in with {faults.target.label}", faults.own, _SHOWN),
        *_listing(notes, faults, "Came in earlier", faults.older, older_shown),
    ]


def _compared(
    notes: ProductNotes, found: Sequence[_Faults], condition: str
) -> tuple[str, list[Block]]:
    claims, rows = [], []
    lists: list[Block] = []
    for faults in sorted(found, key=lambda faults: not faults.fixes):
        wording = "{who} {has} known regressions"
        if not faults.fixes:
            wording = "I know of no regression in {who}"
        claims.append(Claim(faults.target, wording))
        counts = (len(faults.fixes), len(faults.own), faults.open_holes)
        rows.append((faults.target, list(map(str, counts))))
        lists += _listing(notes, faults, f"In {_who(faults.target)}", faults.fixes, _FEW_SHOWN)
    table = target_table(["Known regressions", "New in it", "Security fixes that it lacks"], rows)
    headline = joint_headline(claims)
    if condition:
        headline += f" (counting only those{condition})"
    return headline, [table, *lists]


def _who(target: Target) -> str:
    """Without brackets, as a count follows."""
    if target.cluster:
        return f"{target.cluster}, {version_cell(target)}"
    return target.name


def _listing(
    notes: ProductNotes, faults: _Faults, title: str, fixes: Sequence[Change], shown: int
) -> list[Block]:
    if not fixes:
        return []
    lines = regression_lines(notes, fixes, faults.since, faults.target.platform)
    return [Listing(f"{title} ({len(fixes)})", lines, shown, queries_for(fixes))]


def regression_lines(
    notes: ProductNotes, fixes: Sequence[Change], release: Release, platform: str | None
) -> Lines[Change]:
    def line(fix: Change) -> Line:
        update = notes.judge.first_with(fix, release, platform)
        remedy = "no released fix that I know of"
        if update:
            remedy = f"fixed in {release_label(notes, update)}"
        return (f"{entry_words(fix.first_entry)} ({remedy})",)

    return Lines(fixes, line)


def _faults(notes: ProductNotes, target: Target, release: Release, wanted: Filter) -> _Faults:
    version, since = release.version, release
    own: list[Change] = []
    older: list[Change] = []
    if target.is_series:
        since = notes.releases.finals(version.series)[0]
        own = [
            fix
            for fix in notes.regression_fixes
            if any(at.series == version.series for at in fix.introduced)
        ]
    else:
        for fix in notes.open_regressions(release, target.platform):
            if any(_is_same_release(origin, version) for origin in fix.introduced):
                own.append(fix)
            else:
                older.append(fix)
    open_holes = len(security_status(notes, release, target.platform, target.build).open)
    every_fix = [*own, *older]
    own, older = filtered(own, wanted, notes), filtered(older, wanted, notes)
    left_out = [fix for fix in every_fix if fix not in own and fix not in older]
    return _Faults(target, since, own, older, open_holes, left_out)


def _is_same_release(origin: Version, version: Version) -> bool:
    """An origin of two numbers blames a whole series, which is new only in its first release."""
    if len(origin.numbers) <= 2:
        return version.opens_series and origin.series == version.series
    return origin.base == version.base


def _headline(faults: _Faults, condition: str) -> str:
    name = faults.target.name
    lacks = f"lacks {security_fixes(faults.open_holes)}"
    if not faults.fixes:
        ending = "which does not prove it sound"
        if faults.open_holes:
            ending = f"but it {lacks}"
        return f"The notes blame no regression{condition} on {name}, {ending}"
    headline = f"{name} has {count(len(faults.fixes), 'known regression')}{condition}"
    if faults.open_holes:
        headline += f", and {lacks}"
    return headline
