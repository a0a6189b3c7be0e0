"""Lists what was handed in: one submission for each row."""

import os
from collections.abc import Collection
from pathlib import Path

from hadoop_lab import assets, output
from hadoop_lab.check import downloads, programs, records, unpacking
from hadoop_lab.check.downloads import Submission
from hadoop_lab.conversion import python2
from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.submit import job_files
from hadoop_lab.submit.request import Request

CLASS_TIMES = 16  # a class's archive may hold as much as so many of the largest submissions


def locate(word: str) -> Path:
    """As hlab run finds a job: a path, or else the library's."""
    if os.path.lexists(word):
        return Path(os.path.abspath(word))
    if word[:1].isalnum() and "/" not in word and (assets.JOBS / word).is_dir():
        return assets.JOBS / word
    raise MisuseError(f"There is no file, folder or library job {word}")


def listed(
    named: Path, graders_own: Collection[Path], scratch: Path, is_one: bool = False
) -> list[Submission]:
    """The entries of a folder or of its archive, or else the one job that is named."""
    own = {path.resolve() for path in graders_own}
    is_packed = not is_one and named.is_file() and unpacking.is_archive(named)
    folder = _opened(named, scratch) if is_packed else named
    if is_one or not folder.is_dir():
        return [single(named)]
    if _is_one_job(folder, own):
        if not is_packed:
            output.progress(f"{named.name} holds one job and no other work: it is one submission")
        return [single(named)]
    entries = sorted(folder.iterdir())
    if left := [it for it in entries if unpacking.is_litter(it.name) or _is_own(it, own)]:
        names = records.printable(", ".join(it.name for it in left))
        output.progress(f"Not submissions, so not graded: {names}")
    if not (entries := [entry for entry in entries if entry not in left]):
        raise LabError(f"There is no submission in {named}")
    if len(entries) == 1 and _is_a_class(entries[0]):
        return listed(entries[0], own, scratch)
    return downloads.grouped(folder.name, entries)


def single(named: Path) -> Submission:
    """A source file comes with the neighbours that it needs, as under hlab run."""
    submission = downloads.alone(named)
    if not named.is_file():
        return submission
    needed: dict[str, Path] = {}
    if (role := programs.role_of(named)) and not programs.could_be_whole(named):
        roles = ((it, programs.role_of(it)) for it in named.parent.iterdir() if it.is_file())
        needed = {it.name: it for it, other in roles if other and other.rest == role.rest}
    if named.suffix == ".py":
        files = job_files.gather(Request(str(named), ()))[1].items()
        needed |= {name: it for name, it in files if not programs.could_be_whole(it)}
    elif named.suffix == ".java":
        code, others = named.read_text("utf-8", "replace"), named.parent.glob("*.java")
        needed = {
            it.name: it for it in others if it.stem in code and not programs.could_be_whole(it)
        }
    top = named.parent.resolve()  # a link may lead anywhere
    needed = {name: path for name, path in needed.items() if top in path.resolve().parents}
    return submission._replace(parts={**needed, **submission.parts})


def _is_own(entry: Path, own: set[Path]) -> bool:
    try:
        if entry.resolve() in own:
            return True
        is_above = any(entry.resolve() in path.parents for path in own)
        return is_above and all(_is_below(it, own) for it in unpacking.files_below(entry))
    except (OSError, RuntimeError):  # the second for a loop of links
        return False


def _is_below(file: Path, own: set[Path]) -> bool:
    return not own.isdisjoint((real := file.resolve(), *real.parents))


def _is_a_class(folder: Path) -> bool:
    if not (folder.is_dir() and os.access(folder, os.R_OK)):
        return False
    is_clone = folder.name.endswith(downloads.CLASSROOM_ENDING)
    names = os.listdir(folder)
    return is_clone or 2 * sum(map(downloads.is_download, names)) > len(names)


def _opened(archive: Path, scratch: Path) -> Path:
    """A whole class in one archive, or the archive itself if it holds one file."""
    unpacking.Unpacker(CLASS_TIMES).unpack(archive, folder := scratch / "class")
    while folder.is_dir() and not _is_a_class(folder) and len(inner := list(folder.iterdir())) == 1:
        folder = inner[0]
    return folder if folder.is_dir() else archive


def _is_one_job(folder: Path, graders_own: set[Path]) -> bool:
    """It has a job at its top, and nothing that could be another person's work."""
    try:
        if _is_a_class(folder):
            return False
        files = [it for it in unpacking.files_below(folder) if not _is_below(it, graders_own)]
        if not (own := _files_of_the_job(folder, [it for it in files if it.parent == folder])):
            return False
        code = b"".join(map(Path.read_bytes, own)).decode(errors="replace")
        return not any(
            programs.PYTHON_SUFFIX.search(file.name)
            or programs.role_of(file)
            or (file.suffix.lower() in programs.NOT_PYTHON and file.name not in code)
            or (programs.could_be_whole(file) and file.name not in code)
            for file in files
            if file not in own and not programs.TESTS.fullmatch(file.name) and file.suffix != ".md"
        )
    except (OSError, RuntimeError):
        return False


def _files_of_the_job(folder: Path, top: list[Path]) -> list[Path]:
    """Only by names that could not be a student's."""
    if main := job_files.named_main_file(folder):
        starts = [main]
    elif any(programs.role_of(file) == ("mapper", "") for file in top):
        starts = [file for file in top if (it := programs.role_of(file)) and len(it.rest) < 2]
        starts += [it for it in top if it.name.startswith(("mapper_", "combiner_", "reducer_"))]
    elif len(found := programs.among(top)) == 1 and found[0].kind == "java":
        code = "".join(
            it.read_text("utf-8", "replace") for it in top if programs.could_be_whole(it)
        )
        return [
            it for it in top if it.suffix == ".jar" or (it.suffix == ".java" and it.stem in code)
        ]
    else:
        return []
    helpers = python2.with_helpers(starts)
    return [file for file in helpers if file in starts or not programs.could_be_whole(file)]
