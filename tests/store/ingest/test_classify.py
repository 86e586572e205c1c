import pytest

from store.catalog import Catalog
from store.ingest.classify.breaking import breaks
from store.ingest.classify.component import component_of
from store.ingest.classify.kinds import kind_of
from store.model.changes import ApiChange, DocumentKind, Entry, Kind, Source
from store.model.releases import Release
from store.model.versions import parse_version
from store.rules.references import cves_in, tickets_in

CATALOG = Catalog()
SLURM = CATALOG.product("slurm")


def entry(text, version="31.05.0", scope="", heading="", api=None):
    kind = api.action if api else kind_of(text, scope, heading)
    release = Release("slurm", parse_version(version))
    return Entry(
        release,
        DocumentKind.CHANGES,
        kind,
        text,
        Source("NEWS"),
        scope=scope,
        heading=heading,
        api=api,
    )


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Check the sender of a launch request. CVE-2031-1001.", Kind.SECURITY),
        ("SECURITY BUG: any user could read the spool folder.", Kind.SECURITY),
        ("Close a path traversal in the file browser.", Kind.SECURITY),
        ("Fix a regression in 31.05.1 that let users read the key (CVE-2031-1002).", Kind.SECURITY),
        ("Fix a hang when execve fails.", Kind.FIX),
        (
            (
                "Mend the ARM build, which was broken by a library update made for a small "
                "security issue."
            ),
            Kind.CHANGED,
        ),
        ("CI: Narrow the tokens of workflows for better security.", Kind.CHANGED),
        ("Build system: Fix scanner alerts (security issues 3 and 4).", Kind.FIX),
        ("Disable the web server's security update check.", Kind.CHANGED),
        ("Build system: Fix a security issue with a relative RPATH.", Kind.SECURITY),
        ("CI: Close a command injection in the release script.", Kind.SECURITY),
        (
            "Fix a regression introduced by the 31.05 update that allowed privilege escalation.",
            Kind.SECURITY,
        ),
        ("Fix a crash caused by a security flaw in the parser.", Kind.SECURITY),
        ("Add Multi-Category Security labels for nodes.", Kind.ADDED),
        ("srun - Fix a regression from the 31.05.2 security fix that lost output.", Kind.FIX),
        ("Fix a crash introduced by the fix for CVE-2031-1001.", Kind.FIX),
        ("Revert the change to the order of steps.", Kind.REVERT),
        ("Removed the FrobLevel option.", Kind.REMOVED),
        ("The frob/basic plugin has been removed.", Kind.REMOVED),
        ("AIX is no longer supported.", Kind.REMOVED),
        ("Remove a needless lock from the frob/basic plugin.", Kind.CHANGED),
        ("If a node fails, remove its job_ptr from the queue.", Kind.CHANGED),
        ("Fix a crash when a partition is removed.", Kind.FIX),
        ("Rename FrobLevel to FrobDepth.", Kind.RENAMED),
        ("The --frob option is now deprecated.", Kind.DEPRECATED),
        ("sinfo - Change the default width from 8 to 12.", Kind.DEFAULT),
        ("Add a FrobLevel option, which is 3 by default.", Kind.ADDED),
        ("Do not install 5.2.1 on a shared file system.", Kind.NOTICE),
        ("Do not install this release: it loses state.", Kind.NOTICE),
        ("Do not install this header, which is private.", Kind.CHANGED),
        ("", Kind.CHANGED),
    ],
)
def test_the_kind_follows_from_the_words(text, kind):
    assert kind_of(text) is kind


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("Security", Kind.SECURITY),
        ("Removed", Kind.REMOVED),
        ("Deprecations", Kind.DEPRECATED),
        ("Bugfixes / Transport", Kind.FIX),
        ("New Features", Kind.ADDED),
        ("Bug fixes and enhancements", Kind.CHANGED),
    ],
)
def test_a_heading_decides_where_the_words_do_not(heading, kind):
    assert kind_of("The frob helper", heading=heading) is kind
    assert kind_of("The frob helper", scope=heading) is kind


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Mandatory update: it closes a security hole.", Kind.NOTICE),
        ("Do not install this update, as the frob plugin has been removed.", Kind.NOTICE),
        ("Update for AIX only", Kind.NOTICE),
        ("NOTE: The frob/basic plugin has been removed.", Kind.REMOVED),
        ("This update fixes CVE-2031-1001.", Kind.SECURITY),
    ],
)
def test_a_notice_about_installing_stays_a_notice(text, kind):
    assert kind_of(text, notice=True) is kind


