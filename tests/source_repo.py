"""A small made-up repository in Slurm's layout, whose source changes over five releases."""

from store.ingest import loading
from store.store import Store
from tests.asking import news
from tests.repos import Repo

RELEASES = ("22.05.0", "22.05.1", "23.02.0", "23.02.1", "23.11.0")
NOTES = {
    "23.11.0": [
        "Remove select/old_fit; use select/best_fit instead.",
        "Turn the RetryWindow key off for good.",
        "sbatch - Let --spread-out alternate between racks.",
    ],
    "23.02.1": ["Fix a crash when --spread-out is given twice."],
    "23.02.0": ["sbatch - Add --spread-out.", "sacct - Rename the Waited field to Queued."],
    "22.05.1": ["Fix 'lost the thread of the queue' being logged for idle nodes."],
    "22.05.0": ["Tidy the build."],
}


def tag_of(release):
    return f"slurm-{release.replace('.', '-')}-1"


def source_at(release):
    """The files of a release. None deletes one."""

    def between(first, end, text):
        return text if first <= release < end else ""

    def since(first, text):
        return between(first, "99", text)

    def until(end, text):
        return between("0", end, text)

    return {
        "NEWS": news(
            {version: entries for version, entries in NOTES.items() if version <= release}
        ),
        "src/common/read_config.c": (
            "s_p_options_t slurm_conf_options[] = {\n"
            '\t{"SchedulerParameters", S_P_STRING},\n\t{"SelectType", S_P_STRING},\n'
            '\t/* {"NeverReal", S_P_STRING}, */\n'
            + until("23.11", '\t{"RetryWindow", S_P_UINT16},\n')
            + since("23.11", '\t{"RetryWindow", S_P_UINT16, _defunct_option},\n')
            + since("23.02", '\t{"QuietHours", S_P_STRING},\n')
            + "\t{NULL}\n};\n\nstatic int _parse_partition(void)\n{\n"
            "\tstatic s_p_options_t _partition_options[] = {\n"
            + since("23.02", '\t\t{"Colour", S_P_STRING},\n')
            + '\t\t{NULL}\n\t};\n\terror("Parsing error at unrecognized key: %s", key);\n}\n'
        ),
        "src/common/slurm_opt.c": (
            'static slurm_cli_opt_t opt_name = {\n\t.name = "job-name",\n'
            "\t.set_func = set_name,\n};\n"
            + since(
                "23.02",
                (
                    'static slurm_cli_opt_t o = {\n\t.name = "spread-out",\n'
                    "\t.set_func_sbatch = f,\n};\n"
                ),
            )
        ),
        "src/sinfo/opts.c": (
            'static struct option long_options[] = {\n\t{"long", no_argument, 0, 1},\n'
            + until("23.11", '\t{"wide", optional_argument, 0, 2},\n')
            + since("23.11", '\t{"wide", no_argument, 0, 2},\n')
            + '\t{"json", optional_argument, 0, 3},\n};\n'
        ),
        "src/common/slurm_protocol_defs.c": (
            "extern char *node_state_string(uint32_t state)\n{\n"
            + since("23.02", '\tif (state)\n\t\treturn "NAPPING";\n')
            + '\treturn "IDLE";\n}\n'
        ),
        "src/plugins/data_parser/v0.0.7/api.c": until("23.11", "int api;\n") or None,
        "src/lua/slurm_lua.c": since(
            "23.02", 'void get(void)\n{\n\txstrcmp(name, "nap_time");\n}\n'
        )
        or None,
        "slurm/slurm_naps.h": since("23.11", "#define NAP_MAX 3\n") or None,
        "doc/man/man8/snapd.8": since("23.02", ".SH OPTIONS\n") or None,
        "src/sacct/sacct.c": (
            "print_field_t fields[] = {\n"
            + until("23.02", '\t{10, "Waited", print_fields_time, 1},\n')
            + since("23.02", '\t{10, "Queued", print_fields_time, 1},\n')
            + "};\n"
        ),
        "src/slurmctld/queue.c": (
            "static void _tune(void)\n{\n"
            '\tif (xstrcasestr(params, "greedy"))\n\t\tgrab();\n'
            '\tif (xstrcasestr(params, "queue_depth="))\n\t\ttune();\n'
            + since(
                "23.02.0",
                '\tif (xstrcasestr(params, "lazy_start"))\n\t\tgetenv("SLURM_LAZY_START");\n',
            )
            + "}\n\nextern void walk_queue(job_record_t *job)\n{\n"
            + between(
                "22.05.1",
                "23.11",
                '\terror("%s: %pJ lost the thread of the queue "\n'
                '\t      "after %"PRIu64" steps", __func__, job, n);\n',
            )
            + '\tinfo("unknown type");\n\terror("Job was turned away: %m");\n}\n'
        ),
        "src/common/slurm_errno.c": (
            "slurm_errtab_t slurm_errtab[] = {\n\t{ ERRTAB_ENTRY(ESLURM_NO_ROOM),\n"
            '\t  "No node has room for this request" },\n};\n'
        ),
        "src/plugins/select/best_fit/fit.c": "int fit;\n",
        "src/plugins/select/common/shared.c": "int shared;\n",
        "src/plugins/select/old_fit/fit.c": until("23.11", "int fit;\n") or None,
        "slurm/slurm.h": (
            "#define QUEUE_MAX 10\n"
            + until("23.11", "typedef struct queue *queue_t;\n")
            + since("23.11", "typedef struct queue queue_t;\n")
            + until("23.02", "extern int slurm_wake(int node);\n")
            + between("23.02", "23.11", "extern int slurm_wake(long node);\n")
            + since("23.11", "extern int slurm_wake(char *node);\n")
            + "typedef struct job_form {\n\tchar *name;\n"
            + until("23.02", "\tchar *wishes; /* a list */\n")
            + "} job_form_t;\n"
            + since("23.02", "extern int slurm_peek_queue(queue_t *queue, int depth);\n")
        ),
        "doc/man/man1/sbatch.1": (
            ".SH OPTIONS\n.TP\n\\fB\\-J\\fR, \\fB\\-\\-job\\-name\\fR=<\\fIname\\fR>\nNames it.\n"
            + since("23.11", "With RANDOM, one is made up.\n")
        ),
        "doc/man/man1/sinfo.1": ".SH OPTIONS\n",
        "doc/man/man1/sacct.1": ".SH OPTIONS\n",
        "doc/man/man5/slurm.conf.5": (
            '.TH slurm.conf\n.SH "PARAMETERS"\n.TP\n\\fBSchedulerParameters\\fR\n'
            "Tunes the queue.\n.RS\n"
            ".TP\n\\fBgreedy\\fR\nTake all that is free.\n"
            ".TP\n\\fBqueue_depth\\fR=#\nHow many jobs are looked at.\n"
            + until("23.02", "The default is 100.\n")
            + since("23.02", "The default is 500.\n")
            + since(
                "23.11",
                (
                    ".TP\n\\fBlazy_start\\fR\nStart jobs late.\n.TP\n\\fBpaper_only\\fR\n"
                    "Is only here.\n"
                ),
            )
            + ".RE\n"
        ),
    }


def commit_release(repo, release, message="Prepare a release"):
    files = source_at(release)
    repo.commit(
        {name: text for name, text in files.items() if text or (repo.path / name).exists()}, message
    )
    repo.tag(tag_of(release))


def source_repo(path, releases=RELEASES):
    repo = Repo(path)
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    for release in releases:
        if release == "23.02.0":
            repo.commit({"src/api/peek.c": "int peek;\n"}, "Offer slurm_peek_queue() to clients")
        commit_release(repo, release)
    return repo


def synced_store(folder):
    store = Store(folder / "relbot.db")
    loading.sync(store, "slurm", str(source_repo(folder / "upstream").path))
    return store
