"""The answer to a configuration check, in Slack and on the command line alike."""

from collections.abc import Callable, Sequence

from handlers.model.answer import Answer, Block, Line, say
from handlers.text.setting_effects import effect_line, effect_listings, limits, summary
from store.model.versions import Version
from store.rules.configuration.effects import Check, SettingEffect
from store.rules.configuration.reference import Reference


def check_answer(
    subject: str,
    check: Check,
    target: Version,
    reference: Reference,
    refusals: Sequence[Line] = (),
    line_of: Callable[[SettingEffect], Line] = effect_line,
) -> Answer:
    release = checked_version(check, target)
    headline = f"{subject} on {reference.product.title} {release}: {summary(check)}"
    blocks: list[Block] = [say(*refusal) for refusal in refusals]
    blocks += effect_listings(check, line_of)
    blocks += limits(check, target, reference)
    return Answer("check", headline, tuple(blocks))


def checked_version(check: Check, target: Version) -> Version:
    """The release that was asked about or, if a series was, the release that stood for it."""
    if target.has_patch_number:
        return target
    return check.release
