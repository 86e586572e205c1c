"""Putting the results of a configuration check into words."""

from collections.abc import Callable, Iterator
from itertools import groupby

from handlers.model.answer import Block, Code, Line, Listing, note, say
from store.model.config_rules import Effect
from store.model.text import count
from store.model.versions import Version
from store.rules.configuration.effects import Check, SettingEffect
from store.rules.configuration.reference import Reference
from store.rules.configuration.verdicts import Cause

_TITLES = {
    Effect.FATAL: "Stops a daemon from starting",
    Effect.WARNING: "Starts, but complains",
    Effect.IGNORED: "Ignored",
    Effect.CHANGED: "New defaults",
}
_SHOWN = {Effect.FATAL: 15, Effect.WARNING: 6, Effect.IGNORED: 4, Effect.CHANGED: 4}
_REASONS = {
    Cause.REMOVED: "This {thing} was removed.",
    Cause.TOO_NEW: "This {thing} does not exist until {arrives_in}.",
    Cause.UNKNOWN: "No release that I know has this {thing}.",
    Cause.MISSPELT: "The plugin is not found under this spelling. Write {meant}.",
    Cause.MISPLACED: "This key belongs in {home}.",
    Cause.OBSOLETE: "Support for this key was removed.",
    Cause.SHARED_LINE: "It follows another setting on its line. Give it a line of its own.",
    Cause.REPEATED: "A later line sets it again, and wins. Delete one of the two.",
    Cause.NOT_A_NUMBER: "Its value must be a whole number from 0 to {meant}.",
    Cause.NOT_A_SWITCH: "Its value must be yes or no.",
    Cause.SYNTAX: "The line cannot be parsed. Look for stray text or a missing value.",
    Cause.BROKEN_LIST: "Its list has a space or a line break after a comma. Close the gap.",
    Cause.WILDCARD: "Include takes no wildcards. Name each file.",
    Cause.INDENTED_INCLUDE: "Include must stand at the start of its line.",
    Cause.FILE_NOT_READ: "This release does not read the file.",
    Cause.RULE: "",
}
_LESSER_NOUNS = {
    Effect.WARNING: "warning",
    Effect.IGNORED: "ignored setting",
    Effect.CHANGED: "new default",
}
_MOST_LINE_NUMBERS = 12


def advice(found: SettingEffect) -> str:
    """What is wrong, and what to write instead."""
    verdict = found.verdict
    if found.default:
        return _default_advice(found)
    reason = _REASONS[verdict.cause].format(
        thing=_thing(found),
        arrives_in=verdict.arrives_in,
        meant=verdict.meant,
        home=_home(verdict.meant),
    )
    remedy = verdict.advice
    if verdict.cause in (Cause.REMOVED, Cause.OBSOLETE):
        remedy = remedy or "Delete it."
    elif verdict.cause is Cause.UNKNOWN and verdict.meant:
        remedy = f"Did you mean {verdict.meant}?"
    elif verdict.cause is Cause.FILE_NOT_READ and verdict.arrives_in:
        remedy = f"The first that does is {verdict.arrives_in}."

    caveat = ""
    if found.listed:
        caveat = "This matters only if your files set it."
    elif found.conditional:
        caveat = "This matters only where the template produces the line."
    return " ".join(filter(None, (reason, remedy, caveat)))


def _default_advice(found: SettingEffect) -> str:
    default = found.default
    assert default
    change = f"the default changed from {default.old} to {default.new}."
    if default.certain:
        return f"It is unset, and {change}"
    return f"Unless it is set somewhere that I did not see, {change}"


def _thing(found: SettingEffect) -> str:
    if found.verdict.is_plugin:
        return "plugin"
    if found.verdict.word:
        return "value"
    return "key"


def _home(scope: str) -> str:
    file, _, section = scope.partition(" ")
    if section:
        return f"a {section} line of {file}"
    return file


def effect_line(found: SettingEffect) -> Line:
    """As in "SelectType=select/cons_res (slurm.conf:12), since 23.11.0: This plugin was ..."."""
    place = found.file
    if found.line:
        place = f"{found.file}:{found.line}"
    since = ""
    if found.since:
        since = f", since {found.since}"
    if not found.setting:
        return (Code(place), f"{since}: {advice(found)}")
    return (Code(found.setting), f" ({place}){since}: {advice(found)}")


def effect_listings(
    check: Check, line_of: Callable[[SettingEffect], Line] = effect_line
) -> Iterator[Listing]:
    for effect, title in _TITLES.items():
        if found := check.having(effect):
            lines = list(map(line_of, found))
            yield Listing(f"{title} ({len(found):,})", lines, _SHOWN[effect])


def summary(check: Check) -> str:
    """ "3 settings stop a daemon from starting; 1 draws a warning".

    It never says that all is well.
    """
    fatal = check.having(Effect.FATAL)
    parts = []
    if fatal:
        parts.append(f"{count(len(fatal), 'setting')} would stop a daemon from starting")
        if all(found.listed or found.conditional for found in fatal):
            parts[0] += ", if really set"
    elif check.is_partial:
        parts.append("nothing fatal in the part that I could check")
    else:
        parts.append("I found nothing fatal")
    lesser = []
    for effect, noun in _LESSER_NOUNS.items():
        if effects := check.having(effect):
            lesser.append(count(len(effects), noun))
    if lesser:
        parts.append(", ".join(lesser))
    return "; ".join(parts)


def unchecked(check: Check) -> Iterator[str]:
    """A sentence for each thing that could not be judged."""
    if check.missing_includes:
        yield f"Not checked: {', '.join(check.missing_includes)}, included but not attached."
    for file, group in groupby(check.computed, key=lambda pair: pair[0]):
        places = []
        for _, line in group:
            places.append(f"{line.key} on line {line.line}".removeprefix(" on "))
        if len(places) > _MOST_LINE_NUMBERS:
            places[_MOST_LINE_NUMBERS:] = [f"{len(places) - _MOST_LINE_NUMBERS} more"]
        yield f"Not checked in {file}, as a template fills them in: {', '.join(places)}."


def limits(check: Check, target: Version, reference: Reference) -> Iterator[Block]:
    """What the check did not see, and how fresh its knowledge is."""
    yield from map(say, unchecked(check))
    if target.has_patch_number and target.base != check.release.base:
        yield say(f"I do not know the source of {target}, so I judged by {check.release}.")
    left_out = "Paths, hosts, hardware and what your build includes are not checked."
    yield note(f"{freshness(reference)} {left_out}")


def freshness(reference: Reference) -> str:
    first, last = reference.releases[0], reference.releases[-1]
    product = reference.product
    return f"Judged by {product.title}'s source, which I know from {first} to {last}."


def unknown_release(target: Version, reference: Reference) -> str:
    """Why a version cannot be judged."""
    product = reference.product
    if not reference.releases:
        return f"I cannot check the configuration of {product.title}."
    first, last = reference.releases[0], reference.releases[-1]
    sentence = (
        f"I cannot check settings against {product.title} {target}: "
        f"I know its source from {first} to {last}."
    )
    if target > last:
        return f"{sentence} If it has been released, `relbot sync {product.name}` reads it."
    if target > first:
        return f"{sentence} There is no {target.series_label} series."
    return sentence
