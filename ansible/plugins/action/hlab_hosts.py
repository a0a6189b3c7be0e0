"""See plugins/modules/hlab_hosts.py."""

from __future__ import annotations

import importlib.util
import re
import shutil
import sys
from pathlib import Path

from ..plugin_utils.base import Action, Fault, Json

# A checkout, or a collection that was made from one. See galaxy.yml for why there are two places.
ABOVE = list(Path(__file__).resolve().parents)[2:4]
KITS = [it for it in ABOVE if (it / "scripts" / "bootstrap.py").exists()]
NO_KIT = (
    "This copy of the collection was made from the folder ansible/ alone, and so lacks the kit, "
    "and there is no hlab on PATH. Build it from the checkout's top folder, or install it from git "
    "with no #/ansible/. Or install hadoop-lab, with pip or scripts/quickstart"
)
# In the script that pip or the kit has written.
PYTHON_OF_HLAB = re.compile(r"""(?m)(?:^#!|exec'? )['"]?(/.*?/python[\d.]*)(?=['"\s])""")
LISTED = (
    *("ansible_connection", "ansible_host", "ansible_port", "ansible_python_interpreter"),
    *("hlab_address", "hlab_home", "hlab_cache"),
)


class ActionModule(Action):
    OPTIONS = {"python": {"type": "path"}}  # noqa: RUF012

    def act(self, options: Json, variables: Json) -> Json:
        groups, hostvars = variables["groups"], variables["hostvars"]
        roles = {group: groups.get(group, []) for group in ("master", "workers")}
        names = sorted({name for members in roles.values() for name in members})
        listed = [_entry(name, roles, hostvars[name]) for name in names]
        # An inventory's folders are the controller's own only if it is among the nodes.
        own = [it["vars"] for it in listed if it["vars"].get("ansible_connection") == "local"]
        named = own[0] if own else {} if listed else _known(hostvars[self.host])
        home, cache = named.get("hlab_home", ""), named.get("hlab_cache", "")
        python, changed = self._hlab_python(options["python"], home, cache)
        has_hlab = bool(python)
        # A check installs nothing, and plans with what Ansible has.
        python = python or ["env", f"PYTHONPATH={KITS[0] / 'src'}", sys.executable, "-B"]
        setup = self.ask(python, "hosts", listed=listed, named_home=home, named_cache=cache)
        self.keep("setup", {**setup, "python": python, "has_hlab": has_hlab, "named_home": home})
        hosts = [
            {key: it[key] for key in ("name", "groups", "vars")} for it in setup["hosts"].values()
        ]
        for second in [it for it in hosts if "master" in it["groups"]][1:]:
            second["groups"] = [*second["groups"], "hlab_second_master"]
        return {"changed": changed, "hosts": hosts}

    def _hlab_python(self, named: str | None, home: str, cache: str) -> tuple[list[str], bool]:
        """The words that start it, if it is there, and whether it had to be installed."""
        if named:
            return [named], False
        if not KITS:
            return [_installed_python()], False
        bootstrap = KITS[0] / "scripts" / "bootstrap.py"
        options = [f"--cache={cache}", f"--home={home}", "--check" if self.check else "--link"]
        python, *changed = self.run_here(
            [sys.executable, "-B", str(bootstrap), *options]
        ).splitlines()
        return [python] if python else [], bool(changed)


def _installed_python() -> str:
    if importlib.util.find_spec("hadoop_lab"):
        return sys.executable
    hlab = shutil.which("hlab") or shutil.which(Path.home() / ".local" / "bin" / "hlab")
    if not (found := hlab and PYTHON_OF_HLAB.search(Path(hlab).read_text("utf-8", "replace"))):
        raise Fault(NO_KIT)
    return found[1]


def _known(variables: Json) -> Json:
    return {name: str(variables[name]) for name in LISTED if variables.get(name)}


def _entry(name: str, roles: dict[str, list[str]], variables: Json) -> Json:
    known = _known(variables)
    if name in ("localhost", "127.0.0.1") and not known.keys() & {"ansible_host", "ansible_port"}:
        known.setdefault("ansible_connection", "local")
    return {"name": name, "groups": [it for it in roles if name in roles[it]], "vars": known}
