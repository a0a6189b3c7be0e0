"""Writes a lock with one entry a line, so that its diffs are readable."""

import json
from typing import Any

from hadoop_lab import assets, output
from hadoop_lab.cluster.base.cache import read_lock


def write_lock(name: str, content: dict[str, Any]) -> None:
    sections = [f"{json.dumps(key)}: {_section(value)}" for key, value in content.items()]
    (assets.LOCKS / f"{name}.json").write_text("{\n" + ",\n".join(sections) + "\n}\n")
    read_lock.cache_clear()
    output.progress(f"Wrote locks/{name}.json")


def _section(value: object) -> str:
    if isinstance(value, list):
        return "[\n" + ",\n".join(f"  {json.dumps(entry)}" for entry in value) + "\n]"
    return json.dumps(value, indent=2)
