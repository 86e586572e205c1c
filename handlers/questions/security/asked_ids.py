"""What every answer about given advisory ids needs: their holes, and its caveats."""

from collections.abc import Sequence
from dataclasses import replace

from handlers.model.answer import Answer, Block, say
from handlers.model.query import AdvisoryStatus
from handlers.model.question import Context
from handlers.questions.security.verdicts import AskedVulnerability
from handlers.text.advisories import with_freshness
from handlers.text.caveats import gaps, not_loaded, staleness, staleness_of_several
from handlers.text.wording import listed
from store.rules.security.changelogs import is_package_changelog
from store.rules.security.vulnerabilities import Vulnerability, vulnerabilities_named

MOST_IN_HEADLINE = 2


def look_up(query: AdvisoryStatus, context: Context) -> list[AskedVulnerability]:
    """In every product, since one id may be in several products' notes.

    A library's own comes first.
    """
    products = [
        notes
        for notes in context.library.with_security_data()
        if not is_package_changelog(notes.product.name)
        or (query.is_product_named and notes is context.notes(query))
    ]
    holes: dict[Vulnerability, AskedVulnerability] = {}
    for asked_id in query.ids:
        for notes in products:
            for vulnerability in vulnerabilities_named(notes, asked_id):
                holes.setdefault(vulnerability, AskedVulnerability(asked_id, notes, vulnerability))
    return sorted(
        holes.values(), key=lambda hole: (hole.vulnerability.bundled, hole.vulnerability.gravity)
    )


def unknown_ids(query: AdvisoryStatus, holes: Sequence[AskedVulnerability]) -> list[str]:
    known = {name.upper() for hole in holes for name in hole.vulnerability.names}
    return [asked_id for asked_id in query.ids if asked_id.upper() not in known]


def nothing_said_of(ids: Sequence[str]) -> str:
    return f"the loaded notes and advisories say nothing of {listed(ids)}"


def capitalised(sentence: str) -> str:
    """Unless it starts with a name, which keeps its case."""
    if sentence.startswith(("the ", "nothing ")):
        return sentence[0].upper() + sentence[1:]
    return sentence


def answer_about(
    said: Sequence[str], blocks: Sequence[Block], holes: Sequence[AskedVulnerability]
) -> Answer:
    fixes = tuple(dict.fromkeys(fix for hole in holes for fix in hole.vulnerability.fixes))
    answer = Answer("security", capitalised("; ".join(said)), tuple(blocks), matches=fixes)
    if not holes:
        return replace(answer, confidence="none")
    return answer


def caveats_about(
    query: AdvisoryStatus,
    holes: Sequence[AskedVulnerability],
    unknown: Sequence[str],
    context: Context,
) -> list[Block]:
    products = list(dict.fromkeys(hole.notes for hole in holes)) or [context.notes(query)]
    caveats = not_loaded(tuple(notes.product for notes in products if not notes.releases))
    only = products[0]
    if len(products) == 1 and only.releases and not any(hole.vulnerability.fixes for hole in holes):
        # Notes that are missing or old may be why they do not have the fix.
        caveats += gaps(only) or staleness(context, only, even_files=True)
    else:
        caveats += staleness_of_several(context, products)
    if unknown or any(hole.vulnerability.advisories for hole in holes):
        caveats = with_freshness(caveats, context, products)
    if unknown:
        warning = say(
            f"That is no sign of safety: I cannot tell who is exposed to {listed(unknown)}."
        )
        return [warning, *caveats]
    return list(caveats)
