"""What a host looks like before anything is installed on it. Reads only.

Ansible sends this file alone to each host's own Python, so it imports only the standard library.
"""

from __future__ import annotations

import contextlib
import grp
import json
import os
import platform
import pwd
import re
import shutil
import socket
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

# Every process of a cluster, tasks included, has its HLAB_HOME in this variable.
PROCESS_MARK = "HLAB_PROCESS_OF"
XDG_DEFAULTS = {
    "HLAB_HOME": ("XDG_DATA_HOME", ".local/share"),
    "HLAB_CACHE": ("XDG_CACHE_HOME", ".cache"),
}
LISTENING = "0A"
CONNECT_SECONDS = 3
# What the hadoop_node role makes: first what need only exist, then what must match the plan.
LAID_OUT = (
    *("runtime", "kit/hadoop_lab", "logs", "run", "tmp"),
    *(f"hadoop/etc/hadoop/{name}" for name in ("hadoop-env.sh", "log4j.properties", "dfs.exclude")),
)
LAUNCHER = "hadoop/libexec/launcher"
NODE_FILES = (LAUNCHER, "hadoop/etc/supervisord.conf", "hadoop/etc/addresses")
LINKS = {"runtime": "runtime", "package": "kit/hadoop_lab"}
PLAN_PARTS = {"home", "is_controller", "storage", "site_files", "properties", "datanodes"}
DEFAULT_STORAGE = {"dfs.namenode.name.dir": "namenode", "dfs.datanode.data.dir": "datanode"}


def folder(variable: str, named: str = "") -> Path:
    """HLAB_HOME or HLAB_CACHE, with the default that platformdirs gives on Linux."""
    xdg, fallback = XDG_DEFAULTS[variable]
    default = os.path.join(os.environ.get(xdg) or f"~/{fallback}", "hadoop-lab")
    return Path(os.path.realpath(os.path.expanduser(named or os.environ.get(variable) or default)))


def path_fault(variable: str, path: str) -> str | None:
    if not (odd := re.search(r"[^\w./+@-]", path)):
        return None
    name = "a space" if odd[0] == " " else repr(odd[0])
    return (
        f"{variable} ({path}) contains {name}, which breaks YARN's container scripts. "
        f"Set {variable} to a path of letters, digits and . _ - + @"
    )


def gather(home: Path, cache: Path, peers: Sequence[str] = (), port: int = 0) -> dict[str, Any]:
    """`peers` are the cluster's nodes, and `port` is one that Hadoop will use on them."""
    conf = home / "hadoop" / "etc" / "hadoop"
    last_plan = parse_plan(_text(home / "node.json"))
    # In a copy of another cluster's folder, the plan's storage is still the original's.
    storage = last_plan["storage"] if last_plan and last_plan["home"] == str(home) else {}
    if not last_plan:
        storage = {name: [str(home / "hdfs" / it)] for name, it in DEFAULT_STORAGE.items()}
    return {
        "home": str(home),
        "cache": str(cache),
        "platform": f"{platform.system()} {platform.machine()}",
        "user": pwd.getpwuid(os.geteuid()).pw_name,
        "group": grp.getgrgid(os.getegid()).gr_name,
        "cores": len(os.sched_getaffinity(0)),
        "memory_mb": memory_mb(),
        "disks": {"HLAB_HOME": _disk(home), "HLAB_CACHE": _disk(cache)},
        "host_name": socket.gethostname(),
        "addresses": {name: _address(name) for name in ("localhost", socket.gethostname())},
        "python": sys.version_info[:2],
        "peers": dict(zip(peers, ThreadPoolExecutor(32).map(lambda it: _peer(it, port), peers))),  # noqa: B905
        "ssh_client": os.environ.get("SSH_CONNECTION", "").partition(" ")[0],
        "has_layout": all(os.path.exists(home / name) for name in LAID_OUT)
        and os.access(home / LAUNCHER, os.X_OK)
        and not home.stat().st_mode & 0o077,
        "links": {
            name: os.readlink(home / link) if os.path.islink(home / link) else ""
            for name, link in LINKS.items()
        },
        "node_files": {os.path.basename(name): _text(home / name) for name in NODE_FILES},
        "added_packages": {
            info.name: info.stat().st_mtime
            for info in sorted(home.glob("python/lib/*/site-packages/*.dist-info"))
            if not info.name.startswith("hlab_plugin")
        },
        "shipped_packages": _text(home / "python" / "shipped" / ".fingerprint"),
        "foreign_ports": _foreign_ports(home),
        "home_entries": entries(home),
        "cache_entries": entries(cache),
        "saved_settings": _text(home / "hadoop-lab.json"),
        "last_plan": last_plan,
        "site_files": {
            file.name: _text(file)
            for file in map(conf.joinpath, entries(conf))
            if file.suffix in (".xml", ".template")
        },
        "filled_storage": {
            name: [path for path in paths if holds_data(Path(path))]
            for name, paths in storage.items()
        },
    }


