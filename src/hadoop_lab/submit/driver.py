"""Takes a job through its steps, the same way on the cluster and under --local."""

import json
import pickle
import tempfile
import time
import weakref
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydoop.mapreduce import api, pipes
from pydoop.utils.conversion_tables import mrv1_to_mrv2

from hadoop_lab import flow
from hadoop_lab import output as console
from hadoop_lab.cluster.home import Home
from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.submit import local_files, paths, splits, summary
from hadoop_lab.submit.engine import INPUT_FORMAT, OUTPUT_FORMAT, Engine, File, Plan
from hadoop_lab.submit.job import LoadedJob
from hadoop_lab.submit.memory import python_mb
from hadoop_lab.submit.request import Request
from hadoop_lab.task import failure, text, typed
from hadoop_lab.task.spec import (
    ENCODING,
    MB,
    SEPARATOR,
    TRACE_MARK,
    Counters,
    Spec,
    Step,
    Variation,
)

_REDUCES = "mapreduce.job.reduces"
_INLINE_BYTES = MB // 4


def run(request: Request, engine: Engine) -> None:
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="hlab-") as temporary:
        job = LoadedJob(request, Path(temporary, "job"))
        if request.show_help:
            return
        if request.pretend:
            plan = {**request._asdict(), "files": {n: str(p) for n, p in job.files.items()}}
            console.result(json.dumps(plan, indent=2))
            return
        driver = Driver(job, engine, Path(temporary))
        driver.run_job()
    if request.counters_file:
        groups: dict[str, dict[str, int]] = {}
        for (group, name), value in driver.totals.items():
            groups.setdefault(group, {})[name] = value
        try:
            local_files.to_path(request.counters_file).write_text(json.dumps(groups, indent=2))
        except OSError as fault:
            raise LabError(f"The job succeeded, but its counters were not saved: {fault}") from None
    if request.output_name_file:
        Path(request.output_name_file).write_bytes(text.to_bytes(driver.output))
    console.progress(f"Wrote {driver.output} in {time.monotonic() - start:.1f} s")


class Source:
    """Input files, or a step's folder, which is deleted once nothing refers to it."""

    def __init__(self, files: list[File] | None, folder: str = "") -> None:
        self.files, self.folder = files, folder


