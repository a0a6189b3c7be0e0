"""What still keeps a starting cluster from being usable."""

import json
import time
from collections.abc import Collection

from hadoop_lab.cluster.base.roles import STANDBY
from hadoop_lab.cluster.node import hdfs_command, hdfs_folders, health, room, stamps, web
from hadoop_lab.cluster.node.daemons import is_late
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import kind_of
from hadoop_lab.errors import LabError

# With every DataNode in, safe mode or ill health that lasts this long will not end by itself.
STUCK_SECONDS = 15
FIRST_HEARTBEAT_SECONDS = 5


class Usability:
    """`own` are the awaited daemons of this node, and `kinds` those of the whole cluster."""

    def __init__(self, home: Home, own: Collection[str], kinds: Collection[str]) -> None:
        self.home, self.own, self.kinds = home, own, kinds
        self.has_hdfs = not kinds or "namenode" in kinds
        self.needs_first_use = self.has_hdfs and home.plan.is_controller
        self.made_folders = False
        self._first_seen: dict[str, float] = {}

    def problems(self) -> list[str]:
        seen = health.examine(self.home, round_trip=False, only=self.kinds)
        problems = seen.problems + seen.warnings + self._missing_heartbeats(seen)
        problems = problems or self._unknown_to_the_standby(seen)
        self._require_progress(seen)
        # WebHDFS's first use is slow, so it overlaps the start of the late daemons.
        late = tuple(f"The {name} " for name in seen.daemons if is_late(name))
        if self.needs_first_use and all(text.startswith(late) for text in problems):
            if fault := self._use_hdfs():
                return [fault]
            self.needs_first_use = False
        return problems

    def _seconds_of(self, condition: str) -> float:
        return time.monotonic() - self._first_seen.setdefault(condition, time.monotonic())

    def _missing_heartbeats(self, seen: health.Health) -> list[str]:
        """A NodeManager joins as healthy, and says otherwise only in its first heartbeat."""
        reported = {node["address"]: node["reported_ms"] for node in seen.nodemanagers}
        unheard = []
        for name in self.own:
            port = self.home.plan.daemons[name].ports.get("yarn.nodemanager.address")
            last_ms = reported.get(f"{self.home.setting('yarn.nodemanager.hostname')}:{port}")
            stamp = stamps.file(self.home, name)
            if last_ms is not None and stamp.exists() and last_ms < stamp.stat().st_mtime * 1000:
                unheard.append(f"The {name} has not reported its health")
        return unheard if unheard and self._seconds_of("unheard") < FIRST_HEARTBEAT_SECONDS else []

    def _unknown_to_the_standby(self, seen: health.Health) -> list[str]:
        """It could not take over at once without them."""
        for name in self.own:
            if kind_of(name) == "namenode" and seen.daemons[name].get("role") == STANDBY:
                try:
                    info = web.namenode_bean(self.home, "NameNodeInfo", of=name)
                except web.ERRORS as fault:
                    return [f"The {name} does not answer: {fault}"]
                if len(json.loads(info.get("LiveNodes", "{}"))) < len(seen.datanodes):
                    return [f"Not every DataNode has joined the {name}"]
        return []

    def _require_progress(self, seen: health.Health) -> None:
        if seen.space:  # the NameNode answers, so files can be deleted
            room.require(self.home)
        if any(health.LOW_ON_DISK in text for text in seen.problems) and "namenode" in self.own:
            hdfs_command.run(self.home, "dfsadmin", "-safemode", "leave")  # it returns if it must
        stuck = [it for it in seen.problems if health.SAFE_MODE in it or health.UNHEALTHY in it]
        have_joined = len(seen.datanodes) >= self.home.plan.workers or not self.has_hdfs
        if stuck and have_joined and self._seconds_of("stuck") > STUCK_SECONDS:
            raise LabError(f"{stuck[0]}\nThe daemons keep running; hlab doctor has the remedy")

    def _use_hdfs(self) -> str | None:
        try:
            self.made_folders |= hdfs_folders.make(self.home)
        except web.ERRORS as fault:
            return f"WebHDFS cannot make the users' folders: {fault}"
        return health.round_trip_fault(self.home)
