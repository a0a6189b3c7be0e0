"""An exception in a job, as its author wants to read it."""

import errno
import os
from typing import Any

from hadoop_lab.task.spec import JobError

_KIT = os.path.dirname(os.path.dirname(__file__)) + os.sep
_LIMIT = 12_000  # YARN keeps only so much of an application's diagnostics


def brief(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 200 else f"{text[:200]}..."


def _is_the_jobs(filename: str) -> bool:
    # Compiled code knows only the end of its path.
    is_kits = filename.startswith((_KIT, "hadoop_lab/task/compiled/", "<frozen "))
    return not is_kits and not filename.endswith("/contextlib.py")


def explain(what: str, fault: BaseException) -> str:
    """What was being done, then the traceback without the kit's own frames."""
    import traceback

    report = traceback.TracebackException.from_exception(fault)
    frames = [frame for frame in report.stack if _is_the_jobs(frame.filename)]
    if isinstance(fault, JobError) and (not frames or frames[-1] is report.stack[-1]):
        return f"{what}: {fault}"
    if frames or isinstance(fault, SyntaxError):
        report.stack[:] = frames
    text = "".join(report.format()).replace(f'File "{os.getcwd()}/', 'File "')
    text = text.replace(f"{JobError.__module__}.", "")
    if len(text) > _LIMIT:
        text = f"{text[: _LIMIT // 2]}\n...\n{text[-_LIMIT // 2 :]}"
    return f"{what}:\n{text}{_advice(fault)}".rstrip()


def is_full_disk(fault: BaseException) -> bool:
    return isinstance(fault, OSError) and fault.errno in (errno.ENOSPC, errno.EDQUOT)


def cannot_write(fault: OSError, folder: str) -> str:
    place = os.path.dirname(fault.filename2 or fault.filename or "") or folder
    place = place.partition("/_hlab-")[0]  # a scratch folder is gone by the time this is read
    return f"Cannot write in {place}: {fault.strerror}. Make room there, or use another disk."


def _advice(fault: BaseException) -> str:
    if isinstance(fault, SystemExit):
        return "The job called sys.exit() before its task was done."
    if isinstance(fault, ModuleNotFoundError):
        return "To add a package to the jobs' Python: hlab pip install PACKAGE"
    if isinstance(fault, FileNotFoundError):
        return "To send a file along with the job: hlab run --file PATH"
    return ""
