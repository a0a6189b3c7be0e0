"""Runs one job on one case, as usual and under each variation."""

import dataclasses
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from hadoop_lab.check import variations, verdicts
from hadoop_lab.check.assignment import Case, Word
from hadoop_lab.check.orders import MB, Order, Run
from hadoop_lab.check.sandbox import Sandbox
from hadoop_lab.check.sending import Job
from hadoop_lab.check.verdicts import PASS, WRONG, Verdict
from hadoop_lab.errors import LabError
from hadoop_lab.submit import local_files
from hadoop_lab.task.spec import TASK_COUNTERS

LEAST_OUTPUT_MB, MOST_OUTPUT_MB = 16, 256  # outputs are compared in memory
USUAL = variations.Variation("", "", None)


class _Input(NamedTuple):
    folder: str
    places: Mapping[Path, str]
    size: int


class CaseRunner:
    def __init__(self, cases: Iterable[Case], sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.inputs = {case.name: self._send_input(case) for case in cases}

    def solved(self, job: Job, case: Case) -> Case:
        if case.expected is not None:
            return case
        order = self._order(job, case, USUAL._replace(reducers=case.reducers))
        if failure := verdicts.of_failure(order, run := self.sandbox.run(order)):
            raise LabError(f"The solution fails the case {case.name!r}. {failure.whole}")
        if not (lines := verdicts.lines_of(order, run)[0]):
            raise LabError(
                f"The solution writes nothing for the case {case.name!r}. "
                'If that is right, say so: expected_text = ""'
            )
        return dataclasses.replace(case, expected=lines)

    def judge(self, job: Job, case: Case) -> tuple[Verdict, Run]:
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

    def _try(self, job: Job, case: Case, variation: variations.Variation) -> tuple[Verdict, Run]:
        run = self.sandbox.run(order := self._order(job, case, variation))
        # More part files put the same records in another order.
        is_ordered = case.is_ordered and variation.kind not in ("splits", "reducers")
        failure = verdicts.of_failure(order, run)
        return failure or verdicts.of_output(case, order, run, is_ordered), run

    def _order(self, job: Job, case: Case, variation: variations.Variation) -> Order:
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
            for file in input_files(path):
                files[(name / file.relative_to(path)).as_posix()] = file
                size += file.stat().st_size * (path in case.inputs)
        folder = self.sandbox.put(files)
        return _Input(folder, {path: f"{folder}/{name}" for path, name in names.items()}, size)


def input_files(path: Path) -> list[Path]:
    listing = local_files.find(str(path), False, 1)
    if not listing.files:
        raise LabError(f"There is no file to read in {path}")
    return [local_files.to_path(file.path) for file in listing.files]


def _combined(run: Run) -> int:
    return verdicts.count(run, TASK_COUNTERS, "COMBINE_INPUT_RECORDS")
