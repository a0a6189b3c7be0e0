"""An inventory's hosts. Ansible provisions them; a single command goes straight through ssh."""

import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from hadoop_lab.cluster.base.locking import lock_home
from hadoop_lab.cluster.forms import playbook
from hadoop_lab.cluster.forms.interface import PYTHON, Cluster, Stream
from hadoop_lab.cluster.forms.one_machine import OneMachine
from hadoop_lab.cluster.plan import inventory as entries
from hadoop_lab.errors import LabError

_OPTIONS = {"ansible_port": "-p", "ansible_user": "-l", "ansible_ssh_private_key_file": "-i"}
_ARGUMENTS = ("ansible_ssh_args", "ansible_ssh_common_args", "ansible_ssh_extra_args")


class Ssh(Cluster):
    def up(self, options: Mapping[str, Any], inventory: Path | None = None) -> None:
        with lock_home(self.root):
            playbook.run(self.home, "site.yml", options=options, inventory=inventory)

    def configure(self) -> None:
        with lock_home(self.root):
            playbook.run(self.home, "site.yml", skip=["start", "shrink"])

    def share_packages(self) -> None:
        self.configure()

    def down(self) -> bool:
        with lock_home(self.root):
            playbook.run(self.home, "stop.yml")
        return True

    def destroy(self) -> None:
        with lock_home(self.root):
            playbook.run(self.home, "destroy.yml", variables={"hlab_confirm": "yes"})
            OneMachine(self.root).destroy()

    def scratch(self, root: Path) -> Cluster:
        return OneMachine(root)

    def nodes(self) -> list[str]:
        groups, hosts = ("master", "workers", entries.CLIENTS), self._hosts().items()
        return list({name: 0 for group in groups for name, it in hosts if group in it["groups"]})

    def node_of(self, daemon: str) -> str:
        if daemon in self.home.plan.pages and daemon not in self.home.plan.daemons:
            member = self.home.plan.members.get(daemon)
            return member["node"] if member else daemon.partition("@")[2] or self.nodes()[0]
        return next(filter(self.is_here, self.nodes()))

    def is_here(self, node: str) -> bool:
        return entries.is_controller(self._hosts()[node])

    def execute(
        self, node: str, command: Sequence[str], stdin: Stream, stdout: IO[bytes], stderr: IO[bytes]
    ) -> int:
        if self.is_here(node):
            return OneMachine(self.root).execute(node, command, stdin, stdout, stderr)
        known = self._hosts()[node]["vars"]
        if "ansible_ssh_executable" not in known and command[0] == PYTHON[0]:
            raise LabError(f"{node} still runs an earlier release of the kit. Update it: hlab up")
        # Where an option comes twice, ssh takes the first.
        ssh = [known.get("ansible_ssh_executable", "ssh"), "-oBatchMode=yes"]
        ssh += ["-oStrictHostKeyChecking=no"] * (known.get("ansible_host_key_checking") is False)
        for name, option in _OPTIONS.items():
            ssh += [option, str(known[name])] if known.get(name) else []
        for name in _ARGUMENTS:  # without Ansible's compression, which would slow snapshots down
            ssh += [word for word in shlex.split(known.get(name) or "") if word != "-C"]
        host = known.get("ansible_ssh_host") or known.get("ansible_host") or node
        ssh += ["-oConnectTimeout=10", "-T", "--", str(host)]
        ssh.append(f"cd {shlex.quote(known['hlab_home'])} && exec {shlex.join(command)}")
        return subprocess.call(ssh, stdin=stdin or subprocess.DEVNULL, stdout=stdout, stderr=stderr)

    def _hosts(self) -> dict[str, entries.Entry]:
        return {entry["name"]: entry for entry in self.settings.hosts}
