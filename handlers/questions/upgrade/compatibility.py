"""What the compatibility window allows: one step's reach, going back, and mixed versions."""

from dataclasses import replace

from handlers.model.answer import Answer, Block, Code, Suggestion, note, say
from handlers.model.finding import State
from handlers.model.query import Filter, MixedVersions, OneStepReach, Rollback
from handlers.model.question import Context
from handlers.model.target import Target, unknown_findings
from handlers.questions.lists.losses import loss_blocks, losses_of
from handlers.text.caveats import missing_version, which_start
from handlers.text.wording import listed, security_fixes
from store.model.changes import Kind
from store.model.versions import Series, Version
from store.rules.compatibility import Clash, Conflict, Part, clashes
from store.rules.notes import ProductNotes
from store.rules.upgrade_paths import accepted_by

_WHY_NOT_BACK = say(
    "A newer series converts state files and the database. "
    "Only a backup from before brings them back."
)

Mix = list[tuple[str, Target]]  # parts of a product, each with the version that it runs


def one_step_reach(query: OneStepReach, context: Context) -> Answer:
    notes = context.notes(query)
    start, end = context.target(query, query.start), context.target(query, query.end)
    target = start or end
    if target is None:
        return which_start(query, context, "upgrade", "how far can we get from {start} in one step")
    if target.release is None:
        return missing_version(context, notes, target, "upgrade")
    if not notes.product.upgrade.windows:
        return Answer("upgrade", no_rule_for_skipping(notes), (), "none")
    if start is None:
        return Answer("upgrade", f"{notes.product.title} {window_of(notes, target.version)}")
    reachable = _accepting(notes, start.version.series)
    if not reachable:
        headline = f"I know of no newer series that {start.name} can reach in one step"
        return Answer("upgrade", headline)
    furthest = notes.releases.finals(reachable[-1])[-1].version
    within = say(f"Within reach: {_labels(notes, reachable)}.")
    plan = Suggestion(f"Plan {furthest}", f"upgrade {start.cluster or start.label} to {furthest}")
    reach = f"{furthest.series_label} (now at {furthest})"
    headline = f"From {start.name}, one step goes as far as {reach}"
    return Answer("upgrade", headline, (within,), suggestions=(plan,))


def rollback(query: Rollback, context: Context) -> Answer:
    notes = context.notes(query)
    ends = []
    for version in (query.start, query.end):
        if version and (targets := context.targets(query, [version])):
            # Of a cluster that runs several versions, the newest has the furthest to go back.
            ends.append(max(targets, key=lambda target: target.version))
    if len(ends) < 2:
        return _rollback_rule(notes)
    older, newer = sorted(ends, key=lambda target: target.version)
    if older.release is None:
        return missing_version(context, notes, older, "upgrade")
    if newer.release is None:
        return missing_version(context, notes, newer, "upgrade")
    way = f"{newer.name} to {older.release.version}"
    if older.release == newer.release:
        return Answer("upgrade", f"{way}: that is the same release")
    platform = newer.platform or older.platform
    move = notes.move(newer.release, older.release, platform)
    losses = losses_of(notes, move, newer.release, older.release, platform, Filter())
    blocks = loss_blocks(notes, losses, shown=3)
    if notes.product.upgrade.downgrades:
        state, said = State.UNKNOWN, "is a downgrade, and I know no rule that allows it"
    elif older.version.series == newer.version.series:
        state, said = State.ALLOWED, "is a downgrade within a series, which is allowed"
    else:
        state, said = State.REFUSED, "is an unsupported downgrade: it goes to an older series"
        blocks.insert(0, _WHY_NOT_BACK)
    if reopened := sum(change.kind is Kind.SECURITY for change in move.lost):
        said += f"; it loses {security_fixes(reopened)}"
    return Answer("upgrade", f"{way} {said}", tuple(blocks), findings=(older.finding(state),))


def mixed_versions(query: MixedVersions, context: Context) -> Answer:
    notes = context.notes(query)
    order = notes.product.upgrade.parts
    if not order:
        headline = f"I know no rule for mixing versions of {notes.product.title}"
        return Answer("mixed", headline, (), "none")
    mixes = _mixes(query, context)
    named = max(mixes, key=lambda mix: _how_bad(notes, mix))
    rule = note(
        f"Upgrade in this order: {', '.join(order)}. "
        "None may be of a newer series than one before it."
    )
    names = {name for name, _ in named}
    series = {target.version.series for _, target in named}
    if len(names) == 1 and len(series) > 1:
        return _one_part_at_several_series(named, rule)
    if len(names) < 2:
        return _limits_of(notes, named, rule)
    parts = [Part(name, target.version) for name, target in named]
    found = clashes(notes, parts)
    certain = [clash for clash in found if clash.conflict is not Conflict.NO_RULE]
    mix = listed(f"{name} {target.label}" for name, target in named)
    labels = {target.version: target.label for _, target in named}
    if certain:
        state, headline = State.REFUSED, _why_not(certain[0], labels)
    elif found:
        state, headline = State.UNKNOWN, f"I cannot tell whether {mix} can run together"
    else:
        state, headline = State.ALLOWED, f"{mix} can run together"
    blocks: list[Block] = [say(f"{_why_not(clash, labels)}.") for clash in certain[1:]]
    blocks += _assumptions(query, context, mixes)
    blocks += _window(notes, max(part.version for part in parts))
    findings = tuple(target.finding(state) for _, target in named)
    return Answer("mixed", headline, (*blocks, rule), findings=findings)


def no_rule_for_skipping(notes: ProductNotes) -> str:
    return f"I know no rule for which {notes.product.title} series can be skipped"