class Driver:
    def __init__(self, job: LoadedJob, engine: Engine, temporary: Path) -> None:
        self.job, self.engine, self.temporary = job, engine, temporary
        self.home, request = Home(), job.request
        self.properties = {mrv1_to_mrv2.get(k, k): v for k, v in request.properties.items()}
        self.conf = {**self.home.plan["properties"], **self.properties}
        self.reducers = request.reducers
        if self.reducers is None and _REDUCES in self.properties:
            self.reducers = splits.number(self.conf, _REDUCES, 1)
        try:
            "".encode(self.conf.get(ENCODING, "utf-8"))
        except LookupError:
            raise MisuseError(
                f"{ENCODING} is {self.conf[ENCODING]!r}. Name an encoding, such as latin-1."
            ) from None
        *inputs, output = job.paths
        found = paths.find_inputs(engine, inputs)
        every = [file for files in found for file in files]
        self.output = paths.check_output(
            engine, output, request.overwrite, every, job.files.values()
        )
        self.scratch = engine.make_scratch(self.output)
        readable = iter(engine.bring_in(every))
        self.sources = [Source([next(readable) for _ in files]) for files in found]
        self.totals: Counter[tuple[str, str]] = Counter()
        self.steps = 0
        self.result: str | None = None
        self.unused: list[str] = []

    def run_job(self) -> None:
        work = self.job.work
        if work is None or isinstance(work, Step):
            self.run_step(self.sources, None, self._plain_reducers(work), "", final=True)
        else:
            try:
                work(flow.Job(self))
            except (LabError, KeyboardInterrupt):
                raise
            except BaseException as fault:
                raise LabError(failure.explain(f"The job {self.job.name} failed", fault)) from None
        if self.result is None:
            raise LabError("The job's steps wrote no output. End them with job.write(data).")
        self.engine.publish(self.result, self.output)

    def _plain_reducers(self, step: Step | None) -> int:
        if self.reducers is not None:
            return self.reducers
        usual = splits.number(self.conf, _REDUCES, 1)
        if step is None:
            return usual
        create = getattr(type(step.factory), "create_reducer", None)
        is_stock = create is pipes.Factory.create_reducer
        if create is not api.Factory.create_reducer and not (is_stock and not step.factory.rclass):
            return usual
        if getattr(step.factory, "cclass", None):
            raise LabError("The job has a combiner but no reducer. Give Factory a reducer_class.")
        return 0

    def run_step(
        self, sources: list[Source], step: Step | None, reducers: int, name: str, final: bool
    ) -> tuple[Source, Counters]:
        while self.unused:
            self.engine.delete(self.unused.pop())
        folder = self._next_folder(final)
        title = f"{self.job.name} step {self.steps} ({name})" if step else self.job.name
        files = [file for source in sources for file in self._files(source)]
        planned = None
        if INPUT_FORMAT not in self.properties or any(file.typed for file in files):
            workers, rereads = self.home.plan["workers"], bool(step and step.records)
            planned = splits.plan_splits(files, self.conf, workers, rereads)
        spec = self._spec(step, final)
        large = {} if spec.files else self.job.files
        outcome = self.engine.run(Plan(title, spec, large, files, planned, reducers, folder))
        source = Source(None, folder)
        if final:
            self.result = folder
        else:
            weakref.finalize(source, self.unused.append, folder)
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
        return source, outcome.counters

    def _next_folder(self, final: bool) -> str:
        if final and self.result:
            raise flow.JobError("A job has one output, and this one has been written already.")
        self.steps += 1
        return f"{self.scratch}/step-{self.steps}"

    def files(self, source: Source) -> list[tuple[str, Source]]:
        return [(file.name, Source([file])) for file in self._files(source)]

    def _files(self, source: Source) -> list[File]:
        if source.files is None:
            listing = self.engine.find(source.folder, False)
            source.files = [file._replace(typed=True) for file in listing.files]
        return source.files

    def _spec(self, step: Step | None, final: bool) -> Spec:
        files, request = self.job.files, self.job.request
        is_small = sum(path.stat().st_size for path in files.values()) <= _INLINE_BYTES
        kind = "typed" if not final else "java" if OUTPUT_FORMAT in self.properties else "text"
        cache_mb = splits.number(self.conf, "mapreduce.task.io.sort.mb", 100)
        return Spec(
            entry=self.job.entry,
            files={name: path.read_bytes() for name, path in files.items() if is_small},
            options=self.job.options,
            properties=self.properties,
            step=pickle.dumps(step) if step else None,
            output=kind,
            # A mapper with a combiner has two buffers, and sizes in them are estimates.
            buffer_bytes=min(cache_mb, python_mb(self.conf, "map") // 6) * MB,
            trace=request.trace or request.trace_key is not None,
            trace_key=request.trace_key,
            variation=Variation(*request.variation) if request.variation else None,
        )

    def read(self, source: Source) -> Iterator[tuple[Any, Any]]:
        with tempfile.TemporaryDirectory(dir=self.temporary) as spare:
            folder = self.engine.fetch(source.folder, Path(spare, "copy"))
            for part in sorted(folder.glob("[!_.]*")):
                with part.open("rb") as lines:
                    for line in lines:
                        yield from typed.from_line(line)

    def write_records(self, records: Sequence[tuple[Any, Any]]) -> None:
        folder, local = self._next_folder(final=True), self.temporary / "records"
        local.mkdir()
        separator = self.conf.get(SEPARATOR, "\t")
        lines = (text.escape_breaks(text.render_record(k, v, separator)) for k, v in records)
        (local / "part-r-00000").write_bytes(text.to_bytes("".join(f"{line}\n" for line in lines)))
        (local / "_SUCCESS").touch()
        self.engine.store(local, folder)
        self.result = folder

    def say(self, text: str) -> None:
        console.progress(text)
