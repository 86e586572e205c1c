"""A cluster's files as a whole: the place that a new file takes, and what it makes obsolete."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from store.model.config_rules import Config
from store.model.configuration import ConfigFile
from store.rules.configuration.includes import Includes


class Refusal(Enum):
    SECOND_COPY = auto()
    SECOND_PART = auto()
    AMBIGUOUS = auto()  # several includes have its name, and it could replace either


@dataclass(slots=True)
class Assembly:
    files: list[ConfigFile] = field(default_factory=list)  # all that the cluster now has
    accepted: list[ConfigFile] = field(default_factory=list)
    refused: list[tuple[ConfigFile, Refusal]] = field(default_factory=list)
    dropped: list[ConfigFile] = field(default_factory=list)  # parts that are no longer included


def assemble(
    stored: Sequence[ConfigFile], arriving: Sequence[ConfigFile], config: Config
) -> Assembly:
    stored = with_kinds(stored, config)
    assembly = Assembly()
    wholes = {file.kind: file for file in stored if not file.is_part}
    parts = []
    # A file that has the very name goes before one that is only like it.
    for file in sorted(arriving, key=lambda file: file.is_part):
        others = [other for other in (*arriving, *stored) if other is not file]
        if not _is_whole(file, wholes.get(file.kind), others, config):
            parts.append(file)
        elif any(accepted.name == file.kind for accepted in assembly.accepted):
            assembly.refused.append((file, Refusal.SECOND_COPY))
        else:
            wholes[file.kind] = replace(file, name=file.kind)
            assembly.accepted.append(wholes[file.kind])

    old_parts = [file for file in stored if file.is_part]
    includes = Includes([*wholes.values(), *parts, *old_parts], config)
    _place_parts(parts, includes, old_parts, assembly)
    _carry_over(stored, assembly, config)
    return assembly


def with_kinds(files: Sequence[ConfigFile], config: Config) -> list[ConfigFile]:
    """A part is of the kind of the file that includes it, whatever its own keys suggest."""
    named = []
    for file in files:
        if not file.kind and file.name in (*config.files, *config.listings):
            file = replace(file, kind=file.name)
        named.append(file)
    includes = Includes(named, config)
    return [replace(file, kind=includes.root_of(file).kind or file.kind) for file in named]


def _is_whole(
    file: ConfigFile, previous: ConfigFile | None, others: Sequence[ConfigFile], config: Config
) -> bool:
    """Whether it is a copy of one of the product's files, rather than a part of one."""
    is_included = bool(Includes(others, config).naming(file.label))
    includes_a_namesake = bool(Includes([file], config).naming(file.label))
    if not file.is_part and (not is_included or includes_a_namesake):
        return True
    if is_included:
        return False
    if previous:
        # A few lines must never take the place of the whole.
        shared = len(file.keys & previous.keys)
        return shared > 1 and shared * 3 > len(previous.keys) * 2
    if file.kind == config.files[0] and file.kind not in file.name:
        return len(file.keys) > 1 and not file.keys.isdisjoint(config.main_keys)
    return True


def _place_parts(
    parts: Sequence[ConfigFile],
    includes: Includes,
    old_parts: Sequence[ConfigFile],
    assembly: Assembly,
) -> None:
    """Name each part after the include that it fills. One that nothing includes keeps its name."""
    filled = {file.name for file in old_parts}
    candidates_of = [includes.naming(part.label) or [part.name] for part in parts]
    with_candidates = zip(parts, candidates_of, strict=True)
    for part, candidates in sorted(with_candidates, key=lambda pair: len(pair[1])):
        taken = {file.name for file in assembly.accepted}
        free = [include for include in candidates if include not in taken]
        empty = [include for include in free if include not in filled]
        if not free:
            assembly.refused.append((part, Refusal.SECOND_PART))
        elif len(free) > max(1, candidates_of.count(candidates)) and len(empty) < len(free):
            assembly.refused.append((part, Refusal.AMBIGUOUS))
        else:
            assembly.accepted.append(replace(part, name=free[0]))


def _carry_over(stored: Sequence[ConfigFile], assembly: Assembly, config: Config) -> None:
    """Keep the stored files that were not replaced, nor left by an Include that has gone."""
    new_names = {file.name for file in assembly.accepted}
    not_replaced = [file for file in stored if file.name not in new_names]
    includes = Includes([*assembly.accepted, *not_replaced], config)
    kept: list[ConfigFile] = []
    for file in stored:
        moved_to = includes.naming(file.name)
        if file.is_part and file.name not in includes.paths and len(moved_to) == 1:
            file = replace(file, name=moved_to[0])
        if file.name not in {*new_names, *(other.name for other in kept)}:
            kept.append(file)

    # An Include that a template computes may name any of them.
    renewed = {
        file.kind for file in assembly.accepted if not (file.is_part or file.has_computed_lines)
    }
    old_includes = Includes(stored, config)
    was_included = {file.name for file in stored if old_includes.includer_of(file)}
    while True:
        files = [*assembly.accepted, *kept]
        includes = Includes(files, config)
        orphans = [file for file in kept if file.is_part and not includes.includer_of(file)]
        obsolete = [file for file in orphans if file.kind in renewed or file.name in was_included]
        if not obsolete:
            break
        assembly.dropped += obsolete
        kept = [file for file in kept if file not in obsolete]
    assembly.files = files
