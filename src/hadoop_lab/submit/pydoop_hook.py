"""Sends jobs that a program submits through `pydoop.app` the way of `pydoop submit`, and leads
pyarrow to HDFS.

A .pth file imports this as the jobs' Python starts, so it imports next to nothing.
"""

import os
import sys

_PATCHED = ("pydoop.app.submit", "pydoop.app.script")


class _Finder:
    @staticmethod
    def find_spec(name: str, path: list[str] | None, target: object = None) -> object:
        if name == "pydoop.hdfs.path" and (user := os.environ.get("HADOOP_USER_NAME")):
            # Pydoop would put a relative path under the login's name, such as /user/UNI\jdoe.
            vars(sys.modules["pydoop.hdfs.common"]).update(DEFAULT_USER=user)
        if name == "pyarrow.fs":
            from hadoop_lab.submit import adapting, pyarrow_hdfs

            return adapting.spec(name, path, pyarrow_hdfs.adapt)
        if name in _PATCHED:
            from hadoop_lab.submit import adapting, pydoop_classes

            return adapting.spec(name, path, pydoop_classes.adapt)
        return None


sys.meta_path.insert(0, _Finder)  # type: ignore[arg-type]
