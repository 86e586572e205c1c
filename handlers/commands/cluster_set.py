"""`cluster set`: recording what a cluster runs, from typed versions or a listing of packages."""

import re
from collections.abc import Sequence
from itertools import takewhile

from handlers.commands.inventory import LISTINGS, next_steps, set_from_listing
from handlers.model.answer import Answer, note
from handlers.model.question import Context
from handlers.text.caveats import how_to_load, nearest_loaded
from handlers.text.cluster_status import installation_statuses
from handlers.text.status_table import one_cluster_blocks
from handlers.text.wording import listed
from store.model.clusters import Installation, not_among
from store.model.errors import RelbotError
from store.model.product import Product
from store.model.versions import UNRELEASED
from store.rules.package_lists import packages_in
from store.rules.version_mentions import Mention, versions_in
from store.search.words import stem, topic

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}")
_HAS_VERSION = re.compile(r"\d[.-]\d")
_ASKING = (
    "all any cluster cve latest list new newest next plan safe security series "
    "support update upgrade"
)
_QUESTION_WORDS = frozenset(map(stem, _ASKING.split()))
_JOINERS = ("and", "&", "+", ",")
_MOST_TYPED_WORDS = 8
_USAGE = (
    f"Type cluster set NAME PRODUCT VERSION [PLATFORM], or send cluster set NAME with {LISTINGS}."
)


def set_cluster(words: str, context: Context) -> Answer:
    name, *rest = words.split() or [""]
    name = name.lower().rstrip(":")
    is_pasted = (
        len(rest) > _MOST_TYPED_WORDS
        or _lists_packages(rest, context)
        or _has_several_lines(context)
    )
    if not (context.question.uploads or any(map(_HAS_VERSION.search, rest))):
        raise RelbotError(f"I found no version in that. {_USAGE}")
    _check_name(name, context)
    if context.question.uploads or is_pasted:
        return set_from_listing(name, context)
    return _set_typed(name, rest, context)


def _set_typed(name: str, words: list[str], context: Context) -> Answer:
    """It replaces all that was known of the product, or of the one part that it names."""
    positions = [position for position, word in enumerate(words) if _HAS_VERSION.search(word)]
    first, last = positions[0], positions[-1]
    product, part = _product_and_part(words[:first], words[first], name, context)
    _check_one_product(words[first : last + 1], product, context)
    platform = _platform(" ".join(words[last + 1 :]), product)
    versions = [_version(words[position].rstrip(","), product, context) for position in positions]
    who = context.question.asker.id
    new = [
        Installation(
            name, product.name, found.version.label, platform, who, context.now, found.build, part
        )
        for found in versions
    ]
    old = [
        installation
        for installation in context.installations_of(name)
        if installation.product == product.name and part in ("", installation.part)
    ]
    context.store.site.replace_installations(old, new, who, context.now)

    statuses = installation_statuses(context.library, new)
    headline = f"Noted: {name} runs {listed(status.title for status in statuses)}"
    if platform:
        headline += f" on {product.platform_title(platform)}"
    if replaced := not_among(old, new):
        headline += f", in place of {listed(installation.label for installation in replaced)}"
    blocks = one_cluster_blocks(statuses, context.now.date())
    if statuses[0].release is None:
        notes = context.library.notes_for(product.name)
        blocks += nearest_loaded(notes, versions[0].version, platform)
        if product.name not in context.store.follows.all():
            blocks.append(note(*how_to_load(product)))
    return Answer("cluster", headline, tuple(blocks), suggestions=next_steps(name))


def _lists_packages(words: Sequence[str], context: Context) -> bool:
    """False for "slurm slurm-23.02.7-1.el8", where the package only gives the version."""
    leading = " ".join(takewhile(lambda word: not _HAS_VERSION.search(word), words)).lower()
    catalog = context.library.catalog
    if catalog.find(leading) or any(leading in product.upgrade.parts for product in catalog):
        return False
    return any(package.system for package in packages_in(" ".join(words)))


def _has_several_lines(context: Context) -> bool:
    """A paste from a terminal may have one version, between two prompts."""
    lines = list(filter(str.strip, context.question.text.splitlines()))
    return len(lines) > 2 or sum(bool(_HAS_VERSION.search(line)) for line in lines) > 1


def _check_name(name: str, context: Context) -> None:
    if not _NAME.fullmatch(name):
        raise RelbotError(
            f'"{name[:50]}" cannot name a cluster: start with a letter, and use letters, digits, '
            "- and _."
        )
    # The name will stand for a version wherever it is typed.
    catalog = context.store.catalog
    is_taken = catalog.find(name) or any(name in product.components for product in catalog)
    if is_taken or stem(name) in _QUESTION_WORDS or not topic(name):
        raise RelbotError(
            f'"{name}" already means something in questions. Pick another name, such as "{name}1". '
            f"{_USAGE}"
        )


def _product_and_part(
    words: Sequence[str], version: str, name: str, context: Context
) -> tuple[Product, str]:
    typed = " ".join(words)
    for product in context.library.catalog:
        if typed.lower() in product.upgrade.parts:
            return product, typed.lower()
    if typed:
        return _named_product(typed, context), ""
    if mentions := context.library.mentions(version):
        return mentions[0].product, ""
    choices = {installation.product for installation in context.installations_of(name)}
    if not choices:
        choices = set(context.library.products)
    if len(choices) != 1:
        raise RelbotError(f"Name the product. {_USAGE}")
    return context.store.product(choices.pop()), ""


def _check_one_product(words: Sequence[str], product: Product, context: Context) -> None:
    """Otherwise "slurm 23.02.5 munge 0.5.13" would record a Slurm 0.5.13, and no MUNGE."""
    for word in words[1:]:
        named = {mention.product.name for mention in context.library.mentions(word)}
        is_version_or_joiner = _HAS_VERSION.search(word) or word.lower() in _JOINERS
        if named == {product.name} or (is_version_or_joiner and not named):
            continue
        raise RelbotError(
            f'I did not understand "{word}" among the versions of {product.title}, '
            "so I changed nothing. Set one product at a time."
        )


def _named_product(words: str, context: Context) -> Product:
    product = context.store.product(words)
    if not (context.store.catalog.find(words) or product.name in context.library.products):
        known = sorted(
            {other.name for other in context.store.catalog} | set(context.library.products)
        )
        raise RelbotError(
            f'I know no product "{words}". I know {", ".join(known)}. '
            "Ingest its notes first to add one."
        )
    return product


def _version(word: str, product: Product, context: Context) -> Mention:
    mentions = versions_in(word, product, context.library.notes_for(product.name).releases)
    if mentions and mentions[0].is_series:
        raise RelbotError(
            f"{word} is a whole series, and fixes differ within one. Give the exact release."
        )
    if mentions:
        return mentions[0]
    version = product.tag(word) or product.version(word)
    if version is None or version == UNRELEASED:
        raise RelbotError(f'"{word}" is not a version. {_USAGE}')
    return Mention(version, 0, len(word))


def _platform(words: str, product: Product) -> str | None:
    if not words:
        return None
    if words in product.platforms:
        return words
    if found := product.platforms_in(words):
        return found[0]
    if product.platforms:
        raise RelbotError(
            f'"{words}" is not a platform of {product.title}: '
            f"use {listed(product.platforms, 'or')}."
        )
    raise RelbotError(f'I did not understand "{words}" after the version. {_USAGE}')
