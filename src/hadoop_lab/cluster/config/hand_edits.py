"""Turns edits made directly in the site files into saved overrides."""

from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

from hadoop_lab.cluster.config import properties, site_files
from hadoop_lab.cluster.config.settings import Choices
from hadoop_lab.cluster.home import Home
from hadoop_lab.errors import LabError, MisuseError


def adopt(
    overrides: Choices, on_disk: Mapping[str, str], rendered: Mapping[str, Any], home: Home
) -> tuple[Choices, list[str]]:
    """The overrides with the edits taken in, and a line about each edit."""
    changed: dict[str, str] = {}
    omitted: list[str] = []
    faults: list[str] = []
    for file, rendering in rendered.items():
        try:
            entries = site_files.parse(on_disk.get(file) or "<configuration/>")
        except ElementTree.ParseError as fault:
            faults.append(
                f"{home.conf / file} is not well-formed XML ({fault}). "
                "Mend it, or delete it to get the kit's file back"
            )
            continue
        # An empty file, such as a copy of mapred-site.xml.template, chooses nothing.
        if not entries or site_files.stamp(entries) in on_disk[file]:
            continue
        before = {entry["name"]: _tidy(entry["value"]) for entry in rendering["properties"]}
        present = {properties.current_name(entry["name"]) for entry in entries}
        omitted += [name for name in before if name not in present]
        for entry in entries:
            name, value = properties.current_name(entry["name"]), _tidy(entry["value"])
            if before.get(name) == value:
                continue
            try:
                changed[_qualify(file, name, is_new=name not in before)] = value
            except MisuseError as fault:
                faults.append(f"{home.conf / file}: {fault}")
    if faults:
        raise LabError(*faults)
    adopted = overrides.without(omitted).under(Choices(properties=changed))
    notes = [f"Saved your edit: {properties.bare(name)}={changed[name]}" for name in changed]
    notes += [
        f"You removed {properties.bare(name)}: it returns to the kit's value"
        for name in overrides.properties
        if name not in adopted.properties
    ]
    return adopted, notes


def _qualify(file: str, name: str, is_new: bool) -> str:
    # A name unlike any of Hadoop's is the user's own key; a near miss is a misspelling.
    misspelt = is_new and not properties.is_known(name) and properties.nearest(name)
    return properties.qualify(name if misspelt else f"{file}:{name}")


def _tidy(value: str) -> str:
    """Tutorials print values with a trailing space; a value of spaces alone is meant."""
    return value.strip() or value
