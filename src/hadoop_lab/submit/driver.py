"""Takes a job through its steps, the same way on the cluster and under --local."""

import json
import os
import pickle
import re
import tempfile
import time
import weakref
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydoop.mapreduce import pipes

from hadoop_lab import flow
from hadoop_lab import output as console
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.flow.job import EmitEach, IdentityMapper
from hadoop_lab.submit import inputs, local_files, outputs, properties, splits, step_rules, summary
from hadoop_lab.submit.engine import Engine, File, StepPlan
from hadoop_lab.submit.job import LoadedJob
from hadoop_lab.submit.job_state import JobSource
from hadoop_lab.submit.memory import python_mb
from hadoop_lab.submit.request import Request
from hadoop_lab.task import failure, pickled, text
from hadoop_lab.task.lines import LINE_FORMATS
from hadoop_lab.task.spec import (
    BASENAME,
    EXTERNAL_SPLITS,
    INPUT_FORMAT,
    MB,
    OUTPUT_FORMAT,
    TRACE_MARK,
    Counters,
    Piece,
    Spec,
    Step,
    Variation,
)

_INLINE_BYTES = MB // 4


def run(request: Request, engine: Engine, temporary: Path) -> None:
    start = time.monotonic()
    job = LoadedJob(request, temporary / "job")
    if request.show_help:
        return
    if request.pretend:
        plan = {**request._asdict(), "files": {n: str(p) for n, p in job.files.items()}}
        console.result(json.dumps(plan, indent=2))
        return
    driver = Driver(job, engine, temporary)
    try:
        side_files = driver.run_job()
    except LabError as fault:
        if "Traceback" in str(fault) and (advice := job.python2_advice()):
            raise LabError(f"{fault}\n{advice}") from None
        raise
    if request.counters_file:
        groups: dict[str, dict[str, int]] = {}
        for (group, name), value in driver.totals.items():
            groups.setdefault(group, {})[name] = value
        try:
            local_files.to_path(request.counters_file).write_text(json.dumps(groups, indent=2))
        except OSError as fault:
            raise LabError(f"The job succeeded, but its counters were not saved: {fault}") from None
    if request.output_name_file:
        names = "\0".join((driver.output, *side_files))
        Path(request.output_name_file).write_bytes(text.to_bytes(names))
    beside = f", and beside it {', '.join(side_files[:10])}," if side_files else ""
    console.progress(f"Wrote {driver.output}{beside} in {time.monotonic() - start:.1f} s")


class Source:
    """Input files, or a step's folder, which is deleted once nothing refers to it."""

    def __init__(
        self, files: list[File] | None, folder: str = "", roots: Sequence[str] = ()
    ) -> None:
        self.files, self.folder, self.roots = files, folder, roots


