"""The plan for one upgrade: the way there, and what it brings and breaks."""

from collections.abc import Iterator
from dataclasses import replace

from handlers.answer import Answer, Block, Code, File, Link, Listing, Strong, Suggestion, Verdict, note, say
from handlers.caveats import gaps, missing_version, staleness
from handlers.configs.reading import inline_settings
from handlers.plain import as_markdown
from handlers.question import Context
from handlers.questions.changes import assumptions, ends_of, loss_blocks
from handlers.questions.evidence import verdict_of
from handlers.routing.cues import Cue
from handlers.routing.request import Request, Target
from handlers.routing.targets import site_targets
from handlers.upgrade.impact import Impact, for_everyone, impact_of, yours
from handlers.wording import dated, listed
from store.hops import accepted_by, hops
from store.model import Change, Kind, Release
from store.notes import ProductNotes
from store.site import Cluster, ConfigFile
from store.text import count


def plan_upgrade(request: Request, context: Context) -> Answer:
    notes, targets = request.notes, request.targets
    clusters = [target for target in targets if target.cluster]
    is_goal = len(targets) == 1 and not clusters and request.text[: targets[0].span[0]].lower().split()[-2:].count("to")
    if not targets or is_goal or len(clusters) > 1:
        return _from_where(request, context)
    if len(targets) > 1:
        return _plan(request, context, *ends_of(request))
    start, newest = targets[0], notes.releases.latest(None, request.platform)
    if start.release is None or newest is None:
        return missing_version(context, notes, start, "upgrade")
    return _two_ways(request, context, start, start.release, newest)


def for_settings(request: Request, context: Context) -> Answer | None:
    """What a move does to settings that are typed into the question."""
    settings = inline_settings(request.text, request.notes.product)
    if settings is None:
        return None
    answer = _plan(request, context, *ends_of(request), settings)
    return answer if answer.matches or len(request.topic) <= 6 else None


def _from_where(request: Request, context: Context) -> Answer:
    goal = "".join(f" to {target.label}" for target in request.targets if not target.cluster)
    ours = site_targets(request.notes, context.clusters)
    choices = tuple(Suggestion(f"Plan {each.cluster}", f"upgrade {each.cluster}{goal}") for each in ours[:5])
    example = f"upgrade {ours[0].cluster if ours else 'VERSION'}{goal or ' to VERSION'}"
    which = listed((each.cluster for each in ours), "or")
    headline = f"Which cluster: {which}?" if len(ours) > 1 else "Upgrade from which version?"
    how = say("Ask ", Code(example), ". An admin can use the name of a cluster, in private or in a team channel.")
    return Answer("upgrade", headline, (how,), "unknown", "none", suggestions=choices)


def _two_ways(request: Request, context: Context, start: Target, release: Release, newest: Release) -> Answer:
    """The smallest safe update on the same series, and the whole plan for the newest release."""
    notes, name = request.notes, start.name(request.notes.product)
    if newest.version <= release.version:
        caveats = (*_support(notes, context, release, release), *staleness(context, notes, even_files=True))
        return Answer("upgrade", f"{name} is the newest release that I know of", caveats)
    whole = _plan(request, context, start, Target(newest.version, newest, start.platform))
    small, why = _smallest_safe(notes, release, start.platform)
    series = release.version.series_label
    if small == newest:
        return whole
    on_branch = f"update to {small.version} on {series}" if small else f"there is no safer {series} release"
    way = hops(notes, release, newest) or []
    steps = f" in {count(len(way), 'hop')}" if len(way) > 1 else ""
    choices = (
        say(Strong(f"Staying on {series}: "), f"{dated(notes, small)} {why}" if small else why),
        say(Strong(f"Moving to {newest.version}: "), "the plan is below."),
    )
    return _with_checklist(
        replace(
            whole,
            headline=f"{name}: {on_branch}, {'or' if small else 'so'} move to {newest.version}{steps}",
            blocks=(*choices, *whole.blocks),
            suggestions=(
                Suggestion(
                    f"Plan {small.version}",
                    f"upgrade {start.cluster or f'{notes.product.name} {start.label}'} to {small.version}",
                ),
            )
            if small
            else (),
        ),
        whole.file.name if whole.file else "upgrade.md",
    )


def _smallest_safe(notes: ProductNotes, release: Release, platform: str | None) -> tuple[Release | None, str]:
    """The first later release with every security fix of its series, and no known regression that the series fixes."""
    later = [each for each in notes.releases.finals(release.version.series, platform) if each.version > release.version]
    if not later:
        return None, f"{release.version} is its latest release."
    if notes.releases.unloaded(release.version, later[-1].version):
        return later[
            -1
        ], "is its latest release. Some of its notes are not loaded, so I cannot vouch for an earlier one."

    def has(change: Change, candidate: Release) -> bool:
        return bool(notes.judge.presence(change, candidate, platform).has)

    holes = [fix for fix in notes.security_fixes if has(fix, later[-1]) and not has(fix, release)]
    safe = next(
        each
        for each in later
        if all(has(fix, each) for fix in holes)
        and not any(has(fix, later[-1]) for fix in notes.open_regressions(each, platform))
        and (
            each == later[-1]
            or not any(c.kind is Kind.NOTICE and "not install" in c.text.lower() for c in notes.changes_in(each))
        )
    )
    beyond = sum(notes.judge.presence(fix, safe, platform).has is False for fix in notes.security_fixes)
    left = (
        f" It still lacks {count(beyond, 'security fix', 'security fixes')} that only newer series have."
        if beyond
        else ""
    )
    return (
        safe,
        f"is the smallest update with all of the series' security fixes ({len(holes)} new to you) and its fixes for known regressions.{left}",
    )


