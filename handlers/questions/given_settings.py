"""The settings that came with a question, or with an earlier one of its conversation."""

from dataclasses import dataclass

from handlers.model.answer import Line, Strong
from handlers.model.query import CheckConfiguration, StagedMove
from handlers.model.question import Context
from handlers.text.config_files import read_files
from store.model.configuration import ConfigFile
from store.rules.configuration.parser import inline_settings
from store.rules.configuration.reference import Reference

_NO_LONGER_HELD = (
    Strong("I no longer have the files that were attached,"),
    " so this does not judge them. Attach them again.",
)


@dataclass(frozen=True, slots=True)
class GivenSettings:
    files: list[ConfigFile]  # those that were typed count as one
    refusals: list[Line]  # one for each attached file that is not among them
    held_as: str  # the key by which a follow-up finds the attached files


def given_settings(
    query: StagedMove | CheckConfiguration, reference: Reference, context: Context
) -> GivenSettings:
    held_settings, held_as = context.store.held_settings, query.attached
    attached = read_files(context.question.uploads, reference)
    files, refusals = list(attached.files), attached.refusals
    if files:
        held_as = held_settings.hold(attached.files, context.now)
    elif held_as:
        files = list(held_settings.get(held_as, context.now))
        if not files:
            refusals = [*refusals, _NO_LONGER_HELD]
    if typed := inline_settings("\n".join(query.settings), reference.product):
        files.append(typed)
    return GivenSettings(files, refusals, held_as)
