"""Faults in a node's install."""

from collections.abc import Iterator
from pathlib import Path

from hadoop_lab.cluster.node import hdfs_command
from hadoop_lab.diagnose.evidence import Evidence, Finding, start_up
from hadoop_lab.errors import LabError


def damaged_files(evidence: Evidence) -> Iterator[Finding]:
    from hadoop_lab.cluster.plan import role_files

    damaged = [
        str(file)
        for file, text in role_files.node_files(evidence.home.plan).items()
        if not file.is_file() or file.read_bytes() != text.encode()
    ]
    if damaged:
        cause = f"Damaged or missing: {', '.join(damaged)}."
        yield Finding("damaged", cause, "Write them again: hlab up", start_up)


def damaged_install(evidence: Evidence) -> Iterator[Finding]:
    from hadoop_lab.cluster.base.cache import Cache
    from hadoop_lab.cluster.install import add_ons, jars, java, runtime

    cache = Cache(Path(evidence.home.plan.cache), release=evidence.home.plan.release)
    checks = {"Hadoop's jars": jars.is_current, "the kit's jars": java.is_current}
    checks["the JDK, Python and Pydoop"] = runtime.is_filled
    due = [it for it, check in checks.items() if not check(cache)]
    due += [
        f"{it}'s files" for it in evidence.home.plan.add_ons if not add_ons.is_current(cache, it)
    ]
    if due:
        cause = f"In {cache.root}, {' and '.join(due)} are missing, corrupt or out of date."
        yield Finding("install", cause, "Fetch them again: hlab up", start_up)


def broken_launcher(evidence: Evidence) -> Iterator[Finding]:
    """hadoop-env.sh may name another Java, or options that no JVM takes."""
    if evidence.home.job_python.exists():
        try:
            hdfs_command.run(evidence.home, "version")
        except (LabError, OSError) as fault:
            yield Finding("java", str(fault), f"Check {evidence.home.conf / 'hadoop-env.sh'}")


RULES = (damaged_install, damaged_files, broken_launcher)
