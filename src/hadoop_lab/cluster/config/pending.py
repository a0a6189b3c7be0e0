"""What a host lacks of its plan. The roles skip the rest; if it is nothing, hlab up skips them."""

from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

from hadoop_lab.cluster.config import site_files


def pending(plan: Mapping[str, Any], settings: str, facts: Mapping[str, Any]) -> dict[str, Any]:
    last = facts["last_plan"] or {}
    is_laid_out = facts["has_layout"] and all(last.get(k) == plan[k] for k in ("home", "built"))
    return {
        "layout": not is_laid_out,
        "settings": not is_laid_out or settings != facts["saved_settings"],
        "site_files": [
            file
            for file, rendering in plan["site_files"].items()
            if not is_laid_out or _stamp(facts["site_files"].get(file, "")) != rendering["stamp"]
        ],
        "plan": not is_laid_out or last != plan,
    }


def _stamp(xml: str) -> str | None:
    try:
        return site_files.stamp(site_files.parse(xml))
    except ElementTree.ParseError:
        return None
