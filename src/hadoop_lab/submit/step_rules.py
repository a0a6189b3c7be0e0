"""What a step's classes and properties allow, and which of them cannot go together."""

from collections.abc import Mapping
from typing import Any

from pydoop.mapreduce import api, pipes

from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.submit import properties
from hadoop_lab.submit.job_state import JobSource
from hadoop_lab.submit.splits import Reading
from hadoop_lab.task.record_files import RecordFormat
from hadoop_lab.task.spec import (
    EXTERNAL_SPLITS,
    INPUT_FORMAT,
    JAVA_KEY_READERS,
    OUTPUT_FORMAT,
    Step,
)

_CLASSES = {"reducer": "rclass", "record_reader": "rrclass"}


def may_have(step: Step | None, component: str) -> bool:
    """A step is None if its job loads only on the cluster."""
    if step is None:
        return True
    create = getattr(type(step.factory), f"create_{component}", None)
    if create is getattr(pipes.Factory, f"create_{component}"):
        return bool(getattr(step.factory, _CLASSES[component]))
    return create is not getattr(api.Factory, f"create_{component}")


def has_reducer(step: Step | None) -> bool:
    found = may_have(step, "reducer")
    if not found and step and getattr(step.factory, "cclass", None):
        raise LabError("The job has a combiner but no reducer. Give Factory a reducer_class.")
    return found


def check(step: Step | None, conf: Mapping[str, str], reads_input: bool, reads_steps: bool) -> None:
    if EXTERNAL_SPLITS in conf and not may_have(step, "record_reader"):
        raise MisuseError(
            f"{EXTERNAL_SPLITS} names splits that only the job's own reader can read. "
            "Give Factory a record_reader_class."
        )
    if step is None:
        return
    ordering = "sort_values" if step.sort_values else ""
    ordering = "total_order" if step.sampling or step.boundaries is not None else ordering
    if ordering and (java := [name for name in JAVA_KEY_READERS if name in conf]):
        raise MisuseError(
            f"A step with {ordering}=True orders its records itself, so {java[0]} cannot apply. "
            "Leave out one of the two; flow.Descending reverses an order."
        )
    if INPUT_FORMAT in conf and reads_input and (step.records or reads_steps):
        what = "has records=" if step.records else "also reads an earlier step"
        raise MisuseError(
            f"Only Python can read the input of a step that {what}, so {conf[INPUT_FORMAT]} and "
            "its properties cannot apply. Leave them out, or give the input a step of its own."
        )


def check_format(format: RecordFormat, given: Mapping[str, str]) -> None:
    name = f"flow.{type(format).__name__}"
    if OUTPUT_FORMAT in given:
        raise MisuseError(f"The job writes {name}, so {OUTPUT_FORMAT} cannot apply. Leave it out.")
    if properties.flag(given, properties.COMPRESS, False):
        raise MisuseError(
            f"The job writes {name}, which compresses inside the file, so {properties.COMPRESS} "
            f"cannot apply. Leave it out, and choose the codec with {name}(..., compression=)."
        )


def shares_process(step: Step | None, source: JobSource) -> bool:
    return (
        step is not None
        and type(step.factory) is pipes.Factory
        and not (step.factory.rrclass or step.factory.rwclass)
        and all(isinstance(each, type) for each in _map_side(step))
        and source.keeps_nothing_in_its_process
    )


def reading(
    step: Step | None, source: JobSource, conf: Mapping[str, str], maps_write_output: bool
) -> Reading:
    # With other splits than Hadoop's, a job without reducers would have other part files.
    any_splits = (
        step is not None
        and not maps_write_output
        and shares_process(step, source)
        and source.keeps_nothing_between_records(_map_side(step))
    )
    # A failed task would take its other files with it, and a Java writer serves a whole task.
    is_alone = properties.number(conf, properties.FAILED_MAPS, 0) or (
        maps_write_output and OUTPUT_FORMAT in conf
    )
    if step and isinstance(step.records, RecordFormat):
        return Reading(any_splits=True, own_format=True, shares_tasks=not is_alone)
    rereads = bool(step and step.records)
    # Where that is not sure, files are cut only where Python's own reader could start too.
    own_reader = getattr(step and step.factory, "rrclass", None) or not properties.flag(
        conf, "mapreduce.pipes.isjavarecordreader", True
    )
    return Reading(any_splits, rereads, bool(own_reader), not is_alone)


def _map_side(step: Step) -> list[Any]:
    return list(filter(None, (step.factory.mclass, step.factory.cclass, step.factory.pclass)))
