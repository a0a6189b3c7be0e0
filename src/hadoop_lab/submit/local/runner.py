"""Runs a step's tasks, each in a process that has seen none of the job's code.

They are forks of a helper that was forked before the job was loaded. That keeps the console for
print and breakpoint, and keeps whatever the job's `steps` changed away from its tasks.
"""

import contextlib
import faulthandler
import os
import pickle
import re
import shutil
import signal
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from hadoop_lab.cluster.base import hardware
from hadoop_lab.errors import LabError
from hadoop_lab.submit.engine import StepPlan
from hadoop_lab.submit.local.framework import LocalFramework
from hadoop_lab.submit.splits import UBER_BYTES, work
from hadoop_lab.task import failure, forking, running, surroundings
from hadoop_lab.task.spec import FILES_LINK, JobError, Outcome, Piece


class _Task(NamedTuple):
    kind: str
    number: int
    pieces: list[Piece]


class Runner:
    def __init__(self, site: Mapping[str, str], folder: Path) -> None:
        self.site, self.folder = site, folder
        (asked, ask), (answered, answer) = os.pipe(), os.pipe()
        parent = os.getpid()
        if (pid := os.fork()) == 0:
            try:
                forking.die_with_parent(parent)
                os.close(ask)
                os.close(answered)
                with open(asked, "rb") as requests, open(answer, "wb") as answers:
                    self._serve(requests, answers)
            finally:
                os._exit(0)
        self._pid, self._requests, self._answers = (
            pid,
            os.fdopen(ask, "wb"),
            os.fdopen(answered, "rb"),
        )
        os.close(asked)
        os.close(answer)

    def run(self, plan: StepPlan, shuffle: Path) -> Outcome:
        sys.stdout.flush()
        try:
            pickle.dump((plan, shuffle), self._requests)
            self._requests.flush()
            result: Outcome | str = pickle.load(self._answers)
        except (EOFError, BrokenPipeError):
            result = "The process that runs the tasks was killed."
        if isinstance(result, str):
            raise LabError(result)
        return result

    def close(self) -> None:
        os.kill(self._pid, signal.SIGTERM)  # ends a step that is running
        # Python overlooks a signal that comes just before it blocks, but not the end of a pipe.
        with contextlib.suppress(BrokenPipeError), self._answers:
            self._requests.close()
        os.waitpid(self._pid, 0)

    def _serve(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        while True:
            plan, shuffle = pickle.load(requests)
            result: Outcome | str
            try:
                result = self._run_step(plan, shuffle)
            except JobError as fault:
                result = str(fault)
            pickle.dump(result, answers)
            answers.flush()

    def _run_step(self, plan: StepPlan, shuffle: Path) -> Outcome:
        assert plan.splits is not None
        splits = plan.splits
        if not plan.spec.shares_process:
            splits = [[piece] for split in splits for piece in split]
        # A small job's tasks take turns, so that what they print, and ask a debugger, does too.
        at_once = hardware.cores() if work(plan.inputs) > UBER_BYTES else 1
        maps = [_Task("m", split[0].number, split) for split in splits]
        reducers = [_Task("r", number, []) for number in range(plan.reducers)]
        total = Outcome({}, [])
        for tasks in (maps, reducers):
            for outcome in self._run_all(plan, shuffle, tasks, at_once):
                total.add(outcome)
        return total

    def _run_all(
        self, plan: StepPlan, shuffle: Path, tasks: list[_Task], at_once: int
    ) -> list[Outcome]:
        """In the tasks' order. The first failure ends the others."""
        running: dict[forking.Fork, tuple[_Task, Path]] = {}
        waiting, outcomes = tasks[::-1], {}
        try:
            while waiting or running:
                while waiting and len(running) < at_once:
                    task, folder = waiting.pop(), self.folder / f"task-{os.urandom(4).hex()}"
                    framework = partial(LocalFramework, plan, self.site, shuffle, *task)
                    running[forking.Fork(partial(self._run_task, framework, folder))] = task, folder
                task, folder = running.pop(ended := forking.first_to_end(running))
                outcomes[task.number] = _outcome(task, ended)
                shutil.rmtree(folder, ignore_errors=True)
        finally:
            for fork in running:
                fork.kill()
        return [outcomes[task.number] for task in tasks]

    def _run_task(
        self,
        make_framework: Callable[[forking.Reply], LocalFramework],
        folder: Path,
        reply: forking.Reply,
    ) -> Outcome:
        faulthandler.enable(all_threads=False)
        framework = make_framework(reply)
        spec = framework.plan.spec
        surroundings.set_variables(
            _variables(spec.properties, "map" if framework.pieces else "reduce")
        )
        try:
            surroundings.enter(str(folder), [str(self.folder / FILES_LINK)], framework, spec)
        except OSError as fault:
            framework.fail(failure.cannot_write(fault, str(self.folder)))
        outcome = running.run(framework, spec)
        framework.finish()
        return outcome


def _outcome(task: _Task, fork: forking.Fork) -> Outcome:
    try:
        result: Outcome | str = fork.result()
    except forking.Ended as ended:
        code = ended.code
        how = f"was ended by signal {-code}" if code < 0 else f"exited with code {code}"
        where = f"mapping {task.pieces[0].name}" if task.pieces else "reducing"
        result = f"Python {how} while {where}."
    if isinstance(result, str):
        raise JobError(result)
    return result


def _variables(conf: Mapping[str, str], phase: str) -> dict[str, str]:
    """From mapreduce.map.env=A=1,B=2 and mapreduce.map.env.C=3, or the same for reduce."""
    name = f"mapreduce.{phase}.env"
    listed = conf.get(name, conf.get("mapred.child.env", ""))
    single = {k.removeprefix(f"{name}."): v for k, v in conf.items() if k.startswith(f"{name}.")}
    return dict(re.findall(r"(?:^|,)(\w+)=([^,]*)", listed)) | single
