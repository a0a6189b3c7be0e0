"""See plugins/modules/hlab_install.py."""

from __future__ import annotations

from urllib.parse import quote

from ..plugin_utils.base import Action, Json


class ActionModule(Action):
    def act(self, options: Json, variables: Json) -> Json:
        node, bundle = self.kept(f"node-{self.host}", "hadoop_node"), self.kept("bundle")
        cache = node["facts"]["cache"]
        if self.is_controller:
            given = {"root": cache, "with_bundle": bundle["is_needed"], "check": self.check}
            given.update(add_ons=node["shown"]["add_ons"], release=node["shown"]["hadoop"])
            done = self.ask(self.setup["python"], "install", **given)
            self.keep("bundle", {**bundle, "file": done["bundle"]})
            return {"changed": bool(done["installed"]), "installed": done["installed"]}
        if not node["needs_bundle"]:
            return {"installed": []}
        if not self.check:
            arrival = f"{cache}/arriving-{quote(self.host, safe='')}"  # hosts may share a cache
            self.run_on_host(["mkdir", "-p", cache])
            try:
                self._transfer_file(bundle["file"], arrival)
                self.run_on_host([*node["python"], "-I", arrival, "--node", f"--cache={cache}"])
            finally:
                self.run_on_host(["rm", "-f", arrival])
        return {"changed": True, "installed": ["bundle"]}
