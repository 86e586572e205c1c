"""The conditions that the catalog's rules put to a configuration.

One is "Key|OtherKey", "Key=word|other*", "Key<10" or "Key>10". One about another file starts with
that file's name and a space; one about a section, with the section's key and a dot.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from store.model.catalog_table import BadValueError

_CONDITION = re.compile(r"(?:(\S+) )?(?:(\w+)\.)?([\w|]+)(?:([=<>])(\S+))?")


class Condition(NamedTuple):
    file: str  # empty for the main file
    section: str
    key: str  # or several, with | between them
    operator: str
    operand: str


@lru_cache(maxsize=1000)
def parse_condition(text: str) -> Condition:
    match = _CONDITION.fullmatch(text)
    if not match:
        raise ValueError(f'"{text}" is not a condition such as Key, Key=word or Key<10')
    condition = Condition(*match.groups(default=""))
    if condition.operator in ("<", ">") and not condition.operand.isdecimal():
        raise ValueError(f'"{text}" does not compare with a whole number')
    return condition


def check_conditions(key: str, *texts: str) -> None:
    for text in texts:
        try:
            parse_condition(text)
        except ValueError as error:
            raise BadValueError(key, str(error)) from None
