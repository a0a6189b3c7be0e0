"""Fetches and builds an add-on: the jars and the Python packages of its locks."""

import json
import os
import shutil
from pathlib import Path

from hadoop_lab import assets, output
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.cache import LAB_JAR, Cache
from hadoop_lab.cluster.install import jars, java, runtime, seals, wheels

# Sizes rather than checksums, since every hlab up looks at thousands of files.
SIZES = "sizes.json"


def is_current(cache: Cache, name: str) -> bool:
    built = cache.add_on(name)
    try:
        sizes = json.loads((built / SIZES).read_bytes())
        return all(os.stat(f"{built}/{file}").st_size == size for file, size in sizes.items())
    except (OSError, ValueError):
        return False


def fetch(cache: Cache, name: str) -> None:
    """All that needs the network, and so all that a bundle carries."""
    jars.fetch(cache, cache.add_on_jars(name), f"{name}'s")
    if not seals.is_sealed(folder := cache.add_on_wheels(name)):
        seals.reopen(folder)
        if (assets.LOCKS / name / "python.txt").exists():
            wheels.gather(cache, f"{name}/python", folder)
        seals.seal(folder)


def install(cache: Cache, name: str) -> None:
    fetch(cache, name)
    output.progress(f"Installing {name}")
    shutil.rmtree(built := cache.add_on(name), ignore_errors=True)
    built.mkdir()
    linked = []
    for jar in cache.add_on_jars(name):
        linked.append(file := built / jar["folder"] / jar["file"])
        file.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(cache.jars / jar["file"], file)
    if packages := sorted(cache.add_on_wheels(name).glob("*.whl")):
        _unpack(cache, packages, built / "python")
    if (sources := assets.JAVA / name).exists():
        if not java.is_current(cache):
            java.install(cache)
        libraries = [str(cache.java / LAB_JAR), *jars.class_path(cache), *map(str, linked)]
        java.build(cache, [sources], built / f"hadoop-lab-{name}.jar", "", libraries)
    files = (it for it in built.rglob("*") if it.is_file())
    sizes = {str(file.relative_to(built)): file.stat().st_size for file in files}
    (built / SIZES).write_text(json.dumps(sizes))


def _unpack(cache: Cache, packages: list[Path], folder: Path) -> None:
    options = ["--no-index", "--no-deps", "--no-cache-dir", "--no-compile", f"--target={folder}"]
    with cache.scratch() as scratch:  # from where pip can rename them
        programs.run(
            [*runtime.python(cache), "-m", "pip", "--isolated", "install", *options, *packages],
            env=os.environ | {"PIP_CONFIG_FILE": os.devnull, "TMPDIR": str(scratch)},
            failure=f"Could not install the wheels of {packages[0].parent}:",
        )
