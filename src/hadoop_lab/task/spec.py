"""What the submitter tells a task, and what a task needs from whatever runs it."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, Protocol

if TYPE_CHECKING:
    from hadoop_lab.task.record_files import RecordFormat

SPEC_PROPERTY = "hlab.step.spec"
SPEC_FILE = "hlab-step.pickle"  # takes the property's place when the spec is large
FILES_LINK = "hlab-job"  # the job's files, when they are too large to travel in the spec
ENCODING = "hlab.input.encoding"
DELIMITER = "textinputformat.record.delimiter"
SEPARATOR = "mapreduce.output.textoutputformat.separator"
EXTERNAL_SPLITS = "pydoop.mapreduce.pipes.externalsplits.uri"
INPUT_FORMAT = "mapreduce.job.inputformat.class"
OUTPUT_FORMAT = "mapreduce.job.outputformat.class"
BASENAME = "mapreduce.output.basename"
TASK_COUNTERS = "org.apache.hadoop.mapreduce.TaskCounter"
KIT_COUNTERS = "hadoop-lab"
LARGEST_KEY = "Most values of one key"  # a reduce task's counter, and the start of its status
TRACE_MARK = "\1"  # starts the note that holds a task's trace

MB = 1 << 20
RECORD_LIMIT = 32 * MB  # a record is copied several times inside a heap of some 300 MB
COUNTER_LIMIT = 100  # Hadoop allows a job 120, and uses some of them itself
NOTE_LIMIT = 20
KEY_LIMIT = 4 * MB  # a merge holds one key of every run in memory
SAMPLE_SIZE = 2000  # keys, from which a total order's ranges are chosen

# Each of these Java classes reads the bytes of keys, which must therefore be plain text.
JAVA_KEY_READERS = (
    "mapreduce.job.output.key.comparator.class",
    "mapreduce.job.output.group.comparator.class",
    "mapreduce.job.partitioner.class",
)

Emit = Callable[[Any, Any], None]
Counters = dict[tuple[str, str], int]


class JobError(Exception):
    """A fault in a job or its input, which the message explains without a traceback."""


class Entry(NamedTuple):
    """Where a job starts."""

    module: str  # a file among the job's files, or the name of an importable module
    function: str | None = None
    script: tuple[str, str, str | None] | None = None  # `pydoop script`'s map, reduce and combine
    python_path: tuple[str, ...] = ()


class Piece(NamedTuple):
    """A byte range of one input file, for which Hadoop would start a map task.

    Small pieces may share a task. Each still runs as if it had that task and its process alone.
    """

    path: str
    name: str  # the file as the user knows it; `path` may be a copy
    offset: int
    length: int
    file_size: int
    is_pickled: bool = False  # written by an earlier step
    start: int = 0  # of the file within `path`, where small files were uploaded as one
    number: int = 0  # of the map task that Hadoop would give it


class Outcome(NamedTuple):
    counters: Counters
    notes: list[str]

    def add(self, other: "Outcome") -> None:
        for name, amount in other.counters.items():
            self.counters[name] = self.counters.get(name, 0) + amount
        self.notes.extend(other.notes)
        if sum(group not in (TASK_COUNTERS, KIT_COUNTERS) for group, _ in self.counters) > (
            COUNTER_LIMIT
        ):
            raise JobError(
                f"A job can have {COUNTER_LIMIT} counters, and its tasks have more between them. "
                "To count many things, emit them as keys."
            )


class Variation(NamedTuple):
    """A liberty that Hadoop may take, and that hlab check takes on purpose."""

    combines: int = 1  # how often a value meets the combiner
    order: str = ""  # of a key's values: "reversed" or "shuffled"


class Spec(NamedTuple):
    entry: Entry
    files: Mapping[str, bytes]
    options: bytes  # pickled, as values may be of the job's own classes
    properties: Mapping[str, str]
    step: bytes | None  # a pickled Step, which only loads once the job's module has
    output: str  # "text", "pickled" for a later step, the step's own "format", or "java"
    buffer_bytes: int
    environment: Mapping[str, str] = {}  # $NAME in a value is the task's own variable
    left_behind: frozenset[str] = frozenset()  # paths beside the job that were not sent
    shares_process: bool = False  # whether one piece leaves nothing that the next could see
    trace: bool = False
    trace_key: str | None = None
    variation: Variation | None = None


class Step(NamedTuple):
    """One MapReduce pass: a Pydoop factory and how to run it."""

    factory: Any
    arguments: Mapping[str, Any] = {}  # run_task's keywords
    records: "Callable[[Any], Iterator[tuple[int, Any]]] | RecordFormat | None" = None
    side: Any = None
    sort_values: bool = False
    boundaries: list[bytes] | None = None  # the first key of each reducer but the first
    sampling: bool = False
    format: "RecordFormat | None" = None  # of its output, if that is the job's and is not text


class Framework(Protocol):
    """Hadoop's task JVM, or the local runner."""

    pieces: list[Piece]  # empty under a Java InputFormat, which gives `raw_split` and `batches`
    raw_split: bytes

    @property
    def conf(self) -> dict[str, str]: ...

    def announce(self, piece: Piece) -> None:
        """Take note that this piece is the next to be mapped."""

    def read(self, path: str, offset: int, size: int) -> bytes: ...

    def batches(self) -> Iterator[list[bytes]]:
        """Keys alternating with values: a Java reader's records, or a reducer's sorted input."""

    def shuffle(self, records: list[bytes], partitions: list[int] | None) -> None:
        """Take keys alternating with values. Without partitions, Hadoop's partitioner decides."""

    def write_block(self, part: str, block: bytes) -> None:
        """Append to the output file whose name ends in `part`, such as m-00000."""

    def write_records(self, records: list[bytes]) -> None: ...

    def report(self, progress: float, status: str, counters: Counters) -> None: ...

    def fail(self, explanation: str) -> NoReturn: ...
