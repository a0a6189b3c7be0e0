"""The job library: one folder a job, with its code, a sample and the expected output."""

import ast
import difflib
import json
import re
import shutil
import tempfile
from pathlib import Path

from hadoop_lab import assets
from hadoop_lab.errors import LabError, MisuseError

_OWN_TEST = "test_job.py"
_TEST = '''"""Run with `pytest`, or with `pytest --on-cluster` on HDFS and YARN."""

from pathlib import Path

HERE = Path(__file__).parent


def test_sample_gives_the_expected_output(run_job):
    result = run_job(HERE, HERE / "sample")
    expected = (HERE / "expected.txt").read_text(encoding="utf-8").splitlines()
    assert sorted(result.lines) == sorted(expected)
'''
ASSIGNMENT_FILE = "assignment.toml"
_ASSIGNMENT = """\
solution = "solution"  # gives each case's expected output. Paths start at this file
time_limit = 30        # seconds, for each run
tolerance = 1e-6       # how far a float may differ, as a share of its size
ordered = false        # whether the order of records counts

[[case]]
name = "sample"
input = "cases/sample"
points = 4

# Students get neither this case nor a word of what it showed. Give it data of your own.
[[case]]
name = "hidden"
input = "cases/hidden"
points = 6
visible = false

# [[requirement]]
# name = "uses a combiner"
# counter = "COMBINE_INPUT_RECORDS"
# at_least = 1
# points = 2
"""


def names() -> list[str]:
    return sorted(path.parent.name for path in assets.JOBS.glob("*/expected.txt"))


def summary(name: str) -> str:
    folder = assets.JOBS / name
    if readme := _readme(folder):
        return " ".join(readme.split("\n\n")[1].split())
    notes = ast.get_docstring(ast.parse((folder / "job.py").read_bytes())) or ""
    return notes.partition("\n")[0]


def _readme(folder: Path) -> str | None:
    """The notes of a job that is not Pydoop's, and so runs through Hadoop's own commands."""
    if (folder / "job.py").exists() or not (folder / "README.md").is_file():
        return None
    return (folder / "README.md").read_text(encoding="utf-8")


def instructions(job: str) -> str | None:
    """What to type instead of `hlab run JOB`, for such a job or an unchanged copy of one."""
    if Path(job, "README.md").is_file():
        own = Path(job, "README.md").read_bytes()
        originals = (path for path in assets.JOBS.glob("*/README.md") if path.read_bytes() == own)
        return _readme(Path(job)) if any(originals) else None
    return _readme(assets.JOBS / job) if job in names() else None


def start(folder: Path, original: str, as_assignment: bool = False) -> None:
    """Copy a library job into a new folder: with a test, or as an assignment's solution."""
    if original not in names():
        nearest = difflib.get_close_matches(original, names(), n=1)
        remedy = f"Did you mean {nearest[0]}?" if nearest else "List them: hlab jobs"
        raise MisuseError(f"There is no library job {original}. {remedy}")
    if folder.exists() or folder.is_symlink():
        raise LabError(f"{folder} already exists. Choose another name.")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".hlab-new-", dir=folder.parent) as temporary:
            draft = Path(temporary, "job")
            (_write_assignment if as_assignment else _write_job)(draft, original, folder.name)
            draft.rename(folder)
    except OSError as fault:
        raise LabError(f"Cannot make {folder}: {fault.strerror}. Choose another place.") from None


def _write_job(draft: Path, original: str, name: str) -> None:
    _copy(assets.JOBS / original, draft)
    # Pytest refuses two test files of one name in a run.
    test = draft / "test_{}.py".format(re.sub(r"\W", "_", name))
    if (draft / _OWN_TEST).exists():
        (draft / _OWN_TEST).rename(test)
    else:
        test.write_text(_TEST, encoding="utf-8")


def _write_assignment(draft: Path, original: str, name: str) -> None:
    (cases := draft / "cases").mkdir(parents=True)
    _copy(assets.JOBS / original, solution := draft / "solution")
    (solution / "sample").rename(cases / "sample")
    for unneeded in ("expected.txt", "README.md", _OWN_TEST):
        (solution / unneeded).unlink(missing_ok=True)
    _copy(cases / "sample", cases / "hidden")
    for file in (cases / "hidden").iterdir():  # so that it has another answer
        lines = file.read_bytes().splitlines(keepends=True)
        file.write_bytes(b"".join(lines[:-1] or lines))
    title = json.dumps(name, ensure_ascii=False)
    (draft / ASSIGNMENT_FILE).write_text(f"title = {title}\n{_ASSIGNMENT}", "utf-8", "replace")


def _copy(source: Path, target: Path) -> None:
    """Without the modes, since an installed kit may be read-only."""
    target.mkdir()
    for path in source.iterdir():
        if path.is_file():
            shutil.copyfile(path, target / path.name)
            if path.stat().st_mode & 0o100:
                (target / path.name).chmod(0o755)
        elif path.name != "__pycache__":
            _copy(path, target / path.name)
