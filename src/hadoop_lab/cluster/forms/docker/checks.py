"""What hlab up would save for a cluster of containers, or else every reason to refuse."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from hadoop_lab.cluster.base.facts import Facts
from hadoop_lab.cluster.base.folders import entries, text_of
from hadoop_lab.cluster.base.network import is_listening
from hadoop_lab.cluster.forms.docker import CLIENT, GATEWAY, compose, plans, relay
from hadoop_lab.cluster.forms.docker.engine import Engine
from hadoop_lab.cluster.plan import decide, hand_edits, preflight
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.cluster.plan.settings import Choices, Settings
from hadoop_lab.errors import LabError


class Checked(NamedTuple):
    choices: Choices
    notes: list[str]
    pages: list[int]
    published: list[int]  # the gateway's ports on this machine
    plan: NodePlan  # the client's


def check(home: Home, engine: Engine, options: Mapping[str, Any]) -> Checked:
    saved = Settings.load(home)
    if faults := list(preflight.takeover_faults(home, entries(home.root))):
        raise LabError(*faults)
    if not saved.docker and (home.plan_file.exists() or home.storage.exists()):
        raise LabError(
            f"The cluster in {home.root} does not run in Docker, and its data cannot follow. "
            "Set HLAB_HOME to another folder, or first: hlab destroy"
        )
    facts = _facts(home)
    edited, notes = hand_edits.adopt(saved.overrides, facts, home)
    choices, more_notes = decide.with_options(edited, options)
    compose.require()
    plan = plans.plan_for(CLIENT, choices, engine.machine())
    faults += preflight.plan_faults(plan, facts)
    faults += [
        f"{name} names {path}, which goes when a container does. Choose a folder in {plans.VOLUME}"
        for name, paths in plan.storage.items()
        for path in paths
        if not _is_kept(path)
    ]
    published = plan.page_ports
    if relay.is_possible():
        published = [relay.GATEWAY_PORT + (choices.port_offset or 0)]
    gateway = engine.running().get(GATEWAY, {"Ports": []})
    own = {*(it.get("PublicPort") for it in gateway["Ports"]), *relay.state(home).get("pages", ())}
    if taken := sorted(filter(is_listening, {*plan.page_ports, *published}.difference(own))):
        faults.append(preflight.taken_ports(list(map(str, taken))))
    if faults:
        raise LabError(*faults)
    return Checked(choices, notes + more_notes, plan.page_ports, published, plan)


def _facts(home: Home) -> Facts:
    """A cluster that has been planned is taken to have data."""
    last = home.last_plan()
    storage = last.storage if last else {}
    return Facts(
        last_plan=last.as_json() if last else None,
        site_files={file.name: text_of(file) for file in home.conf.glob("*.*")},
        filled_storage={name: list(filter(_is_kept, paths)) for name, paths in storage.items()},
        foreign_ports=[],
    )


def _is_kept(path: str) -> bool:
    return path.startswith(f"{plans.VOLUME}/") and "/../" not in path
