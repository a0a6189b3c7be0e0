"""The site files as lists of properties: the kit's from hadoop-conf/, with the user's on top."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any
from xml.etree import ElementTree

from hadoop_lab import assets
from hadoop_lab.cluster.base.digests import fingerprint
from hadoop_lab.cluster.plan import java_properties, properties
from hadoop_lab.cluster.plan.add_ons import AddOn
from hadoop_lab.cluster.plan.node_plan import Property

MARK = "Written by hadoop-lab"
HA_FILES = ("core-site.xml", "hdfs-site.xml", "yarn-site.xml")


def read(file: str, text: str) -> list[Property]:
    if file.endswith(".xml"):
        return parse(text)
    pairs = java_properties.parse(text)
    return [Property(name=name, value=value, reason="", final=False) for name, value in pairs]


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


def values(files: Mapping[str, list[Property]], names: Iterable[str]) -> dict[str, str]:
    return {entry["name"]: entry["value"] for name in names for entry in files[name]}


def stamp(entries: list[Property]) -> str:
    """Goes into each rendered file, where it tells an untouched file from an edited one."""
    return fingerprint([[it["name"], it["value"]] + ["final"] * it["final"] for it in entries])


def includes(xml: str) -> list[str]:
    """The files that a site file takes in with XInclude."""
    return [
        it.get("href", "") for it in ElementTree.fromstring(xml.lstrip()).findall(".//{*}include")
    ]


def compose(
    variables: Mapping[str, Any],
    overrides: Mapping[str, str],
    final: Collection[str] = (),
    add_ons: Iterable[AddOn] = (),
) -> dict[str, list[Property]]:
    """Each file's properties, by file name."""
    import jinja2  # the controller has it; a node only parses

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([assets.HADOOP_CONF, assets.ADD_ONS]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    overridden = set(map(properties.bare, overrides))
    sources = {f"{file}.xml": f"{file}.xml.j2" for file in properties.FILES}
    sources |= {it.site_file: f"{it.name}/properties.xml.j2" for it in add_ons if it.site_file}
    files = {}
    for file, source in sources.items():
        layers = [source, *[f"ha/{source}"] * bool(variables["ha"] and file in HA_FILES)]
        parsed = (parse(templates.get_template(layer).render(variables)) for layer in layers)
        kit = {entry["name"]: entry for entries in parsed for entry in entries}.values()
        users = [
            Property(name=properties.bare(name), value=value, reason="Your setting.", final=False)
            for name, value in sorted(overrides.items())
            if name.startswith(f"{properties.stem(file)}:")
        ]
        files[file] = [entry for entry in kit if entry["name"] not in overridden] + users
        for entry in files[file]:
            entry["final"] = entry["name"] in final
    return files
