"""A reduce task: sorted packs in, one call of reduce() for each key."""

from collections.abc import Callable, Generator, Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from hadoop_lab.task import failure, packing
from hadoop_lab.task.context import Context, Task, Values
from hadoop_lab.task.keys import RawKeys
from hadoop_lab.task.outputs import open_output
from hadoop_lab.task.spec import KIT_COUNTERS, LARGEST_KEY

Row = tuple[bytes, bytes, bytes]  # what equal keys share, the key, a pack of values


def run_reduce(task: Task) -> None:
    output = open_output(task)
    task.signs_of_life["output"] = output.activity
    tracer = task.tracer
    emit = tracer.emitter("reduce", output.emit, lambda: context) if tracer else output.emit
    context: Context = Context(task, "reducer", emit)
    reducer = context.create("reducer")
    unpack: Callable[[bytes], list[Any]] = packing.unpack
    if isinstance(task.keys, RawKeys):
        unpack = _alone
    groups = records = before = most = 0
    largest = b""

    def packs(first: bytes, rest: Iterator[Row]) -> Generator[list[Any], None, None]:
        nonlocal records
        values = unpack(first)
        records += len(values)
        yield values
        for _, _, pack in rest:
            values = unpack(pack)
            records += len(values)
            yield values

    rows = chain.from_iterable(
        zip(task.keys.identities(batch[::2]), batch[::2], batch[1::2], strict=True)
        for batch in task.framework.batches()
    )
    with context.report_failure():
        decode, reduce = task.keys.decode, _identity if reducer is None else reducer.reduce
        if tracer:
            unpack, reduce = tracer.unpacker(unpack), tracer.reducer(reduce)
        for _, group in groupby(rows, itemgetter(0)):
            _, key, pack = next(group)
            context.key = decode(key)
            context.values = Values(unread := packs(pack, group))  # noqa: B031
            if (returned := reduce(context)) is not None:
                context.check_returned(returned)
            groups += 1
            for _ in unread:  # values that the reducer left still count as its input
                pass
            if records - before > most:
                most, largest = records - before, key
            before = records
    context.close_component(reducer)
    if groups:  # for hlab report, which finds both in the job's history
        task.add(KIT_COUNTERS, LARGEST_KEY, most)
        task.status = task.status or f"{LARGEST_KEY}: {failure.brief(decode(largest))}"
    task.count("REDUCE_INPUT_GROUPS", groups)
    task.count("REDUCE_INPUT_RECORDS", records)
    task.check_emitted("reducer", emitted := output.close())
    task.count("REDUCE_OUTPUT_RECORDS", emitted)


def _alone(value: bytes) -> list[Any]:
    return [value]


def _identity(context: Any) -> Any:
    for value in context.values:
        context.emit(context.key, value)
