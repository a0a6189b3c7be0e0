"""The runtime prefix: CPython 3.11 and JDK 8, then the wheels on top."""

import os
import shutil
from pathlib import Path

from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import conda

SITE_PACKAGES = "lib/python3.11/site-packages"
LIBHDFS = "libhdfs.so"
LINKED = "hadoop-lab-linked"
FILLED = "hadoop-lab-filled"
FOREIGN_VARIABLES = ("PYTHONHOME", "PYTHONPATH", "PYTHONWARNINGS", "CLASSPATH", "JRE_HOME")
JDK_TOOLS = (
    *("jar", "java", "javac", "javadoc", "javap", "jcmd", "jdb", "jinfo", "jmap", "jps"),
    *("jrunscript", "jstack", "jstat", "keytool"),
)


def python(cache: Cache) -> list[str | Path]:
    """The runtime's Python, blind to the user's PYTHONPATH and site folder."""
    return [cache.runtime / "bin" / "python", "-I"]


def environment(cache: Cache) -> dict[str, str]:
    """For the runtime's Java and pip, without what the user has set for their own."""
    own = {name: text for name, text in os.environ.items() if name not in FOREIGN_VARIABLES}
    # Java reads paths in the locale's encoding.
    return own | {"JAVA_HOME": str(cache.runtime), "LC_ALL": "C.UTF-8"}


def pydoop_jars(runtime: Path) -> list[Path]:
    return sorted(runtime.glob(f"{SITE_PACKAGES}/pydoop/*.jar"))


def is_linked(cache: Cache) -> bool:
    return _is_marked(cache, LINKED) and not conda.missing_archives(cache, "runtime")


def link(cache: Cache) -> None:
    conda.fetch_archives(cache, "runtime")
    if _is_marked(cache, LINKED):
        return
    shutil.rmtree(cache.runtime, ignore_errors=True)
    conda.link(cache, "runtime", cache.runtime)
    _make_java_home(cache.runtime)
    programs.run(
        [cache.runtime / "bin" / "java", "-Xshare:dump"],
        env=environment(cache),
        failure="The JDK does not run here:",
    )
    _mark(cache, LINKED)


def is_filled(cache: Cache) -> bool:
    return _is_marked(cache, FILLED)


def fill(cache: Cache) -> None:
    install_wheels(python(cache), cache.wheels)
    shutil.copy(cache.wheels / LIBHDFS, cache.runtime / "lib")
    _mark(cache, FILLED)


def install_wheels(interpreter: list[str | Path], folder: Path) -> None:
    pip = ["-m", "pip", "--isolated", "install", "--no-index", "--no-deps", "--force-reinstall"]
    programs.run(
        [*interpreter, *pip, "--no-cache-dir", *sorted(folder.glob("*.whl"))],
        env=os.environ | {"PIP_CONFIG_FILE": os.devnull},
        failure=f"Could not install the wheels of {folder}:",
    )


def _make_java_home(runtime: Path) -> None:
    """A JAVA_HOME without the prefix's other programs, which must stay off the user's PATH."""
    for name in ("jre", "include", "release", "lib/tools.jar", *(f"bin/{t}" for t in JDK_TOOLS)):
        entry = runtime / "jdk" / name
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.symlink_to(os.path.relpath(runtime / name, entry.parent))


def _mark(cache: Cache, marker: str) -> None:
    (cache.runtime / marker).write_bytes(bytes(cache.runtime.resolve()))


def _is_marked(cache: Cache, marker: str) -> bool:
    # A conda prefix holds its own path, so one that was moved is linked again.
    file = cache.runtime / marker
    return file.exists() and file.read_bytes() == bytes(cache.runtime.resolve())
