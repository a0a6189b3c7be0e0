"""The process that hlab.bridge.PythonTask starts for each task attempt."""

import faulthandler
import os
import pickle
import signal
import sys
import zlib
from binascii import a2b_base64
from functools import partial

from hadoop_lab.task import running, surroundings
from hadoop_lab.task.bridge import JavaFramework
from hadoop_lab.task.spec import (
    FILES_LINK,
    SPEC_FILE,
    SPEC_PROPERTY,
    JobError,
    Outcome,
    Piece,
    Spec,
)


def _read_spec(conf: dict[str, str]) -> Spec:
    if inline := conf.pop(SPEC_PROPERTY, None):
        packed = a2b_base64(inline)
    else:
        with open(SPEC_FILE, "rb") as file:
            packed = file.read()
    spec: Spec = pickle.loads(zlib.decompress(packed))
    return spec


def _own_folder(framework: JavaFramework, piece: Piece | None) -> str:
    """Tasks in uber mode share the container's folder, so each makes its own inside it."""
    return f"{framework.conf['mapreduce.task.attempt.id']}/{piece.number if piece else 'all'}"


def _run(framework: JavaFramework, spec: Spec, piece: Piece | None = None) -> Outcome:
    surroundings.enter(_own_folder(framework, piece), (FILES_LINK, "."), framework, spec)
    return running.run(framework, spec)


def _run_each_piece_alone(framework: JavaFramework, spec: Spec) -> Outcome:
    import shutil

    from hadoop_lab.task import forking

    def run_piece(piece: Piece, _: forking.Reply) -> Outcome:
        parent = os.getppid()
        framework.watch(os.getpid())
        framework.narrow_to(piece, total.counters)
        outcome = _run(framework, spec, piece)
        framework.watch(parent)
        return outcome

    total = Outcome({}, [])
    try:
        for piece in framework.pieces:
            total.add(forking.first_to_end([forking.Fork(partial(run_piece, piece))]).result())
            shutil.rmtree(_own_folder(framework, piece), ignore_errors=True)
    except JobError as fault:
        framework.fail(str(fault))
    except forking.Ended as ended:
        os._exit(ended.code if ended.code >= 0 else 128 - ended.code)  # as Java gives a signal
    return total


def _out_of_memory(*_: object) -> None:
    raise MemoryError


def main() -> None:
    signal.signal(signal.SIGUSR1, _out_of_memory)  # Java's warning, so that the job says where
    framework = JavaFramework()
    faulthandler.enable(all_threads=False)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    os.environ["PYTHONBREAKPOINT"] = "0"  # there is no console here
    spec = _read_spec(framework.conf)
    run = _run if spec.shares_process or len(framework.pieces) < 2 else _run_each_piece_alone
    framework.finish(run(framework, spec))
    os._exit(0)


main()
