"""One task from start to end, the same on the cluster and under --local."""

import atexit
import gc
import io
import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from hadoop_lab.task import failure, loading
from hadoop_lab.task.context import Task
from hadoop_lab.task.mapping import run_map
from hadoop_lab.task.reducing import run_reduce
from hadoop_lab.task.spec import Framework, JobError, Outcome, Spec, Step


def run(framework: Framework, spec: Spec) -> Outcome:
    """Run the job in the working directory. A failure ends the process, by `framework.fail`."""
    done: list[Task] = []
    descriptors = _open_descriptors()

    def receive(work: loading.Work) -> None:
        loading.option_values.update(pickle.loads(spec.options))
        step = pickle.loads(spec.step) if spec.step else work
        assert isinstance(step, Step)
        task = Task(framework, spec, step)
        with task.report_failure_as("The task failed"):
            if done:
                raise JobError("it calls run_task() twice. For several steps, use flow.run().")
            _perform(task)
        done.append(task)

    try:
        loading.start(spec.entry, receive)
        if not done:
            raise JobError(loading.NO_ENTRY)
    except BaseException as fault:
        # `sys.exit(main())` is a usual way to end.
        if not (done and isinstance(fault, SystemExit) and not fault.code):
            framework.fail(failure.explain(f"The job {spec.entry.module} failed", fault))
    # The process ends with os._exit, since freeing millions of objects one by one takes long.
    with done[0].report_failure_as("A file that the job left open could not be written"):
        atexit._run_exitfuncs()
        if _open_descriptors() > descriptors:
            _flush_files()
    sys.stdout.flush()
    return Outcome({**done[0].user_counters(), **done[0].own_counters}, done[0].notes)


def _open_descriptors() -> int:
    return len(os.listdir("/proc/self/fd"))


def _flush_files() -> None:
    gc.unfreeze()
    for file in gc.get_objects():
        if issubclass(type(file), io.TextIOWrapper | io.BufferedWriter | io.BufferedRandom):
            with suppress(ValueError):  # it is closed
                file.flush()


def _perform(task: Task) -> None:
    # A task makes millions of small lists and few cycles; by default the collector rescans them.
    gc.freeze()
    gc.set_threshold(100_000, 20, 20)
    stop = threading.Event()
    heartbeat = threading.Thread(target=_report_progress, args=(task, stop), daemon=True)
    heartbeat.start()
    body = run_map if task.is_map else run_reduce
    if folder := task.step.arguments.get("pstats_dir", os.environ.get("PYDOOP_PSTATS_DIR")):
        _profile(task, body, folder)
    else:
        body(task)
    stop.set()
    heartbeat.join()
    task.framework.report(1.0, task.status, task.user_counters())
    if task.tracer:
        number = min((piece.number for piece in task.framework.pieces), default=task.number)
        name = f"{'map' if task.is_map else 'reduce'} {number}"
        splits = [
            f"{it.name} from byte {it.offset:,}, {it.length:,} bytes"
            for it in task.framework.pieces
        ]
        task.notes.append(task.tracer.note(name, splits))


def _report_progress(task: Task, stop: threading.Event) -> None:
    """Report only while records move, so that Hadoop's timeout still catches a task that hangs."""
    before = None
    while not stop.wait(0.5):
        counters = task.user_counters()
        now = [sign() for sign in [*task.signs_of_life.values()]], task.calls_to_progress, counters
        if now != before:
            task.framework.report(task.progress, task.status, counters)
        before = now


def _profile(task: Task, body: Callable[[Task], None], folder: str) -> None:
    import cProfile
    import tempfile

    from pydoop import hdfs

    profile = cProfile.Profile()
    profile.runcall(body, task)
    default = os.environ.get("PYDOOP_PSTATS_FMT", "%s_%05d_%s")
    with tempfile.NamedTemporaryFile(suffix=".pstats") as stats:
        profile.dump_stats(stats.name)
        kind = "m" if task.is_map else "r"
        pattern = task.step.arguments.get("pstats_fmt", default)
        hdfs.mkdir(folder)
        name = pattern % (kind, task.number, os.path.basename(stats.name))
        hdfs.put(stats.name, hdfs.path.join(folder, name))
