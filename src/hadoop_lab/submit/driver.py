"""Takes a job through its steps, the same way on the cluster and under --local."""

import json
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
from hadoop_lab.errors import LabError
from hadoop_lab.flow.job import EmitEach, IdentityMapper
from hadoop_lab.submit import inputs, local_files, outputs, properties, step_rules, summary
from hadoop_lab.submit.engine import Engine, File
from hadoop_lab.submit.job import LoadedJob
from hadoop_lab.submit.planning import Planner
from hadoop_lab.submit.request import Request
from hadoop_lab.task import failure, pickled, text
from hadoop_lab.task.lines import LINE_FORMATS
from hadoop_lab.task.record_files import RecordFormat
from hadoop_lab.task.spec import (
    EXTERNAL_SPLITS,
    INPUT_FORMAT,
    TRACE_MARK,
    Counters,
    Step,
)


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
        self.planner = planner = Planner(job, engine, temporary)
        self.properties, self.conf, self.reducers = (
            planner.properties,
            planner.conf,
            planner.reducers,
        )
        request = job.request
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
        if step and isinstance(step.records, RecordFormat):
            self._fetch_package(step.records)
        result = self._next_result(final)
        title = f"{self.job.name} step {self.steps} ({name})" if name else self.job.name
        files = [file for source in sources for file in self._files(source)]
        paths = [path for source in sources for path in self._input_paths(source)]
        plan = self.planner.plan(
            title, step, files, paths, reducers, result.folder, is_sent=bool(name), final=final
        )
        outcome = self.engine.run(plan)
        if not (step and step.sampling):  # which maps the same records again
            self.totals.update(outcome.counters)
            if plan.spec.trace:
                from hadoop_lab.submit import trace

                console.result("\n".join(trace.describe(title, outcome.notes, plan.spec.trace_key)))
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

    def _input_paths(self, source: Source) -> Sequence[str]:
        files = self._files(source)
        is_as_named = source.roots and all(file.path == file.name for file in files)
        paths = source.roots if is_as_named else [file.path for file in files]
        # Hadoop reads a path as often as it is named. Only the kit's reader gets files joined.
        return paths if is_as_named or self.others_read else list(dict.fromkeys(paths))

    def files(self, source: Source) -> list[tuple[str, Source]]:
        return [(file.name, Source([file])) for file in self._files(source)]

    def sizes(self, source: Source) -> list[int]:
        return [file.size for file in self._files(source)]

    def most_pieces(self, sources: list[Source], step: Step) -> int:
        """Into how many pieces the step would cut any one file."""
        files = [file for source in sources for file in self._files(source)]
        splits = self.planner.splits_for(files, step, maps_write_output=False) or []
        return max(Counter(piece.name for split in splits for piece in split).values(), default=0)

    def _files(self, source: Source) -> list[File]:
        if source.files is None:
            listing = self.engine.find(source.folder, False)
            parts = (file for file in listing.files if _is_part(file.name))
            source.files = [file._replace(is_pickled=True) for file in parts]
        return source.files

    def read(self, source: Source) -> Iterator[tuple[Any, Any]]:
        with tempfile.TemporaryDirectory(dir=self.temporary) as spare:
            folder = self.engine.fetch(source.folder, Path(spare, "copy"))
            for part in sorted(filter(_is_part, folder.iterdir())):
                with part.open("rb") as lines:
                    for line in lines:
                        yield from pickled.from_line(line)

    def prepare_to_write(self, format: RecordFormat) -> None:
        step_rules.check_format(format, properties.with_current_names(self.job.request.properties))
        self._fetch_package(format)
        format.check_writable()

    def _fetch_package(self, format: RecordFormat) -> None:
        if format.package:
            from hadoop_lab.submit import packages

            packages.require(self.planner.home, format.package)

    def write_records(
        self, records: Sequence[tuple[Any, Any]], format: RecordFormat | None
    ) -> None:
        if format or any(map(properties.shapes_output, self.properties)):
            self._write_with_a_step(records, format)
            return
        folder = self._next_result(final=True).folder
        lines = (text.escape_breaks(text.render_record(k, v, "\t")) for k, v in records)
        content = text.to_bytes("".join(f"{line}\n" for line in lines))
        self._store({"part-r-00000": content, "_SUCCESS": b""}, folder)
        self.is_written = True

    def _write_with_a_step(
        self, records: Sequence[tuple[Any, Any]], format: RecordFormat | None
    ) -> None:
        """One key keeps them in order through the shuffle, which gives the usual file name."""
        source = self._next_result(final=False)
        self._store({"part-m-00000": pickled.to_line([pickled.freeze(0, records)])}, source.folder)
        step = Step(pipes.Factory(IdentityMapper, EmitEach), format=format)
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
