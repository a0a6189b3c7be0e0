"""The walls round a run: Landlock or else bubblewrap for files, and seccomp for the rest."""

import json
import os
import resource
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from hadoop_lab import assets
from hadoop_lab.check.orders import MB, Order
from hadoop_lab.errors import LabError

assert sys.platform == "linux"

from hadoop_lab.check.node import landlock, running, system_calls  # noqa: E402

NO_SANDBOX = """\
There is no sandbox here, so nothing was run: {reason}.
- On Linux, use a kernel with Landlock (5.13 or later, with landlock in its lsm= list), or install \
bubblewrap and allow it user namespaces.
- In Docker, the engine's kernel needs Landlock, and the processor must be x86-64.
- For a job of your own, or on a machine that has nothing to lose, add --no-sandbox"""


class Walls(NamedTuple):
    readable: list[str]  # for every run
    landlock_version: int = 0
    bubblewrap: str | None = None
    filter: bytes = b""

    def run_inside(self, order: Order, scratch: Path) -> None:
        """In a process of the run's own."""
        _set_limits(order)
        system_calls.forbid_new_privileges()
        readable = [*self.readable, *order.readable]
        if self.bubblewrap:
            (scratch / running.ORDER).write_text(json.dumps(order._asdict()))
            os.execv(self.bubblewrap, self._bubblewrap(readable, scratch, running.__name__))
        if self.landlock_version:
            # A task counts its open files in /proc, and Python lists a package to import from it.
            listable = ["/proc", str(assets.PACKAGE)]
            landlock.restrict(self.landlock_version, readable, listable, str(scratch))
        if self.filter:
            system_calls.install(self.filter)
        running.run(order, scratch)

    def _bubblewrap(self, readable: list[str], scratch: Path, module: str) -> list[str]:
        reading, writing = os.pipe()
        os.write(writing, self.filter)
        os.close(writing)
        os.set_inheritable(reading, True)
        words = ["bwrap", "--unshare-all", "--cap-drop", "ALL", "--seccomp", str(reading)]
        words += ["--proc", "/proc", "--dev", "/dev"]
        own = [it for it in readable if not it.startswith(("/proc/", "/dev/"))]
        for path in dict.fromkeys([*own, *map(os.path.realpath, own)]):
            words += ["--ro-bind", path, path]
        if (link := Path(__file__).parents[2]).is_symlink():  # by which Python finds the kit
            words += ["--symlink", str(assets.PACKAGE), os.readlink(link)]
        words += ["--bind", str(scratch), str(scratch), "--chdir", str(scratch)]
        words += ["--remount-ro", "/dev", "--remount-ro", "/proc", "--remount-ro", "/"]
        return [*words, sys.executable, "-P", "-m", module]


def choose(readable: list[str], is_wanted: bool) -> Walls:
    if not is_wanted:
        return Walls([])
    abi = landlock.version()
    program = system_calls.build(may_signal=not 0 < abi < landlock.SCOPES_SIGNALS)

    def install() -> None:
        system_calls.forbid_new_privileges()
        system_calls.install(program)

    if not _works(install):
        raise LabError(NO_SANDBOX.format(reason="the kernel takes no seccomp filter"))
    if abi:
        return Walls(readable, abi, None, program)
    if not (bubblewrap := shutil.which("bwrap", path="/usr/bin:/bin:/usr/local/bin")):
        raise LabError(NO_SANDBOX.format(reason="the kernel has no Landlock, and bwrap is absent"))
    trial = [bubblewrap, "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    if (tried := subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True)).returncode:
        said = tried.stderr.decode(errors="replace").strip()
        raise LabError(NO_SANDBOX.format(reason=f"the kernel has no Landlock, and {said}"))
    return Walls(readable, 0, bubblewrap, program)


def _works(action: Callable[[], None]) -> bool:
    if not (child := os.fork()):
        try:
            action()
            os._exit(0)
        finally:
            os._exit(1)
    return not os.waitpid(child, 0)[1]


def _set_limits(order: Order) -> None:
    """Each for one process or file. The supervisor looks at the sums."""
    for kind, most in (
        (resource.RLIMIT_DATA, order.limits.memory_mb * MB),
        (resource.RLIMIT_FSIZE, order.limits.disk_mb * MB + 1),
        (resource.RLIMIT_CPU, int(order.limits.seconds) + 5),
        (resource.RLIMIT_NOFILE, 1024),
        (resource.RLIMIT_CORE, 0),
    ):
        present = resource.getrlimit(kind)[1]
        most = most if present == resource.RLIM_INFINITY else min(most, present)
        resource.setrlimit(kind, (most, most))
