"""The process that hlab.bridge.PythonTask starts for each task attempt."""

import atexit
import faulthandler
import os
import pickle
import signal
import sys
import zlib
from binascii import a2b_base64

from hadoop_lab.task import running
from hadoop_lab.task.bridge import JavaHost
from hadoop_lab.task.spec import FILES_LINK, SPEC_FILE, SPEC_PROPERTY, Spec


def _read_spec(conf: dict[str, str]) -> Spec:
    if inline := conf.pop(SPEC_PROPERTY, None):
        packed = a2b_base64(inline)
    else:
        with open(SPEC_FILE, "rb") as file:
            packed = file.read()
    spec: Spec = pickle.loads(zlib.decompress(packed))
    return spec


def _enter_own_folder(attempt: str, spec: Spec) -> None:
    """Tasks in uber mode share the container's folder, so each makes its own inside it."""
    os.mkdir(attempt)
    for name, content in spec.files.items():
        path = os.path.join(attempt, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)
        os.chmod(path, 0o700)
    for folder in filter(os.path.isdir, (FILES_LINK, ".")):
        for name in os.listdir(folder):
            link = os.path.join(attempt, name)
            if not name.startswith("attempt_") and not os.path.lexists(link):
                os.symlink(os.path.abspath(os.path.join(folder, name)), link)
    os.chdir(attempt)


def _out_of_memory(*_: object) -> None:
    raise MemoryError


def main() -> None:
    signal.signal(signal.SIGUSR1, _out_of_memory)  # Java's warning, so that the job says where
    host = JavaHost()
    faulthandler.enable(all_threads=False)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    os.environ["PYTHONBREAKPOINT"] = "0"  # there is no console here
    spec = _read_spec(host.conf)
    _enter_own_folder(host.conf["mapreduce.task.attempt.id"], spec)
    running.run(host, spec)
    atexit._run_exitfuncs()
    os._exit(0)  # freeing a task's millions of objects one by one takes long


main()
