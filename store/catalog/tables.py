"""From TOML's values to a CatalogTable, or to an error that names the key and the cause."""

import datetime
import re
from contextlib import suppress
from enum import EnumType
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

from store.model.catalog_table import BadValueError, CatalogTable
from store.model.errors import RelbotError

Table = TypeVar("Table", bound=CatalogTable)
KeyPath = tuple[str | int, ...]

_SWITCH_WORDS = {
    **dict.fromkeys(("true", "t", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "off", "0"), False),
}
_EXPECTED = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    datetime.date: "a date such as 2024-05-30",
    re.Pattern: "a regular expression in quotes",
    Path: "a path in quotes",
    tuple: "a list in square brackets",
    frozenset: "a list in square brackets",
}


def read_table(table: object, kind: type[Table], *key: str | int) -> Table:
    """`key` leads to the table in its file."""
    read: Table = _read(table, kind, key)
    return read


def _read(value: object, kind: Any, key: KeyPath) -> Any:
    with suppress(msgspec.ValidationError):
        return _convert(value, kind)

    # msgspec's error names neither a dict's key nor the choices, so the parts are read one by one.
    if isinstance(kind, UnionType):
        kind, _none = get_args(kind)
    value = _respelt(_read_parts(value, kind, key), kind)
    try:
        return _convert(value, kind)
    except msgspec.ValidationError as error:
        match error.__cause__:
            case BadValueError() as fault:
                raise _error((*key, fault.key), fault.cause) from None
            case ValueError() as fault:
                raise _error(key, str(fault)) from None
        raise _error(key, f"it must be {_expected(kind)}") from None


def _convert(value: object, kind: Any) -> Any:
    return msgspec.convert(value, kind, dec_hook=_pattern_or_path)


def _pattern_or_path(kind: Any, value: Any) -> Path | re.Pattern[str]:
    if kind is Path:
        return Path(value)
    try:
        return re.compile(value)
    except (re.error, OverflowError) as error:
        raise ValueError(f"it is not a regular expression ({error})") from None


def _read_parts(value: object, kind: Any, key: KeyPath) -> object:
    container = get_origin(kind)
    if isinstance(value, list) and container in (tuple, frozenset):
        item_kind = get_args(kind)[0]
        return [_read(item, item_kind, (*key, index)) for index, item in enumerate(value)]
    if isinstance(value, dict) and container is dict:
        name_kind, item_kind = get_args(kind)
        return {
            _read(name, name_kind, (*key, name)): _read(item, item_kind, (*key, name))
            for name, item in value.items()
        }
    if isinstance(value, dict) and isinstance(kind, msgspec.StructMeta):
        return _read_keys(value, kind, key)
    return value


def _read_keys(table: dict[str, object], kind: Any, key: KeyPath) -> dict[str, object]:
    fields = {field.encode_name: field for field in msgspec.structs.fields(kind)}
    for name in table:
        if name not in fields:
            raise _error((*key, name), f"there is no such key, only {', '.join(fields)}")
    for name, field in fields.items():
        if field.required and name not in table:
            raise _error((*key, name), "it is missing")
    return {name: _read(value, fields[name].type, (*key, name)) for name, value in table.items()}


def _respelt(value: object, kind: Any) -> object:
    """Spellings that leave no doubt, and that msgspec does not take: "yes", "2", a midnight."""
    with suppress(ValueError):
        if kind is bool:
            return _SWITCH_WORDS.get(str(value).lower(), value)
        if kind is int:
            return int(str(value).removesuffix(".0"))
        if kind is datetime.date:
            moment = datetime.datetime.fromisoformat(str(value))
            if moment.time() == datetime.time.min:
                return moment.date()
    return value


def _expected(kind: Any) -> str:
    container, arguments = get_origin(kind), get_args(kind)
    if isinstance(kind, EnumType):
        return f"one of {', '.join(kind)}"
    if container is Literal:
        return f"one of {', '.join(arguments)}"
    if container is tuple and ... not in arguments:
        return f"a list of {len(arguments)} values"
    return _EXPECTED.get(container or kind, "a table")


def _error(key: KeyPath, cause: str) -> RelbotError:
    return RelbotError(f"{'.'.join(map(str, key))}: {cause}")
