"""The folder of an assignment's results. Each grade is saved as it comes."""

import contextlib
import json
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from hadoop_lab.check import feedback, gradebook, summary
from hadoop_lab.check.gradebook import Entry
from hadoop_lab.check.grading import Grade
from hadoop_lab.check.roster import Row
from hadoop_lab.check.verdicts import PASS, WRONG, Verdict
from hadoop_lab.errors import LabError

GRADEBOOK, SUMMARY, GRADESCOPE_FILE = "gradebook.csv", "summary.html", "results.json"
FEEDBACK, GRADESCOPE = "feedback", "gradescope"
JOURNAL = ".hlab-grades"  # marks the folder as the kit's, and has the grades of an unfinished run
_OWN = (GRADEBOOK, SUMMARY, GRADESCOPE_FILE, FEEDBACK, GRADESCOPE)


def require_free(folder: Path) -> None:
    in_the_way = [name for name in _OWN if (folder / name).exists()]
    if in_the_way and not (folder / JOURNAL).exists():
        raise LabError(
            f"{folder} has a {in_the_way[0]} that hlab check did not write. "
            "Name another folder: --results FOLDER"
        )


class Results:
    def __init__(self, folder: Path, title: str, fingerprint: str, rows: Sequence[Row]) -> None:
        """`fingerprint` is the assignment's."""
        self.folder, self.title, self.fingerprint = folder, title, fingerprint
        self.names = _file_names(rows)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / JOURNAL).touch()
        self.earlier = self._read_journal()
        if (folder / GRADEBOOK).exists():  # which may have been edited by hand
            (folder / GRADEBOOK).replace(folder / f"previous-{GRADEBOOK}")
        for name in (SUMMARY, GRADESCOPE_FILE):
            (folder / name).unlink(missing_ok=True)
        for name in (FEEDBACK, GRADESCOPE):
            shutil.rmtree(folder / name, ignore_errors=True)
            (folder / name).mkdir()

    def _read_journal(self) -> dict[str, Grade]:
        """A failure is run again, as the run may have been stopped to install what it lacked."""
        earlier = {}
        for line in (self.folder / JOURNAL).read_bytes().splitlines():
            with contextlib.suppress(ValueError, TypeError):  # the last may be cut short
                assignment, files, saved = json.loads(line)
                found = [Verdict(*it) for it in saved]
                if assignment == self.fingerprint and {it.result for it in found} <= {PASS, WRONG}:
                    earlier[files] = Grade(found, None, files)
        return earlier

    def keep(self, grade: Grade) -> None:
        with (self.folder / JOURNAL).open("a", encoding="utf-8") as journal:
            print(json.dumps([self.fingerprint, grade.fingerprint, grade.verdicts]), file=journal)

    def write_student(self, place: int, entry: Entry) -> None:
        name = self.names[place]
        self._write(f"{FEEDBACK}/{name}.html", feedback.page(self.title, entry))
        self._write(f"{GRADESCOPE}/{name}/{GRADESCOPE_FILE}", text := feedback.gradescope(entry))
        if len(self.names) == 1:  # where Gradescope looks for it
            self._write(GRADESCOPE_FILE, text)

    def write_class(self, entries: Sequence[Entry]) -> None:
        gradebook.save(gradebook.table(entries), self.folder / GRADEBOOK)
        files = [f"{FEEDBACK}/{name}.html" for name in self.names]
        self._write(SUMMARY, summary.page(self.title, entries, files))
        if all(entry.is_graded for entry in entries):
            self._write(JOURNAL, "")

    def _write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, "utf-8", "replace")


def _file_names(rows: Sequence[Row]) -> list[str]:
    """Different even where case does not count."""
    names: dict[str, str] = {}
    for row in rows:
        start = name = "-".join(re.findall(r"\w+", row.student.name))[:50] or "student"
        copies = 1
        while name.casefold() in names:
            name = f"{start}~{(copies := copies + 1)}"
        names[name.casefold()] = name
    return list(names.values())
