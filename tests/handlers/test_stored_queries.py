import json
from dataclasses import FrozenInstanceError, fields, replace
from typing import get_args

import pytest

from handlers.model.query import ProductQuery, Query, ReleaseDate, SupportStatus, VersionRef
from handlers.stored_queries import dump_query, load_query

VALUES = {
    "product": "slurm",
    "topic": "",
    "ids": ("CVE-2023-49933",),
    "asked": (VersionRef("23.02.7"),),
    "start": VersionRef(cluster="prod"),
}
PRODUCT_QUERIES = [kind for kind in get_args(Query) if issubclass(kind, ProductQuery)]


@pytest.mark.parametrize("kind", PRODUCT_QUERIES)
def test_a_query_comes_back_as_the_kind_that_was_stored(store, kind):
    names = {field.name for field in fields(kind)}
    query = kind(**{name: value for name, value in VALUES.items() if name in names})
    stored = json.dumps(dump_query(query, store))
    assert {load_query(json.loads(stored))} == {query}


def test_kinds_that_add_no_field_are_still_distinct_frozen_values():
    query = ReleaseDate(product="slurm")
    assert query != SupportStatus(product="slurm")
    assert replace(query, product="munge") == ReleaseDate(product="munge")
    with pytest.raises(FrozenInstanceError):
        query.product = "munge"
