"""How likely a note is to matter to a site that upgrades, and to whom.

The evidence is where upstream filed the note, what kind of change it is, and whether it names
something that the older release already has. benchmarks/plans.py measures the result.
"""

from collections.abc import Iterable
from typing import NamedTuple

from store.model.changes import BREAKING_KINDS, RETIRING_KINDS, Change, DocumentKind, Kind
from store.model.product import Product
from store.model.upgrade_rules import Section
from store.rules.upgrade.concerns import Concern, Consequence
from store.rules.upgrade.source import NameChanges

_KIND_WEIGHTS = {
    Kind.NOTICE: 6,
    Kind.REMOVED: 2.5,
    Kind.RENAMED: 2.5,
    Kind.DEFAULT: 2,
    Kind.DEPRECATED: 1.5,
    Kind.CHANGED: 1.5,
    Kind.REVERT: 0.5,
    # A fix gets this far only if upstream's summary singles it out, or it may break something.
    Kind.FIX: 1,
    Kind.ADDED: -2,
}
_SECTION_WEIGHTS = {
    Section.NOTICES: 2,
    Section.REMOVALS: 3,
    Section.PACKAGING: 2.5,
    Section.HIGHLIGHTS: 2.5,
    Section.CONFIGURATION: 2.5,
    Section.COMMANDS: 2.5,
    Section.INTERFACES: 1.5,
    Section.FEATURES: 1,
}
_BREAKS = 2
_IN_MAINTENANCE_RELEASE = -1.5  # upstream keeps changes of behaviour out of those
_NAMES_OLD_THING = 1
_NAMES_REDOCUMENTED_THING = 2
_NAMES_NEWLY_FATAL_THING = 2.5
_NAMES_NEW_THING = -2  # nobody can depend on it yet
_ABOUT_INSTALLATION = 2.5  # it concerns every site, where an option concerns those who use it
_FOR_USERS = 1
_ONLY_FOR_PROGRAMS = -1
_TELLS_WHAT_TO_DO = 1.5
_RESTRICTS = 1.5
_INNER_WORKINGS = -1.5

_ENDING_KINDS = (Kind.REMOVED, Kind.RENAMED)
_STOPPING_WORDS = frozenset(("fatal", "refuse", "refuses"))
_RESTRICTING_WORDS = _STOPPING_WORDS.union(
    ("reject", "rejects", "rejected", "deny", "disallow", "validate", "enforce", "limit"),
    ("always", "longer", "must", "minimum", "require", "requires", "mutually"),
)
_REFUSING_WORDS = _RESTRICTING_WORDS | {"error", "prevent"}
_TO_THE_READER = frozenset(("please", "you", "your", "sites"))
_INNER_WORDS = frozenset[str]().union(
    ("log", "logs", "logged", "debug", "message", "messages", "warning"),
    ("improve", "improved", "performance", "rpc", "rpcs"),
    ("assertion", "duplicate", "duplicated", "testsuite", "typo", "unused"),
)


class Profile(NamedTuple):
    """What a note says of itself, whatever the move."""

    change: Change
    concern: Concern  # as long as the source adds nothing
    section: Section | None
    is_major: bool  # it came with a new series
    is_for_users: bool  # it names a command or flag that they type
    may_announce: bool  # that something is gone, or works otherwise
    words: tuple[str, ...]  # in lower case. A tuple takes a fifth of a set's memory.


def profile_of(
    change: Change,
    section: Section | None,
    words: set[str],
    names: frozenset[str],
    parts: frozenset[str],
    product: Product,
) -> Profile:
    topics = product.upgrade.topics
    is_major = any(entry.release.version.opens_series for entry in change.entries)
    has_flag = any(name.startswith("--") for name in names)
    is_for_users = bool(words & topics.users) or section is Section.COMMANDS or has_flag
    consequence = _consequence(change, section, words, is_for_users, product)

    weight = _KIND_WEIGHTS.get(change.kind, 0) + _BREAKS * change.breaks
    weight += _weight_of_words(change, section, words)
    if section:
        weight += _SECTION_WEIGHTS[section]
    elif not is_major:
        weight += _IN_MAINTENANCE_RELEASE
    if consequence is Consequence.SCRIPTS:
        weight += _ONLY_FOR_PROGRAMS
    elif is_for_users and section is not Section.HIGHLIGHTS:
        weight += _FOR_USERS
    elif words & topics.installation:
        weight += _ABOUT_INSTALLATION
    concern = Concern(consequence, weight, None, change, names, parts, change.breaks)
    may_announce = change.breaks or change.kind in RETIRING_KINDS
    return Profile(change, concern, section, is_major, is_for_users, may_announce, tuple(words))


def _consequence(
    change: Change, section: Section | None, words: set[str], is_for_users: bool, product: Product
) -> Consequence:
    topics = product.upgrade.topics
    if change.breaks and words & _STOPPING_WORDS and not is_for_users:
        return Consequence.STOPS
    is_about_installing = section is Section.PACKAGING or words & topics.installation
    if change.kind is Kind.NOTICE or is_about_installing:
        return Consequence.NEEDS_ACTION
    if change.document_kind is DocumentKind.API or words & topics.scripts:
        return Consequence.SCRIPTS
    if section is Section.INTERFACES:
        return Consequence.SCRIPTS
    if is_for_users:
        return Consequence.USERS_NOTICE
    if section or words & product.daemons or not topics.users or change.kind in BREAKING_KINDS:
        return Consequence.NEEDS_ACTION
    return Consequence.USERS_NOTICE


def _weight_of_words(change: Change, section: Section | None, words: set[str]) -> float:
    if section is None and words & _INNER_WORDS:
        return _INNER_WORKINGS
    if words & _TO_THE_READER:
        return _TELLS_WHAT_TO_DO
    if restricts(words) and not change.breaks:
        return _RESTRICTS
    return 0


def restricts(words: Iterable[str]) -> bool:
    """Whether a note's words say that something is now refused or required."""
    return not _RESTRICTING_WORDS.isdisjoint(words)


def note_concern(profile: Profile, source: NameChanges) -> Concern:
    """With what the source says of the things that the note names."""
    change = profile.change
    consequence, weight, _, _, names, parts, breaks = profile.concern
    names_old_thing = not names.isdisjoint(source.old)
    # That a change touches something in use is news only where its kind does not say so already.
    if not names.isdisjoint(source.redocumented) and change.kind not in _ENDING_KINDS:
        weight += _NAMES_REDOCUMENTED_THING
    elif names_old_thing:
        weight += _NAMES_OLD_THING
    if not names.isdisjoint(source.new) and change.kind not in BREAKING_KINDS:
        weight += _NAMES_NEW_THING
    elif not names.isdisjoint(source.newly_fatal) and _REFUSING_WORDS.intersection(profile.words):
        weight += _NAMES_NEWLY_FATAL_THING
        if change.kind is Kind.CHANGED and profile.is_major and not profile.is_for_users:
            consequence = Consequence.STOPS
    if names_old_thing and not profile.is_for_users and consequence is Consequence.USERS_NOTICE:
        consequence = Consequence.NEEDS_ACTION
    return Concern(consequence, weight, None, change, names, parts, breaks)
