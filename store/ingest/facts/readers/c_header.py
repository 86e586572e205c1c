"""What a public C header declares: functions, types, macros, enumerators and struct members."""

import re
from collections.abc import Iterator
from functools import lru_cache

from store.ingest.facts.readers.base import Found, Reader
from store.ingest.facts.readers.c_code import without_comments
from store.model.facts import FactKind

_DIRECTIVE = re.compile(r"^[ \t]*#(?:[^\n\\]|\\.)*", re.M | re.S)
_DEFINE = re.compile(r"\s*#\s*define\s+([A-Za-z]\w*)")
_LINKAGE = re.compile(r'extern\s+"C"\s*\{|\b_*(?:BEGIN|END)(?:_C)?_DECLS\b')
_PUNCTUATION = re.compile(r"[{};]")
_ATTRIBUTE = re.compile(r"__attribute__\s*\(\(.*\)\)")
_COMPOUND = re.compile(r"(typedef )?(struct|union|enum) ?(\w*) ?\{(.*)\} ?(\w*)")
_POINTER_TO_FUNCTION = re.compile(r"[^(]*\( ?\*? ?(\w+) ?\) ?\(")
_FUNCTION = re.compile(r"([^(]*?(\w+)) ?\((.*)\)")
_DECLARED_NAME = re.compile(r"(\w+) ?(?:\[.*\]|: ?\d+)?$")
_PARAMETER_NAME = re.compile(r"(?<=[\w*] )\w+$|(?<=\*)\w+$")
_STARS = re.compile(r" ?(\*[ *]*)")
_ENUMERATOR = re.compile(r"(?:^|,) ?([A-Za-z]\w*)")


class HeaderReader(Reader, frozen=True, kw_only=True):
    wrappers: tuple[str, ...] = ()  # macros around parameter lists, as in `int f PARAMS((void))`

    def read(self, text: str, path: str, scope: str) -> Iterator[Found]:
        code = without_comments(text)
        line, counted_to = 1, 0
        for directive in _DIRECTIVE.finditer(code):
            line += code.count("\n", counted_to, directive.start())
            counted_to = directive.start()
            if macro := _DEFINE.match(directive[0]):
                definition = " ".join(directive[0].replace("\\\n", " ").replace("#", "", 1).split())
                yield Found(FactKind.SYMBOL, scope, macro[1], f"#{definition}", line)
        without_directives = _DIRECTIVE.sub(lambda directive: "\n" * directive[0].count("\n"), code)
        for line, statement in _statements(_LINKAGE.sub("", without_directives)):
            on_one_line = " ".join(statement.split())
            for kind, owner, name, detail in _declared(self._unwrapped(on_one_line)):
                yield Found(kind, owner or scope, name, detail, line)

    def _unwrapped(self, statement: str) -> str:
        for wrapper in self.wrappers:
            if wrapper in statement:
                statement = re.sub(rf" ?\b{re.escape(wrapper)} ?\( ?(\(.*\)) ?\)", r"\1", statement)
        return statement


def _statements(code: str) -> Iterator[tuple[int, str]]:
    """Each top-level declaration, with the line on which it starts."""
    depth, start, line = 0, 0, 1
    for mark in _PUNCTUATION.finditer(code):
        if mark[0] == "{":
            depth += 1
        elif mark[0] == "}":
            depth = max(0, depth - 1)
        elif depth == 0:
            statement = code[start : mark.start()].lstrip()
            line += code.count("\n", start, mark.start())
            yield line - statement.count("\n"), statement
            start = mark.end()


@lru_cache(maxsize=4096)
def _declared(statement: str) -> list[tuple[str, str, str, str]]:
    """The kind, owner, name and declaration of all that one statement declares."""
    statement = _ATTRIBUTE.sub("", statement).removeprefix("extern ").strip()
    if compound := _COMPOUND.fullmatch(statement):
        _typedef, keyword, tag, body, alias = compound.groups()
        return list(_in_compound(keyword, tag, body, alias))
    if pointer := _POINTER_TO_FUNCTION.match(statement):
        return [(FactKind.SYMBOL, "", pointer[1], _tidy(statement))]
    if function := _FUNCTION.fullmatch(statement):
        head, name, parameters = function.groups()
        # A parameter's name is no part of the interface.
        types = [
            _PARAMETER_NAME.sub("", parameter.strip()).strip()
            for parameter in parameters.split(",")
        ]
        return [(FactKind.SYMBOL, "", name, _tidy(f"{head}({', '.join(types)})"))]
    if declared := _DECLARED_NAME.search(statement):
        return [(FactKind.SYMBOL, "", declared[1], _tidy(statement))]
    return []


def _in_compound(
    keyword: str, tag: str, body: str, alias: str
) -> Iterator[tuple[str, str, str, str]]:
    owner = alias or tag
    if alias:
        yield FactKind.SYMBOL, "", alias, f"typedef {keyword} {{...}} {alias}"
    if tag:
        yield FactKind.STRUCT_TAG, owner, tag, ""
    if keyword == "enum":
        for enumerator in _ENUMERATOR.findall(body.strip()):
            yield FactKind.SYMBOL, "", enumerator, f"enum {{{enumerator}}}"
        return
    for member in map(str.strip, _PUNCTUATION.split(body)):
        declared = _POINTER_TO_FUNCTION.match(member) or _DECLARED_NAME.search(member)
        if declared and " " in member:
            yield FactKind.MEMBER, owner, declared[1], _tidy(member)


def _tidy(declaration: str) -> str:
    """One spelling for pointers, so that a change of layout is not taken for a change of type."""
    spaced = _STARS.sub(lambda stars: " " + stars[1].replace(" ", ""), declaration)
    return spaced.replace("( ", "(").replace(" )", ")")
