"""What the driver asks of the cluster, or of the local runner in its place."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from hadoop_lab.task.spec import Outcome, Piece, Spec


class File(NamedTuple):
    path: str  # in full, with its scheme
    name: str  # as the user knows it; `path` may be a copy
    size: int
    block_size: int
    is_pickled: bool = False
    start: int = 0  # within `path`, where small files were uploaded as one


class Listing(NamedTuple):
    roots: list[str]  # the files and folders that were named or matched
    files: list[File]
    hidden: list[str]

    @property
    def matched(self) -> bool:
        return bool(self.roots)


class StepPlan(NamedTuple):
    """One step, ready to run."""

    name: str
    spec: Spec
    large_files: Mapping[str, Path]  # the job's files, if they are not in the spec
    inputs: list[File]
    splits: list[list[Piece]] | None  # None under a Java InputFormat
    input_paths: list[str]  # for that InputFormat
    reducers: int
    output: str


class Published(NamedTuple):
    side_files: list[str]  # by their paths from the output's parent
    displaced: list[str]  # where what was in their way, or the output's, has gone


class Engine(Protocol):
    def find(self, pattern: str, glob: bool) -> Listing: ...

    def locate(self, path: str) -> tuple[str, bool]:
        """A path in full, and whether it exists."""

    def explain_missing(self, path: str) -> str: ...

    def make_scratch(self, output: str) -> str:
        """A new folder from which `publish` can reach the output. `close` deletes it."""

    def bring_in(self, files: list[File], as_they_are: bool) -> list[File]:
        """The same files, where tasks can read them. Small ones may be joined, unless told."""

    def run(self, plan: StepPlan) -> Outcome:
        """Raises LabError with the job's own traceback if the step fails."""

    def fetch(self, folder: str, spare: Path) -> Path:
        """A folder or a file on this machine; a copy goes to the path `spare`."""

    def store(self, local: Path, folder: str) -> None: ...

    def delete(self, folder: str) -> None: ...

    def publish(self, folder: str, output: str) -> Published:
        """Give the folder the output's name, and move its neighbours to the output's side."""

    def close(self) -> None: ...
