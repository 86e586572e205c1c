import pytest

from store.catalog import Catalog
from store.model.product import Product

CATALOG = Catalog()


def found(text, also=()):
    return [
        (mention.product.name, text[mention.start : mention.end])
        for mention in CATALOG.mentions(text, also)
    ]


@pytest.mark.parametrize(
    ("text", "product", "written"),
    [
        ("is SLURM affected?", "slurm", "SLURM"),
        ("we run slurm.", "slurm", "slurm"),
        ("(Slurm's notes)", "slurm", "Slurm's"),
        ("'slurm' hangs", "slurm", "slurm"),
        ("İİ slurm", "slurm", "slurm"),
        ("Open MPI 4.1.6", "openmpi", "Open MPI"),
        ("open-mpi or nothing", "openmpi", "open-mpi"),
        ("flux-sched crashes", "flux-sched", "flux-sched"),
        ("the PMIx Reference RunTime Environment", "prrte", "PMIx Reference RunTime Environment"),
        ("warewulf4 images", "warewulf", "warewulf4"),
        ("slurm23.02", "slurm", "slurm"),
    ],
)
def test_a_name_is_found_as_a_word(text, product, written):
    assert found(text) == [(product, written)]


@pytest.mark.parametrize(
    ("text", "product", "package"),
    [
        ("munge-libs-0.5.13-14.el9.x86_64", "munge", "munge-libs"),
        ("is slurm-23.02.7-1 safe", "slurm", "slurm"),
        ("slurm-slurmd.x86_64   23.02.7-1.el9", "slurm", "slurm-slurmd"),
        ("slurm-wlm_22.05.8-4+deb12u3_amd64.deb", "slurm", "slurm-wlm"),
        ("libmunge2:amd64 0.5.15-2", "munge", "libmunge2"),
        ("openmpi5-gnu13-ohpc-5.0.5", "openmpi", "openmpi5-gnu13-ohpc"),
        ("mpi/openmpi/4.1.6", "openmpi", "openmpi"),
        ("pmix@4.2.5", "pmix", "pmix"),
        ("flux-sched-0.30.0", "flux-sched", "flux-sched"),
    ],
)
def test_a_name_is_found_as_a_package(text, product, package):
    assert found(text) == [(product, package)]


@pytest.mark.parametrize(
    "text",
    [
        "auth/slurm",
        "auth/munge 23.11",
        "slurm.conf",
        "slurm-4711.out",
        "slurmctld 23.02.7",
        "slurm_load_jobs",
        "MpiDefault=pmix",
        "--mpi=pmix_v4",
        "python3-munge-1.0",
        "we'll see",
        "nodes start on demand",
    ],
)
def test_part_of_something_else_is_no_mention(text):
    assert found(text) == []


def test_mentions_come_in_the_order_of_the_text():
    assert [name for name, _ in found("prrte 3.2.5, PMIx and prrte")] == ["prrte", "pmix", "prrte"]


def test_a_product_without_a_file_is_found_when_given():
    others = [
        Product(name="my-tool", title="My Tool"),
        Product(name="munge-debian", title="munge-debian"),
    ]
    assert found("my tool and munge-debian 0.5.15-2", others) == [
        ("my-tool", "my tool"),
        ("munge-debian", "munge-debian"),
    ]
