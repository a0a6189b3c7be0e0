"""Merges every source of settings, plans, and refuses with all faults at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hadoop_lab.cluster.config import hand_edits, preflight, properties
from hadoop_lab.cluster.config.plan import make_plan
from hadoop_lab.cluster.config.settings import Choices, Settings
from hadoop_lab.cluster.home import Home
from hadoop_lab.errors import LabError


@dataclass(frozen=True)
class Decision:
    settings: Settings
    plan: dict[str, Any]
    notes: list[str]


def decide(
    facts: Mapping[str, Any],
    hlab_python: str,
    typed: Mapping[str, Any],
    inventory: Mapping[str, Any] | None = None,
) -> Decision:
    """`typed` holds hlab up's options, and `inventory` this run's inventory values, if any."""
    home = Home(Path(facts["home"]))
    wanted = Choices.parse(typed)
    settings = Settings.loads(facts["saved_settings"], home)
    if inventory is not None:
        settings = replace(settings, inventory=Choices.parse(inventory))
    overrides, notes = hand_edits.adopt(settings.overrides, facts, home)
    unset = typed.get("unset", ())
    notes += _idle_unsets(overrides, unset)
    settings = replace(settings, overrides=overrides.without(unset).under(wanted))

    faults = list(preflight.host_faults(facts))
    plannable = settings
    if memory_faults := list(preflight.memory_faults(settings.effective, facts)):
        faults += memory_faults
        # Plan with a workable budget, only to find the other faults too.
        plannable = replace(settings, overrides=replace(settings.overrides, memory_mb=1 << 14))
    try:
        plan = make_plan(plannable, facts, hlab_python)
    except LabError as fault:
        raise LabError(*faults, *fault.args) from None
    if faults := faults + list(preflight.plan_faults(plan, facts)):
        raise LabError(*faults)
    return Decision(settings, plan, notes)


def _idle_unsets(overrides: Choices, names: Sequence[str]) -> list[str]:
    idle = [name for name in names if overrides.without([name]) == overrides]
    for name in set(idle) - {"memory", "port-offset"}:
        properties.qualify(name)  # refuses a misspelling
    return [f"{name} was not among your saved settings" for name in idle]
