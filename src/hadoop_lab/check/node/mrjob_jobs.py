"""An mrjob job, as the Streaming steps that its Hadoop runner would submit."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

from hadoop_lab.check.orders import Counters, Order
from hadoop_lab.errors import LabError
from hadoop_lab.submit.properties import REDUCES

assert sys.platform == "linux"

from hadoop_lab.check.node import scripts, streaming_jobs  # noqa: E402

ROLES = ("mapper", "combiner", "reducer")


def run(order: Order, output: Path) -> Counters:
    script, plan = Path(order.job), output.with_name("steps.json")
    words = [script.name, *order.options]
    scripts.run("job", script.parent, words, b"", {}, lambda: _describe_instead_of_running(plan))
    if not plan.exists():
        raise LabError(f'{script.name} never starts. Under if __name__ == "__main__", call run().')
    job = json.loads(plan.read_bytes())
    steps = []
    for number, step in enumerate(job["steps"]):
        if step["type"] != "streaming" or step.get("input_manifest"):
            raise LabError("Only an MRStep without mapper_raw can be graded.")
        own = [*words, f"--step-num={number}"]
        commands = {
            role: _command(step[role], [*own, f"--{role}"]) for role in ROLES if role in step
        }
        conf = job["conf"] | step.get("jobconf", {}) | dict(order.properties)
        conf = {name: json.dumps(it) if type(it) is bool else str(it) for name, it in conf.items()}
        classes = {
            "-partitioner": job["partitioner"],
            "-inputformat": number == 0 and job["input_format"],
            "-outputformat": number == len(job["steps"]) - 1 and job["output_format"],
        }
        steps.append(
            streaming_jobs.Step(
                commands,
                conf | ({} if "reducer" in step else {REDUCES: "0"}),
                job["sorts_values"],
                {option: name for option, name in classes.items() if name},
            )
        )
    return streaming_jobs.run_steps(order, script.parent, steps, output)


def _command(task: dict[str, str], words: list[str]) -> list[str]:
    if task["type"] == "command":
        return ["sh", "-c", task["command"]]
    if before := task.get("pre_filter"):
        return ["sh", "-c", f"{before} | python {shlex.join(words)}"]
    return words


def _describe_instead_of_running(plan: Path) -> None:
    try:
        from mrjob.job import MRJob  # type: ignore[import-untyped]
    except ImportError:
        return  # the job's own import says so

    def describe(job: Any) -> None:
        described = {
            "steps": [step.description(number) for number, step in enumerate(job.steps())],
            "conf": job.jobconf(),
            "sorts_values": bool(job.sort_values()),
            "partitioner": job.partitioner(),
            "input_format": job.hadoop_input_format(),
            "output_format": job.hadoop_output_format(),
        }
        plan.write_text(json.dumps(described))

    MRJob.run_job = describe
