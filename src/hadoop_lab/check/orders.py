"""What the grader asks of the node that runs submissions, and what comes back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

Kind = Literal["pydoop", "streaming", "mrjob", "java", "javac"]
Counters = dict[str, dict[str, int]]  # by group and name

MB = 1 << 20
HEADER_BYTES = 8  # before a request, for its length
PROCESS_LIMIT, THREAD_LIMIT, FILE_LIMIT = 64, 512, 20_000


class Limits(NamedTuple):
    """For each run, with all its processes together."""

    seconds: float = 60
    memory_mb: int = 2048
    disk_mb: int = 1024


class Order(NamedTuple):
    """One run. Its paths are the node's."""

    kind: Kind
    job: str  # a Pydoop job's file or folder, an mrjob script, or the folder of the other kinds
    readable: Sequence[str]  # the submission and the case's input
    steps: Sequence[Mapping[str, str]] = ()  # Streaming's scripts, by their roles
    main_class: str = ""
    class_path: Sequence[str] = ()
    options: Sequence[str] = ()
    inputs: Sequence[str] = ()
    reducers: int | None = None
    properties: Mapping[str, str] = {}
    combines: int = 1  # this and the next are task.spec.Variation's
    value_order: str = ""
    limits: Limits = Limits()
    output_limit_mb: int = 256
    keep_as: str = ""  # the output stays on the node, as this folder
    core: int = 0


class Run(NamedTuple):
    """The last four come from the submission's own processes, and may hold anything."""

    status: int
    broken_limit: str  # time, memory, processes, disk or output; or empty
    seconds: float
    processor_seconds: float
    output: str
    counters: str  # as JSON, by group and name
    error: str
    printed: str  # the start of its standard output


def add_counts(counters: Counters, counts: Iterable[tuple[str, str, int]]) -> None:
    for group, name, amount in counts:
        counters.setdefault(group, {})[name] = counters.get(group, {}).get(name, 0) + amount
