"""What the driver asks of the cluster, or of the local runner in its place."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from hadoop_lab.task.spec import Counters, Piece, Spec

INPUT_FORMAT = "mapreduce.job.inputformat.class"
OUTPUT_FORMAT = "mapreduce.job.outputformat.class"


class File(NamedTuple):
    path: str  # in full, with its scheme
    name: str  # as the user knows it; `path` may be a copy
    size: int
    block_size: int
    typed: bool = False


class Listing(NamedTuple):
    matched: bool
    files: list[File]
    hidden: list[str]


class Plan(NamedTuple):
    """One step, ready to run."""

    name: str
    spec: Spec
    large_files: Mapping[str, Path]  # the job's files, if they are not in the spec
    inputs: list[File]
    splits: list[list[Piece]] | None  # None under a Java InputFormat
    reducers: int
    output: str


class Outcome(NamedTuple):
    counters: Counters
    notes: list[str]


class Engine(Protocol):
    def find(self, pattern: str, glob: bool) -> Listing: ...

    def locate(self, path: str) -> tuple[str, bool]:
        """A path in full, and whether it exists."""

    def explain_missing(self, path: str) -> str: ...

    def make_scratch(self, output: str) -> str:
        """A new folder from which `publish` can reach the output. `close` deletes it."""

    def bring_in(self, files: list[File]) -> list[File]:
        """The same files, where tasks can read them."""

    def run(self, plan: Plan) -> Outcome:
        """Raises LabError with the job's own traceback if the step fails."""

    def fetch(self, folder: str, spare: Path) -> Path:
        """A scratch folder on this machine; a copy goes to the path `spare`."""

    def store(self, local: Path, folder: str) -> None: ...

    def delete(self, folder: str) -> None: ...

    def publish(self, folder: str, output: str) -> None: ...

    def close(self) -> None: ...
