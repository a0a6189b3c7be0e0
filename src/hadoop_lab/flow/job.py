"""Steps, chained. Each is a MapReduce job of its own, run when its records are first needed."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import Any, Protocol, TypeVar

from pydoop.mapreduce import api, pipes

from hadoop_lab.flow.survey import Reader
from hadoop_lab.flow.tally import require_rows
from hadoop_lab.task.lines import TextFile
from hadoop_lab.task.record_files import RecordFormat
from hadoop_lab.task.spec import SAMPLE_SIZE, Counters, JobError, Step

__all__ = ["Counters", "Data", "Job", "Runner"]

State = TypeVar("State")


class Runner(Protocol):
    """The submitter. A source is its handle for some files."""

    sources: list[Any]  # one for each INPUT on the command line
    reducers: int | None

    def run_step(
        self, sources: list[Any], step: Step, reducers: int, name: str, final: bool
    ) -> tuple[Any, Counters]: ...

    def files(self, source: Any) -> list[tuple[str, Any]]: ...

    def sizes(self, source: Any) -> list[int]: ...

    def most_pieces(self, sources: list[Any], step: Step) -> int: ...

    def read(self, source: Any) -> Iterator[tuple[Any, Any]]: ...

    def write_records(
        self, records: Sequence[tuple[Any, Any]], format: RecordFormat | None
    ) -> None: ...

    def prepare_to_write(self, format: RecordFormat) -> None: ...

    def say(self, text: str) -> None: ...


class IdentityMapper(api.Mapper):  # type: ignore[misc]
    def map(self, context: Any) -> None:
        context.emit(context.key, context.value)


class EmitEach(api.Reducer):  # type: ignore[misc]
    """Each value is a list of records."""

    def reduce(self, context: Any) -> None:
        for records in context.values:
            for key, value in records:
                context.emit(key, value)


def _require_brackets(records: object) -> None:
    if isinstance(records, type) and issubclass(records, RecordFormat | Reader):
        raise JobError(f"records= lacks its brackets. Write: records=flow.{records.__name__}()")


class Data:
    """A job's input, or a step's output. Iterating over a step's gives its (key, value) pairs."""

    def __init__(
        self,
        runner: Runner,
        sources: list[Any],
        make: Callable[[bool, RecordFormat | None], tuple[Any, Counters]] | None = None,
    ) -> None:
        self._runner, self._sources, self._make = runner, sources, make
        self._counters: Counters | None = None

    def _ready(self) -> list[Any]:
        if self._make:
            source, self._counters = self._make(False, None)
            # Letting go of the step lets go of its input, which can then be deleted.
            self._sources, self._make = [source], None
        return self._sources

    @property
    def counters(self) -> Counters:
        """The step's counters, by (group, name)."""
        self._ready()
        return Counter() if self._counters is None else self._counters

    @property
    def files(self) -> list[tuple[str, "Data"]]:
        """Each file's name, as a mapper's input split has it, with that file alone as data."""
        found = (file for source in self._ready() for file in self._runner.files(source))
        return [(name, Data(self._runner, [source])) for name, source in found]

    @property
    def folder(self) -> str:
        """The start that its files' names share, up to and with a slash."""
        folders = (name.split("/")[:-1] for name, _ in self.files)
        shared = takewhile(lambda parts: len(set(parts)) == 1, zip(*folders, strict=False))
        return "".join(f"{parts[0]}/" for parts in shared)

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        (source, *_) = self._ready()
        if self._counters is None:
            raise JobError("Only a step's output can be read here. Pass the input to job.step().")
        return self._runner.read(source)


