"""How Ansible reached a host, as variables that work from any folder and with no ansible.cfg."""

from __future__ import annotations

import os
import re
import shlex
from typing import Any

# By the ssh plug-in's option. No password is among them.
VARIABLES = {
    "host": "ansible_ssh_host",
    "port": "ansible_port",
    "remote_user": "ansible_user",
    "private_key_file": "ansible_ssh_private_key_file",
    "host_key_checking": "ansible_host_key_checking",
    "ssh_executable": "ansible_ssh_executable",
    "ssh_args": "ansible_ssh_args",
    "ssh_common_args": "ansible_ssh_common_args",
    "ssh_extra_args": "ansible_ssh_extra_args",
}


def variables_of(connection: Any) -> dict[str, Any]:
    if connection.transport != "ssh":
        return {}
    found = {}
    for option, variable in VARIABLES.items():
        if (value := connection.get_option(option)) in (None, ""):
            continue
        if option.endswith("_args"):
            value = with_absolute_files(value)
        elif option == "private_key_file" or (option == "ssh_executable" and "/" in value):
            value = os.path.abspath(os.path.expanduser(value))
        found[variable] = value
    return found


def with_absolute_files(arguments: str) -> str:
    """-F ssh.cfg, -i key, -o IdentityFile=key and the like, also inside a ProxyCommand."""

    def absolute(match: re.Match[str]) -> str:
        path = os.path.abspath(match[2])
        if path == match[2] or not os.path.exists(path):
            return match[0]
        return match[1] + (f'"{path}"' if " " in path else path)

    words = shlex.split(arguments)
    for number, word in enumerate(words):
        if number and words[number - 1] in ("-F", "-i") and os.path.exists(word):
            words[number] = os.path.abspath(word)
        else:
            words[number] = re.sub(r"((?:^| )-[Fi] ?|\wFile[= ])([^\s\"']+)", absolute, word)
    return shlex.join(words)