def parse_plan(text: str) -> dict[str, Any] | None:
    """None if node.json is missing or damaged. It is made from the settings, so nothing is lost."""
    try:
        plan = json.loads(text)
    except ValueError:
        return None
    return plan if isinstance(plan, dict) and plan.keys() >= PLAN_PARTS else None


def holds_data(storage: Path) -> bool:
    return bool(entries(storage / "current"))


def memory_mb(proc: Path = Path("/proc"), cgroups: Path = Path("/sys/fs/cgroup")) -> int:
    """The RAM, or the tightest limit of this process's cgroup and those above it."""
    limits = [int((proc / "meminfo").read_text().split()[1]) * 1024]
    for line in _text(proc / "self" / "cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers not in ("", "memory"):
            continue
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        relative = Path(group.lstrip("/"))
        for level in (relative, *relative.parents):
            limit = _text(cgroups / controllers / level / name).strip()
            if limit.isdigit():
                limits.append(int(limit))
    return min(limits) >> 20


def cluster_pids(home: Path) -> list[int]:
    mark = os.fsencode(f"{PROCESS_MARK}={home}")
    pids = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if mark in Path("/proc", pid, "environ").read_bytes().split(b"\0"):
                pids.append(int(pid))
    return pids


def listening_ports(table: str = "tcp") -> dict[str, int]:
    """Each listening socket's port, by the name that the socket has in /proc/PID/fd."""
    rows = map(str.split, _text(Path("/proc/net", table)).splitlines()[1:])
    return {f"socket:[{r[9]}]": int(r[1].split(":")[1], 16) for r in rows if r[3] == LISTENING}


def _foreign_ports(home: Path) -> list[int]:
    """The ports on which something other than this cluster listens."""
    ports = {**listening_ports(), **listening_ports("tcp6")}
    for pid in cluster_pids(home):
        for descriptor in entries(Path(f"/proc/{pid}/fd")):
            with contextlib.suppress(OSError):
                ports.pop(os.readlink(f"/proc/{pid}/fd/{descriptor}"), None)
    return sorted(set(ports.values()))


def _disk(path: Path) -> dict[str, Any]:
    existing = next(level for level in (path, *path.parents) if os.path.exists(level))
    return {
        "free_mb": shutil.disk_usage(existing).free >> 20,
        "writable": existing.is_dir() and os.access(existing, os.W_OK | os.X_OK),
    }


def _address(name: str) -> str | None:
    try:
        return socket.gethostbyname(name)
    except (OSError, UnicodeError):
        return None


def _peer(name: str, port: int) -> dict[str, str | None]:
    """A node as this host sees it. A refused connection shows that packets get there."""
    address = _address(name)
    seen = {"address": address, "reverse": None, "source": None, "fault": None}
    if not address:
        return seen
    with contextlib.suppress(OSError):
        reverse = socket.gethostbyaddr(address)[0]
        seen["reverse"] = reverse if _address(reverse) == address else None  # as Java checks it
    with socket.socket() as probe:
        probe.settimeout(CONNECT_SECONDS)
        try:
            with socket.socket(type=socket.SOCK_DGRAM) as route:  # sends nothing
                route.connect((address, port))
                seen["source"] = route.getsockname()[0]
            probe.connect((address, port))
        except ConnectionRefusedError:
            pass
        except OSError as fault:
            seen["fault"] = f"port {port}: {fault.strerror or fault}"
    return seen


def entries(path: Path) -> list[str]:
    try:
        return sorted(os.listdir(path))
    except OSError:
        return []


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace") if os.path.isfile(path) else ""


if __name__ == "__main__":
    named_home, named_cache, probed_port, *nodes = sys.argv[1:]
    folders = folder("HLAB_HOME", named_home), folder("HLAB_CACHE", named_cache)
    json.dump(gather(*folders, nodes, int(probed_port)), sys.stdout)
