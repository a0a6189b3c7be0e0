"""HLAB_HOME and HLAB_CACHE: where they are, and what is in the first."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

XDG_DEFAULTS = {
    "HLAB_HOME": ("XDG_DATA_HOME", ".local/share"),
    "HLAB_CACHE": ("XDG_CACHE_HOME", ".cache"),
}
# A cluster that an earlier release made in one of these stays there.
FORMER_HOMES = {
    "darwin": "~/Library/Application Support/hadoop-lab",
    "win32": "${LOCALAPPDATA}/hadoop-lab/hadoop-lab",
}
SETTINGS_FILE, PLAN_FILE = "hadoop-lab.json", "node.json"
RESTORE_CUT_SHORT = "A snapshot's restore was cut short. Get the earlier state back: hlab up"


def folder(variable: str, named: str = "") -> Path:
    """HLAB_HOME or HLAB_CACHE: as named, as the environment has it, or the default."""
    chosen = named or os.environ.get(variable) or _default(variable)
    return Path(os.path.realpath(os.path.expanduser(chosen)))


def _default(variable: str) -> str:
    if variable == "HLAB_HOME" and sys.platform in FORMER_HOMES:
        former = os.path.expanduser(os.path.expandvars(FORMER_HOMES[sys.platform]))
        if os.path.exists(os.path.join(former, SETTINGS_FILE)):
            return former
    xdg, fallback = XDG_DEFAULTS[variable]
    return os.path.join(os.environ.get(xdg) or f"~/{fallback}", "hadoop-lab")


def path_fault(variable: str, path: str) -> str | None:
    """Such characters mean something in a class path, a list of folders, a URI or a script."""
    odd = re.findall(r"(?![\w ./+@-])[ -~]", path) + [it for it in path if not it.isprintable()]
    if not odd:
        return None
    return (
        f"{variable} ({path}) contains {odd[0]!r}, which Hadoop cannot take in a path. "
        f"Set {variable} to a path of letters, digits, spaces and . _ - + @"
    )


def entries(path: Path) -> list[str]:
    try:
        return sorted(os.listdir(path))
    except OSError:
        return []


def text_of(file: Path) -> str:
    return file.read_text("utf-8-sig", errors="replace") if os.path.isfile(file) else ""


def holds_data(storage: Path) -> bool:
    """Under any of the names that it has during an upgrade or a rollback."""
    return any(entries(storage / it) for it in ("current", "previous.tmp", "previous"))


class HomeFolders:
    def __init__(self, root: Path | None = None) -> None:
        self.root = root = root or folder("HLAB_HOME")
        self.settings_file = root / SETTINGS_FILE  # also marks the folder as the kit's
        self.plan_file = root / PLAN_FILE
        self.restore_journal = root / "restoring.json"
        self.hadoop = root / "hadoop"
        self.conf = self.hadoop / "etc" / "hadoop"
        self.share = self.hadoop / "share" / "hadoop"
        self.job_token = self.hadoop / "etc" / "job.token"
        self.hdfscli_conf = self.hadoop / "etc" / "hdfscli.cfg"
        self.addresses = self.hadoop / "etc" / "addresses"  # for the agent
        self.supervisor_conf = self.hadoop / "etc" / "supervisord.conf"
        self.runtime = root / "runtime"  # a link into the cache: JDK, CPython and Pydoop
        self.java_home = self.runtime / "jdk"
        self.kit = root / "kit"  # holds the hadoop_lab package, for the runtime's Python
        # Goes last on PATH: a shell that remembered this one would lose hlab at hlab destroy.
        self.hlab = self.kit / "bin" / "hlab"
        self.overlay = root / "python"  # a venv over the runtime, for this cluster's packages
        self.job_python = self.overlay / "bin" / "python"
        self.add_ons = root / "add-ons"
        self.storage = root / "hdfs"
        self.yarn = root / "yarn"
        self.logs = root / "logs"
        self.run = root / "run"
        self.tmp = root / "tmp"

    @property
    def owned(self) -> list[Path]:
        """All that the kit makes here, with the marker last."""
        folders = [self.storage, self.yarn, self.tmp, self.logs, self.hadoop, self.overlay]
        files = [self.plan_file, self.restore_journal]
        return [
            *files,
            *folders,
            self.add_ons,
            self.kit,
            self.runtime,
            self.run,
            self.settings_file,
        ]
