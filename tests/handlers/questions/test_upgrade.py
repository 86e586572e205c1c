import pytest

from handlers.model.answer import Listing, Table, first_view
from handlers.model.query import MixedVersions, UpgradePlan, VersionRef
from handlers.model.question import Asker, Place
from handlers.text.plain import as_text, line_text
from store.ingest import loading
from store.model.documents import Upload
from tests.asking import ask, load, news, said, state
from tests.repos import Repo

CONF = (
    b"ClusterName=prod\nSlurmctldHost=head\nSelectType=select/cons_res\nJobCompPass=hunter2\n"
    b"Include gpus.conf\n"
)


@pytest.mark.parametrize(
    ("question", "expected", "fact"),
    [
        (
            "can we go straight from 20.11.9 to 25.05.8",
            "refused",
            "20.11.9 → 22.05.11 → 23.11.11 → 25.05.8",
        ),
        (
            "22.05.11 to 24.05.8 in one step, is that allowed?",
            "refused",
            "from 23.02 and 23.11 only",
        ),
        ("can 23.02.8 be upgraded directly to 24.11.5?", "allowed", "one step"),
        ("can we upgrade to 14.03.1 from 2.5.7 directly?", "allowed", "from 2.5 and 2.6 only"),
        ("do we need an intermediate version between 22.05.11 and 25.05.8?", "refused", "23.11.11"),
        ("is it safe to upgrade from 23.02.8 to 23.11.9?", "allowed", "could stop a daemon"),
        ("is it safe to upgrade from 23.02.8 to 23.11.4?", "allowed", "it loses 1 security fix"),
        ("can we skip 23.02 and 23.11 and go from 22.05 to 24.05?", "refused", "22.05.11 → "),
        ("21.08.8 straight to 23.11.11 ok?", "refused", "2 hops"),
        ("which versions can upgrade directly to 25.05?", None, "from 23.11, 24.05 and 24.11 only"),
        ("is downgrading from 24.11.5 to 24.05.8 supported?", "refused", "unsupported"),
        ("can we upgrade from 21.08.8 to 21.08.9?", "unreleased", "has not been released"),
    ],
)
def test_the_windows_decide_the_way(sample_store, question, expected, fact):
    answer = ask(sample_store, question)
    assert state(answer) == expected
    assert fact in as_text(answer)


def test_the_window_rule_covers_releases_yet_to_come(store):
    load(
        store,
        news(
            {version: ["Fix a leak."] for version in ("28.05.0", "27.11.0", "27.05.0", "26.11.0")}
        ),
    )
    assert "26.05.3 → 27.11.0 → 28.05.0" in said(store, "upgrade 26.05.3 to 28.05.0")


def test_a_plan_covers_the_majors_that_it_skips(sample_store):
    assert "AccountingStoreFlags=job_comment" in said(sample_store, "upgrade 20.11.9 to 22.05.11")


