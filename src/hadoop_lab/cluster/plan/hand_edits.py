"""Turns edits made directly in the site files into saved overrides."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from hadoop_lab.cluster.base.facts import Facts
from hadoop_lab.cluster.base.folders import text_of
from hadoop_lab.cluster.plan import addresses, properties, site_files, spaces
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.cluster.plan.settings import Choices
from hadoop_lab.errors import LabError, MisuseError

# Tutorials that set this mean it as the parent of HDFS's storage.
SCRATCH = "hadoop.tmp.dir"
# Tutorials paste lists of their own, and tasks find Python through the kit's entries.
EXTENDED_LISTS = ("yarn.nodemanager.env-whitelist",)
# Likewise, but the kit's list has Hadoop's own folders already, in an order that fast paths need.
CLASS_PATHS = ("mapreduce.application.classpath", "yarn.application.classpath")
HADOOPS_FOLDER = re.compile(r"/share/hadoop/(?!tools)|/etc/hadoop|HADOOP_CONF_DIR|^$")


def adopt(overrides: Choices, facts: Facts, home: Home) -> tuple[Choices, list[str]]:
    """The overrides with the edits taken in, and a line about each edit."""
    if not (last_plan := NodePlan.parse(facts["last_plan"])):
        return overrides, []
    changed: dict[str, str] = {}
    omitted: list[str] = []
    notes: list[str] = []
    faults: list[str] = []
    final = set(overrides.final or ())
    for file, rendering in last_plan.site_files.items():
        text = facts["site_files"].get(file, "")
        # An empty file or garbage chooses nothing, and is written again.
        is_xml = file.endswith(".xml")
        if not re.search("<(property|configuration)" if is_xml else r"(?m)^\s*\w+\.\w", text):
            continue
        try:
            entries = site_files.read(file, text)
        except ElementTree.ParseError as fault:
            faults.append(
                f"{home.conf / file} is not well-formed XML ({fault}). "
                "Fix it, or delete it to get the kit's file back"
            )
            continue
        faults += [
            f"{home.conf / file} includes {other}, whose properties hlab can neither check nor "
            "keep. Paste them into the file instead"
            for other in (site_files.includes(text) if is_xml else ())
        ]
        # Apache's mapred-site.xml.template has no property, so a copy of it chooses nothing.
        if not entries or site_files.stamp(entries) in text:
            continue
        names = [properties.current_name(it["name"]) for it in entries]
        written = [
            (name, spaces.trim(name, it["value"])) for name, it in zip(names, entries, strict=True)
        ]
        final -= {it["name"] for it in rendering.properties}
        final |= {name for name, it in zip(names, entries, strict=True) if it["final"]}
        omitted += [it["name"] for it in rendering.properties if it["name"] not in names]
        rendered = last_plan.properties | {it["name"]: it["value"] for it in rendering.properties}
        for name, value in written:
            before = rendered.get(name)
            if before is not None and spaces.trim(name, before) == value:
                continue
            in_place = rendering.stamp in text and names.count(name) == 1
            try:
                if not in_place and _would_strand_data(name, value, facts):
                    notes.append(_kept_folder(name, before, value))
                    continue
                if name in EXTENDED_LISTS and before:
                    value = ",".join(dict.fromkeys(map(str.strip, f"{before},{value}".split(","))))
                if name in CLASS_PATHS and before and not in_place:
                    pasted = map(str.strip, re.split("[,:]", value))
                    own = [it for it in pasted if not HADOOPS_FOLDER.search(it)]
                    value = ",".join(dict.fromkeys([*before.split(","), *own]))
                    if value == before:
                        notes.append(f"Kept {name}: the kit's list has all of Hadoop's folders")
                        continue
                changed[_qualify(file, name, is_new=before is None)] = value
            except LabError as fault:
                faults.append(f"{home.conf / file}: {fault}")
    if faults:
        raise LabError(*faults)
    # The folders that hold the data stay, whatever a pasted file leaves out.
    dropped = [name for name in omitted if not facts["filled_storage"].get(name)]
    adopted = overrides.without(dropped).under(Choices(properties=changed))
    adopted = replace(adopted, final=sorted(final) or None)
    notes += [f"Saved your edit: {properties.bare(name)}={changed[name]}" for name in changed]
    notes += [
        f"Saved your edit: {name} is {'final' if name in final else 'no longer final'}"
        for name in sorted(final.symmetric_difference(overrides.final or ()))
    ]
    notes += [
        f"You removed {properties.bare(name)}: it returns to the kit's value"
        for name in overrides.properties
        if name not in adopted.properties
    ]
    return adopted, notes


def elsewhere(plan: NodePlan, facts: Facts) -> Iterator[str]:
    """A line about each edit on a host other than the controller, which `plan` overwrites."""
    if not (last_plan := NodePlan.parse(facts["last_plan"])):
        return
    for file in last_plan.site_files:
        try:
            entries = site_files.read(file, text := facts["site_files"].get(file, ""))
        except ElementTree.ParseError:
            continue
        for entry in entries if site_files.stamp(entries) not in text else ():
            name = properties.current_name(entry["name"])
            value = spaces.trim(name, entry["value"])
            if value not in (last_plan.properties.get(name), plan.properties.get(name)):
                yield (
                    f"The edit of {name} in {Home(Path(facts['home'])).conf / file} is undone. "
                    "To keep it, put it in that host's hlab_properties, or for every host: "
                    f"hlab up -D {shlex.quote(f'{name}={value}')}"
                )


def foreign_files(plan: NodePlan, facts: Facts) -> Iterator[str]:
    """An add-on's site file may be there already, from the user's own install of that program."""
    last_plan = NodePlan.parse(facts.get("last_plan"))
    for file in plan.site_files.keys() - (last_plan or plan).site_files.keys():
        if (text := facts["site_files"].get(file, "").strip()) and site_files.MARK not in text:
            yield (
                f"HADOOP_CONF_DIR has a {file} of your own, and the add-on would replace it. "
                "Move it away; afterwards you can paste its settings into the new one"
            )


def edited_files(home: Home) -> dict[str, list[str]]:
    """The site files that are not as they were rendered, each with the properties that it lost.

    Jobs ask this before they start, so it first removes the spaces around pasted values.
    """
    spaces.trim_files(home.conf)
    edited = {}
    for file, rendering in home.plan.site_files.items():
        try:
            entries = site_files.read(file, text_of(home.conf / file))
        except (OSError, ElementTree.ParseError):
            entries = []
        if site_files.stamp(entries) != rendering.stamp:
            present = {properties.current_name(entry["name"]) for entry in entries}
            names = (entry["name"] for entry in rendering.properties)
            edited[file] = [name for name in names if name not in present]
    return edited


def _would_strand_data(name: str, value: str, facts: Facts) -> bool:
    """A pasted block names the folders of its author's machine, so the rest of it is taken.

    A value changed in place is the user's own wish, which preflight refuses outright.
    """
    filled = facts["filled_storage"]
    if name == SCRATCH:
        return any(filled.values())
    if not filled.get(name):
        return False
    try:
        return not set(filled[name]) <= set(addresses.folders(name, value))
    except LabError:
        return True


def _kept_folder(name: str, before: str | None, value: str) -> str:
    return (
        f"Kept {name}={before}: HDFS is already formatted, and would lose its files if this moved "
        f"to {value}. The rest of the tutorial works as it is"
    )


def _qualify(file: str, name: str, is_new: bool) -> str:
    if not name:
        raise MisuseError("A <property> has no <name>. Add one, or delete the property")
    # A name unlike any of Hadoop's is the user's own key; a near miss is a misspelling.
    misspelt = is_new and not properties.is_known(name) and properties.nearest(name)
    return properties.qualify(name if misspelt else f"{file}:{name}")
