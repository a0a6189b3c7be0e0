"""One running task, and the context through which each of its components sees it."""

import pickle
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

from pydoop.mapreduce import api, pipes

from hadoop_lab.task import failure, loading
from hadoop_lab.task.compiled.counting import CounterValues
from hadoop_lab.task.compiled.values import values_of
from hadoop_lab.task.keys import CompactKeys, Keys, RawKeys, TextKeys
from hadoop_lab.task.spec import (
    COUNTER_LIMIT,
    EXTERNAL_SPLITS,
    JAVA_KEY_READERS,
    NOTE_LIMIT,
    TASK_COUNTERS,
    Counters,
    Emit,
    Framework,
    JobError,
    Piece,
    Spec,
    Step,
)

if TYPE_CHECKING:
    from hadoop_lab.task.tracing import Tracer

_USE_EMIT = "Call context.emit(key, value) for each record, or in a script writer.emit."


class Task:
    def __init__(self, framework: Framework, spec: Spec, step: Step) -> None:
        self.framework, self.spec, self.step = framework, spec, step
        self._conf = {**framework.conf, **spec.properties}
        self.conf = api.JobConf(self._conf)
        self.is_map = self.conf["mapreduce.task.ismap"] == "true"
        self.reducers = int(self.conf["mapreduce.job.reduces"])
        self.number = int(self.conf["mapreduce.task.partition"])
        self.keys = self._choose_keys()
        self.split: Any = None
        self.raw_split = framework.raw_split
        self.progress = 0.0
        self.status = ""
        self.signs_of_life: dict[str, Callable[[], object]] = {}
        self.calls_to_progress = 0
        self.counter_ids: dict[tuple[str, str], int] = {}
        self.counter_values = CounterValues()
        self.own_counters: Counters = {}
        self.notes: list[str] = []
        self.returned_records: dict[str, Any] = {}  # by role; see Context.check_returned
        self.tracer: Tracer | None = None
        if spec.trace and not step.sampling:
            from hadoop_lab.task import tracing

            self.tracer = tracing.Tracer(spec.trace_key)

    def enter(self, piece: Piece) -> None:
        """Look, from here on, like the task that Hadoop would have started for this piece."""
        self.framework.announce(piece)
        if piece is not self.framework.pieces[0]:  # the piece before may have changed these
            loading.option_values.update(pickle.loads(self.spec.options))
            self.step = pickle.loads(self.spec.step) if self.spec.step else self.step
        self.conf, self.number = api.JobConf(self._conf), piece.number
        self.conf["mapreduce.task.partition"] = str(piece.number)
        for name in ("mapreduce.task.id", "mapreduce.task.attempt.id"):
            job, _, rest = self.conf[name].partition("_m_")
            self.conf[name] = f"{job}_m_{piece.number:06}{rest[6:]}"
        if EXTERNAL_SPLITS in self.conf:
            self.raw_split = self.framework.read(piece.path, piece.offset, piece.length)
            return
        has_reader = getattr(self.step.factory, "rrclass", True)  # it must open the file itself
        name = piece.path if has_reader else piece.name
        self.split = pipes.FileSplit(name, piece.offset, piece.length)
        self.conf["mapreduce.map.input.file"] = name

    def _choose_keys(self) -> Keys:
        if not self.step.arguments.get("private_encoding", True):
            return RawKeys()
        if any(name in self.spec.properties for name in JAVA_KEY_READERS):
            return TextKeys()
        return Keys() if self.step.sort_values else CompactKeys()

    def add(self, group: str, name: str, amount: int) -> None:
        self.own_counters[group, name] = self.own_counters.get((group, name), 0) + amount

    def count(self, standard_counter: str, amount: int) -> None:
        self.add(TASK_COUNTERS, standard_counter, amount)

    def check_emitted(self, role: str, records: int) -> None:
        if not records and role in self.returned_records:
            returned = failure.brief(self.returned_records[role])
            self.framework.fail(f"The {role} returned {returned} and emitted nothing. {_USE_EMIT}")

    def user_counters(self) -> Counters:
        value = self.counter_values.value
        return {name: value(number) for name, number in list(self.counter_ids.items())}

    @contextmanager
    def report_failure_as(self, what: str | Callable[[], str]) -> Iterator[None]:
        """End the task on any exception, here and now, where no `except` of the job can hide it."""
        try:
            yield
        except BaseException as fault:
            self.framework.fail(failure.explain(what() if callable(what) else what, fault))


