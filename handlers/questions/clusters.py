"""What a cluster runs, and the offer to record that it runs something else."""

from handlers.model.answer import Answer, Block, Code, Listing, Suggestion, note, say
from handlers.model.query import (
    ChangesBetween,
    LostChanges,
    OneStepReach,
    Query,
    RecordUpgrade,
    ReleaseContents,
    ShowCluster,
    clusters_of,
)
from handlers.model.question import Context
from handlers.text.cluster_status import installation_statuses
from handlers.text.status_table import one_cluster_blocks, status_blocks
from handlers.text.wording import how_many_to_show, listed, short_list
from store.model.clusters import Cluster, installations_on
from store.model.configuration import Setting


def show_clusters(query: ShowCluster, context: Context) -> Answer:
    names = clusters_of(query)
    clusters = [cluster for cluster in context.clusters if cluster.name in names or not names]
    if not clusters:
        why = say(
            "An admin adds one with ",
            Code("cluster set"),
            ". I speak of them only to admins and in team channels.",
        )
        return Answer("cluster", "I know no cluster here", (why,), "none")
    installations = installations_on(clusters)
    statuses = installation_statuses(context.library, installations)
    today = context.now.date()
    if len(clusters) == 1:
        headline = f"{clusters[0].name} runs {short_list([status.title for status in statuses])}"
        blocks = [*one_cluster_blocks(statuses, today), *_stored_settings(clusters[0])]
    else:
        headline = f"What {short_list([cluster.name for cluster in clusters])} run"
        blocks = [
            *status_blocks(statuses, today, ""),
            note(Code("cluster show NAME"), " gives its stored settings."),
        ]
    return Answer("cluster", headline, tuple(blocks), about_site=True)


def offer_to_record(query: RecordUpgrade, context: Context) -> Answer:
    """A sentence may be misread, so nothing is recorded until the command is given."""
    product = context.notes(query).product
    end = context.target(query, query.end)
    if not (query.start and query.start.cluster and end) or end.is_series or end.cluster:
        how = say("To record it, type ", Code(f"cluster set NAME {product.name} VERSION"), ".")
        return Answer("cluster", "I need the cluster's name and its exact version", (how,), "none")
    name = query.start.cluster
    recorded = [target.label for target in context.targets(query, [query.start])]
    if recorded == [end.label]:
        return Answer("cluster", f"{name} is already recorded as running {end.name}")
    words = ["cluster set", name, product.name, end.build or end.label, end.platform]
    command = " ".join(filter(None, words))
    was = ""
    if recorded:
        was = f"I have it on {listed(recorded)}. "
    return Answer(
        "cluster",
        f"Shall I record that {name} runs {end.name}?",
        (say(f"{was}To confirm: ", Code(command)),),
        suggestions=(Suggestion("Record it", command),),
    )


def _stored_settings(cluster: Cluster) -> list[Block]:
    blocks: list[Block] = []
    for file in cluster.configs:
        settings = [(Code(text),) for text in dict.fromkeys(map(_written, file.settings)) if text]
        title = f"Stored from {cluster.name}'s {file.name} ({len(settings)})"
        blocks.append(Listing(title, settings, how_many_to_show(len(settings), 4)))
    if not cluster.configs:
        command = Code(f"cluster config {cluster.name}")
        blocks.append(note(f"No settings of {cluster.name} are stored. ", command, " reads them."))
    return blocks


def _written(setting: Setting) -> str:
    """Of a value, only plugins' names and flags are ever kept."""
    if setting.words:
        return f"{setting.key}={','.join(setting.words)}"
    return setting.key


def versions_left_out(query: Query, context: Context) -> list[Block]:
    """These start from the oldest version that a cluster runs. A plan says so itself."""
    if isinstance(query, ChangesBetween | LostChanges | OneStepReach) and query.start:
        start = query.start
    elif isinstance(query, ReleaseContents) and len(query.asked) == 1:
        (start,) = query.asked
    else:
        return []
    targets = sorted(context.targets(query, [start]), key=lambda target: target.version)
    newer = [target.label for target in targets if target.version != targets[0].version]
    if not newer:
        return []
    return [
        say(
            f"That is from {targets[0].label}. "
            f"{targets[0].cluster} also runs {listed(newer)}: ask of that too."
        )
    ]
