"""What a job in a cell returns. Its output is read only when it is asked for."""

import io
import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from hadoop_lab import file_uris
from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.local import testing
from hadoop_lab.task import compression, file_formats
from hadoop_lab.task.spec import JobError
from hadoop_lab.task.text import from_bytes

CHUNK = 1 << 16


class Output(Mapping[str, bytes]):
    """The files of a job's output, by name."""

    def __init__(self, home: Home, uri: str) -> None:
        self.uri, self._path = uri, re.sub(r"^hdfs://[^/]*", "", file_uris.plain(uri))
        self._hdfs = web.webhdfs(home) if uri.startswith("hdfs:") else None
        if self._hdfs:
            listed = self._hdfs.list(self._path, status=True)
            sizes = {name: it["length"] for name, it in listed if it["type"] == "FILE"}
        else:
            sizes = {
                it.name: it.stat().st_size for it in Path(self._path).iterdir() if it.is_file()
            }
        self.sizes = {name: sizes[name] for name in sorted(sizes) if name[0] not in "_."}

    def __getitem__(self, name: str) -> bytes:
        if name not in self.sizes:
            raise KeyError(name)
        return b"".join(self._chunks(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self.sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def lines(self) -> Iterator[str]:
        for name in filter(self.sizes.get, self.sizes):
            try:
                chunks = compression.decompressed(name, self._chunks(name))
                rest = io.BytesIO()
                for chunk in file_formats.only_text(chunks, b""):
                    rest.write(chunk)
                    if b"\n" in chunk:
                        *whole, last = rest.getvalue().split(b"\n")
                        yield from map(from_bytes, whole)
                        (rest := io.BytesIO()).write(last)
                yield from [from_bytes(rest.getvalue())] * bool(rest.tell())
            except JobError as fault:
                raise LabError(f"{name} has no lines: {str(fault).partition('. ')[0]}") from None

    def _chunks(self, name: str) -> Iterator[bytes]:
        path = f"{self._path}/{name}"
        with self._hdfs.read(path) if self._hdfs else open(path, "rb") as file:
            yield from iter(partial(file.read, CHUNK), b"")


class Result(testing.Result):
    @property
    def lines(self) -> list[str]:
        return list(self.parts.lines()) if isinstance(self.parts, Output) else []

    def __repr__(self) -> str:
        return f"<Result in {getattr(self.parts, 'uri', 'no folder')}>"

    def _ipython_display_(self) -> None:
        """`run` has shown it."""
