"""Where a CVE was fixed, whether a version is exposed to it, and which are open on a version."""

from collections.abc import Sequence
from dataclasses import replace

from handlers.answer import Answer, Block, Code, Line, Listing, Strong, Subject, note, say
from handlers.caveats import gaps, missing_version, not_loaded, staleness
from handlers.question import Context
from handlers.questions.evidence import proof, reason, smallest_update, verdict_of
from handlers.routing.cues import Cue
from handlers.routing.request import Request, Target
from handlers.routing.targets import site_targets
from handlers.wording import change_lines, listed, release_label
from store.model import Change, Release
from store.notes import ProductNotes
from store.security import CveStanding, Exposure, cve_standing, unfixed_cves
from store.text import count

_SENTENCES = {
    Exposure.FIXED: "{name} has the fix for {cve}",
    Exposure.OPEN: "{name} is exposed to {cve}",
    Exposure.ABANDONED: "{name} has no fix for {cve}, nor does its series: assume that it is exposed",
    Exposure.UNLISTED: "{name} has no fix for {cve}, and the notes do not say whether it needs one",
    Exposure.UNKNOWN: "I cannot tell whether {name} has the fix for {cve}",
}


def about_cves(request: Request, context: Context) -> Answer:
    notes = request.notes
    known = [cve for cve in request.cves if cve in notes.by_cve]
    unknown = listed(cve for cve in request.cves if cve not in known)
    silence = [
        say(f"Silence is not safety: the notes cannot tell who is exposed to {unknown}."),
        *not_loaded(request.unloaded),
        *(gaps(notes) or staleness(context, notes, even_files=True)),
    ]
    if not known:
        return Answer("security", f"{unknown} is not in the loaded notes", tuple(silence), "unknown", "none")
    changes = tuple(dict.fromkeys(change for cve in known for change in notes.by_cve[cve]))
    proofs = [block for change in changes for block in proof(notes, change)]
    asks = request.asked and not request.has(Cue.WHICH_RELEASE)
    answer = _exposure(request, context, known, proofs) if asks else _where_fixed(request, context, known, proofs)
    if unknown:
        answer = replace(answer, headline=f"{answer.headline}; {unknown} is not in the notes", verdict="unknown")
    caveats = silence if unknown else staleness(context, notes)
    return replace(answer, blocks=(*answer.blocks, *caveats), matches=changes, subject=Subject(notes.product.name))


def _where_fixed(request: Request, context: Context, cves: Sequence[str], proofs: Sequence[Block]) -> Answer:
    notes, sentences = request.notes, []
    for cve in cves:
        firsts = sorted({r.version for change in notes.by_cve[cve] for r in notes.judge.first_releases(change)})
        where = f"is fixed in {notes.product.title} {listed(firsts)}" if firsts else "has no released fix"
        sentences.append(f"{cve} {where}")
    blocks = list(proofs)
    if ours := [line for target in site_targets(notes, context.clusters) for line in _lines(notes, cves, target)]:
        blocks.append(Listing("", ours))
    elif request.has(Cue.EXPOSED, Cue.WE, Cue.SAFE):
        blocks.append(say("Name a version for a yes or no. I speak of clusters only to admins and in team channels."))
    return Answer(
        "security",
        "; ".join(sentences),
        tuple(blocks),
        "unknown" if request.has(Cue.EXPOSED, Cue.WE, Cue.SAFE) else None,
    )


