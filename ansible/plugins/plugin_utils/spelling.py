"""Gives Hadoop a value as it was typed, where YAML has read 077 as 63 or 1.10 as 1.1.

Ansible keeps no such spelling, so the files that the variables came from are read again.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from .base import Fault, Json

SWITCH = re.compile(
    r"enable|disable|allow|speculative|recursive|preemption|(compress|permissions)$"
)
OCTAL = re.compile(r"(umask|umask-mode|[.-]perm|[.-]permissions?)$")


def files_of(variables: Json) -> list[Path]:
    """The inventories, their folders of variables, and the files that name a property."""
    sources = [Path(it) for it in variables.get("ansible_inventory_sources") or ()]
    folders = [it if it.is_dir() else it.parent for it in sources]
    beside = [*folders, Path(variables["playbook_dir"])]
    files = [*sources, *(file for it in beside for file in it.glob("*_vars/**/*"))]
    files += [file for it in sources if it.is_dir() for file in it.iterdir()]
    if isinstance(properties := variables.get("hlab_properties"), Mapping):
        files += map(Path, filter(None, map(_origin, properties)))
    return [file for file in dict.fromkeys(files) if file.is_file()]


def as_typed(values: Json, files: Iterable[Path]) -> Json:
    """The settings, with each number and switch as its text."""
    spellings = [pair for file in files for pair in _spellings(file)]
    properties = {name: _typed(name, it, spellings) for name, it in values["properties"].items()}
    options = {it: _typed(f"hlab_{it}", values[it], spellings) for it in ("port_offset", "users")}
    return {**values, **options, "properties": properties}


def _typed(name: str, value: Any, spellings: list[tuple[str, str]]) -> Any:
    if isinstance(value, list):
        return [_typed(name, item, spellings) for item in value]
    if isinstance(value, str) or value is None:
        return value
    texts = sorted({text for key, text in spellings if key == name and _reads_as(text, value)})
    is_own_key = ":" in name
    if isinstance(value, bool):
        words = [text for text in texts if text.lower() not in ("true", "false")]
        if words and (is_own_key or not SWITCH.search(name)):
            raise Fault(
                f"YAML reads {name}: {words[0]} as {str(value).lower()}. If you mean that, write "
                f'it so; if you mean the word, quote it: "{words[0]}"'
            )
        return value
    if len(texts) == 1:
        return value if "_" in texts[0] and not is_own_key else texts[0]  # 1_000 is for the eye
    is_plain = isinstance(value, int) or (isinstance(value, float) and not is_own_key)
    if texts or not is_plain or OCTAL.search(name):
        raise Fault(
            f"{name} was read as {value}, which may not be what you typed. To be sure, quote it"
        )
    return value


def _reads_as(text: str, value: Any) -> bool:
    with contextlib.suppress(yaml.YAMLError, ValueError):
        read = yaml.safe_load(text)
        return bool(read == value and isinstance(value, type(read)))
    return False


def _spellings(file: Path) -> list[tuple[str, str]]:
    try:
        return list(_plain_scalars(yaml.compose(file.read_bytes(), yaml.SafeLoader), "", set()))
    except (yaml.YAMLError, OSError):  # an INI file or a script
        return []


def _plain_scalars(node: Any, key: str, above: set[int]) -> Iterator[tuple[str, str]]:
    if isinstance(node, yaml.ScalarNode):
        if not node.style:
            yield key, node.value
    elif node is not None and id(node) not in above:
        for item in node.value:
            name, child = (str(item[0].value), item[1]) if isinstance(item, tuple) else (key, item)
            yield from _plain_scalars(child, name, above | {id(node)})


def _origin(key: object) -> str | None:
    try:
        from ansible._internal._datatag._tags import Origin
    except ImportError:  # before ansible-core 2.19
        return getattr(key, "ansible_pos", [None])[0]
    return getattr(Origin.get_tag(key), "path", None)
