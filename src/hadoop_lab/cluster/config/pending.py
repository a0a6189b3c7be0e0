"""What a host lacks of its plan. The roles skip the rest; if it is nothing, hlab up skips them."""

from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

from hadoop_lab.cluster.config import role_files, site_files

TEMPLATE = "mapred-site.xml.template"


def pending(plan: Mapping[str, Any], settings: str, facts: Mapping[str, Any]) -> dict[str, Any]:
    last, found = facts["last_plan"] or {}, facts["node_files"]
    is_laid_out = (
        facts["has_layout"]
        and all(last.get(key) == plan[key] for key in ("home", "built"))
        and facts["links"] == {name: plan["built"][name] for name in facts["links"]}
        and found["launcher"] == (role_files.ROLE / "files" / "launcher").read_text("utf-8")
    )
    stamps = {file: rendering["stamp"] for file, rendering in plan["site_files"].items()}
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
