"""How much of a container is Python's."""

from collections.abc import Mapping

from hadoop_lab.submit.properties import number

_JVM_MB = 384  # a task's JVM, or a master's that runs tasks, with its sort buffer


def python_mb(conf: Mapping[str, str], phase: str) -> int:
    container = number(conf, f"mapreduce.{phase}.memory.mb", 1024)
    return max(container - _JVM_MB, container // 2)
