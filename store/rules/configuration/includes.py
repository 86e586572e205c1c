"""Matching files with the Include lines that name them."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from store.model.config_rules import Config
from store.model.configuration import ConfigFile
from store.rules.configuration.file_names import deployed_name


class Includes:
    """The Include lines of some files."""

    def __init__(self, files: Sequence[ConfigFile], config: Config) -> None:
        self._files = files
        self._placeholder = config.include_placeholder
        self.paths = list(dict.fromkeys(include for file in files for include in file.includes))

    def naming(self, path: str) -> list[str]:
        """The includes that may mean the file at this path. Of namesakes, its folders choose."""
        matches = {include: self._shared_ending(path, include) for include in self.paths}
        best = max(matches.values(), default=0)
        return [include for include, shared in matches.items() if shared and shared == best]

    def missing(self) -> list[str]:
        """The files that are included but absent, by name, or by path where that is not enough."""
        return [
            short_name(include, self.paths)
            for include in self.paths
            if not any(self._fills(file, include) for file in self._files)
        ]

    def includer_of(self, part: ConfigFile) -> ConfigFile | None:
        for file in self._files:
            if file is not part and any(self._fills(part, include) for include in file.includes):
                return file
        return None

    def root_of(self, file: ConfigFile) -> ConfigFile:
        """The file at the top of the chain that includes it."""
        for _ in self._files:  # includes may run in a circle
            includer = self.includer_of(file)
            if includer is None:
                break
            file = includer
        return file

    def _fills(self, file: ConfigFile, include: str) -> bool:
        if not file.is_part:
            return False
        if file.name in self.paths:
            return file.name == include
        # It arrived before the file that includes it.
        return self.naming(file.name) == [include]

    def _shared_ending(self, path: str, include: str) -> int:
        """How many names, from the file's own upwards, the two paths have in common."""
        names = [*PurePosixPath(path).parts[:-1], deployed_name(path)]
        wanted_names = PurePosixPath(include).parts
        shared = 0
        for name, wanted in zip(reversed(names), reversed(wanted_names), strict=False):
            if not self._is_meant(name, wanted):
                break
            shared += 1
        return shared

    def _is_meant(self, name: str, wanted: str) -> bool:
        if self._placeholder and self._placeholder in wanted:
            return fnmatchcase(name, wanted.replace(self._placeholder, "*"))
        return name == wanted


def short_name(path: str, includes: Iterable[str]) -> str:
    name = PurePosixPath(path).name
    if any(other != path and PurePosixPath(other).name == name for other in includes):
        return path
    return name
