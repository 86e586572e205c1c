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
_SIGNS = (
    # An assignment, in a comment or not.
    rf"{_SECRET_WORD}[\"']?[ \t]*=(?:[ \t]|\\\r?\n)*+(?!{_HARMLESS})\S",
    # A field of YAML or JSON. In a sentence, more words stand before the name.
    rf"(?:^[ \t#-]*+|[\"'])[\w.-]{{0,60}}{_SECRET_WORD}[\"']?:[ \t]*+(?!{_HARMLESS})\S",
    r"(?<![a-z])key=[^/\s]",
    r"\bpass(?:word|phrase)(?: is| was|:) \S",
    r"://[^\s/:@]{0,200}:[^\s@]{1,200}@|://[^\s/:@]{20,200}@",
    r"PRIVATE KEY-----|\bbearer \S{12}|\beyJ[\w-]{10,}\.|\bxox[a-z]-\w",
    # On a command line, or in SQL.
    rf"(?<!\S)--(?:[a-z]+-)?{_SECRET_WORD} (?!-|{_HARMLESS})\S",
    r"(?-i:(?<!\S)(?:-u|--user) ?[^\s:]{1,100}:\S"
    r"|\b(?:ipmi[\w-]*|sshpass)(?: \S+){0,12}? -[pP] ?(?!\d{1,5}\b)\S)",
    r"\bidentified (?:with \w+ )?by [\"'‘“]",
    r"(?-i:\b(?:mysql|mariadb)[\w-]*(?: \S+){0,8}? -p\S)",
)
_SECRET = re.compile("|".join(_SIGNS), re.I | re.M)


def holds_secret(text: str) -> bool:
    """Whether a password or token stands anywhere in the text, comments included."""
    return bool(_SECRET.search(text))


def names_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))
