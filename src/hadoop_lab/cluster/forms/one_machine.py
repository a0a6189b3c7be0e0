"""Every daemon on this machine. Also a node of another form, as seen from the node itself."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from hadoop_lab.cluster.base import facts
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.locking import lock_home
from hadoop_lab.cluster.forms import playbook
from hadoop_lab.cluster.forms.interface import Cluster, Stream
from hadoop_lab.cluster.node import steps
from hadoop_lab.cluster.plan import decide
from hadoop_lab.cluster.plan.home import CONTAINER_MARK
from hadoop_lab.cluster.plan.topology import THIS_MACHINE
from hadoop_lab.errors import LabError


class OneMachine(Cluster):
    def up(self, options: Mapping[str, Any], inventory: Path | None = None) -> None:
        with lock_home(self.root):
            if self._is_applied(options):
                self.start()
            else:
                playbook.run(self.home, "site.yml", options=options, has_hosts=False)

    def configure(self) -> None:
        with lock_home(self.root):
            if not self._is_applied({}):
                playbook.run(self.home, "site.yml", has_hosts=False, skip=["start", "shrink"])

    def down(self) -> bool:
        playbook.refuse_in_a_container()
        with lock_home(self.root):
            return self.home.run.exists() and steps.run(self.home, "stop", ()) != ["ok"]

    def destroy(self) -> None:
        playbook.refuse_in_a_container()
        with lock_home(self.root):
            if self.home.settings_file.exists():
                steps.run(self.home, "destroy", ())

    def preflight(self) -> None:
        is_a_node = self.home.plan_file.exists() and self.home.plan.is_networked
        if not (is_a_node or os.environ.get(CONTAINER_MARK)):
            self._decide({})

    def scratch(self, root: Path) -> Cluster:
        return OneMachine(root)

    def nodes(self) -> list[str]:
        return [THIS_MACHINE]

    def node_of(self, daemon: str) -> str:
        if daemon in self.home.plan.pages and daemon not in self.home.plan.daemons:
            raise LabError(f"The {daemon} is on another node. Ask where you ran hlab up")
        return THIS_MACHINE

    def daemons(self) -> list[str]:
        return list(self.home.plan.daemons)

    def execute(
        self, node: str, command: Sequence[str], stdin: Stream, stdout: IO[bytes], stderr: IO[bytes]
    ) -> int:
        streams: dict[str, Any] = {"stdout": stdout, "stderr": stderr}
        return subprocess.call(command, cwd=self.root, stdin=stdin or subprocess.DEVNULL, **streams)

    def is_here(self, node: str) -> bool:
        return True

    def _decide(self, options: Mapping[str, Any]) -> decide.Decision:
        return decide.decide(facts.gather(self.root, Cache().root), sys.executable, options)

    def _is_applied(self, options: Mapping[str, Any]) -> bool:
        """Whether the playbook would write nothing."""
        from hadoop_lab.cluster.install import steps as install
        from hadoop_lab.cluster.node import files, layout

        playbook.refuse_in_a_container()
        decision = self._decide(options)
        entries = layout.entries(decision.plan, decision.settings.dumps(), self.home.last_plan())
        cache = Cache(add_ons=decision.plan.add_ons, release=decision.plan.release)
        return not (decision.notes or install.due(cache) or files.reconcile(entries, check=True))
