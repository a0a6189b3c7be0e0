"""Runs steps as YARN applications."""

import contextlib
import os
import pickle
import re
import tempfile
import zlib
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path

from hadoop_lab import file_uris
from hadoop_lab import output as console
from hadoop_lab.cluster.node import room
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.submit import file_systems, leftovers, local_files, missing
from hadoop_lab.submit.client import Client
from hadoop_lab.submit.engine import File, Listing, Published, StepPlan
from hadoop_lab.submit.job_conf import job_conf
from hadoop_lab.submit.progress import Diagnose, Progress
from hadoop_lab.submit.request import Request
from hadoop_lab.submit.uploads import Uploads
from hadoop_lab.task.spec import FILES_LINK, SPEC_FILE, SPEC_PROPERTY, Outcome

_INLINE_SPEC_BYTES = 64 * 1024  # in job.xml, it costs no upload and no download
_BOILERPLATE = re.compile(r"^(Task failed task_|Job failed as tasks failed).*\n?", re.MULTILINE)


def _is_local(path: str) -> bool:
    return path.startswith(file_uris.SCHEME)


class ClusterEngine:
    def __init__(
        self, home: Home, request: Request, run: leftovers.RunFolder, diagnose: Diagnose = list
    ) -> None:
        self.diagnose = diagnose
        self.home, self.request, self.run_folder = home, request, run
        self.client = Client(home)
        self.scratch = ""
        self.queue: dict[str, str] = {}
        self.archives: dict[str, str] | None = None

    def find(self, pattern: str, glob: bool) -> Listing:
        if _is_local(pattern):
            return local_files.find(pattern, glob, room.block_size(self.home))
        if ":" in pattern.partition(",")[2]:
            return Listing([], [], [])  # a list of URIs, which is not one path
        found = self.client.ask("find", file_systems.checked(pattern), str(glob))
        files = [File(path, path, size, block) for path, size, block in found["files"]]
        return Listing(found["roots"], files, found["hidden"])

    def locate(self, path: str) -> tuple[str, bool]:
        if _is_local(path):
            return local_files.locate(path)
        full, exists = self.client.ask("locate", file_systems.checked(path))
        return full, exists

    def explain_missing(self, path: str) -> str:
        if _is_local(path):
            return missing.not_on_this_machine(path, self)
        return missing.not_in_hdfs(path, self.locate(path)[0])

    def make_scratch(self, output: str) -> str:
        file_systems.require_writable(output)
        if self.request.queue is not None:
            from hadoop_lab.submit import queues

            self.queue = {queues.PROPERTY: queues.resolve(self.home, self.request.queue)}
        leftovers.sweep(self.home, self._abandon)
        room.require(self.home)
        if _is_local(output):
            self.local_scratch = local_files.make_scratch(output, self.run_folder)
        parent = self.locate(".")[0] if _is_local(output) else output.rpartition("/")[0]
        scratch = f"{parent}/{self.run_folder.scratch_name}"
        self.run_folder.note_scratch("hdfs", scratch)
        self.client.ask("scratch", scratch)
        self.scratch = scratch
        self.uploads = Uploads(self.client, scratch, self.run_folder.path)
        return scratch

    def _abandon(self, tag: str, scratch: str) -> None:
        self.client.ask("abandon", tag, scratch)

    def bring_in(self, files: list[File], as_they_are: bool) -> list[File]:
        local = [file for file in files if _is_local(file.path)]
        copies = iter(self.uploads.inputs(local, as_they_are))
        return [next(copies) if _is_local(file.path) else file for file in files]

    def _upload_archives(self, job_files: Mapping[str, Path], temporary: Path) -> dict[str, str]:
        archives = {link: local_files.to_path(path) for link, path in self.request.archives.items()}
        if job_files:
            import zipfile

            archives[FILES_LINK] = temporary / "job.zip"
            with zipfile.ZipFile(archives[FILES_LINK], "w", strict_timestamps=False) as archive:
                for name, path in job_files.items():
                    archive.write(path, name)
        return dict(zip(archives, self.uploads.put(list(archives.values())), strict=True))

    def run(self, plan: StepPlan) -> Outcome:
        request = self.request
        conf, files = (
            job_conf(self.home, request, plan, self.run_folder.tag) | self.queue,
            dict(request.hdfs_files),
        )
        spec = zlib.compress(pickle.dumps(plan.spec), 1)
        with tempfile.TemporaryDirectory(dir=self.run_folder.path) as temporary:
            if self.archives is None:
                self.archives = self._upload_archives(plan.large_files, Path(temporary))
            if len(spec) <= _INLINE_SPEC_BYTES:
                conf[SPEC_PROPERTY] = b64encode(spec).decode()
            else:
                Path(temporary, SPEC_FILE).write_bytes(spec)
                (files[SPEC_FILE],) = self.uploads.put([Path(temporary, SPEC_FILE)])
        progress = Progress(self.home, plan.name, plan.reducers, self.diagnose)
        # A Java InputFormat takes its paths for globs.
        inputs = [re.sub(r"([*?\[\]{}])", r"\\\1", path) for path in plan.input_paths]
        submission = {
            "verb": "run",
            "properties": conf,
            "inputs": inputs if plan.splits is None else [],
            "output": plan.output,
            "counters": f"{self.scratch}/counters-{os.urandom(4).hex()}",
            "files": files,
            "archives": {**request.hdfs_archives, **self.archives},
            "jars": [os.fspath(local_files.to_path(jar)) for jar in request.jars],
        }
        result = self.client.request(submission, progress)
        if result["status"] != "SUCCEEDED":
            reason = _BOILERPLATE.sub("", result["diagnostics"]).strip()
            raise LabError(
                f"{reason}\n{progress.application} ended as {result['status']}. "
                f"Its logs: hlab logs {progress.application}"
            )
        progress.show(1)
        groups = result["counters"].items()
        counters = {(group, name): n for group, names in groups for name, n in names.items()}
        return Outcome(counters, result["notes"])

    def fetch(self, folder: str, spare: Path) -> Path:
        self.client.ask("get", folder, str(spare))
        return spare

    def store(self, local: Path, folder: str) -> None:
        pairs = ((str(file), f"{folder}/{file.name}") for file in local.iterdir())
        self.client.ask("put", *(path for pair in pairs for path in pair))

    def delete(self, folder: str) -> None:
        self.client.ask("delete", folder)

    def publish(self, folder: str, output: str) -> Published:
        overwrite = self.request.overwrite
        if not _is_local(output):
            return Published(**self.client.ask("publish", folder, output, str(overwrite)))
        parent, _, name = folder.rpartition("/")
        copy = self.fetch(parent, self.local_scratch / "copy")
        os.umask(mask := os.umask(0o077))  # the resident client has a umask of its own
        for path in copy.rglob("*"):
            path.chmod((0o777 if path.is_dir() else 0o666) & ~mask)
        return local_files.publish(copy / name, output, overwrite)

    def close(self) -> None:
        try:
            if self.request.keep_scratch and self.scratch:
                self.client.ask("keep")
                console.progress(f"Kept the working folder {self.scratch}")
                self.run_folder.forget_hdfs()
        finally:
            if self.client.close():
                self.run_folder.forget_hdfs()
            elif self.scratch:
                self._clear_up_for_the_client()

    def _clear_up_for_the_client(self) -> None:
        """It was killed, or could not reach HDFS. If this fails too, the next run tries again."""
        with contextlib.suppress(LabError), contextlib.closing(Client(self.home)) as self.client:
            self._abandon(self.run_folder.tag, self.scratch)
            self.run_folder.forget_hdfs()
