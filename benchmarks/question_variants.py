"""More rows for the parser, made by adding a topic or a date to the table's own questions.

The table has few topics and fewer dates, and a model would learn those instead of their places.
"""

import datetime
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks.question_table import NOW, Part, Row
from handlers.parsing.filters import dates_in, periods_in


def _list_of(text: str) -> list[str]:
    return [item.strip() for item in text.replace("\n", "|").split("|") if item.strip()]


TOPICS = _list_of("""
    backfill | preemption | reservations | federation | licenses | fairshare | accounting | GPUs
    topology | containers | scheduling | heterogeneous | arrays | dependencies | energy | X11
    crashes | hangs | deadlocks | segfaults | leaks | memory leaks | power saving | cloud nodes
    dynamic nodes | burst buffers | cgroups | QOS | MIG | shards | NVML | lua | spank | influxdb
    kafka | IPv6 | TLS | JWT | mail | prolog | requeue | slingshot | hwloc | systemd | performance
    sacct | squeue | slurmdbd | slurmrestd | sbcast | scrontab | sreport | slurmd | stepmgr
    job_submit.lua | cli_filter | nss_slurm | data_parser | auth/slurm | task/affinity | gres.conf
    MaxMemPerCPU | PrologFlags | OverSubscribe | --exclusive | --gres-flags | bf_window
""")
NARROWINGS = _list_of("""
    {} for TOPIC | {} about TOPIC | {} in TOPIC | {} around TOPIC | {} regarding TOPIC
    {} that affect TOPIC | {} affecting TOPIC | {} that touch TOPIC | {} that concern TOPIC
    {} related to TOPIC | {} to do with TOPIC | {} in the TOPIC code | {} for the TOPIC plugin
    {}, anything involving TOPIC | {}, anything about TOPIC? | {}, TOPIC only | {}, just TOPIC
    {}, anything TOPIC-related | {}, the TOPIC-related ones
    {}, only TOPIC | {} but only TOPIC
    {}? we only care about TOPIC | {}, mainly interested in TOPIC | {} as far as TOPIC goes
    {} that matter if we use TOPIC | {} for a site with TOPIC | {} when it comes to TOPIC
    for TOPIC, {} | TOPIC: {} | as regards TOPIC, {}
""")
FOLLOW_UPS = _list_of("""
    just TOPIC | only TOPIC | TOPIC only | and TOPIC? | and for TOPIC | what about TOPIC
    anything about TOPIC? | anything for sites using TOPIC? | anything for users of TOPIC
    any of those about TOPIC | which of them involve TOPIC | just the TOPIC ones
    narrow it to TOPIC | now the same for TOPIC | do any mention TOPIC | and the TOPIC plugins?
""")
DATES = _list_of("""
    in March 2024 | in 2025 | in 2026 | in 2027 | in June 2025 | on 12 October 2026 | last year
    this year | last week | last month | on 2026-02-17 | in Q2 2026 | since 2023 | since May 2025
    before March 2026 | by the end of 2026 | after August 2024 | until 2026 | in the past 6 months
""")
# Here a date says when something happened at the site, and not which changes are wanted.
BACKGROUNDS = _list_of("""
    we installed DATE, {} | our audit is DATE. {} | the last downtime was DATE; {}
    we have not patched DATE, so {} | DATE a user asked: {} | DATE the boss wanted to know {}
    the pen test was DATE. {} | I took this over DATE and wonder {} | {}? we set it up DATE
    {}, the maintenance window is DATE | {}? the hardware was bought DATE
    we had an outage DATE, {} | DATE somebody asked me {} | DATE our vendor asked {}
    DATE management wondered {} | we installed it DATE and need to know {}
    our contract ends DATE, {} | {} (we last looked DATE) | it has been running DATE. {}
    {}? I have to report on it DATE | we went live DATE so {} | DATE we froze the image. {}
    the next review is DATE: {} | {}, it was deployed DATE | I was away DATE, {}
""")
PERIODS = _list_of("""
    {} DATE | {}, only those released DATE | {} that came out DATE | {}, published DATE
    {}, just the ones DATE | {}, only DATE
    {} that were announced DATE | for the report, {} DATE
""")
_LISTS = ("contents", "between", "lost", "regressions")
_NARROWING_SLOTS = {"only", "except", "from", "until"}
_ROWS_OF_A_SORT = 500


def variant_rows(parts: Sequence[Part]) -> Iterator[Row]:
    """`parts` are questions of one clause."""
    chance = random.Random(0)
    plain = [
        part
        for part in parts
        if _NARROWING_SLOTS.isdisjoint(part.slots) and not periods_in(part.question)
    ]
    lists = [part for part in plain if part.kind in _LISTS]
    plans = [part for part in plain if part.kind == "plan"]
    holes = [part for part in plain if part.kind == "open_security"]
    asking_for_lists = [part for part in lists if _asks_for_a_list(part)]
    for number in range(_ROWS_OF_A_SORT):
        topic, date = chance.choice(TOPICS), chance.choice(DATES)
        if not number % 5:
            topic += f" or {chance.choice(TOPICS)}"
        variants = [
            _narrowed(chance.choice(asking_for_lists), chance.choice(NARROWINGS), topic),
            _reworded(chance.choice(lists + plans + holes), chance.choice(BACKGROUNDS), date),
        ]
        if number % 2:
            variants += [
                _narrowed(Part("follow", "", {}), chance.choice(FOLLOW_UPS), topic),
                _dated(chance.choice(asking_for_lists + holes), chance.choice(PERIODS), date),
            ]
        yield from (Row("variant", (part,)) for part in variants)


def _asks_for_a_list(part: Part) -> bool:
    """Unlike "is it any good?", to which no topic can be added."""
    return part.kind != "regressions" or "regress" in part.question or "known" in part.question


def _reworded(part: Part, template: str, words: str) -> Part:
    question = template.format(part.question.rstrip("?."))
    return part.with_question(question.replace("TOPIC", words).replace("DATE", words))


def _narrowed(part: Part, template: str, topic: str) -> Part:
    words = [word for word in topic.split() if word != "or"]
    if "TOPIC-related" in template:
        words[-1] += "-related"
    return replace(_reworded(part, template, topic), slots=part.slots | {"only": words})


def _dated(part: Part, template: str, date: str) -> Part:
    ends = zip(("from", "until"), dates_in(date, NOW.date()), strict=True)
    slots = {name: [datetime.date.isoformat(day)] for name, day in ends if day}
    return replace(_reworded(part, template, date), slots=part.slots | slots)
