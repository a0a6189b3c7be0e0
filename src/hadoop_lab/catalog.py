"""The job library: one folder a job, with its code, a sample and the expected output."""

import ast
import difflib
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


def start(folder: Path, original: str) -> None:
    """Copy a library job into a new folder, with a test."""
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
            _copy(assets.JOBS / original, draft)
            # Pytest refuses two test files of one name in a run.
            test = draft / "test_{}.py".format(re.sub(r"\W", "_", folder.name))
            if (draft / _OWN_TEST).exists():
                (draft / _OWN_TEST).rename(test)
            else:
                test.write_text(_TEST, encoding="utf-8")
            draft.rename(folder)
    except OSError as fault:
        raise LabError(f"Cannot make {folder}: {fault.strerror}. Choose another place.") from None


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
