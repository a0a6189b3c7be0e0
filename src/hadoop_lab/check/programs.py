"""Finds the jobs in what one student handed in, whatever its form and language."""

import os
import re
import zipfile
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hadoop_lab.check import notebooks, unpacking
from hadoop_lab.check.assignment import KINDS
from hadoop_lab.check.orders import Kind
from hadoop_lab.conversion import python2
from hadoop_lab.errors import LabError
from hadoop_lab.submit import job_files

DEEPEST_ARCHIVE = 3
SHOWN_NAMES = 5
MOST_JOBS = 10
SOURCE_BYTES = 16 << 20
PYTHON_SUFFIX = re.compile(r"\.py3?(\.txt)?$", re.IGNORECASE)
# In a job's own folder, these need no mention in its code.
TESTS = re.compile(r"test_.*\.py|conftest\.py|__init__\.py")
NOT_PYTHON = (".ipynb", ".pdf", ".doc", ".rtf", ".rar", ".7z", ".java", *unpacking.DOCUMENTS)
_SCRIPT_SUFFIXES = (".py", ".sh", ".awk", ".pl", "")
_ROLES = {
    "mapper": re.compile(r"mapper|(?<![a-z])map(?![a-z])"),
    "combiner": re.compile(r"combiner|(?<![a-z])combine(?![a-z])"),
    "reducer": re.compile(r"reducer|(?<![a-z])reduce(?![a-z])"),
}
_MRJOB = re.compile(r"^class \w+\([\w., ]*MRJob\b", re.MULTILINE)
_JAVA_NOISE = re.compile(r"""'\\?.'|"(?:\\.|[^"\\\n])*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_JAVA_MAIN = re.compile(r"\bvoid\s+main\s*\(")


class Program(NamedTuple):
    kind: Kind
    main: Path  # the file that names it
    job: Path  # see Order.job
    steps: Sequence[Mapping[str, str]] = ()
    main_class: str = ""
    sources: Sequence[Path] = ()  # Java's, unless `main` is a jar

    @property
    def folder(self) -> Path:
        return self.job if self.job.is_dir() else self.job.parent


class Role(NamedTuple):
    name: str
    rest: str  # of the file's name


def find(
    parts: Mapping[str, Path],
    scratch: Path,
    withheld: Collection[Path] = (),
    wanted: str = "",
    kinds: Sequence[str] = KINDS,
) -> list[Program]:
    """The parts are copied into `scratch`. A LabError says why there is nothing to run."""
    unpacker = unpacking.Unpacker()
    for name, part in parts.items():
        if not (part.is_file() or part.is_dir()):
            raise LabError("It is a broken link, or not a regular file")
        unpacker.copy(part, scratch / name, withheld)
    found = _search(scratch, unpacker, wanted := Path(wanted).stem.lower())
    if not (accepted := [it for it in found if it.kind in kinds]):
        raise LabError(f"It is a {found[0].kind} job; the assignment takes {' or '.join(kinds)}")
    named = [it for it in accepted if it.main.stem.lower() == wanted]
    chosen = [it for it in named or accepted if it.kind == (named or accepted)[0].kind]
    if len(chosen) > MOST_JOBS:
        raise LabError(f"It holds {len(chosen)} jobs. Grade it as a folder of submissions")
    return chosen


def _search(scratch: Path, unpacker: unpacking.Unpacker, wanted: str) -> list[Program]:
    for _ in range(DEEPEST_ARCHIVE + 1):
        for file in unpacking.files_below(scratch):
            if file.suffix != ".py" and PYTHON_SUFFIX.search(file.name):
                _rename_as_python(file)
        files = unpacking.files_below(scratch)
        if found := among(files, wanted) or among(_with_sources_added(files, scratch), wanted):
            return found
        for archive in filter(unpacking.is_archive, unpacking.files_below(scratch)):
            unpacker.unpack(archive, archive.with_name(f"{archive.name}-unpacked"))
            archive.unlink()
    files = unpacking.files_below(scratch)
    # A lone script's own error says more than we could.
    if len(sources := [file for file in files if file.suffix == ".py"]) == 1:
        if (role := role_of(source := sources[0])) and "pydoop" not in _text(source):
            raise LabError(f"It has the {role.name} {source.name}, but no mapper")
        return [Program("pydoop", _readable(source), source)]
    if not files:
        raise LabError("It is empty")
    names = ", ".join(file.name for file in files[:SHOWN_NAMES])
    raise LabError(
        f"There is no job in it, only {names}{', ...' * bool(files[SHOWN_NAMES:])}. A job is a .py "
        "file for Pydoop or mrjob, a mapper and a reducer script, or a Java class with main()"
    )


def among(files: list[Path], wanted: str = "") -> list[Program]:
    code = [file for file in files if not unpacking.is_archive(file)]
    python = [file for file in code if file.suffix == ".py"]
    scripts = [file for file in code if not (could_be_whole(file) or TESTS.fullmatch(file.name))]
    java = _java([file for file in code if file.suffix.lower() == ".java"])
    jars = [] if java else _jars([file for file in code if file.suffix.lower() == ".jar"])
    return [*_pydoop(python, wanted), *_mrjob(python), *java, *_streaming(scripts), *jars]


def could_be_whole(file: Path) -> bool:
    """Whether it starts a job by itself, or may hold one that does."""
    try:
        if file.suffix.lower() == ".java":
            return bool(_JAVA_MAIN.search(_text(file)))
        is_packed = file.suffix.lower() == ".ipynb" or unpacking.is_archive(file)
        return is_packed or _starts_pydoop(file) or bool(_MRJOB.search(_text(file)))
    except OSError:
        return True


def role_of(file: Path) -> Role | None:
    stem = file.stem.lower()
    roles = [name for name, pattern in _ROLES.items() if pattern.search(stem)]
    if len(roles) != 1 or file.suffix.lower() not in _SCRIPT_SUFFIXES:
        return None
    return Role(roles[0], _ROLES[roles[0]].sub("", stem).strip("_ ").rstrip("-."))


def _text(file: Path) -> str:
    with file.open("rb") as stream:
        return stream.read(SOURCE_BYTES).decode(errors="replace")


def _readable(source: Path) -> Path:
    if not (start := _text(source)[:1000]):
        raise LabError(f"{source.name} is empty")
    if "\0" in start:
        raise LabError(f"{source.name} is UTF-16 or not text. Save it as plain text in UTF-8")
    return source


def _starts_pydoop(file: Path) -> bool:
    return file.stat().st_size < SOURCE_BYTES and job_files.starts_a_job(file)


def _with_sources_added(files: list[Path], scratch: Path) -> list[Path]:
    """Python that was saved as something else gets a .py file."""
    for file in files:
        if file.suffix.lower() == ".ipynb":
            notebooks.write_sources(file, file.parent)
        elif file.suffix != ".py" and not unpacking.is_archive(file):
            is_text = file.suffix.lower() not in (*NOT_PYTHON, ".md", ".html", ".pyc")
            if is_text and could_be_whole(file):
                _rename_as_python(file)
    return unpacking.files_below(scratch)


def _rename_as_python(file: Path) -> None:
    stem = PYTHON_SUFFIX.sub("", file.name).removesuffix(".txt").lstrip(".") or "job"
    if not (source := file.with_name(f"{stem}.py")).exists():
        file.rename(source)


def _pydoop(python: list[Path], wanted: str) -> list[Program]:
    sources = list(filter(_starts_pydoop, python))
    sources = [file for file in sources if not TESTS.fullmatch(file.name)] or sources
    jobs: dict[bytes, Program] = {}
    for source in sources:
        folder = source.parent
        if main := job_files.named_main_file(folder):
            is_whole = source in python2.with_helpers([main])
            if _starts_pydoop(main) and not is_whole and source.stem.lower() != wanted:
                continue  # such as a first try beside job.py
        else:
            is_whole = sum(map(_starts_pydoop, filter(Path.is_file, folder.glob("*.py")))) == 1
        main = main if main and is_whole else source
        is_whole &= len(os.listdir(folder)) > 1
        # Copies of one job are run once.
        jobs.setdefault(main.read_bytes(), Program("pydoop", main, folder if is_whole else main))
    return list(jobs.values())


def _mrjob(python: list[Path]) -> list[Program]:
    sources = {text: file for file in python if _MRJOB.search(text := _text(file))}
    started = [file for text, file in sources.items() if ".run(" in text]
    return [Program("mrjob", file, file) for file in started or sources.values()]


def _streaming(files: list[Path]) -> list[Program]:
    folders: dict[Path, dict[Role, str]] = {}
    for file in files:
        if (role := role_of(file)) and not re.search("(import|from) pydoop", _text(file)):
            folders.setdefault(file.parent, {}).setdefault(role, file.name)
    found = []
    for folder, scripts in folders.items():
        rests = [role.rest for role in scripts if role.name == "mapper"]
        steps = [{it.name: name for it, name in scripts.items() if it.rest == r} for r in rests]
        if len(steps) == 1:  # the others' names need not match its own
            steps = [{it.name: name for it, name in reversed(scripts.items())} | steps[0]]
        # mapper1.py and mapper2.py are the steps of one job.
        is_chain = len(steps) > 1 and all(re.fullmatch(r"(step)?\d", rest) for rest in rests)
        for own in [steps] if is_chain else [[step] for step in steps]:
            found.append(Program("streaming", folder / own[0]["mapper"], folder, own))
    return found


def _java(files: list[Path]) -> list[Program]:
    sources = {_JAVA_NOISE.sub(" ", _text(file)): file for file in files}
    sources = {text: file for text, file in sources.items() if "org.junit" not in text}
    found = []
    for text, file in sources.items():
        classes = re.findall(r"\bclass\s+(\w+)", text)
        if classes and _JAVA_MAIN.search(text) and "org.apache.hadoop" in text:
            name = _public_class(text) or (file.stem if file.stem in classes else classes[0])
            package = re.search(r"\bpackage\s+([\w.]+)\s*;", text)
            main_class = f"{package[1]}.{name}" if package else name
            main = file.with_name(f"{name}.java")
            found.append(Program("java", main, file.parent, main_class=main_class))
    return [it._replace(sources=list(sources.values())) for it in found]


def _public_class(code: str) -> str:
    """One that no braces enclose."""
    depth = 0
    for found in re.finditer(
        r"[{}]|\bpublic\s+(?:\w+\s+){0,2}?(?:class|interface|enum)\s+(\w+)", code
    ):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if found[1] and not depth:
            return found[1]
    return ""


def named_as_javac_wants(source: Path) -> Path:
    """A download or a student may have renamed it, and a public class needs its own name."""
    name = _public_class(_JAVA_NOISE.sub(" ", _text(source)))
    wanted = source.with_name(f"{name or source.stem}.java")
    return source if wanted.exists() else source.rename(wanted)


def _jars(files: list[Path]) -> list[Program]:
    found = []
    for file in files:
        try:
            with zipfile.ZipFile(file) as jar:
                mains = _main_classes(jar)
        except (*unpacking.DAMAGE, RuntimeError):
            continue
        found += [Program("java", file, file.parent, main_class=name) for name in mains]
    return found


def _main_classes(jar: zipfile.ZipFile) -> list[str]:
    def start(member: zipfile.ZipInfo) -> bytes:
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return b""
        with jar.open(member) as stream:
            return stream.read(1 << 16)

    members = {it.filename: it for it in jar.infolist()}
    if manifest := members.get("META-INF/MANIFEST.MF"):
        text = re.sub(r"\r?\n ", "", start(manifest).decode(errors="replace"))
        if named := re.search(r"^Main-Class: *(\w[\w.$]*)", text, re.MULTILINE):
            return [named[1]]
    classes = [name for name in members if re.fullmatch(r"\w[\w/]*\.class", name)]
    return [
        name.removesuffix(".class").replace("/", ".")
        for name in classes[: job_files.COUNT_LIMIT]
        if b"\0\4main" in (code := start(members[name])) and b"org/apache/hadoop" in code
    ]