def _plan(request: Request, context: Context, start: Target, end: Target, typed: ConfigFile | None = None) -> Answer:
    notes, platform = request.notes, start.platform or request.platform
    if start.release is None or end.release is None:
        return missing_version(context, notes, end if start.release else start, "upgrade")
    first, last = start.release, end.release
    way = f"{start.name(notes.product)} to {last.version}"
    if request.has(Cue.DOWNGRADE) and last.version > first.version:
        first, last, way = last, first, f"{end.name(notes.product)} to {first.version}"
    if last.version <= first.version:
        return _backwards(notes, first, last, way, platform)
    if not last.released:
        latest = notes.releases.latest(last.version.series, platform)
        instead = (say(f"The latest release of that series is {dated(notes, latest)}."),) if latest else ()
        return Answer("upgrade", f"{notes.product.title} {last.version} has not been released", instead, "no")
    cluster = (
        Cluster("", (), (typed,)) if typed else next((c for c in context.clusters if c.name == start.cluster), None)
    )
    impact, stops = impact_of(notes, first, last, platform, cluster), hops(notes, first, last)
    missing = gaps(notes, first.version, last.version)
    blocks = (
        *_way_there(notes, first, last, stops),
        *(yours(impact, cluster) if cluster else ()),
        *_support(notes, context, first, last),
        *missing,
        *for_everyone(impact),
        *_steps(notes, stops),
        *assumptions(start, end),
        *staleness(context, notes),
    )
    headline = f"{way}: {_summary(impact, stops)}" + ("; some notes are missing" if missing else "")
    matches = tuple(dict.fromkeys(finding.change for finding in impact.to_act_on))[:10]
    answer = Answer("upgrade", headline, blocks, _verdict(request, stops), matches=matches)
    return _with_checklist(
        answer, f"upgrade-{start.cluster or notes.product.name}-{first.version}-to-{last.version}.md"
    )


def _with_checklist(answer: Answer, name: str) -> Answer:
    return replace(answer, file=File(name, lambda: as_markdown(answer, checklist=True).encode()))


def _backwards(notes: ProductNotes, first: Release, last: Release, way: str, platform: str | None) -> Answer:
    if last.version == first.version:
        return Answer("upgrade", f"{way}: that is the same release")
    lost = loss_blocks(notes, notes.move(first, last, platform), first, last, platform, shown=3)
    if notes.product.upgrade.downgrades:
        return Answer("upgrade", f"{way} is a downgrade, and I know no rule that allows it", tuple(lost), "unknown")
    why = say(
        "A newer release converts state files and the database on first start. Only a backup from before brings them back."
    )
    return Answer("upgrade", f"{way} is a downgrade, which is unsupported", (why, *lost), "no")


def _summary(impact: Impact, stops: list[Release] | None) -> str:
    route = [] if stops is None else ["one step"] if len(stops) == 1 else [f"not in one step, but {len(stops)} hops"]
    if stops is None and impact.notes.product.upgrade.windows:
        route = ["no path keeps jobs and state"]
    lost = [f"{count(len(impact.move.lost), 'change')} lost"] if impact.move.lost else []
    if impact.to_act_on:
        return "; ".join([*route, f"{count(len(impact.to_act_on), 'change')} to your settings", *lost])
    return "; ".join([*route, f"{count(len(impact.breaking), 'change')} that may break something", *lost])


def _verdict(request: Request, stops: list[Release] | None) -> Verdict:
    """The rules say whether a jump is allowed, never whether it is safe."""
    if stops is None or not request.has(Cue.DIRECT, Cue.STOPOVER) or not request.notes.product.upgrade.windows:
        return "no" if stops and len(stops) > 1 and request.has(Cue.SAFE) else "unknown"
    if request.has(Cue.SAFE) and len(stops) == 1:
        return "unknown"
    return verdict_of(len(stops) == 1, inverted=request.has(Cue.STOPOVER) and not request.has(Cue.DIRECT))


def _way_there(notes: ProductNotes, first: Release, last: Release, stops: list[Release] | None) -> Iterator[Block]:
    if stops and len(stops) > 1:
        yield say(Strong("Path: "), " → ".join(str(each.version) for each in (first, *stops)))
    accepted = accepted_by(notes, last.version.series)
    if accepted and first.version.series != last.version.series:
        labels = listed(notes.releases.finals(series)[0].version.series_label for series in accepted)
        yield note(f"{last.version.series_label} can be reached directly from {labels} only.")
    elif stops is None and not notes.product.upgrade.windows:
        yield note(f"I know no rule for which {notes.product.title} releases can be skipped.")


def _support(notes: ProductNotes, context: Context, first: Release, last: Release) -> Iterator[Block]:
    ends = {each.version.series_label: notes.releases.support_end(each.version.series) for each in (first, last)}
    said = [
        f"for {label} {'ended' if end < context.now.date() else 'ends'} in {end:%Y-%m}"
        for label, end in ends.items()
        if end
    ]
    if said:
        yield say(f"Support {listed(said)}.")


def _steps(notes: ProductNotes, stops: list[Release] | None) -> Iterator[Block]:
    upgrade = notes.product.upgrade
    if upgrade.steps:
        hop = [f"To {each.version}: " if len(stops) > 1 else "" for each in stops] if stops else [""]
        yield Listing("Steps, in order", [(f"{prefix}{step}",) for prefix in hop for step in upgrade.steps], shown=0)
    if upgrade.guide:
        yield note(Link(f"{notes.product.title}'s upgrade guide", upgrade.guide))
