"""Keeping the secrets that people put in URLs out of messages, logs and the database."""

import re

# The first form allows for a password with an unescaped "/", which a URL parser would take for a port and a path.
_USER = re.compile(r"(?<=://)(?:[^/\s:@\[]*:(?!\d+/)\S*?(?=@)[^/\s]*|[^/\s]*)@")
_SECRET_PARAMETER = re.compile(r"([?&][\w-]*(?:token|key|secret|sig|pass|auth|credential)[\w-]*=)[^&#\s']*", re.I)


def without_credentials(text: str) -> str:
    return _SECRET_PARAMETER.sub(r"\1***", _USER.sub("", text))


def split_user(url: str) -> tuple[str, str]:
    """A URL's "user:password", which may be empty, and the URL without it."""
    match = _USER.search(url)
    return (match[0].removesuffix("@"), _USER.sub("", url, count=1)) if match else ("", url)
