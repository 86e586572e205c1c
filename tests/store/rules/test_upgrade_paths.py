"""Which update to recommend. Dates are Slurm's real ones, which ship in the catalog."""

from itertools import combinations

import pytest

from store.catalog import Catalog
from store.rules.notes import ProductNotes
from store.rules.upgrade_paths import update_for
from tests.asking import change_saying, load, news, release

FEATURE = "Add a way to pause the queue."
BACKPORTED = "Fix reservations that vanish when the controller restarts."
HOLE = "Reject forged messages. CVE-2030-1001."


def notes_with(store, entries, *, advisories=False):
    """Every release of the recent series is loaded, so that no gap decides."""
    labels = [
        label for label in Catalog().product("slurm").tag_dates if label[:2] in ("22", "23", "24")
    ]
    filler = {label: [f"Tidy part {number}."] for number, label in enumerate(labels)}
    load(store, news(dict(reversed((filler | entries).items()))))
    notes = store.library().products["slurm"]
    if advisories:
        return notes
    return ProductNotes(notes.product, notes.releases, notes.changes)


def update(notes, running, words="pause"):
    return update_for(notes, [change_saying(notes, words)], release(notes, running))


@pytest.mark.parametrize(
    ("later", "recommended", "risk"),
    [
        pytest.param({"23.11.3": [HOLE]}, "23.11.3", "security", id="a later security fix"),
        pytest.param(
            {"23.11.4": ["Fix a hang, a regression in 23.11.1."]},
            "23.11.4",
            "regressions",
            id="regression",
        ),
        pytest.param(
            {"23.11.1": [FEATURE, "Do not install 23.11.1, which loses jobs."]},
            "23.11.2",
            "warned_off",
            id="withdrawn",
        ),
        pytest.param(
            {"23.02.8": [BACKPORTED], "23.11.5": [BACKPORTED]},
            "23.11.5",
            "lost",
            id="a fix that the running release has",
        ),
    ],
)
def test_the_first_release_with_a_change_is_not_recommended_while_it_has_a_risk(
    store, later, recommended, risk
):
    found = update(notes_with(store, {"23.11.1": [FEATURE]} | later), "23.02.8")
    assert (found.first.version.label, found.recommended.version.label) == ("23.11.1", recommended)
    assert getattr(found.first_risks, risk)
    assert not found.risks


def test_a_regression_that_comes_after_the_first_release_does_not_move_the_advice(store):
    notes = notes_with(
        store, {"23.11.1": [FEATURE], "23.11.4": ["Fix a hang, a regression in 23.11.3."]}
    )
    found = update(notes, "23.11.0")
    assert found.hops == [found.first] == [found.recommended]


def test_a_vulnerability_that_only_an_advisory_knows_is_a_risk(store):
    found = update(notes_with(store, {"24.11.1": [FEATURE]}, advisories=True), "24.11.0")
    assert "CVE-2025-43904" in [
        assessment.vulnerability.id for assessment in found.first_risks.security
    ]
    assert (
        found.recommended.version >= release(store.library().products["slurm"], "24.11.5").version
    )


def test_a_distant_update_comes_with_its_hops(store):
    found = update(notes_with(store, {"24.11.1": [FEATURE]}), "22.05.3")
    assert [stop.version.label for stop in found.hops] == ["23.11.11", "24.11.1"]


def test_missing_notes_lead_to_the_latest_release_of_the_series(store):
    load(store, news({"23.11.1": [FEATURE], "23.11.0": ["Add a flag."]}))
    found = update(store.library().products["slurm"], "23.11.0")
    assert found.recommended.version.label == "23.11.11"
    assert found.first_risks.unloaded


def test_a_change_that_never_came_out_has_no_update(store):
    assert update(notes_with(store, {"24.11.99": [FEATURE]}), "24.11.0") is None


def test_a_series_that_never_got_a_security_fix_is_not_called_clean(store):
    found = update(
        notes_with(store, {"22.05.4": [FEATURE], "24.11.5": [HOLE], "23.11.11": [HOLE]}), "22.05.3"
    )
    assert found.recommended.version.series_label == "22.05"
    assert "CVE-2030-1001" in [assessment.vulnerability.id for assessment in found.still_open]


def test_the_quick_way_to_a_moves_losses_finds_what_the_whole_move_does(sample_store):
    notes = sample_store.library().products["slurm"]
    finals = notes.releases.finals()[-60:]
    moves_that_lose = 0
    for start, target in combinations(finals, 2):
        whole, quick = notes.move(start, target), notes.losses(start, target)
        assert (quick.lost, quick.maybe_lost) == (whole.lost, whole.maybe_lost)
        moves_that_lose += bool(whole.lost)
    assert moves_that_lose
