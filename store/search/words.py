"""Words as search compares them: identifiers match however typed, and endings do not matter."""

import re
from functools import lru_cache
from itertools import chain

Phrase = tuple[str, ...]  # stems, one after another

# A word, or an identifier with its separators: ntasks-per-node, select/cons_tres, slurm.conf.
WORD = re.compile(
    r"[^\W_]+(?:(?:[-/.]|_+)[^\W_]+)*(?:['’][a-z]{1,2}\b)?|(?<![\w%-])[-%][A-Za-z]\b(?!-)"
)
_PART = re.compile(
    r"""
      (?:(?<![^\W_])v)? \d+ (?:\.\d+)* (?:st|nd|rd|th)?  # a number, a version or an ordinal
    | [^\W\d_]+ (?=\d+\.\d)                              # a name that runs into its version
    | (?:[A-Z]{2,}s|[A-Z]+) (?![a-z]) \d*                # capitals, as in CPUs or PMI2
    | [A-Z]? [^\W\dA-Z_]+ \d*
    """,
    re.X,
)
_CONTRACTION = re.compile(r"['’][a-z]+$")
_NEGATION = re.compile(
    r"[a-z]+n['’]t|(?:do|does|did|is|was|are|wo|ca|could|would|should|has|have)nt|cannot", re.I
)
_LONGEST_STEMMED = 60  # anything longer is no word, and would make the patterns crawl
_VERSION_PADDING = re.compile(r"^v(?=\d)|(?<=\d)(?:\.0)+$")  # v6 is 6.0.0
# In order: the endings that a rule is for, its pattern, and the replacement.
# Stored indexes depend on these.
_ENDINGS = [
    (tuple(endings.split()), re.compile(pattern), replacement)
    for endings, pattern, replacement in (
        ("ies ied", r"(?<=..)ie[sd]$", "y"),
        ("s", r"(?<=..[^su])s$", ""),
        ("ly ment ure", r"(?<=....)(?:ly|ment|ure)$", ""),
        ("ing ed", r"^(.*[aeiouy].*[^e]|.*[aeiou].e)(?:ing|ed)$|^(us)(?:ing|ed)$", r"\1\2"),
        ("ion", r"(?<=...[ts])ion$", ""),
        ("e", r"(?<=..)e$", ""),
        ("at", r"(?<=....)at$", ""),
        ("bb gg ll mm nn pp rr tt", r"(?<=..)([bglmnprt])\1$", r"\1"),
    )
]
_ANY_ENDING = tuple(ending for endings, _, _ in _ENDINGS for ending in endings)

_GRAMMAR = """
    a about again also am an and any anybody anyone anything are as at be because been being but by
    can could did do does doing for from had has have having he her here his how i if in into is it
    its itself just may me might my of on onto or our ours please really she should so some somebody
    someone something somewhere such than that the their them then there these they this those
    though to too us very was we were what whats when where whether which while who whose why will
    with would you your
"""
_ASKING = """
    actually address addressed affect affected affects already ancient apparently arrive arrived
    available backport backported became become bug bugs came change changed changelog changes come
    contain contains corrected cure cured cures dealt entries entry ever exactly exposed fix fixed
    fixes fixing folks get gets getting give gives got gotten happen happened happening happens hear
    heard hello hey hi history idea impacted include included includes introduce introduced issue
    issues keep keeps kept know known land landed let lets like maybe mean need needs notes now ok
    patch patched possible problem problems prone quick recall release released releases remember
    resolved said say saying says see seeing seem seems seen ship shipped since solved sometimes
    still suffer suffering suffers sure susceptible tell thanks thing things think ticket version
    versions versus vs vulnerable want went wonder wondering yet
"""
GRAMMAR = frozenset(_GRAMMAR.split())
FILLER = GRAMMAR | frozenset(_ASKING.split())


def terms(text: str) -> set[str]:
    """Every form under which a text is found: its stems, with identifiers both split and joined."""
    return {term for word in WORD.findall(text) for term in terms_of(word)}


def topic(text: str) -> list[str]:
    """A question's content words, as typed."""
    return [word for word in WORD.findall(text) if plain(word) not in FILLER]


@lru_cache(maxsize=4096)
def plain(word: str) -> str:
    """In lower case and without a contraction: "it's" is "it", and "doesn't" is "not"."""
    if _NEGATION.fullmatch(word):
        return "not"
    return _CONTRACTION.sub("", word.lower())


@lru_cache(maxsize=4096)
def terms_of(word: str) -> tuple[str, ...]:
    pieces = parts(word)
    segments = [parts(segment) for segment in re.split(r"[/.]", word)]
    joined = ["".join(group) for group in (pieces, *segments) if len(group) > 1]
    return tuple(dict.fromkeys(stem(form) for form in (*pieces, *joined) if form not in GRAMMAR))


def stems(text: str) -> Phrase:
    """The sequence that the index holds for a text."""
    return tuple(chain.from_iterable(map(_stems_of_word, WORD.findall(text))))


@lru_cache(maxsize=4096)
def _stems_of_word(word: str) -> Phrase:
    return tuple(stem(part) for part in parts(word) if part not in GRAMMAR)


def parts(word: str) -> list[str]:
    """MaxJobCount and max_job_count are both max, job and count."""
    if word.endswith(("t", "T")) and _NEGATION.fullmatch(word):
        return ["not"]
    if word.isalpha() and word.islower() and word.isascii():
        return [word]
    if word.startswith(("-", "%")) and len(word) == 2:
        return [word]  # a short option or a format code, whose case matters
    return [part.lower() for part in _PART.findall(_CONTRACTION.sub("", word))]


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    if len(word) > _LONGEST_STEMMED:
        return word
    if not word.isalpha():
        word = _VERSION_PADDING.sub("", word)
    if not word.endswith(_ANY_ENDING):
        return word
    for endings, pattern, replacement in _ENDINGS:
        if word.endswith(endings):
            word = pattern.sub(replacement, word)
    return word
