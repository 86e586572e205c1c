"""A line of chat in, the reply checked. The notes are the demo's sample."""

import pytest

from handlers.text.plain import as_text
from tests.asking import ask, load, news, said, state


@pytest.mark.parametrize(
    ("question", "headline"),
    [
        ("when was the SIGPIPE bug fixed", "Fixed in Slurm 0.2.17"),
        ("slurm/265", "Fixed in Slurm 0.2.16"),
        (
            "when did a job keeping its licenses after an update get fixed?",
            "Fixed in Slurm 23.11.9 and 24.05.1",
        ),
        ("first version with rl_enable?", "rl_enable was added in Slurm 23.02.0"),
        ("cve 2023-49933", "CVE-2023-49933 is fixed in Slurm 23.02.7 and 23.11.1"),
        ("when did slurm-23-02-7-1 come out", "Slurm 23.02.7 came out on 2023-12-13"),
        ("23.11 release date", "Slurm 23.11.0 came out on 2023-11-21"),
        ("when was 21.08.9 released", "Slurm 21.08.9 has not been released"),
        (
            "when did LL 5.1.0.14 ship for x86",
            "LoadLeveler 5.1.0.14 came out on 2013-03-15 for x86 Linux",
        ),
        (
            "last release on the 21.08 branch?",
            "The latest Slurm 21.08 release as of 2026-08-20 is 21.08.8-2 (2022-05-05)",
        ),
        ("when does 23.11 go EOL", "Support for Slurm 23.11 ended in 2025-05"),
        ("what's in 23.02.7", "Slurm 23.02.7 (2023-12-13) lists 3 changes, 1 of them for security"),
        ("what is in 23.02.3", "The changes of Slurm 23.02.3 are not loaded"),
        ("what is in 23.02.99", "The notes have no Slurm 23.02.99"),
        ("23.02.7..23.02.8", "Slurm 23.02.7 to 23.02.8: 1 security fix"),
        (
            "what changed from 23.02.6 to 23.02.7 in scrontab",
            "Slurm 23.02.6 to 23.02.7: 1 change about scrontab",
        ),
        ("which CVEs does 23.02.6 fix?", "Slurm 23.02.6 (2023-10-11) lists 1 security fix"),
        (
            "what happened to standard_out",
            "standard_out was renamed to standard_output in Slurm 21.08.0 (openapi/v0.0.37)",
        ),
        (
            "mandatory LoadLeveler pack for POWER?",
            (
                "LoadLeveler 5.1.0.6 is marked mandatory for POWER Linux; "
                '5.1.0.7 is marked "do not install"'
            ),
        ),
        ("which platforms is 5.1.0.14 for", "LoadLeveler 5.1.0.14 is for AIX and x86 Linux only"),
        ("what is the latest lustre release", "I have no notes of Lustre"),
        ("btrfs subvolume", "I found nothing about that in the notes"),
    ],
)
def test_the_headline_is_the_answer(sample_store, question, headline):
    assert ask(sample_store, question).headline == headline


@pytest.mark.parametrize(
    ("question", "expected", "fact"),
    [
        (
            "does 23.2.6 have the scrontab skipped month fix",
            "lacks",
            "23.02.7 is the first to have it",
        ),
        ("is the scrontab month fix in 23.02.8?", "has", "23.02.7"),
        ("is the scrontab month fix in 23.11.0", "unknown", "relbot sync slurm"),
        ("We run slurm-23.02.6-1.el8.x86_64, is DisableGPUAcct there?", "lacks", "23.02.7"),
        ("is the licenses fix from 23.11.9 in 24.05.0?", "lacks", "24.05.1"),
        ("is 24.05.0 missing the fix for a job keeping its licenses?", "lacks", "24.05.1"),
        ("does 23.02 have the scrontab month fix?", "has", "23.02.7"),
        ("is select/cons_res still available in 23.11.4", "lacks", "cons_tres"),
        ("is rl_enable in 23.02.99", "unknown", "Nearest in the notes: 23.02.8"),
        (
            "does 24.05.3 have the fix for the backfill reservation deadlock?",
            "unknown",
            "not loaded",
        ),
        ("is 24.05.1 affected by the sattach crash that 24.05.3 fixes?", "unaffected", "24.05.2"),
        ("does 24.05.2 have the sattach crash?", "lacks", "24.05.3"),
        ("any known regressions in 24.05.2?", "lacks", "sattach"),
        ("is 23.02.5 vulnerable to CVE-2023-49933", "lacks", "23.02.7"),
        ("is 23.02.7 safe from CVE-2023-49933?", "has", "has the fix"),
        ("is 23.11.0 patched against CVE-2023-49933? 23.02.7 is.", "lacks", "23.11.1"),
        ("is 23.02.5 exposed to CVE-2031-0001", "unknown", "That is no sign of safety"),
        ("are there open CVEs on 23.02.6?", "lacks", "CVE-2023-49933"),
        ("is 24.05.8 secure?", "unknown", "cannot call it safe"),
        (
            "do we lose anything going from 23.11.9 to 24.05.0?",
            "lacks",
            "first target that loses none is 24.05.2",
        ),
        ("do we lose any fixes from 24.05.8 to 24.11.5?", "unknown", "not loaded"),
        ("did 25.11.0 come out before 24.11.7?", "released", "2025-11-06"),
        ("is 23.11 still supported", "unsupported", "2025-05"),
        ("is 24.05.3 the latest 24.05 release?", "released", "24.05.8"),
        ("can I put LoadLeveler 5.1.0.16 on AIX", "refused", "Blue Gene"),
        (
            "our configuration is in a database, can we install LL 5.1.0.7?",
            "unknown",
            "Do not install",
        ),
        ("would LoadLeveler 5.1.0.7 have the fix for llstatus dumping core?", "lacks", "5.1.0.12"),
    ],
)
def test_a_finding_comes_with_its_evidence(sample_store, question, expected, fact):
    answer = ask(sample_store, question)
    assert state(answer) == expected
    assert fact in as_text(answer)