def _exposure(request: Request, context: Context, cves: Sequence[str], proofs: Sequence[Block]) -> Answer:
    notes, targets = request.notes, request.asked
    if len(targets) == 1 and targets[0].release is None:
        return missing_version(context, notes, targets[0], "security", *proofs)
    pairs = [(t, t.release and cve_standing(notes, cve, t.release, t.platform)) for t in targets for cve in cves]
    # The worst first, so that the headline never reassures while something below it is open.
    pairs.sort(
        key=lambda pair: (not (pair[1] and pair[1].is_exposed), bool(pair[1] and pair[1].exposure is Exposure.FIXED))
    )
    troubles = {_trouble(request, target, standing) for target, standing in pairs}
    trouble = True if True in troubles else None if None in troubles else False
    blocks = list(proofs)
    target, standing = pairs[0]
    if len(pairs) > 1:
        blocks.append(Listing("", [line for each in targets for line in _lines(notes, cves, each)], shown=10))
    elif standing and target.release:
        blocks.append(note(*reason(notes, standing.change, target.release, standing.presence)))
        if standing.exposure is not Exposure.FIXED:
            blocks.append(say(smallest_update(notes, target.release, standing.update)))
        blocks += _end_of_life(notes, target.release, context)
    headline = "; ".join(_sentence(notes, *pair) for pair in pairs[:3]) + ("; and more below" if pairs[3:] else "")
    return Answer("security", headline, tuple(blocks), verdict_of(trouble, inverted=not _asks_for_trouble(request)))


def _asks_for_trouble(request: Request) -> bool:
    """Whether "yes" is the bad news: "is it exposed?" and "does it have CVE-...?", but not "is it patched?"."""
    return request.has(Cue.EXPOSED, Cue.LACKS) or not request.has(Cue.FIX, Cue.SAFE, Cue.CLOSES)


def _trouble(request: Request, target: Target, standing: CveStanding | None) -> bool | None:
    if standing is None or standing.exposure is Exposure.UNKNOWN or _fixed_midway(request.notes, target, standing):
        return None
    if standing.exposure is Exposure.UNLISTED:
        # It certainly lacks the fix; whether that leaves it exposed is another matter.
        return True if request.has(Cue.FIX) and not request.has(Cue.EXPOSED, Cue.LACKS) else None
    return standing.is_exposed


def _fixed_midway(notes: ProductNotes, target: Target, standing: CveStanding) -> Release | None:
    """For a whole series, the release that closed the hole if its first one had it."""
    if not (target.is_series and standing.exposure is Exposure.FIXED):
        return None
    return cve_standing(notes, standing.cve, notes.releases.finals(target.version.series)[0]).update


def _sentence(notes: ProductNotes, target: Target, standing: CveStanding | None) -> str:
    name = target.name(notes.product)
    if standing is None:
        return f"the notes lack the version of {name}"
    if closed := _fixed_midway(notes, target, standing):
        return f"{name} is exposed to {standing.cve} before {closed.version}"
    return _SENTENCES[standing.exposure].format(name=name, cve=standing.cve)


def _lines(notes: ProductNotes, cves: Sequence[str], target: Target) -> list[Line]:
    release = target.release
    if release is None:
        return [(f"{target.name(notes.product)}: unknown, because the notes lack this version.",)]
    standings = [cve_standing(notes, cve, release, target.platform) for cve in cves]
    advice = [
        "" if s.exposure is Exposure.FIXED else " " + smallest_update(notes, release, s.update) for s in standings
    ]
    return [(f"{_sentence(notes, target, each)}.{more}",) for each, more in zip(standings, advice, strict=True)]


def open_cves(request: Request, context: Context) -> Answer:
    notes = request.notes
    if not request.targets:
        return _all_cves(request, context)
    answers = [_open_on(request, context, target) for target in request.asked]
    if len(answers) == 1:
        return answers[0]
    blocks = [block for answer in answers for block in (say(Strong(answer.headline)), *answer.blocks[:1])]
    verdicts = {answer.verdict for answer in answers}
    alarm = "yes" if _asks_for_trouble(request) else "no"
    verdict = alarm if alarm in verdicts else verdicts.pop() if len(verdicts) == 1 else "unknown"
    caveats = (*gaps(notes, min(t.version for t in request.asked)), *staleness(context, notes, even_files=True))
    return Answer("security", "; ".join(answer.headline for answer in answers[:3]), (*blocks, *caveats), verdict)


