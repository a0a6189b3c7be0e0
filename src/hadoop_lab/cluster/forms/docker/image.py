"""The image of this release of the kit."""

import contextlib
import os
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster.base.cache import Cache, kit_files
from hadoop_lab.cluster.forms.docker.engine import Engine
from hadoop_lab.errors import LabError

PLATFORM = "linux/amd64"  # as docker/compose.yaml demands it, whatever the machine's own
PROXIES = ("http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")


def ensure(engine: Engine, add_ons: Sequence[str] = (), release: str | None = None) -> str:
    """Its name. It is built if the engine lacks it."""
    cache = Cache(release=release)
    tag = "-".join([cache.kit.name.removeprefix("kit-"), f"hadoop{cache.release}", *add_ons])
    name = os.environ.get("HLAB_IMAGE") or f"hadoop-lab:{tag}"
    with engine.api() as api:
        is_there = api.images(name, quiet=True)
    if not is_there:
        output.progress(f"Building the image {name}, which takes a few minutes")
        build(name, add_ons, release)
    return name


def build(name: str, add_ons: Sequence[str] = (), release: str | None = None) -> None:
    """With the docker command, since the package cannot use BuildKit."""
    cache = Cache(add_ons=add_ons, release=release)
    options = [f"--tag={name}", f"--platform={PLATFORM}", "--network=host"]
    options += [f"--build-arg={variable}" for variable in PROXIES if variable in os.environ]
    options += [f"--build-arg=WITH={' '.join(add_ons)}", f"--build-arg=HADOOP={cache.release}"]
    if base := os.environ.get("HLAB_BASE_IMAGE"):
        options.append(f"--build-arg=BASE={base}")
    command = ["docker", "build", *options, "--file=docker/Dockerfile", "-"]
    with (
        contextlib.suppress(BrokenPipeError),
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=sys.stderr) as builder,
        tarfile.open(fileobj=builder.stdin, mode="w|", bufsize=1 << 20) as context,
    ):
        for member, file in (_sources() | _seed(cache)).items():
            entry = tarfile.TarInfo(member)
            entry.size = file.stat().st_size
            entry.mode = 0o755 if file.stat().st_mode & 0o100 else 0o644
            with file.open("rb") as content:
                context.addfile(entry, content)
    if builder.returncode:
        raise LabError("The image could not be built; see above")


def _sources() -> dict[str, Path]:
    """In a checkout's layout, also when the kit is installed from a wheel."""
    parts = {file: name.partition("hadoop_lab/_assets/") for name, file in kit_files().items()}
    return {asset or f"src/{package}": file for file, (package, _, asset) in parts.items()}


def _seed(cache: Cache) -> dict[str, Path]:
    """What the build need not download or compile, since this machine's cache holds it."""
    plain = cache.locked_files() + sorted(cache.wheels.glob("*"))
    return {
        f"{folder}/{file.relative_to(cache.root).as_posix()}": file
        for folder, files in {"seed": plain, "added-seed": cache.add_on_files()}.items()
        for file in filter(Path.is_file, files)
    }
