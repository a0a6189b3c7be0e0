"""The site files as lists of properties: the kit's from hadoop-conf/, with the user's on top."""

from collections.abc import Collection, Mapping
from typing import Any
from xml.etree import ElementTree

from hadoop_lab import assets
from hadoop_lab.cluster.base.digests import fingerprint
from hadoop_lab.cluster.plan import properties
from hadoop_lab.cluster.plan.node_plan import Property


def parse(xml: str) -> list[Property]:
    return [
        Property(
            name=element.findtext("name", "").strip(),
            value=element.findtext("value", ""),
            reason=" ".join(element.findtext("description", "").split()),
            final=element.findtext("final", "").strip().lower() == "true",
        )
        for element in ElementTree.fromstring(xml.lstrip()).iter("property")
    ]


def stamp(entries: list[Property]) -> str:
    """Goes into each rendered file, where it tells an untouched file from an edited one."""
    return fingerprint([[it["name"], it["value"]] + ["final"] * it["final"] for it in entries])


def includes(xml: str) -> list[str]:
    """The files that a site file takes in with XInclude."""
    return [
        it.get("href", "") for it in ElementTree.fromstring(xml.lstrip()).findall(".//{*}include")
    ]


def compose(
    variables: Mapping[str, Any], overrides: Mapping[str, str], final: Collection[str] = ()
) -> dict[str, list[Property]]:
    """Each file's properties, by file name."""
    import jinja2  # the controller has it; a node only parses

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(assets.HADOOP_CONF),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    overridden = set(map(properties.bare, overrides))
    files = {}
    for file in properties.FILES:
        kit = parse(templates.get_template(f"{file}.xml.j2").render(variables))
        users = [
            Property(name=properties.bare(name), value=value, reason="Your setting.", final=False)
            for name, value in sorted(overrides.items())
            if name.startswith(f"{file}:")
        ]
        files[f"{file}.xml"] = [entry for entry in kit if entry["name"] not in overridden] + users
        for entry in files[f"{file}.xml"]:
            entry["final"] = entry["name"] in final
    return files
