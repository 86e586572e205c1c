"""Will the stored, attached or typed settings work at a version?"""

from dataclasses import replace
from functools import partial

from handlers.model.answer import Answer, Code, Subject, Suggestion, say
from handlers.model.query import LATEST, CheckConfiguration, VersionRef
from handlers.model.question import Context
from handlers.questions.given_settings import given_settings
from handlers.text.check_answer import check_answer
from handlers.text.cluster_names import named_cluster
from handlers.text.configuration import explained_line
from handlers.text.plain import line_text
from handlers.text.setting_effects import unknown_release
from handlers.text.wording import listed
from store.model.clusters import Cluster
from store.model.errors import RelbotError
from store.model.product import Product
from store.model.versions import Version
from store.rules.configuration.effects import check_settings
from store.rules.configuration.file_names import base_name
from store.rules.configuration.reference import Reference


def check_configuration(query: CheckConfiguration, context: Context) -> Answer:
    product = context.store.product(query.product)
    reference = context.store.config_references.of(product)
    if not reference.releases:
        raise RelbotError(f"I cannot check the configuration of {product.title}.")
    target = _version(query.end, reference, context) or reference.releases[-1]
    current = _version(query.start, reference, context)
    given = given_settings(query, reference, context)
    if given.refusals and not given.files:
        raise RelbotError(" ".join(map(line_text, given.refusals)))

    cluster = None
    files = given.files
    subject = listed(base_name(file.label) for file in files)
    if not files:
        cluster = _cluster_meant(query.start, product, context)
        if cluster is None or not cluster.configs:
            return _ask_for_files(cluster, product, context)
        files = list(cluster.configs)
        subject = f"{cluster.name}'s configuration"
        current = current or _version(VersionRef(cluster=cluster.name), reference, context)

    check = check_settings(files, reference, target, current)
    if check is None:
        raise RelbotError(unknown_release(target, reference))
    line_of = partial(explained_line, notes=context.library.products.get(product.name))
    answer = check_answer(subject, check, target, reference, given.refusals, line_of)
    if cluster is None:
        # The files are only held for a day, and a button lasts longer.
        about = Subject(replace(query, attached=given.held_as))
        return replace(answer, repeatable=not given.held_as, subject=about)
    suggestions: tuple[Suggestion, ...] = ()
    if current and current < check.release:
        suggestions = (
            Suggestion("Plan the upgrade", f"upgrade {cluster.name} to {check.release}"),
        )
    return replace(answer, about_site=True, suggestions=suggestions)


def _version(ref: VersionRef | None, reference: Reference, context: Context) -> Version | None:
    if ref is None:
        return None
    product = reference.product
    label = ref.label
    if label == LATEST:
        return reference.releases[-1]
    if ref.cluster and not label:
        label = _installed_version(named_cluster(ref.cluster, context), product)
    version = product.version(label)
    if version is None:
        raise RelbotError(
            f'"{label}" is not a version. Write one such as {reference.releases[-1]}.'
        )
    return version


def _installed_version(cluster: Cluster, product: Product) -> str:
    """The oldest, since the most defaults have changed after it."""
    versions = [
        version
        for installation in cluster.installations
        if installation.product == product.name
        and (version := product.version(installation.version))
    ]
    if not versions:
        raise RelbotError(f"{cluster.name} does not run {product.title}.")
    return min(versions).label


def _cluster_meant(ref: VersionRef | None, product: Product, context: Context) -> Cluster | None:
    """The one that is named, or else the only one that has a configuration."""
    if ref and ref.cluster:
        return named_cluster(ref.cluster, context)
    configured = _configured_clusters(product, context)
    if len(configured) == 1:
        return configured[0]
    return None


def _configured_clusters(product: Product, context: Context) -> list[Cluster]:
    return [
        cluster for cluster in context.clusters if cluster.configs and cluster.runs(product.name)
    ]


def _ask_for_files(cluster: Cluster | None, product: Product, context: Context) -> Answer:
    main_file = product.config.files[0]
    if cluster:
        command = Code(f"cluster config {cluster.name}")
        how = say(f"Attach {main_file} to this request, or to ", command, " to store it.")
        headline = f"I have none of {cluster.name}'s configuration, so I checked nothing"
        return Answer("check", headline, (how,), confidence="none", about_site=True)
    names = [cluster.name for cluster in _configured_clusters(product, context)]
    how = say(f"Attach {main_file} and what it includes to ", Code("check against VERSION"), ".")
    if names:
        example = Code(f"check {names[0]}")
        how = say(*how.line, f" Or name {listed(names, 'or')}, as in ", example, ".")
    headline = "I need a configuration to check"
    return Answer("check", headline, (how,), confidence="none", about_site=bool(names))
