"""Machines made of namespaces, for the tests and the benchmark. Making them takes root.

They share a bridge inside the controller's own network namespace, and have no route beyond it.
Each host has its own sshd, account and processes, and cannot see the controller's cache or code.
"""

import contextlib
import ctypes
import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from devtools import release
from hadoop_lab import assets
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.errors import LabError

SUBNET = "10.77.0"
FIRST_UID = 47700
CONTROLLER = "controller"
BOOT = """
name=$1 folder=$2; shift 2
hostname "$name"
for file in hosts passwd group nsswitch.conf; do mount --bind "$folder/$file" "/etc/$file"; done
for hidden in "$@"; do mount -t tmpfs none "$hidden"; done
ip link set lo up
if [ "$name" = controller ]; then touch "$folder/booted"; exec sleep infinity; fi
mount -t tmpfs none /run && mkdir /run/sshd
/usr/sbin/sshd -f "$folder/sshd_config"
touch "$folder/booted"
while :; do sleep 3600 & wait; done
"""


class Machines:
    def __init__(self, folder: Path, hosts: Sequence[str]) -> None:
        self.folder, self.names = folder, [CONTROLLER, *hosts]
        self.running: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        if os.geteuid() or not os.path.exists("/usr/sbin/sshd"):
            raise LabError("Making hosts takes root and /usr/sbin/sshd")
        self.folder.chmod(0o755)
        _run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.folder / "key")
        key = (self.folder / "key.pub").read_text()
        (self.folder / "known_hosts").write_text(f"* {key}")
        with contextlib.ExitStack() as undo:
            undo.push(self)
            for name in self.names:
                self._write_files(name)
                self.boot(name)
            undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        if CONTROLLER in self.running:
            self._end_controllers_processes()
        for process in self.running.values():
            process.kill()
            process.wait()

    def address(self, name: str) -> str:
        return f"{SUBNET}.{self.names.index(name) + 1}"

    def home(self, name: str) -> Path:
        return self.folder / name / f"home-of-{name}"

    def inside(self, name: str) -> list[str]:
        """Put before a command to run it on that machine, as root."""
        return ["nsenter", f"--target={self.running[name].pid}", "--net", "--mount", "--uts"]

    def enter(self) -> None:
        """This process, which must have one thread, goes on as a program of the controller."""
        folder, libc = os.getcwd(), ctypes.CDLL(None, use_errno=True)
        for kind in ("net", "uts", "mnt"):
            with open(f"/proc/{self.running[CONTROLLER].pid}/ns/{kind}") as namespace:
                if libc.setns(namespace.fileno(), 0):
                    raise LabError(
                        f"Cannot enter the controller: {os.strerror(ctypes.get_errno())}"
                    )
        os.chdir(folder)

    def boot(self, name: str) -> None:
        booted = self.folder / name / "booted"
        booted.unlink(missing_ok=True)
        is_host = name != CONTROLLER
        hidden = [Cache().root, assets.ROOT] if is_host else []
        own_processes = ["--pid", "--kill-child", "--mount-proc"] if is_host else []
        unshare = ["unshare", "--net", "--mount", "--uts", *own_processes]
        self.running[name] = subprocess.Popen(
            [*unshare, "sh", "-ec", BOOT, "boot", name, self.folder / name, *hidden], cwd="/"
        )
        if not wait_until(booted.exists, seconds=30):
            raise LabError(f"{name} did not boot")
        on_bridge = self.inside(CONTROLLER)
        if is_host:
            peer = ["peer", "name", "eth0", "netns", str(self.running[name].pid)]
            _run(*on_bridge, "ip", "link", "add", f"to-{name}", "type", "veth", *peer)
            _run(*on_bridge, "ip", "link", "set", f"to-{name}", "master", "eth0", "up")
        else:
            _run(*on_bridge, "ip", "link", "add", "eth0", "type", "bridge")
        mac = f"02:00:00:00:00:{self.names.index(name) + 1:02x}"  # the same after a restart
        _run(*self.inside(name), "ip", "address", "add", f"{self.address(name)}/24", "dev", "eth0")
        _run(*self.inside(name), "ip", "link", "set", "eth0", "address", mac, "up")

    def power_off(self, name: str) -> None:
        """Every process of the machine ends at once."""
        _run(*self.inside(CONTROLLER), "ip", "link", "delete", f"to-{name}")
        process = self.running.pop(name)
        process.kill()
        process.wait()

    def partition(self, name: str, *, is_cut: bool) -> None:
        """Its processes go on, and its packets vanish."""
        attachment = ["nomaster"] if is_cut else ["master", "eth0"]
        _run(*self.inside(CONTROLLER), "ip", "link", "set", f"to-{name}", *attachment)

    def share_account(self, name: str, *, of: str) -> None:
        """The host gets another's account too, with the very same home folder, as under NFS."""
        for file in ("passwd", "group"):
            with (self.folder / name / file).open("a") as own:
                own.write((self.folder / of / file).read_text().splitlines(keepends=True)[-1])

    def inventory(
        self, workers: Sequence[str], masters: Sequence[str] = ("master",), **variables: object
    ) -> Path:
        def hosts(names: Sequence[str]) -> dict[str, object]:
            return {"hosts": {name: {"ansible_user": name} for name in names}}

        access = {
            "ansible_ssh_private_key_file": str(self.folder / "key"),
            "ansible_ssh_common_args": f"-o UserKnownHostsFile={self.folder}/known_hosts "
            # Or two sets of machines, whose names are the same, would share their connections.
            f"-o ControlPath={self.folder}/ssh-%r-%h -o ServerAliveInterval=2",
        }
        groups = {"master": hosts(masters), "workers": hosts(workers)}
        file = self.folder / "inventory.json"
        access |= {"hlab_hadoop": release.CHOSEN} if release.OPTIONS else {}
        file.write_text(json.dumps({"all": {"vars": access | variables, "children": groups}}))
        return file

    def playbook(self, name: str, *arguments: str | Path) -> list[str | Path]:
        ansible = [sys.executable, "-m", "ansible.cli.playbook", str(assets.ANSIBLE / name)]
        own = ["env", f"HLAB_CONTROLLER_PYTHON={sys.executable}"]
        return [*self.inside(CONTROLLER), *own, *ansible, *arguments]

    def _write_files(self, name: str) -> None:
        folder, uid = self.folder / name, FIRST_UID + self.names.index(name)
        self.home(name).mkdir(parents=True)
        shutil.chown(self.home(name), uid, uid)
        added = {
            "passwd": f"{name}:*:{uid}:{uid}::{self.home(name)}:/bin/bash\n",
            "group": f"{name}:x:{uid}:\n",
        }
        for file, line in added.items():
            (folder / file).write_text(Path("/etc", file).read_text() + line)
        names = "".join(f"{self.address(other)} {other}\n" for other in self.names)
        (folder / "hosts").write_text(f"127.0.0.1 localhost\n{names}")
        (folder / "nsswitch.conf").write_text("passwd: files\ngroup: files\nhosts: files\n")
        (folder / "sshd_config").write_text(
            f"HostKey {self.folder}/key\nAuthorizedKeysFile {self.folder}/key.pub\n"
            "StrictModes no\nPasswordAuthentication no\nSubsystem sftp internal-sftp\n"
        )

    def _end_controllers_processes(self) -> None:
        """Such as ssh's shared connections. They are those in the namespace that this made."""
        ours = os.readlink(f"/proc/{self.running[CONTROLLER].pid}/ns/net")
        for link in Path("/proc").glob("[0-9]*/ns/net"):
            with contextlib.suppress(OSError):
                if os.readlink(link) == ours and int(link.parts[2]) != os.getpid():
                    os.kill(int(link.parts[2]), signal.SIGKILL)


def _run(*arguments: str | Path) -> None:
    programs.run(arguments, failure=f"{' '.join(map(str, arguments))} failed:")
