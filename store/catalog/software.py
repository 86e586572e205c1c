"""The names of software that turns up in questions with a version of its own."""

from functools import cache
from pathlib import Path

_WITHOUT_PRODUCT_FILE = """
    alma almalinux autoconf automake centos cuda curl debian el fedora gcc glibc gtk hdf5 kernel
    linux lua mariadb mpi mysql nccl nvml openssl perl python rhel rocky rocm sles systemd ubuntu
"""


@cache
def software_names() -> frozenset[str]:
    """In lower case. The built-in products are among them."""
    products = [path.stem for path in Path(__file__).parent.glob("*.toml")]
    return frozenset([*_WITHOUT_PRODUCT_FILE.split(), *products])
