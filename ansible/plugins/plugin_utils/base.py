"""What the kit's actions share. They decide nothing: they carry hlab's answers to the hosts.

No action sends an Ansible module, so a host needs no Python that Ansible supports. They work as the
account that logs in, whatever `become` says, since the kit needs no root.
"""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import threading
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import quote

from ansible import constants
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

Json = dict[str, Any]


class Fault(Exception):
    """Fails the task, with its words alone."""


class Action(ActionBase):
    OPTIONS: ClassVar[Json] = {}

    def act(self, options: Json, variables: Json) -> Json:
        raise NotImplementedError

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        super().run(tmp, task_vars)
        variables = task_vars or {}
        self.host = str(self._task.delegate_to or variables["inventory_hostname"])
        self.check = bool(self._task.check_mode)
        try:
            return {
                "changed": False,
                **self.act(self.validate_argument_spec(self.OPTIONS)[1], variables),
            }
        except Fault as fault:
            return {"failed": True, "msg": str(fault)}

    def keep(self, name: str, value: Json) -> None:
        """Until the end of this run. Plans are large and hold users' text, so they are no facts."""
        _kept(name).write_text(json.dumps(value, default=str))

    def kept(self, name: str, role: str = "") -> Json:
        """What an earlier task kept. If `role` is given, it must have run."""
        if role and not _kept(name).exists():
            raise Fault(f"The role {role} must run before this task")
        return json.loads(_kept(name).read_text()) if _kept(name).exists() else {}

    @property
    def setup(self) -> Json:
        return self.kept("setup", "hadoop_controller")

    @property
    def is_controller(self) -> bool:
        return self.host == self.setup["controller"]

    def ask(self, python: list[str], step: str, **given: object) -> Json:
        """One of hadoop_lab.cluster.forms.controller's steps."""
        command = [*python, "-Pm", "hadoop_lab.cluster.forms.controller", step]
        return json.loads(self.run_here(command, json.dumps(given)))

    def run_on_host(self, command: list[str], stdin: str = "") -> str:
        if self.is_controller:
            return self.run_here(command, stdin)
        line = shlex.join(command)
        ended = self._low_level_execute_command(
            line, sudoable=False, in_data=stdin.encode() or None
        )
        return _printed(command, ended["rc"], ended["stdout"], ended["stderr"])

    def run_here(self, command: list[str], stdin: str = "") -> str:
        """Shows the kit's lines of progress while the command runs."""
        os.mkfifo(pipe := Path(constants.DEFAULT_LOCAL_TMP, f"hlab-progress-{os.getpid()}"))
        # Held open for writing too, so that it does not end when the command closes it.
        writing, reading = os.open(pipe, os.O_RDWR), os.open(pipe, os.O_RDONLY)
        environment: Json = {}
        self._compute_environment_string(environment)
        environment["HLAB_PROGRESS_PIPE"] = pipe  # see hadoop_lab.output
        (relay := threading.Thread(target=_relay, args=[reading])).start()
        try:
            ended = subprocess.run(
                command,
                input=stdin,
                env={**os.environ, **{name: str(text) for name, text in environment.items()}},
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
        finally:
            os.close(writing)
            relay.join()
            pipe.unlink()
        return _printed(command, ended.returncode, ended.stdout, ended.stderr)


def _kept(name: str) -> Path:
    return Path(constants.DEFAULT_LOCAL_TMP, f"hlab-{quote(name, safe='')}.json")


def _printed(command: list[str], code: int, stdout: str, stderr: str) -> str:
    if code:
        raise Fault(stderr.strip() or f"{command[0]} ended with code {code}")
    return stdout


def _relay(descriptor: int) -> None:
    with open(descriptor, encoding="utf-8") as lines:
        for line in lines:
            Display().display(f"  {line.rstrip()}", stderr=True)
