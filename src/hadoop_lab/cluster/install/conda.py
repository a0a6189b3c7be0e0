"""Links a locked set of conda archives into a prefix."""

import os
import ssl
import sys
from pathlib import Path
from typing import Any

from hadoop_lab import output
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.cache import Cache, read_lock
from hadoop_lab.cluster.install import seals


def missing_archives(cache: Cache, environment: str) -> list[dict[str, Any]]:
    return [
        package
        for package in read_lock("conda")[environment]
        if not seals.is_intact(cache.downloads / package["fn"], package["sha256"])
    ]


def fetch_archives(cache: Cache, environment: str) -> None:
    if not (packages := missing_archives(cache, environment)):
        return
    from hadoop_lab.cluster.install import download, mirrors

    channel = mirrors.channel_url()
    tls = ssl.create_default_context(cafile=mirrors.ca_bundle())
    for number, package in enumerate(packages, start=1):
        name, size = package["fn"], package["size"]
        output.progress(f"{environment} {number}/{len(packages)}: {name} ({size / 1e6:.1f} MB)")
        url = f"{channel}{package['subdir']}/{name}"
        download.fetch(url, cache.downloads / name, package["sha256"], size, tls)


def link(cache: Cache, environment: str, prefix: Path) -> None:
    fetch_archives(cache, environment)
    with cache.scratch() as unpacked:
        programs.run(
            [sys.executable, "-m", __name__, environment, cache.downloads, unpacked, prefix],
            failure=f"Could not unpack the {environment} packages into {prefix}:",
        )


def _link_here(environment: str, downloads: str, unpacked: str, prefix: str) -> None:
    import asyncio

    import rattler

    records = []
    for package in read_lock("conda")[environment]:
        name = package["fn"]
        record = rattler.PackageRecord(
            package["name"],
            package["version"],
            rattler.BuildString(package["build"]),
            package["build_number"],
            package["subdir"],
            noarch=package["noarch"],
            sha256=bytes.fromhex(package["sha256"]),
            size=package["size"],
        )
        channel = Path(downloads).as_uri()
        records.append(rattler.RepoDataRecord(record, name, f"{channel}/{name}", channel))
    asyncio.run(rattler.install(records, prefix, cache_dir=Path(unpacked), show_progress=False))


if __name__ == "__main__":
    _link_here(*sys.argv[1:])
    os._exit(0)  # py-rattler can crash at interpreter exit, so it gets a process that skips that
