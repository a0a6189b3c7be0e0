"""locks/conda.json: the runtime and the two build tools, with no channel address."""

import asyncio
from typing import Any

import rattler

from devtools.lock.files import write_lock
from hadoop_lab.cluster.install import mirrors

# Pydoop 2.0.0 builds unpatched only up to CPython 3.11 and setuptools 80.
RUNTIME = ["python=3.11", "pip", "setuptools<81", "openjdk=8", "libtirpc", "libstdcxx"]
OLDEST_HOST = {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"}


def lock() -> None:
    # Maven runs on the runtime's JDK, so none of its dependencies are needed.
    maven = [package for package in _solve(["maven", "openjdk=8"]) if package["name"] == "maven"]
    content = {"runtime": _solve(RUNTIME), "maven": maven, "compiler": _solve(["gxx_linux-64"])}
    write_lock("conda", content)


def _solve(specs: list[str]) -> list[dict[str, Any]]:
    host = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in OLDEST_HOST.items()
    ]
    solving = rattler.solve(
        [mirrors.channel_url()], specs, platforms=["linux-64", "noarch"], virtual_packages=host
    )
    return sorted(map(_entry, asyncio.run(solving)), key=lambda entry: str(entry["name"]))


def _entry(record: rattler.RepoDataRecord) -> dict[str, Any]:
    return {
        "name": record.name.normalized,
        "version": str(record.version),
        "build": str(record.build),
        "build_number": record.build_number,
        "subdir": str(record.subdir),
        "noarch": "python"
        if record.noarch.python
        else "generic"
        if record.noarch.generic
        else None,
        "fn": record.file_name,
        "size": record.size,
        "sha256": (record.sha256 or b"").hex(),
    }
