"""Reading the configuration files that came with a request, and saying which were not read."""

from collections.abc import Sequence
from dataclasses import dataclass

from handlers.model.answer import Code, Line
from store.model.configuration import ConfigFile
from store.model.documents import Upload
from store.model.errors import RelbotError
from store.rules.configuration.assembly import Assembly, Refusal, assemble
from store.rules.configuration.file_names import base_name
from store.rules.configuration.parser import read_config
from store.rules.configuration.reference import Reference


@dataclass(frozen=True, slots=True)
class ReadFiles:
    assembly: Assembly
    refusals: list[Line]  # one for each file that was not read

    @property
    def files(self) -> list[ConfigFile]:
        return self.assembly.files


def read_files(
    uploads: Sequence[Upload], reference: Reference, stored: Sequence[ConfigFile] = ()
) -> ReadFiles:
    """The uploads as settings, joined with those that are stored. This keeps nothing."""
    arriving = []
    refusals = []
    for upload in uploads:
        try:
            arriving.append(read_config(upload, reference))
        except RelbotError as error:
            refusals.append(_refusal(base_name(upload.name), str(error)))
    assembly = assemble(stored, arriving, reference.config)
    for file, refusal in assembly.refused:
        refusals.append(_refusal(file.label, _why_refused(file, refusal)))
    return ReadFiles(assembly, refusals)


def _why_refused(file: ConfigFile, refusal: Refusal) -> str:
    if refusal is Refusal.AMBIGUOUS:
        return "several included files have this name, so send them together"
    if refusal is Refusal.SECOND_PART:
        return "another of the files has the same name"
    return f"it is a second {file.kind}, and a cluster has one"


def _refusal(name: str, reason: str) -> Line:
    return (Code(name), f": not read: {reason.rstrip('.')}.")
