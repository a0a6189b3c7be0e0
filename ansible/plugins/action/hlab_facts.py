"""See plugins/modules/hlab_facts.py."""

from __future__ import annotations

import json

from ansible.errors import AnsibleConnectionFailure

from ..plugin_utils import reaching, spelling
from ..plugin_utils.base import Action, Fault, Json

SETTINGS = {
    "memory": "raw",
    "port_offset": "raw",
    "properties": "dict",
    "users": "raw",
    "allow": "raw",
    "with": "raw",
    "hadoop": "raw",
    "ha": "raw",
}
PLACES = ("address", "home", "cache")
VARIABLES = sorted(f"hlab_{name}" for name in (*SETTINGS, *PLACES, "confirm", "python"))
PYTHONS = ["python3", *(f"python3.{minor}" for minor in range(20, 9, -1))]
# The first argument is Python's name, in words, as Ansible takes it.
FIND_PYTHON = """
for python; do
  $python -Ic 'import sys; sys.version_info >= (3, 10) or sys.exit(1); print(sys.executable)' \\
    2> /dev/null && exit
done
found=$($1 -V 2>&1) || found=missing
echo "it needs Python 3.10 or later, and its $1 is $found. Install a newer one beside it, such" \\
  "as python3.11, or give its path in ansible_python_interpreter" >&2
exit 1
"""


class ActionModule(Action):
    OPTIONS = {  # noqa: RUF012
        **{name: {"type": kind} for name, kind in SETTINGS.items()},
        **{name: {"type": "str"} for name in PLACES},
    }

    def act(self, options: Json, variables: Json) -> Json:
        if self.host not in self.setup["hosts"]:
            raise Fault(
                f"{self.host} is no host of the cluster. Give this play hosts: hlab_cluster"
            )
        look: Json = {"fault": "", "misuse": self._misuse(options, variables)}
        try:
            values = {name: options[name] for name in SETTINGS}
            values["properties"] = values["properties"] or {}
            look["values"] = spelling.as_typed(values, spelling.files_of(variables))
        except Fault as fault:
            look["misuse"].append(str(fault))
        try:
            look.update(self._look(options))
        except (Fault, AnsibleConnectionFailure) as fault:
            look["fault"] = str(fault).strip()  # hlab_plan reports every host's together
        self.keep(f"look-{self.host}", look)
        return {}

    def _misuse(self, options: Json, variables: Json) -> list[str]:
        """No variable is silently ignored."""
        faults = [
            f"{name} is not a variable of hadoop-lab. An inventory can give {', '.join(VARIABLES)}"
            for name in sorted(variables)
            if name.startswith("hlab_") and name not in VARIABLES
        ]
        entry = self.setup["hosts"][self.host]
        early = {"address": entry["vars"].get("hlab_address")}
        if self.is_controller:
            early["home"] = self.setup["named_home"]
        return faults + [
            f"hlab_{name} is needed before this play starts. Give it in the inventory"
            for name, value in early.items()
            if "hlab_clients" not in entry["groups"] and options[name] and options[name] != value
        ]

    def _look(self, options: Json) -> Json:
        setup = self.setup
        entry = setup["hosts"][self.host]
        if self.is_controller:
            python, way = setup["python"], {}
            is_node = "hlab_clients" not in entry["groups"]
            folders = [setup["homes"][self.host], (is_node and options["cache"]) or setup["cache"]]
        else:
            given = entry["vars"].get("ansible_python_interpreter", "auto")
            choices = [given] * (not given.startswith("auto")) + PYTHONS
            python = self.run_on_host(["sh", "-c", FIND_PYTHON, "sh", *choices]).splitlines()[-1:]
            way, own = reaching.variables_of(self._connection), entry.get("own_folders", {})
            folders = [options[it] or own.get(f"hlab_{it}", "") for it in ("home", "cache")]
        offset = str(options["port_offset"])
        port = 9000 + (int(offset) if offset.isdecimal() else 0)
        command = [*python, "-IB", "-", *folders, str(port), *setup["peers"]]
        facts = json.loads(self.run_on_host(command, setup["facts_program"]).splitlines()[-1])
        look = {"facts": facts, "way": way, "python": python, "named_home": options["home"]}
        return {**look, **self._installed(facts)}

    def _installed(self, facts: Json) -> Json:
        """The words that start a Python with this release in it, and what the host has built."""
        setup, cache = self.setup, facts["cache"]
        if self.is_controller:
            return {"kit_python": setup["python"] * setup["has_hlab"], "built": []}
        runtime, kit = (f"{cache}/{setup['installed'][it]}" for it in ("runtime", "kit"))
        python = ["env", f"PYTHONPATH={kit}", f"{runtime}/bin/python", "-s"]
        try:
            said = self.run_on_host([*python, "-BPm", "hadoop_lab.cluster.install.verify", cache])
        except Fault:
            return {"kit_python": [], "built": []}
        return {"kit_python": python, "built": said.splitlines()}
