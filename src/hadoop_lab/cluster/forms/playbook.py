"""Runs the kit's playbooks with hlab's own Ansible."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hadoop_lab import assets
from hadoop_lab.cluster.base import locking
from hadoop_lab.cluster.plan.home import CONTAINER_MARK, Home
from hadoop_lab.errors import LabError

# hlab up's options travel beside Ansible, which would read braces in a value as a template.
OPTIONS_VARIABLE = "HLAB_UP_OPTIONS"
ERROR_FILE_VARIABLE = "HLAB_ERROR_FILE"


def refuse_in_a_container() -> None:
    if os.environ.get(CONTAINER_MARK):
        raise LabError(
            "This container is part of the cluster. Start, stop and configure it from outside, "
            "with docker or hlab; its settings are variables such as HLAB_PROPERTIES"
        )


def run(
    home: Home,
    name: str,
    *,
    options: Mapping[str, Any] | None = None,
    variables: Mapping[str, object] | None = None,
    inventory: Path | None = None,
    has_hosts: bool = True,
    skip: Sequence[str] = (),
) -> None:
    refuse_in_a_container()
    with tempfile.TemporaryDirectory(prefix="hlab-") as folder:
        errors, empty = Path(folder, "errors"), Path(folder, "ansible.cfg")
        errors.touch()
        empty.touch()
        environment = {
            "HLAB_HOME": str(home.root),
            "ANSIBLE_HOME": folder,
            "ANSIBLE_STDOUT_CALLBACK": "hlab_phases",
            "ANSIBLE_CALLBACK_PLUGINS": str(assets.ANSIBLE / "callback_plugins"),
            "ANSIBLE_LOCALHOST_WARNING": "false",
            "ANSIBLE_HOST_PATTERN_MISMATCH": "ignore",
            "ANSIBLE_INVENTORY": str(inventory or empty),
            "ANSIBLE_INVENTORY_UNPARSED_WARNING": "false",
            "ANSIBLE_INVENTORY_UNPARSED_FAILED": str(bool(inventory)),
            "ANSIBLE_FORKS": os.environ.get("ANSIBLE_FORKS", "20"),
            "LC_ALL": "C.UTF-8",
            "PYTHONWARNINGS": "ignore",  # Ansible's own deprecations are nothing to the user
            "HLAB_CONTROLLER_PYTHON": sys.executable,
            OPTIONS_VARIABLE: json.dumps(options or {}),
            ERROR_FILE_VARIABLE: str(errors),
        }
        if not has_hosts:  # the user's ansible.cfg matters for SSH, and is otherwise for other work
            environment["ANSIBLE_CONFIG"] = str(empty)
        arguments = [str(assets.ANSIBLE / name), "--extra-vars", json.dumps(variables or {})]
        arguments += [f"--skip-tags={tag}" for tag in skip]
        ended = subprocess.run(
            [sys.executable, "-P", "-m", "ansible.cli.playbook", *arguments],
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            # Should hlab be killed, the next one waits for this run.
            pass_fds=list(locking.held.values()),
        )
        if ended.returncode:
            faults = dict.fromkeys(map(json.loads, errors.read_text().splitlines()))
            raise LabError(*faults or ["The playbook failed; see above"])