class Job:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.input = Data(runner, runner.sources)
        self.inputs = [Data(runner, [source]) for source in runner.sources]

    def step(
        self,
        data: Data | Sequence[Data],
        mapper: type | None = None,
        reducer: type | None = None,
        *,
        combiner: type | None = None,
        partitioner: type | None = None,
        reducers: int | None = None,
        side: Any = None,
        records: Callable[[TextFile], Iterator[tuple[int, Any]]] | RecordFormat | None = None,
        sort_values: bool = False,
        total_order: bool = False,
        name: str | None = None,
    ) -> Data:
        """Describe a step; docs/library.md explains each keyword."""
        mapper = mapper or IdentityMapper
        _require_brackets(records)
        inputs = [data] if isinstance(data, Data) else list(data)
        if total_order and partitioner:
            raise JobError("A step can have total_order or a partitioner, but not both.")
        if reducers is None:
            shuffles = reducer or combiner or partitioner or sort_values or total_order
            reducers = (self._runner.reducers or 1) if shuffles else 0
        factory = pipes.Factory(mapper, reducer, combiner, partitioner)
        try:  # a copy, so that later changes to `side` do not reach this step
            step: Step = pickle.loads(pickle.dumps(Step(factory, {}, records, side, sort_values)))
        except (pickle.PicklingError, AttributeError, TypeError) as fault:
            raise JobError(
                f"A step cannot be sent to its tasks ({fault}). Define its classes and functions "
                "at the top level of a module, and pass them values with side=."
            ) from None
        title, count = name or (reducer or mapper).__name__, reducers

        def make(final: bool, format: RecordFormat | None) -> tuple[Any, Counters]:
            sources = [source for each in inputs for source in each._ready()]
            ready = step
            texts = [each for each in inputs if each._counters is None]
            if texts and isinstance(step.records, Reader):
                files = [source for each in texts for source in each._sources]
                sizes = [size for source in files for size in self._runner.sizes(source)]
                pieces = partial(self._runner.most_pieces, files, step)
                reader = step.records.settled(sizes, pieces, partial(self.step, texts))
                ready = step._replace(records=reader)
            if total_order and count > 1:
                ready = ready._replace(boundaries=self._boundaries(sources, ready, count, title))
            ready = ready._replace(format=format)
            source, counters = self._runner.run_step(sources, ready, count, title, final)
            require_rows(counters)
            return source, counters

        return Data(self._runner, [], make)

    def _boundaries(self, sources: list[Any], step: Step, reducers: int, name: str) -> list[bytes]:
        sampling = step._replace(sampling=True)
        source, _ = self._runner.run_step(sources, sampling, 0, f"sample for {name}", False)
        # Each mapper gave its lowest-ranked keys, so the lowest of all are the same on any splits.
        keys = sorted(key for _, key in sorted(set(self._runner.read(source)))[:SAMPLE_SIZE])
        return [keys[len(keys) * part // reducers] for part in range(1, reducers) if keys]

    def iterate(
        self,
        advance: Callable[[State], State],
        start: State,
        *,
        until: Callable[[State, State], bool],
        limit: int = 100,
        rounds: int | None = None,
    ) -> State:
        """Apply `advance` until `until(previous, current)`. Reaching the limit is reported.

        With `rounds`, apply it exactly that often.
        """
        if rounds is not None:
            for _ in range(rounds):
                start = advance(start)
            return start
        for done in range(1, limit + 1):
            previous, start = start, advance(start)
            if until(previous, start):
                self.say(f"Settled after {done} round(s).")
                return start
        self.say(f"Stopped at the limit of {limit} round(s), before settling.")
        return start

    def write(self, data: Data, format: RecordFormat | None = None) -> Counters:
        """Make these records the job's output, by default as text, and return their counters.

        The output appears only if the job's steps then end without an exception.
        """
        self._check(format)
        last = data if data._make else self.step(data, name="write")
        assert last._make
        _, counters = last._make(True, format)
        return counters

    def write_records(
        self, records: Sequence[tuple[Any, Any]], format: RecordFormat | None = None
    ) -> None:
        """Make a few records that were worked out here the job's output."""
        self._check(format)
        self._runner.write_records(records, format)

    def _check(self, format: object) -> None:
        """Before the earlier steps run."""
        if isinstance(format, RecordFormat):
            self._runner.prepare_to_write(format)
        elif format is not None:
            raise JobError(
                f"A job cannot write its output as {format!r}. "
                'Give it a format such as flow.Parquet({"word": str, "count": int}).'
            )

    def say(self, text: str) -> None:
        self._runner.say(text)