def _open_on(request: Request, context: Context, target: Target) -> Answer:
    notes, release, name = request.notes, target.release, target.name(request.notes.product)
    if release is None:
        return missing_version(context, notes, target, "security")
    if target.is_series:
        name = f"{notes.product.title} {release.version}, the latest {target.label} release,"
    unfixed = unfixed_cves(notes, release, target.platform)
    exposed, unsure = [s for s in unfixed if s.is_exposed], [s for s in unfixed if not s.is_exposed]
    unnamed = _unnamed_holes(notes, release, target.platform)
    retired = _end_of_life(notes, release, context)
    doubts = [*gaps(notes, release.version), *staleness(context, notes, even_files=True)]
    if exposed:
        assumed = any(each.exposure is Exposure.ABANDONED for each in exposed)
        headline = f"{name} {'lacks the fixes for' if assumed else 'is exposed to'} {count(len(exposed), 'CVE')}"
    elif unnamed:
        headline = f"{name} lacks {count(len(unnamed), 'security fix', 'security fixes')} with no CVE id"
    elif unsure or retired or gaps(notes, release.version):
        why = (
            "its support has ended"
            if retired
            else "the notes cannot rule out some CVEs"
            if unsure
            else "notes are missing"
        )
        headline = f"I know of no open CVE on {name}, but cannot call it safe: {why}"
    else:
        headline = f"No CVE in the loaded notes is open on {name}"
    lists = [
        Listing("", [_open_line(notes, each) for each in exposed], shown=8),
        Listing("Not ruled out", [_open_line(notes, each) for each in unsure], shown=3),
        Listing("Security fixes with no CVE id", change_lines(unnamed), shown=3),
    ]
    updates = [each.update for each in exposed if each.update]
    closing = notes.first_closing([each.change for each in exposed], release, target.platform) if updates else None
    advice = [say(f"Smallest update that closes them all: {release_label(notes, closing)}.")] if closing else []
    trouble = True if exposed or unnamed else None if unsure or retired or doubts else False
    return Answer(
        "security",
        headline,
        (*(each for each in lists if each.items), *advice, *retired, *doubts),
        verdict_of(trouble, inverted=not _asks_for_trouble(request)),
        matches=tuple(each.change for each in unfixed),
    )


def _unnamed_holes(notes: ProductNotes, release: Release, platform: str | None) -> list[Change]:
    unnamed = (change for change in notes.security_fixes if not change.cves)
    return [change for change in unnamed if notes.judge.presence(change, release, platform).has is False]


def _open_line(notes: ProductNotes, standing: CveStanding) -> Line:
    update = f"fixed in {release_label(notes, standing.update)}" if standing.update else "no released fix"
    remark = {
        Exposure.ABANDONED: "; never on this series, so assume exposed",
        Exposure.UNLISTED: "; none listed for this series",
    }
    return (Strong(standing.cve), f" ({update}{remark.get(standing.exposure, '')}): {standing.change.text}")


def _end_of_life(notes: ProductNotes, release: Release, context: Context) -> list[Block]:
    end = notes.releases.support_end(release.version.series)
    ended = end and end < context.now.date()
    return (
        [note(f"Support for {release.version.series_label} ended in {end:%Y-%m}: it gets no more security fixes.")]
        if ended
        else []
    )


def _all_cves(request: Request, context: Context) -> Answer:
    notes = request.notes
    fixes = sorted(
        notes.security_fixes, key=lambda change: max(e.release.version for e in change.entries), reverse=True
    )
    headline = f"The notes of {notes.product.title} have {count(len(fixes), 'security fix', 'security fixes')}"
    hint = note("For what is open on a version, ask ", Code("which CVEs are open on VERSION"), ".")
    blocks = (Listing("", change_lines(fixes)), hint, *gaps(notes), *staleness(context, notes, even_files=True))
    return Answer("security", headline, blocks, "unknown", matches=tuple(fixes[:10]))
