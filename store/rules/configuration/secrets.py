"""Noticing a password, to warn of it and to distrust what follows it.

What is kept of a file never depends on finding one: only recognised words are.
"""

import re

_SECRET_WORD = (
    r"(?:(?<!by)pass(?:word|wd|phrase)?|pwd|pw|secret|token|credentials?|_jwt"
    r"|(?:api|access|secret)[_-]?key|k_g)"
)
_SECRET_NAME = re.compile(rf"(?:{_SECRET_WORD}|key)$", re.I)
# Keys such as AccountingStoragePass often hold the path of a socket, listings show what is unset,
# and templates leave the value to a vault.
_HARMLESS = (
    r"/(?:var|run|etc|tmp|usr|opt)/|\(null\)|n/a\b|\*+(?!\S)|[\"']{2}|[\"']?(?:\{\{|<%|\$\{)"
)
# Each pattern comes after text that all of its matches hold, in lower case. Looking for that first
# spares a long listing of packages most of the patterns.
_SIGNS = (
    # An assignment, in a comment or not.
    ("=", rf"{_SECRET_WORD}[\"']?[ \t]*=(?:[ \t]|\\\r?\n)*+(?!{_HARMLESS})\S"),
    # A field of YAML or JSON. In a sentence, more words stand before the name.
    (":", rf"(?:^[ \t#-]*+|[\"'])[\w.-]{{0,60}}{_SECRET_WORD}[\"']?:[ \t]*+(?!{_HARMLESS})\S"),
    ("key=", r"(?<![a-z])key=[^/\s]"),
    ("pass", r"\bpass(?:word|phrase)(?: is| was|:) \S"),
    ("://", r"://[^\s/:@]{0,200}:[^\s@]{1,200}@|://[^\s/:@]{20,200}@"),
    ("private key", r"PRIVATE KEY-----"),
    ("bearer ", r"\bbearer \S{12}"),
    ("eyj", r"\beyJ[\w-]{10,}\."),
    ("xox", r"\bxox[a-z]-\w"),
    # On a command line, or in SQL.
    ("--", rf"(?<!\S)--(?:[a-z]+-)?{_SECRET_WORD} (?!-|{_HARMLESS})\S"),
    ("-u", r"(?-i:(?<!\S)(?:-u|--user) ?[^\s:]{1,100}:\S)"),
    (" -p", r"(?-i:\b(?:ipmi[\w-]*|sshpass)(?: \S+){0,12}? -[pP] ?(?!\d{1,5}\b)\S)"),
    ("identified ", r"\bidentified (?:with \w+ )?by [\"'‘“]"),
    (" -p", r"(?-i:\b(?:mysql|mariadb)[\w-]*(?: \S+){0,8}? -p\S)"),
)


def holds_secret(text: str) -> bool:
    """Whether a password or token stands anywhere in the text, comments included."""
    lower_case = text.casefold()
    possible = (pattern for cue, pattern in _SIGNS if cue in lower_case)
    return any(re.search(pattern, text, re.I | re.M) for pattern in possible)


def names_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))
