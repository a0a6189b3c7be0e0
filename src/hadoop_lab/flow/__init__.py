"""What a job needs beyond one plain Pydoop step: options, chains, loops and records."""

from collections.abc import Callable

from hadoop_lab.flow.formats.avro import Avro
from hadoop_lab.flow.formats.parquet import Parquet
from hadoop_lab.flow.job import Counters, Data, Job
from hadoop_lab.flow.options import Option, positive
from hadoop_lab.flow.records import Csv
from hadoop_lab.task import loading
from hadoop_lab.task.lines import TextFile
from hadoop_lab.task.ordering import Descending
from hadoop_lab.task.spec import JobError

__all__ = [
    "Avro",
    "Counters",
    "Csv",
    "Data",
    "Descending",
    "Job",
    "JobError",
    "Option",
    "Parquet",
    "TextFile",
    "positive",
    "run",
]


def run(steps: Callable[[Job], None]) -> None:
    """Takes the place of `pipes.run_task`. `steps` runs where `hlab run` does, not in a task."""
    loading.hand_over(steps)
