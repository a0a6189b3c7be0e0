"""Pydoop's PydoopSubmitter and PydoopScript, with the kit's runtime under them."""

import argparse
import subprocess
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.submit import pydoop_cli, request

# PydoopSubmitter works these out from the arguments, as the kit does in its own way.
_DERIVED = (
    *("mapreduce.job.cache.files", "mapreduce.job.cache.archives", "mapred.create.symlink"),
    "mapreduce.map.output.compress",
)


def adapt(module: ModuleType) -> None:
    if module.__name__.endswith(".submit"):
        module.PydoopSubmitter.run = _submit
    else:
        module.PydoopScript.convert_args = lambda self, args, _: setattr(self, "args", args)
        module.PydoopScript.run = lambda self: _run("script", self.args, {})
        module.PydoopScript.clean = lambda self: None


def _submit(submitter: Any) -> None:
    if submitter.args is None:
        raise RuntimeError("Call set_args() before run().")
    own = {name: value for name, value in submitter.properties.items() if name not in _DERIVED}
    _run("submit", submitter.args, own)


def _run(command: str, arguments: argparse.Namespace, properties: Mapping[str, object]) -> int:
    """Raises RuntimeError, as Pydoop does."""
    try:
        wanted = pydoop_cli.request_from(command, arguments, properties)
        words, environment = request.command(wanted, Home())
    except LabError as fault:
        raise RuntimeError(str(fault)) from None
    if subprocess.run(words, env=environment, check=False).returncode:
        raise RuntimeError(f"The job {arguments.module} failed, for the reason above.")
    return 0
