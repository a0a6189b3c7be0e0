"""A reduce task: sorted packs in, one call of reduce() for each key."""

from collections.abc import Callable
from typing import Any

from hadoop_lab.task import failure
from hadoop_lab.task.compiled import packs
from hadoop_lab.task.compiled.values import SortedInput
from hadoop_lab.task.context import Context, Task
from hadoop_lab.task.keys import RawKeys
from hadoop_lab.task.outputs import open_output
from hadoop_lab.task.spec import KIT_COUNTERS, LARGEST_KEY


def run_reduce(task: Task) -> None:
    output = open_output(task)
    task.signs_of_life["output"] = output.activity
    tracer = task.tracer
    emit = tracer.emitter("reduce", output.emit, lambda: context) if tracer else output.emit
    context: Context = Context(task, "reducer", emit)
    reducer = context.create("reducer")
    unpack: Callable[[bytes], list[Any]] = packs.unpack
    if isinstance(task.keys, RawKeys):
        unpack = _alone
    with context.report_failure():
        reduce = _identity if reducer is None else reducer.reduce
        if tracer:
            unpack, reduce = tracer.unpacker(unpack), tracer.reducer(reduce)
        given = SortedInput(task.framework.batches(), task.keys, unpack)
        given.reduce_each(reduce, context)
    context.close_component(reducer)
    if given.groups:  # for hlab report, which finds both in the job's history
        task.add(KIT_COUNTERS, LARGEST_KEY, given.most_values)
        largest = failure.brief(task.keys.decode(given.largest_key))
        task.status = task.status or f"{LARGEST_KEY}: {largest}"
    task.count("REDUCE_INPUT_GROUPS", given.groups)
    task.count("REDUCE_INPUT_RECORDS", given.records)
    task.check_emitted("reducer", emitted := output.close())
    task.count("REDUCE_OUTPUT_RECORDS", emitted)


def _alone(value: bytes) -> list[Any]:
    return [value]


def _identity(context: Any) -> Any:
    for value in context.values:
        context.emit(context.key, value)
