"""Takes a submission to the sandbox, ready to run: unpacked, and compiled if it is Java."""

import contextlib
import re
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from hadoop_lab.check import programs, unpacking, verdicts
from hadoop_lab.check.assignment import Assignment
from hadoop_lab.check.downloads import Submission
from hadoop_lab.check.orders import Order
from hadoop_lab.check.programs import Program
from hadoop_lab.check.sandbox import Sandbox, SandboxError
from hadoop_lab.check.verdicts import FAILED, Verdict
from hadoop_lab.cluster.base.digests import fingerprint, sha256
from hadoop_lab.errors import LabError
from hadoop_lab.task.failure import is_full_disk


class Refused(Exception):
    """There is nothing to run."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


class Job(NamedTuple):
    name: str
    order: Order  # without its case


@contextlib.contextmanager
def sent(
    submission: Submission,
    assignment: Assignment,
    sandbox: Sandbox,
    scratch: Path,
    withheld: Collection[Path],
) -> Iterator[tuple[list[Job], str]]:
    """Its jobs, which are on the node meanwhile, and their files' fingerprint."""
    with tempfile.TemporaryDirectory(dir=scratch) as made:
        top = Path(made)
        try:
            found = programs.find(submission.parts, top, withheld, assignment.job, assignment.kinds)
            sources = list(map(programs.named_as_javac_wants, found[0].sources))
            for folder in {program.folder for program in found}:
                for path in assignment.files:
                    unpacking.Unpacker().copy(path, folder / path.name)
            files = {it.relative_to(top).as_posix(): it for it in unpacking.files_below(top)}
            sums = fingerprint({name: sha256(path) for name, path in files.items()})
        except (LabError, OSError, ValueError, RuntimeError) as fault:
            if is_full_disk(fault):
                raise SandboxError(f"Cannot unpack in {scratch.parent}: {fault}") from None
            reason = re.sub(rf"{re.escape(made)}.|-unpacked\b", "", str(fault))
            raise Refused(Verdict(FAILED, "nothing to run", reason)) from None
        folders = [sandbox.put(files)]

        def place(path: Path) -> str:
            return f"{folders[0]}/{path.relative_to(top).as_posix()}".removesuffix("/.")

        jobs = [Job(it.main.name, _order(it, place(it.job), folders[0])) for it in found]
    try:
        if sources:
            folders.append(classes := _compile(sandbox, folders[0], list(map(place, sources))))
            jobs = [
                Job(name, order._replace(class_path=[classes], readable=folders))
                for name, order in jobs
            ]
        yield jobs, sums
    finally:
        sandbox.delete(folders)


def _compile(sandbox: Sandbox, folder: str, sources: list[str]) -> str:
    classes = sandbox.new_folder()
    order = Order("javac", folder, [folder], inputs=sources, keep_as=classes)
    if failure := verdicts.of_failure(order, sandbox.run(order)):
        raise Refused(failure)
    return classes


def _order(program: Program, job: str, folder: str) -> Order:
    jar = [program.main.name] if program.kind == "java" else []  # unless it is compiled here
    return Order(program.kind, job, [folder], program.steps, program.main_class, jar)
