"""Runs steps on this machine."""

import contextlib
import shutil
from pathlib import Path

from hadoop_lab import file_uris
from hadoop_lab import output as console
from hadoop_lab.cluster.node import room
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.submit import file_systems, leftovers, local_files, properties
from hadoop_lab.submit.engine import File, Listing, Published, StepPlan
from hadoop_lab.submit.local.runner import Runner
from hadoop_lab.submit.request import Request
from hadoop_lab.task import failure
from hadoop_lab.task.spec import FILES_LINK, Outcome


class LocalEngine:
    def __init__(self, home: Home, request: Request, run: leftovers.RunFolder) -> None:
        self.home, self.request, self.run_folder = home, request, run
        self.runner = Runner(home.plan.properties, run.path)

    @staticmethod
    def _checked(path: str) -> str:
        if file_systems.scheme(path) not in (None, "file"):
            raise MisuseError(f"--local reads and writes only this machine's files, not {path}.")
        return path

    def find(self, pattern: str, glob: bool) -> Listing:
        return local_files.find(self._checked(pattern), glob, room.block_size(self.home))

    def locate(self, path: str) -> tuple[str, bool]:
        return local_files.locate(self._checked(path))

    def explain_missing(self, path: str) -> str:
        from hadoop_lab.submit import missing
        from hadoop_lab.submit.cluster_engine import ClusterEngine

        try:
            cluster = ClusterEngine(self.home, self.request, self.run_folder)
            with contextlib.closing(cluster):
                return missing.not_on_this_machine(path, cluster)
        except LabError:
            return missing.not_on_this_machine(path, None)

    def make_scratch(self, output: str) -> str:
        leftovers.sweep(self.home)
        self.scratch = local_files.make_scratch(output, self.run_folder)
        return f"{file_uris.SCHEME}{self.scratch}"

    def bring_in(self, files: list[File], as_they_are: bool) -> list[File]:
        return files

    def run(self, plan: StepPlan) -> Outcome:
        console.progress(f"Running {plan.name} locally")
        self._copy_large_files(plan)
        folder, shuffle = local_files.to_path(plan.output), self.scratch / "shuffle"
        folder.mkdir(parents=True)
        shuffle.mkdir()
        try:
            outcome = self.runner.run(plan, shuffle)
        finally:
            shutil.rmtree(shuffle, ignore_errors=True)
        if properties.flag(plan.spec.properties, properties.MARK_SUCCESS, True):
            (folder / "_SUCCESS").touch()
        return outcome

    def _copy_large_files(self, plan: StepPlan) -> None:
        """As in Hadoop's cache, tasks get a copy that they can read and run but not change."""
        if not (cache := self.run_folder.path / FILES_LINK).exists():
            for name, source in plan.large_files.items():
                (cache / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, cache / name)
                (cache / name).chmod(0o500)

    def fetch(self, folder: str, spare: Path) -> Path:
        return local_files.to_path(folder)

    def store(self, local: Path, folder: str) -> None:
        (target := local_files.to_path(folder)).mkdir(parents=True, exist_ok=True)
        try:
            for file in local.iterdir():
                shutil.copyfile(file, target / file.name)
        except OSError as fault:
            raise LabError(failure.cannot_write(fault, str(target))) from None

    def delete(self, folder: str) -> None:
        shutil.rmtree(local_files.to_path(folder))

    def publish(self, folder: str, output: str) -> Published:
        return local_files.publish(local_files.to_path(folder), output, self.request.overwrite)

    def close(self) -> None:
        self.runner.close()
