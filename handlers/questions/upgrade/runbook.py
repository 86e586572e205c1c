"""The plan as one file, fit to be the change ticket."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from handlers.model.answer import Block, Code, File, Line, Link, Listing, say
from handlers.model.question import Context
from handlers.questions.upgrade import overview
from handlers.questions.upgrade.lines import TITLES, code_list, concern_lines, with_code
from handlers.questions.upgrade.request import Request
from handlers.text.configuration import named_settings
from handlers.text.plain import markdown_blocks, markdown_line
from store.model.releases import Release
from store.rules.configuration.mentions import may_mention
from store.rules.configuration.settings import Settings
from store.rules.upgrade.concerns import Concern, Consequence
from store.rules.upgrade.plan import Hop, Plan

_BEFORE_A_HOP = (Consequence.STOPS, Consequence.NEEDS_ACTION)
# Nobody reads more of an appendix, and a ticket system may refuse a file of megabytes.
_LONGEST_LIST = 250


def runbook_file(request: Request, context: Context) -> File:
    start, target = request.start, request.plan.target
    name = f"upgrade-{start.cluster or target.product}-{start.label}-to-{target.version}.md"
    return File(name, lambda: ("\n\n".join(_parts(request, context)) + "\n").encode())


def instructions(texts: Iterable[str], start: Release, end: Release) -> list[Line]:
    """The catalog's, with a hop's versions filled in."""
    lines = []
    for text in texts:
        filled = text.replace("{start}", start.version.label).replace("{end}", end.version.label)
        lines.append(with_code(filled))
    return lines


def _parts(request: Request, context: Context) -> Iterator[str]:
    plan = request.plan
    upgrade = plan.notes.product.upgrade
    yield _heading(1, f"Runbook: {request.way}")
    yield from _summary(request, context)
    preparation = instructions(upgrade.preparation, plan.start, plan.target)
    yield from _checklist(2, "Preparation", preparation)
    for number, hop in enumerate(plan.hops, 1):
        way = f"{hop.start.version} to {hop.end.version}"
        yield _heading(2, f"Hop {number} of {len(plan.hops)}: {way}")
        yield from _hop(hop, plan)
    yield _heading(2, "Appendix")
    yield from markdown_blocks(_appendix(plan, context), heading_level=3)


def _summary(request: Request, context: Context) -> Iterator[str]:
    plan = request.plan
    product = plan.notes.product
    blocks = [
        say(f"{overview.headline(request)}."),
        say(
            f"Drafted on {context.now:%Y-%m-%d}. "
            "Date of the work: TO BE FILLED IN. Carried out by: TO BE FILLED IN."
        ),
        *overview.opening(request),
        *overview.about_settings(request),
        *overview.caveats(request, context),
    ]
    if not plan.has_path and product.upgrade.windows:
        warning = "No supported path leads there, so these steps would lose jobs and state."
        blocks.append(say(warning))
    if product.upgrade.guide:
        guide = Link(f"{product.title}'s upgrade guide", product.upgrade.guide)
        advice = "Adapt the paths, accounts and database name to your site."
        blocks.append(say("The steps follow ", guide, f". {advice}"))
    yield from markdown_blocks([*blocks, *overview.drawbacks(plan, context)], heading_level=3)


def _hop(hop: Hop, plan: Plan) -> Iterator[str]:
    upgrade = plan.notes.product.upgrade
    if upgrade.steps and any(hop.having(consequence) for consequence in _BEFORE_A_HOP):
        yield (
            "Prepare these changes now, and put them in place where the steps say. "
            "The old version may refuse them."
        )
    for consequence in _BEFORE_A_HOP:
        lines = concern_lines(hop.having(consequence), hop.end.version)
        yield from _checklist(3, TITLES[consequence], lines)
    if for_users := hop.having(Consequence.USERS_NOTICE):
        listing = _listing(TITLES[Consequence.USERS_NOTICE], for_users, hop)
        yield from markdown_blocks([listing], heading_level=3)
    steps = instructions(upgrade.steps, hop.start, hop.end)
    yield from _checklist(3, "Steps", steps, is_ordered=True)
    yield from _checklist(3, "Checks", instructions(upgrade.checks, hop.start, hop.end))
    rollback = upgrade.rollback_in_series
    if hop.changes_series:
        rollback = upgrade.rollback
    if rollback:
        lines = instructions(rollback, hop.start, hop.end)
        way_back = Listing("Rollback", lines, numbers=range(1, len(lines) + 1))
        yield from markdown_blocks([way_back], heading_level=3)
    if hop is not plan.hops[-1]:
        lines = instructions(upgrade.between_hops, hop.start, hop.end)
        yield from _checklist(3, "Before the next hop", lines)


def _appendix(plan: Plan, context: Context) -> Iterator[Block]:
    for hop in plan.hops:
        for title, concerns in (
            (TITLES[Consequence.SCRIPTS].lower(), hop.having(Consequence.SCRIPTS)),
            ("smaller changes that may break something", hop.smaller_risks),
        ):
            yield from _cut_short(_listing(f"To {hop.end.version}: {title}", concerns, hop), plan)
    yield from _from_the_source(plan, context)
    yield from _cut_short(_for_what_you_use(plan), plan)
    yield from overview.background(plan)
    if rest := overview.the_rest(plan):
        yield say(*rest)


def _cut_short(listing: Listing, plan: Plan) -> Iterator[Block]:
    if listing.length:
        yield replace(listing, items=listing.items[:_LONGEST_LIST])
    if listing.length > _LONGEST_LIST:
        others = f"The other {listing.length - _LONGEST_LIST:,} are among the changes that "
        yield say(others, overview.question_for_all(plan), " lists.")


def _for_what_you_use(plan: Plan) -> Listing:
    reference = plan.witnesses.reference
    named = []
    if plan.files:
        candidates = may_mention(Settings(plan.files, reference), plan.notes)
        gained = filter(candidates.__contains__, reversed(plan.move.gained))
        named = named_settings(plan.files, reference, gained)
    lines = [found.line for found in named]
    return Listing(f"Fixes and changes for what you use ({len(lines):,})", lines)


def _from_the_source(plan: Plan, context: Context) -> Iterator[Block]:
    """What the notes often leave out."""
    history = context.store.facts.difference_history(plan.notes.product)
    differences = history.between(plan.start.version, plan.target.version)
    defaults: list[Line] = []
    for found in differences.defaults:
        where = f" ({found.name.scope}, {found.since})"
        wordings = f"Before: “{found.before}” After: “{found.after}”"
        defaults.append((Code(found.name.name), f"{where}. {wordings}"))
    if defaults:
        yield Listing(f"Defaults that the manual states differently ({len(defaults):,})", defaults)
    c_api: list[Line] = []
    if differences.removed:
        c_api.append(("Removed: ", *code_list(differences.removed)))
    if differences.redeclared:
        c_api.append(("Declared differently: ", *code_list(differences.redeclared)))
    if c_api:
        yield Listing("The C API, for plugins and tools of your own", c_api)


def _listing(title: str, concerns: Sequence[Concern], hop: Hop) -> Listing:
    return Listing(f"{title} ({len(concerns):,})", concern_lines(concerns, hop.end.version))


def _checklist(
    level: int, title: str, lines: Sequence[Line], *, is_ordered: bool = False
) -> Iterator[str]:
    items = []
    for number, line in enumerate(lines, 1):
        mark = "-"
        if is_ordered:
            mark = f"{number}."
        items.append(f"{mark} [ ] {markdown_line(line)}")
    if items:
        yield _heading(level, title)
        yield "\n".join(items)


def _heading(level: int, title: str) -> str:
    return f"{'#' * level} {markdown_line((title,))}"
