"""What relbot can be asked."""

from handlers.model.answer import Answer, Block, Code, Listing, say
from handlers.model.question import Context

QUESTIONS = (
    "when was the SIGPIPE bug fixed",
    "is the scrontab month fix in 23.11.0",
    "which CVEs are open on 23.02.5",
    "what changed between 23.02.5 and 24.05.3 in slurmrestd",
    "can we go straight from 20.11.9 to 25.05.8",
    "when was select/cons_res removed",
    "what happened to standard_out",
)


_COMMANDS = (
    (
        "cluster set NAME PRODUCT VERSION",
        "its name then stands for its version; also cluster list, show, config, log, remove",
    ),
    (
        "cluster set NAME",
        "the same, from pasted or attached rpm -qa, dpkg -l, module avail or spack find",
    ),
    ("upgrade NAME [to VERSION]", "hops, what will stop you, and a runbook"),
    ("announce NAME [to VERSION]", "a draft of the notice for its users"),
    (
        "check [NAME] [against VERSION]",
        "what a release does with its stored settings, or with attached files",
    ),
    ("security report [NAME]", "what is open on your clusters, as a table and a CSV"),
    (
        "digest add weekdays at 9:00 [for NAME]",
        "post what is new here; also digest list, preview, remove",
    ),
    ("watch WORDS", "a DM when a matching entry appears; also unwatch"),
    ("follow PRODUCT", "keep its notes up to date; also unfollow, forget, and ingest with files"),
    ("team here", "let this channel see your clusters; also team off"),
    ("timeline", "releases and support, as a picture"),
    ("status", "what is loaded, and how fresh it is"),
)


def help_answer(_: str, context: Context) -> Answer:
    commands = [(Code(command), f": {purpose}") for command, purpose in _COMMANDS]
    blocks = (
        _questions(),
        Listing("Commands", commands, shown=len(commands)),
        *how_to_start(context),
    )
    return Answer("help", "Ask me about release notes in plain words, or paste a log line", blocks)


def _questions() -> Listing:
    examples = [(Code(question),) for question in QUESTIONS]
    return Listing("Questions to try", examples, shown=len(examples))


def how_to_start(context: Context) -> tuple[Block, ...]:
    if context.library:
        return ()
    sync, ingest = Code("relbot sync slurm"), Code("relbot ingest FILE")
    follow, send = Code("follow slurm"), Code("ingest")
    return (
        say("Load release notes with ", sync, " or ", ingest, "."),
        say("In Slack, an admin can type ", follow, ", or send ", send, " with files."),
    )
