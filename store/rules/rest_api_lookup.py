"""Which REST field or endpoint a text names."""

import re

from store.rules.notes import ProductNotes
from store.rules.rest_api import Event, endpoint_name

_ENDPOINT = re.compile(r"(?<![\w/])/[\w{}./*…-]*[\w}]")
_CALLED_A_FIELD = re.compile(
    r"\b([a-z_]+)[\"']? (?:field|property|attribute|key)\b|\b(?:field|property) [\"']?\.?([a-z_]+)"
    r"|\b(\w+) endpoint",
    re.I,
)
# Not if it is part of a path or of a file's name.
_IDENTIFIER = re.compile(r"(?<![\w/.-])[a-z]+(?:_[a-z0-9]+)+\b(?!/|\.(?:lua|conf|so|[ch])\b)")
_SCHEMA = re.compile(r"[a-z]*\d+\.\d+\.\d+_\w+")
_VAGUE = ("response", "request", "api", "json", "new")


def field_events(notes: ProductNotes, text: str) -> tuple[str, list[Event]]:
    """The first name that the notes know, and its history in the schemas and versions named."""
    candidates = _candidates(text, vague={*_VAGUE, *notes.product.api.not_fields})
    # The API's index is built at its first use, which a text with no candidate is spared.
    known = (name for name in candidates if notes.api.versions and notes.api.knows(name))
    name = next(known, None)
    if name is None:
        return "", []
    schemas = _SCHEMA.findall(text)
    if not schemas:
        schemas = [other for other in _IDENTIFIER.findall(text) if other != name]
    if name.startswith("/"):
        schemas += re.findall(r"(?<![\w/])/\w+/", text)
    versions = notes.product.api.versions_in(text)
    history = notes.api.history
    return name, history(name, [*schemas, *versions]) or history(name, versions) or history(name)


def _candidates(text: str, vague: set[str]) -> list[str]:
    text = _SCHEMA.sub(" ", text)
    endpoints = [endpoint_name(path) for path in _ENDPOINT.findall(text)]
    called = []
    for before, after, endpoint in _CALLED_A_FIELD.findall(text):
        if endpoint:
            called.append(f"/{endpoint}")
        else:
            called.append(before or after)
    # In "the hold field of job_desc_msg" the identifier is a schema, but in "the time_start
    # response field" it is not.
    return [
        name
        for name in (*endpoints, *called, *_IDENTIFIER.findall(text))
        if name.lower() not in vague
    ]
