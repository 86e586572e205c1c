import pytest

from store.rules.version_mentions import versions_in


@pytest.mark.parametrize(
    ("text", "versions"),
    [
        ("we run slurm-23.02.7-1.el8.x86_64.", ["23.02.7"]),
        ("slurm-slurmd-24.05.1-1.el9", ["24.05.1"]),
        ("23.2.7", ["23.02.7"]),
        ("the tag slurm-22-05-11-1", ["22.05.11"]),
        ("21.08.8-2, but 22.05.8-4+deb12u3", ["21.08.8-2", "22.05.8"]),
        ("23.11.0-0rc1 or 2.4.0.rc1", ["23.11.0rc1", "2.4.0rc1"]),
        ("from 22.05.11: what then", ["22.05.11"]),
        ("v0.0.39 with glibc 2.43 and hwloc 2.5", []),
        ("after taking pmix to 2.6.1 and lustre to 2.5.3", []),
        ("[2024-08-17T03:41:56.207] [118273.0] node 10.2.0.17@o2ib", []),
    ],
)
def test_versions_are_found_as_people_paste_them(sample_store, text, versions):
    notes = sample_store.library().products["slurm"]
    assert [
        str(mention.version) for mention in versions_in(text, notes.product, notes.releases)
    ] == versions


def test_two_numbers_name_a_series(sample_store):
    notes = sample_store.library().products["slurm"]
    mentions = versions_in("23.02, 23.11.x and 24.05.0", notes.product, notes.releases)
    assert [mention.is_series for mention in mentions] == [True, True, False]


@pytest.mark.parametrize("text", ["PTF 12", "ptf12", "fix pack 12", "service pack 12"])
def test_a_pack_is_named_by_its_last_number(sample_store, text):
    notes = sample_store.library().products["loadleveler"]
    assert [
        str(mention.version) for mention in versions_in(text, notes.product, notes.releases)
    ] == ["5.1.0.12"]


@pytest.mark.parametrize(
    ("text", "build"),
    [
        ("munge-libs-0.5.13-14.el9_7.x86_64", "0.5.13-14.el9_7"),
        ("libmunge2_0.5.15-2+deb12u1_amd64.deb", "0.5.15-2+deb12u1"),
        ("munge 0.5.14-6ubuntu0.1", "0.5.14-6ubuntu0.1"),
        ("munge-0.5.13-1.x86_64", ""),
    ],
)
def test_a_distributions_build_is_kept_whole(store, text, build):
    assert [mention.build for mention in versions_in(text, store.catalog.find("munge"), None)] == [
        build
    ]


@pytest.mark.parametrize(
    ("product", "text", "versions"),
    [
        pytest.param("openmpi", "Open MPI 4.1.6", ["4.1.6"], id="a word of its own title"),
        pytest.param("mpich", "MPI 4.1", [], id="the standard is not MPICH"),
        pytest.param("loadleveler", "on EL 6.2", [], id="letters within its name"),
    ],
)
def test_only_a_whole_word_of_a_products_name_claims_a_version(store, product, text, versions):
    mentions = versions_in(text, store.catalog.find(product), None)
    assert [str(mention.version) for mention in mentions] == versions