def window_of(notes: ProductNotes, version: Version) -> str:
    labels = _labels(notes, accepted_by(notes, version.series) or [])
    if not labels:
        return ""
    return f"{version.series_label} can be reached directly from {labels} only"


def _rollback_rule(notes: ProductNotes) -> Answer:
    title = notes.product.title
    question = Code("can we roll back from VERSION to VERSION")
    hint = note("For what a particular move would lose, ask ", question, ".")
    if notes.product.upgrade.downgrades:
        return Answer("upgrade", f"I know no rule for downgrading {title}", (hint,), "none")
    headline = f"{title} can be rolled back within a series, but not to an older one"
    return Answer("upgrade", headline, (_WHY_NOT_BACK, hint))


def _assumptions(query: MixedVersions, context: Context, mixes: list[Mix]) -> list[Block]:
    """What was assumed of a cluster that does not say which part runs which version."""
    unplaced = _unplaced(context.asked(query))
    if not query.parts and len(unplaced) > 1:
        leader = context.notes(query).product.upgrade.parts[0]
        assumed = f"there is one {leader}, and that it runs the newest of these versions"
        return [say(f"I took it that {assumed}.")]
    if len(mixes) > 1:
        versions = listed(target.label for target in unplaced)
        tried = f"I tried {versions}, as I do not know which part runs which."
        return [say(f"{tried} This is the worst case.")]
    return []


def _mixes(query: MixedVersions, context: Context) -> list[Mix]:
    """One for each version that a cluster runs without saying which part runs it."""
    asked = context.asked(query)
    unplaced = _unplaced(asked)
    if len(unplaced) < 2:
        return [_parts(query, asked, context)]
    placed = [target for target in asked if target not in unplaced]
    if not query.parts:
        # With nothing else to try them against, they are to work with each other.
        newest = max(unplaced, key=lambda target: target.version)
        placed.append(replace(newest, part=context.notes(query).product.upgrade.parts[0]))
        unplaced = [min(unplaced, key=lambda target: target.version)]
    return [_parts(query, [*placed, target], context) for target in unplaced]


def _unplaced(targets: list[Target]) -> list[Target]:
    return [target for target in targets if target.cluster and not target.part]


def _how_bad(notes: ProductNotes, mix: Mix) -> tuple[bool, bool]:
    found = clashes(notes, [Part(name, target.version) for name, target in mix])
    return any(clash.conflict is not Conflict.NO_RULE for clash in found), bool(found)


def _parts(query: MixedVersions, asked: list[Target], context: Context) -> Mix:
    """Those that are typed. A cluster or a bare version stands for those that are not."""
    upgrade = context.notes(query).product.upgrade
    order = upgrade.parts
    named = []
    for name, version in query.parts:
        if name in order:
            named += [(name, target) for target in context.targets(query, [version])]
    typed = {name for name, _ in named}
    for target in sorted(asked, key=lambda target: not target.part):
        rest = [name for name in order if name not in typed and target.part in ("", name)]
        if not target.cluster:
            rest = sorted(rest, key=lambda name: name != upgrade.main_part)[:1]
        named += [(name, target) for name in rest]
        typed.update(rest)
    return sorted(named, key=lambda pair: order.index(pair[0]))


def _one_part_at_several_series(named: Mix, rule: Block) -> Answer:
    name, versions = named[0][0], listed(target.label for _, target in named)
    headline = f"I cannot tell from this whether {name} can run at {versions} side by side"
    why = say(
        "A daemon and its backup are upgraded together. "
        "For hosts of other kinds, name the other parts too."
    )
    findings = unknown_findings(target for _, target in named)
    return Answer("mixed", headline, (why, rule), findings=findings)


def _limits_of(notes: ProductNotes, named: Mix, rule: Block) -> Answer:
    if not named:
        title = notes.product.title
        headline = f"Parts of {title} may differ in version only within the upgrade window"
        blocks = [rule]
        if latest := notes.releases.latest():
            blocks += _window(notes, latest.version)
        return Answer("mixed", headline, tuple(blocks))
    name, target = named[0]
    order, series = notes.product.upgrade.parts, target.version.series
    before, after = order[: order.index(name)], order[order.index(name) + 1 :]
    said = []
    if after:
        older = accepted_by(notes, series) or []
        said.append(f"{listed(after)} may be at {_labels(notes, [*older, series], 'or')}")
    if before:
        newer = _accepting(notes, series)
        said.append(f"{listed(before)} may be at {_labels(notes, [series, *newer], 'or')}")
    headline = f"With {name} at {target.label}, {'; '.join(said)}"
    if not before:
        headline += f": none can go to a newer series before {name} does"
    return Answer("mixed", headline, (rule,))


def _why_not(clash: Clash, labels: dict[Version, str]) -> str:
    leader = f"{clash.leader.name} {labels[clash.leader.version]}"
    follower = f"{clash.follower.name} {labels[clash.follower.version]}"
    if clash.conflict is Conflict.TOO_NEW:
        return f"{follower} cannot run with {leader}: {clash.leader.name} must be upgraded first"
    return f"{follower} is too old to run with {leader}"


def _window(notes: ProductNotes, newest: Version) -> list[Block]:
    older = _labels(notes, accepted_by(notes, newest.series) or [])
    if not older:
        return []
    return [say(f"{newest.series_label} works with its own series, and with {older}.")]


def _accepting(notes: ProductNotes, series: Series) -> list[Series]:
    all_series = notes.releases.series()
    return [newer for newer in all_series if series in (accepted_by(notes, newer) or ())]


def _labels(notes: ProductNotes, series: list[Series], last: str = "and") -> str:
    finals_by_series = map(notes.releases.finals, series)
    return listed((finals[0].version.series_label for finals in finals_by_series if finals), last)
