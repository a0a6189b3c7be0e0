"""Runs Python code as far as possible as macOS or Windows would: another_system.py SYSTEM CODE."""

import importlib.util
import os
import signal
import socket
import sys

# These choose their own back end as they load, and bring one for each system.
PORTABLE = (
    *("asyncio", "click", "concurrent.futures.thread", "docker", "getpass", "hdfs", "jinja2"),
    *("psutil", "requests", "rich.console", "shutil", "sqlite3", "subprocess", "tarfile"),
    *("tempfile", "urllib.request", "uuid", "xmlrpc.client", "yaml", "zipfile"),
)
ONLY_LINUX = {os: ("O_PATH", "sched_getaffinity", "waitid", "pidfd_open")}
NOT_WINDOWS = {
    os: ("fork", "geteuid", "getuid", "getegid", "killpg", "mkfifo", "statvfs", "pread", "sync"),
    signal: ("SIGHUP", "SIGKILL", "SIGUSR1", "SIGPIPE"),
    socket: ("AF_UNIX",),
}


def hide_proc(event, arguments):
    if event in ("open", "os.listdir", "os.scandir") and str(arguments[0]).startswith("/proc"):
        raise FileNotFoundError(arguments[0])


system, code = sys.argv[1:]
for name in filter(importlib.util.find_spec, PORTABLE):
    importlib.import_module(name)
for missing in (ONLY_LINUX, NOT_WINDOWS if system == "win32" else {}):
    for module, names in missing.items():
        for name in names:
            delattr(module, name)
if system == "win32":
    sys.modules.update(dict.fromkeys(("fcntl", "grp", "pty", "pwd", "resource", "termios")))
sys.platform = system
sys.addaudithook(hide_proc)
exec(code)
