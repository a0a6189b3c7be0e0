"""Runs each submission's jobs on each case and its variations, on every core."""

import contextlib
import dataclasses
import re
import tempfile
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

from hadoop_lab.check import programs, submissions, unpacking, variations, verdicts
from hadoop_lab.check.assignment import Assignment, Case, Word
from hadoop_lab.check.downloads import Submission
from hadoop_lab.check.orders import MB, Limits, Order, Run
from hadoop_lab.check.programs import Program
from hadoop_lab.check.sandbox import Sandbox, SandboxError
from hadoop_lab.check.verdicts import FAILED, PASS, WRONG, Verdict
from hadoop_lab.cluster.base.digests import fingerprint, sha256
from hadoop_lab.errors import LabError
from hadoop_lab.submit import local_files
from hadoop_lab.task.failure import is_full_disk
from hadoop_lab.task.spec import TASK_COUNTERS

LEAST_OUTPUT_MB, MOST_OUTPUT_MB = 16, 256  # outputs are compared in memory
USUAL = variations.Variation("", "", None)


class Grade(NamedTuple):
    verdicts: list[Verdict]  # of the cases, and then of the requirements
    fault: Verdict | None = None  # why nothing could be run; it tells nothing of any case
    fingerprint: str = ""  # of the submission's files


