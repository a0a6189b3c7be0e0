"""Copies this machine's files into a run's scratch folder in HDFS."""

import re
import time
from pathlib import Path

from hadoop_lab import output as console
from hadoop_lab.errors import LabError
from hadoop_lab.submit import local_files
from hadoop_lab.submit.client import Client
from hadoop_lab.submit.engine import File
from hadoop_lab.task.spec import MB

_SMALL = MB  # HDFS takes longer to make such a file than to fill it
_BATCH_BYTES = 32 * MB
_BATCH_FILES = 50


class Uploads:
    def __init__(self, client: Client, scratch: str, temporary: Path) -> None:
        self.client, self.scratch, self.temporary = client, scratch, temporary
        self.count = 0

    def put(self, sources: list[Path]) -> list[str]:
        targets = []
        for source in sources:
            self.count += 1
            # The name stays, since formats and archives go by its ending.
            name = re.sub(r"^[_.]|[:*?\[\]{}\\,#\ud800-\udfff]", "-", source.name)
            targets.append(f"{self.scratch}/upload-{self.count}/{name}")
        if sources:
            pairs = zip(map(str, sources), targets, strict=True)
            self.client.ask("put", *(path for pair in pairs for path in pair))
        return targets

    def inputs(self, files: list[File], as_they_are: bool) -> list[File]:
        batches: list[tuple[bool, list[File]]] = []
        growing: dict[bool, tuple[list[File], int]] = {}
        for file in dict.fromkeys(files):
            is_joined = not as_they_are and file.size < _SMALL
            batch, size = growing.get(is_joined, ([], _BATCH_BYTES))
            if size >= _BATCH_BYTES or (len(batch) == _BATCH_FILES and not is_joined):
                batch, size = [], 0
                batches.append((is_joined, batch))
            batch.append(file)
            growing[is_joined] = batch, size + file.size
        megabytes = sum(file.size for file in files) // MB
        if len(files) > _BATCH_FILES or megabytes > _BATCH_BYTES // MB:
            console.progress(f"Copying {len(files):,} file(s) of {megabytes:,} MB into HDFS")
        copies: dict[File, File] = {}
        shown_at = time.monotonic()
        for is_joined, batch in batches:
            if time.monotonic() - shown_at > 2:
                console.progress(f"  {len(copies):,} of {len(files):,}")
                shown_at = time.monotonic()
            copied = self._joined(batch) if is_joined else self._one_by_one(batch)
            copies.update(zip(batch, copied, strict=True))
        return [copies[file] for file in files]

    def _one_by_one(self, files: list[File]) -> list[File]:
        paths = self.put([local_files.to_path(file.path) for file in files])
        return [file._replace(path=path) for file, path in zip(files, paths, strict=True)]

    def _joined(self, files: list[File]) -> list[File]:
        joined, places = self.temporary / "small-files", []
        with joined.open("wb") as sink:
            for file in files:
                try:
                    content = local_files.to_path(file.path).read_bytes()
                except OSError as fault:
                    raise LabError(f"Cannot read {file.name}: {fault.strerror}.") from None
                places.append(file._replace(start=sink.tell(), size=sink.write(content)))
        (path,) = self.put([joined])
        joined.unlink()
        return [file._replace(path=path) for file in places]
