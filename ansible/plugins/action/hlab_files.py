"""See plugins/modules/hlab_files.py."""

from __future__ import annotations

import json

from ..plugin_utils.base import Action, Json


class ActionModule(Action):
    def act(self, options: Json, variables: Json) -> Json:
        node = self.kept(f"node-{self.host}", "hadoop_node")
        command = [*node["python"], "-IB", "-", *["--check"] * self.check]
        changes = json.loads(self.run_on_host(command, node["files_program"]).splitlines()[-1])
        result = {"changed": bool(changes), "paths": [change["path"] for change in changes]}
        if self._task.diff:
            result["diff"] = [
                {"before_header": it["path"], "after_header": it["path"], **it} for it in changes
            ]
        return result
