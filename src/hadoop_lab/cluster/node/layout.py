"""Links HADOOP_HOME and the jobs' Python to the cache, in the layout that tutorials expect."""

import os
import shlex
import zipfile
import zlib
from pathlib import Path

from hadoop_lab.cluster.base.cache import AGENT_JAR, LAB_JAR, read_lock
from hadoop_lab.cluster.install.runtime import SITE_PACKAGES, pydoop_jars
from hadoop_lab.cluster.node import job_token, packages
from hadoop_lab.cluster.plan.home import Home

PYTEST_PLUGIN = "hadoop_lab.local.pytest_plugin"
LAUNCHERS = {
    "bin": ("hadoop", "hdfs", "yarn", "mapred", "pydoop", "pydoop3"),
    "sbin": (
        *(f"{verb}-{part}.sh" for verb in ("start", "stop") for part in ("dfs", "yarn", "all")),
        *(f"{part}-daemon.sh" for part in ("hadoop", "yarn", "mr-jobhistory")),
        *(f"{part}-daemons.sh" for part in ("hadoop", "yarn")),
    ),
}
# The runtime's own copies of these scripts would not see the cluster's added packages.
OVERLAY_SCRIPTS = {"pip": "pip", "pip3": "pip", "pytest": "pytest", "hdfscli": "hdfs"}


def link(home: Home, *, check: bool = False) -> bool:
    """Make whatever is missing or out of date, and tell whether anything was."""
    links, files = _links(home), _files(home)
    wrong_links = [p for p in links if not p.is_symlink() or p.readlink() != links[p]]
    wrong_files = [p for p in files if not _holds(p, files[p])]
    # Users may add jars of their own, but a dead link on the class path is only a leftover.
    dead_links = [p for p in home.share.rglob("*.jar") if p not in links and not p.exists()]
    jars, pages = Path(home.plan.built.jars), home.share / "hdfs" / "webapps"
    has_token = home.job_token.is_file() and job_token.is_whole(home.job_token.read_bytes())
    due = bool(wrong_links or wrong_files or dead_links) or not has_token
    due = unpack_web_pages(jars, pages, check=check) or due
    if check or not due:
        return due
    for path in (*wrong_links, *wrong_files, *dead_links):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
    for path in wrong_links:
        path.symlink_to(links[path])
    write_files({path: files[path] for path in wrong_files})
    if not has_token:
        home.job_token.write_bytes(job_token.generate())
    return True


def write_files(files: dict[Path, str]) -> None:
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        path.chmod(0o755 if text.startswith("#!") else 0o644)


def hdfscli_settings(home: Home) -> str:
    return (
        "[global]\ndefault.alias = lab\n\n[hdfscli.command]\nlog.disable = true\n\n"
        f"[lab.alias]\nurl = {home.url('namenode')}\nuser = {home.plan.user}\n"
    )


def jar_links(jars: Path, share: Path) -> dict[Path, Path]:
    return {
        share / jar["folder"] / jar["file"]: jars / jar["file"]
        for jar in read_lock("hadoop")["jars"]
        if jar["folder"]
    }


def unpack_web_pages(jars: Path, pages: Path, *, check: bool = False) -> bool:
    """Unpack those of HDFS's pages that are missing or damaged, and tell whether any was."""

    def is_due(member: zipfile.ZipInfo) -> bool:
        file = pages.parent / member.filename
        return not file.is_file() or zlib.crc32(file.read_bytes()) != member.CRC

    (jar,) = (jar for jar in read_lock("hadoop")["jars"] if not jar["folder"])
    with zipfile.ZipFile(jars / jar["file"]) as archive:
        members = [it for it in archive.infolist() if it.filename.startswith("webapps/")]
        due = [member for member in members if not member.is_dir() and is_due(member)]
        if not check:
            archive.extractall(pages.parent, due)
    return bool(due)


def _holds(path: Path, text: str) -> bool:
    is_usable = os.access(path, os.R_OK | os.X_OK if text.startswith("#!") else os.R_OK)
    return is_usable and path.is_file() and path.read_bytes() == text.encode()


def _links(home: Home) -> dict[Path, Path]:
    jars, java = Path(home.plan.built.jars), Path(home.plan.built.java)
    launcher = Path("..", "libexec", "launcher")
    return {
        **jar_links(jars, home.share),
        **{home.share / "lab" / jar.name: jar for jar in pydoop_jars(home.runtime)},
        home.share / "lab" / LAB_JAR: java / LAB_JAR,
        home.hadoop / "lib" / AGENT_JAR: java / AGENT_JAR,
        home.hadoop / "logs": home.logs,
        **{home.hadoop / f / name: launcher for f, names in LAUNCHERS.items() for name in names},
        home.job_python: home.runtime / "bin" / "python3.11",
        home.job_python.with_name("python3"): home.job_python,
        home.overlay / SITE_PACKAGES / "hadoop_lab": home.kit / "hadoop_lab",
    }


def _files(home: Home) -> dict[Path, str]:
    def script(python: str | Path, module: str) -> str:
        return f'#!/bin/sh\nexec {shlex.quote(os.fspath(python))} -P -m {module} "$@"\n'

    plugin = home.overlay / SITE_PACKAGES / "hlab_plugin-0.dist-info"
    return {
        home.hlab: script(home.plan.built.hlab_python, "hadoop_lab"),
        home.kit / "launch.py": "from hadoop_lab.commands.launch import main\n\nmain()\n",
        home.hdfscli_conf: hdfscli_settings(home),
        # A .pth file, not system-site-packages, which would also let in the user's ~/.local.
        home.overlay / "pyvenv.cfg": (
            f"home = {home.runtime / 'bin'}\ninclude-system-site-packages = false\n"
        ),
        home.overlay / SITE_PACKAGES / "pydoop-hook.pth": "import hadoop_lab.submit.pydoop_hook\n",
        # So that the jobs' own pytest finds the kit's plug-in.
        plugin / "METADATA": "Metadata-Version: 2.1\nName: hlab-plugin\nVersion: 0\n",
        plugin / "entry_points.txt": f"[pytest11]\n{PYTEST_PLUGIN} = {PYTEST_PLUGIN}\n",
        home.overlay / SITE_PACKAGES / "runtime.pth": (
            f"import site; site.addsitedir({str(packages.shipped(home))!r})\n"
            * (not home.plan.is_controller)
            + f"{home.runtime / SITE_PACKAGES}\n"
        ),
        **{
            home.job_python.with_name(name): script(home.job_python, module)
            for name, module in OVERLAY_SCRIPTS.items()
        },
    }
