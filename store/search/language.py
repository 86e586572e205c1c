"""What search knows about how people talk of any software, as language.toml states it."""

import tomllib
from pathlib import Path

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

FAILURES: list[list[str]] = _TABLE["failures"]
GLOSSARY: list[list[str]] = FAILURES + _TABLE["glossary"]
PRESENT_FORMS: dict[str, str] = dict(pair.split(":") for pair in _TABLE["irregular"].split())
CHATTER: frozenset[str] = frozenset(_TABLE["chatter"].split())
ONSET: list[str] = _TABLE["onset"]
RECENCY: list[str] = _TABLE["recency"]
SOFTWARE: frozenset[str] = frozenset(_TABLE["software"].split())
