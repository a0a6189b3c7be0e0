"""One run from outside its walls: starts it, holds it to its limits, ends it, reads its files."""

import contextlib
import ctypes
import os
import resource
import select
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from hadoop_lab.check.orders import FILE_LIMIT, MB, PROCESS_LIMIT, THREAD_LIMIT, Order, Run
from hadoop_lab.task.text import from_bytes

assert sys.platform == "linux"

from hadoop_lab.check.node import running  # noqa: E402
from hadoop_lab.check.node.confinement import Walls  # noqa: E402
from hadoop_lab.task import forking  # noqa: E402

LOOK_SECONDS = 0.05
TEXT_BYTES = 1 << 14
_SET_CHILD_SUBREAPER = 36
_prctl = ctypes.CDLL(None).prctl


def run(order: Order, walls: Walls, store: Path, ending: int) -> Run:
    """Raises EOFError, with the run ended, once `ending` can be read."""
    scratch = Path(tempfile.mkdtemp(prefix="run-", dir=store))
    try:
        with (
            tempfile.TemporaryFile(dir=store, buffering=0) as printed,
            tempfile.TemporaryFile(dir=store, buffering=0) as said,
        ):
            streams, started = (printed.fileno(), said.fileno()), time.monotonic()
            status, broken = _supervise(order, walls, scratch, streams, ending)
            seconds, used = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
            start = os.pread(printed.fileno(), TEXT_BYTES, 0)
            end = os.pread(said.fileno(), TEXT_BYTES, max(0, said.seek(0, 2) - TEXT_BYTES))
        output, error = b"", _read(scratch / running.ERROR, TEXT_BYTES) or end
        if not (status or broken):
            if not _is_folder(folder := scratch / running.OUTPUT):
                status, error = 1, b"It ended without writing an output folder.\n" + error
            elif order.keep_as:
                folder.rename(order.keep_as)
            else:
                output = _read_parts(folder, most := order.output_limit_mb * MB)
                broken = "output" * (len(output) > most)
        texts = b"" if broken else output, _read(scratch / running.COUNTERS, MB), error, start
        return Run(status, broken, seconds, used.ru_utime + used.ru_stime, *map(from_bytes, texts))
    finally:
        _delete(scratch)


def _supervise(
    order: Order, walls: Walls, scratch: Path, streams: tuple[int, int], ending: int
) -> tuple[int, str]:
    """The exit status, and the limit that was broken."""
    _prctl(_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    ended, wake = os.pipe2(os.O_NONBLOCK)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    supervisor, started = os.getpid(), time.monotonic()
    if not (group := os.fork()):
        try:
            _detach(order, scratch, streams, supervisor)
            walls.run_inside(order, scratch)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(1)
    broken, next_look = "", started + LOOK_SECONDS
    try:
        # It stays unreaped until the end, so that its group's id stays its own.
        while not (broken or os.waitid(os.P_PID, group, os.WEXITED | os.WNOHANG | os.WNOWAIT)):
            ready = select.select([ending, ended], [], [], max(0, next_look - time.monotonic()))[0]
            if ending in ready:
                raise EOFError
            if ready:
                os.read(ended, 4096)
            if (now := time.monotonic()) >= next_look:
                is_late = now - started > order.limits.seconds
                broken = "time" if is_late else _broken_limit(order, group, scratch)
                next_look = time.monotonic() + LOOK_SECONDS
    finally:
        os.kill(group, signal.SIGKILL)  # in case it has no group yet
        with contextlib.suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(group, 0)[1])
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(-group, 0)
    if status and not broken and _is_too_much(order, scratch, list(map(os.fstat, streams))):
        broken = "disk"  # the kernel's limit came first
    return status, broken


def _detach(order: Order, scratch: Path, streams: tuple[int, int], supervisor: int) -> None:
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    forking.die_with_parent(supervisor)
    os.sched_setaffinity(0, [order.core])  # so that it cannot use up another run's time
    for number, descriptor in enumerate((os.open(os.devnull, os.O_RDONLY), *streams)):
        os.dup2(descriptor, number)
    os.closerange(3, 1024)
    os.chdir(scratch)
    os.umask(0o077)


def _broken_limit(order: Order, group: int, scratch: Path) -> str:
    members = list(_members(group))
    if len(members) > PROCESS_LIMIT:
        return "processes"
    threads = pages = 0
    open_files = []
    for pid in members:
        with contextlib.suppress(FileNotFoundError, ProcessLookupError, PermissionError):
            fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
            threads, pages = threads + int(fields[17]), pages + int(fields[21])
            for name in os.listdir(f"/proc/{pid}/fd"):
                with contextlib.suppress(FileNotFoundError):
                    open_files.append(os.stat(f"/proc/{pid}/fd/{name}"))
    if threads > THREAD_LIMIT:
        return "processes"
    if pages * resource.getpagesize() > order.limits.memory_mb * MB:
        return "memory"
    return "disk" * _is_too_much(order, scratch, [it for it in open_files if not it.st_nlink])


def _members(group: int) -> Iterator[int]:
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with contextlib.suppress(ProcessLookupError):
            if os.getpgid(pid) == group:
                yield pid


def _is_too_much(order: Order, scratch: Path, deleted: list[os.stat_result]) -> bool:
    """A deleted file takes room for as long as it is open."""
    sizes = {found.st_ino: found.st_size for found in deleted}
    unseen, count = [str(scratch)], 0
    while unseen and count <= FILE_LIMIT:
        try:
            with os.scandir(unseen.pop()) as entries:
                for entry in entries:
                    count += 1
                    with contextlib.suppress(FileNotFoundError):
                        sizes[entry.inode()] = entry.stat(follow_symlinks=False).st_size
                    unseen += [entry.path] * entry.is_dir(follow_symlinks=False)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError:  # a folder that is closed or too deep could hold anything
            return True
    return count > FILE_LIMIT or sum(sizes.values()) > order.limits.disk_mb * MB


def _is_folder(path: Path) -> bool:
    return not path.is_symlink() and os.path.isdir(path) and os.access(path, os.R_OK | os.X_OK)


def _read(path: Path, most: int) -> bytes:
    """A link is not followed: this process may read what the submission may not."""
    with contextlib.suppress(OSError):
        if stat.S_ISREG((found := path.lstat()).st_mode):
            with path.open("rb") as file:
                return file.read(min(most, found.st_size))
    return b""


def _read_parts(folder: Path, most: int) -> bytes:
    """Stops soon after `most` bytes."""
    whole = bytearray()
    for name in sorted(os.listdir(folder)):
        if not name.startswith(("_", ".")) and len(whole) <= most:
            whole += (part := _read(folder / name, most + 1 - len(whole)))
            whole += b"\n" * (part[-1:] not in (b"", b"\n"))
    return bytes(whole)


def _delete(scratch: Path) -> None:
    try:
        shutil.rmtree(scratch)
    except (OSError, RecursionError):
        for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
            subprocess.run([*command, scratch], stdin=subprocess.DEVNULL, capture_output=True)
