"""Runs one Request on the jobs' Python; see request.command."""

import contextlib
import json
import os
import signal
import sys

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.submit.engine import Engine
from hadoop_lab.submit.leftovers import RunFolder
from hadoop_lab.submit.request import Request
from hadoop_lab.task import failure


def _engine(home: Home, request: Request, run: RunFolder) -> Engine:
    if request.local or request.show_help or request.pretend:
        from hadoop_lab.submit.local.engine import LocalEngine

        return LocalEngine(home, request, run)
    from hadoop_lab.submit.cluster_engine import ClusterEngine

    return ClusterEngine(home, request, run, lambda: _why_it_waits(home))


def _why_it_waits(home: Home) -> list[tuple[str, str]]:
    from hadoop_lab import diagnose

    return [(it.rule, str(it)) for it in diagnose.examine(home, diagnose.RULES_FOR_A_WAITING_JOB)]


def _run(request: Request) -> None:
    run = RunFolder.make(home := Home())
    try:
        # The engine comes first: a JVM starts meanwhile, and local tasks must not see the job.
        with contextlib.closing(_engine(home, request, run)) as engine:
            from hadoop_lab.submit import driver

            driver.run(request, engine, run.path)
    except OSError as fault:
        if not failure.is_full_disk(fault):
            raise
        raise LabError(failure.cannot_write(fault, str(run.path))) from None
    finally:
        run.clear()


def main() -> int:
    request = Request(**json.loads(sys.argv[1]))._replace(words=sys.argv[2:])
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) != signal.SIG_IGN or stop == signal.SIGINT:
            signal.signal(stop, signal.default_int_handler)
    try:
        _run(request)
    except LabError as fault:
        output.error(str(fault))
        return fault.exit_code
    except OSError as fault:  # an unreadable file, or a full disk
        output.error(str(fault))
        return 1
    except KeyboardInterrupt:
        output.error("Interrupted. The job was stopped.")
        return 130
    return 0


code = main()
sys.stdout.flush()
os._exit(code)  # not waiting for threads that the job's import may have started
