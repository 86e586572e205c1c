"""`relbot check`: judge configuration files against a release.

It keeps nothing, and needs no database.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from bot.settings import load_settings
from handlers.text.check_answer import check_answer, checked_version
from handlers.text.config_files import read_files
from handlers.text.plain import as_text, line_text
from handlers.text.setting_effects import advice, unchecked, unknown_release
from store.catalog import Catalog, products_folder
from store.model.config_rules import Effect
from store.model.configuration import ConfigFile
from store.model.documents import Upload
from store.model.errors import RelbotError
from store.model.limits import check_document_size
from store.model.product import Product
from store.model.versions import Version
from store.rules.configuration.effects import Check, SettingEffect, check_settings
from store.rules.configuration.file_names import deployed_name
from store.rules.configuration.reference import Reference, shipped_reference

STARTS, WOULD_NOT_START, COULD_NOT_CHECK = 0, 1, 2


def run_check(
    paths: Sequence[str], version: str, current: str | None, *, as_json: bool, allow_partial: bool
) -> int:
    """Print the result, and return the exit status."""
    try:
        database = load_settings().relbot_db
        product = _checkable_product(Catalog(products_folder(database)))
        target = _version(version, product)
        reference = _reference(product, target, database)
        files = _read(paths, reference)
        start = None
        if current:
            start = _version(current, product)
        check = check_settings(files, reference, target, start)
        if check is None:
            raise RelbotError(unknown_release(target, reference))
    except (RelbotError, OSError) as error:
        print(f"relbot: {error}", file=sys.stderr)
        return COULD_NOT_CHECK

    if as_json:
        print(json.dumps(_record(check, target, reference)))
    else:
        print(_report(check, files, target, reference))
    if check.having(Effect.FATAL):
        return WOULD_NOT_START
    if check.is_partial and not allow_partial:
        remedy = "Add the missing files and render the templates, or accept that with --partial."
        print(f"relbot: not all of the configuration was checked. {remedy}", file=sys.stderr)
        return COULD_NOT_CHECK
    return STARTS


def _checkable_product(catalog: Catalog) -> Product:
    for product in catalog:
        if product.config.formats:
            return product
    raise RelbotError("No product's file describes a configuration that I could check.")


def _version(text: str, product: Product) -> Version:
    label = text.strip().removeprefix(f"{product.name} ").removeprefix(f"{product.name}-")
    version = product.version(label)
    if version is None or len(version.numbers) < 2:
        example = shipped_reference(product).releases[-1]
        raise RelbotError(
            f'"{text}" is not a version. Write one such as {example} or {example.series_label}.'
        )
    return version


def _reference(product: Product, target: Version, database: Path) -> Reference:
    """The shipped names will do for a release that they have. For another, a sync may know more."""
    shipped = shipped_reference(product)
    if target.has_patch_number and target in shipped.releases:
        return shipped
    if not database.exists():
        return shipped
    from store.config_references import ConfigReferences
    from store.db.database import Database
    from store.db.facts import FactRows

    return ConfigReferences(FactRows(Database(database))).of(product)


def _read(paths: Sequence[str], reference: Reference) -> list[ConfigFile]:
    """The files, and those that they include, as far as these lie beside them."""
    uploads: dict[Path, Upload] = {}
    wanted = [file for path in paths for file in _files_at(Path(path), reference)]
    while True:
        for path in wanted:
            uploads.setdefault(path.resolve(), _upload(path))
        read = read_files(list(uploads.values()), reference)
        if read.refusals:
            raise RelbotError(" ".join(map(line_text, read.refusals)))
        included = (path for file in read.files for path in _included_by(file, read.files))
        wanted = [path for path in included if path.resolve() not in uploads]
        if not wanted:
            return read.files


def _files_at(path: Path, reference: Reference) -> list[Path]:
    if not path.is_dir():
        return [path]
    known_names = reference.config.files
    files = sorted(file for file in path.iterdir() if deployed_name(file.name) in known_names)
    if not files:
        raise RelbotError(f"{path} holds none of {', '.join(known_names)}.")
    return files


def _upload(path: Path) -> Upload:
    if path == Path("-"):
        return Upload("standard input", sys.stdin.buffer.read())
    try:
        check_document_size(path.stat().st_size)
        return Upload(str(path), path.read_bytes())
    except OSError as error:
        raise RelbotError(f"{path} cannot be read: {error.strerror}.") from error
    except RelbotError as error:
        raise RelbotError(f"{path} cannot be read: {error}") from error


def _included_by(file: ConfigFile, present: Sequence[ConfigFile]) -> Iterator[Path]:
    """In a repository, /etc/app/nodes/gpu.conf is nodes/gpu.conf or gpu.conf beside this file."""
    folder = Path(file.label).parent
    names = {other.name for other in present}
    for include in file.includes:
        parts = PurePosixPath(include.lstrip("/")).parts
        candidates = (folder.joinpath(*parts[start:]) for start in range(len(parts)))
        found = next(filter(Path.is_file, candidates), None)
        if found and include not in names:
            yield found


def _report(
    check: Check, files: Sequence[ConfigFile], target: Version, reference: Reference
) -> str:
    answer = check_answer(", ".join(file.label for file in files), check, target, reference)
    return as_text(answer.unabridged())


def _record(check: Check, target: Version, reference: Reference) -> dict[str, Any]:
    return {
        "version": checked_version(check, target).label,
        "settings": [_setting_record(found) for found in check.effects],
        "unchecked": list(unchecked(check)),
        "judged_by": check.release.label,
        "newest_known": reference.releases[-1].label,
    }


def _setting_record(found: SettingEffect) -> dict[str, Any]:
    return {
        "file": found.file,
        "line": found.line,
        "setting": found.setting,
        "effect": found.effect.value,
        "since": found.since and found.since.label,
        "advice": advice(found),
    }
