"""`cluster set NAME` with a listing of packages, pasted or attached."""

import re
from collections.abc import Sequence

from handlers.model.answer import Answer, Block, Code, Line, Listing, Strong, Suggestion, note, say
from handlers.model.question import Context
from handlers.text.attachments import file_names
from handlers.text.cluster_status import installation_statuses
from handlers.text.status_table import one_cluster_blocks
from handlers.text.wording import listed, short_list
from store.model.clusters import Installation, not_among
from store.model.documents import Upload
from store.model.errors import RelbotError
from store.model.text import count, decode
from store.rules.inventory import Inventory, inventory_of
from store.rules.package_lists import packages_in

LISTINGS = "the output of rpm -qa, dpkg -l, module avail, spack find or sinfo -V"
_PACKAGES_NAMED = 10


def set_from_listing(name: str, context: Context) -> Answer:
    inventory, unread = _read_listing(name, context)
    who = context.question.asker.id
    running = context.installations_of(name)
    old = [installation for installation in running if inventory.replaces(installation)]
    new = [
        Installation(
            name,
            found.product.name,
            found.version,
            platform=None,
            changed_by=who,
            changed_at=context.now,
            build=found.build,
            listing=found.listing,
        )
        for found in inventory.found
    ]
    context.store.site.replace_installations(old, new, who, context.now)

    changes = _changes(old, new, context)
    products = {installation.product for installation in new}
    how_many = count(len(products), "product")
    blocks: list[Block] = []
    if not running:
        headline = f"Registered {name}, with {how_many}"
    elif changes:
        headline = f"Noted {how_many} on {name}: {len(changes)} changed"
        blocks.append(Listing("What changed", changes, shown=12))
    else:
        headline = f"Noted {how_many} on {name}: nothing changed"
    statuses = installation_statuses(context.library, new)
    blocks += one_cluster_blocks(statuses, context.now.date(), "Where they stand")
    blocks += _passed_over(inventory, unread)
    if kept := [installation for installation in running if installation not in old]:
        titles = listed(_titled(installation, context) for installation in kept)
        blocks.append(note(f"Kept from before: {titles}."))
    if unloaded := sorted(products - context.library.products.keys()):
        problem = f"No notes are loaded for {listed(unloaded)}. "
        blocks.append(note(problem, Code("follow PRODUCT"), " loads them."))
    return Answer("cluster", headline, tuple(blocks), suggestions=next_steps(name))


def stray_listing(context: Context) -> Answer | None:
    """Asked as a question, every version in a listing would be taken for one product's."""
    text = context.question.text
    packages = packages_in(text)
    is_mostly_packages = len(packages) > len(text.splitlines()) / 2
    if not is_mostly_packages:
        return None
    found = inventory_of(packages, context.library.catalog, context.library.notes_for).found
    if len({package.product.name for package in found}) < 2:
        return None
    products = listed(f"{package.product.title} {package.version}" for package in found)
    how = say(
        "An admin records it by sending it again after ",
        Code("cluster set NAME"),
        ". That tells where each product stands, and the name then works in any question.",
    )
    headline = "That is a list of packages, so I have not searched for it"
    blocks = (say(f"It has {products}."), how)
    return Answer("cluster", headline, blocks, confidence="none", repeatable=False)


def _read_listing(name: str, context: Context) -> tuple[Inventory, list[Upload]]:
    """What the message and its files list, and the files that list nothing."""
    pasted = re.split(rf"(?i)\bset\s+{re.escape(name)}:?", context.question.text, maxsplit=1)[-1]
    packages, unread = packages_in(pasted), []
    for upload in context.question.uploads:
        try:
            its_packages = packages_in(decode(upload.data))
        except RelbotError as error:
            raise RelbotError(
                f"I cannot read {file_names([upload])}, so I changed nothing: {error}."
            ) from None
        packages += its_packages
        if not its_packages:
            unread.append(upload)
    if not packages:
        raise RelbotError(f"I found no packages in that, so I changed nothing. I read {LISTINGS}.")
    inventory = inventory_of(packages, context.library.catalog, context.library.notes_for)
    if not inventory.found:
        seen = count(len(packages), "package")
        refusal = (
            f"I found no exact version of a product that I know among {seen}, so I changed nothing."
        )
        raise RelbotError(" ".join([refusal, *_not_recorded(inventory)]))
    return inventory, unread


def _changes(
    old: Sequence[Installation], new: Sequence[Installation], context: Context
) -> list[Line]:
    """Not a table, since a message holds only one."""
    differing = [*not_among(old, new), *not_among(new, old)]
    lines: list[Line] = []
    for product in sorted({installation.product for installation in differing}):
        was = listed(before.label for before in old if before.product == product)
        now = listed(after.label for after in new if after.product == product)
        title = Strong(context.store.product(product).title)
        lines.append((title, f": {was or 'not recorded'} → {now or 'not installed'}"))
    return lines


def _passed_over(inventory: Inventory, unread: Sequence[Upload]) -> list[Block]:
    blocks: list[Block] = [say(sentence) for sentence in _not_recorded(inventory)]
    if unread:
        blocks.append(say(f"I found no packages in {file_names(unread)}."))
    if inventory.others:
        others = count(inventory.others, "package")
        blocks.append(note(f"Passed over, and not kept: {others} of other software."))
    return blocks


def _not_recorded(inventory: Inventory) -> list[str]:
    reasons = {
        "as no exact version is given": list(inventory.unclear),
        "as the name only resembles a product that I know": inventory.lookalikes,
        "as the listing does not show it as installed": inventory.not_installed,
    }
    sentences = []
    for reason, packages in reasons.items():
        if packages:
            labels = short_list((package.label for package in packages), _PACKAGES_NAMED)
            sentences.append(f"Not recorded, {reason}: {labels}.")
    return sentences


def _titled(installation: Installation, context: Context) -> str:
    return f"{context.store.product(installation.product).title} {installation.label}"


def next_steps(name: str) -> tuple[Suggestion, ...]:
    return (
        Suggestion("Plan an upgrade", f"upgrade {name}"),
        Suggestion("Security report", f"security report {name}"),
    )
