"""The evidence for a verdict: the records that describe a vulnerability, and which decided."""

from handlers.model.answer import Block, Code, Line, Link, Note, Quote, Span, note, say
from handlers.model.target import Target
from handlers.questions.fixes.evidence import proof, reason
from handlers.text.vulnerabilities import rating
from handlers.text.wording import dotted, listed
from store.model.advisories import Advisory
from store.rules.notes import ProductNotes
from store.rules.security.assessment import Assessment, Evidence, Exposure
from store.rules.security.vulnerabilities import Vulnerability

_RANGES_SHOWN = 4
_ADVISORIES_LINKED = 4


def description(notes: ProductNotes, vulnerability: Vulnerability) -> list[Block]:
    """The fix's entry, and any words that describe the hole apart from it."""
    blocks = [block for fix in vulnerability.fixes for block in proof(notes, fix)]
    quoted = {fix.text for fix in vulnerability.fixes}
    if vulnerability.summary and vulnerability.summary not in quoted:
        blocks.append(Quote(vulnerability.summary))
    facts: list[Span] = []
    if rated := rating(vulnerability):
        facts.append(f"rated {rated}")
    with_urls = [advisory for advisory in vulnerability.advisories if advisory.url]
    linked = with_urls[:_ADVISORIES_LINKED]
    linked_ids = {advisory.id for advisory in linked}
    if others := [alias for alias in vulnerability.aliases if alias not in linked_ids]:
        facts.append(f"{vulnerability.id} is also {listed(others)}")
    facts += [_link(advisory) for advisory in linked]
    if not facts:
        return blocks
    if blocks and isinstance(last := blocks[-1], Note):
        # One line of small print has the entry's releases and the hole's rating.
        return [*blocks[:-1], note(*last.line, " · ", *dotted(facts))]
    return [*blocks, note(*dotted(facts))]


def fixed_builds(vulnerability: Vulnerability) -> list[Block]:
    packages = (package for advisory in vulnerability.advisories for package in advisory.packages)
    builds = [f"{package.fixed} ({package.distribution})" for package in packages if package.fixed]
    if not builds:
        return []
    return [say(f"Fixed builds: {listed(builds)}.")]


def grounds(notes: ProductNotes, target: Target, assessment: Assessment) -> list[Block]:
    """The evidence that decided, and any that disagrees."""
    blocks: list[Block] = []
    if line := _deciding_line(notes, target, assessment):
        blocks.append(note(*line))
    if dissent := assessment.dissent:
        affected = f"the affected versions as {_ranges(dissent)}"
        remark = f" differs: it gives {affected}. The notes and git count for more."
        if assessment.exposure is Exposure.NOT_RULED_OUT:
            remark = f" gives {affected}, but does not say when the hole came in."
        blocks.append(note(_link(dissent), remark))
    return blocks


def _deciding_line(notes: ProductNotes, target: Target, assessment: Assessment) -> Line:
    advisory, package = assessment.advisory, assessment.package_fix
    if advisory and package and assessment.exposure is Exposure.UNKNOWN:
        name = notes.product.name
        return (
            _link(advisory),
            f" says that {package.distribution} has the fix from build {package.fixed} on. "
            "This build's number is higher, "
            "but nothing shows who made it. Its changelog can tell: ",
            Code(f"rpm -q --changelog {name} | relbot ingest - --product {name}-rpm"),
        )
    if advisory and package and package.fixed:
        return (
            _link(advisory),
            f" says that {package.distribution} has the fix from build {package.fixed} on.",
        )
    if advisory and package:
        return (_link(advisory), f" says that {package.distribution} has no fixed build yet.")
    if advisory and assessment.evidence is Evidence.RANGE:
        return (_link(advisory), f" gives the affected versions as {_ranges(advisory)}.")
    if assessment.evidence is Evidence.STATEMENT:
        return ("The entry says who is affected.",)
    if target.release and assessment.change and assessment.presence:
        return reason(notes, assessment.change, target.release, assessment.presence)
    if target.release:
        return ("No advisory that I have says which upstream versions are affected.",)
    return ()


def _link(advisory: Advisory) -> Span:
    if not advisory.url:
        return "The package's changelog"
    if advisory.database == "NVD":
        return Link("NVD", advisory.url)
    return Link(advisory.id, advisory.url)


def _ranges(advisory: Advisory) -> str:
    shown = [str(affected) for affected in advisory.ranges[:_RANGES_SHOWN]]
    if more := len(advisory.ranges) - len(shown):
        shown.append(f"{more} more")
    return "; ".join(shown)
