"""One job with its input and properties, and what a run of it gives."""

from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import TypeVar

PROGRAMS = Path(__file__).with_name("programs")
COUNTER_GROUP = "differential"

T = TypeVar("T")


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, weights: dict[T, int]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def some(self, probabilities: dict[str, float]) -> set[str]:
        return {name for name, probability in probabilities.items() if self.chance(probability)}


@dataclass
class Case:
    seed: int
    kind: str  # pydoop, java or streaming
    reducers: int
    traits: set[str] = field(default_factory=set)  # of the job and the input, such as "combiner"
    inputs: dict[str, bytes] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)
    job_files: dict[str, str] = field(default_factory=dict)
    options: list[str] = field(default_factory=list)  # Streaming's
    # False where docs/runtime.md lets the kit cut files elsewhere than Hadoop does.
    same_splits: bool = True
    binary_file: str | None = None  # which the kit must refuse, where Hadoop maps it as text

    def has(self, *traits: str) -> bool:
        """Whether it has any of them."""
        return not self.traits.isdisjoint(traits)

    @property
    def pickles_keys(self) -> bool:
        """Whether stock Pydoop sorts and places keys by their pickles, which the kit repairs."""
        return self.kind == "pydoop" and self.reducers > 0 and not self.has("text-shuffle")

    @property
    def same_placement(self) -> bool:
        """Whether each key goes to the same reducer as on plain Hadoop."""
        return not self.pickles_keys or self.reducers == 1 or self.has("partitioner")

    def __str__(self) -> str:
        counts = f"files={len(self.inputs)} reducers={self.reducers}"
        return " ".join([self.kind, counts, *sorted(self.traits)])

    def write(self, folder: Path) -> None:
        files = {f"input/{name}": data for name, data in self.inputs.items()}
        files |= {f"job/{name}": text.encode() for name, text in self.job_files.items()}
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)


@dataclass
class Run:
    succeeded: bool
    console: str = ""
    files: dict[str, bytes] = field(default_factory=dict)  # out/part-r-00000, and what is beside it
    counters: dict[str, int] = field(default_factory=dict)  # the job's own
    maps: int = 0
    uber: bool = False
