"""Runs ansible/site.yml with hlab's own Ansible."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hadoop_lab import assets
from hadoop_lab.cluster.controller import OPTIONS_VARIABLE
from hadoop_lab.errors import LabError

ERROR_FILE_VARIABLE = "HLAB_ERROR_FILE"


def run(typed: Mapping[str, Any], inventory: Path | None) -> None:
    with tempfile.TemporaryDirectory(prefix="hlab-") as folder:
        scratch = Path(folder)
        (scratch / "ansible.cfg").touch()
        environment = {
            "ANSIBLE_CONFIG": str(scratch / "ansible.cfg"),  # the user's own is for other work
            "ANSIBLE_HOME": folder,
            "ANSIBLE_STDOUT_CALLBACK": "hlab_phases",
            "ANSIBLE_CALLBACK_PLUGINS": str(assets.ANSIBLE / "callback_plugins"),
            "ANSIBLE_LOCALHOST_WARNING": "false",
            "ANSIBLE_INVENTORY_UNPARSED_WARNING": "false",
            "ANSIBLE_INVENTORY_UNPARSED_FAILED": str(bool(inventory)),
            "LC_ALL": "C.UTF-8",
            "PYTHONWARNINGS": "ignore",  # Ansible's own deprecations are nothing to the user
            "HLAB_CONTROLLER_PYTHON": sys.executable,
            OPTIONS_VARIABLE: json.dumps(typed),
            ERROR_FILE_VARIABLE: str(scratch / "error"),
        }
        arguments = [
            str(assets.ANSIBLE / "site.yml"),
            *(["-i", str(inventory)] if inventory else []),
        ]
        ended = subprocess.run(
            [sys.executable, "-P", "-m", "ansible.cli.playbook", *arguments],
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
        )
        if ended.returncode:
            error = scratch / "error"
            raise LabError(
                error.read_text() if error.exists() else "The playbook failed; see above"
            )
