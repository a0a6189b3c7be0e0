"""Grades the solution and then the submissions, on every core."""

import dataclasses
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

from hadoop_lab.check import sending, submissions, verdicts
from hadoop_lab.check.assignment import Assignment
from hadoop_lab.check.cases import CaseRunner, input_files
from hadoop_lab.check.downloads import Submission
from hadoop_lab.check.orders import Run
from hadoop_lab.check.sandbox import Sandbox
from hadoop_lab.check.sending import Job, Refused
from hadoop_lab.check.verdicts import PASS, WRONG, Verdict
from hadoop_lab.cluster.base.digests import fingerprint, sha256
from hadoop_lab.errors import LabError

_SKIP = "\nIf that is as you mean it, set skip_variations."


class Grade(NamedTuple):
    verdicts: list[Verdict]  # of the cases, and then of the requirements
    fault: Verdict | None = None  # why nothing could be run; it tells nothing of any case
    fingerprint: str = ""  # of the submission's files


class Grader:
    def __init__(
        self, assignment: Assignment, sandbox: Sandbox, scratch: Path, withheld: Collection[Path]
    ) -> None:
        self.assignment, self.sandbox, self.scratch = assignment, sandbox, scratch
        self.withheld = {path.resolve() for path in withheld}
        self.runner = CaseRunner(assignment.cases, sandbox)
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
            with sending.sent(
                submissions.single(solution), self.assignment, self.sandbox, self.scratch, ()
            ) as (jobs, _):
                cases = list(
                    self._cases.map(
                        lambda it: self.runner.solved(jobs[0], it), self.assignment.cases
                    )
                )
                self.assignment = dataclasses.replace(self.assignment, cases=cases)
                found = self._verdicts(jobs[:1])
        except Refused as refusal:
            raise LabError(
                f"The solution {solution} cannot be run. {refusal.verdict.whole}"
            ) from None
        names = [it.name for it in cases] + [it.name for it in self.assignment.requirements]
        faults = [
            f"The solution does not pass {name!r}, so nobody could. {verdict.whole}"
            + _SKIP * verdict.mistake.startswith("depends")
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
            with sending.sent(
                submission, self.assignment, self.sandbox, self.scratch, self.withheld
            ) as (jobs, files):
                return earlier.get(files) or Grade(self._verdicts(jobs), None, files)
        except Refused as refusal:
            parts = len(self.assignment.cases) + len(self.assignment.requirements)
            return Grade([refusal.verdict] * parts, refusal.verdict)

    def _verdicts(self, jobs: list[Job]) -> list[Verdict]:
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

    def _verdicts_of_job(self, job: Job) -> list[Verdict]:
        cases = self.assignment.cases
        found: dict[str, tuple[Verdict, Run]] = {}
        # The visible ones end first, so that no hidden case can signal its data to their feedback.
        for is_visible in (True, False):
            own = [case for case in cases if case.is_visible == is_visible]
            judged = self._cases.map(lambda case: self.runner.judge(job, case), own)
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

    def fingerprint(self) -> str:
        """Of all that decides a grade, apart from the submission."""
        cases = self.assignment.cases
        sums = [sha256(file) for it in cases for path in it.paths for file in input_files(path)]
        settings = repr([cases, self.assignment.requirements, self.assignment.job])
        return fingerprint(sums, settings.replace(self.scratch.name, ""))
