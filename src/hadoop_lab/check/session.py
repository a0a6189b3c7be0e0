"""One grading from start to end: checks everything, shows its progress, and gives the results."""

import contextlib
import signal
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.catalog import ASSIGNMENT_FILE
from hadoop_lab.check import (
    feedback,
    gradebook,
    handout,
    records,
    results,
    roster,
    submissions,
    summary,
)
from hadoop_lab.check.assignment import Assignment
from hadoop_lab.check.gradebook import Entry
from hadoop_lab.check.grading import Grade, Grader
from hadoop_lab.check.roster import Row
from hadoop_lab.check.sandbox import Sandbox
from hadoop_lab.check.verdicts import PASS
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

USUAL_RESULTS = Path("grades")


class Interrupted(LabError):
    exit_code = 130


@dataclass(frozen=True)
class Session:
    assignment: Assignment
    scratch: Path
    wants_sandbox: bool = True
    is_one: bool = False
    roster_file: Path | None = None
    table: Path | None = None  # --csv

    def grade_one_case(self, word: str) -> bool:
        """Whether all passed."""

        def write(entries: list[Entry]) -> None:
            if self.table:
                gradebook.save(gradebook.one_case_table(entries), self.table)
            else:
                gradebook.write_csv(gradebook.one_case_table(entries), sys.stdout)

        rows = self._rows(named := submissions.locate(word))
        with self._grader(named) as grader:
            return self._grade(grader, rows, {}, lambda *_: None, write)

    def grade_assignment(self, word: str, folder: Path | None) -> bool:
        """A class's results always go to a folder; one job's only if one is named."""
        rows = self._rows(named := submissions.locate(word), folder or USUAL_RESULTS)
        if folder := folder or (USUAL_RESULTS if len(rows) > 1 else None):
            results.require_free(folder)
        saved = None

        def save(place: int, entry: Entry, grade: Grade | None) -> None:
            if saved:
                saved.write_student(place, entry)
            if saved and grade:
                saved.keep(grade)

        def write(entries: list[Entry]) -> None:
            if saved:
                saved.write_class(entries)
            if self.table:
                gradebook.save(gradebook.table(entries), self.table)
            output.result(feedback.text(entries[0]) if len(rows) == 1 else summary.text(entries))
            if folder:
                output.progress(f"The gradebook, the summary and the feedback are in {folder}")

        with self._grader(named, folder) as grader:
            grader.solve()
            if folder:
                saved = results.Results(folder, self.assignment.title, grader.fingerprint(), rows)
            if earlier := saved.earlier if saved else {}:
                output.progress(f"Keeping what an interrupted run had graded: {len(earlier)}")
            return self._grade(grader, rows, earlier, save, write)

    def write_handout(self, folder: Path) -> None:
        if folder.exists():
            raise LabError(f"{folder} already exists. Choose another name.")
        if not any(case.is_visible for case in self.assignment.cases):
            raise LabError("Every case is hidden, so there is nothing to hand out")
        with self._grader(folder) as grader:
            handout.write(grader.solve(), folder)
        output.progress(f"Wrote {folder}. In it, students run:")
        output.result(f"  hlab check JOB --assignment {ASSIGNMENT_FILE}")

    def _secrets(self, named: Path, results: Path | None) -> list[Path]:
        """Apart from any that holds what is graded, as the solution's folder may."""
        own = filter(None, (self.roster_file, self.table, results))
        paths = [*self.assignment.answers, *self.assignment.hidden_paths, *own]
        return [path for path in paths if not named.resolve().is_relative_to(path.resolve())]

    def _rows(self, named: Path, results: Path | None = None) -> list[Row]:
        students = roster.read(self.roster_file) if self.roster_file else None
        inputs = [path for case in self.assignment.cases for path in case.paths]
        own = [*self._secrets(named, results), *inputs, *self.assignment.files]
        return roster.rows(submissions.listed(named, own, self.scratch, self.is_one), students)

    @contextlib.contextmanager
    def _grader(self, named: Path, results: Path | None = None) -> Iterator[Grader]:
        if faults := self.assignment.leaks(named):
            raise LabError(*faults)
        (empty := self.scratch / "empty").mkdir()
        memory_mb = max(case.limits.memory_mb for case in self.assignment.cases)
        secrets = self._secrets(named, results)
        for stop in signal.Signals:
            if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) != signal.SIG_IGN:
                signal.signal(stop, signal.default_int_handler)
        with contextlib.closing(Sandbox(Home(), empty, memory_mb, self.wants_sandbox)) as sandbox:
            sandbox.require_hidden([*secrets, named, self.scratch])
            with contextlib.closing(Grader(self.assignment, sandbox, self.scratch, secrets)) as it:
                yield it

    def _grade(
        self,
        grader: Grader,
        rows: list[Row],
        earlier: dict[str, Grade],
        save: Callable[[int, Entry, Grade | None], None],
        write: Callable[[list[Entry]], None],
    ) -> bool:
        """`write` gets all that is known, however this ends."""
        entries = [Entry.of(self.assignment, row, None) for row in rows]
        handed_in = {place: row.submission for place, row in enumerate(rows) if row.submission}
        try:
            for place in sorted(set(range(len(rows))) - handed_in.keys()):
                save(place, entries[place], None)
            with _progress(len(handed_in)) as advance:
                for place, grade in grader.grades(handed_in, earlier):
                    entries[place] = entry = Entry.of(self.assignment, rows[place], grade)
                    save(place, entry, grade)
                    advance(records.printable(f"{entry.name}: {entry.worst.verdict.result}"))
        except KeyboardInterrupt:
            left = sum(not entry.is_graded for entry in entries)
            raise Interrupted(f"Interrupted, with {left} of {len(handed_in)} not graded.") from None
        finally:
            write(entries)
        for doubt in summary.doubts(entries):
            output.progress(doubt)
        return all(entry.worst.verdict.result == PASS for entry in entries)


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[[str], None]]:
    """A bar on a terminal, and otherwise a line for each submission."""
    if not sys.stderr.isatty():
        numbers = iter(range(1, total + 1))
        yield lambda said: output.progress(f"[{next(numbers)}/{total}] {said}")
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    last = progress.TextColumn("{task.description}", markup=False)
    with progress.Progress(*columns, last, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Grading", total=total)
        yield lambda said: bar.update(task, advance=1, description=said[-40:])
