import pytest

from handlers.model.query import ApiVersions, VersionRef
from handlers.text.plain import as_text
from tests.asking import ask, load, state


def rows(*pairs):
    cells = (
        f'<tr class="trchange"><td class="tdfield">{a}</td><td class="tdchange">{b}</td></tr>'
        for a, b in pairs
    )
    return f'<table class="tchange">\n{"".join(cells)}\n</table>\n'


def heading(version, plugin, title):
    return f"<h2>Slurm {version}</h2>\n<h3>{plugin}</h3>\n<h4>{title}</h4>\n"


JOB = '.components.schemas["v0.0.41_job"].properties'
PAGE = (
    heading("24.11.0", "openapi/v0.0.39", "Removal notice")
    + "The v0.0.39 plugin has now been removed.\n"
    + heading("24.05.3", "data_parser/v0.0.41", "Modified Fields")
    + rows(
        ("Replaced", '.info.version = "Slurm-24.05.3";'),
        ("Added", '.paths["/slurm/v0.0.41/conf"] = {};'),
        ("Added", '.paths["/slurm/v0.0.41/conf"].get.summary = "Show it";'),
        ("Added", f"{JOB}.segment_size = {{}};"),
        ("Added", f'{JOB}.segment_size.type = "integer";'),
        ("Removed", f"{JOB}.script.deprecated = true;"),
    )
    + heading("23.11.0", "data_parser/v0.0.40", "Shorten the name of the hold flag")
    + rows(
        ("previous path", '.components.schemas."v0.0.40_job".properties.is_held'),
        ("new path", '.components.schemas."v0.0.40_job".properties.on_hold'),
    )
    + heading("23.02.0", "openapi/v0.0.39", "Tell whether a job is held")
    + rows(("new field", '.components.schemas."v0.0.39_job".properties.is_held'))
)


@pytest.fixture
def api_store(store):
    load(store, PAGE, "notes.html")
    return store


@pytest.mark.parametrize(
    ("question", "headline"),
    [
        ("when was the segment_size field added", "segment_size was added in Slurm 24.05.3"),
        ("which release added GET /slurm/.../conf in the API", "/conf was added in Slurm 24.05.3"),
        (
            "what happened to the script field",
            "script was no longer marked deprecated in Slurm 24.05.3",
        ),
        (
            "when was REST API v0.0.39 removed",
            "REST API v0.0.39 was first seen in Slurm 23.02.0 and removed in 24.11.0",
        ),
    ],
)
def test_generated_rows_are_collapsed_into_what_happened(api_store, question, headline):
    assert ask(api_store, question).headline.startswith(headline)


def test_a_fields_history_goes_back_through_its_rename(api_store):
    text = as_text(ask(api_store, "what happened to on_hold"))
    assert "renamed from is_held" in text
    assert "23.02.0 openapi/v0.0.39: added" in text


@pytest.mark.parametrize(
    ("version", "expected"), [("24.05.3", "has"), ("24.11.1", "lacks"), ("22.05.1", "unknown")]
)
def test_which_releases_serve_an_api_version(api_store, version, expected):
    assert state(ask(api_store, f"does {version} serve the v0.0.39 endpoints?")) == expected


def test_generated_rows_stay_out_of_a_releases_changes(api_store):
    assert "Slurm-24.05.3" not in as_text(
        ask(api_store, "what changed between 23.02.0 and 24.05.3")
    )


def test_a_later_version_in_a_backported_path_does_not_date_that_version(store):
    backport = rows(("new field", '.components.schemas."v0.0.40_node".properties.flags'))
    load(
        store,
        PAGE + heading("22.05.5", "openapi/v0.0.38", "Add the node's flags") + backport,
        "notes.html",
    )
    assert "Slurm 23.11.0" in ask(store, "when was REST API v0.0.40 added").headline


def test_a_release_that_lacks_an_api_version_is_told_when_it_went(api_store):
    assert (
        "removed in 24.11" in ask(api_store, "does 24.11.1 serve the v0.0.39 endpoints?").headline
    )


def test_a_path_goes_with_the_api_version_in_it(api_store):
    answer = ask(
        api_store, "GET /slurm/v0.0.39/conf gives a 404. When did that endpoint disappear?"
    )
    assert "removed in 24.11" in answer.headline


def test_a_fields_history_says_whether_the_asked_release_has_it(api_store):
    text = as_text(ask(api_store, "does 23.11.0 have the is_held field in the REST API"))
    assert "Slurm 23.11.0 does not have is_held." in text.splitlines()


def test_a_notice_of_removal_is_quoted_with_its_release(api_store):
    lines = as_text(ask(api_store, "when was v0.0.39 removed")).splitlines()
    assert lines[1] == "> The v0.0.39 plugin has now been removed."
    assert lines[2].startswith("Notes of 24.11.0")


def test_several_releases_and_no_api_version_make_a_matrix(api_store):
    query = ApiVersions(product="slurm", asked=(VersionRef("24.05.3"), VersionRef("24.11.0")))
    lines = as_text(ask(api_store, "", queries=(query,))).splitlines()
    assert "v0.0.39: yes" in lines[1]
    assert "v0.0.39: no" in lines[2]
