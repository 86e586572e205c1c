"""Which vulnerabilities are open on a version. Silence never makes one safe."""

from handlers.model.answer import Answer, Block, Code, Line, Listing, note, say
from handlers.model.query import HoleFilter, OpenVulnerabilities
from handlers.model.question import Context
from handlers.model.target import Target
from handlers.questions.security.filtering import filter_remarks, passes
from handlers.questions.security.report import security_report
from handlers.questions.security.review import Review, review
from handlers.questions.security.targets import name_with_build
from handlers.text.advisories import with_freshness
from handlers.text.caveats import (
    end_of_life,
    gaps,
    missing_version,
    nearest_loaded,
    not_loaded,
    staleness,
)
from handlers.text.cluster_status import security_fixes_phrase
from handlers.text.remedies import remedy_sentences
from handlers.text.vulnerabilities import (
    bundled_lines,
    linked_id,
    rating,
    short_summary,
    vulnerability_line,
)
from handlers.text.wording import listed, security_fixes
from store.model.text import count
from store.rules.notes import ProductNotes
from store.rules.security.vulnerabilities import (
    Vulnerability,
    first_fixed_versions,
    vulnerabilities,
)


def open_vulnerabilities(query: OpenVulnerabilities, context: Context) -> Answer:
    targets = context.asked_of_every_product(query)
    if not targets:
        return _all_known(context.notes(query), query.holes, context)
    if len(targets) > 1:
        return security_report(targets, query.holes, context)
    return _open_on(targets[0], query.holes, context)


def _open_on(target: Target, wanted: HoleFilter, context: Context) -> Answer:
    reviewed = review(target, context)
    notes, status = reviewed.notes, reviewed.status
    if target.release is None and notes.releases and not status.open:
        return missing_version(context, notes, target, "security")
    shown = [assessment for assessment in status.open if passes(assessment.vulnerability, wanted)]
    own = [assessment for assessment in shown if not assessment.vulnerability.bundled]
    bundled = [assessment for assessment in shown if assessment.vulnerability.bundled]
    unsure = [vulnerability_line(notes, assessment) for assessment in status.unsure]
    lists = (
        Listing("", [vulnerability_line(notes, assessment) for assessment in own], shown=10),
        Listing(f"In bundled libraries ({len(bundled)})", bundled_lines(notes, bundled), shown=3),
        Listing(f"Not ruled out ({len(unsure)})", unsure, shown=3),
    )
    blocks: list[Block] = [listing for listing in lists if listing.items]
    if remedy := reviewed.remedy:
        blocks.insert(0, say(remedy_sentences(notes, remedy, context.now.date())))
    holes = [assessment.vulnerability for assessment in status.open]
    blocks[:0] = filter_remarks(holes, wanted)
    if any(assessment.may_be_patched for assessment in status.open):
        blocks.append(
            note("That is by upstream's version. Its distribution may have patched this build.")
        )
    if target.release:
        blocks += end_of_life(context, notes, target.release)
    elif notes.releases:
        blocks.append(
            note(f"The notes have no {notes.product.title} {target.version}, so there may be more.")
        )
        blocks += nearest_loaded(notes, target.version, target.platform)
    changes = (assessment.change for assessment in (*status.open, *status.unsure))
    return Answer(
        "security",
        _headline(reviewed),
        (*blocks, *gaps(notes, target.version), *_sources(notes, context)),
        matches=tuple(dict.fromkeys(filter(None, changes))),
        findings=(reviewed.finding,),
    )


def _headline(reviewed: Review) -> str:
    target, status = reviewed.target, reviewed.status
    name = name_with_build(target)
    if target.is_series and target.release:
        name = (
            f"{target.product.title} {target.release.version} (the latest {target.label} release)"
        )
    if status.open:
        return f"{name} lacks {security_fixes_phrase(status.open)}"
    if status.nothing_known:
        return (
            f"Nothing is known of CVEs in {name}: "
            "no notes or advisories that I have name one in the product itself"
        )
    doubts = list(reviewed.doubts)
    if status.unsure:
        doubts.append(f"I cannot rule out {count(len(status.unsure), 'hole')}")
    if doubts:
        return f"I know of no open CVE on {name}, but cannot call it safe: {listed(doubts)}"
    return f"{name} lacks no security fix that I know of"


def _all_known(notes: ProductNotes, wanted: HoleFilter, context: Context) -> Answer:
    holes = [known for known in vulnerabilities(notes) if not known.never_affected]
    title = notes.product.title
    if not holes:
        headline = (
            f"Nothing is known of CVEs in {title}: no notes or advisories that I have name one"
        )
        return Answer("security", headline, tuple(_sources(notes, context)), "none")
    hint = note("For what is open on a version, ask ", Code("which CVEs are open on VERSION"), ".")
    shown = [vulnerability for vulnerability in holes if passes(vulnerability, wanted)]
    blocks = filter_remarks(holes, wanted)
    if shown:
        lines = [_fixed_line(notes, vulnerability) for vulnerability in shown]
        blocks.append(Listing("The gravest first", lines, shown=8))
    fixes = dict.fromkeys(fix for vulnerability in shown for fix in vulnerability.fixes)
    return Answer(
        "security",
        f"I know of {security_fixes(len(holes))} in {title}",
        (
            *blocks,
            hint,
            *gaps(notes),
            *_sources(notes, context),
        ),
        matches=tuple(fixes)[:10],
    )


def _fixed_line(notes: ProductNotes, vulnerability: Vulnerability) -> Line:
    fixed = "no released fix that I know of"
    if versions := first_fixed_versions(notes, vulnerability):
        fixed = f"fixed in {listed(versions)}"
    facts = "; ".join(filter(None, [rating(vulnerability), fixed]))
    summary = short_summary(vulnerability)
    if vulnerability.id:
        return (linked_id(vulnerability), f" ({facts}): {summary}".removesuffix(": "))
    return (f"{summary} ({facts})",)


def _sources(notes: ProductNotes, context: Context) -> list[Block]:
    if notes.product.name in context.library.products:
        of_notes = staleness(context, notes, even_files=True)
    else:
        of_notes = not_loaded((notes.product,))
    return list(with_freshness(of_notes, context, [notes]))
