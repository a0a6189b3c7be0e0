"""See plugins/modules/hlab_step.py."""

from __future__ import annotations

from ..plugin_utils.base import Action, Fault, Json

STEPS = (
    "start",
    "await_usable",
    "stop",
    "retire",
    "leave_ha",
    "forget_ha",
    "pack",
    "unpack",
    "destroy",
)
MODULE = "hadoop_lab.cluster.node"
IF_THERE = '[ ! -e "$0/hadoop-lab.json" ] || exec "$@"'


class ActionModule(Action):
    OPTIONS = {  # noqa: RUF012
        "step": {"type": "str", "required": True, "choices": STEPS},
        "arguments": {"type": "list", "elements": "str", "default": []},
    }

    def act(self, options: Json, variables: Json) -> Json:
        step, arguments, node = (
            options["step"],
            options["arguments"],
            self.kept(f"node-{self.host}"),
        )
        if step == "start" and self.setup["start_fault"]:
            raise Fault(self.setup["start_fault"])
        if not (home := node["facts"]["home"] if node else self.setup["homes"].get(self.host)):
            return {"changes": []}
        # The home's own kit, which is an earlier release's until the role hadoop_node has run.
        python = ["env", f"PYTHONPATH={home}/kit", f"{home}/runtime/bin/python", "-s"]
        if self.is_controller and self.setup["has_hlab"]:
            python = self.setup["python"]
        words = [MODULE, f"--check={self.check}", home, step, *arguments]
        if self.check:
            return self._predict(step, node, home, python, words)
        if step == "unpack":
            packed = self.kept(f"node-{self.setup['controller']}", "hadoop_node")["packages"]
            self._transfer_file(packed, node["packages"])
        return self._result(home, [*python, "-Pm", *words])

    def _predict(
        self, step: str, node: Json, home: str, python: list[str], words: list[str]
    ) -> Json:
        if step == "await_usable":
            return {"changed": bool(node.get("wait_changes"))}
        if step not in ("start", "stop"):
            return (
                self._result(home, ["echo", "changed"]) if step == "destroy" else {"changed": True}
            )
        if step == "start" and node:
            if node["kit_python"] and "run" in node["facts"]["home_entries"]:
                command = [*node["kit_python"], "-BPm", *words, "--new-plan"]
                return self._result(home, command, node["plan"])
            if set(node["changed_groups"]).intersection(words[4:] or node["changed_groups"]):
                return {"changed": True}
        try:
            return self._result(home, [*python, "-BPm", *words])
        except Fault:
            if step == "start" and node:  # its kit does not run until the real run has repaired it
                return {"changed": True}
            raise

    def _result(self, home: str, command: list[str], stdin: str = "") -> Json:
        lines = self.run_on_host(["sh", "-c", IF_THERE, home, *command], stdin).splitlines()
        changes = lines[lines.index("changed") + 1 :] if "changed" in lines else []
        return {"changed": "changed" in lines, "changes": changes}