def test_a_plan_leads_with_what_affects_the_clusters_own_settings(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.5")
    ask(sample_store, "cluster config prod", uploads=(Upload("slurm.conf", CONF),))
    text = said(sample_store, "upgrade prod to 23.11.4")
    assert (
        text.index("Your settings")
        < text.index("select/cons_tres")
        < text.index("Security fixes gained")
    )
    assert "TreeWidth (slurm.conf), since 23.11.0" in text
    assert "gpus.conf" in text
    assert "hunter2" not in text


def test_settings_can_be_typed_into_the_question(sample_store):
    answer = ask(
        sample_store,
        "we have SbcastParameters=DestDir=/tmp, what happens from 20.11.9 to 22.05.11?",
    )
    assert [change.text for change in answer.matches] == [
        "Renamed SbcastParameters to BcastParameters."
    ]


def test_the_whole_plan_comes_as_a_checklist(sample_store):
    file = ask(sample_store, "upgrade 20.11.9 to 23.11").file
    text = file.make().decode()
    assert file.name == "upgrade-slurm-20.11.9-to-23.11.11.md"
    assert text.index("Hop 1 of 2: 20.11.9 to 22.05.11") < text.index(
        "Hop 2 of 2: 22.05.11 to 23.11.11"
    )


def test_without_a_target_it_offers_the_smallest_safe_update_and_the_newest_release(store):
    notes = {
        "23.02.8": ["Fix a typo."],
        "23.02.7": ["Fix a crash, a regression in 23.02.6."],
        "23.02.6": ["Close a hole. CVE-2023-41914."],
    }
    load(store, news(notes))
    ask(store, "cluster set prod slurm 23.02.5")
    assert (
        ask(store, "upgrade prod").headline
        == "prod (23.02.5): update to 23.02.7, or move to 26.05.3 in 2 hops"
    )


def test_a_do_not_install_notice_is_in_the_plan(sample_store):
    assert "Do not install" in said(sample_store, "upgrade LoadLeveler from 5.1.0.5 to 5.1.0.12")


def test_with_several_clusters_it_asks_which(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.5")
    ask(sample_store, "cluster set dev slurm 23.11.1")
    answer = ask(sample_store, "can we upgrade to 24.05?")
    assert [each.question for each in answer.suggestions] == [
        "upgrade dev to 24.05",
        "upgrade prod to 24.05",
    ]


def test_an_update_that_brings_a_regression_says_so(store):
    load(
        store,
        news(
            {
                "23.02.9": ["Fix sattach, a regression in 23.02.8."],
                "23.02.8": ["Close CVE-2024-42511."],
            }
        ),
    )
    assert "But it brings 1 regression that this series never fixed" in said(
        store, "upgrade 23.02.7"
    )
    assert ask(store, "upgrade 23.02.7 to 23.02.8").headline.endswith(
        "it brings 1 known regression"
    )


def test_a_warning_about_a_pack_is_found_under_a_later_one(store):
    packs = {
        "17": "Added a README about the PTF 14 incompatibility.",
        "14": "Fixed a hang.",
        "13": "Fixed a leak.",
    }
    text = "".join(
        f"Problems fixed in LoadLeveler 5.1.0.{n} [March {n}, 2013]\n\n• {packs[n]}\n\n"
        for n in packs
    )
    load(store, text, "readme.txt")
    assert "PTF 14" in said(store, "upgrade LL 5.1.0.13 to 5.1.0.14")


def listing(answer, title):
    (found,) = (
        block
        for block in answer.blocks
        if isinstance(block, Listing) and block.title.startswith(title)
    )
    return [line_text(line) for line in found.items]


def follow(store, answer, text):
    return ask(store, text, subject=answer.subject)


def test_without_settings_it_says_which_would_be_fatal_if_set(sample_store):
    answer = ask(sample_store, "upgrade 23.02.8 to 23.11.11")
    stoppers = listing(answer, "What could stop")
    assert stoppers[0].startswith(
        "If slurm.conf has SelectType=select/cons_res, 23.11.0 and later will not start"
    )
    assert f"{len(stoppers)} things could stop a daemon" in answer.headline
    assert "select/none" not in as_text(answer)


def test_an_attached_file_is_judged_at_every_hop(sample_store):
    conf = CONF + b"CacheGroups=0\nSlurmctldPlugstack=nonstop\n"
    answer = ask(sample_store, "upgrade 20.11.9 to 25.05.8", uploads=(Upload("slurm.conf", conf),))
    assert (
        "3 of your settings would stop a daemon; some of your settings were not checked"
        in answer.headline
    )
    assert not answer.repeatable
    runbook = answer.file.make().decode()
    first_hop, second_hop = runbook.split("## Hop ")[1:3]
    assert ("CacheGroups" in first_hop, "cons_res` (" in first_hop) == (True, False)
    assert ("CacheGroups" in second_hop, "cons_res` (" in second_hop) == (False, True)
    assert "hunter2" not in runbook


def test_an_attached_file_that_is_no_configuration_is_named(sample_store):
    upload = Upload("notes.txt", b"Remember to buy milk.\n")
    assert "notes.txt" in said(sample_store, "upgrade 23.02.8 to 23.11.11", uploads=(upload,))


def test_every_count_agrees_with_its_list_and_no_line_runs_them_together(sample_store):
    answer = ask(sample_store, "upgrade 20.11.9 to 25.05.8")
    for block in answer.blocks:
        if isinstance(block, Listing):
            assert block.title.endswith(f"({block.length:,})")
    (table,) = (block for block in answer.blocks if isinstance(block, Table))
    assert sum(int(row[1]) for row in table.rows) == len(listing(answer, "What could stop"))
    assert int(table.rows[0][2]) == len(listing(answer, "To 22.05.11: needs action"))
    assert "Not shown" not in str(first_view(answer.blocks))


def test_a_plan_can_be_narrowed_to_what_stops_one_daemon(sample_store):
    plan = ask(sample_store, "upgrade 23.02.8 to 23.11.11")
    assert "AllowedKmemSpace" in as_text(plan)
    fatal = follow(sample_store, plan, "which of those stop slurmctld from starting")
    assert "could stop slurmctld from starting" in fatal.headline
    assert "Needs action" not in as_text(fatal)
    assert "select/cons_res" in as_text(fatal)
    assert "AllowedKmemSpace" in as_text(fatal)  # the controller reads cgroup.conf too
    assert "select/cons_res" not in as_text(follow(sample_store, fatal, "only the slurmdbd ones"))
    any_daemon = follow(sample_store, plan, "just the fatal ones")
    assert listing(any_daemon, "Will not start") == listing(plan, "What could stop")


@pytest.mark.parametrize(
    ("question", "daemon"),
    [
        ("which of those would stop the controller from starting", "slurmctld"),
        ("which of those stop slurmdbd from starting", "slurmdbd"),
        ("what could stop slurmd starting after 23.02.8 to 23.11.11", "slurmd"),
        ("which of these would stop the daemons starting", "a daemon"),
    ],
)
def test_the_daemon_that_would_not_start_is_the_one_that_is_named(sample_store, question, daemon):
    plan = ask(sample_store, "upgrade 23.02.8 to 23.11.11")
    assert f"could stop {daemon} from starting" in follow(sample_store, plan, question).headline


def test_narrowing_to_a_daemon_keeps_a_fatal_note_that_names_none(store):
    entries = [
        "auth/frob - A key that others can write is now fatal.",
        "slurmd - A missing spool is now fatal.",
    ]
    load(store, news({"31.05.1": entries, "31.05.0": ["Fix a typo."]}))
    text = as_text(
        follow(store, ask(store, "upgrade 31.05.0 to 31.05.1"), "only the slurmctld ones")
    )
    assert "auth/frob" in text
    assert "missing spool" not in text


def test_a_narrowed_plan_gives_each_hops_general_advice_once(sample_store):
    narrowed = follow(
        sample_store, ask(sample_store, "upgrade 22.05.11 to 24.05.8"), "only the slurmdbd ones"
    )
    assert as_text(narrowed).count("Upgrade slurmdbd first") == 1


def test_an_item_of_a_clusters_plan_is_opened_for_that_cluster(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.8")
    items = ask(sample_store, "upgrade prod to 23.11.11").subject.items
    assert {item.start.cluster for item in items if isinstance(item, UpgradePlan)} == {"prod"}


def test_a_target_with_open_holes_is_not_passed_as_harmless(store):
    load(
        store,
        news(
            {
                "31.05.2": ["Close a hole. CVE-2031-1001."],
                "31.05.1": ["Fix a typo."],
                "31.05.0": ["Tidy."],
            }
        ),
    )
    answer = ask(store, "upgrade 31.05.0 to 31.05.1")
    assert answer.headline.endswith("31.05.1 lacks 1 security fix")
    assert "Smallest safe update: 31.05.2" in as_text(answer)
    assert "lacks" not in ask(store, "upgrade 31.05.0 to 31.05.2").headline
    assert ask(store, "can we roll back from 31.05.2 to 31.05.1").headline.endswith(
        "allowed; it loses 1 security fix"
    )


def test_a_narrowed_plan_counts_the_fatal_things_that_it_leaves_out(sample_store):
    plan = ask(sample_store, "upgrade 23.02.8 to 23.11.11")
    left_out = (
        f"This leaves out {len(listing(plan, 'What could stop'))} things that could stop a daemon"
    )
    assert left_out in as_text(follow(sample_store, plan, "only the security ones"))


@pytest.mark.parametrize(("other", "expected"), [("24.05.8", "refused"), ("23.11.4", "allowed")])
def test_two_clusters_that_are_to_work_together_are_judged_against_each_other(
    sample_store, other, expected
):
    ask(sample_store, "cluster set prod slurm 22.05.11")
    ask(sample_store, f"cluster set teach slurm {other}")
    both = MixedVersions(
        product="slurm", asked=(VersionRef(cluster="prod"), VersionRef(cluster="teach"))
    )
    answer = ask(sample_store, "", queries=(both,))
    assert state(answer) == expected
    assert all(version in answer.headline for version in ("22.05.11", other))


def test_one_daemon_at_two_series_is_not_answered_for_the_first_alone(sample_store):
    parts = (("slurmctld", VersionRef("23.02.5")), ("slurmctld", VersionRef("23.11.1")))
    answer = ask(sample_store, "", queries=(MixedVersions(product="slurm", parts=parts),))
    assert state(answer) == "unknown"
    assert "23.11.1" in answer.headline


def test_a_series_that_is_only_under_way_is_called_unreleased(store):
    load(
        store,
        news({"31.11.0": ["Tidy."], "31.05.0": ["Tidy up."]}).replace(
            "31.11.0", "31.11.0 (unreleased)"
        ),
    )
    assert "has not been released" in ask(store, "upgrade 31.05.0 to 31.11").headline


def test_leaving_out_one_daemon_keeps_a_setting_that_stops_another_too(sample_store):
    plan = ask(sample_store, "upgrade 23.02.8 to 23.11.11")
    assert "SelectType=select/cons_res" in as_text(
        follow(sample_store, plan, "anything but the slurmd ones")
    )


def test_a_follow_up_that_changes_nothing_says_so(sample_store):
    plan = ask(sample_store, "upgrade 23.02.8 to 23.11.11")
    assert "only repeats" in as_text(follow(sample_store, plan, "what about 23.11.11 instead"))
    assert "only repeats" not in as_text(follow(sample_store, plan, "what about 24.05 instead"))


def test_a_plan_for_a_pre_release_warns_of_it(store):
    load(
        store, news({"31.11.0": ["Tidy up."], "31.11.0rc1": ["Add a frob."], "31.05.0": ["Tidy."]})
    )
    assert "is a pre-release" in said(store, "upgrade 31.05.0 to 31.11.0rc1")
    assert "pre-release" not in said(store, "upgrade 31.05.0 to 31.11.0")


def test_stored_settings_are_not_set_aside_in_silence(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.5")
    ask(sample_store, "cluster config prod", uploads=(Upload("slurm.conf", CONF),))
    cgroup = Upload("cgroup.conf", b"ConstrainCores=yes\nConstrainDevices=yes\n")
    assert "not those stored for prod" in said(
        sample_store, "upgrade prod to 23.11.11", uploads=(cgroup,)
    )


def test_a_plan_can_be_narrowed_to_a_component_and_its_items_opened(store):
    entries = [
        "slurmdbd - Remove the FrobDays option.",
        "sacct - Remove the --frob option.",
        "slurmdbd - Fix a leak.",
    ]
    load(store, news({"31.05.1": entries, "31.05.0": ["Fix a typo."]}))
    narrowed = follow(store, ask(store, "upgrade 31.05.0 to 31.05.1"), "only the slurmdbd ones")
    assert narrowed.headline == "Slurm 31.05.0 to 31.05.1: 2 changes about slurmdbd"
    assert follow(store, narrowed, "the second one").matches[0].text == "slurmdbd - Fix a leak."


def test_the_runbook_has_the_steps_that_keep_jobs_and_data(sample_store):
    plan = ask(sample_store, "upgrade 22.05.11 to 24.05.8")
    answer = follow(sample_store, plan, "make a change ticket")
    assert answer.headline.startswith("Runbook for Slurm 22.05.11 to 24.05.8")
    text = answer.file.make().decode()
    order = [
        "innodb_buffer_pool_size",
        "## Hop 1",
        "cp -aT",
        "SlurmdTimeout and",
        "slurm_acct_db-22.05.11.sql",
        "slurmdbd -D",
    ]
    order += ["### Checks", "### Rollback", "keeps its old slurmstepd", "## Hop 2", "## Appendix"]
    assert sorted(order, key=text.index) == order
    assert text.count("Before the next hop") == 1


def test_within_a_series_the_runbook_goes_back_in_place(sample_store):
    text = ask(sample_store, "upgrade 23.02.5 to 23.02.8").file.make().decode()
    assert "go back in place" in text
    assert "Rebuild SPANK" not in text


def test_support_for_23_02_ended_later_than_the_rule_says(sample_store):
    assert "Support for 23.02 ended in 2024-11" in said(sample_store, "upgrade 23.02.8 to 23.11.11")


def test_the_notice_tells_users_what_to_change_and_names_no_hole(store):
    entries = [
        f"srun - Remove the --{'x' * n}-mode option of a{n}, b{n}, c{n} and d{n}."
        for n in range(1, 80)
    ]
    entries += ["sbatch - Remove --frob, which let anyone run jobs as root. CVE-2031-1001."]
    entries += ["Remove the FrobDays option of slurmdbd.conf."]
    load(store, news({"31.05.0": entries, "30.11.4": ["Fix a leak."]}))
    ask(store, "cluster set prod slurm 30.11.4")
    answer = ask(store, "announce prod to 31.05")
    text = as_text(answer)
    assert answer.headline == "Slurm on prod will be upgraded to 31.05.0"
    assert len(text) < 4000
    assert all(words in text for words in ("[DATE AND TIME]", "-mode option", "not all of them"))
    assert not any(words in text for words in ("CVE", "--frob", "FrobDays", "30.11.4"))
    assert (
        as_text(
            follow(store, ask(store, "upgrade prod to 31.05"), "write the maintenance announcement")
        )
        == text
    )


def test_a_notice_promises_nothing_where_notes_are_missing(store):
    load(store, news({"23.02.8": ["Fix a leak."], "23.02.5": ["Fix a typo."]}))
    ask(store, "cluster set prod slurm 23.02.5")
    assert "cannot tell" in said(store, "announce prod to 23.02.8")


def test_announce_names_an_unknown_cluster_and_hides_known_ones_from_outsiders(sample_store):
    ask(sample_store, "cluster set prod slurm 23.02.5")
    assert 'no cluster called "zebra" here. You have prod' in said(sample_store, "announce zebra")
    outside = said(
        sample_store, "announce prod to 23.11", asker=Asker("U0GUEST"), place=Place("C0OPEN")
    )
    assert "will be upgraded" not in outside


def test_a_clusters_name_alone_covers_all_that_it_runs(store):
    load(
        store,
        news(
            {
                "31.05.2": ["Fix a typo."],
                "31.05.1": ["Close a hole. CVE-2031-1001."],
                "31.05.0": ["Tidy."],
            }
        ),
    )
    load(
        store,
        "## 2.1.0\n\n- Close a hole. CVE-2031-1002.\n\n## 2.0.0\n\n- Tidy.\n",
        "CHANGELOG.md",
        "frobd",
    )
    for product in ("slurm 31.05.0", "frobd 2.0.0", "lmod 8.7.1"):
        ask(store, f"cluster set prod {product}")
    answer = ask(store, "upgrade prod")
    assert all(
        words in answer.headline
        for words in ("Slurm to 31.05.1", "frobd to 2.1.0", "cannot vouch for Lmod")
    )
    plans = [
        ask(store, suggestion.question).headline.partition(":")[0]
        for suggestion in answer.suggestions
    ]
    assert sorted(plans) == ["prod (Slurm 31.05.0) to 31.05.1", "prod (frobd 2.0.0) to 2.1.0"]
    assert "frobd" not in said(store, "upgrade slurm on prod")


def test_what_was_not_found_in_the_target_never_leads_a_plan(tmp_path, store):
    repo = Repo(tmp_path / "upstream")
    repo.commit({"NEWS": news({"31.05.0": ["Tidy."]})}, "Release")
    repo.tag("slurm-31-05-0-1")
    repo.branch("slurm-31.05")
    fix = {"31.05.1": ["Mask signals in the sleeper."], "31.05.0": ["Tidy."]}
    repo.commit({"NEWS": news(fix), "src/sleeper.c": "int mask;\n"}, "Mask signals in the sleeper")
    repo.tag("slurm-31-05-1-1")
    repo.switch("master")
    repo.commit(
        {
            "NEWS": news({"31.11.0": ["Remove the --frob option."], "31.05.0": ["Tidy."]}),
            "a.c": "a\n",
        },
        "Go",
    )
    repo.tag("slurm-31-11-0-1")
    loading.sync(store, "slurm", str(repo.path))
    answer = ask(store, "upgrade 31.05.1 to 31.11.0")
    assert "Mask signals" in listing(answer, "Not found in 31.11")[0]
    assert "lose" not in answer.headline
    assert "Not found" not in str(
        [getattr(block, "title", "") for block in first_view(answer.blocks)]
    )


def test_a_small_update_hides_nothing_that_may_break(store):
    load(store, news({"31.05.1": ["The queue log is now disabled."], "31.05.0": ["Tidy."]}))
    answer = ask(store, "upgrade 31.05.0 to 31.05.1")
    assert answer.headline.endswith("1 change that may break something")
    assert "queue log" in listing(answer, "Users will notice")[0]


def test_a_cluster_whose_parts_differ_is_planned_from_its_oldest(sample_store):
    ask(sample_store, "cluster set prod slurm 23.11.4")
    ask(sample_store, "cluster set prod slurmd 22.05.11")
    answer = ask(sample_store, "upgrade prod to 24.05")
    assert state(answer) == "refused"
    assert "prod also runs 23.11.4" in as_text(answer)


@pytest.mark.parametrize(
    "question",
    [
        "can prod run with slurmdbd 23.02",
        "can prod roll back to 23.02.8",
        "upgrade prod to 23.02.8",
    ],
)
def test_the_newer_of_a_clusters_two_versions_is_not_overlooked(sample_store, question):
    ask(sample_store, "cluster set prod slurm 23.02.5 23.11.0")
    answer = ask(sample_store, question)
    assert state(answer) == "refused"
    assert "23.11.0" in answer.headline
