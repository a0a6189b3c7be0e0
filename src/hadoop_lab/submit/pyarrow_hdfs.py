"""Lets pyarrow, and so pandas, open any hdfs: URI in the jobs' Python, in a container too."""

import os
import re
from types import ModuleType
from typing import Any

from hadoop_lab.cluster.plan.home import libhdfs_variables


def adapt(module: ModuleType) -> None:
    """`module` is pyarrow.fs. Its FileSystem is compiled, so a subclass must stand in for it."""
    if hadoop := os.environ.get("HADOOP_HOME"):
        os.environ.update(libhdfs_variables(hadoop))
    original = module.FileSystem
    # pyarrow lets go of a URI's file system once the file is open, and that would close the file.
    connections: dict[str, Any] = {}

    def from_uri(uri: Any) -> Any:
        if not (isinstance(uri, str) and (parts := re.match(r"hdfs:(?://([^/]*))?(/[^?]*)", uri))):
            return original.from_uri(uri)
        host, options = parts[1] or "default", uri[parts.end() :]  # libhdfs needs a host
        made, path = original.from_uri(f"hdfs://{host}{parts[2]}{options}")
        return connections.setdefault(host + options, made), path

    class StandIn(type):
        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, original)

        def __subclasscheck__(cls, subclass: type) -> bool:
            return issubclass(subclass, original)

    members = {"from_uri": staticmethod(from_uri), "__doc__": original.__doc__}
    vars(module).update(FileSystem=StandIn("FileSystem", (original,), members))
