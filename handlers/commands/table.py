"""The fixed commands, and who may use each."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from handlers.commands.syntax import ANNOUNCE_WORDS, CHECK_WORDS
from handlers.model.answer import Answer
from handlers.model.question import Context


@dataclass(frozen=True, slots=True)
class Command:
    handler: str  # "module:function", within `handlers`
    most_words: int | None = None  # with more after it, the text is a question
    admin: bool = False  # it changes what others rely on
    site: bool = False  # its answer is about the site's clusters
    repeatable: bool = False
    reads_files: bool = False  # if not, the sender of a file is told that it was not read
    exact: bool = False  # never guessed from a word like it, such as "forged"
    words: re.Pattern[str] | None = None  # with other words after it, the text is a question

    def load(self) -> Callable[[str, Context], Answer]:
        """Import the handler on demand, so that a question from the terminal waits for none."""
        run: Callable[[str, Context], Answer] = resolve_name(f"handlers.{self.handler}")
        return run


COMMANDS = {
    "help": Command("text.help:help_answer", 0, repeatable=True),
    "status": Command("commands.overview:status", 0, repeatable=True),
    "timeline": Command("commands.timeline.command:timeline", 3, repeatable=True),
    "check": Command(
        "commands.check:check", repeatable=True, reads_files=True, exact=True, words=CHECK_WORDS
    ),
    "announce": Command(
        "commands.announce:announce", site=True, repeatable=True, exact=True, words=ANNOUNCE_WORDS
    ),
    "cluster set": Command(
        "commands.cluster_set:set_cluster", admin=True, site=True, reads_files=True
    ),
    "cluster config": Command("commands.clusters:config", admin=True, site=True, reads_files=True),
    "cluster list": Command("commands.clusters:listing", 0, site=True, repeatable=True),
    "cluster show": Command("commands.clusters:show", 1, site=True, repeatable=True),
    "cluster log": Command("commands.clusters:log", 1, site=True, repeatable=True),
    "cluster remove": Command("commands.clusters:remove", 3, admin=True, site=True),
    "security report": Command("commands.security:report", 9, site=True, repeatable=True),
    "team here": Command("commands.clusters:team_here", 0, admin=True),
    "team off": Command("commands.clusters:team_off", 0, admin=True),
    "digest add": Command("digests.commands:add", admin=True),
    "digest list": Command("digests.commands:listing", 0, repeatable=True),
    "digest preview": Command("digests.commands:preview", 6, repeatable=True),
    "digest remove": Command("digests.commands:remove", 2, admin=True),
    "watch": Command("digests.watching:watch"),
    "unwatch": Command("digests.watching:unwatch"),
    "follow": Command("commands.loading:follow", 3, admin=True),
    "unfollow": Command("commands.loading:unfollow", 3, admin=True),
    "forget": Command("commands.loading:forget", 6, admin=True, exact=True),
    "ingest": Command("commands.loading:ingest", 4, admin=True, reads_files=True),
}
_ALIASES = {
    "": "help",
    "?": "help",
    "hi": "help",
    "hello": "help",
    "cluster": "cluster list",
    "clusters": "cluster list",
    "digest": "digest list",
    "digests": "digest list",
    "watches": "watch",
}
# What people call the second word when they guess it.
_SYNONYMS = {
    "add": "set",
    "update": "set",
    "set": "add",
    "create": "add",
    "show": "list",
    "ls": "list",
    "on": "here",
    "delete": "remove",
    "rm": "remove",
}
_ONLY_LOOKS_LIKE_ONE = re.compile(r"(?:watch out|follow up)\b|watch .*\?$", re.I)


def find_command(text: str) -> tuple[Command, str] | None:
    """The command that a text starts with, and the words after it."""
    typed = " ".join(_words(text))
    if _ONLY_LOOKS_LIKE_ONE.match(typed):
        return None
    words = _ALIASES.get(typed.lower(), typed).split()
    for length in (2, 1):
        name, rest = " ".join(words[:length]), words[length:]
        command = COMMANDS.get(name.lower())
        if command and _takes(command, rest):
            return command, " ".join(rest)
    return None


def meant_command(text: str) -> str | None:
    """The text with its mistyped command put right, if it seems to have one."""
    words = _words(text)
    if _ONLY_LOOKS_LIKE_ONE.match(" ".join(words)):
        return None
    # "upgrade" is a question rather than a fixed command, but it is typed like one.
    first = "".join(words[:1]).lower()
    if 1 < len(words) <= 4 and not first.startswith("upgrad") and _is_slip(first, "upgrade"):
        return " ".join(["upgrade", *words[1:]])
    for name, command in COMMANDS.items():
        if command.exact:
            continue
        wanted = name.split()
        typed = [word.lower() for word in words[: len(wanted)]]
        rest = words[len(wanted) :]
        if len(typed) < len(wanted) or not _takes(command, rest):
            continue
        # "patch", "batch" and "match" begin questions, and are not slips.
        if name == "watch" and not first.startswith("w"):
            continue
        if typed != wanted and all(_is_slip(*pair) for pair in zip(typed, wanted, strict=True)):
            return " ".join([name, *rest])
    return None


def _words(text: str) -> list[str]:
    words = text.strip().strip("`").split()
    if words and words[0].lower() in ("relbot", "/relbot"):
        return words[1:]
    return words


def _takes(command: Command, rest: list[str]) -> bool:
    if command.words:
        return bool(command.words.fullmatch(" ".join(rest)))
    return command.most_words is None or len(rest) <= command.most_words


def _is_slip(typed: str, wanted: str) -> bool:
    if _SYNONYMS.get(typed) == wanted:
        return True
    most_typos = 1
    if len(wanted) > 7:
        most_typos = 2
    # A missing letter is a typo. That settles most words without rapidfuzz, which loads slowly.
    if len(set(wanted) - set(typed)) > most_typos:
        return False

    from rapidfuzz.distance import OSA

    return OSA.distance(typed, wanted) <= most_typos
