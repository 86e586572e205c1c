import pytest

from handlers.text.plain import as_text
from store.model.documents import Upload
from tests.asking import ask, said, state

OTHER_RPMS = "".join(f"libthing{number}-1.{number}-3.el9.x86_64\n" for number in range(120))
WHOLE_SYSTEM = OTHER_RPMS + "".join(
    f"{name}-1.0-1.el9.x86_64\n" for name in ("bash", "filesystem", "glibc", "rpm", "setup")
)
DNF = """Installed Packages
munge.x86_64     0.5.13-13.el9      @appstream
Available Packages
munge.x86_64     0.5.13-14.el9_7    appstream
apptainer.x86_64 1.3.6-1.el9        epel
"""
RPM = (
    "munge-libs-0.5.13-14.el9_7.x86_64\nmunge-0.5.13-14.el9_7.x86_64\n"
    "slurm-slurmd-23.02.7-1.el9.x86_64\n"
)
DPKG = """||/ Name             Version            Architecture Description
+++-================-==================-============-===========
ii  bash             5.2.15-2+b7        amd64        a shell
ii  libmunge2:amd64  0.5.15-2+deb12u1   amd64        a library
rc  libpmix2:amd64   4.2.2-1            amd64        removed, with its configuration left
hi  openmpi-bin      1:4.1.4-3+b1       amd64        held
"""
MODULES = """---------- /opt/modulefiles ----------
   OpenMPI/4.1.5-GCC-12.3.0 (D)    mpi/openmpi/5.0.3    pmix/3.2.3(default)   pmix/4.2.9
   gcc/12.2.0                      slurm/current
"""
SPACK = """-- linux-rocky9-zen3 / gcc@12.2.0 ----------
hwloc@2.9.1  openmpi@4.1.6%gcc@12.2.0  zlib@1.3
==> 3 installed packages
"""


def runs(store):
    (cluster,) = store.site.clusters()
    return sorted(
        f"{installation.product} {installation.label}" for installation in cluster.installations
    )


def attach(store, listing):
    return ask(store, "cluster set prod", uploads=(Upload("list.txt", listing.encode()),))


LISTINGS = [
    (RPM, ["munge 0.5.13-14.el9_7", "slurm 23.02.7-1.el9"]),
    (DPKG, ["munge 0.5.15-2+deb12u1", "openmpi 4.1.4-3+b1"]),
    (MODULES, ["openmpi 4.1.5", "openmpi 5.0.3", "pmix 3.2.3", "pmix 4.2.9"]),
    (SPACK, ["hwloc 2.9.1", "openmpi 4.1.6"]),
    ("slurm-wlm 22.05.8\n", ["slurm 22.05.8"]),
    ("pmix-3.2.3-3.el9.x86_64", ["pmix 3.2.3-3.el9"]),
    ("Installed Packages\nmunge.x86_64   0.5.13-13.el9   @appstream\n", ["munge 0.5.13-13.el9"]),
    ("libmunge2/stable,now 0.5.15-2 amd64 [installed]\n", ["munge 0.5.15-2"]),
    ("ii\xa0 \x1b[01;31m\x1b[Kmunge\x1b[m\x1b[K  0.5.15-2  amd64  a daemon\n", ["munge 0.5.15-2"]),
    (DNF, ["munge 0.5.13-13.el9"]),
    ("Installed packages\nmunge.x86_64 0.5.13-13.el9 appstream\n", ["munge 0.5.13-13.el9"]),
    ("slurm_23_02-23.02.7-150300.7.17.1.x86_64\n", ["slurm 23.02.7-150300.7.17.1"]),
    ("slurm23.02-client-23.02.7-100881_cm10.0.x86_64\n", ["slurm 23.02.7-100881_cm10.0"]),
    (
        "-- linux-rocky9-zen3 / gcc@12.2.0 --\nslurm@23-02-7-1  pmix@4.2.9\n",
        ["pmix 4.2.9", "slurm 23.02.7"],
    ),
    (
        "---- /opt/modulefiles ----\n"
        "slurm/slurm/23.02.7  openmpi/gcc/64/4.1.2  hdf5/openmpi/1.10.7\n"
        "pmix-4.2.9-gcc-9.3.0-abcdefg  fftw3/mpich/gcc/64/3.3.8\n",
        ["openmpi 4.1.2", "pmix 4.2.9", "slurm 23.02.7"],
    ),
]


@pytest.mark.parametrize(("listing", "expected"), LISTINGS)
def test_an_attached_listing_gives_the_catalogs_products(sample_store, listing, expected):
    attach(sample_store, listing.replace("\n", "\r\n"))
    assert runs(sample_store) == expected


@pytest.mark.parametrize(("listing", "expected"), LISTINGS)
@pytest.mark.parametrize("line_break", ["\n", " "])
def test_so_does_a_pasted_one_with_or_without_its_line_breaks(
    sample_store, listing, expected, line_break
):
    ask(sample_store, f"cluster set prod\n{listing}".replace("\n", line_break))
    assert runs(sample_store) == expected


def test_it_says_what_it_passed_over_and_keeps_none_of_that(sample_store):
    text = as_text(attach(sample_store, MODULES + OTHER_RPMS))
    assert "slurm current" in text
    assert "121 packages of other software" in text
    assert b"libthing" not in b"".join(
        file.read_bytes() for file in sample_store.folder.glob("*.db*")
    )


