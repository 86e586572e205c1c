"""The items of a man page: `.TP`, a line that names the item, then its paragraph.

`.RS` and `.RE` nest them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from msgspec import field

from store.ingest.facts.readers.base import Found, Reader
from store.model.facts import FactKind

_STRUCTURE = re.compile(r"\n\.(TP|RS|RE|SH|SS)\b([^\n]*)")
_FONT_MACRO = re.compile(r"^\.(?:B|I|BR|IR|BI|RB|RI) +", re.M)
_REQUEST = re.compile(r"^[.'].*\n?", re.M)
_FONT = re.compile(r"\\f(?:\(..|\[\w*\]|.)|\\[&%:|^c]")
_ESCAPE = re.compile(r"\\(\(..|.)")
_GLYPHS = {
    "(em": "-",
    "(en": "-",
    "(aq": "'",
    "(dq": '"',
    "(lq": '"',
    "(rq": '"',
    "(bu": "*",
    "(ti": "~",
    "e": "\\",
}
_FLAG = re.compile(r"(?:^|, ?| or )(--?[A-Za-z][\w-]*)")
_NAME = re.compile(r"(?:^|, | or |\(and )([A-Za-z][\w/.-]*\w)(?=$|[ ,=\[:(<])")
_PROSE = re.compile(r"[A-Za-z]+ (?!or )[A-Za-z-]*[a-z][ :]")  # a heading within a list
_STATE = re.compile(r"[A-Z]+ [A-Z_]+")
_PLACEHOLDER = re.compile(r"<[^>]*>|\[[^\]]*\]|\{[^}]*\}")


@dataclass(slots=True)
class _Item:
    names: tuple[str, ...]
    parent: str
    paragraph: str
    line: int
    section: str


class TroffReader(Reader, frozen=True, kw_only=True):
    # What the items of a section are listed under, by its heading.
    sections: dict[str, str] = field(default_factory=dict)

    def read(self, text: str, path: str, scope: str) -> Iterator[Found]:
        for item in self._items(text):
            item_scope = f"{scope} {item.parent}".strip()
            for name in item.names:
                yield Found(
                    FactKind.MANUAL, item_scope, name, item.paragraph, item.line, item.section
                )

    def _items(self, text: str) -> list[_Item]:
        items: list[_Item] = []
        parents: list[_Item | None] = []
        current: _Item | None = None
        section = ""
        preamble, *parts = _STRUCTURE.split(text)
        line = preamble.count("\n") + 1
        for macro, argument, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if macro == "TP":
                names, paragraph = _tagged_paragraph(body)
                parent = self._parent_name(parents, section)
                current = _Item(names, parent, paragraph, line + 2, section)
                items.append(current)
            elif macro == "RS":
                parents.append(current)
            elif macro == "RE" and parents:
                current = parents.pop()
            elif macro in ("SH", "SS"):
                parents, current = [], None
                section = _plain(argument).strip('"')
            # An item's text often goes on around its list, and that is where its
            # default tends to be.
            if current and macro in ("RS", "RE") and (more := _plain(body)):
                current.paragraph = f"{current.paragraph} {more}".strip()
            line += body.count("\n") + 1
        return items

    def _parent_name(self, parents: list[_Item | None], section: str) -> str:
        for parent in reversed(parents):
            if parent and parent.names:
                return parent.names[0]
        return self.sections.get(section, "")


@lru_cache(maxsize=4096)  # most items are the same from one release to the next
def _tagged_paragraph(body: str) -> tuple[tuple[str, ...], str]:
    lines = _REQUEST.sub("", _FONT_MACRO.sub("", body)).strip()
    tag, _, paragraph = lines.partition("\n")
    return _names(_plain(tag).strip('"')), _plain(paragraph)


def _names(tag: str) -> tuple[str, ...]:
    """The names on an item's first line. Of a flag's, the long one is first."""
    tag = _PLACEHOLDER.sub("", tag)
    if tag.startswith("-"):
        return tuple(sorted(_FLAG.findall(tag), key=lambda flag: not flag.startswith("--")))
    if _PROSE.match(tag):
        return ()
    if _STATE.fullmatch(tag):
        # A state and its abbreviation, as in "PD PENDING".
        return tuple(reversed(tag.split()))
    return tuple(_NAME.findall(tag.partition("=")[0]))


@lru_cache(maxsize=1024)
def _plain(troff: str) -> str:
    text = _FONT.sub("", _REQUEST.sub("", _FONT_MACRO.sub("", troff)))
    return " ".join(_ESCAPE.sub(lambda escape: _GLYPHS.get(escape[1], escape[1]), text).split())
