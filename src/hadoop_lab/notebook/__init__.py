"""Jobs in Jupyter's cells. Tasks import this package too, so it stays light."""

from typing import TYPE_CHECKING

from hadoop_lab.errors import LabError

if TYPE_CHECKING:
    from hadoop_lab.notebook.result import Result

__all__ = ["JobFailed", "run"]


class JobFailed(LabError):
    """Its message is `hlab run`'s, with the job's own traceback."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the kit's frames."""
        return str(self).splitlines()


def run(job: object, *paths: object, report: bool = True, **options: object) -> "Result":
    """Run a job as `hlab run` does, and show its progress, output and report.

    `job` is a `pipes.Factory`, a flow's `steps(job)`, a `__main__()`, or the name of a file or a
    library job. `paths` are its inputs and its output. Other keywords are the options of
    `hlab run` and of the job: reducers=2, overwrite=True, local=True, D={"key": "value"}.
    """
    from hadoop_lab.notebook import running

    try:
        return running.run(job, paths, options, report)
    except LabError as fault:
        raise JobFailed(*fault.args) from None
