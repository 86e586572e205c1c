"""Write store/catalog/configuration/PRODUCT.names: the keys, flags and plugins of each release.

With it, `relbot check` works before any sync.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import store.catalog
from store.ingest.facts.rules import load_rules, rules_file
from store.ingest.facts.update import read_facts
from store.ingest.sources.objects import ObjectSource
from store.ingest.sources.upstream import fetch
from store.model.documents import no_progress
from store.model.errors import RelbotError
from store.model.product import Product
from store.rules.configuration.derivation import derive_names

CATALOG = Path(store.catalog.__file__).parent


def config_names(product: Product, repo: str | None) -> str:
    path = rules_file(product, CATALOG)
    if path is None or not product.config.formats:
        raise RelbotError(
            f"The catalog does not say how to read the configuration of {product.title}."
        )
    with tempfile.TemporaryDirectory() as clones:
        if repo is None or not Path(repo).is_dir():
            fetch(product, repo, Path(clones), "", no_progress)
        source = ObjectSource(product, repo, Path(clones), no_progress)
        facts = read_facts(product, load_rules(path, product), source, no_progress)
    table = derive_names(facts, product.config)
    if not table.releases:
        raise RelbotError(f"No release of {product.title} with configuration keys was found.")
    return f"# Made by `python deploy/config_names.py {product.name}`.\n{table.as_text()}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("product", help="the name of its file in the catalog")
    parser.add_argument("--repo", help="a mirror to read instead of the upstream repository")
    arguments = parser.parse_args()
    product = store.catalog.Catalog().product(arguments.product)
    target = CATALOG / "configuration" / f"{product.name}.names"
    try:
        target.write_text(config_names(product, arguments.repo), encoding="utf-8")
    except RelbotError as error:
        sys.exit(str(error))
    print(f"Wrote {target}")


if __name__ == "__main__":
    main()
