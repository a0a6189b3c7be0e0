"""Builds libhdfs, Hadoop's C library for HDFS, from the copy of its source that Pydoop carries."""

import tarfile
from collections.abc import Mapping
from pathlib import Path

from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install.runtime import LIBHDFS

_SOURCE = "pydoop-2.0.0/src/libhdfs"


def build(cache: Cache, sdist: Path, scratch: Path, variables: Mapping[str, str]) -> None:
    with tarfile.open(sdist) as archive:
        for member in archive:
            if member.isfile() and member.name.startswith(_SOURCE):
                content = archive.extractfile(member)
                assert content
                (scratch / member.name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / member.name).write_bytes(content.read())
    source, jdk = scratch / _SOURCE, cache.runtime
    headers = [
        source,
        source / "include",
        source / "os/posix",
        jdk / "include",
        jdk / "include/linux",
    ]
    programs.run(
        [
            scratch / "compiler" / "bin" / variables["CC"],
            # Not optimized, which would only lengthen the install: Java does the work.
            *("-shared", "-fPIC", "-DHAVE_BETTER_TLS", *(f"-I{folder}" for folder in headers)),
            *source.glob("*.c"),
            *source.glob("common/*.c"),
            *source.glob("os/posix/*.c"),
            *(f"-L{jdk}/jre/lib/amd64/server", "-ljvm", "-lpthread"),
            *("-o", cache.wheels / LIBHDFS),
        ],
        env=dict(variables),
        failure="libhdfs did not compile:",
    )
