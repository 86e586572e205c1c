"""What search knows about how people talk of any software, as language.toml states it."""

import tomllib
from pathlib import Path

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

GLOSSARY: list[list[str]] = _TABLE["glossary"]
CHATTER: frozenset[str] = frozenset(_TABLE["chatter"].split())
SOFTWARE: frozenset[str] = frozenset(_TABLE["software"].split())