class Driver:
    def __init__(self, job: LoadedJob, engine: Engine, temporary: Path) -> None:
        self.job, self.engine, self.temporary = job, engine, temporary
        self.home, request = Home(), job.request
        self.code = JobSource(job.entry.module, job.files)
        site = self.home.plan.properties
        own = properties.with_current_names(request.properties)
        self.properties = properties.of_job(site, own, request.local)
        self.conf = {**site, **self.properties}
        self.reducers = request.reducers
        if self.reducers is None and properties.REDUCES in own:
            self.reducers = properties.number(self.conf, properties.REDUCES, 1)
        *words, output = job.paths
        found = inputs.find(engine, words, self.properties)
        every = [file for listing in found for file in listing.files]
        if not every and EXTERNAL_SPLITS not in self.conf:
            raise LabError(f"There is no file to read in {', '.join(words)}.")
        is_plain = job.work is None or isinstance(job.work, Step)
        self.others_read = others_read = INPUT_FORMAT in self.properties or (
            is_plain and step_rules.may_have(job.plain_step, "record_reader")
        )
        is_hadoops_text = self.properties.get(INPUT_FORMAT) in LINE_FORMATS
        if not others_read or (is_hadoops_text and properties.CODECS not in self.properties):
            inputs.require_codecs(found)
        self.output = outputs.check(engine, output, request.overwrite, every, job.files.values())
        # The job's own name for its output is in a folder of its own, which takes its side files.
        name = re.sub(r"[:\ud800-\udfff]", "-", self.output.rpartition("/")[2])
        self.staged = f"{engine.make_scratch(self.output)}/output/{name}"
        readable = iter(engine.bring_in(every, others_read))
        self.sources = [
            Source([next(readable) for _ in listing.files], roots=listing.roots)
            for listing in found
        ]
        self.totals: Counter[tuple[str, str]] = Counter()
        self.steps = 0
        self.is_written = False
        self.kept: set[str] = set()
        self.unused: list[str] = []

    def run_job(self) -> list[str]:
        """Returns the names of the files that it wrote beside its output."""
        work = self.job.work
        if work is None or isinstance(work, Step):
            reducers = self.reducers
            if reducers is None:
                usual = properties.number(self.conf, properties.REDUCES, 1)
                reducers = usual if step_rules.has_reducer(work) else 0
            self.run_step(self.sources, work, reducers, "", final=True)
        else:
            try:
                work(flow.Job(self))
            except (LabError, KeyboardInterrupt):
                raise
            except BaseException as fault:
                if failure.is_full_disk(fault):
                    raise
                raise LabError(failure.explain(f"The job {self.job.name} failed", fault)) from None
        if not self.is_written:
            raise LabError("The job's steps wrote no output. End them with job.write(data).")
        return self._publish()

    def _publish(self) -> list[str]:
        engine = self.engine
        for folder in self.kept:
            engine.delete(folder)
        if marker := outputs.marker(self.staged, engine.find(self.staged, False)):
            self._store({marker: b""}, self.staged)
        if self.job.request.overwrite:  # again, as the job may have run for long
            outputs.require_written_by_a_job(self.output, engine.find(self.output, False))
        published = engine.publish(self.staged, self.output)
        for line in published.displaced[:10]:
            console.progress(line)
        return published.side_files

    def run_step(
        self, sources: list[Source], step: Step | None, reducers: int, name: str, final: bool
    ) -> tuple[Source, Counters]:
        """A plain job's one step has no name, and is not sent: each task finds it for itself."""
        while self.unused:
            self.kept.remove(folder := self.unused.pop())
            self.engine.delete(folder)
        result = self._next_result(final)
        title = f"{self.job.name} step {self.steps} ({name})" if name else self.job.name
        files = [file for source in sources for file in self._files(source)]
        planned = self._splits(files, step, maps_write_output=final and not reducers)
        paths = [path for source in sources for path in self._input_paths(source)]
        conf = self._step_properties(files, planned, paths, reducers, final)
        spec = self._spec(step, conf, bool(name), final)
        large = {} if spec.files else self.job.files
        plan = StepPlan(title, spec, large, files, planned, paths, reducers, result.folder)
        outcome = self.engine.run(plan)
        if not (step and step.sampling):  # which maps the same records again
            self.totals.update(outcome.counters)
            if spec.trace:
                from hadoop_lab.submit import trace

                console.result("\n".join(trace.describe(title, outcome.notes, spec.trace_key)))
            for line in summary.describe(outcome.counters, reducers):
                console.progress(line)
            notes = (note for note in outcome.notes if not note.startswith(TRACE_MARK))
            for note in list(dict.fromkeys(notes))[:20]:
                console.progress(f"  {note}")
        self.is_written |= final
        return result, Counter(outcome.counters)

    def _next_result(self, final: bool) -> Source:
        if final and self.is_written:
            raise flow.JobError("A job has one output, and this one has been written already.")
        self.steps += 1
        if final:
            return Source(None, self.staged)
        source = Source(None, f"{self.staged}.step-{self.steps}")
        self.kept.add(source.folder)
        weakref.finalize(source, self.unused.append, source.folder)
        return source

    def _splits(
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
        return splits.plan_splits(files, self.conf, self.home.plan.workers, reading)

    def _external_splits(self, uri: str) -> list[list[Piece]]:
        listing = self.engine.find(uri, False)
        if len(listing.files) != 1:
            raise LabError(f"{EXTERNAL_SPLITS} is {uri}, which is not a file.")
        copy = self.engine.fetch(listing.files[0].path, self.temporary / "splits")
        (file,) = self.engine.bring_in(listing.files, True)
        return splits.external_splits(file, copy.read_bytes())

    def _input_paths(self, source: Source) -> Sequence[str]:
        files = self._files(source)
        is_as_named = source.roots and all(file.path == file.name for file in files)
        paths = source.roots if is_as_named else [file.path for file in files]
        # Hadoop reads a path as often as it is named. Only the kit's reader gets files joined.
        return paths if is_as_named or self.others_read else list(dict.fromkeys(paths))

    def _step_properties(
        self,
        files: list[File],
        planned: list[list[Piece]] | None,
        paths: list[str],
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

    def files(self, source: Source) -> list[tuple[str, Source]]:
        return [(file.name, Source([file])) for file in self._files(source)]

    def sizes(self, source: Source) -> list[int]:
        return [file.size for file in self._files(source)]

    def _files(self, source: Source) -> list[File]:
        if source.files is None:
            listing = self.engine.find(source.folder, False)
            parts = (file for file in listing.files if _is_part(file.name))
            source.files = [file._replace(is_pickled=True) for file in parts]
        return source.files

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
            output="pickled" if not final else "java" if OUTPUT_FORMAT in conf else "text",
            # A mapper with a combiner has two buffers, and sizes in them are estimates.
            buffer_bytes=min(cache_mb, python_mb(self.conf, "map") // 6) * MB,
            environment=request.environment,
            left_behind=job.left_behind,
            shares_process=step_rules.shares_process(step, self.code),
            trace=request.trace or request.trace_key is not None,
            trace_key=request.trace_key,
            variation=Variation(*request.variation) if request.variation else None,
        )

    def read(self, source: Source) -> Iterator[tuple[Any, Any]]:
        with tempfile.TemporaryDirectory(dir=self.temporary) as spare:
            folder = self.engine.fetch(source.folder, Path(spare, "copy"))
            for part in sorted(filter(_is_part, folder.iterdir())):
                with part.open("rb") as lines:
                    for line in lines:
                        yield from pickled.from_line(line)

    def write_records(self, records: Sequence[tuple[Any, Any]]) -> None:
        if any(map(properties.shapes_output, self.properties)):
            self._write_with_a_step(records)
            return
        folder = self._next_result(final=True).folder
        lines = (text.escape_breaks(text.render_record(k, v, "\t")) for k, v in records)
        content = text.to_bytes("".join(f"{line}\n" for line in lines))
        self._store({"part-r-00000": content, "_SUCCESS": b""}, folder)
        self.is_written = True

    def _write_with_a_step(self, records: Sequence[tuple[Any, Any]]) -> None:
        """One key keeps them in order through the shuffle, which gives the usual file name."""
        source = self._next_result(final=False)
        self._store({"part-m-00000": pickled.to_line([pickled.freeze(0, records)])}, source.folder)
        step = Step(pipes.Factory(IdentityMapper, EmitEach))
        self.run_step([source], step, 1, "write", final=True)

    def _store(self, contents: dict[str, bytes], folder: str) -> None:
        with tempfile.TemporaryDirectory(dir=self.temporary) as local:
            for name, content in contents.items():
                Path(local, name).write_bytes(content)
            self.engine.store(Path(local), folder)

    def say(self, text: str) -> None:
        console.progress(text)


def _is_part(path: str | Path) -> bool:
    return bool(re.search(r"/part-[mr]-\d+$", str(path)))
