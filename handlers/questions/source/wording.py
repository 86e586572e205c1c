"""Phrasing that answers from the source share."""

from collections.abc import Callable, Iterable, Sequence
from urllib.parse import quote

from handlers.model.answer import Block, Link, Note, Span, note, say
from handlers.model.finding import State
from handlers.model.target import Target, cluster_targets
from handlers.questions.source.question import SourceQuestion
from handlers.text.comparison import Claim, joint_headline
from handlers.text.wording import dotted, listed
from store.model.facts import Fact, FactKind, Lifetime, Name
from store.model.product import Product
from store.model.versions import Version

_PHRASES = {
    FactKind.KEY: "{name} in {scope}",
    FactKind.SUBOPTION: "{owner}={name} in {page}",
    FactKind.FLAG: "{scope} {name}",
    FactKind.FIELD: "the {name} field of {scope}",
    FactKind.SCRIPT_FIELD: "the {name} field of {scope}",
    FactKind.STATE: "the {scope} state {name}",
    FactKind.MEMBER: "{scope}.{name}",
    FactKind.MANUAL: "{name} in {page}",
    FactKind.WORD: 'the word "{name}"',
}


def phrase(name: Name, more_scopes: Iterable[str] = ()) -> str:
    """A name as it reads in a sentence: "sbatch --exact", "the State field of sacct"."""
    page, _, owner = name.scope.partition(" ")
    scope = listed(sorted({name.scope, *more_scopes}))
    if name.kind == FactKind.FLAG and scope != name.scope:
        return f"{name.name} (of {scope})"
    if name.kind == FactKind.KEY and owner:
        return f"{name.name} on a {owner} line of {page}"
    if name.kind == FactKind.SUBOPTION and owner.startswith("-"):
        return f"{scope}={name.name}"
    if name.kind == FactKind.MANUAL and "." not in page:
        return f"{page} {name.name}"
    if name.kind == FactKind.STATE and name.scope == "reason":
        return f"the job reason {name.name}"
    template = _PHRASES.get(FactKind(name.kind), "{name}")
    return template.format(name=name.name, scope=scope, page=page, owner=owner)


def opening(sentence: str) -> str:
    """With a capital, unless it begins with a name, whose case matters."""
    if sentence.startswith("the "):
        return f"T{sentence[1:]}"
    return sentence


def arrivals(lifetime: Lifetime) -> str:
    """ "24.05.0", or "23.11.9 and 24.05.2" for something that was backported."""
    return listed(span.first for span in lifetime.spans)


def ranges(lifetime: Lifetime) -> str:
    """ "20.11.0 to 21.08.8 and 23.02.0 onwards"."""
    parts = []
    for span in lifetime.spans:
        if span.next_release is None:
            parts.append(f"{span.first} onwards")
        elif span.first == span.last:
            parts.append(str(span.first))
        else:
            parts.append(f"{span.first} to {span.last}")
    return listed(parts)


def source_link(product: Product, fact: Fact) -> Span:
    place = fact.place
    label = place.path
    if place.line:
        label += f":{place.line}"
    label += f" in {fact.lifetime.last}"
    if not product.links.file:
        return label
    url = product.links.file.replace("{ref}", quote(place.tag)).replace("{path}", quote(place.path))
    return Link(label, url.replace("{line}", str(place.line or 1)))


def basis(product: Product, releases: Sequence[Version], fact: Fact | None) -> Note:
    read = f"From the source of every release, {releases[0]} to {releases[-1]}"
    if fact is None:
        return note(read)
    return note(*dotted([read, source_link(product, fact)]))


def cluster_summary(
    question: SourceQuestion, claim: Callable[[Target], Claim], lifetime: Lifetime
) -> list[Block]:
    """One sentence on the clusters that were not asked about."""
    clusters = cluster_targets(question.notes, question.context.clusters)
    others = [target for target in clusters if target not in question.targets]
    if not others:
        return []
    others.sort(key=lambda target: State.of_presence(lifetime.has(target.exact_version)).rank)
    claims = [claim(target) for target in others]
    return [say(f"{joint_headline(claims)}.")]