class _Refused(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


class _Job(NamedTuple):
    name: str
    order: Order  # without its case


class _Input(NamedTuple):
    folder: str
    places: Mapping[Path, str]
    size: int


class Grader:
    def __init__(
        self, assignment: Assignment, sandbox: Sandbox, scratch: Path, withheld: Collection[Path]
    ) -> None:
        self.assignment, self.sandbox, self.scratch = assignment, sandbox, scratch
        self.withheld = {path.resolve() for path in withheld}
        self.inputs = {case.name: self._send_input(case) for case in assignment.cases}
        # Twice the cores, so that an order is waiting whenever one comes free.
        self._cases = ThreadPoolExecutor(2 * sandbox.width)
        self._submissions = ThreadPoolExecutor(2 * sandbox.width)

    def close(self) -> None:
        self._submissions.shutdown(wait=False, cancel_futures=True)
        self.sandbox.close()
        self._submissions.shutdown()
        self._cases.shutdown()

    def solve(self) -> Assignment:
        """With the solution's output where a case has no other. The solution must pass them all."""
        if not (solution := self.assignment.solution):
            return self.assignment
        try:
            with self._jobs(submissions.single(solution), ()) as (jobs, _):
                cases = list(
                    self._cases.map(lambda it: self._solved(jobs[0], it), self.assignment.cases)
                )
                self.assignment = dataclasses.replace(self.assignment, cases=cases)
                found = self._verdicts(jobs[:1])
        except _Refused as refusal:
            raise LabError(
                f"The solution {solution} cannot be run. {_said(refusal.verdict)}"
            ) from None
        names = [it.name for it in cases] + [it.name for it in self.assignment.requirements]
        faults = [
            f"The solution does not pass {name!r}, so nobody could. {_said(verdict)}"
            + "\nIf that is as you mean it, set skip_variations."
            * verdict.mistake.startswith("depends")
            for name, verdict in zip(names, found, strict=True)
            if verdict.result != PASS and verdict.mistake
        ]
        if faults:
            raise LabError(*faults)
        return self.assignment

    def grades(
        self, handed_in: Mapping[int, Submission], earlier: Mapping[str, Grade]
    ) -> Iterator[tuple[int, Grade]]:
        """As they finish. `earlier` are by fingerprint, and are not run again."""
        submit = self._submissions.submit
        started = {submit(self._grade, it, earlier): place for place, it in handed_in.items()}
        for done in as_completed(started):
            yield started[done], done.result()

    def _grade(self, submission: Submission, earlier: Mapping[str, Grade]) -> Grade:
        try:
            with self._jobs(submission, self.withheld) as (jobs, files):
                return earlier.get(files) or Grade(self._verdicts(jobs), None, files)
        except _Refused as refusal:
            parts = len(self.assignment.cases) + len(self.assignment.requirements)
            return Grade([refusal.verdict] * parts, refusal.verdict)

    @contextlib.contextmanager
    def _jobs(
        self, submission: Submission, withheld: Collection[Path]
    ) -> Iterator[tuple[list[_Job], str]]:
        """They are on the node meanwhile. With them comes their files' fingerprint."""
        assignment = self.assignment
        with tempfile.TemporaryDirectory(dir=self.scratch) as made:
            top = Path(made)
            try:
                found = programs.find(
                    submission.parts, top, withheld, assignment.job, assignment.kinds
                )
                sources = list(map(programs.named_as_javac_wants, found[0].sources))
                for folder in {program.folder for program in found}:
                    for path in assignment.files:
                        unpacking.Unpacker().copy(path, folder / path.name)
                files = {it.relative_to(top).as_posix(): it for it in unpacking.files_below(top)}
                sums = fingerprint({name: sha256(path) for name, path in files.items()})
            except (LabError, OSError, ValueError, RuntimeError) as fault:
                if is_full_disk(fault):
                    raise SandboxError(f"Cannot unpack in {self.scratch.parent}: {fault}") from None
                reason = re.sub(rf"{re.escape(made)}.|-unpacked\b", "", str(fault))
                raise _Refused(Verdict(FAILED, "nothing to run", reason)) from None
            folders = [self.sandbox.put(files)]

            def place(path: Path) -> str:
                return f"{folders[0]}/{path.relative_to(top).as_posix()}".removesuffix("/.")

            jobs = [_Job(it.main.name, _order(it, place(it.job), folders[0])) for it in found]
        try:
            if sources:
                folders.append(classes := self._compile(folders[0], list(map(place, sources))))
                jobs = [
                    _Job(name, order._replace(class_path=[classes], readable=folders))
                    for name, order in jobs
                ]
            yield jobs, sums
        finally:
            self.sandbox.delete(folders)

    def _compile(self, folder: str, sources: list[str]) -> str:
        classes = self.sandbox.new_folder()
        order = Order("javac", folder, [folder], inputs=sources, limits=Limits(), keep_as=classes)
        if failure := verdicts.of_failure(order, self._run(order)):
            raise _Refused(failure)
        return classes

    def _verdicts(self, jobs: list[_Job]) -> list[Verdict]:
        """Of several jobs in one submission, each must pass."""
        each = list(map(self._verdicts_of_job, jobs))
        if len(jobs) == 1:
            return each[0]
        merged = []
        for found in zip(*each, strict=True):
            worst = next((it for it in found if it.result != PASS), found[0])
            names = (f"{job.name} ({it.result})" for job, it in zip(jobs, found, strict=True))
            detail = f"It holds {len(jobs)} jobs: {', '.join(names)}. {worst.detail}".strip()
            used = sum(it.processor_seconds for it in found)
            merged.append(worst._replace(detail=detail, processor_seconds=used))
        return merged

    def _verdicts_of_job(self, job: _Job) -> list[Verdict]:
        cases = self.assignment.cases
        found: dict[str, tuple[Verdict, Run]] = {}
        # The visible ones end first, so that no hidden case can signal its data to their feedback.
        for is_visible in (True, False):
            own = [case for case in cases if case.is_visible == is_visible]
            judged = self._cases.map(lambda case: self._judge(job, case), own)
            found |= dict(zip((case.name for case in own), judged, strict=True))
        met = []
        for requirement in self.assignment.requirements:
            verdict, usual = found[requirement.case]
            if verdict.result == PASS:
                met.append(verdicts.of_requirement(requirement, usual))
            else:
                met.append(
                    Verdict(WRONG, "", f"It counts once the case {requirement.case!r} passes")
                )
        return [found[case.name][0] for case in cases] + met

    def _solved(self, job: _Job, case: Case) -> Case:
        if case.expected is not None:
            return case
        order = self._order(job, case, USUAL._replace(reducers=case.reducers))
        if failure := verdicts.of_failure(order, run := self._run(order)):
            raise LabError(f"The solution fails the case {case.name!r}. {_said(failure)}")
        if not (lines := verdicts.lines_of(order, run)[0]):
            raise LabError(
                f"The solution writes nothing for the case {case.name!r}. "
                'If that is right, say so: expected_text = ""'
            )
        return dataclasses.replace(case, expected=lines)

    def _judge(self, job: _Job, case: Case) -> tuple[Verdict, Run]:
        """With the usual run."""
        verdict, usual = self._try(job, case, USUAL._replace(reducers=case.reducers))
        used, skipped = usual.processor_seconds, set(case.skipped_variations)
        if not _combined(usual):
            skipped.add("combiner")  # they would be the usual run again
        every = variations.of(self.inputs[case.name].size, case.reducers)
        # Backwards, as a wrong combiner also shows with smaller splits, which says less.
        for variation in reversed([it for it in every if it.kind not in skipped]):
            if verdict.result == PASS:
                verdict, run = self._try(job, case, variation)
                used += run.processor_seconds
                verdict = verdicts.under(variation, verdict, _combined(run))
                if verdict.result != PASS:
                    break
            elif verdict.result == WRONG and not variation.combines:  # is the combiner at fault?
                without, run = self._try(job, case, variation)
                used += run.processor_seconds
                if without.result == PASS:
                    verdict = verdicts.blaming_the_combiner(verdict)
        verdict = verdict._replace(seconds=usual.seconds, processor_seconds=used)
        return verdict, usual._replace(output="")

    def _try(self, job: _Job, case: Case, variation: variations.Variation) -> tuple[Verdict, Run]:
        run = self._run(order := self._order(job, case, variation))
        # More part files put the same records in another order.
        is_ordered = case.is_ordered and variation.kind not in ("splits", "reducers")
        failure = verdicts.of_failure(order, run)
        return failure or verdicts.of_output(case, order, run, is_ordered), run

    def _run(self, order: Order) -> Run:
        run = self.sandbox.run(order)
        places = r"/(\d+(/input-\d+)?|run-\w+/tmp/run/(job|task-\w+/work))/"
        error = re.sub(
            rf"(file:)?{re.escape(self.sandbox.store)}{places}|-unpacked\b", "", run.error
        )
        return run._replace(error=error)

    def _order(self, job: _Job, case: Case, variation: variations.Variation) -> Order:
        sent = self.inputs[case.name]

        def placed(words: Collection[Word]) -> list[str]:
            return [sent.places[it] if isinstance(it, Path) else it for it in words]

        is_pydoop = job.order.kind == "pydoop"  # which tells its options from its inputs itself
        most = MOST_OUTPUT_MB
        if case.expected is not None:
            most = min(most, LEAST_OUTPUT_MB * (1 + sum(map(len, case.expected)) // (4 * MB)))
        return job.order._replace(
            readable=[*job.order.readable, sent.folder],
            options=placed(case.words if is_pydoop else case.options),
            inputs=placed(() if is_pydoop else case.inputs),
            reducers=variation.reducers,
            properties={**case.properties, **variation.properties},
            combines=variation.combines,
            value_order=variation.value_order,
            limits=case.limits,
            output_limit_mb=most,
        )

    def _send_input(self, case: Case) -> _Input:
        names = {it: f"input-{n}/{it.name}" for n, it in enumerate(dict.fromkeys(case.paths))}
        files, size = {}, 0
        for path, name in names.items():
            for file in _input_files(path):
                files[(name / file.relative_to(path)).as_posix()] = file
                size += file.stat().st_size * (path in case.inputs)
        folder = self.sandbox.put(files)
        return _Input(folder, {path: f"{folder}/{name}" for path, name in names.items()}, size)

    def fingerprint(self) -> str:
        """Of all that decides a grade, apart from the submission."""
        cases = self.assignment.cases
        sums = [sha256(file) for it in cases for path in it.paths for file in _input_files(path)]
        settings = repr([cases, self.assignment.requirements, self.assignment.job])
        return fingerprint(sums, settings.replace(self.scratch.name, ""))


def _input_files(path: Path) -> list[Path]:
    listing = local_files.find(str(path), False, 1)
    if not listing.files:
        raise LabError(f"There is no file to read in {path}")
    return [local_files.to_path(file.path) for file in listing.files]


def _order(program: Program, job: str, folder: str) -> Order:
    jar = [program.main.name] if program.kind == "java" else []  # unless it is compiled here
    return Order(program.kind, job, [folder], program.steps, program.main_class, jar)


def _combined(run: Run) -> int:
    return verdicts.count(run, TASK_COUNTERS, "COMBINE_INPUT_RECORDS")


def _said(verdict: Verdict) -> str:
    return verdict.more or verdict.line
