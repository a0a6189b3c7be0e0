"""A job's history as HTML."""

from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Any

import jinja2

from hadoop_lab.report import advice, charts, counters
from hadoop_lab.report.history import Job, Run

# A stage's name, and its counters of records and of bytes.
STAGES = (
    ("Read", "MAP_INPUT_RECORDS", "BYTES_READ"),
    ("Mapped", "MAP_OUTPUT_RECORDS", "MAP_OUTPUT_BYTES"),
    ("Combined", "COMBINE_OUTPUT_RECORDS", "MAP_OUTPUT_MATERIALIZED_BYTES"),
    ("Shuffled", "REDUCE_INPUT_RECORDS", "REDUCE_SHUFFLE_BYTES"),
    ("Grouped by key", "REDUCE_INPUT_GROUPS", None),
    ("Written", "REDUCE_OUTPUT_RECORDS", "BYTES_WRITTEN"),
)
LOCALITY = {
    "On a node that holds their block": "DATA_LOCAL_MAPS",
    "On another node of the rack": "RACK_LOCAL_MAPS",
    "Elsewhere": "OTHER_LOCAL_MAPS",
}
SLOWEST = 5


def render(run: Run) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.filters["number"] = "{:,}".format
    steps = [_figures(step) if isinstance(step, Job) else step for step in run.steps]
    return templates.get_template("page.html.j2").render(asked=run.asked.summary, steps=steps)


def _figures(job: Job) -> dict[str, Any]:
    groups = defaultdict(list)
    for (group, name), value in job.counters.items():
        groups[counters.title(group)].append((name, value, counters.meaning(group, name)))
    ran = [attempt for attempt in job.attempts if attempt.start > 0]
    return {
        "job": job,
        "submitted": datetime.fromtimestamp(job.summary["submitTime"] / 1000).astimezone(),
        "advice": advice.for_job(job),
        "charts": charts.draw(job),
        "stages": _stages(job),
        "locality": {place: job.count(name) for place, name in LOCALITY.items()},
        "slowest": sorted(ran, key=lambda attempt: attempt.start - attempt.finish)[:SLOWEST],
        "counter_groups": groups,
    }


def _stages(job: Job) -> list[tuple[str, int, int]]:
    stages = list(STAGES)
    if not job.summary["reducesTotal"]:
        stages[1:] = [("Mapped and written", "MAP_OUTPUT_RECORDS", "BYTES_WRITTEN")]
    # Python combines before Hadoop sees any record, so Hadoop's "mapped" bytes come after it.
    packs = any(name == "Packed records shuffled" for _, name in job.counters)
    if packs and job.count("COMBINE_INPUT_RECORDS"):
        stages[1] = ("Mapped", "MAP_OUTPUT_RECORDS", None)
    rows = [(name, job.count(records), job.count(size or "")) for name, records, size in stages]
    return [row for row in rows if row[0] != "Combined" or job.count("COMBINE_INPUT_RECORDS")]