def _cannot_emit(key: Any, value: Any) -> NoReturn:
    raise JobError("Only a mapper, a combiner or a reducer can emit.")


class Context(pipes.TaskContext):  # type: ignore[misc]
    # Slots take the place of Pydoop's properties, which cost two calls for each read.
    if not TYPE_CHECKING:
        __slots__ = ("emit", "increment_counter", "key", "value", "values")
    key: Any
    value: Any
    values: Any

    def __init__(self, task: Task, role: str, emit: Emit = _cannot_emit) -> None:
        self._task, self._role = task, role
        self._job_conf = task.conf
        self.task_type = "m" if task.is_map else "r"
        self.nred = task.reducers
        self.side = task.step.side
        self.emit, self.increment_counter = emit, task.counter_values.increment
        self.key = self.value = self.values = None
        task.signs_of_life[role] = self.sign_of_life

    def sign_of_life(self) -> object:
        return id(self.key), id(self.value), id(self.values)

    def get_input_key(self) -> Any:
        return self.key

    def get_input_value(self) -> Any:
        return self.value

    def get_input_values(self) -> Any:
        return self.values

    def get_input_split(self, raw: bool = False) -> Any:
        task = self._task
        if not task.is_map:
            raise JobError("A reducer has no input split. Emit the file's name from the mapper.")
        if task.split is None:
            self._raw_split, self._input_split = task.raw_split, None
            return super().get_input_split(raw)
        if raw:
            from hadoop_lab.task.writables import file_split_bytes

            return file_split_bytes(*task.split)
        return task.split

    def progress(self) -> None:
        self._task.calls_to_progress += 1

    def set_status(self, status: str) -> None:
        self._task.status = str(status)
        self.progress()

    def get_counter(self, group: str, name: str) -> int:
        if self._task.spec.variation and group == TASK_COUNTERS:  # grading reads them
            raise JobError("Hadoop's own counters are not a job's to change. Choose another group.")
        # Hadoop cuts names to these lengths, so longer ones may be one counter.
        ids, full_name = self._task.counter_ids, (str(group)[:128], str(name)[:64])
        if full_name not in ids:
            if len(ids) == COUNTER_LIMIT:
                raise JobError(
                    f"A job can have {COUNTER_LIMIT} counters, and {name!r} is one more. "
                    "To count many things, emit them as keys."
                )
            ids[full_name] = self._task.counter_values.add_counter()
        return ids[full_name]

    def note(self, text: str) -> None:
        """Show a line on the submitter's console when the step ends."""
        notes = self._task.notes
        if len(notes) < NOTE_LIMIT and text[:500] not in notes:
            notes.append(text[:500])

    def create(self, component: str) -> Any:
        task = self._task
        with task.report_failure_as(f"The {component.replace('_', ' ')} failed to start"):
            made = getattr(task.step.factory, f"create_{component}")(self)
        if task.spec.variation is None:
            return made
        from hadoop_lab.task.varying import vary

        return vary(component, made, task.spec.variation, values_of, task.step.sort_values)

    def close_component(self, component: Any) -> None:
        with self._task.report_failure_as(f"{type(component).__name__}.close() failed"):
            if close := getattr(component, "close", None):
                self.check_returned(close())

    def check_returned(self, value: Any) -> None:
        """Pydoop drops what a job's method returns, so records that leave that way are lost."""
        if isinstance(value, Generator | Coroutine | AsyncGenerator | map):
            how = "is async" if hasattr(value, "cr_code") else "yields or returns its records"
            raise JobError(f"it {how}, and so its code never runs. {_USE_EMIT}")
        if isinstance(value, tuple | dict | list) and value:
            first = value[0] if isinstance(value, list) else value
            if isinstance(first, dict) or (isinstance(first, tuple | list) and len(first) == 2):
                self._task.returned_records[self._role] = value

    def report_failure(self) -> AbstractContextManager[None]:
        return self._task.report_failure_as(
            lambda: f"The {self._role} failed on the key {failure.brief(self.key)}"
        )
