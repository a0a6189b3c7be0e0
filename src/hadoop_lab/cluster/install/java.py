"""Compiles the kit's own Java with the runtime's JDK."""

import shutil
from pathlib import Path

from hadoop_lab import assets
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.cache import AGENT_JAR, LAB_JAR, Cache
from hadoop_lab.cluster.install import jars, runtime, seals

# The JDK's own socket classes call into the agent, so it sits on the boot class path.
AGENT_MANIFEST = f"""\
Premain-Class: hlab.agent.Agent
Boot-Class-Path: {AGENT_JAR}
Can-Retransform-Classes: true
"""


def is_current(cache: Cache) -> bool:
    return seals.is_sealed(cache.java)


def install(cache: Cache) -> None:
    seals.reopen(cache.java)
    libraries = [*jars.class_path(cache), *map(str, runtime.pydoop_jars(cache.runtime))]
    build(cache, [assets.JAVA / "agent"], cache.java / AGENT_JAR, AGENT_MANIFEST, [])
    libraries.append(str(cache.java / AGENT_JAR))
    build(cache, cache.java_sources, cache.java / LAB_JAR, "", libraries)
    seals.seal(cache.java)


def build(
    cache: Cache, folders: list[Path], jar: Path, manifest: str, libraries: list[str]
) -> None:
    tools = cache.runtime / "bin"
    failure = f"Could not build {jar.name} from {folders[0]}:"
    with cache.scratch() as scratch:
        classes = scratch / "classes"
        for folder in folders:  # their resources
            shutil.copytree(
                folder, classes, ignore=shutil.ignore_patterns("*.java"), dirs_exist_ok=True
            )
        (scratch / "manifest").write_text(manifest)
        # ignore.symbol.file opens the JDK's own copy of ASM to the agent.
        options = ["-J-XX:TieredStopAtLevel=1", "-XDignore.symbol.file", "-proc:none", "-g"]
        options += ["-encoding", "UTF-8", "-classpath", ":".join([str(classes), *libraries])]
        sources = sorted(file for folder in folders for file in folder.rglob("*.java"))
        commands: list[list[str | Path]] = [
            [tools / "javac", *options, "-d", classes, *sources],
            [tools / "jar", "cfm", jar, scratch / "manifest", "-C", classes, "."],
        ]
        for command in commands:
            programs.run(command, env=runtime.environment(cache), failure=failure)
