"""What a host looks like before anything is installed on it. Reads only."""

from __future__ import annotations

import contextlib
import json
import os
import platform
import shutil
import socket
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypedDict

from hadoop_lab.cluster.base import hardware, network, processes, versions
from hadoop_lab.cluster.base.folders import HomeFolders, entries, folder, holds_data, text_of

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"  # after the kit's own folders, a daemon's whole PATH
PROGRAMS = ("/bin/bash", "setsid")  # YARN starts every container with them
SITE_SUFFIXES = (".xml", ".template", ".conf", ".properties")
DEFAULT_STORAGE = {"dfs.namenode.name.dir": "namenode", "dfs.datanode.data.dir": "datanode"}


class Facts(TypedDict, total=False):
    """They travel as JSON. Containers are planned from only those that size a node."""

    home: str
    cache: str
    platform: str
    kernel: str
    glibc: str  # empty with another C library
    missing_programs: list[str]
    mounts: dict[str, dict[str, str]]
    user: str  # the user id, if it has no name
    is_nameless: bool
    cores: int
    memory_mb: int
    disks: dict[str, dict[str, Any]]
    place: dict[str, str]
    host_name: str
    addresses: dict[str, str | None]
    peers: dict[str, dict[str, Any]]
    ssh_client: str
    added_packages: dict[str, float]
    shipped_packages: str
    foreign_ports: list[int]
    home_entries: list[str]
    cache_entries: list[str]
    saved_settings: str
    last_plan: dict[str, Any] | None  # for NodePlan.parse
    site_files: dict[str, str]
    filled_storage: dict[str, list[str]]
    name_space: versions.NameSpace


def gather(home: Path, cache: Path, peers: Sequence[str] = (), port: int = 0) -> Facts:
    """`peers` are the cluster's nodes, and `port` is one that Hadoop will use on them."""
    if sys.platform != "linux":
        sys.exit(f"This host runs {platform.system()}, and a node needs Linux. Use: hlab up")
    places = HomeFolders(home)
    try:
        last_plan = json.loads(text_of(places.plan_file))
        # In a copy of another cluster's folder, the plan's storage is still the original's.
        storage = {**last_plan["storage"]} if last_plan["home"] == str(home) else {}
    except (ValueError, TypeError, KeyError):
        last_plan = None
        storage = {name: [str(places.storage / it)] for name, it in DEFAULT_STORAGE.items()}
    names = storage.get("dfs.namenode.name.dir") or [str(places.storage / "namenode")]
    return {
        "home": str(home),
        "cache": str(cache),
        "platform": f"{platform.system()} {platform.machine()}",
        "kernel": platform.release(),
        "glibc": platform.libc_ver()[1] if platform.libc_ver()[0] == "glibc" else "",
        "missing_programs": [it for it in PROGRAMS if not shutil.which(it, path=SYSTEM_PATH)],
        "mounts": {"HLAB_HOME": hardware.mount(home), "HLAB_CACHE": hardware.mount(cache)},
        "user": _login() or str(os.geteuid()),
        "is_nameless": not _login(),
        "cores": hardware.cores(),
        "memory_mb": hardware.memory_mb(),
        "disks": {"HLAB_HOME": hardware.disk(home), "HLAB_CACHE": hardware.disk(cache)},
        "place": hardware.place(home),
        "host_name": socket.gethostname(),
        "addresses": {
            name: network.address_of(name) for name in ("localhost", socket.gethostname())
        },
        "peers": dict(ThreadPoolExecutor(32).map(lambda it: (it, network.peer(it, port)), peers)),
        "ssh_client": os.environ.get("SSH_CONNECTION", "").partition(" ")[0],
        "added_packages": {
            info.name: info.stat().st_mtime
            for info in sorted(home.glob("python/lib/*/site-packages/*.dist-info"))
            if not info.name.startswith("hlab_plugin")
        },
        "shipped_packages": text_of(home / "python" / "shipped" / ".fingerprint"),
        "foreign_ports": processes.foreign_ports(home),
        "home_entries": entries(home),
        "cache_entries": entries(cache),
        "saved_settings": text_of(places.settings_file),
        "last_plan": last_plan,
        "site_files": {
            file.name: text_of(file)
            for file in map(places.conf.joinpath, entries(places.conf))
            if file.suffix in SITE_SUFFIXES
        },
        "filled_storage": {
            name: [path for path in paths if holds_data(Path(path))]
            for name, paths in storage.items()
        },
        "name_space": versions.name_space(Path(names[0])),
    }


def _login() -> str:
    if sys.platform == "linux":
        import pwd

        with contextlib.suppress(KeyError):
            return pwd.getpwuid(os.geteuid()).pw_name
    return ""


def program() -> str:
    """This module and those that it imports as one program, for a host that lacks the kit."""
    names = ("folders", "hardware", "network", "processes", "versions", "facts")
    sources = [(name, Path(__file__).with_name(f"{name}.py").read_text("utf-8")) for name in names]
    return f"""import sys, types
base = sys.modules[{__package__!r}] = types.ModuleType({__package__!r})
for name, source in {sources!a}:
    module = sys.modules[base.__name__ + "." + name] = types.ModuleType(base.__name__ + "." + name)
    setattr(base, name, module)
    exec(source, vars(module))
base.facts.main(*sys.argv[1:])
"""


def main(named_home: str, named_cache: str, probed_port: str, *nodes: str) -> None:
    folders = folder("HLAB_HOME", named_home), folder("HLAB_CACHE", named_cache)
    json.dump(gather(*folders, nodes, int(probed_port)), sys.stdout)
