"""Lists what was handed in, and finds the job in each, whatever its form."""

import re
from collections.abc import Iterable
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.check import notebooks, unpacking
from hadoop_lab.conversion import python2
from hadoop_lab.errors import LabError
from hadoop_lab.submit import job_files

DEEPEST_ARCHIVE = 3
SHOWN_NAMES = 5
PYTHON_SUFFIX = re.compile(r"\.py3?(\.txt)?$", re.IGNORECASE)
# In a job's own folder, these need no mention in its code.
TESTS = re.compile(r"test_.*\.py|conftest\.py|__init__\.py")
NOT_A_JOBS_OWN = (".ipynb", ".pdf", ".doc", ".rtf", ".rar", ".7z", ".java", *unpacking.DOCUMENTS)


def listed(named: Path, graders_own: Iterable[Path], scratch: Path) -> list[Path]:
    """One path for each row: the entries of a folder or of its archive, or else the job itself."""
    folder = _opened(named, scratch) if named.is_file() and unpacking.is_archive(named) else named
    if not folder.is_dir():
        return [named]
    if _is_one_job(folder):
        output.progress(
            f"{named.name} has a job's main file and no other job: it is one submission"
        )
        return [named]
    entries = sorted(folder.iterdir())
    own = {path.resolve() for path in graders_own if path.exists()}
    left = [
        it
        for it in entries
        if unpacking.is_litter(it.name) or (it.exists() and it.resolve() in own)
    ]
    if left:
        output.progress(f"Not submissions, so not graded: {', '.join(it.name for it in left)}")
    if len(left) == len(entries):
        raise LabError(f"There is no submission in {named}")
    return [entry for entry in entries if entry not in left]


def _opened(archive: Path, scratch: Path) -> Path:
    """A whole class in one archive, or the archive itself if it is one submission."""
    unpacking.Unpacker().unpack(archive, folder := scratch / "class")
    while folder.is_dir() and len(inner := list(folder.iterdir())) == 1:
        folder = inner[0]
    return folder if folder.is_dir() and not _is_one_job(folder) else archive


def _is_one_job(folder: Path) -> bool:
    """It has a main file, and nothing that could be another person's work."""
    if not (main := job_files.named_main_file(folder)):
        return False
    try:
        own = [it for it in python2.with_helpers([main]) if it == main or not _starts_a_job(it)]
        code = b"".join(map(Path.read_bytes, own)).decode(errors="replace")
        return not any(
            PYTHON_SUFFIX.search(file.name)
            or _starts_a_job(file)
            or (
                file.name not in code
                and (file.suffix.lower() in NOT_A_JOBS_OWN or unpacking.is_archive(file))
            )
            for file in unpacking.files_below(folder)
            if file not in own and not TESTS.fullmatch(file.name) and file.suffix != ".md"
        )
    except OSError:
        return False


def jobs_in(entry: Path, scratch: Path) -> list[Path]:
    """What to run, as files or folders for `hlab run`. A LabError says why there is nothing."""
    if not (entry.is_file() or entry.is_dir()):
        raise LabError("It is a broken link, or not a regular file")
    if entry.suffix == ".py" and entry.is_file() and not unpacking.is_archive(entry):
        return [_readable(entry)]  # in place, where it finds the modules beside it
    unpacker = unpacking.Unpacker()
    unpacker.copy(entry, scratch)
    for _ in range(DEEPEST_ARCHIVE + 1):
        for file in unpacking.files_below(scratch):
            if file.suffix != ".py" and PYTHON_SUFFIX.search(file.name):
                _rename_as_python(file)
        files = unpacking.files_below(scratch)
        if jobs := _jobs_among(files) or _jobs_among(_with_sources_added(files, scratch)):
            return jobs
        for archive in filter(unpacking.is_archive, unpacking.files_below(scratch)):
            unpacker.unpack(archive, archive.with_name(f"{archive.name}-unpacked"))
            archive.unlink()
    files = unpacking.files_below(scratch)
    # A lone script's own error says more than we could.
    if len(sources := [file for file in files if file.suffix == ".py"]) == 1:
        return [_readable(sources[0])]
    if not files:
        raise LabError("It is empty")
    names = ", ".join(file.name for file in files[:SHOWN_NAMES]) + ", ..." * bool(
        files[SHOWN_NAMES:]
    )
    raise LabError(
        f"There is no Pydoop job in it, only {names}. Ask for a .py file that calls "
        "pipes.run_task(), alone or in a folder, zip or tar archive"
    )


def _readable(source: Path) -> Path:
    with source.open("rb") as file:
        start = file.read(1000)
    if not start:
        raise LabError(f"{source.name} is empty")
    if b"\0" in start:
        raise LabError(f"{source.name} is UTF-16 or not text. Ask for it as plain text in UTF-8")
    return source


def _starts_a_job(file: Path) -> bool:
    return file.stat().st_size < 16 << 20 and job_files.starts_a_job(file)


def _with_sources_added(files: list[Path], scratch: Path) -> list[Path]:
    """Python that was saved as something else gets a .py file."""
    for file in files:
        if file.suffix.lower() == ".ipynb":
            notebooks.write_sources(file, file.parent)
        elif file.suffix != ".py" and not unpacking.is_archive(file):
            is_text = file.suffix.lower() not in (*NOT_A_JOBS_OWN, ".md", ".html", ".pyc")
            if is_text and _starts_a_job(file):
                _rename_as_python(file)
    return unpacking.files_below(scratch)


def _rename_as_python(file: Path) -> None:
    stem = PYTHON_SUFFIX.sub("", file.name).removesuffix(".txt").lstrip(".") or "job"
    if not (source := file.with_name(f"{stem}.py")).exists():
        file.rename(source)


def _jobs_among(files: list[Path]) -> list[Path]:
    sources = [file for file in files if file.suffix == ".py" and _starts_a_job(file)]
    sources = [file for file in sources if not unpacking.is_archive(file)]
    sources = [file for file in sources if not TESTS.fullmatch(file.name)] or sources
    jobs: dict[bytes, Path] = {}
    for source in sources:
        folder = source.parent
        if main := job_files.named_main_file(folder):
            is_whole = _starts_a_job(main) or source in python2.with_helpers([main])
        else:
            is_whole = sum(map(_starts_a_job, folder.glob("*.py"))) == 1
        # Copies of one job are run once.
        jobs.setdefault(
            (main if main and is_whole else source).read_bytes(), folder if is_whole else source
        )
    return list(jobs.values())
