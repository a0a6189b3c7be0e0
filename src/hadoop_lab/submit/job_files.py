"""Finds a job, and the files that travel with it."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from hadoop_lab import assets
from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.submit import named_files
from hadoop_lab.submit.local_files import to_path
from hadoop_lab.submit.request import Request
from hadoop_lab.task.spec import MB, Entry

SIZE_LIMIT = 1024 * MB
COUNT_LIMIT = 5000
_WORDS_OF_A_JOB = (b"run_task(", b"flow.run(")

JobFiles = dict[str, Path]  # by their paths in a task's folder


def gather(request: Request) -> tuple[Entry, JobFiles]:
    files: JobFiles = {}
    for name in request.files:
        add(files, to_path(name).name, to_path(name))
    main, is_folder = _find(request, files)
    module = request.job
    if main:
        module = main.name if main.suffix in (".py", ".pyc") else f"{main.name}.py"
        data = {to_path(word) for word in request.words} - {main.parent}
        named = _needed(main, request.properties.values(), data)
        if is_folder:
            named |= {p for p in _below(main.parent) if data.isdisjoint((p, *p.parents))}
        own = {str(path.relative_to(main.parent)): path for path in sorted(named - {main})}
        files = own | files | {module: main}
    size = sum(path.stat().st_size for path in files.values())
    if size > SIZE_LIMIT or len(files) > COUNT_LIMIT:
        raise LabError(
            f"The job has {len(files):,} files of {size // MB:,} MB; the limits are "
            f"{COUNT_LIMIT:,} and {SIZE_LIMIT // MB:,} MB. Keep data out of the job's folder."
        )
    return Entry(module, request.function, request.script, tuple(request.python_path)), files


def add(files: JobFiles, name: str, path: Path) -> None:
    if not path.exists():
        raise LabError(f"There is no file {path} to send with the job.")
    for file in _below(path) if path.is_dir() else [path]:
        files[str(name / file.relative_to(path))] = file


def _find(request: Request, uploaded: JobFiles) -> tuple[Path | None, bool]:
    """The job's main file, and whether the job is its whole folder."""
    path = to_path(request.job)
    if request.is_module and not request.job.endswith(".py"):
        candidates = [uploaded.get(f"{request.job}.py"), Path(f"{path}.py")]
        return next((each for each in candidates if each and each.is_file()), None), False
    library = assets.JOBS / request.job
    in_library = "/" not in request.job and request.job[:1].isalnum() and library.is_dir()
    # An input or output that happens to have a library job's name does not hide that job.
    if path.is_file() and (path.suffix or not in_library):
        return path, False
    if path.is_dir() and (any(path.glob("*.py")) or not in_library):
        return _main_file(path), True
    if in_library:
        return _main_file(library), True
    import difflib

    names = [*os.listdir(assets.JOBS), *(file.name for file in to_path(".").glob("*.py"))]
    nearest = difflib.get_close_matches(request.job, names, n=1)
    raise MisuseError(
        f"There is no job {request.job}: no such file, folder or library job. "
        + (f"Did you mean {nearest[0]}?" if nearest else "List the library: hlab jobs")
    )


def named_main_file(folder: Path) -> Path | None:
    stems = ("job", "__main__", "main", folder.name, folder.name.replace("-", "_"))
    return next(filter(Path.is_file, (folder / f"{stem}.py" for stem in stems)), None)


def starts_a_job(source: Path) -> bool:
    return any(word in source.read_bytes() for word in _WORDS_OF_A_JOB)


def _main_file(folder: Path) -> Path:
    if named := named_main_file(folder):
        return named
    jobs = list(filter(starts_a_job, sorted(folder.glob("*.py"))))
    if len(jobs) != 1:
        raise MisuseError(
            f"{folder} has {len(jobs)} files that start a Pydoop job. "
            "Name the file, or call the main one job.py."
        )
    return jobs[0]


def _below(folder: Path) -> Iterator[Path]:
    """Its files, without hidden ones, caches, virtual environments and earlier outputs."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "_hlab-")) or path.name == "__pycache__":
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not any((path / m).exists() for m in ("pyvenv.cfg", "_SUCCESS")):
            yield from _below(path)


def _needed(main: Path, mentioned: Iterable[str], data: set[Path]) -> set[Path]:
    """The neighbours that the code imports, names or searches. The rest may be private."""
    folder, found, unread = main.parent, {main}, [main]
    neighbours = os.listdir(folder)
    names = set(mentioned)
    while unread:
        mentions = named_files.in_source(unread.pop())
        paths = {folder / name for name in _existing(folder, neighbours, names | mentions.names)}
        for pattern in mentions.patterns:
            matches = glob.glob(pattern, root_dir=folder, recursive=True)
            paths |= {folder / match for match in matches if _is_inside(match)}
        names = set()
        for path in paths:
            if path in data and path.is_dir():
                continue  # a stop word such as "in" may also be the input's name
            new = set(_below(path) if path.is_dir() else [path]) - found
            found |= new
            unread += [file for file in new if file.suffix == ".py"]
    return found


def _existing(folder: Path, neighbours: list[str], names: set[str]) -> Iterator[str]:
    for name in (each.removeprefix("./") for each in names):
        if name.split("/")[0] in neighbours and _is_inside(name) and os.path.exists(folder / name):
            yield name


def _is_inside(name: str) -> bool:
    return not name.startswith("/") and ".." not in name.split("/")


def left_behind(entry: Entry, files: JobFiles) -> frozenset[str]:
    """What is beside the job and stays there, if its code might take such a file for absent."""
    sources = [path for name, path in files.items() if name.endswith(".py")]
    if entry.module not in files or not any(named_files.in_source(it).probes for it in sources):
        return frozenset()
    home = files[entry.module].parent
    folders = {folder for name in files for folder in Path(name).parents}
    beside = (f / name for f in folders if (home / f).is_dir() for name in os.listdir(home / f))
    sent = {*map(Path, files), *folders}
    return frozenset(str(it) for it in beside if it not in sent and it.name != "__pycache__")
