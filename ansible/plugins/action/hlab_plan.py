"""See plugins/modules/hlab_plan.py."""

from __future__ import annotations

from ..plugin_utils.base import Action, Fault, Json

GROUPS = {"master", "workers", "hlab_clients"}


class ActionModule(Action):
    def act(self, options: Json, variables: Json) -> Json:
        setup = self.setup
        names = [name for name, it in setup["hosts"].items() if GROUPS.intersection(it["groups"])]
        looks = {name: self.kept(f"look-{name}") for name in names}
        if missing := [name for name in names if not looks[name]]:
            raise Fault(
                f"This run leaves out {', '.join(missing)}, but a cluster is planned as a whole. "
                "Give the play hosts: hlab_cluster, and use neither --limit nor serial"
            )
        if misuse := dict.fromkeys(fault for it in looks.values() for fault in it["misuse"]):
            raise Fault("\n".join(misuse))
        given = {"entries": list(setup["hosts"].values()), "has_inventory": setup["has_inventory"]}
        given["is_confirmed"] = str(variables.get("hlab_confirm")).lower() in ("y", "yes", "true")
        plan = self.ask(setup["python"], "plan", looks=looks, **given)
        if "moves" in plan:
            for name, folders in plan["moves"].items():
                setup["hosts"][name]["own_folders"] = folders
            self.keep("setup", setup)
            return {"moved": sorted(plan["moves"])}
        for name, node in plan["nodes"].items():
            self.keep(f"node-{name}", {**looks[name], **node})
        is_needed = any(it["needs_bundle"] for it in plan["nodes"].values())
        self.keep("bundle", {"is_needed": is_needed})
        nodes = {name: node["shown"] for name, node in plan["nodes"].items()}
        return {**plan, "nodes": nodes, "moved": []}
