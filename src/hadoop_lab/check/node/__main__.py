"""A server that has imported the kit once, and forks for each request on its standard input.

The fork comes before the request is read. So this process, of which every submission is a copy,
never has another submission, a hidden case or an output in its memory.
"""

import contextlib
import fcntl
import gc
import json
import os
import shutil
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

from hadoop_lab.check.orders import HEADER_BYTES, MB, Limits, Order
from hadoop_lab.cluster.base import hardware
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

assert sys.platform == "linux"

from hadoop_lab.check.node import surroundings  # noqa: E402
from hadoop_lab.submit.leftovers import RunFolder, sweep  # noqa: E402

MORE = b"+"


def _start(wanted: str) -> None:
    """Start afresh, so that no variable of the grader's stays in memory."""
    sweep(home := Home())
    record = RunFolder.make(home)  # by which a later run clears up, if this one is killed
    record.note_scratch("local", store := os.path.realpath(tempfile.mkdtemp(prefix="hlab-check-")))
    variables = surroundings.prepare(home, Path(store))
    words = [sys.executable, "-P", "-m", __package__ or "", wanted, store, str(home.root)]
    os.spawnve(os.P_WAIT, sys.executable, words, variables)
    record.clear()


def _serve(wanted: str, store: Path, home: Home) -> None:
    from hadoop_lab.check.node import confinement, running, supervising

    try:
        walls = confinement.choose(surroundings.readable(home, store), wanted == "sandbox")
    except LabError as fault:
        _answer(store, {"fault": str(fault)})
        return
    os.chdir(store)
    running.import_all()
    gc.freeze()
    facts = {"cores": sorted(os.sched_getaffinity(0)), "memory_mb": hardware.memory_mb()}
    _answer(store, {"store": str(store), "readable": walls.readable, **facts})
    ending, end = os.pipe()  # which closes however this process ends

    def handle(taken: int) -> None:
        request = json.loads(_read(int.from_bytes(_read(HEADER_BYTES))))
        for name, size in request.get("files", ()):
            _receive(store / name, size)
        os.write(taken, MORE)
        answer: dict[str, Any] = {"number": request["number"]}
        try:
            if fields := request.get("order"):
                order = Order(**fields)._replace(limits=Limits(*fields["limits"]))
                answer["run"] = supervising.run(order, walls, store, ending)
            for name in request.get("delete", ()):
                shutil.rmtree(store / name, ignore_errors=True)
        except OSError as fault:
            answer["fault"] = f"Cannot run submissions in {store.parent}: {fault}"
        _answer(store, answer)

    while True:
        waiting, taken = os.pipe()
        if not os.fork():
            try:
                os.close(end)
                os.setsid()  # to outlive a killed server for long enough to end its run
                handle(taken)
            except (EOFError, BrokenPipeError):
                pass  # the grader has ended
            except BaseException as fault:
                said = str(fault) if isinstance(fault, OSError) else traceback.format_exc()
                _answer(store, {"fault": f"Cannot run submissions in {store.parent}: {said}"})
            finally:
                os._exit(0)
        os.close(taken)
        if os.read(waiting, 1) != MORE:
            break
        os.close(waiting)
        _reap(os.WNOHANG)
    os.close(end)
    _reap(0)
    os._exit(0)


def _reap(flags: int) -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, flags)[0]:
            pass


def _read(size: int) -> bytes:
    """With no buffer, as what follows is the next process's."""
    content = bytearray()
    while len(content) < size:
        if not (more := os.read(0, size - len(content))):
            raise EOFError
        content += more
    return bytes(content)


def _receive(path: Path, size: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o700)  # as Hadoop leaves the files that it ships
    with path.open("wb") as file:
        for start in range(0, size, MB):
            file.write(_read(min(MB, size - start)))


def _answer(store: Path, message: object) -> None:
    line = json.dumps(message).encode() + b"\n"
    with (store / surroundings.LOCK).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()


if len(sys.argv) == 2:
    _start(sys.argv[1])
else:
    _serve(sys.argv[1], Path(sys.argv[2]), Home(Path(sys.argv[3])))
