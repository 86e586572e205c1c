"""A draft of the notice for a cluster's users."""

from collections.abc import Sequence

from handlers.model.answer import Answer, Block, Line, Listing, say
from handlers.questions.upgrade.lines import with_code
from handlers.questions.upgrade.request import Request
from handlers.questions.upgrade.user_wording import concern_for_users, note_for_users
from handlers.text.caveats import gaps
from handlers.text.plain import line_text
from store.rules.upgrade.for_users import user_news

# The characters that each list may take. With the rest, they keep the notice under Slack's 4,000.
_ROOM_TO_CHANGE, _ROOM_DIFFERENT, _ROOM_NEW = 1700, 950, 600
_MOST_NEW = 4


def announcement(request: Request) -> Answer:
    plan = request.plan
    product = plan.notes.product
    news = user_news(plan)
    blocks: list[Block] = [say("When: [DATE AND TIME], for about [DURATION].")]
    if len(plan.hops) > 1:
        blocks.append(say(f"It is done in {len(plan.hops)} stages, each with an interruption."))
    if product.upgrade.outage:
        blocks.append(say(*with_code(product.upgrade.outage)))

    to_change = [concern_for_users(concern, product) for concern in news.to_change]
    different = [concern_for_users(concern, product) for concern in news.different]
    new = [note_for_users(change, product) for change in news.new[:_MOST_NEW]]
    is_cut = False
    for title, lines, room in (
        ("What you may have to change in your job scripts", to_change, _ROOM_TO_CHANGE),
        ("What will look or work differently", different, _ROOM_DIFFERENT),
        ("What is new", new, _ROOM_NEW),
    ):
        if fitting := _as_many_as_fit(lines, room):
            blocks.append(Listing(title, fitting, len(fitting)))
        if len(fitting) < len(lines):
            is_cut = True
    missing = gaps(plan.notes, plan.start.version, plan.target.version)
    if not (to_change or different) and (missing or not product.upgrade.topics.users):
        blocks.append(say("[SAY HERE WHAT CHANGES FOR USERS: the notes that I have cannot tell.]"))
    elif not (to_change or different):
        blocks.append(say("We know of nothing that you have to change in your job scripts."))
    elif is_cut or missing:
        blocks.append(say("These are the main changes, not all of them."))
    blocks.append(say("If something works differently afterwards, tell us at [CONTACT]."))

    # The running version would tell any reader which holes are open until then.
    what = product.title
    if request.start.cluster:
        what += f" on {request.start.cluster}"
    return Answer("announce", f"{what} will be upgraded to {plan.target.version}", tuple(blocks))


def _as_many_as_fit(lines: Sequence[Line], room: int) -> list[Line]:
    fitting = []
    for line in lines:
        # Its bullet counts, and the marks around each piece of code.
        length = len(line_text(line)) + 2 * len(line) + 2
        if length <= room:
            fitting.append(line)
            room -= length
    return fitting
