"""Running ansible-playbook, and reading what it printed."""

import re
import sys
from pathlib import Path

from tests.support import CHECKOUT


def playbook(lab, name, *options, **more):
    command = [sys.executable, "-m", "ansible.cli.playbook", CHECKOUT / "ansible" / name]
    return lab.run(*command, *options, env={"HLAB_CONTROLLER_PYTHON": sys.executable}, **more)


def changed_tasks(ended):
    """Each task that changed something, with its host."""
    tasks = re.findall(r"^TASK \[([^\n]*)\] \*+\n(.*?)(?=^TASK|\Z)", ended.stdout, re.M | re.S)
    return sorted(
        (name, host)
        for name, text in tasks
        for host in re.findall(r"^changed: \[(.*?)\]", text, re.M)
    )


def differing_paths(ended):
    return set(map(Path, re.findall(r"^\+\+\+ after: (.*)", ended.stdout, re.M)))
