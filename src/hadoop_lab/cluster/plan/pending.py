"""What a host lacks of its plan. The roles skip the rest; if it is nothing, hlab up skips them."""

from typing import Any
from xml.etree import ElementTree

from hadoop_lab.cluster.base.facts import Facts
from hadoop_lab.cluster.plan import role_files, site_files
from hadoop_lab.cluster.plan.node_plan import NodePlan

TEMPLATE = "mapred-site.xml.template"


def pending(plan: NodePlan, settings: str, facts: Facts) -> dict[str, Any]:
    last, found = NodePlan.parse(facts["last_plan"]), facts["node_files"]
    is_laid_out = (
        facts["has_layout"]
        and last is not None
        and (last.home, last.built) == (plan.home, plan.built)
        and facts["links"] == {"runtime": plan.built.runtime, "package": plan.built.package}
        and found["launcher"] == (role_files.ROLE / "files" / "launcher").read_text("utf-8")
    )
    stamps = {file: rendering.stamp for file, rendering in plan.site_files.items()}
    stamps[TEMPLATE] = stamps[TEMPLATE.removesuffix(".template")]
    return {
        "layout": not is_laid_out,
        "settings": not is_laid_out or settings != facts["saved_settings"],
        "site_files": sorted(
            {
                file.removesuffix(".template")
                for file, stamp in stamps.items()
                if not is_laid_out or _stamp(facts["site_files"].get(file, "")) != stamp
            }
        ),
        "node_files": [
            file.name
            for file, text in role_files.node_files(plan).items()
            if found[file.name] != text
        ],
        "plan": not is_laid_out or last != plan,
    }


def _stamp(xml: str) -> str | None:
    try:
        return site_files.stamp(site_files.parse(xml))
    except ElementTree.ParseError:
        return None
