"""From a step and its input files to what an engine runs: splits, properties and the spec."""

import os
import pickle
from collections.abc import Sequence
from pathlib import Path

from hadoop_lab.cluster.plan import releases
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.submit import properties, splits, step_rules
from hadoop_lab.submit.engine import Engine, File, StepPlan
from hadoop_lab.submit.job import LoadedJob
from hadoop_lab.submit.job_state import JobSource
from hadoop_lab.submit.memory import python_mb
from hadoop_lab.task.spec import (
    BASENAME,
    EXTERNAL_SPLITS,
    INPUT_FORMAT,
    MB,
    OUTPUT_FORMAT,
    Piece,
    Spec,
    Step,
    Variation,
)

_INLINE_BYTES = MB // 4


class Planner:
    def __init__(self, job: LoadedJob, engine: Engine, temporary: Path) -> None:
        self.job, self.engine, self.temporary = job, engine, temporary
        self.home, request = Home(), job.request
        self.code = JobSource(job.entry.module, job.files)
        site = self.home.plan.properties
        own = properties.with_current_names(request.properties)
        self.properties = properties.of_job(site, own, request.local)
        self.conf = {**site, **self.properties}
        self.reducers = request.reducers  # None if the user has not chosen
        if self.reducers is None and properties.REDUCES in own:
            self.reducers = properties.number(self.conf, properties.REDUCES, 1)

    def plan(
        self,
        title: str,
        step: Step | None,
        files: list[File],
        paths: Sequence[str],
        reducers: int,
        output: str,
        *,
        is_sent: bool,
        final: bool,
    ) -> StepPlan:
        """`paths` name the files for a Java InputFormat."""
        planned = self.splits_for(files, step, maps_write_output=final and not reducers)
        conf = self._step_properties(files, planned, paths, reducers, final)
        spec = self._spec(step, conf, is_sent, final)
        large = {} if spec.files else self.job.files
        return StepPlan(title, spec, large, files, planned, list(paths), reducers, output)

    def splits_for(
        self, files: list[File], step: Step | None, maps_write_output: bool
    ) -> list[list[Piece]] | None:
        """None leaves them, and the reading, to a Java InputFormat."""
        reads_input = any(not file.is_pickled for file in files)
        step_rules.check(step, self.properties, reads_input, any(file.is_pickled for file in files))
        if uri := self.conf.get(EXTERNAL_SPLITS):
            return self._external_splits(uri)
        if INPUT_FORMAT in self.properties and reads_input:
            return None
        reading = step_rules.reading(step, self.code, self.properties, maps_write_output)
        release = releases.named(self.home.plan.release)
        reading = reading._replace(knows_capitals=release.knows_capitals)
        return splits.plan_splits(files, self.conf, self.home.plan.workers, reading)

    def _external_splits(self, uri: str) -> list[list[Piece]]:
        listing = self.engine.find(uri, False)
        if len(listing.files) != 1:
            raise LabError(f"{EXTERNAL_SPLITS} is {uri}, which is not a file.")
        copy = self.engine.fetch(listing.files[0].path, self.temporary / "splits")
        (file,) = self.engine.bring_in(listing.files, True)
        return splits.external_splits(file, copy.read_bytes())

    def _step_properties(
        self,
        files: list[File],
        planned: list[list[Piece]] | None,
        paths: Sequence[str],
        reducers: int,
        final: bool,
    ) -> dict[str, str]:
        conf = self.properties | {
            properties.REDUCES: str(reducers),
            properties.INPUT_DIR: ",".join(path.replace(",", "\\,") for path in paths),
            "mapreduce.input.fileinputformat.numinputfiles": str(len(files)),
        }
        if planned is None:
            conf.pop("mapreduce.job.maps", None)
            # A MapFile is a folder, of which Hadoop's formats read only one file.
            has_map_files = {"data", "index"} <= {os.path.basename(file.name) for file in files}
            conf.setdefault(properties.RECURSIVE, str(not has_map_files).lower())
        else:
            conf["mapreduce.job.maps"] = str(sum(map(len, planned)))
        if not final:  # a name that starts with _ would hide the records from the next step
            conf[BASENAME] = "part"
        return conf

    def _spec(self, step: Step | None, conf: dict[str, str], is_sent: bool, final: bool) -> Spec:
        job, request = self.job, self.job.request
        is_small = sum(path.stat().st_size for path in job.files.values()) <= _INLINE_BYTES
        cache_mb = properties.number(self.conf, "mapreduce.task.io.sort.mb", 100)
        return Spec(
            entry=job.entry,
            files={name: path.read_bytes() for name, path in job.files.items() if is_small},
            options=job.pickled_options,
            properties=conf,
            step=pickle.dumps(step) if is_sent else None,
            output=_output(step, conf) if final else "pickled",
            # A mapper with a combiner has two buffers, and sizes in them are estimates.
            buffer_bytes=min(cache_mb, python_mb(self.conf, "map") // 6) * MB,
            environment=request.environment,
            left_behind=job.left_behind,
            shares_process=step_rules.shares_process(step, self.code),
            trace=request.trace or request.trace_key is not None,
            trace_key=request.trace_key,
            variation=Variation(*request.variation) if request.variation else None,
        )


def _output(step: Step | None, conf: dict[str, str]) -> str:
    return "format" if step and step.format else "java" if OUTPUT_FORMAT in conf else "text"