def test_a_whole_listing_drops_what_was_uninstalled_but_not_the_modules(sample_store):
    attach(sample_store, RPM + WHOLE_SYSTEM)
    attach(sample_store, "pmix/4.2.9")
    answer = attach(sample_store, "slurm-23.02.8-1.el9.x86_64\n" + WHOLE_SYSTEM)
    assert runs(sample_store) == ["pmix 4.2.9", "slurm 23.02.8-1.el9"]
    assert answer.headline == "Noted 1 product on prod: 2 changed"
    assert "not installed" in as_text(answer)


@pytest.mark.parametrize(
    ("listing", "version"),
    [
        ("apptainer-1.3.0~rc.2-1.el9.x86_64", "1.3.0rc.2"),
        ("openmpi-4.1.7a1-1.2310055.x86_64", "4.1.7a1"),
        ("ii  hwloc  2.10.0+really2.9.1-1  amd64  a tool", "2.9.1"),
        ("slurm\t0.4.4-1\nmunge\t0.5.15-2\n", "0.5.15"),
        ("apptainer version 1.3.4-1.el9", "1.3.4"),
        ("munge-0.5.15 (2022-06-22)", "0.5.15"),
    ],
)
def test_a_package_is_not_taken_for_a_later_version_or_a_namesake(sample_store, listing, version):
    attach(sample_store, listing)
    assert [
        installation.version for installation in sample_store.site.clusters()[0].installations
    ] == [version]


def test_pending_updates_are_not_taken_for_installed(sample_store):
    attach(sample_store, "munge-0.5.13-13.el9.x86_64")
    answer = attach(
        sample_store, "Last metadata expiration check\n\nmunge.x86_64  0.5.13-14.el9_7  appstream\n"
    )
    assert "not show it as installed: munge 0.5.13-14.el9_7" in answer.headline
    assert runs(sample_store) == ["munge 0.5.13-13.el9"]


def test_a_package_that_is_named_like_a_product_is_not_passed_over_in_silence(sample_store):
    assert "acme-pmix 4.1.3-1.el9" in as_text(
        attach(sample_store, RPM + "acme-pmix-4.1.3-1.el9.x86_64")
    )


def test_a_paste_may_include_the_prompts(sample_store):
    ask(sample_store, "cluster set prod\n[root@head ~]# sinfo -V\nslurm 23.02.7\n[root@head ~]#")
    assert runs(sample_store) == ["slurm 23.02.7"]


@pytest.mark.parametrize("rest", ["", OTHER_RPMS], ids=["filtered", "cut short"])
def test_a_partial_listing_leaves_the_other_products_alone(sample_store, rest):
    attach(sample_store, RPM)
    attach(sample_store, "slurm-23.02.8-1.el9.x86_64\n" + rest)
    assert runs(sample_store) == ["munge 0.5.13-14.el9_7", "slurm 23.02.8-1.el9"]


def test_the_same_listing_again_changes_and_logs_nothing(sample_store):
    attach(sample_store, RPM)
    assert attach(sample_store, RPM).headline.endswith("nothing changed")
    assert len(sample_store.site.log("prod")) == 2


@pytest.mark.parametrize("listing", ["", "error: rpmdb open failed", OTHER_RPMS])
def test_a_listing_with_nothing_known_in_it_changes_nothing(sample_store, listing):
    attach(sample_store, RPM)
    assert "changed nothing" in attach(sample_store, listing).headline
    assert len(runs(sample_store)) == 2


def test_a_typed_version_replaces_and_says_what(sample_store):
    ask(sample_store, "cluster set prod pmix 3.2.3 4.2.5")
    assert ask(sample_store, "cluster set prod pmix 5.0.3").headline.endswith(
        "in place of 3.2.3 and 4.2.5"
    )
    assert runs(sample_store) == ["pmix 5.0.3"]


def test_a_daemon_may_run_another_version_and_the_worst_counts(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.8")
    ask(sample_store, "cluster set prod slurmd 23.02.5")
    answer = ask(sample_store, "is prod exposed to CVE-2023-49933")
    assert (state(answer), "slurmd 23.02.5" in answer.headline) == ("lacks", True)
    assert "slurmd 23.02.5" in said(sample_store, "can prod run with slurmdbd 23.11")


@pytest.mark.parametrize(
    "question",
    ["what changed between prod and 23.11.1", "what do we lose going from prod to 24.05.0"],
)
def test_a_move_says_which_of_several_versions_it_leaves_out(sample_store, question):
    ask(sample_store, "cluster set prod slurm 23.02.8 23.11.9")
    assert "prod also runs 23.11.9" in said(sample_store, question)


def test_the_contents_of_a_cluster_with_several_versions_are_those_of_its_oldest(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.8 23.11.9")
    answer = ask(sample_store, "what is in prod")
    assert answer.headline.startswith("Slurm 23.02.8")
    assert "prod also runs 23.11.9" in as_text(answer)


@pytest.mark.parametrize("more", ["munge 0.5.13", "and munge 0.5.13", "munge-0.5.13", "widget 1.2"])
def test_a_second_products_version_is_not_taken_for_the_firsts(sample_store, more):
    answer = ask(sample_store, f"cluster set prod slurm 23.02.5 {more}")
    assert "Set one product at a time" in answer.headline
    assert not sample_store.site.clusters()


@pytest.mark.parametrize("versions", ["3.2.3, 4.2.5", "3.2.3 and 4.2.5", "3.2.3 pmix 4.2.5"])
def test_several_versions_may_be_joined_by_words(sample_store, versions):
    ask(sample_store, f"cluster set prod pmix {versions}")
    assert runs(sample_store) == ["pmix 3.2.3", "pmix 4.2.5"]
