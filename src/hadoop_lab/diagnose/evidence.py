"""What the rules look at, each part fetched once, and what they find."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hadoop_lab.cluster import forms
from hadoop_lab.cluster.node import applications, health, replication, supervisor, web
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError


@dataclass(frozen=True)
class Finding:
    rule: str
    cause: str
    remedy: str = ""  # empty if the cause says it
    fix: Callable[[Home], object] | None = None  # only one that cannot lose data

    def __str__(self) -> str:
        return f"{self.cause}\n  {self.remedy}" if self.remedy else self.cause


class Evidence:
    def __init__(self, home: Home) -> None:
        self.home = home

    @cached_property
    def health(self) -> health.Health:
        return forms.examine(self.home, round_trip=False)

    @cached_property
    def namenode(self) -> dict[str, Any]:
        self.require("namenode")
        return web.namenode_bean(self.home, "NameNodeInfo")

    @cached_property
    def namesystem(self) -> dict[str, Any]:
        self.require("namenode")
        return replication.namesystem(self.home)

    @cached_property
    def applications(self) -> list[dict[str, Any]]:
        self.require("resourcemanager")
        return applications.unfinished(self.home)

    def findings(self, rules: Iterable["Rule"]) -> list[Finding]:
        found: list[Finding] = []
        for rule in rules:
            # What it needs may be down, which another rule says.
            with contextlib.suppress(*web.ERRORS, LabError):
                found += rule(self)
        return found

    def require(self, daemon: str) -> None:
        """Ends a rule that can say nothing without this daemon's answers."""
        signs = (f"The {daemon} ", f"No {daemon} ", supervisor.SILENT)
        if any(text.startswith(signs) for text in self.health.problems):
            raise LabError(f"The {daemon} is down")


Rule = Callable[[Evidence], Iterator[Finding]]


def start_up(home: Home) -> None:
    from hadoop_lab.snapshot import journal

    journal.undo_if_cut_short(home)
    forms.up(home, {})