def test_the_entry_is_quoted_with_its_place(sample_store):
    text = said(sample_store, "when was the SIGPIPE bug fixed")
    assert "slurm/285: Fix srun dying of SIGPIPE." in text
    assert "NEWS, line " in text


def test_a_range_says_what_is_missing_and_how_to_load_it(sample_store):
    answer = ask(sample_store, "what changed between 23.02.2 and 23.02.6")
    assert answer.headline.endswith("some notes are missing")
    assert "of Slurm 23.02.3 and 23.02.4 are not loaded. relbot sync slurm" in as_text(answer)


def test_a_range_lists_a_backport_once_and_nothing_that_the_start_had(sample_store):
    text = said(sample_store, "what changed between 23.02.7 and 24.05.3")
    assert text.count("keeping its licenses") == 1
    assert "CVE-2023-49933" not in text


def test_a_series_that_was_left_behind_is_assumed_exposed(store):
    old = {f"21.08.{patch}": ["Fix a leak."] for patch in range(8, -1, -1)}
    load(store, news({"22.05.10": ["Close a race. CVE-2023-41914."]} | old))
    answer = ask(store, "is 21.08.8 exposed to CVE-2023-41914?")
    assert (state(answer), "assume" in answer.headline) == ("lacks", True)


def test_a_workaround_is_not_called_a_fix(store):
    load(
        store,
        news({"0.2.12": ["Temporary workaround for slurm/223: credentials that fail to decode."]}),
    )
    assert ask(store, "slurm/223").headline == "Worked around in Slurm 0.2.12"


def test_a_history_runs_from_oldest_to_newest(store):
    load(
        store,
        news({"23.11.0": ["Read SLURM_CPUS again."], "22.05.0": ["Stop reading SLURM_CPUS."]}),
    )
    text = said(store, "history of SLURM_CPUS")
    assert text.index("Stop reading") < text.index("Read SLURM_CPUS again")


def test_a_search_that_found_nothing_offers_to_watch(sample_store):
    (suggestion,) = ask(sample_store, "hostname quota zorblax").suggestions
    assert suggestion.question == "watch hostname quota"


@pytest.mark.parametrize(
    ("first", "then", "expected"),
    [
        ("when was the scrontab month bug fixed", "is that in 23.02.6?", "lacks"),
        ("when was the scrontab month bug fixed", "and on prod?", "lacks"),
        ("is 23.02.7 exposed to CVE-2023-49933", "and on prod?", "lacks"),
        ("is 23.02.5 patched against CVE-2023-49933", "what about 23.11.1?", "has"),
        ("are there open CVEs on 24.05.8?", "and prod?", "lacks"),
    ],
)
def test_a_follow_up_keeps_the_subject(sample_store, first, then, expected):
    ask(sample_store, "cluster set prod slurm 23.02.5")
    assert state(ask(sample_store, then, subject=ask(sample_store, first).subject)) == expected


def test_a_new_question_is_not_taken_for_a_follow_up(sample_store):
    subject = ask(sample_store, "when was the SIGPIPE bug fixed").subject
    assert ask(sample_store, "what's in 23.02.7", subject=subject).intent == "release"