@pytest.mark.parametrize(
    "text",
    [
        "Removed the FrobLevel option.",
        "Plugins must be recompiled for this release.",
        "The frob plugin now requires libfrob 2.",
        'squeue - Change the output of "%f" to whole seconds.',
        "sinfo - Print Unknown instead of an empty field.",
        "Make --frob and --twiddle mutually exclusive.",
        "Steps share their memory. To restore the old behavior, set frob_alone.",
    ],
)
def test_what_may_need_work_from_a_site_breaks(text):
    assert breaks(entry(text))


@pytest.mark.parametrize(
    "text",
    [
        "Fix the output of squeue for long names.",
        "Add a --frob option to srun.",
        "Remove a stray newline from an error message.",
        "Change the format of a debug message.",
        "Modify the --time option to accept weeks.",
        "docs: remove the page about the frob plugin",
    ],
)
def test_fixes_additions_and_inner_workings_do_not_break(text):
    assert not breaks(entry(text))


def test_a_hint_counts_in_a_major_release_but_not_among_maintenance_fixes():
    text = "srun no longer reads its input twice."
    assert breaks(entry(text, "31.05.0"))
    assert not breaks(entry(text, "31.05.3"))


def test_a_heading_of_breaking_changes_counts_but_a_release_that_includes_some_does_not():
    assert breaks(entry("Files are read in reverse order", heading="Breaking changes"))
    assert not breaks(
        entry("Files are read faster", heading="major release (includes breaking changes)")
    )


@pytest.mark.parametrize(
    ("action", "expected"), [(Kind.REMOVED, True), (Kind.CHANGED, True), (Kind.ADDED, False)]
)
def test_a_rest_path_breaks_unless_it_is_new(action, expected):
    assert (
        breaks(entry("field: .jobs.level", api=ApiChange("v0.0.50", action, ".jobs.level")))
        is expected
    )


@pytest.mark.parametrize(
    ("product", "text", "scope", "component"),
    [
        ("slurm", "slurmdbd - Tell slurmctld of new users.", "", "slurmdbd"),
        ("slurm", "Raise a limit in slurmctld.service.", "", "slurmctld"),
        ("slurm", "Show the reason.", "sinfo", "sinfo"),
        ("slurm", "Speed up sorting.", "", ""),
        ("loadleveler", "The LOADL_SCHEDD daemon no longer hangs.", "", "LoadL_schedd"),
    ],
)
def test_the_component_is_the_first_that_is_named(product, text, scope, component):
    assert component_of(entry(text, scope=scope), CATALOG.product(product)) == component


def test_cves_are_found_once_however_they_are_typed():
    text = "cve-2031-1001, CVE‑2031‑1002 and CVE-2031- 1003; again CVE-2031-1001. Not execve 12."
    assert cves_in(text) == ("CVE-2031-1001", "CVE-2031-1002", "CVE-2031-1003")


@pytest.mark.parametrize(
    ("text", "tickets"),
    [
        ("slurm/265: a job was lost (gnats:12)", ["slurm/265", "gnats:12"]),
        ("See bug 4711 and #4712, and bug #4711.", ["4711", "4712"]),
        ("A bug 23.02 brought; job#12; /etc/slurm/20; slurm/23.02", []),
    ],
)
def test_tickets_are_told_from_other_numbers(text, tickets):
    assert tickets_in(text, SLURM) == tickets


def test_a_cve_is_found_at_the_end_of_a_huge_entry():
    assert kind_of("remove a, " * 100_000 + "CVE-2031-1001") is Kind.SECURITY
